// Walks an index from a cursor, so that a page costs the same however many records there are.

import type { WorldView } from 'tickworld'
import * as z from 'zod'
import { fromCursor, toCursor } from './cursors.ts'
import { failure } from './errors.ts'
import {
  type AnyRow,
  BY_CREATION,
  boundsOf,
  type Id,
  type KeyPart,
  type Range,
  type Records,
  type Stored,
} from './records.ts'

/** An earlier page's `last` or `first`, or a record. */
export type Cursor = string | { readonly id: Id }

export interface PageQuery<Row> extends Range {
  readonly limit: number
  /** The page starts just after this one, or ends just before it. */
  readonly after?: Cursor
  readonly before?: Cursor
  /** How many to pass over, for numbered pages. Unlike a cursor, it costs in proportion. */
  readonly offset?: number
  /** In place of `equals`: several first parts of a key, whose records are merged in the order of the other parts. */
  readonly among?: readonly KeyPart[]
  /** What the index cannot select. Each record that it turns down costs a visit. */
  where?(row: Row): boolean
}

export interface Page<Row> {
  readonly rows: readonly Row[]
  /** There are others beyond it, in the direction of travel. */
  readonly more: boolean
  /** Cursors for `before` and `after`. They outlast their records. An empty page has none. */
  readonly first?: string
  readonly last?: string
}

const SMALLEST_BATCH = 32

const CursorKey = z
  .array(z.union([z.string(), z.number(), z.boolean(), z.null()]))
  .refine(key => Number.isInteger(key.at(-1)))

function keyAt(world: WorldView, kind: Records, { index = BY_CREATION }: Range, cursor: Cursor): KeyPart[] {
  if (typeof cursor === 'string') {
    const key = fromCursor(cursor, CursorKey)
    if (key) return key
    throw failure('invalid', 'the cursor is not one that a page gave', { code: 'invalid_cursor' })
  }
  const entity = kind.entityOf(world, cursor.id)
  if (entity === undefined) throw kind.missing(cursor.id)
  return kind.keyOf(index, kind.stored(world, entity))
}

/** The stored records of a range that lie past a key. */
function* walk<Row extends AnyRow>(
  world: WorldView,
  kind: Records<Row>,
  range: Range,
  past: KeyPart[] | undefined,
): Generator<Stored<Row>> {
  const { index = BY_CREATION, reverse } = range
  const limit = Math.max(SMALLEST_BATCH, (range.limit ?? 0) + 1)
  const bounds = boundsOf(range)
  const [near, far] = reverse ? (['to', 'from'] as const) : (['from', 'to'] as const)
  const beyond = (key: KeyPart[]): KeyPart[] => [...key.slice(0, -1), (key.at(-1) as number) + (reverse ? -1 : 1)]
  // A cursor from before the range, or from another list, must not widen it.
  const narrows =
    past && world.lookup(kind.component, index, { [near]: bounds[near], [far]: past, limit: 1 }).length > 0
  for (let start = narrows ? beyond(past) : bounds[near]; ; ) {
    const entities = world.lookup(kind.component, index, { ...bounds, [near]: start, reverse, limit })
    const batch = entities.map(entity => kind.stored(world, entity))
    yield* batch
    if (batch.length < limit) return
    start = beyond(kind.keyOf(index, batch[limit - 1]))
  }
}

/** Of two keys of one index, with their first parts left aside. */
function precedes(key: readonly KeyPart[], other: readonly KeyPart[]): boolean {
  const at = key.findIndex((part, at) => at > 0 && part !== other[at])
  return (key[at] as Id) < (other[at] as Id)
}

function* merge<Row extends AnyRow>(
  world: WorldView,
  kind: Records<Row>,
  { among = [], ...range }: PageQuery<Row>,
  past: KeyPart[] | undefined,
): Generator<Stored<Row>> {
  type Head = { readonly stored: Stored<Row>; readonly key: KeyPart[]; readonly rest: Generator<Stored<Row>> }
  const headOf = (rest: Head['rest']): Head[] => {
    const { value: stored } = rest.next()
    return stored ? [{ stored, key: kind.keyOf(range.index ?? BY_CREATION, stored), rest }] : []
  }
  const heads = [...new Set(among)].flatMap(equals =>
    headOf(walk(world, kind, { ...range, equals }, past && [equals, ...past.slice(1)])),
  )
  while (heads.length > 0) {
    let next = 0
    for (let at = 1; at < heads.length; at++)
      if (precedes(heads[at].key, heads[next].key) !== Boolean(range.reverse)) next = at
    yield heads[next].stored
    heads.splice(next, 1, ...headOf(heads[next].rest))
  }
}

export function pageOf<Row extends AnyRow>(world: WorldView, kind: Records<Row>, query: PageQuery<Row>): Page<Row> {
  const { index = BY_CREATION, after, before, limit, where } = query
  const backwards = after === undefined && before !== undefined
  const cursor = after ?? before
  const past = cursor === undefined ? undefined : keyAt(world, kind, query, cursor)
  const found: Stored<Row>[] = []
  let [skipped, more] = [0, false]
  const travel = { ...query, reverse: backwards !== Boolean(query.reverse) }
  for (const stored of (query.among ? merge : walk)(world, kind, travel, past)) {
    if ((where && !where(stored.row)) || skipped++ < (query.offset ?? 0)) continue
    more = found.length >= limit
    if (more) break
    found.push(stored)
  }
  if (backwards) found.reverse()
  const [first, last] = [found[0], found.at(-1)].map(stored => stored && toCursor(kind.keyOf(index, stored)))
  return { rows: found.map(({ row }) => row), more, first, last }
}
