// Giving an actor a resident's mind, and taking it away.

import { type Actor, InputError, input, Position, type Transaction, validate } from 'tickworld'
import * as z from 'zod'
import { forgetAll, MemoryData, remember } from '../memory/memory.ts'
import { Walker } from '../navigation/walker.ts'
import { Sight } from '../perception/windows.ts'
import { ByRule, Kinds, Pending } from '../thought/requests.ts'
import { Activity, Agenda } from './agenda.ts'
import { minuteOf } from './clock.ts'
import { agendaFor, bedOf } from './day.ts'
import { introduce } from './introductions.ts'
import { KnownNews, learnFrom } from './news.ts'
import { Acquaintances, Attention, experience, Persona, PersonaData, residentNamed, Scratchpad } from './persona.ts'
import { addressOf, KnownPlaces, learnPlaces, placesWithin, siteOf } from './places.ts'
import { Stirring, stir } from './reacting.ts'
import { Noticed } from './senses.ts'
import { Talk } from './talking.ts'
import { townOf } from './town.ts'

export const Mind = PersonaData.extend({
  /** Text alone is a memory of middling importance. */
  memories: z
    .array(z.union([MemoryData.shape.text, MemoryData]))
    .max(100_000)
    .default([]),
  /** Places that it knows, beside its home, its work and the venues that all know. */
  knows: z.array(z.string().max(400)).max(100_000).default([]),
  /** Beside those whom `relationships` names. */
  acquaintances: z.array(z.string().max(200)).max(10_000).default([]),
  /** The thoughts that stay rule-based when the run has a model. */
  byRule: Kinds.optional(),
})
export type Mind = z.input<typeof Mind>

export const MIND_COMPONENTS = [
  Persona,
  Agenda,
  Activity,
  Attention,
  Scratchpad,
  Acquaintances,
  KnownPlaces,
  KnownNews,
  Noticed,
  Stirring,
  Talk,
]

const GIVEN_IMPORTANCE = 5
const WHISPER_IMPORTANCE = 10

/** All of `giveMind` but the introductions, which cost less for many at once. */
export function equipMind(world: Transaction, actor: Actor, mind: Mind): void {
  const { id, name } = actor
  const { memories, knows, acquaintances, byRule, ...persona } = validate(Mind, mind, `bad mind for ${name}`)
  if (world.has(id, Persona)) throw new InputError(`${name} has a mind already`)
  const home = addressOf(world, persona.home, `home of ${name}`)
  const work = persona.work && addressOf(world, persona.work, `workplace of ${name}`)
  const { venues, news } = townOf(world)
  const now = minuteOf(world.time)

  world.set(id, Persona({ ...persona, home, work }), Scratchpad(''), Acquaintances(acquaintances))
  world.set(id, KnownPlaces([]), KnownNews([]), Noticed([]), Attention)
  if (byRule) world.set(id, ByRule(byRule))
  learnPlaces(world, id, [
    ...[siteOf(world, home) ?? home, ...(work ? [work] : [])].flatMap(place => placesWithin(world, place)),
    ...venues.filter(({ known }) => known).map(({ place }) => place),
    ...knows.map(place => addressOf(world, place, `place that ${name} knows`)),
  ])
  const agenda = agendaFor(world, id, now)
  const resting = now < agenda.wakes
  const place = bedOf(world, id)
  if (!world.has(id, Position)) {
    const open = [place, home].map(spot => world.grid.places.cells(spot).filter(({ x, y }) => !world.grid.isWall(x, y)))
    const { x, y } = open[0].length > 0 ? world.random.pick(open[0]) : world.grid.randomCell(home)
    world.set(id, Position({ x: x + 0.5, y: y + 0.5 }))
  }
  if (!world.has(id, Walker)) world.set(id, Walker({ speed: 1 }))
  const activity = {
    text: resting ? 'sleeping' : 'thinking',
    place,
    stage: resting ? 'due' : 'there',
    resting,
  } as const
  world.set(id, Sight, Agenda(agenda), Activity(activity))

  const own = news.filter(({ sources }) => sources.includes(name)).map(({ text }) => ({ text, importance: 9 }))
  for (const given of [...memories, ...own]) {
    const data = typeof given === 'string' ? { text: given, importance: GIVEN_IMPORTANCE } : given
    const { number, text } = remember(world, id, data)
    learnFrom(world, actor, text, 'start')
    world.set(id, Attention({ remembered: number, appraised: number }))
  }
  const { messages, alerts } = world.law.inbox(actor)
  world.set(id, Attention({ message: messages.at(-1)?.number, alert: alerts.at(-1)?.number }))
}

/** Gives an actor a mind. One that is nowhere yet starts at home, and in bed if it is its time to sleep. */
export function giveMind(world: Transaction, actor: Actor, mind: Mind): void {
  equipMind(world, actor, mind)
  introduce(world, [actor])
}

/** Takes a mind away, with its memories and whatever it was thinking. The actor stays. */
export function takeMind(world: Transaction, actor: Actor): void {
  world.law.interrupt(actor, 'it lost its mind')
  forgetAll(world, actor.id)
  for (const part of [...MIND_COMPONENTS, Pending, ByRule]) world.remove(actor.id, part)
}

const Name = z.string().max(200)

const Awaken = z.object({
  name: Name,
  /** The handle of an entity that is no actor yet, such as one of a crowd. */
  entity: z.int().optional(),
  role: Name.optional(),
  mind: Mind,
})

/** For a world's `inputs`, beside `thoughtInputs`. */
export const residentInputs = {
  'give-mind': input(Awaken, (world, { name, entity: handle, role, mind }) => {
    const entity = handle === undefined ? undefined : world.resolve(handle)
    if (handle !== undefined && entity === undefined) throw new InputError(`no living entity has the handle ${handle}`)
    const present = entity === undefined ? world.law.actor(name) : undefined
    giveMind(world, present ?? world.law.admit({ name, role, entity }), mind)
  }),

  /** It stops being an actor too, so one of a crowd goes back to its script. */
  'take-mind': input(z.object({ actor: Name }), (world, { actor: name }) => {
    const actor = residentNamed(world, name)
    if (!actor.scripted) throw new InputError(`${name} is being driven from outside`)
    takeMind(world, actor)
    world.law.dismiss(actor)
  }),

  whisper: input(z.object({ actor: Name, text: z.string().min(1).max(4000) }), (world, { actor: name, text }) => {
    const actor = residentNamed(world, name)
    experience(world, actor, { text, kind: 'whisper', importance: WHISPER_IMPORTANCE })
    learnFrom(world, actor, text, 'whisper')
    stir(world, actor, { trigger: 'whisper', text: `It occurs to you: ${text}` })
  }),
}
