// Reading history, and the statuses that checks leave on it.

import * as z from 'zod'
import { type Api, failure, MomentText, momentOf, operation } from '../kit/index.ts'
import { type Commit, Commits, latestStatuses, Statuses } from './code-records.ts'
import { declined } from './errors.ts'
import { commitOf, InRepo, REPO, Ref, repoOf, writableRepo } from './finding.ts'
import { ancestry, divergence, treeOf } from './history.ts'
import { listed, listRoute, PAGING, sliced } from './lists.ts'
import { isEmpty } from './repos.ts'
import { changedFile, type Difference, differences, entryAt } from './trees.ts'
import { holderOf } from './users.ts'

const [MOST_FILES, MOST_COMMITS] = [300, 250]
const AtRef = InRepo.extend({ ref: Ref.describe('A commit or a branch') })

const ListCommits = InRepo.extend({
  sha: Ref.optional().describe('The branch or commit to start from. By default the default branch'),
  path: z.string().max(1024).optional().describe('Only those that changed this file or folder'),
  author: z.string().max(254).optional().describe('A login or an address'),
  since: MomentText.optional(),
  until: MomentText.optional(),
  ...PAGING,
})

function* matching(
  api: Api,
  tip: Commit,
  { path, author, since, until }: z.output<typeof ListCommits>,
): Generator<Commit> {
  const { world } = api
  const [from = -Infinity, to = Infinity] = [since, until].map(text => momentOf(text ?? ''))
  const isBy = (login: string): boolean =>
    [login, holderOf(world, login)?.email].some(name => name?.toLowerCase() === author?.toLowerCase())
  const version = (sha?: string): string | undefined => entryAt(world, treeOf(world, sha), path ?? '')?.sha
  for (const commit of ancestry(world, tip.id)) {
    const { id, parents, created } = commit
    if (created < from || created > to || (author && !isBy(commit.author))) continue
    // A merge changed a path only if it took it from neither side.
    if (path && [parents[0], ...parents.slice(1)].some(parent => version(parent) === version(id))) continue
    if (api.sees(Commits, commit)) yield commit
  }
}

export function changesIn(
  { world }: Api,
  all: readonly Difference[],
): { files: object[]; additions: number; deletions: number } {
  const files = all.map(difference => changedFile(world, difference))
  const total = (key: 'additions' | 'deletions'): number => files.reduce((sum, file) => sum + file[key], 0)
  return { files: files.slice(0, MOST_FILES), additions: total('additions'), deletions: total('deletions') }
}

export const commitOperations = {
  list_commits: operation({
    description: 'Lists the commits of a branch, newest first.',
    input: ListCommits,
    http: listRoute(`GET ${REPO}/commits`),
    sifts: {
      author: Commits.fields('author', 'commit'),
      since: Commits.fields('commit'),
      until: Commits.fields('commit'),
    },
    handler(api, input) {
      const repo = repoOf(api, input)
      if (isEmpty(api, repo)) throw declined(409, 'Git Repository is empty.')
      return sliced(matching(api, commitOf(api, repo, input.sha), input), input, commit => api.show(Commits, commit))
    },
  }),
  get_combined_status: operation({
    description: 'Gives the latest result of each check on a commit, and their overall state.',
    input: AtRef,
    http: `GET ${REPO}/commits/:ref{.+}/status`,
    handler(api, input) {
      const { id: sha } = commitOf(api, repoOf(api, input), input.ref)
      const latest = latestStatuses(api.world, sha).filter(status => api.sees(Statuses, status))
      const has = (...states: string[]): boolean => latest.some(({ state }) => states.includes(state))
      const state = has('error', 'failure') ? 'failure' : has('pending') || !has('success') ? 'pending' : 'success'
      return { state, sha, total_count: latest.length, statuses: latest.map(status => api.show(Statuses, status)) }
    },
  }),
  list_statuses: operation({
    description: 'Lists every result that checks have reported on a commit, newest first.',
    input: AtRef.extend(PAGING),
    http: listRoute(`GET ${REPO}/commits/:ref{.+}/statuses`),
    handler: (api, input) =>
      listed(api, Statuses, input, {
        index: 'sha',
        equals: commitOf(api, repoOf(api, input), input.ref).id,
        reverse: true,
      }),
  }),
  create_status: operation({
    description: 'Reports the result of a check on a commit, in place of any earlier one with the same `context`.',
    input: InRepo.extend({
      sha: Ref.describe('A commit or a branch'),
      state: z.enum(['error', 'failure', 'pending', 'success']),
      context: z.string().min(1).max(255).default('default'),
      description: z.string().max(140).nullable().default(null),
      target_url: z.string().max(2000).nullable().default(null),
    }),
    http: { at: `POST ${REPO}/statuses/:sha`, status: 201 },
    handler(api, { owner, repo: name, sha: ref, ...report }) {
      const repo = writableRepo(api, { owner, repo: name })
      const { id: sha } = commitOf(api, repo, ref)
      return api.show(
        Statuses,
        api.create(Statuses, { ...report, repo: repo.id, sha, creator: api.me.handle, created: api.now }),
      )
    },
  }),
  get_commit: operation({
    description: 'Gives a commit, with the patch of each file that it changed.',
    input: AtRef,
    http: {
      at: `GET ${REPO}/commits/:ref{.+}`,
      // A branch's name may have slashes, so this route also matches those under a commit.
      input(given, { path }) {
        if (!/\/commits\/.+\/check-(runs|suites)$/.test(path)) return given
        throw failure('unsupported', 'check runs are not supported; checks report statuses, at commits/REF/status')
      },
    },
    handler(api, input) {
      const commit = commitOf(api, repoOf(api, input), input.ref)
      const changed = differences(api.world, treeOf(api.world, commit.parents[0]), commit.tree)
      const { files, additions, deletions } = changesIn(api, changed)
      return { ...api.show(Commits, commit), stats: { additions, deletions, total: additions + deletions }, files }
    },
  }),
  compare_commits: operation({
    description: 'Gives the commits and changes that one branch or commit has and another lacks.',
    input: InRepo.extend({
      basehead: z
        .string()
        .max(520)
        .regex(/.\.\.\../, 'expected BASE...HEAD')
        .describe('BASE...HEAD'),
    }),
    http: `GET ${REPO}/compare/:basehead{.+}`,
    handler(api, input) {
      const repo = repoOf(api, input)
      const [ours, theirs] = input.basehead.split('...', 2).map(ref => commitOf(api, repo, ref))
      const { base, ahead, behind } = divergence(api.world, ours.id, theirs.id)
      const seen = ahead.filter(commit => api.sees(Commits, commit))
      return {
        status: ahead.length > 0 ? (behind > 0 ? 'diverged' : 'ahead') : behind > 0 ? 'behind' : 'identical',
        ahead_by: ahead.length,
        behind_by: behind,
        total_commits: ahead.length,
        base_commit: api.show(Commits, ours),
        merge_base_commit: api.show(Commits, base),
        commits: seen.slice(-MOST_COMMITS).map(commit => api.show(Commits, commit)),
        files: changesIn(api, differences(api.world, base.tree, theirs.tree).slice(0, MOST_FILES)).files,
      }
    },
  }),
}
