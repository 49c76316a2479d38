// The workspace is one tree: databases hold data sources, those hold pages, and pages hold blocks and more of each.

import type { WorldView } from 'tickworld'
import { type Api, failure, isoMillis, MINUTE, type Person, type Records, records, uuids } from '../kit/index.ts'
import { invalid } from './arguments.ts'
import { type Property, shownProperty, shownValue, TITLE } from './properties.ts'
import { plainText, type RichText } from './rich-text.ts'
import { Users, userOf } from './users.ts'

export type Parent =
  | { readonly type: 'workspace'; readonly id: null }
  | { readonly type: 'page_id' | 'block_id' | 'database_id' | 'data_source_id'; readonly id: string }

export const WORKSPACE: Parent = { type: 'workspace', id: null }

export interface Node {
  readonly id: string
  readonly parent: Parent
  readonly trashed: boolean
  readonly created: number
  readonly creator: string
  readonly edited: number
  readonly editor: string
}

interface Titled extends Node {
  readonly title: RichText
  readonly icon: object | null
  readonly cover: object | null
}

export interface Database extends Titled {
  readonly description: RichText
  readonly inline: boolean
}

export interface Source extends Titled {
  readonly properties: readonly Property[]
  /** How many properties and options it has ever had, from which the next takes its id. */
  readonly made: number
}

export interface Page extends Titled {
  /** Its place among all the rows that its data source has had. */
  readonly number: number
  /** By the property's id. The title is not among them. */
  readonly values: Readonly<Record<string, unknown>>
}

/** A page or a database within a page has a block too, with the same id, which holds its place. */
export interface Block extends Node {
  readonly type: string
  readonly content: Readonly<Record<string, unknown>>
  /** Orders it among its parent's children. */
  readonly rank: number
}

export interface Comment extends Node {
  readonly discussion: string
  readonly text: RichText
}

export const SITE = 'https://notion.example'
const DEEPEST = 64

function linkTo({ id, title }: Titled): { url: string; public_url: null } {
  const words = plainText(title).match(/[a-z\d]{1,40}/gi) ?? []
  return { url: `${SITE}/${[...words.slice(0, 12), id.replaceAll('-', '')].join('-')}`, public_url: null }
}

function shownParent(world: WorldView, { type, id }: Parent): object {
  const database_id = type === 'data_source_id' ? Sources.get(world, id).parent.id : undefined
  return { type, [type]: id ?? true, ...(database_id && { database_id }) }
}

function kindOf<Row extends Node>(
  name: string,
  object: string,
  indexes: Readonly<Record<string, (row: Row) => (string | number | boolean | null)[]>>,
  present: (row: Row, world: WorldView) => object,
): Records<Row> {
  return records<Row>(name, {
    id: uuids(name),
    indexes,
    patchy: ['icon'],
    visibleTo: ({ creator }: Row, { id, kind }: Person, world) =>
      kind === 'staff' || Users.get(world, creator).person === id,
    missing: id =>
      failure(
        'not-found',
        `Could not find ${object} with ID: ${id}. Make sure the relevant pages and databases are shared with your integration.`,
      ),
    present: (row, world) => ({
      object,
      id: row.id,
      parent: shownParent(world, row.parent),
      created_time: isoMillis(row.created),
      last_edited_time: isoMillis(row.edited),
      created_by: { object: 'user', id: row.creator },
      last_edited_by: { object: 'user', id: row.editor },
      in_trash: row.trashed,
      archived: row.trashed,
      ...present(row, world),
    }),
  })
}

const parent = (row: Node): (string | boolean | null)[] => [row.parent.id, row.trashed]
const edited = (row: Node): (string | number)[] => [row.edited, row.id]

export const Databases: Records<Database> = kindOf<Database>('notion.Database', 'database', {}, (database, world) => {
  const { id, title, description, icon, cover, inline } = database
  const data_sources = sourcesOf(world, id).map(({ id, title }) => ({ id, name: plainText(title) }))
  return { title, description, icon, cover, is_inline: inline, is_locked: false, data_sources, ...linkTo(database) }
})

