// Whether a pull request may be merged, and the three ways to merge it.

import * as z from 'zod'
import { type Api, operation } from '../kit/index.ts'
import { type Branch, Branches, type Commit, latestStatuses, linksTo, type Repo } from './code-records.ts'
import { collaborator } from './discussion.ts'
import { declined } from './errors.ts'
import { branchOf, checkMayPush, InPull, PULL, pullIn, Ref, Text, Title } from './finding.ts'
import { divergence, mergeOf, treeOf } from './history.ts'
import { type Pull, Reviews } from './issue-records.ts'
import { commit, markMerged, mergeCommit, moveBranch, push, unmetCheck } from './pushing.ts'
import { mergeTrees } from './trees.ts'

interface Standing {
  readonly state: 'clean' | 'unstable' | 'blocked' | 'behind' | 'dirty' | 'draft' | 'unknown'
  readonly mergeable: boolean | null
  /** Why it cannot be merged now. */
  readonly objection?: string
}

/** Of each reviewer who can push, only the last verdict counts. A comment is no verdict. */
function unmetReviews(api: Api, repo: Repo, pull: Pull, { protection }: Branch): string | undefined {
  const needed = protection?.approvals ?? null
  if (needed === null) return undefined
  const reviews = Reviews.list(api.world, { index: 'number', equals: [repo.id, pull.number] })
  const counted = reviews.filter(({ state, author }) => state !== 'COMMENTED' && collaborator(api, repo, author))
  const verdicts = [...new Map(counted.map(({ author, state }) => [author, state])).values()]
  const against = verdicts.filter(state => state === 'CHANGES_REQUESTED').length
  if (against > 0)
    return `${against} review${against > 1 ? 's' : ''} requesting changes by reviewers with write access.`
  if (verdicts.filter(state => state === 'APPROVED').length >= needed) return undefined
  return `At least ${needed} approving ${needed > 1 ? 'reviews are' : 'review is'} required by reviewers with write access.`
}

export function standingOf(api: Api, repo: Repo, pull: Pull): Standing {
  const { world } = api
  const base = pull.state === 'open' && Branches.first(world, 'name', [repo.id, pull.base])
  if (!base)
    return { state: 'unknown', mergeable: null, objection: `Pull Request is not mergeable: it is ${pull.state}` }
  const { conflicts, behind } = mergeOf(world, base.sha, pull.headSha)
  if (conflicts.length > 0)
    return {
      state: 'dirty',
      mergeable: false,
      objection: `Pull Request has merge conflicts in ${conflicts.join(', ')}`,
    }
  const held = (state: Standing['state'], objection?: string): Standing => ({ state, mergeable: true, objection })
  if (pull.draft) return held('draft', 'Pull Request is still a draft')
  const unmet = [unmetReviews(api, repo, pull, base), unmetCheck(api, base, pull.headSha)].filter(Boolean)
  if (unmet.length > 0) return held('blocked', unmet.join(' '))
  if (behind > 0 && base.protection?.strict)
    return held('behind', 'The head branch is not up to date with the base branch.')
  return held(latestStatuses(world, pull.headSha).every(({ state }) => state === 'success') ? 'clean' : 'unstable')
}

/** Each commit is made again on top of the base. Merges are left out, and so is one that no longer changes anything. */
function rebased(api: Api, repo: Repo, onto: string, commits: readonly Commit[]): string {
  const { world } = api
  return commits.reduce((tip, { parents, tree, message, author }) => {
    if (parents.length > 1) return tip
    const { changes, conflicts } = mergeTrees(world, treeOf(world, parents[0]), treeOf(world, tip), tree)
    if (conflicts.length > 0) throw declined(405, "This branch can't be rebased")
    return changes.length > 0 ? commit(api, repo, { parents: [tip], changes, message, author }).id : tip
  }, onto)
}

export const mergeOperations = {
  merge_pull_request: operation({
    description:
      'Merges a pull request. Conflicts stop it, and so do any reviews and checks that its base requires. Issues that it says it fixes are closed.',
    input: InPull.extend({
      merge_method: z.enum(['merge', 'squash', 'rebase']).default('merge'),
      sha: Ref.optional().describe('Merges only if the head is still at this commit'),
      commit_title: Title.optional(),
      commit_message: Text.optional(),
    }),
    http: `PUT ${PULL}/merge`,
    handler(api, { merge_method, sha, commit_title, commit_message, ...input }) {
      const { repo, pull, issue } = pullIn(api, input)
      checkMayPush(api, repo)
      if (sha !== undefined && sha !== pull.headSha)
        throw declined(409, 'Head branch was modified. Review and try the merge again.')
      const { objection } = standingOf(api, repo, pull)
      if (objection) throw declined(405, objection)
      const base = branchOf(api, repo, pull.base)
      const { changes, ahead } = mergeOf(api.world, base.sha, pull.headSha)
      const made = (parents: string[], title: string, body: string, author?: string): string => {
        const message = `${commit_title ?? title}\n\n${commit_message ?? body}`.trim()
        return commit(api, repo, { parents, changes, message, author }).id
      }
      const summary = ahead.map(({ message }) => `* ${message}`).join('\n\n')
      const tip = {
        merge: () =>
          made(
            [base.sha, pull.headSha],
            `Merge pull request #${pull.number} from ${repo.owner}/${pull.head}`,
            issue.title,
          ),
        squash: () => made([base.sha], `${issue.title} (#${pull.number})`, summary, issue.author),
        rebase: () => rebased(api, repo, base.sha, ahead),
      }[merge_method]()
      markMerged(api, repo, pull, tip)
      moveBranch(api, repo, base, tip)
      return { sha: tip, merged: true, message: 'Pull Request successfully merged' }
    },
  }),
  update_pull_request_branch: operation({
    description: "Merges a pull request's base into its head, to bring it up to date.",
    input: InPull.extend({ expected_head_sha: Ref.optional() }),
    http: { at: `PUT ${PULL}/update-branch`, status: 202 },
    handler(api, input) {
      const { repo, pull } = pullIn(api, input)
      checkMayPush(api, repo)
      if (pull.state !== 'open') throw declined(422, `The pull request is ${pull.state}.`)
      const [head, base] = [pull.head, pull.base].map(name => branchOf(api, repo, name))
      if ((input.expected_head_sha ?? head.sha) !== head.sha)
        throw declined(422, "expected head sha didn't match current head ref.")
      if (divergence(api.world, head.sha, base.sha).ahead.length === 0)
        throw declined(422, 'There are no new commits on the base branch.')
      const message = `Merge branch '${base.name}' into ${head.name}`
      push(api, repo, head, mergeCommit(api, repo, head, base.sha, { message, status: 422 }).id, 422)
      return { message: 'Updating pull request branch.', url: linksTo(api.world, repo.id, `pulls/${pull.number}`).url }
    },
  }),
}
