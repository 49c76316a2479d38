// Who a resident is, and what it keeps in mind beside its memories.

import {
  type Actor,
  component,
  document,
  type Immutable,
  InputError,
  type Transaction,
  unknownName,
  type WorldView,
} from 'tickworld'
import * as z from 'zod'
import { LONGEST_MEMORY, type MemoryData, remember } from '../memory/memory.ts'
import { dateText } from './clock.ts'
import { namesLike } from './names.ts'
import { labelOf, whereabouts } from './places.ts'
import { TRIGGERS } from './town.ts'

const Prose = z.string().max(4000).default('')

export const PersonaData = z.strictObject({
  traits: Prose,
  biography: Prose,
  goals: Prose,
  home: z.string().min(1).max(400),
  work: z.string().min(1).max(400).optional(),
  /** Rule-based minds read its hours of waking, work, dinner and sleep. */
  routine: Prose,
  /** A resident is acquainted with those whom it names. */
  relationships: Prose,
  /** In place of the town's. */
  on: z.array(z.enum(TRIGGERS)).optional(),
  every: z.number().positive().optional(),
})

export const Persona = document('Persona', PersonaData, { drivenBy: 'residents()' })
export type Persona = Immutable<z.output<typeof PersonaData>>

export function residentNames(world: WorldView): string[] {
  return Array.from(world.query(Persona)).flatMap(id => world.law.actor(id)?.name ?? [])
}

/** Case does not matter, and part of a name will do if only one resident has it. */
export function residentNamed(world: WorldView, name: string): Actor {
  const actor = world.law.actor(name)
  if (actor && world.has(actor.id, Persona)) return actor
  // Another actor's whole name is never taken for part of a resident's.
  if (actor) throw new InputError(`there is no resident ${JSON.stringify(name)}`)
  const names = residentNames(world)
  const alike = namesLike(name, names)
  if (alike.length === 1) return world.law.actor(alike[0]) as Actor
  throw unknownName('resident', name, alike.length > 1 ? alike : names)
}

/** A note to itself, which every prompt shows and a reply may replace. */
export const Scratchpad = document('resident.Scratchpad', z.string())
export const Note = z.string().max(300).describe('A note to yourself that replaces your last, or "" to keep that')

/** The names of those whom it knew at the start, or has talked with. */
export const Acquaintances = document('resident.Acquaintances', z.custom<readonly string[]>())

const NEVER = -1e9

/** Times are in minutes. */
export const Attention = component(
  'resident.Attention',
  {
    /** The numbers of the last message and alert that it took in, and of the last memory that it appraised. */
    message: 'u32',
    alert: 'u32',
    appraised: 'u32',
    /** The number of its newest memory. */
    remembered: 'u32',
    /** The importance of all that it has remembered since it last reflected. */
    stirred: 'f64',
    reactedAt: 'f64',
    talkedAt: 'f64',
    reflectedAt: 'f64',
    /** The tick before which it has nothing to do, unless it is drawn into talk or taken over. */
    idleUntil: 'f64',
    /** Where it last looked round for places. */
    surveyX: 'f32',
    surveyY: 'f32',
  },
  { defaults: { reactedAt: NEVER, talkedAt: NEVER, reflectedAt: NEVER, surveyX: NEVER } },
)

/** Remembers as much as fits, and counts it towards the next reflection. */
export function experience(world: Transaction, { id }: Actor, data: MemoryData): void {
  const { number, importance, kind } = remember(world, id, { ...data, text: data.text.slice(0, LONGEST_MEMORY) })
  const stirred = world.get(id, Attention).stirred + (kind === 'reflection' ? 0 : importance)
  world.set(id, Attention({ remembered: number, stirred }))
}

export function keepNote(world: Transaction, { id }: Actor, note: string): void {
  if (note.trim() !== '') world.set(id, Scratchpad(note))
}

/** What every prompt may show. */
export interface Self {
  readonly name: string
  readonly about: string
  readonly now: string
  readonly here: string
  readonly scratchpad: string
}

export const SELF = {
  name: "The resident's name",
  about: 'Its traits, biography, goals, relationships, routine, home and work',
  now: 'The weekday, date and time',
  here: 'Where it is',
  scratchpad: 'Its note to itself',
}

export const PREAMBLE = `You are {{name}}, who lives in a small town.
{{about}}
Your note to yourself: {{scratchpad}}
It is {{now}}, and you are {{here}}.`

export function selfOf(world: WorldView, { id, name }: Actor): Self {
  const { traits, biography, goals, relationships, routine, home, work } = world.get(id, Persona)
  const facts = {
    Traits: traits,
    Biography: biography,
    Goals: goals,
    Relationships: relationships,
    Routine: routine,
    Home: labelOf(world, home),
    Work: work && labelOf(world, work),
  }
  return {
    name,
    about: Object.entries(facts)
      .flatMap(([label, text]) => (text ? `${label}: ${text}` : []))
      .join('\n'),
    now: dateText(world.time),
    here: whereabouts(world, id),
    scratchpad: world.get(id, Scratchpad) || 'none',
  }
}
