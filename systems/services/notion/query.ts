// Finding pages: the rows of one data source, or anything by its title.

import * as z from 'zod'
import { type Api, failure, fromCursor, operation, type Records, type Shown, toCursor } from '../kit/index.ts'
import { pageOf } from '../kit/paging.ts'
import { Fields, invalid, NotionId, TRASH } from './arguments.ts'
import { Effort, STEPS_TO_READ } from './effort.ts'
import { comparable, Filter, type Start, type Text, Timestamp, timestampProperty } from './filters.ts'
import { listed, listOf, PAGING, type Paging } from './lists.ts'
import { placeAmong } from './options.ts'
import { FAMILIES, type Property, requiredProperty } from './properties.ts'
import { Databases, isInTrash, type Page, Pages, type Source, Sources } from './records.ts'
import { plainText } from './rich-text.ts'
import { Users } from './users.ts'

const RESULTS = 'page_or_data_source'
const OF_A_DATABASE = 'Get the database, and query one of its data_sources.'
const Direction = z.enum(['ascending', 'descending'])
const Sort = z.union([
  z.strictObject({ property: z.string().max(200), direction: Direction }),
  z.strictObject({ timestamp: Timestamp, direction: Direction }),
])
export const Wanted = z.array(z.string().max(200)).max(500).optional().describe('Gives only these properties')

type SortKey = string | number | null

/** One that is hidden from the caller has none. */
function nameAt(api: Api, { type }: Property, id: string): string {
  return type === 'relation' ? plainText(api.find(Pages, id)?.title ?? []) : (api.find(Users, id)?.name ?? '')
}

/** Options sort as the schema lists them, and people and pages by name. A list sorts by its first. */
function sortKeyOf(api: Api, property: Property): (page: Page) => SortKey {
  const { options } = property.config
  const names = new Map<string, string>()
  const nameOf = (id: string): string => {
    const name = names.get(id) ?? nameAt(api, property, id).toLowerCase()
    names.set(id, name)
    return name
  }
  return page => {
    const [value] = [comparable(property, page)].flat()
    if (value === null) return null
    if (options) return placeAmong(options, { id: value as string })
    switch (FAMILIES[property.type]) {
      case 'text':
        return (value as Text).folded
      case 'date':
        return (value as Start).moment
      case 'files':
        return (value as { name: string }).name.toLowerCase()
      case 'list':
        return nameOf(value as string)
      default:
        return Number(value)
    }
  }
}

/** The cursor is the first page that was not given, so that changing those that were given loses no others. */
function sorted(
  api: Api,
  source: Source,
  rows: Page[],
  sorts: z.output<typeof Sort>[],
  { start_cursor, page_size }: Paging,
  effort: Effort,
): Shown {
  const all = sorts.map(sort => ({
    property:
      'property' in sort
        ? requiredProperty(source.properties, sort.property, 'sort property')
        : timestampProperty(sort.timestamp),
    sign: sort.direction === 'ascending' ? 1 : -1,
  }))
  // A second sort by one property decides nothing.
  const orders = all.filter(({ property: { id } }, at) => all.findIndex(({ property }) => property.id === id) === at)
  effort.spend(rows.length * orders.length * STEPS_TO_READ)
  const keyers = orders.map(({ property }) => sortKeyOf(api, property))
  const keyed = (page: Page): { page: Page; keys: SortKey[] } => ({
    page,
    keys: keyers.map(keyOf => keyOf(page)),
  })
  const compare = (a: ReturnType<typeof keyed>, b: ReturnType<typeof keyed>): number => {
    const at = a.keys.findIndex((key, place) => key !== b.keys[place])
    if (at < 0) return (a.page.number - b.page.number) * ('timestamp' in sorts[0] ? orders[0].sign : 1)
    const [first, second] = [a.keys[at], b.keys[at]]
    // Empty values come last in either direction.
    return first === null ? 1 : second === null ? -1 : (first < second ? -1 : 1) * orders[at].sign
  }
  const from = api.find(Pages, start_cursor)
  if (start_cursor && from?.parent.id !== source.id)
    throw invalid(`The start_cursor provided is invalid: ${start_cursor}`)
  const start = from && keyed(from)
  const rest = rows
    .map(keyed)
    .filter(row => !start || compare(row, start) >= 0)
    .sort(compare)
  return listOf(
    RESULTS,
    rest.slice(0, page_size).map(({ page }) => api.show(Pages, page)),
    rest[page_size]?.page.id,
  )
}

export function narrowed(page: Shown, wanted: readonly string[] | undefined): Shown {
  if (!wanted || !page.properties) return page
  const entries = Object.entries(page.properties as Record<string, { id: string }>)
  return {
    ...page,
    properties: Object.fromEntries(entries.filter(([name, { id }]) => wanted.includes(name) || wanted.includes(id))),
  }
}

