import type { WorldView } from 'tickworld'
import * as z from 'zod'
import { type Api, operation, type Shown } from '../kit/index.ts'
import { fullName, type Repo } from './code-records.ts'
import { collaborator, notify, notifyAll, touch } from './discussion.ts'
import { declined, invalid, notFound } from './errors.ts'
import { checkMayPush, commitOf, InPull, PULL, pullIn, Ref, Text } from './finding.ts'
import { proposed } from './history.ts'
import { baseShaOf, Issues, type Pull, Pulls, ReviewComments, Reviews } from './issue-records.ts'
import { listed, listRoute, PAGING } from './lists.ts'
import { changedFile } from './trees.ts'
import { Login } from './users.ts'

const MOST_REVIEWERS = 15
export const Reviewers = z.array(Login).max(MOST_REVIEWERS)

const LineComment = z.strictObject({
  path: z.string().max(1024),
  line: z.int().min(1).describe("A line that the file's patch shows"),
  side: z.enum(['LEFT', 'RIGHT']).default('RIGHT').describe('LEFT counts the lines of the old text'),
  body: Text.min(1),
})

const Reviewed = Ref.optional().describe('The commit that was reviewed. By default the head')
const NewReview = InPull.extend({
  event: z.enum(['APPROVE', 'REQUEST_CHANGES', 'COMMENT']),
  body: Text.default(''),
  comments: z.array(LineComment).max(100).default([]),
  commit_id: Reviewed,
})

const VERDICTS = {
  APPROVE: { state: 'APPROVED', deed: 'approved', own: 'approve' },
  REQUEST_CHANGES: { state: 'CHANGES_REQUESTED', deed: 'requested changes on', own: 'request changes on' },
  COMMENT: { state: 'COMMENTED', deed: 'reviewed', own: null },
} as const

function checkInDiff(
  world: WorldView,
  pull: Pull,
  sha: string,
  comments: readonly z.output<typeof LineComment>[],
): void {
  const paths = new Set(comments.map(({ path }) => path))
  const files = proposed(world, baseShaOf(world, pull), sha).filter(({ path }) => paths.has(path))
  const patches = new Map(files.map(file => [file.path, changedFile(world, file).patch]))
  for (const { path, line, side } of comments) {
    const hunks = patches
      .get(path)
      ?.matchAll(side === 'LEFT' ? /^@@ -(\d+)(?:,(\d+))?/gm : /^@@ \S+ \+(\d+)(?:,(\d+))?/gm)
    const isShown = Array.from(hunks ?? []).some(([, start, count = 1]) => line >= +start && line < +start + +count)
    if (!isShown) throw invalid('comments', `line ${line} of ${path} is not part of the diff`)
  }
}

export function requestReviews(api: Api, repo: Repo, pull: Pull, logins: readonly string[]): Pull {
  const issue = touch(api, Issues.get(api.world, pull.issue))
  const asked = logins.map(given => {
    const login = collaborator(api, repo, given)
    if (login === issue.author) throw declined(422, 'Review cannot be requested from pull request author.')
    if (login) return login
    throw declined(
      422,
      `Reviews may only be requested from collaborators. ${given} is not a collaborator of ${fullName(repo)}.`,
    )
  })
  const reviewers = [...new Set([...pull.reviewers, ...asked])]
  if (reviewers.length > MOST_REVIEWERS)
    throw invalid('reviewers', `at most ${MOST_REVIEWERS} reviewers can be requested`)
  notify(api, issue, asked, `requested your review on #${pull.number}.`)
  return api.update(Pulls, pull.id, { reviewers })
}

function onPull(api: Api, input: z.output<typeof InPull>): { index: string; equals: number[] } {
  const { repo, number } = pullIn(api, input).pull
  return { index: 'number', equals: [repo, number] }
}

