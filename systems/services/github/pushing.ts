// Making commits and moving branches, with all that follows for pull requests and issues.

import type { Api } from '../kit/index.ts'
import { type Branch, Branches, type Commit, Commits, latestStatuses, type Repo, Repos } from './code-records.ts'
import { close, closeFixed, touch } from './discussion.ts'
import { declined } from './errors.ts'
import { divergence, mergeOf, treeOf } from './history.ts'
import { Issues, type Pull, Pulls, Reviews } from './issue-records.ts'
import { sha1 } from './sha1.ts'
import { type Change, entryAt, treeWith } from './trees.ts'

interface Draft {
  readonly parents: readonly string[]
  /** To the files of the first parent. */
  readonly changes: readonly Change[]
  readonly message: string
  readonly author?: string
}

export function commit(api: Api, repo: Repo, { parents, changes, message, author = api.me.handle }: Draft): Commit {
  const tree = treeWith(api, treeOf(api.world, parents[0]), changes)
  const fields = { repo: repo.id, tree, parents, message, author, created: api.now }
  return api.create(Commits, (_, serial) => ({ id: sha1(JSON.stringify([serial, fields])), serial, ...fields }))
}

/** Joins `theirs` to a branch, which is not moved yet. `resolved` must settle each conflict. */
export function mergeCommit(
  api: Api,
  repo: Repo,
  branch: Branch,
  theirs: string,
  { message, resolved = [], status = 409 }: { message: string; resolved?: readonly Change[]; status?: 409 | 422 },
): Commit {
  const { changes, conflicts } = mergeOf(api.world, branch.sha, theirs)
  const settled = new Set(resolved.map(({ path }) => path))
  const left = conflicts.filter(path => !settled.has(path))
  if (left.length > 0) throw declined(status, `Merge conflict in ${left.join(', ')}`)
  // Leaving out a file that only the other side has takes no change.
  const tree = treeOf(api.world, branch.sha)
  const needed = resolved.filter(
    ({ path, content }) => content !== null || entryAt(api.world, tree, path)?.type === 'blob',
  )
  const all = [...changes.filter(({ path }) => !settled.has(path)), ...needed]
  return commit(api, repo, { parents: [branch.sha, theirs], changes: all, message })
}

export function openPulls({ world }: Api, end: 'head' | 'base', { repo, name }: Branch, ...rest: string[]): Pull[] {
  return Pulls.list(world, { index: end, equals: [repo, 'open', name, ...rest] })
}

/** The first of the required checks that has not passed, in GitHub's words. */
export function unmetCheck({ world }: Api, { protection }: Branch, sha: string): string | undefined {
  const states = new Map(latestStatuses(world, sha).map(({ context, state }) => [context, state]))
  const context = protection?.checks.find(check => states.get(check) !== 'success')
  if (context === undefined) return undefined
  const state = states.get(context) ?? 'expected'
  return `Required status check "${context}" is ${state === 'failure' ? 'failing' : state === 'error' ? 'errored' : state}.`
}

/** Gives a pull request a new head, for which approvals of the old one may not count. */
export function followHead(api: Api, pull: Pull, headSha: string): void {
  const { world } = api
  if (headSha === pull.headSha) return
  api.update(Pulls, pull.id, { headSha })
  touch(api, Issues.get(world, pull.issue))
  if (!Branches.first(world, 'name', [pull.repo, pull.base])?.protection?.dismissStale) return
  for (const { id, state } of Reviews.list(world, { index: 'number', equals: [pull.repo, pull.number] }))
    if (state === 'APPROVED') api.update(Reviews, id, { state: 'DISMISSED' })
}

export function markMerged(api: Api, repo: Repo, pull: Pull, mergeSha: string): void {
  const { body } = close(api, Issues.get(api.world, pull.issue), { mergeSha })
  if (pull.base === repo.defaultBranch) closeFixed(api, repo, body ?? '', `#${pull.number}`)
}

/** It asks nothing of the branch's protection. */
export function moveBranch(api: Api, repo: Repo, branch: Branch, sha: string): void {
  for (const { id, message } of divergence(api.world, branch.sha, sha).ahead) {
    for (const pull of openPulls(api, 'base', branch, id)) markMerged(api, repo, pull, sha)
    if (branch.name === repo.defaultBranch) closeFixed(api, repo, message, id.slice(0, 7))
  }
  api.update(Branches, branch.id, { sha })
  api.update(Repos, repo.id, { pushed: Math.max(repo.pushed, api.now) })
  for (const pull of openPulls(api, 'head', branch)) followHead(api, pull, sha)
}

/** Moves a branch without a pull request, if its protection allows that. */
export function push(api: Api, repo: Repo, branch: Branch, sha: string, status: 409 | 422 = 409): void {
  const needsPull = branch.protection !== null && branch.protection.approvals !== null
  const objection = needsPull ? 'Changes must be made through a pull request.' : unmetCheck(api, branch, sha)
  if (objection) throw declined(status, `Protected branch update failed for refs/heads/${branch.name}. ${objection}`)
  moveBranch(api, repo, branch, sha)
}
