// The arguments by which GitHub names things, and the records that they lead to.

import * as z from 'zod'
import { type Api, failure, type Records } from '../kit/index.ts'
import { type Branch, Branches, type Commit, Commits, canPush, fullName, type Repo, Repos } from './code-records.ts'
import { notFound } from './errors.ts'
import { type Issue, Issues, type Listed, type Pull, Pulls } from './issue-records.ts'
import { Login, organisationLogin } from './users.ts'

export const REPO = '/repos/:owner/:repo'
export const ISSUE = `${REPO}/issues/:issue_number{[0-9]+}`
export const PULL = `${REPO}/pulls/:pull_number{[0-9]+}`

export const RepoName = z
  .string()
  .regex(/^(?!\.\.?$)[\w.-]{1,100}$/, 'expected up to 100 letters, digits, ".", "_" or "-"')
export const Ref = z.string().min(1).max(255)
export const BranchName = Ref.refine(
  name => !/[\p{Cc} ~^:?*[\\]|\.\.|\/\/|@\{|^[-/.]|\/\.|[/.]$|\.lock$|^HEAD$/u.test(name),
  'it is not a valid name for a branch',
)
export const Text = z.string().max(65_536)
export const Title = z.string().trim().min(1).max(256)

export const InRepo = z.object({
  owner: Login.optional().describe("The repository's owner. By default the organisation"),
  repo: z.string().min(1).max(100).describe("The repository's name, without its owner"),
})
export type InRepo = z.output<typeof InRepo>
export const InIssue = InRepo.extend({ issue_number: z.int().min(1) })
export const InPull = InRepo.extend({ pull_number: z.int().min(1) })

export function repoOf(api: Api, { owner = organisationLogin(api), repo: name }: InRepo): Repo {
  const repo = Repos.first(api.world, 'name', [owner.toLowerCase(), name.toLowerCase()])
  if (repo && api.sees(Repos, repo)) return repo
  throw notFound(`repository ${owner}/${name}`)
}

export function mayPush(api: Api, repo: Repo): boolean {
  return canPush(api.world, repo, api.me)
}

export function checkMayPush(api: Api, repo: Repo): void {
  if (!mayPush(api, repo)) throw failure('forbidden', `Must have push access to ${fullName(repo)}`)
}

export function writableRepo(api: Api, input: InRepo): Repo {
  const repo = repoOf(api, input)
  checkMayPush(api, repo)
  return repo
}

export function findBranch(api: Api, repo: Repo, name: string): Branch | undefined {
  const branch = Branches.first(api.world, 'name', [repo.id, name])
  return branch && api.sees(Branches, branch) ? branch : undefined
}

export function branchOf(api: Api, repo: Repo, name = repo.defaultBranch): Branch {
  const branch = findBranch(api, repo, name)
  if (branch) return branch
  throw notFound(`branch ${name} in ${fullName(repo)}`, 'Branch not found')
}

/** By a branch, or by a SHA or enough of its start. */
export function findCommit(api: Api, repo: Repo, ref: string): Commit | undefined {
  const branch = findBranch(api, repo, ref === 'HEAD' ? repo.defaultBranch : ref.replace(/^(refs\/)?heads\//, ''))
  if (branch) return api.find(Commits, branch.sha)
  if (!/^[\da-f]{4,40}$/.test(ref)) return undefined
  const found = Commits.list(api.world, { index: 'sha', equals: repo.id, from: ref, to: `${ref}g`, limit: 2 })
  return found.length === 1 ? api.find(Commits, found[0].id) : undefined
}

export function commitOf(api: Api, repo: Repo, ref = repo.defaultBranch): Commit {
  const commit = findCommit(api, repo, ref)
  if (commit) return commit
  throw notFound(`branch or commit ${ref} in ${fullName(repo)}`, `No commit found for the ref ${ref}`)
}

function numbered<Row extends Listed>(api: Api, kind: Records<Row>, what: string, repo: Repo, number: number): Row {
  const row = kind.first(api.world, 'number', [repo.id, number])
  if (row && api.sees(kind, row)) return row
  throw notFound(`${what} ${fullName(repo)}#${number}`)
}

export function issueIn(api: Api, input: z.output<typeof InIssue>): { repo: Repo; issue: Issue } {
  const repo = repoOf(api, input)
  return { repo, issue: numbered(api, Issues, 'issue', repo, input.issue_number) }
}

export function pullIn(api: Api, input: z.output<typeof InPull>): { repo: Repo; pull: Pull; issue: Issue } {
  const repo = repoOf(api, input)
  const pull = numbered(api, Pulls, 'pull request', repo, input.pull_number)
  return { repo, pull, issue: Issues.get(api.world, pull.issue) }
}
