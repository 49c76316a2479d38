// The blocks that a page holds: what each type may contain, and where new ones go.

import * as z from 'zod'
import { own } from '../../common/data.ts'
import { type Api, failure } from '../kit/index.ts'
import { Color, External, Fields, Icon, invalid, parsed, typed, Url } from './arguments.ts'
import { ancestors, type Block, Blocks, edit, newNode, Pages, type Parent } from './records.ts'
import { mentionedIn, plainText, type RichText, Runs } from './rich-text.ts'
import { notify } from './users.ts'
import { richText } from './values.ts'

const [MOST_CHILDREN, MOST_IN_REQUEST, DEEPEST_IN_REQUEST] = [100, 1000, 2]
/** Ranks that lie closer than this are spread out before another goes between them. */
const SMALLEST_GAP = 1e-6

export const Children = z
  .array(Fields)
  .max(MOST_CHILDREN)
  .describe(
    'Blocks, such as [{"heading_2": {"rich_text": [{"text": {"content": "Goals"}}]}}, {"to_do": {"rich_text": [...], "checked": false}}]',
  )

const Prose = z.strictObject({ rich_text: Runs, color: Color.default('default') })
const WithIcon = Prose.extend({ icon: Icon.nullable().default(null) })
const Heading = Prose.extend({ is_toggleable: z.boolean().default(false) })
const caption = Runs.default([])
const [Link, Media] = [z.strictObject({ url: Url, caption }), External.extend({ caption })]

const CONTAINERS = {
  paragraph: WithIcon,
  bulleted_list_item: Prose,
  numbered_list_item: Prose,
  quote: Prose,
  toggle: Prose,
  to_do: Prose.extend({ checked: z.boolean().default(false) }),
  callout: WithIcon,
  table: z.strictObject({
    table_width: z.int().min(1).max(100),
    has_column_header: z.boolean().default(false),
    has_row_header: z.boolean().default(false),
  }),
}
const CONTENTS: Readonly<Record<string, z.ZodObject>> = {
  ...CONTAINERS,
  heading_1: Heading,
  heading_2: Heading,
  heading_3: Heading,
  heading_4: Heading,
  code: z.strictObject({ rich_text: Runs, language: z.string().max(40), caption }),
  equation: z.strictObject({ expression: z.string().max(1000) }),
  table_row: z.strictObject({ cells: z.array(Runs).max(100) }),
  table_of_contents: z.strictObject({ color: Color.default('default') }),
  divider: z.strictObject({}),
  breadcrumb: z.strictObject({}),
  bookmark: Link,
  embed: Link,
  image: Media,
  video: Media,
  audio: Media,
  pdf: Media,
}
const UNSUPPORTED = [
  'column',
  'column_list',
  'synced_block',
  'template',
  'link_to_page',
  'tab',
  'file',
  'meeting_notes',
]
/** What a block has when it is read, and so when it is sent back. */
const BESIDE =
  'object id parent created_time created_by last_edited_time last_edited_by has_children in_trash archived'.split(' ')

export function contentOf(api: Api, type: string, given: unknown, where: string): Block['content'] {
  const shape = own(CONTENTS, type)
  if (UNSUPPORTED.includes(type)) throw failure('unsupported', `${type} blocks are not supported`)
  if (!shape)
    throw invalid(
      `body failed validation: ${where} is not a type of block; they are ${Object.keys(CONTENTS).join(', ')}`,
    )
  const entries = Object.entries(parsed(shape, given, where)).map(([key, value]) => {
    if (key === 'cells') return [key, (value as Runs[]).map(cell => richText(api, cell))]
    return [key, key === 'rich_text' || key === 'caption' ? richText(api, value as Runs) : value]
  })
  return Object.fromEntries(entries)
}

