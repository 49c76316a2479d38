// Search, in Zendesk's query syntax.

import * as z from 'zod'
import { own } from '../../common/data.ts'
import {
  type Api,
  allOf,
  type Field,
  failure,
  holdsWords,
  operation,
  type Shown,
  type Term,
  termsOf,
} from '../kit/index.ts'
import { badQuery, fieldsIn, SEARCHABLE, type Searchable, type Test } from './keywords.ts'
import { NUMBERED, neighbours, SortOrder, spanOf } from './listing.ts'
import { type Dated, PRIORITIES, STATUSES, type Ticket, Tickets, TYPES } from './records.ts'
import { API, checkAgent } from './rules.ts'

const MOST_TERMS = 64
const MOST_RESULTS = 1000
const DIRECTIVES = ['type', 'order_by', 'sort']

const ORDERS: Readonly<Record<string, (row: Dated & Partial<Ticket>) => string | number>> = {
  created_at: ({ created_at }) => created_at,
  updated_at: ({ updated_at }) => updated_at,
  priority: ({ priority }) => PRIORITIES.indexOf(priority as never),
  status: ({ status }) => STATUSES.indexOf(status as never),
  ticket_type: ({ type }) => TYPES.indexOf(type as never),
}

const Query = z
  .string()
  .trim()
  .min(1)
  .max(2000)
  .describe(
    'Words and keywords, such as: type:ticket status<solved priority>=high assignee:none tags:billing ' +
      'requester:EMAIL created>4hours -tags:spam "double charge"',
  )

interface Hit {
  readonly type: string
  readonly row: Dated
}

function parse(query: string): Term[] {
  const terms = termsOf(query)
  if (terms.length > MOST_TERMS) throw badQuery(`a query has at most ${MOST_TERMS} terms`)
  for (const { key } of terms) {
    const known = !key || DIRECTIVES.includes(key) || Object.values(SEARCHABLE).some(type => own(type.keywords, key))
    if (!known) throw failure('unsupported', `the search keyword ${key} is not supported; put plain text in quotes`)
  }
  return terms
}

/** Values of one keyword are alternatives. Everything else must hold. */
function testOf(api: Api, { keywords, textOf }: Searchable, terms: readonly Term[]): Test<Dated> {
  const keyed = terms.filter(({ key }) => key)
  const words = terms.filter(({ key }) => !key)
  const fits = allOf(
    keyed,
    term => keywords[term.key as string](term, api),
    ({ operator }) => operator === ':',
  )
  const says = allOf(words, ({ value }) => holdsWords(value))
  return row => fits(row) && (words.length === 0 || says(textOf(row, api)))
}

/** A queue is polled often, and must not cost more as closed tickets pile up. */
function candidates(api: Api, type: Searchable, terms: readonly Term[]): Dated[] {
  const ofStatus = terms.filter(({ key }) => key === 'status')
  if (ofStatus.length === 0) return type.kind.list(api.world)
  const admits = testOf(api, type, ofStatus) as Test<Partial<Ticket>>
  return STATUSES.flatMap((status, equals) =>
    admits({ status }) ? Tickets.list(api.world, { index: 'status', equals }) : [],
  )
}

function filtersIn(terms: readonly Term[]): Term[] {
  return terms.filter(({ key = '' }) => !DIRECTIVES.includes(key))
}

/** Those that the query asks for, and that have all its keywords. */
function typesFor(terms: readonly Term[]): [name: string, type: Searchable][] {
  const types = terms.filter(({ key }) => key === 'type')
  const stray = types.find(({ value }) => !own(SEARCHABLE, value))
  if (stray) throw failure('unsupported', `type:${stray.value} is not supported; search for a ticket, user or group`)
  return Object.entries(SEARCHABLE).filter(
    ([name, { keywords }]) =>
      (types.length === 0 || types.some(({ value, negated }) => (value === name) !== negated)) &&
      filtersIn(terms).every(({ key }) => !key || own(keywords, key)),
  )
}

