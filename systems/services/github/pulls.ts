import * as z from 'zod'
import { type Api, failure, operation, type Shown } from '../kit/index.ts'
import { type Branch, Commits, type Repo } from './code-records.ts'
import { changesIn } from './commits.ts'
import { close, mentionsIn, notify, openIssue, reopen, touch } from './discussion.ts'
import { invalid } from './errors.ts'
import { checkMayPush, findBranch, InPull, InRepo, PULL, pullIn, REPO, Ref, repoOf, Text, Title } from './finding.ts'
import { divergence, proposed } from './history.ts'
import { baseShaOf, Issues, type Pull, Pulls, ReviewComments } from './issue-records.ts'
import { listed, listRoute, ORDER, ordered, PAGING, sliced } from './lists.ts'
import { standingOf } from './merging.ts'
import { followHead, openPulls } from './pushing.ts'
import { changedFile, diffOf } from './trees.ts'

export const NewPull = InRepo.extend({
  title: Title,
  head: Ref.describe('The branch that has the changes'),
  base: Ref.optional().describe('The branch to merge them into. By default the default branch'),
  body: Text.nullable().default(null).describe('"Fixes #12" closes that issue at the merge'),
  draft: z.boolean().default(false),
})

/** A head may be written OWNER:BRANCH. */
function headName({ owner }: Repo, head: string): string {
  const colon = head.indexOf(':')
  if (colon < 0 || head.slice(0, colon).toLowerCase() === owner.toLowerCase()) return head.slice(colon + 1)
  throw failure('unsupported', 'pull requests from forks are not supported')
}

/** The head and the base, if a pull request between them can be open. */
function endsOf(api: Api, repo: Repo, names: Pick<Pull, 'head' | 'base'>): Branch[] {
  const [head, base] = (['head', 'base'] as const).map(end => {
    const branch = findBranch(api, repo, names[end])
    if (branch) return branch
    throw invalid(end, `there is no branch ${names[end]}`, 'invalid')
  })
  if (openPulls(api, 'head', head, base.name).length > 0)
    throw invalid('head', `A pull request already exists for ${repo.owner}:${head.name}.`)
  if (divergence(api.world, base.sha, head.sha).ahead.length === 0)
    throw invalid('head', `No commits between ${base.name} and ${head.name}`)
  return [head, base]
}

export function openPull(api: Api, repo: Repo, { title, body, draft, ...input }: z.output<typeof NewPull>): Pull {
  const [head, base] = endsOf(api, repo, { head: headName(repo, input.head), base: input.base ?? repo.defaultBranch })
  const issue = openIssue(api, repo, { title, body })
  const { id, number, created, updated } = issue
  const ends = { head: head.name, headSha: head.sha, base: base.name, baseSha: base.sha }
  const pull = api.create(Pulls, {
    repo: repo.id,
    issue: id,
    number,
    created,
    updated,
    state: 'open',
    ...ends,
    draft,
    reviewers: [],
    mergeSha: null,
  })
  notify(api, issue, mentionsIn(body), `opened #${number}:\n\n${body}`)
  return pull
}

export function reopenPull(api: Api, repo: Repo, pull: Pull): void {
  if (pull.state === 'merged') throw invalid('state', 'state cannot be changed. The pull request has been merged.')
  const [head] = endsOf(api, repo, pull)
  api.update(Pulls, pull.id, { state: 'open' })
  followHead(api, pull, head.sha)
  reopen(api, Issues.get(api.world, pull.issue))
}

/** With what a list leaves out, because it must be worked out. */
export function inFull(api: Api, repo: Repo, id: number): Shown {
  const { world } = api
  const pull = Pulls.get(world, id)
  const base = baseShaOf(world, pull)
  const changed = proposed(world, base, pull.headSha)
  const [{ additions, deletions }, { state, mergeable }] = [changesIn(api, changed), standingOf(api, repo, pull)]
  return {
    ...api.show(Pulls, pull),
    mergeable,
    mergeable_state: state,
    review_comments: ReviewComments.count(world, { index: 'number', equals: [repo.id, pull.number] }),
    commits: divergence(world, base, pull.headSha).ahead.length,
    additions,
    deletions,
    changed_files: changed.length,
  }
}