export function checkFits({ world }: Api, parent: Parent, type: string, content: Block['content']): void {
  const holder = parent.type === 'block_id' ? Blocks.get(world, parent.id) : undefined
  if (holder && !Object.hasOwn(CONTAINERS, holder.type) && !holder.content.is_toggleable)
    throw invalid('Block does not support children.')
  if ((holder?.type === 'table') !== (type === 'table_row'))
    throw invalid('A table holds only rows, and only a table holds them.')
  if (type === 'table_row' && (content.cells as unknown[]).length !== holder?.content.table_width)
    throw invalid('Number of cells in table row must match the table width of the parent table.')
}

/** The rank after which so many blocks go, and the step between them. */
function roomFor(
  api: Api,
  { id }: Parent,
  count: number,
  after: Block | 'start' | 'end',
): [rank: number, step: number] {
  const siblings = { index: 'rank', equals: [id, false] }
  if (typeof after === 'string') {
    const [{ rank = 0 } = {}] = Blocks.list(api.world, { ...siblings, reverse: after === 'end', limit: 1 })
    return [after === 'end' ? rank : rank - count - 1, 1]
  }
  const later = (limit?: number): Block[] => {
    const found = Blocks.list(api.world, { ...siblings, from: after.rank, limit })
    return found.filter(({ rank }) => rank > after.rank)
  }
  // One that came back from the trash may share a rank.
  const [next] = later(Blocks.count(api.world, { ...siblings, from: after.rank, to: after.rank }) + 1)
  const step = next ? (next.rank - after.rank) / (count + 1) : 1
  if (step >= SMALLEST_GAP) return [after.rank, step]
  for (const { id, rank } of later()) api.update(Blocks, id, { rank: rank + count + 1 })
  return [after.rank, 1]
}

/** Marks the page that holds a parent, or that is it, as edited. It gives the page's title. */
export function touchPage(api: Api, parent: Parent): string {
  const page = ancestors(api.world, parent).find(node => 'values' in node)
  return page ? plainText(api.update(Pages, page.id, edit(api)).title) : ''
}

/** Gives a page or a database its place at the end of the page that holds it. */
export function placeChild(api: Api, type: 'child_page' | 'child_database', id: string, parent: Parent): void {
  if (parent.type !== 'page_id') return
  api.create(Blocks, { id, ...newNode(api, parent), type, content: {}, rank: roomFor(api, parent, 1, 'end')[0] + 1 })
  touchPage(api, parent)
}

export function addBlocks(
  api: Api,
  top: Parent,
  given: readonly unknown[],
  position: Block | 'start' | 'end' = 'end',
): Block[] {
  const mentioned: string[] = []
  let total = 0
  const add = (parent: Parent, blocks: readonly unknown[], path: string, depth: number): Block[] => {
    if (blocks.length === 0) return []
    total += blocks.length
    if (total > MOST_IN_REQUEST) throw invalid(`A request can add at most ${MOST_IN_REQUEST} blocks.`)
    if (depth > DEEPEST_IN_REQUEST)
      throw invalid(`body failed validation: ${path}: a request nests at most ${DEEPEST_IN_REQUEST} levels of children`)
    const node = newNode(api, parent)
    const [rank, step] = roomFor(api, parent, blocks.length, depth === 0 ? position : 'end')
    return blocks.map((block, at) => {
      const [type, body] = typed(block, `${path}[${at}]`, BESIDE)
      const where = `${path}[${at}].${type}`
      const { children = [], ...fields } = parsed(Fields, body, where)
      const content = contentOf(api, type, fields, where)
      checkFits(api, parent, type, content)
      mentioned.push(...mentionedIn((content.rich_text ?? []) as RichText))
      const made = api.create(Blocks, { ...node, type, content, rank: rank + (at + 1) * step })
      add(
        { type: 'block_id', id: made.id },
        parsed(Children, children, `${where}.children`),
        `${where}.children`,
        depth + 1,
      )
      return made
    })
  }
  const blocks = add(top, given, 'body.children', 0)
  const title = touchPage(api, top)
  notify(api, mentioned, `mentioned you in ${title}`, `You were mentioned in ${title}.`)
  return blocks
}
