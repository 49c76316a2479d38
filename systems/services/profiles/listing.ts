// A list: its filters, its paging, and what its reply can be made from.

import * as z from 'zod'
import type { Names } from '../../behaviour/check-values.ts'
import { own, same } from '../../common/data.ts'
import { type Api, type Arguments, failure, type PageQuery, type Sifts } from '../kit/index.ts'
import type { KeyPart } from '../kit/records.ts'
import type { Parameter } from './arguments.ts'
import type { Column } from './fields.ts'
import { argumentFor, type Plan } from './plans.ts'
import type { Paging } from './schema.ts'
import { handleOf, lookUp, type Values } from './store.ts'
import { BY_PARENTS, type Row, valueIn } from './tables.ts'

const [USUAL_SIZE, USUAL_MAX, MOST_CHOICES] = [20, 100, 100]
const SEARCH = 'query'

export const USUAL_PAGING: Paging = { size: 'limit', cursor: 'cursor' }
export const PAGE_NAMES: Names = {
  items: null,
  next: {},
  link: {},
  back: {},
  more: {},
  count: {},
  total: {},
  size: {},
  offset: {},
  page: {},
  pages: {},
}

export function filtersOf({ filters, table }: Plan): readonly string[] {
  return filters ?? table.filters
}

function bounds({ default: usual, max = Math.max(USUAL_MAX, usual ?? 0) }: Paging): { usual: number; max: number } {
  return { usual: Math.min(usual ?? USUAL_SIZE, max), max }
}

function itemOf({ schema, list }: Column): z.ZodType {
  const whole = schema instanceof z.ZodNullable ? schema.unwrap() : schema
  return (list ? (whole as z.ZodArray).element : whole) as z.ZodType
}

export function listParameters(plan: Plan): Parameter[] {
  const { table, paging = {}, required = [] } = plan
  const { usual, max } = bounds(paging)
  const { size, cursor, after, offset, page, first = 1 } = paging
  const filters = filtersOf(plan).map((field): Parameter => {
    const item = itemOf(table.columns.get(field) as Column)
    const any = z
      .union([item, z.array(item).max(MOST_CHOICES)])
      .describe(`Only those with this ${field}, or one of these`)
    return [argumentFor(plan, field), required.includes(field) ? any : any.optional()]
  })
  const { search } = table.entity
  const others: (readonly [string | undefined, z.ZodType])[] = [
    [
      search && SEARCH,
      z
        .string()
        .max(200)
        .optional()
        .describe(`Text to look for in ${search?.join(', ')}`),
    ],
    [size, z.int().min(1).max(max).default(usual).describe('How many a page has')],
    [cursor, z.string().max(2000).optional().describe('From the page before, to go on from there')],
    [
      after,
      (table.columns.get(table.key) as Column).schema.optional().describe(`The ${table.key} of the last one seen`),
    ],
    [offset, z.int().min(0).optional().describe('How many to pass over')],
    [page, z.int().min(first).optional().describe(`The number of the page, from ${first}`)],
  ]
  return [...filters, ...others.filter((pair): pair is Parameter => pair[0] !== undefined)]
}

export function siftsOf(plan: Plan): Sifts<Arguments> {
  const { kind, entity } = plan.table
  const filters = filtersOf(plan).map(field => [argumentFor(plan, field), kind.fields(field)])
  return { ...Object.fromEntries(filters), ...(entity.search && { [SEARCH]: kind.fields(...entity.search) }) }
}

/** The first filter with one value walks its index. The others are tested. */
function selectionOf(api: Api, plan: Plan, parents: Values, input: Arguments): Omit<PageQuery<Row>, 'limit'> {
  const { table, order } = plan
  const wanted = filtersOf(plan).flatMap(field => {
    const [name, { type }] = [argumentFor(plan, field), table.columns.get(field) as Column]
    if (input[name] === undefined) return []
    return {
      field,
      values: [input[name]].flat().map(value => (type === 'person' ? handleOf(api.world, value, name) : value)),
    }
  })
  const indexed = wanted.find(({ field, values }) => values.length === 1 && own(table.kind.settings.indexes, field))
  const tests = wanted
    .filter(filter => filter !== indexed)
    .map(
      ({ field, values }) =>
        (row: Row): boolean =>
          [valueIn(table, row, field)].flat().some(held => values.some(value => same(held, value))),
    )
  const { search } = table.entity
  const sought = search && (input[SEARCH] as string | undefined)?.toLowerCase()
  if (sought)
    tests.push(row =>
      search.some(field =>
        String(valueIn(table, row, field) ?? '')
          .toLowerCase()
          .includes(sought),
      ),
    )
  return {
    index: indexed?.field ?? (table.within.length > 0 ? BY_PARENTS : undefined),
    equals: [...table.within.map(parent => parents[parent]), ...(indexed?.values ?? [])] as KeyPart[],
    reverse: order === 'newest',
    where: tests.length > 0 ? row => tests.every(test => test(row)) : undefined,
  }
}

/** By the names of `PAGE_NAMES`. Counting may cost more than the page, so it is done only if the reply asks. */
export function listed(api: Api, plan: Plan, parents: Values, input: Arguments): (name: string) => unknown {
  const { table, paging = {} } = plan
  const { kind } = table
  const read = <Value>(name: string | undefined): Value | undefined =>
    name === undefined ? name : (input[name] as Value)
  const selection = selectionOf(api, plan, parents, input)
  const isPaged = Object.keys(paging).length > 0
  const size =
    read<number>(paging.size) ?? (isPaged ? bounds(paging).usual : Math.max(1, kind.count(api.world, selection)))
  const { first = 1 } = paging
  const offset = read<number>(paging.offset) ?? ((read<number>(paging.page) ?? first) - first) * size
  const seen = read(paging.after)
  const last = seen === undefined ? undefined : lookUp(api.world, table, seen, parents)
  if (seen !== undefined && !(last && api.sees(kind, last)))
    throw failure('invalid', `${paging.after} names no record`, { param: paging.after })
  const follows = (paging.cursor ?? paging.after) !== undefined
  const found = api.page(kind, {
    ...selection,
    limit: size,
    after: last ?? (read<string>(paging.cursor) || undefined),
    offset: follows && offset === 0 ? undefined : offset,
  })
  const { items, rows, more } = found
  const page = Math.floor(offset / size) + first
  const way = paging.cursor ?? paging.after ?? paging.page ?? paging.offset
  const onward = (): unknown => {
    if (paging.cursor) return found.last
    if (paging.after) return valueIn(table, rows[rows.length - 1], table.key)
    return paging.page ? page + 1 : offset + rows.length
  }
  const next = more ? onward() : null
  const previous = follows || offset === 0 ? null : paging.page ? page - 1 : Math.max(0, offset - size)
  const [link, back] = [next, previous].map(to =>
    way && to !== null ? `?${new URLSearchParams({ [way]: String(to) })}` : null,
  )
  const parts: Arguments = { items, more, size, offset, page, next, link, back, count: items.length }
  return name => {
    if (name !== 'total' && name !== 'pages') return own(parts, name)
    parts.total ??= api.count(kind, selection)
    return name === 'total' ? parts.total : Math.ceil((parts.total as number) / size)
  }
}
