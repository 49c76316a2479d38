import { resource, type WorldView } from 'tickworld'
import { isResting } from './agenda.ts'
import { KnownNews } from './news.ts'
import { Acquaintances, Persona } from './persona.ts'

export const Tallies = resource('resident.Tallies', { conversations: 0, arrivals: 0, stranded: 0 })

function count(world: WorldView, test: (id: number) => boolean): number {
  return world.query(Persona).filter(test).length
}

/** The share of pairs in which each is acquainted with the other. */
function density(world: WorldView): number {
  const ids = world.query(Persona)
  const known = new Map(Array.from(ids, id => [world.law.actor(id)?.name, world.get(id, Acquaintances)]))
  let mutual = 0
  for (const [name, others] of known) mutual += others.filter(other => known.get(other)?.includes(name ?? '')).length
  return ids.length > 1 ? mutual / (ids.length * (ids.length - 1)) : 0
}

/** For a world's `metrics`, beside `thoughtMetrics`. */
export const residentMetrics = {
  residents: (world: WorldView): number => world.query(Persona).length,
  asleep: (world: WorldView): number => count(world, id => isResting(world, id)),
  conversations: (world: WorldView): number => world.resource(Tallies).conversations,
  journeys: (world: WorldView): number => world.resource(Tallies).arrivals,
  stranded: (world: WorldView): number => world.resource(Tallies).stranded,
  acquaintance: density,
}

/** How many know a piece of news, and how many of those came to its gathering. */
export function newsMetrics(name: string): Record<'knows' | 'attended', (world: WorldView) => number> {
  const holders = (world: WorldView, attending: boolean): number =>
    count(world, id => world.get(id, KnownNews).some(({ news, attended }) => news === name && (attended || !attending)))
  return { knows: world => holders(world, false), attended: world => holders(world, true) }
}
