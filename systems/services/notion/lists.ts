import * as z from 'zod'
import type { Api, PageQuery, Records, Shown } from '../kit/index.ts'

export const PAGING = {
  start_cursor: z.string().max(500).nullish().describe('The next_cursor of the page before'),
  page_size: z.int().min(1).max(100).default(100),
}
export type Paging = z.output<z.ZodObject<typeof PAGING>>

export function listOf(type: string, results: readonly unknown[], next: string | undefined): Shown {
  return { object: 'list', results, next_cursor: next ?? null, has_more: next !== undefined, type, [type]: {} }
}

export function listed<Row extends { readonly id: string }>(
  api: Api,
  type: string,
  kind: Records<Row>,
  { start_cursor, page_size }: Paging,
  selection: Omit<PageQuery<Row>, 'limit'>,
): Shown {
  const { items, more, last } = api.page(kind, { ...selection, limit: page_size, after: start_cursor ?? undefined })
  return listOf(type, items, more ? last : undefined)
}
