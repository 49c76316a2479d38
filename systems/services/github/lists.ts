// Numbered pages. An action gives `items` and `next_page`; over HTTP they are a bare array and a `Link` header.

import * as z from 'zod'
import {
  type Api,
  type HttpReply,
  type HttpRequest,
  type Id,
  linkTo,
  type PageQuery,
  type Records,
  type Route,
} from '../kit/index.ts'

const LONGEST_PAGE = 100

export const PAGING = {
  per_page: z.int().min(1).default(30).describe(`At most ${LONGEST_PAGE} are given`),
  page: z.int().min(1).max(1_000_000).default(1),
}
type Paging = { readonly per_page: number; readonly page: number }

export const ORDER = {
  state: z.enum(['open', 'closed', 'all']).default('open'),
  sort: z.enum(['created', 'updated']).default('created'),
  direction: z.enum(['asc', 'desc']).default('desc'),
}
type Order = z.output<z.ZodObject<typeof ORDER>>

export interface Listing<Item = unknown> {
  readonly items: readonly Item[]
  readonly next_page: number | null
}

type Selection<Row> = Omit<PageQuery<Row>, 'limit'>

function windowOf({ per_page, page }: Paging): { limit: number; offset: number } {
  const limit = Math.min(per_page, LONGEST_PAGE)
  return { limit, offset: (page - 1) * limit }
}

export function listed<Row extends { readonly id: Id }>(
  api: Api,
  kind: Records<Row>,
  paging: Paging,
  selection: Selection<Row>,
): Listing {
  const { items, more } = api.page(kind, { ...selection, ...windowOf(paging) })
  return { items, next_page: more ? paging.page + 1 : null }
}

/** A page of what no index holds. It reads no further than it must. */
export function sliced<Item>(all: Iterable<Item>, paging: Paging, show: (item: Item) => unknown): Listing {
  const { limit, offset } = windowOf(paging)
  const items: unknown[] = []
  let seen = 0
  for (const item of all) {
    if (items.length === limit) return { items, next_page: paging.page + 1 }
    if (seen++ >= offset) items.push(show(item))
  }
  return { items, next_page: null }
}

/** A repository's issues or pull requests. */
export function ordered(repo: number, { state, sort, direction }: Order): Selection<unknown> {
  const range =
    state === 'all' ? { index: sort, equals: repo } : { index: `open ${sort}`, equals: [repo, state === 'open'] }
  return { ...range, reverse: direction === 'desc' }
}

export function pageLinks(next: number | null, request: HttpRequest): HttpReply['headers'] {
  const page = Number(request.query.page ?? 1)
  const links = Object.entries({ prev: page > 1 && page - 1, next, first: page > 1 && 1 }).flatMap(([relation, to]) =>
    to ? `<${linkTo(request, { page: to })}>; rel="${relation}"` : [],
  )
  return links.length > 0 ? { Link: links.join(', ') } : {}
}

export function listRoute(...at: string[]): Route<Listing> {
  return { at, reply: ({ items, next_page }, request) => ({ body: items, headers: pageLinks(next_page, request) }) }
}