export const pullOperations = {
  list_pull_requests: operation({
    description: "Lists a repository's pull requests.",
    input: InRepo.extend({ ...ORDER, head: Ref.optional(), base: Ref.optional(), ...PAGING }),
    http: listRoute(`GET ${REPO}/pulls`),
    sifts: {
      state: Pulls.fields('state'),
      sort: Pulls.fields('updated_at'),
      head: Pulls.fields('head'),
      base: Pulls.fields('base'),
    },
    handler(api, input) {
      const repo = repoOf(api, input)
      const [head, base] = [input.head && headName(repo, input.head), input.base]
      const where = (pull: Pull): boolean => (!head || pull.head === head) && (!base || pull.base === base)
      return listed(api, Pulls, input, { ...ordered(repo.id, input), where })
    },
  }),
  get_pull_request: operation({
    description:
      'Gives a pull request. Its `mergeable_state` is clean, unstable (an optional check has not passed), blocked (by reviews or checks), behind, dirty (conflicts) or draft.',
    input: InPull.extend({ diff: z.boolean().default(false).describe('Adds all its changes, as one unified diff') }),
    http: {
      at: `GET ${PULL}`,
      input(given, { headers: { accept = '' } }) {
        if (/\.patch\b/.test(accept)) throw failure('unsupported', 'the patch format is not supported; ask for diff')
        return { ...given, diff: /\.diff\b/.test(accept) }
      },
      reply: ({ diff, ...body }: Shown) =>
        diff === undefined ? { body } : { body: diff, headers: { 'Content-Type': 'text/plain; charset=utf-8' } },
    },
    handler(api, input): Shown {
      const [{ world }, { repo, pull }] = [api, pullIn(api, input)]
      const shown = inFull(api, repo, pull.id)
      return input.diff
        ? { ...shown, diff: diffOf(world, proposed(world, baseShaOf(world, pull), pull.headSha)) }
        : shown
    },
  }),
  create_pull_request: operation({
    description: 'Opens a pull request from one branch of a repository into another.',
    input: NewPull.extend({ maintainer_can_modify: z.boolean().optional() }),
    http: { at: `POST ${REPO}/pulls`, status: 201 },
    handler(api, input) {
      const repo = repoOf(api, input)
      return inFull(api, repo, openPull(api, repo, input).id)
    },
  }),
  update_pull_request: operation({
    description: 'Edits, closes or reopens a pull request, changes its base, or with `draft: false` marks it ready.',
    input: InPull.extend({
      title: Title.optional(),
      body: Text.nullish(),
      state: z.enum(['open', 'closed']).optional(),
      base: Ref.optional(),
      draft: z.boolean().optional(),
    }),
    http: `PATCH ${PULL}`,
    handler(api, { title, body, state, base, draft, ...input }) {
      const { repo, pull, issue } = pullIn(api, input)
      if (issue.author !== api.me.handle) checkMayPush(api, repo)
      if (base !== undefined && base !== pull.base) {
        if (pull.state !== 'open') throw invalid('base', 'Cannot change the base branch of a closed pull request.')
        endsOf(api, repo, { head: pull.head, base })
      }
      api.update(Pulls, pull.id, { base, draft })
      const edited = touch(api, issue, { title, body })
      if (state === 'closed' && pull.state === 'open') close(api, edited)
      if (state === 'open' && pull.state !== 'open') reopenPull(api, repo, pull)
      return inFull(api, repo, pull.id)
    },
  }),
  list_pull_request_files: operation({
    description: 'Lists the files that a pull request changes, each with its patch.',
    input: InPull.extend(PAGING),
    http: listRoute(`GET ${PULL}/files`),
    handler(api, input) {
      const [{ world }, { pull }] = [api, pullIn(api, input)]
      return sliced(proposed(world, baseShaOf(world, pull), pull.headSha), input, file => changedFile(world, file))
    },
  }),
  list_pull_request_commits: operation({
    description: 'Lists the commits of a pull request, oldest first.',
    input: InPull.extend(PAGING),
    http: listRoute(`GET ${PULL}/commits`),
    handler(api, input) {
      const { pull } = pullIn(api, input)
      const { ahead } = divergence(api.world, baseShaOf(api.world, pull), pull.headSha)
      return sliced(
        ahead.filter(commit => api.sees(Commits, commit)),
        input,
        commit => api.show(Commits, commit),
      )
    },
  }),
}
