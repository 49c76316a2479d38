import type { WorldEvent } from '../sim/events.ts'

const EVENT_KEYS = ['type', 'actor', 'action', 'status'] as const
type Key = (typeof EVENT_KEYS)[number]

/** An event must match every key that is given, and for a list, any one of its values. */
export type EventFilter = { readonly [Name in Key]?: string | number | readonly (string | number)[] }

/** Neither database keeps a NUL in text. */
export function asKey(value: unknown): string | null {
  if (typeof value === 'number') return String(value)
  return typeof value === 'string' ? value.replaceAll('\0', '\uFFFD') : null
}

/** What an event is found by: its type, and its data's `actor`, `action` and `outcome.status`. */
export function keysOf({ type, data }: WorldEvent): Record<Key, string | null> {
  const { actor, action, outcome } = Object(data)
  return { type, actor: asKey(actor), action: asKey(action), status: asKey(outcome?.status) }
}

/** Only a filter of events has keys, so any other table's rows all match. */
export function matching<Row>(rows: readonly Row[], filter: EventFilter): readonly Row[] {
  const conditions = conditionsOf(filter)
  if (conditions.length === 0) return rows
  return rows.filter(row => {
    const found = keysOf(row as WorldEvent)
    return conditions.every(([key, values]) => values.includes(found[key]))
  })
}

/** Each key that the filter gives, with the values that it allows. */
export function conditionsOf(filter: EventFilter): [Key, (string | null)[]][] {
  return EVENT_KEYS.filter(key => filter[key] !== undefined).map(key => [key, [filter[key]].flat().map(asKey)])
}
