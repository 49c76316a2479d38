import * as z from 'zod'
import { type Api, operation, type Shown } from '../kit/index.ts'
import { invalid, LOOKS, NotionId, TRASH } from './arguments.ts'
import { setTrashed } from './blocks.ts'
import { addBlocks, Children, placeChild } from './content.ts'
import { listOf, PAGING } from './lists.ts'
import { requiredProperty, TITLE } from './properties.ts'
import { narrowed, Wanted } from './query.ts'
import {
  checkEditable,
  Databases,
  edit,
  newNode,
  type Page,
  Pages,
  type Parent,
  Sources,
  schemaOf,
  sourcesOf,
  WORKSPACE,
} from './records.ts'
import { plainText, type RichText } from './rich-text.ts'
import { SchemaDraft } from './schema.ts'
import { notify } from './users.ts'
import { Values, valuesFrom } from './values.ts'

const InPage = z.object({ page_id: NotionId })

export const ParentArgument = z
  .strictObject({
    type: z.enum(['page_id', 'data_source_id', 'database_id', 'workspace']).optional(),
    page_id: NotionId.optional(),
    data_source_id: NotionId.optional(),
    database_id: NotionId.optional().describe('One that has a single data source'),
    workspace: z.literal(true).optional(),
  })
  .refine(
    ({ page_id, data_source_id, database_id, workspace }) =>
      [page_id, data_source_id ?? database_id, workspace].filter(Boolean).length === 1,
    'expected one of page_id, data_source_id, database_id and workspace',
  )

export function parentFrom(
  api: Api,
  { page_id, data_source_id, database_id }: z.output<typeof ParentArgument> = {},
): Parent {
  if (page_id) return { type: 'page_id', id: api.get(Pages, page_id).id }
  if (data_source_id) return { type: 'data_source_id', id: api.get(Sources, data_source_id).id }
  if (!database_id) return WORKSPACE
  const sources = sourcesOf(api.world, api.get(Databases, database_id).id)
  if (sources.length === 1) return parentFrom(api, { data_source_id: sources[0].id })
  throw invalid(`The database ${database_id} has ${sources.length} data sources, so name one with data_source_id.`)
}

/** Those who are newly named in a people property are told. */
function filledIn(
  api: Api,
  before: Pick<Page, 'parent' | 'title' | 'values'>,
  given: Record<string, unknown>,
): Pick<Page, 'title' | 'values'> {
  const source = Sources.find(api.world, before.parent.id)
  const schema = new SchemaDraft(source ?? { properties: [TITLE], made: 0 })
  const { title = before.title, ...values } = valuesFrom(api, schema, given) as { title?: RichText } & Record<
    string,
    unknown
  >
  if (source && schema.made !== source.made) api.update(Sources, source.id, schema.fields)
  for (const { id, name } of schema.properties.filter(({ type }) => type === 'people')) {
    const [old, now] = [before.values, values].map(all => (all[id] ?? []) as string[])
    const page = plainText(title)
    notify(
      api,
      now.filter(user => !old.includes(user)),
      `added you to ${page}`,
      `You were added to ${name} in ${page}.`,
    )
  }
  return { title, values: { ...before.values, ...values } }
}

const NewPage = z.object({
  parent: ParentArgument.optional().describe('A data source for a row, or a page. By default the top of the workspace'),
  properties: Values.default({}),
  children: Children.default([]),
  ...LOOKS,
})

export function createPage(
  api: Api,
  { properties, children, icon = null, cover = null, ...input }: z.output<typeof NewPage>,
): Page {
  const parent = parentFrom(api, input.parent)
  const number = Pages.count(api.world, { index: 'parent', equals: [parent.id] }) + 1
  const content = filledIn(api, { parent, title: [], values: {} }, properties)
  const page = api.create(Pages, { ...newNode(api, parent), ...content, icon, cover, number })
  placeChild(api, 'child_page', page.id, parent)
  if (children.length > 0) addBlocks(api, { type: 'page_id', id: page.id }, children)
  return page
}

export function updatePage(api: Api, page: Page, properties: Record<string, unknown>, looks: Partial<Page> = {}): Page {
  return api.update(Pages, page.id, { ...filledIn(api, page, properties), ...looks, ...edit(api) })
}

function propertyItem(
  api: Api,
  page: Page,
  key: string,
  { start_cursor, page_size }: z.output<z.ZodObject<typeof PAGING>>,
): Shown {
  const { id, name, type } = requiredProperty(schemaOf(api.world, page.parent), key)
  const { properties } = api.show(Pages, page) as { properties?: Record<string, Shown> }
  const value = properties?.[name]?.[type]
  if (value === undefined) throw Pages.missing(page.id)
  const item = (content: unknown): Shown => ({ object: 'property_item', id, type, [type]: content })
  if (!['title', 'rich_text', 'people', 'relation'].includes(type)) return item(value)
  if (!/^\d{0,4}$/.test(start_cursor ?? '')) throw invalid(`The start_cursor provided is invalid: ${start_cursor}`)
  const [all, start] = [value as unknown[], Number(start_cursor ?? 0)]
  const end = start + page_size
  const list = listOf('property_item', all.slice(start, end).map(item), end < all.length ? String(end) : undefined)
  return { ...list, property_item: { id, next_url: null, type, [type]: {} } }
}

export const pageOperations = {
  create_page: operation({
    description:
      'Creates a row in a database, with values for its properties, or a page whose only property is `title`.',
    input: NewPage,
    http: 'POST /v1/pages',
    handler: (api, input) => api.show(Pages, createPage(api, input)),
  }),
  get_page: operation({
    description: "Gives a page's properties. Its content comes from notion_list_block_children.",
    input: InPage.extend({ filter_properties: Wanted }),
    http: 'GET /v1/pages/:page_id',
    handler: (api, { page_id, filter_properties }) =>
      narrowed(api.show(Pages, api.get(Pages, page_id)), filter_properties),
  }),
  update_page: operation({
    description: 'Changes some of the properties of a page or a row, or moves it into the trash or out of it.',
    input: InPage.extend({ properties: Values.default({}), ...LOOKS, ...TRASH }),
    http: 'PATCH /v1/pages/:page_id',
    handler(api, { page_id, properties, archived, in_trash = archived, ...looks }) {
      const page = api.get(Pages, page_id)
      checkEditable(api.world, page, in_trash)
      setTrashed(api, page_id, in_trash)
      return api.show(Pages, updatePage(api, page, properties, looks))
    },
  }),
  get_page_property: operation({
    description: 'Gives the value of one property of a page.',
    input: InPage.extend({ property_id: z.string().max(200).describe('Its id or its name'), ...PAGING }),
    http: 'GET /v1/pages/:page_id/properties/:property_id',
    handler: (api, { page_id, property_id, ...paging }) =>
      propertyItem(api, api.get(Pages, page_id), property_id, paging),
  }),
}
