// Who lives in a town, from its tables.

import { type Immutable, InputError, nearestName } from 'tickworld'
import * as z from 'zod'
import { Mind } from '../resident/minds.ts'
import type { MemoryRow, ResidentRow } from './rows.ts'

/** `knows` are its known places, and `memories` are text or `{ text, kind, importance }`. */
export const Resident = Mind.extend({
  name: z.string().min(1).max(100),
  role: z.string().max(200).optional(),
  /** The cell in which it starts. By default that is its bed. */
  at: z.strictObject({ x: z.int().min(0), y: z.int().min(0) }).optional(),
})
export type Resident = z.input<typeof Resident>
export type Roll = readonly Immutable<Resident>[]

/** Finding the nearest spelling is slow, and a longer list of mistakes is one mistake. */
const MAX_HINTS = 50

/** Gathers a town's faults, so that one attempt names them all. */
export class Faults {
  readonly #found = new Set<string>()

  add(fault: string): void {
    this.#found.add(fault)
  }

  unknown(what: string, name: string, known: readonly string[]): void {
    const nearest = this.#found.size < MAX_HINTS ? nearestName(name, known) : undefined
    this.add(`unknown ${what} ${JSON.stringify(name)}${nearest ? ` (did you mean ${JSON.stringify(nearest)}?)` : ''}`)
  }

  raise(advice = ''): void {
    const { size } = this.#found
    if (size === 0) return
    throw new InputError(`${size > 1 ? `the town has ${size} faults: ` : ''}${[...this.#found].join('; ')}${advice}`)
  }
}

function itemsOf(list: string, separator = /[;\r\n]/): string[] {
  return list.split(separator).flatMap(item => item.trim() || [])
}

function thoughtsIn(list: string): Resident['byRule'] {
  const names = itemsOf(list.toLowerCase(), /[;,\s]/)
  if (names.includes('all')) return 'all'
  return names.length > 0 ? names : undefined
}

/** People type a space after a colon. */
const address = (text: string): string => text.replace(/\s*:\s*/g, ':')

export function residentOf({ home, work, memories, knows, byRule, role, ...persona }: ResidentRow): Resident {
  return {
    ...persona,
    home: address(home),
    work: address(work) || undefined,
    memories: itemsOf(memories),
    knows: itemsOf(knows).map(address),
    byRule: thoughtsIn(byRule),
    role: role || undefined,
  }
}

/** Adds the memories of an earlier run. Those that it began with there are not given twice. */
export function withMemories(roll: Roll, rows: readonly MemoryRow[] = []): Roll {
  const carried = new Map(roll.map(({ name }): [string, Omit<MemoryRow, 'actor'>[]] => [name, []]))
  const faults = new Faults()
  for (const { actor, ...memory } of rows) carried.get(actor)?.push(memory)
  for (const actor of new Set(rows.map(({ actor }) => actor)))
    if (!carried.has(actor)) faults.unknown('resident in the memories', actor, [...carried.keys()])
  faults.raise()
  return roll.map(resident => {
    const added = carried.get(resident.name) ?? []
    const texts = new Set(added.map(({ text }) => text))
    const own = (resident.memories ?? []).filter(
      memory => !texts.has(typeof memory === 'string' ? memory : memory.text),
    )
    return { ...resident, memories: [...own, ...added] }
  })
}