function hitsOf(api: Api, terms: readonly Term[]): Hit[] {
  checkAgent(api)
  const filters = filtersIn(terms)
  return typesFor(terms).flatMap(([name, type]) => {
    const test = testOf(api, type, filters)
    const rows = candidates(api, type, filters).filter(row => test(row) && api.sees(type.kind, row))
    return rows.map(row => ({ type: name, row }))
  })
}

/** The order of creation is no secret. */
function sortedBy(order: string): Field[] {
  const term = { key: order.replace(/_at$/, ''), value: '' }
  const types = Object.values(SEARCHABLE).filter(({ keywords }) => own(keywords, term.key))
  return term.key === 'created' ? [] : types.flatMap(type => fieldsIn(type, term))
}

function siftedBy(terms: readonly Term[]): Field[] {
  return [
    ...typesFor(terms).flatMap(([, type]) => filtersIn(terms).flatMap(term => fieldsIn(type, term))),
    ...terms.flatMap(({ key, value }) => (key === 'order_by' ? sortedBy(value) : [])),
  ]
}

function ofUsers(query: string): Term[] {
  return [...termsOf('type:user'), ...parse(query).filter(({ key }) => key !== 'type')]
}

function sorted(hits: Hit[], by: string, direction: string): Hit[] {
  const keyOf = own(ORDERS, by) ?? own(ORDERS, `${by}_at`)
  if (!keyOf) throw badQuery(`the order is one of ${Object.keys(ORDERS).join(', ')}`)
  const sign = direction === 'asc' ? 1 : -1
  return hits.sort(
    ({ row: a }, { row: b }) => sign * (keyOf(a) === keyOf(b) ? a.id - b.id : keyOf(a) < keyOf(b) ? -1 : 1),
  )
}

function pageOf(api: Api, hits: Hit[], paging: Parameters<typeof spanOf>[0]): { found: Shown[]; rest: Shown } {
  const { offset, limit } = spanOf(paging)
  if (offset >= MOST_RESULTS) throw badQuery(`only the first ${MOST_RESULTS} results can be had; narrow the query`)
  const end = Math.min(offset + limit, MOST_RESULTS)
  const found = hits.slice(offset, end).map(({ type, row }) => api.show(SEARCHABLE[type].kind, row))
  return { found, rest: { ...neighbours(paging, end < Math.min(hits.length, MOST_RESULTS)), count: hits.length } }
}

export const searchOperations = {
  search: operation({
    description: 'Find tickets, users or groups. `type:ticket status<solved` is the queue of tickets that need work',
    input: z.object({
      query: Query,
      sort_by: z.enum(Object.keys(ORDERS)).optional().describe('created_at by default'),
      sort_order: SortOrder.describe('desc by default'),
      ...NUMBERED,
    }),
    http: `GET ${API}/search`,
    sifts: { query: query => siftedBy(parse(query)), sort_by: sortedBy },
    handler(api, { query, sort_by = 'created_at', sort_order = 'desc', ...paging }) {
      const terms = parse(query)
      const said = (directive: string): string | undefined => terms.find(({ key }) => key === directive)?.value
      const hits = sorted(hitsOf(api, terms), said('order_by') ?? sort_by, said('sort') ?? sort_order)
      const { found, rest } = pageOf(api, hits, paging)
      const { offset } = spanOf(paging)
      const results = found.map((shown, at) => ({ ...shown, result_type: hits[offset + at].type }))
      return { results, facets: null, ...rest }
    },
  }),

  count_search: operation({
    description: 'Count what a search would find',
    input: z.object({ query: Query }),
    http: `GET ${API}/search/count`,
    sifts: { query: query => siftedBy(parse(query)) },
    handler: (api, { query }) => ({ count: hitsOf(api, parse(query)).length }),
  }),

  search_users: operation({
    description: 'Find users by name or email',
    input: z.object({ query: Query.describe('Such as a name, or email:ADDRESS'), ...NUMBERED }),
    http: `GET ${API}/users/search`,
    sifts: { query: query => siftedBy(ofUsers(query)) },
    handler(api, { query, ...paging }) {
      const { found, rest } = pageOf(api, hitsOf(api, ofUsers(query)), paging)
      return { users: found, ...rest }
    },
  }),
}
