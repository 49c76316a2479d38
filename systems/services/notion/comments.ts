import * as z from 'zod'
import { type Api, failure, operation, uuids } from '../kit/index.ts'
import { invalid, NotionId } from './arguments.ts'
import { asParent, blockOf } from './blocks.ts'
import { listed, PAGING } from './lists.ts'
import { ancestors, type Comment, Comments, newNode, type Page } from './records.ts'
import { mentionedIn, plainText, Runs } from './rich-text.ts'
import { notify } from './users.ts'
import { richText } from './values.ts'

/** Those who wrote before the last so many comments of a discussion are no longer told. */
const COMMENTS_FOLLOWED = 100
const discussionId = uuids('notion.Discussion')

function latestIn({ world }: Api, discussion: string): Comment[] {
  const comments = Comments.list(world, {
    index: 'discussion',
    equals: discussion,
    reverse: true,
    limit: COMMENTS_FOLLOWED,
  })
  if (comments.length > 0) return comments
  throw failure('not-found', `Could not find discussion with ID: ${discussion}.`)
}

export const commentOperations = {
  create_comment: operation({
    description:
      "Comments on a page or a block, or replies in a discussion. The page's author, those in the discussion and any who are mentioned are told.",
    input: z.object({
      parent: z
        .strictObject({
          type: z.enum(['page_id', 'block_id']).optional(),
          page_id: NotionId.optional(),
          block_id: NotionId.optional(),
        })
        .optional(),
      discussion_id: NotionId.optional(),
      rich_text: Runs.min(1),
    }),
    http: 'POST /v1/comments',
    handler(api, { parent: { page_id, block_id } = {}, discussion_id, rich_text }) {
      if ([page_id, block_id, discussion_id].filter(Boolean).length !== 1)
        throw invalid('body failed validation: give one of parent.page_id, parent.block_id and discussion_id')
      const earlier = discussion_id ? latestIn(api, discussion_id) : []
      const parent = asParent(blockOf(api, (page_id ?? block_id ?? earlier[0].parent.id) as string))
      const text = richText(api, rich_text)
      const comment = api.create(Comments, (_, serial) => ({
        ...newNode(api, parent),
        discussion: discussion_id ?? discussionId(serial),
        text,
      }))
      const page = ancestors(api.world, parent).find(node => 'values' in node) as Page
      const users = [page.creator, ...earlier.map(({ creator }) => creator), ...mentionedIn(text)]
      notify(api, users, `commented in ${plainText(page.title)}`, plainText(text))
      return api.show(Comments, comment)
    },
  }),
  list_comments: operation({
    description: 'Lists the comments on a page or a block, oldest first.',
    input: z.object({ block_id: NotionId.describe('A page, or a block'), ...PAGING }),
    http: 'GET /v1/comments',
    handler: (api, { block_id, ...paging }) =>
      listed(api, 'comment', Comments, paging, { index: 'parent', equals: [blockOf(api, block_id).id, false] }),
  }),
  get_comment: operation({
    description: 'Gives one comment.',
    input: z.object({ comment_id: NotionId }),
    http: 'GET /v1/comments/:comment_id',
    handler(api, { comment_id }) {
      const comment = api.get(Comments, comment_id)
      blockOf(api, comment.parent.id as string)
      return api.show(Comments, comment)
    },
  }),
}