const Search = z.object({
  query: z.string().max(500).default(''),
  filter: z
    .strictObject({
      property: z.literal('object').optional(),
      value: z.enum(['page', 'data_source']).optional(),
      in_trash: z.boolean().optional(),
    })
    .optional(),
  sort: z.strictObject({ timestamp: z.literal('last_edited_time'), direction: Direction }).optional(),
  ...PAGING,
})

const Place = z.tuple([z.int(), z.string()])

/** Pages and data sources are each walked by the time of their last edit and their id, which the cursor holds. */
function search(api: Api, { query, filter = {}, sort, start_cursor, page_size }: z.output<typeof Search>): Shown {
  const words = [...new Set(query.toLowerCase().split(/\s+/))]
  const sign = sort?.direction === 'ascending' ? 1 : -1
  const place = start_cursor ? fromCursor(start_cursor, Place) : undefined
  if (start_cursor && !place) throw invalid(`The start_cursor provided is invalid: ${start_cursor}`)
  const start = place && { edited: place[0], id: place[1] }
  const compare = (a: Pick<Page, 'edited' | 'id'>, b: Pick<Page, 'edited' | 'id'>): number =>
    sign * (a.edited - b.edited || (a.id < b.id ? -1 : Number(a.id > b.id)))
  const kinds = Object.entries({ page: Pages, data_source: Sources }).filter(
    ([name]) => (filter.value ?? name) === name,
  )
  const found = kinds.flatMap(([, given]) => {
    const kind = given as Records<Page | Source>
    const where = (row: Page | Source): boolean => {
      if (start && compare(row, start) < 0) return false
      const title = plainText(row.title).toLowerCase()
      return (
        words.every(word => title.includes(word)) &&
        isInTrash(api.world, row) === (filter.in_trash ?? false) &&
        api.sees(kind, row)
      )
    }
    const range = { index: 'edited', reverse: sign < 0, [sign < 0 ? 'to' : 'from']: start && [start.edited, start.id] }
    return pageOf(api.world, kind, { ...range, limit: page_size + 1, where }).rows.map(row => ({ kind, row }))
  })
  const next = found.sort((a, b) => compare(a.row, b.row))[page_size]?.row
  return listOf(
    RESULTS,
    found.slice(0, page_size).map(({ kind, row }) => api.show(kind, row)),
    next && toCursor([next.edited, next.id]),
  )
}

export const queryOperations = {
  search: operation({
    description:
      'Finds pages and data sources (the tables of databases) whose titles hold every word of `query`, last edited first.',
    input: Search,
    access: 'read',
    http: 'POST /v1/search',
    sifts: {
      query: [...Pages.fields('properties'), ...Sources.fields('title')],
      filter: ({ in_trash }) => (in_trash ? [Pages, Sources].flatMap(kind => kind.fields('in_trash')) : []),
    },
    handler: search,
  }),
  query_data_source: operation({
    description:
      "Lists the rows of a database's data source that pass a filter, in the order of `sorts` or else newest first.",
    input: z.object({
      data_source_id: NotionId,
      filter: Fields.optional().describe(
        'Such as {"and": [{"property": "Stage", "select": {"equals": "Idea"}}, {"property": "Due", "date": {"before": "2030-01-07"}}]}',
      ),
      sorts: z.array(Sort).max(100).default([]),
      filter_properties: Wanted,
      ...TRASH,
      ...PAGING,
    }),
    access: 'read',
    http: {
      at: ['POST /v1/data_sources/:data_source_id/query', 'POST /v1/databases/:database_id/query'],
      input(given, { path }) {
        if (path.includes('/data_sources/')) return given
        throw failure('unsupported', `Since version 2025-09-03 a database cannot be queried. ${OF_A_DATABASE}`)
      },
    },
    sifts: {
      filter: Pages.fields('properties', 'created_time', 'last_edited_time'),
      sorts: Pages.fields('properties', 'created_time', 'last_edited_time'),
      in_trash: Pages.fields('in_trash'),
      archived: Pages.fields('in_trash'),
    },
    handler(
      api,
      { data_source_id, filter, sorts, filter_properties, archived = false, in_trash = archived, ...paging },
    ) {
      if (api.find(Databases, data_source_id))
        throw failure('not-found', `${data_source_id} is a database, and not a data source. ${OF_A_DATABASE}`)
      const source = api.get(Sources, data_source_id)
      if (isInTrash(api.world, source)) throw Sources.missing(source.id)
      const effort = new Effort()
      const test = filter && new Filter(api, source.properties, effort, filter)
      // A hidden row costs no effort, or a refusal would tell what it holds.
      const where = (page: Page): boolean => api.sees(Pages, page) && (test?.passes(page) ?? true)
      const range = { index: 'parent', equals: [source.id, in_trash] }
      const list =
        sorts.length === 0
          ? listed(api, RESULTS, Pages, paging, { ...range, reverse: true, where })
          : sorted(api, source, Pages.list(api.world, range).filter(where), sorts, paging, effort)
      return { ...list, results: (list.results as Shown[]).map(page => narrowed(page, filter_properties)) }
    },
  }),
}
