// Smallville has no table of workplaces or opening hours, so they are inferred from its map and its personas' words.

import type * as z from 'zod'
import type { Venue } from '../../../systems/resident/town.ts'
import { lastName } from '../look/place-names.ts'
import { firstNamed, timesIn } from './prose.ts'
import type { Persona } from './simulation.ts'

type Purpose = 'meals' | 'errands' | 'leisure'

const PURPOSES: readonly (readonly [Purpose, names: RegExp])[] = [
  ['meals', /\b(cafe|café|pub|bar|restaurant|diner)\b/i],
  ['errands', /\b(store|market|shop|pharmacy)\b/i],
  ['leisure', /\b(cafe|café|pub|bar|park)\b/i],
]
const WORKING = /\b(opens?|works?|working|teach(es|ing)?|class(es)?|stud(y|ies|ying)|writing)\b/i
const OPENING = /\bopens?\b/i
const CLOSING = /\b(until|closes)\b.*/is

const depthOf = (address: string): number => address.split(':').length
const sectorOf = (address: string): string => address.split(':', 2).join(':')

/** The sectors that have no bed and are nobody's home, each with its arenas. */
export function publicSectors(addresses: readonly string[], personas: readonly Persona[]): Map<string, string[]> {
  const beds = addresses.filter(address => lastName(address) === 'bed')
  const homes = new Set([...beds, ...personas.map(({ living_area }) => living_area)].map(sectorOf))
  const sectors = addresses.filter(address => depthOf(address) === 2 && !homes.has(address))
  const arenas = new Map(sectors.map(sector => [sector, [] as string[]]))
  for (const address of addresses) if (depthOf(address) === 3) arenas.get(sectorOf(address))?.push(address)
  return arenas
}

/** Where its daily plan has it work or study, or else the public place that its biography names. */
export function workplaceOf(
  { daily_plan_req: plan, learned }: Persona,
  sectors: ReadonlyMap<string, readonly string[]>,
): string | undefined {
  const named = (text: string): string | undefined => firstNamed(text, [...sectors.keys()])
  const sector = (WORKING.test(plan) ? named(plan) : undefined) ?? named(learned)
  const arenas = sectors.get(sector ?? '') ?? []
  return (arenas.length > 1 ? firstNamed(plan, arenas) : undefined) ?? sector
}

/** From the first who opens it to the last who closes it. With either unsaid, it never closes. */
function hoursOf(plans: readonly string[]): { opens?: string; closes?: string } {
  const opens = plans.flatMap(plan => timesIn(plan.replace(CLOSING, '')).slice(0, 1)).sort()[0]
  const closings = plans.flatMap(plan => timesIn(CLOSING.exec(plan)?.[0] ?? '').slice(0, 1)).sort()
  // One that is earlier than the opening is after midnight.
  const closes = closings.findLast(time => time <= opens) ?? closings.at(-1)
  return opens && closes ? { opens, closes } : {}
}

/** None is common knowledge, since each persona has its own list of the places that it knows. */
export function venuesOf(
  personas: readonly Persona[],
  sectors: ReadonlyMap<string, readonly string[]>,
): z.input<typeof Venue>[] {
  const keepers = personas
    .filter(({ daily_plan_req: plan }) => OPENING.test(plan))
    .map(({ daily_plan_req: plan }) => ({ plan, sector: firstNamed(plan, [...sectors.keys()]) }))
  return Array.from(sectors, ([place, arenas]) => {
    const names = [place, ...arenas].map(lastName).join(' ')
    return {
      place,
      ...hoursOf(keepers.flatMap(({ plan, sector }) => (sector === place ? plan : []))),
      for: PURPOSES.flatMap(([purpose, pattern]) => (pattern.test(names) ? purpose : [])),
      known: false,
    }
  })
}
