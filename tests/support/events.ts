import type { Simulation, WorldEvent } from 'tickworld'

// biome-ignore lint/suspicious/noExplicitAny: tests read events and outcomes of every shape.
export type Loose = any

/** A list that gains each of a simulation's events from now on. */
export function keptEvents(sim: Pick<Simulation, 'onTick'>) {
  const events: WorldEvent<Loose>[] = []
  sim.onTick(report => events.push(...report.events))
  return events
}

export function dataOf(events: readonly WorldEvent<Loose>[], type: string): Loose[] {
  return events.filter(event => event.type === type).map(({ data }) => data)
}

/** Keeps a simulation's events, and gives the data of those of a type, with the event's `id` and `causes`. */
export function eventsOf(sim: Pick<Simulation, 'onTick'>) {
  const events = keptEvents(sim)
  return (type: string) =>
    events.filter(event => event.type === type).map(({ id, causes, data }) => ({ ...data, id, causes }))
}
