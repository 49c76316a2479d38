// Zendesk's two ways to page: by cursor when `page` is an object, and otherwise by number.

import * as z from 'zod'
import { type Api, failure, iso, type PageQuery, type Records, type Shown } from '../kit/index.ts'

const LARGEST_PAGE = 100
const DEEPEST_OFFSET = 10_000

const Count = z.int().min(1)
const Cursor = z.string().max(1000).optional()

export const NUMBERED = {
  page: Count.optional().describe('From 1'),
  per_page: Count.optional().describe('Up to 100, which is the default'),
}

export const PAGING = {
  ...NUMBERED,
  page: z
    .union([Count, z.strictObject({ size: Count.optional(), after: Cursor, before: Cursor })])
    .optional()
    .describe('A number from 1, or {size, after} with the `meta.after_cursor` of the page before'),
}
type Paging = z.output<z.ZodObject<typeof PAGING>>
type Numbered = z.output<z.ZodObject<typeof NUMBERED>>

export const SortOrder = z.enum(['asc', 'desc']).optional()

type Selection<Row> = Omit<PageQuery<Row>, 'limit' | 'after' | 'before' | 'offset'>

export function spanOf({ page = 1, per_page = LARGEST_PAGE }: Numbered): { offset: number; limit: number } {
  const limit = Math.min(per_page, LARGEST_PAGE)
  return { offset: (page - 1) * limit, limit }
}

/** Over HTTP the numbers become links. */
export function neighbours({ page = 1 }: Numbered, more: boolean): Shown {
  return { next_page: more ? page + 1 : null, previous_page: page > 1 ? page - 1 : null }
}

/** A page's body, with its records under `key`. */
export function listed<Row extends { readonly id: number }>(
  api: Api,
  kind: Records<Row>,
  key: string,
  { page, per_page }: Paging,
  selection: Selection<Row> = {},
  shape: (shown: Shown, row: Row) => Shown = shown => shown,
): Shown {
  const bodyOf = ({ items, rows }: { items: Shown[]; rows: readonly Row[] }): Shown => ({
    [key]: items.map((shown, at) => shape(shown, rows[at])),
  })
  if (typeof page === 'object') {
    const { size = LARGEST_PAGE, after, before } = page
    if (after !== undefined && before !== undefined)
      throw failure('invalid', 'give page[after] or page[before], not both', { code: 'InvalidPaginationParameter' })
    const found = api.page(kind, { ...selection, limit: Math.min(size, LARGEST_PAGE), after, before })
    const meta = { has_more: found.more, after_cursor: found.last ?? null, before_cursor: found.first ?? null }
    return { ...bodyOf(found), meta }
  }
  const span = spanOf({ page, per_page })
  if (span.offset >= DEEPEST_OFFSET) {
    const message = `numbered pages reach only the first ${DEEPEST_OFFSET} records; use page[size] and page[after]`
    throw failure('invalid', message, { code: 'InvalidPaginationDepth' })
  }
  const found = api.page(kind, { ...selection, ...span })
  return { ...bodyOf(found), ...neighbours({ page }, found.more), count: api.count(kind, selection) }
}

export function counted(api: Api, kind: Records): Shown {
  return { count: { value: api.count(kind, {}), refreshed_at: iso(api.now) } }
}
