// Reads a run's events, and follows their causes in either direction. No world code runs.

import { InputError } from '../sim/errors.ts'
import type { EventId, WorldEvent } from '../sim/events.ts'
import { eventName } from './divergence.ts'
import type { Filter } from './store.ts'

export type LedgerFilter = Filter<'events'>

/** As much of a `RunStore` as reading its events takes. */
export interface EventReader {
  readonly location: string
  info(): Promise<{ readonly tick: number }>
  read(table: 'events', filter?: LedgerFilter): AsyncIterable<readonly WorldEvent[]>
}

/** The events that match, in order. It holds one page of them at a time. */
export async function* ledger(store: EventReader, filter: LedgerFilter = {}): AsyncGenerator<WorldEvent> {
  const { tick } = await store.info()
  for await (const page of store.read('events', { ...filter, to: Math.min(tick, filter.to ?? tick) })) yield* page
}

/** The events of one tick, the latest first. */
export async function eventsBack(store: EventReader, tick: number): Promise<WorldEvent[]> {
  const pages: (readonly WorldEvent[])[] = []
  for await (const page of store.read('events', { from: tick, to: tick })) pages.push(page)
  return pages.flat().reverse()
}

function noEvent(store: EventReader, id: EventId): InputError {
  return new InputError(`${store.location} has no event ${eventName(id)}`)
}

/** An event, then all that led to it, the latest first. */
export async function causesOf(store: EventReader, id: EventId): Promise<WorldEvent[]> {
  await store.info()
  const chain: WorldEvent[] = []
  // A cause comes before its effect, so one pass backwards finds them all, and reads each tick once.
  const wanted = new Map([[id.tick, new Set([id.sequence])]])
  while (wanted.size > 0) {
    const tick = [...wanted.keys()].reduce((a, b) => Math.max(a, b))
    const sequences = wanted.get(tick) as Set<number>
    for (const event of await eventsBack(store, tick)) {
      if (!sequences.has(event.id.sequence)) continue
      chain.push(event)
      for (const cause of event.causes.filter(cause => cause.tick <= tick))
        wanted.set(cause.tick, (wanted.get(cause.tick) ?? new Set<number>()).add(cause.sequence))
    }
    wanted.delete(tick)
  }
  if (chain.length === 0) throw noEvent(store, id)
  return chain
}

/** An event, then all that it led to, in order. It reads the ledger from that event to the tick `to`, or the end. */
export async function* effectsOf(store: EventReader, id: EventId, to?: number): AsyncGenerator<WorldEvent> {
  const root = eventName(id)
  const reached = new Set<string>()
  for await (const event of ledger(store, { from: id.tick, to })) {
    if (reached.size === 0 && event.id.tick > id.tick) break
    const follows =
      reached.size > 0 ? event.causes.some(cause => reached.has(eventName(cause))) : eventName(event.id) === root
    if (!follows) continue
    reached.add(eventName(event.id))
    yield event
  }
  if (reached.size === 0) throw noEvent(store, id)
}
