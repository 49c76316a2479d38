// Whether an event that is due does happen, and the mark that it leaves.

import { type EventId, event, resource, type Transaction, type WorldView } from 'tickworld'
import * as z from 'zod'

/** The cause of all that the event does. */
const Scheduled = event('animator.scheduled', z.object({ name: z.string(), actor: z.string().optional() }))
/** By key, for the events that have `times`. */
export const Happened = resource<{ times: Record<string, number> }>('animator.Happened', { times: {} })

export interface Happening {
  readonly name: string
  /** Tells it from the events of every other list. */
  readonly key: string
  readonly times?: number
}

/** Only of an event that has `times`. */
export function timesSoFar(world: WorldView, { key, times }: Happening): number {
  return times === undefined ? 0 : (world.resource(Happened).times[key] ?? 0)
}

export function isSpent(world: WorldView, happening: Happening): boolean {
  return timesSoFar(world, happening) >= (happening.times ?? Infinity)
}

/** Each event has a stream of its own, so that adding one shifts no other's draws. */
export function isLucky(world: Transaction, { key }: Happening, chance: number): boolean {
  return world.stream(key).next() < chance
}

export function countAs(world: Transaction, { key, times }: Happening, count: number): void {
  if (times !== undefined) world.resource(Happened).times[key] = count
}

export function happen(
  world: Transaction,
  data: { readonly name: string; readonly actor?: string },
  work: () => void,
  ...causes: EventId[]
): void {
  world.because([world.emit(Scheduled, data, ...causes)], work)
}
