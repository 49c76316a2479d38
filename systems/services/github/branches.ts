import * as z from 'zod'
import { type Api, failure, operation, type Shown } from '../kit/index.ts'
import { type Branch, Branches, Commits, escaped, linksTo, type Protection, type Repo } from './code-records.ts'
import { close } from './discussion.ts'
import { declined, notFound } from './errors.ts'
import {
  BranchName,
  branchOf,
  commitOf,
  findBranch,
  findCommit,
  InRepo,
  REPO,
  Ref,
  repoOf,
  Text,
  writableRepo,
} from './finding.ts'
import { divergence } from './history.ts'
import { Issues } from './issue-records.ts'
import { listed, listRoute, PAGING } from './lists.ts'
import { mergeCommit, openPulls, push } from './pushing.ts'

export const Checks = z.array(z.string().min(1).max(255)).max(50)
export const Approvals = z.int().min(0).max(6)
const InBranch = InRepo.extend({ branch: Ref })
const InRef = InRepo.extend({ ref: Ref.describe('A branch: NAME, heads/NAME or refs/heads/NAME') })
const PROTECTION = `${REPO}/branches/:branch{.+}/protection`

function branchNamed(ref: string): string {
  if (/^(refs\/(?!heads\/)|tags\/)/.test(ref)) throw failure('unsupported', 'only refs of branches are supported')
  return ref.replace(/^(refs\/)?heads\//, '')
}

function refOf({ world }: Api, { repo, name, sha }: Branch): Shown {
  const object = { sha, type: 'commit', url: linksTo(world, repo, `commits/${sha}`).url }
  return { ref: `refs/heads/${name}`, url: linksTo(world, repo, `git/refs/heads/${escaped(name)}`).url, object }
}

function existingRef(api: Api, repo: Repo, ref: string): Branch {
  const branch = findBranch(api, repo, branchNamed(ref))
  if (branch) return branch
  throw declined(422, 'Reference does not exist')
}

function existingSha(api: Api, repo: Repo, sha: string): string {
  const commit = findCommit(api, repo, sha)
  if (commit) return commit.id
  throw declined(422, 'Object does not exist')
}

export function createBranch(api: Api, repo: Repo, name: string, sha: string): Branch {
  if (!BranchName.safeParse(name).success) throw declined(422, `refs/heads/${name} is not a valid ref name.`)
  if (Branches.first(api.world, 'name', [repo.id, name])) throw declined(422, 'Reference already exists')
  return api.create(Branches, { repo: repo.id, name, sha, protection: null })
}

function protectionOf({ world }: Api, { repo, name, protection }: Branch): Shown {
  if (!protection) throw notFound(`protection of the branch ${name}`, 'Branch not protected')
  const { approvals, dismissStale, checks, strict } = protection
  return {
    url: linksTo(world, repo, `branches/${escaped(name)}/protection`).url,
    required_status_checks: { strict, contexts: checks, checks: checks.map(context => ({ context, app_id: null })) },
    ...(approvals !== null && {
      required_pull_request_reviews: {
        dismiss_stale_reviews: dismissStale,
        required_approving_review_count: approvals,
      },
    }),
    enforce_admins: { enabled: true },
    allow_force_pushes: { enabled: false },
    allow_deletions: { enabled: false },
  }
}

export const branchOperations = {
  get_branch_protection: operation({
    description: 'Gives the reviews and checks that a branch requires of a pull request.',
    input: InBranch,
    http: `GET ${PROTECTION}`,
    handler: (api, input) => protectionOf(api, branchOf(api, repoOf(api, input), input.branch)),
  }),
  update_branch_protection: operation({
    description: 'Replaces the protection of a branch: the approvals and the status checks that a merge into it needs.',
    input: InBranch.extend({
      required_status_checks: z
        .strictObject({
          strict: z.boolean().default(false).describe('A pull request must be up to date with the branch'),
          contexts: Checks.default([]),
          checks: z
            .array(z.object({ context: Checks.element }))
            .max(50)
            .default([]),
        })
        .nullish(),
      required_pull_request_reviews: z
        .strictObject({
          required_approving_review_count: Approvals.default(1),
          dismiss_stale_reviews: z.boolean().default(false),
        })
        .nullish(),
      enforce_admins: z.boolean().nullish().describe('Protection always binds everyone'),
      restrictions: z.null().optional(),
    }),
    http: `PUT ${PROTECTION}`,
    handler(api, { required_status_checks: statuses, required_pull_request_reviews: reviews, ...input }) {
      const { id } = branchOf(api, writableRepo(api, input), input.branch)
      const { strict = false, contexts = [], checks = [] } = statuses ?? {}
      const protection: Protection = {
        approvals: reviews?.required_approving_review_count ?? null,
        dismissStale: reviews?.dismiss_stale_reviews ?? false,
        checks: [...new Set([...contexts, ...checks.map(({ context }) => context)])],
        strict,
      }
      return protectionOf(api, api.update(Branches, id, { protection }))
    },
  }),
  delete_branch_protection: operation({
    description: 'Takes all protection off a branch.',
    input: InBranch,
    http: { at: `DELETE ${PROTECTION}`, status: 204 },
    handler(api, input) {
      const branch = branchOf(api, writableRepo(api, input), input.branch)
      protectionOf(api, branch)
      api.update(Branches, branch.id, { protection: null })
    },
  }),
  list_branches: operation({
    description: "Lists a repository's branches by name.",
    input: InRepo.extend({ protected: z.boolean().optional(), ...PAGING }),
    http: listRoute(`GET ${REPO}/branches`),
    sifts: { protected: Branches.fields('protected') },
    handler: (api, input) =>
      listed(api, Branches, input, {
        index: 'name',
        equals: repoOf(api, input).id,
        where: ({ protection }) => input.protected !== (protection === null),
      }),
  }),
  get_branch: operation({
    description: 'Gives a branch, with its latest commit.',
    input: InBranch,
    http: `GET ${REPO}/branches/:branch{.+}`,
    handler(api, input) {
      const branch = branchOf(api, repoOf(api, input), input.branch)
      return { ...api.show(Branches, branch), commit: api.show(Commits, api.get(Commits, branch.sha)) }
    },
  }),
  get_ref: operation({
    description: 'Gives the SHA at which a branch points.',
    input: InRef,
    http: [`GET ${REPO}/git/ref/:ref{.+}`, `GET ${REPO}/git/refs/:ref{.+}`],
    handler: (api, input) => refOf(api, branchOf(api, repoOf(api, input), branchNamed(input.ref))),
  }),
  create_ref: operation({
    description: 'Creates a branch.',
    input: InRef.extend({
      sha: Ref.optional().describe('The commit or branch to start from. By default the default branch'),
    }),
    http: { at: `POST ${REPO}/git/refs`, status: 201 },
    handler(api, { ref, sha = 'HEAD', ...input }) {
      const repo = writableRepo(api, input)
      return refOf(api, createBranch(api, repo, branchNamed(ref), existingSha(api, repo, sha)))
    },
  }),
  update_ref: operation({
    description: 'Moves a branch to a commit. Without `force`, the commit must descend from where the branch is.',
    input: InRef.extend({ sha: Ref, force: z.boolean().default(false) }),
    http: `PATCH ${REPO}/git/refs/:ref{.+}`,
    handler(api, input) {
      const repo = writableRepo(api, input)
      const [branch, sha] = [existingRef(api, repo, input.ref), existingSha(api, repo, input.sha)]
      if (divergence(api.world, branch.sha, sha).behind > 0) {
        if (!input.force) throw declined(422, 'Update is not a fast forward')
        if (branch.protection) throw declined(422, 'Cannot force-push to this protected branch')
      }
      push(api, repo, branch, sha, 422)
      return refOf(api, { ...branch, sha })
    },
  }),
  delete_ref: operation({
    description: 'Deletes a branch, which closes the open pull requests from it and into it.',
    input: InRef,
    http: { at: `DELETE ${REPO}/git/refs/:ref{.+}`, status: 204 },
    handler(api, input) {
      const repo = writableRepo(api, input)
      const branch = existingRef(api, repo, input.ref)
      if (branch.name === repo.defaultBranch) throw declined(422, 'Cannot delete the default branch')
      if (branch.protection) throw declined(422, 'Cannot delete this protected branch')
      for (const { issue } of [...openPulls(api, 'head', branch), ...openPulls(api, 'base', branch)])
        close(api, Issues.get(api.world, issue))
      api.remove(Branches, branch.id)
    },
  }),
  merge_branch: operation({
    description:
      'Merges `head` into the branch `base` with no pull request. It gives null if there is nothing to merge.',
    input: InRepo.extend({ base: Ref, head: Ref, commit_message: Text.optional() }),
    http: { at: `POST ${REPO}/merges`, reply: body => ({ body, status: body ? 201 : 204 }) },
    handler(api, { base, head, commit_message: message = `Merge ${head} into ${base}`, ...input }): Shown | null {
      const repo = writableRepo(api, input)
      const [branch, theirs] = [branchOf(api, repo, base), commitOf(api, repo, head).id]
      if (divergence(api.world, branch.sha, theirs).ahead.length === 0) return null
      const merge = mergeCommit(api, repo, branch, theirs, { message })
      push(api, repo, branch, merge.id)
      return api.show(Commits, merge)
    },
  }),
}
