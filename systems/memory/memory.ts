// An actor's memory stream. Each memory is an entity, so a snapshot carries it and its hash is worked out once.

import { component, document, relation, resource, type Transaction, type WorldView } from 'tickworld'
import * as z from 'zod'

export const LONGEST_MEMORY = 5000

export const MemoryData = z.strictObject({
  text: z.string().min(1).max(LONGEST_MEMORY),
  /** Such as `observation`, `speech`, `plan`, `reflection` or `whisper`. */
  kind: z.string().max(40).default('observation'),
  /** From 1, mundane, to 10. */
  importance: z.int().min(1).max(10).default(3),
  /** The numbers of the memories on which it rests. */
  evidence: z.array(z.int()).max(100).optional(),
})
export type MemoryData = z.input<typeof MemoryData>

export const Memory = document(
  'Memory',
  MemoryData.extend({
    /** From 1 for each owner, so that it tells nothing of anyone else. */
    number: z.int(),
    /** The world's time when it was made. */
    time: z.string(),
  }),
)
export type Memory = Readonly<Required<Omit<MemoryData, 'evidence'>>> & {
  readonly number: number
  readonly time: string
  readonly evidence?: readonly number[]
}

/** When a memory was made or last recalled, in world seconds. The rest repeats its document, to be scanned quickly. */
export const Recalled = component('memory.Recalled', { at: 'f64', number: 'u32', importance: 'u8' })
export const RememberedBy = relation('memory.RememberedBy', { exclusive: true, despawnWithTarget: true })
/** On an owner. */
const Stream = component('memory.Stream', { made: 'u32' })

export const MemorySettings = z.strictObject({
  /** The most that one actor keeps. Each takes one entity of the world's capacity. */
  limit: z.int().min(1).max(100_000).default(500),
  strategy: z.enum(['scored', 'recent']).default('scored'),
  /** The share of recency that is left after an hour. */
  decay: z.number().positive().max(1).default(0.995),
  recency: z.number().min(0).default(1),
  importance: z.number().min(0).default(1),
  relevance: z.number().min(0).default(1),
})
export const Remembering = resource('memory.Remembering', MemorySettings.parse({}))

export const MEMORY_COMPONENTS = [Memory, Recalled, RememberedBy, Stream, Remembering]
/** An hour unrecalled costs a memory this much of its importance, when one must make way. */
const FADING_AN_HOUR = 0.1

/** Oldest first. */
export function memoriesOf(world: WorldView, owner: number): Memory[] {
  return world
    .subjects(RememberedBy, owner)
    .map(id => world.get(id, Memory))
    .sort((a, b) => a.number - b.number)
}

function weakest(world: WorldView, ids: readonly number[]): number {
  const { at, number, importance } = world.columns(Recalled)
  const byImportance = world.resource(Remembering).strategy === 'scored'
  let [found, least] = [0, Infinity]
  for (const id of ids) {
    const strength = byImportance ? importance[id] + (FADING_AN_HOUR * at[id]) / 3600 : number[id]
    if (strength > least || (strength === least && number[id] > number[found])) continue
    found = id
    least = strength
  }
  return found
}

/** Adds a memory. At the limit it takes the place of the least important and longest unrecalled. */
export function remember(world: Transaction, owner: number, data: MemoryData): Memory {
  const number = (world.has(owner, Stream) ? world.get(owner, Stream).made : 0) + 1
  world.set(owner, Stream({ made: number }))
  const { limit } = world.resource(Remembering)
  const ids = number > limit ? world.subjects(RememberedBy, owner) : []
  const id = ids.length < limit ? world.spawn() : weakest(world, ids)
  const { text: time, seconds } = world.time
  world.set(id, Memory({ ...data, number, time }))
  const memory = world.get(id, Memory)
  world.set(id, Recalled({ at: seconds, number, importance: memory.importance }))
  if (ids.length < limit) world.relate(id, RememberedBy, owner)
  return memory
}

function find(world: WorldView, owner: number, numbers: readonly number[]): number[] {
  const wanted = new Set(numbers)
  const { number } = world.columns(Recalled)
  return wanted.size > 0 ? world.subjects(RememberedBy, owner).filter(id => wanted.has(number[id])) : []
}

/** Makes memories recent again. Those that are forgotten are passed over. */
export function refresh(world: Transaction, owner: number, numbers: readonly number[]): void {
  const at = world.time.seconds
  for (const id of find(world, owner, numbers)) world.set(id, Recalled({ at }))
}

/** Sets the importance of memories, by their numbers. */
export function rate(world: Transaction, owner: number, ratings: ReadonlyMap<number, number>): void {
  for (const id of find(world, owner, [...ratings.keys()])) {
    const memory = world.get(id, Memory)
    const importance = ratings.get(memory.number)
    if (importance !== memory.importance) world.set(id, Memory({ ...memory, importance }), Recalled({ importance }))
  }
}

export function forgetAll(world: Transaction, owner: number): void {
  for (const id of world.subjects(RememberedBy, owner)) world.despawn(id)
  world.remove(owner, Stream)
}
