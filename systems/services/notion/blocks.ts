import * as z from 'zod'
import { type Api, operation, type Shown } from '../kit/index.ts'
import { Fields, invalid, NotionId, parsed, TRASH, typed } from './arguments.ts'
import { addBlocks, Children, checkFits, contentOf, touchPage } from './content.ts'
import { listed, listOf, PAGING } from './lists.ts'
import { type Block, Blocks, checkEditable, Databases, edit, type Node, Pages, type Parent } from './records.ts'

const InBlock = z.object({ block_id: NotionId.describe('A block, or a page') })

/** Every page and database is a block too, and is hidden as one where it is hidden as itself. */
export function blockOf(api: Api, id: string): Block {
  const { world } = api
  const type = Pages.find(world, id) ? 'child_page' : Databases.find(world, id) && 'child_database'
  if (!type) return api.get(Blocks, id)
  const node: Node | undefined = api.find(Pages, id) ?? api.find(Databases, id)
  if (node) return { ...node, type, content: {}, rank: Blocks.find(world, id)?.rank ?? 0 }
  throw Blocks.missing(id)
}

export function asParent({ id, type }: Block): Parent {
  if (type === 'child_database')
    throw invalid('A database holds rows, and not blocks or comments. Use its data source.')
  return { type: type === 'child_page' ? 'page_id' : 'block_id', id }
}

/** Moves a block, a page or a database into the trash or out of it. */
export function setTrashed(api: Api, id: string, trashed: boolean | undefined): void {
  for (const kind of [Pages, Databases, Blocks]) {
    const node = kind.find(api.world, id)
    if (node && trashed !== undefined && node.trashed !== trashed) api.update<Node>(kind, id, { trashed, ...edit(api) })
  }
}

function updateBlock(api: Api, id: string, trashed: boolean | undefined, fields: Record<string, unknown>): Shown {
  const block = blockOf(api, id)
  checkEditable(api.world, block, trashed)
  if (Object.keys(fields).some(key => key !== 'type')) {
    const [type, given] = typed(fields, 'body', [])
    if (type !== block.type) throw invalid(`Block type mismatch: this block is a ${block.type}, and not a ${type}.`)
    const content = contentOf(api, type, { ...block.content, ...parsed(Fields, given, `body.${type}`) }, `body.${type}`)
    if (content.table_width !== block.content.table_width) throw invalid('The width of a table cannot be changed.')
    checkFits(api, block.parent, type, content)
    api.update(Blocks, id, { content, ...edit(api) })
  }
  setTrashed(api, id, trashed)
  if (Blocks.find(api.world, id)) touchPage(api, block.parent)
  return api.show(Blocks, blockOf(api, id))
}

export const blockOperations = {
  list_block_children: operation({
    description: "Reads a page's content, or what is nested in a block, one level at a time.",
    input: InBlock.extend(PAGING),
    http: 'GET /v1/blocks/:block_id/children',
    handler(api, { block_id, ...paging }) {
      const isHidden = ({ id }: Block): boolean =>
        Boolean(Pages.find(api.world, id) ?? Databases.find(api.world, id)) &&
        !(api.find(Pages, id) ?? api.find(Databases, id))
      const range = { index: 'rank', equals: [blockOf(api, block_id).id, false] }
      return listed(api, 'block', Blocks, paging, { ...range, where: block => !isHidden(block) })
    },
  }),
  append_block_children: operation({
    description: 'Adds content to a page or a block: at the end, unless `position` says otherwise.',
    input: InBlock.extend({
      children: Children,
      position: z
        .union([
          z.strictObject({ type: z.enum(['start', 'end']) }),
          z.strictObject({ type: z.literal('after_block'), after_block: z.strictObject({ id: NotionId }) }),
        ])
        .optional(),
      after: NotionId.optional().describe('An older way to name the block that they follow'),
    }),
    http: 'PATCH /v1/blocks/:block_id/children',
    handler(api, { block_id, children, after, position }) {
      const parent = blockOf(api, block_id)
      checkEditable(api.world, parent)
      const previous = position?.type === 'after_block' ? position.after_block.id : after
      const place = previous ? blockOf(api, previous) : position?.type === 'start' ? 'start' : 'end'
      if (typeof place === 'object' && (place.parent.id !== block_id || place.trashed))
        throw invalid(`The block ${place.id} is not a child of ${block_id}.`)
      return listOf(
        'block',
        addBlocks(api, asParent(parent), children, place).map(block => api.show(Blocks, block)),
        undefined,
      )
    },
  }),
  get_block: operation({
    description: 'Gives one block.',
    input: InBlock,
    http: 'GET /v1/blocks/:block_id',
    handler: (api, { block_id }) => api.show(Blocks, blockOf(api, block_id)),
  }),
  update_block: operation({
    description: 'Changes what a block holds, given under its type, such as "to_do": {"checked": true}.',
    input: InBlock.extend(TRASH).catchall(z.unknown()),
    http: 'PATCH /v1/blocks/:block_id',
    handler: (api, { block_id, archived, in_trash = archived, ...fields }) =>
      updateBlock(api, block_id, in_trash, fields),
  }),
  delete_block: operation({
    description: 'Moves a block or a page to the trash, with all that it holds.',
    input: InBlock,
    http: 'DELETE /v1/blocks/:block_id',
    handler: (api, { block_id }) => updateBlock(api, block_id, true, {}),
  }),
}