export const Sources: Records<Source> = kindOf<Source>(
  'notion.DataSource',
  'data_source',
  { parent, edited },
  (source, world) => {
    const { title, icon, cover } = source
    const database = Databases.get(world, source.parent.id as string)
    const properties = Object.fromEntries(source.properties.map(property => [property.name, shownProperty(property)]))
    const inherited = { description: database.description, is_inline: database.inline, ...linkTo(database) }
    return { title, icon, cover, database_parent: shownParent(world, database.parent), properties, ...inherited }
  },
)

export const Pages: Records<Page> = kindOf<Page>('notion.Page', 'page', { parent, edited }, (page, world) => {
  const entries = schemaOf(world, page.parent).map(property => [property.name, shownValue(world, property, page)])
  const { icon, cover } = page
  return { icon, cover, is_archived: false, is_locked: false, properties: Object.fromEntries(entries), ...linkTo(page) }
})

export const Blocks: Records<Block> = kindOf<Block>(
  'notion.Block',
  'block',
  { rank: block => [...parent(block), block.rank] },
  ({ id, type, content }, world) => {
    const child = type === 'child_page' ? Pages.get(world, id) : type === 'child_database' && Databases.get(world, id)
    const has_children = Blocks.first(world, 'rank', [id, false]) !== undefined
    return { has_children, type, [type]: child ? { title: plainText(child.title) } : content }
  },
)

export const Comments: Records<Comment> = kindOf<Comment>(
  'notion.Comment',
  'comment',
  { parent, discussion: ({ discussion }) => [discussion] },
  ({ discussion, text, creator }, world) => ({
    discussion_id: discussion,
    rich_text: text,
    display_name: { type: 'user', resolved_name: Users.get(world, creator).name },
  }),
)

export function sourcesOf(world: WorldView, database: string): Source[] {
  return Sources.list(world, { index: 'parent', equals: [database, false] })
}

/** A page outside any data source has only its title. */
export function schemaOf(world: WorldView, { type, id }: Parent): readonly Property[] {
  return type === 'data_source_id' ? Sources.get(world, id).properties : [TITLE]
}

const HOLDERS = { page_id: Pages, block_id: Blocks, database_id: Databases, data_source_id: Sources }

/** The parent first, and then each above it. */
export function ancestors(world: WorldView, first: Parent): Node[] {
  const found: Node[] = []
  for (let above = first; above.type !== 'workspace'; above = found[found.length - 1].parent)
    found.push(HOLDERS[above.type].get(world, above.id))
  return found
}

export function isInTrash(world: WorldView, node: Node): boolean {
  return node.trashed || ancestors(world, node.parent).some(({ trashed }) => trashed)
}

/** What is in the trash, or under something that is, can only be brought back. */
export function checkEditable(
  world: WorldView,
  node: Pick<Node, 'parent'> & Partial<Node>,
  trashed = node.trashed,
): void {
  if (node.trashed && trashed)
    throw invalid("Can't edit block that is archived. You must unarchive the block before editing.")
  if (ancestors(world, node.parent).some(({ trashed }) => trashed))
    throw invalid(
      "Can't edit page on block with an archived ancestor. You must unarchive the ancestor before editing page.",
    )
}

/** Notion keeps times to the minute. */
export function edit(api: Api): Pick<Node, 'edited' | 'editor'> {
  return { edited: api.now - (api.now % MINUTE), editor: userOf(api) }
}

export function newNode(api: Api, parent: Parent): Omit<Node, 'id'> {
  checkEditable(api.world, { parent })
  if (ancestors(api.world, parent).length >= DEEPEST)
    throw invalid(`Content cannot be nested more than ${DEEPEST} deep.`)
  const { edited, editor } = edit(api)
  return { parent, trashed: false, created: edited, creator: editor, edited, editor }
}