function submitReview(api: Api, { event, body, comments, ...input }: z.output<typeof NewReview>): Shown {
  const { repo, pull, issue } = pullIn(api, input)
  const [{ state, deed, own }, author] = [VERDICTS[event], api.me.handle]
  if (own && author === issue.author) throw invalid('event', `Can not ${own} your own pull request`)
  if (event !== 'APPROVE' && !body && comments.length === 0)
    throw invalid('body', `${event} needs a body`, 'missing_field')
  const { id: commit_id } = commitOf(api, repo, input.commit_id ?? pull.headSha)
  if (comments.length > 0) checkInDiff(api.world, pull, commit_id, comments)
  const shared = { repo: repo.id, number: pull.number, author, commit_id, created: api.now }
  const review = api.create(Reviews, { ...shared, state, body })
  for (const comment of comments)
    api.create(ReviewComments, { ...shared, ...comment, pull_request_review_id: review.id })
  api.update(Pulls, pull.id, { reviewers: pull.reviewers.filter(login => login !== author) })
  notifyAll(api, touch(api, issue), `${deed} #${pull.number}`, body)
  return api.show(Reviews, review)
}

export const reviewOperations = {
  request_reviewers: operation({
    description: 'Asks people, by login, to review a pull request.',
    input: InPull.extend({ reviewers: Reviewers.min(1) }),
    http: { at: `POST ${PULL}/requested_reviewers`, status: 201 },
    handler(api, input) {
      const { repo, pull } = pullIn(api, input)
      checkMayPush(api, repo)
      return api.show(Pulls, requestReviews(api, repo, pull, input.reviewers))
    },
  }),
  create_review: operation({
    description: 'Approves a pull request, requests changes or comments on it. Its author may only comment.',
    input: NewReview,
    http: `POST ${PULL}/reviews`,
    handler: submitReview,
  }),
  create_review_comment: operation({
    description: "Comments on one line of a pull request's diff, as a review with nothing else in it.",
    input: InPull.extend({ ...LineComment.shape, commit_id: Reviewed }),
    http: { at: `POST ${PULL}/comments`, status: 201 },
    handler(api, { path, line, side, body, ...input }) {
      submitReview(api, { ...input, event: 'COMMENT', body: '', comments: [{ path, line, side, body }] })
      const [comment] = ReviewComments.list(api.world, { ...onPull(api, input), reverse: true, limit: 1 })
      return api.show(ReviewComments, comment)
    },
  }),
  list_reviews: operation({
    description: 'Lists the reviews of a pull request, oldest first.',
    input: InPull.extend(PAGING),
    http: listRoute(`GET ${PULL}/reviews`),
    handler: (api, input) => listed(api, Reviews, input, onPull(api, input)),
  }),
  list_review_comments: operation({
    description: "Lists what reviewers said about a pull request's lines, oldest first.",
    input: InPull.extend(PAGING),
    http: listRoute(`GET ${PULL}/comments`),
    handler: (api, input) => listed(api, ReviewComments, input, onPull(api, input)),
  }),
  dismiss_review: operation({
    description: 'Sets aside an approval or a request for changes, so that it no longer counts.',
    input: InPull.extend({ review_id: z.int(), message: Text.min(1), event: z.literal('DISMISS').optional() }),
    http: `PUT ${PULL}/reviews/:review_id/dismissals`,
    handler(api, { review_id, message, ...input }) {
      const { repo, pull, issue } = pullIn(api, input)
      checkMayPush(api, repo)
      const review = api.find(Reviews, review_id)
      if (review?.repo !== repo.id || review.number !== pull.number)
        throw notFound(`review ${review_id} of #${pull.number}`)
      if (review.state === 'COMMENTED' || review.state === 'DISMISSED')
        throw declined(422, `Can not dismiss a ${review.state.toLowerCase()} pull request review`)
      notify(api, touch(api, issue), [review.author], `dismissed your review:\n\n${message}`)
      return api.show(Reviews, api.update(Reviews, review_id, { state: 'DISMISSED' }))
    },
  }),
}
