import * as z from 'zod'
import { type Api, MomentText, momentOf, operation } from '../kit/index.ts'
import { notifyAll, touch } from './discussion.ts'
import { notFound } from './errors.ts'
import { checkMayPush, InIssue, InRepo, ISSUE, issueIn, REPO, repoOf, Text } from './finding.ts'
import { Comments } from './issue-records.ts'
import { listed, listRoute, PAGING } from './lists.ts'

const InComment = InRepo.extend({ comment_id: z.int() })
const COMMENT = `${REPO}/issues/comments/:comment_id`

/** Its author may change it, and so may anyone who can push. */
function changeable(api: Api, input: z.output<typeof InComment>): number {
  const [repo, comment] = [repoOf(api, input), api.find(Comments, input.comment_id)]
  if (comment?.repo !== repo.id) throw notFound(`comment ${input.comment_id}`)
  if (comment.author !== api.me.handle) checkMayPush(api, repo)
  return comment.id
}

export const commentOperations = {
  list_comments: operation({
    description: 'Lists the comments on an issue or a pull request, oldest first.',
    input: InIssue.extend({ since: MomentText.optional(), ...PAGING }),
    http: listRoute(`GET ${ISSUE}/comments`),
    sifts: { since: Comments.fields('updated_at') },
    handler(api, input) {
      const { repo, number } = issueIn(api, input).issue
      const since = momentOf(input.since ?? '') ?? -Infinity
      return listed(api, Comments, input, {
        index: 'number',
        equals: [repo, number],
        where: ({ updated }) => updated >= since,
      })
    },
  }),
  create_comment: operation({
    description:
      'Comments on an issue or a pull request. All who take part in it, and any whom it @mentions, are told.',
    input: InIssue.extend({ body: Text.min(1) }),
    http: { at: `POST ${ISSUE}/comments`, status: 201 },
    handler(api, { body, ...input }) {
      const { now, me } = api
      const issue = touch(api, issueIn(api, input).issue)
      const { repo, number } = issue
      const comment = api.create(Comments, { repo, number, author: me.handle, body, created: now, updated: now })
      notifyAll(api, issue, 'commented', body)
      return api.show(Comments, comment)
    },
  }),
  update_comment: operation({
    description: 'Replaces the text of a comment.',
    input: InComment.extend({ body: Text.min(1) }),
    http: `PATCH ${COMMENT}`,
    handler: (api, { body, ...input }) =>
      api.show(Comments, api.update(Comments, changeable(api, input), { body, updated: api.now })),
  }),
  delete_comment: operation({
    description: 'Deletes a comment.',
    input: InComment,
    http: { at: `DELETE ${COMMENT}`, status: 204 },
    handler: (api, input) => api.remove(Comments, changeable(api, input)),
  }),
}
