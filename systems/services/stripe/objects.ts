// What all of Stripe's objects share. A record keeps only what varies, and gains the rest when it is shown.

import type { Refusal, WorldView } from 'tickworld'
import { codedIds, failure, type Id, publicPart, type Records, records, type Shown } from '../kit/index.ts'
import type { RecordSettings } from '../kit/records.ts'

export type Metadata = Readonly<Record<string, string>>

export interface StripeObject {
  readonly id: string
  readonly created: number
}

interface ObjectSettings<Row extends StripeObject> extends Pick<RecordSettings<Row>, 'indexes' | 'states' | 'patchy'> {
  readonly object: string
  readonly prefix: string
  /** Lists can be narrowed by each of these, through an index of the same name. */
  readonly by?: readonly (keyof Row & string)[]
  /** Keys of features that are not modelled, which are always null. */
  readonly blank?: string
  adds?(row: Row, world: WorldView): object
}

export const CURRENCY = 'usd'

function noSuch(object: string, id: Id): Refusal {
  return failure('not-found', `No such ${object}: '${id}'`, { code: 'resource_missing', param: 'id' })
}

export function listOf<Item>(url: string, data: readonly Item[], has_more = false): Shown & { data: readonly Item[] } {
  return { object: 'list', data, has_more, url }
}

/** A seed can date an object in the past, so every index is in the order of `created`. */
export function objects<Row extends StripeObject>(name: string, settings: ObjectSettings<Row>): Records<Row> {
  const { object, prefix, by = [], blank, adds, indexes, states, patchy } = settings
  const nulls = Object.fromEntries(blank?.split(/\s+/).map(key => [key, null]) ?? [])
  const narrowed = by.map(key => [key, (row: Row) => [row[key], row.created]])
  return records<Row>(`stripe.${name}`, {
    id: codedIds(prefix, object === 'customer' || object === 'product' ? 14 : 24),
    indexes: { created: ({ created }) => created, ...Object.fromEntries(narrowed), ...indexes },
    states,
    patchy,
    missing: id => noSuch(object, id),
    present: (row, world) => ({ id: row.id, object, ...publicPart(row), ...adds?.(row, world), ...nulls }),
  })
}
