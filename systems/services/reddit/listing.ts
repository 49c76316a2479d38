// Reddit's Listing, whose cursors are the fullnames of the things at its ends.

import * as z from 'zod'
import type { Api, Id, PageQuery, Records, Shown } from '../kit/index.ts'
import { pageOf } from '../kit/paging.ts'
import { rejected, type Wrapped } from './things.ts'

const LARGEST_PAGE = 100
/** As on Reddit, a list that is worked out whole ends here. */
const LONGEST_LIST = 1000

export const PAGING = {
  limit: z.int().min(1).default(25).describe('Up to 100'),
  after: z.string().max(20).optional().describe('The `data.after` of the page before'),
  before: z.string().max(20).optional(),
}
export type Paging = z.output<z.ZodObject<typeof PAGING>>

export function listing(children: readonly Wrapped[], after?: string, before?: string): Shown {
  const data = { after: after ?? null, dist: children.length, modhash: null, children, before: before ?? null }
  return { kind: 'Listing', data }
}

export function sizeOf({ limit, after, before }: Paging): number {
  if (after && before) throw rejected('INVALID_OPTION', 'give after or before, not both', 'before')
  return Math.min(limit, LARGEST_PAGE)
}

/** A page of a whole list. After something that is not in it there is nothing. */
export function sliced<Item>(
  all: readonly Item[],
  paging: Paging,
  nameOf: (item: Item) => string,
  wrap: (item: Item) => Wrapped,
): Shown {
  const [size, cursor] = [sizeOf(paging), paging.after || paging.before]
  const at = all.findIndex(item => nameOf(item) === cursor)
  if (cursor && at < 0) return listing([])
  const [start, end] = paging.before ? [Math.max(0, at - size), at] : [at + 1, at + 1 + size]
  const items = all.slice(start, end)
  const [first, last] = [items[0], items.at(-1)].map(item => item && nameOf(item))
  return listing(items.map(wrap), end < all.length ? last : undefined, start > 0 ? first : undefined)
}

/** The highest in an index, of those that the caller sees. */
export function highest<Row extends { readonly id: Id }>(
  api: Api,
  kind: Records<Row>,
  { where, ...range }: Omit<PageQuery<Row>, 'limit'>,
): readonly Row[] {
  const fits = (row: Row): boolean => (where?.(row) ?? true) && api.sees(kind, row)
  return pageOf(api.world, kind, { ...range, where: fits, reverse: true, limit: LONGEST_LIST }).rows
}
