// How a post travels. It is offered to an audience, who get round to it over the following ticks. Those who pass it on
// offer it to their own. Nobody is offered a post twice, and a tick costs in proportion to those who have one waiting.

import { arena, document, type EventId, event, type Transaction, type WorldView } from 'tickworld'
import * as z from 'zod'
import { networkMemory } from '../../networks/index.ts'
import { type Api, DAY, HOUR, nowOf } from '../kit/index.ts'
import { Member } from './members.ts'

/** In each tick, the chances that someone reads a post which waits for them, and that they scroll past it for good. */
const [READS, MISSES] = [0.25, 0.1]
/** A post that is dated further back has had its day. */
const FRESH = HOUR
/** For how long, and for how many posts at once, it is remembered who was offered each. */
const [LIFE, MOST_ALIVE] = [2 * DAY, 500]
/** A larger world's capacity is mostly for records, and leaves memory enough of its own. */
const MOST_RESERVED = 250_000

interface Post {
  readonly service: string
  readonly post: string
}

interface Cascade extends Post {
  /** The last event of its spreading, and the moment at which it is forgotten. */
  readonly cause: EventId
  readonly until: number
  /** Whether anyone has it waiting. */
  readonly moving: boolean
}

const Cascades = document('social.Cascade', z.custom<Cascade>(), {
  indexes: {
    post: ({ service, post }) => [service, post],
    moving: ({ service, moving, post }) => [service, moving, post],
    until: ({ until, service, post }) => [until, service, post],
  },
})
const Waiting = arena('social.Waiting', 'i32')
/** A bit for each member's number. */
const Offered = arena('social.Offered', 'u32')

/** A post was put before so many of the public who had not had it. */
const PostOffered = event('social.offered', z.custom<Post & { readonly audience: number }>())
/** So many read it in this tick. It is the cause of what they do, and its own cause is the step before. */
const PostRead = event('social.read', z.custom<Post & { readonly readers: number }>())

/**
 * Bytes for a service whose members have so many links each, and for its cascades. Each of those has a bit a member, in
 * an arena that may need eight times its contents.
 */
export function socialMemory(capacity: number, links: number): number {
  const members = Math.min(capacity, MOST_RESERVED)
  return networkMemory(members * links) + MOST_ALIVE * members
}

/** Whether what the caller does now draws any answer from the public. */
export function isLive({ world, platform, now }: Api): boolean {
  return platform.behaviour !== 'static' && nowOf(world) - now < FRESH
}

function entityOf(world: WorldView, { service, post }: Post): number | undefined {
  return world.lookup(Cascades, 'post', { equals: [service, post], limit: 1 })[0]
}

/** Those of the public among `audience` who are not yet marked in `offered`, and the marks with theirs added. */
function newcomers(
  world: WorldView,
  audience: readonly number[],
  offered: Uint32Array,
): { fresh: number[]; marks: Uint32Array } {
  const { number, public: isPublic } = world.columns(Member)
  const words = audience.reduce((most, node) => Math.max(most, (number[node] >>> 5) + 1), offered.length)
  const marks = new Uint32Array(words)
  marks.set(offered)
  const fresh = audience.filter(node => {
    const [word, bit] = [number[node] >>> 5, 1 << (number[node] & 31)]
    if (!isPublic[node] || marks[word] & bit) return false
    marks[word] |= bit
    return true
  })
  return { fresh, marks }
}

/** `author` is never one of the audience. */
export function offer({ world }: Api, about: Post, author: number, audience: readonly number[]): void {
  const known = entityOf(world, about)
  const before = known === undefined ? newcomers(world, [author], new Uint32Array(0)).marks : world.get(known, Offered)
  const { fresh, marks } = newcomers(world, audience, before)
  if (fresh.length === 0) return
  if (known === undefined && world.count(Cascades, 'until') >= MOST_ALIVE)
    world.despawn(world.lookup(Cascades, 'until', { limit: 1 })[0])
  const waiting = known === undefined ? fresh : [...world.get(known, Waiting), ...fresh]
  const cause = world.emit(PostOffered, { ...about, audience: fresh.length })
  const cascade = Cascades({ ...about, cause, until: nowOf(world) + LIFE, moving: true })
  world.set(known ?? world.spawn(), cascade, Waiting(Int32Array.from(waiting)), Offered(marks))
}

/** Stops a post that has been taken down. */
export function withdraw(world: Transaction, about: Post): void {
  const entity = entityOf(world, about)
  if (entity !== undefined) world.despawn(entity)
}

/** One tick of a service's cascades. `react` may offer the post further, which takes effect in the next. */
export function advance({ world, now }: Api, service: string, react: (post: string, readers: number[]) => void): void {
  for (const entity of world.lookup(Cascades, 'moving', { equals: [service, true] })) {
    const cascade = world.get(entity, Cascades)
    const { post } = cascade
    if (cascade.cause.tick === world.tick) continue
    const random = world.stream(`${service} readers`)
    const [readers, waiting]: number[][] = [[], []]
    for (const node of world.get(entity, Waiting)) {
      const draw = random.next()
      if (draw < READS) readers.push(node)
      else if (draw >= READS + MISSES) waiting.push(node)
    }
    world.countWork('posts waiting', world.lists(Waiting).length[entity])
    const isRead = readers.length > 0
    const cause = isRead
      ? world.emit(PostRead, { service, post, readers: readers.length }, cascade.cause)
      : cascade.cause
    world.set(entity, Cascades({ ...cascade, cause, moving: waiting.length > 0 }), Waiting(Int32Array.from(waiting)))
    if (isRead) world.because([cause], () => react(post, readers))
  }
  for (const entity of world.lookup(Cascades, 'until', { to: now }))
    if (!world.get(entity, Cascades).moving) world.despawn(entity)
}
