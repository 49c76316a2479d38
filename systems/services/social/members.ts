// Who is on the social services. Each member is an entity, which networks link: a person's own record, or one of the
// crowd, who are no more than numbers and so can be a hundred thousand.

import { arena, component, type Ids, type Transaction, type WorldView } from 'tickworld'
import * as z from 'zod'
import { scramble } from '../kit/hash.ts'
import { type Api, failure, HOUSE, People, type Person, personCalled } from '../kit/index.ts'
import { randomName } from '../kit/names.ts'

/**
 * `number` counts all members from 1, and `place` the crowd alone: a person's is 0. The `public` react of their own
 * accord. What the `known` do is always written down, and the rest are counted and sampled.
 */
export const Member = component('social.Member', { number: 'u32', place: 'u32', public: 'u8', known: 'u8' })
/** The crowd's entities by place, kept on the organisation's. */
const Crowd = arena('social.Crowd', 'i32')

export const CrowdSize = z.int().min(0).max(1_000_000)
export const Handle = z.string().regex(/^[a-z\d][\w-]{0,38}$/i, 'expected up to 39 letters, digits, "_" or "-"')
/** The crowd of a world that draws its history. */
export const USUAL_CROWD = 300

export function nodeOf(world: WorldView, person: string): number {
  return People.entityOf(world, person) as number
}

/** Gives the person's entity. The staff and actors speak for themselves, and everyone else is of the public. */
export function join(world: Transaction, { id, kind, actor }: Person): number {
  const node = nodeOf(world, id)
  const isPublic = kind !== 'staff' && actor === null
  if (!world.has(node, Member))
    world.set(node, Member({ number: world.nextNumber(Member.name), public: Number(isPublic), known: 1 }))
  return node
}

/** The crowd's entities by place. It is a view, which holds only until the crowd grows. */
export function crowdOf(world: WorldView): Ids {
  const { values, start, length } = world.lists(Crowd)
  const house = nodeOf(world, HOUSE)
  return values.subarray(start[house], start[house] + length[house])
}

/** Makes the crowd at least so large. Every service has the same one. */
export function gather(world: Transaction, size: number): Ids {
  const before = crowdOf(world)
  if (size <= before.length) return before
  if (size >= world.capacity)
    throw failure('invalid', `a crowd of ${size} does not fit in the world, whose capacity is ${world.capacity}`)
  const crowd = new Int32Array(size)
  crowd.set(before)
  for (let at = before.length; at < size; at++)
    crowd[at] = world.spawn(Member({ number: world.nextNumber(Member.name), place: at + 1, public: 1 }))
  world.set(nodeOf(world, HOUSE), Crowd(crowd))
  return crowdOf(world)
}

/** Follows from the place alone. The handle, such as `AdaB_12`, ends in it. */
export function namesAt(place: number): { name: string; handle: string } {
  let bits = place
  const name = randomName({
    pick(items) {
      bits = scramble(bits + 1)
      return items[bits % items.length]
    },
  })
  return { name, handle: `${name.replace(/ (.).*/, '$1')}_${place}` }
}

/** The one of the crowd with this handle, in any case. */
export function crowdCalled(world: WorldView, handle: string): number | undefined {
  const place = Number(/_(\d{1,7})$/.exec(handle)?.[1])
  const node = crowdOf(world)[place - 1]
  return node !== undefined && namesAt(place).handle.toLowerCase() === handle.toLowerCase() ? node : undefined
}

/** The world acting in a member's name. */
export function actingAs(api: Api, node: number): Api {
  const place = api.world.columns(Member).place[node]
  return api.as(place > 0 ? { id: namesAt(place).handle } : People.stored(api.world, node).row)
}

/** Who a seed says wrote something: by default whoever does it. A name that nobody has becomes one of the public. */
export function authorCalled(api: Api, handle: string | undefined, name = handle): Person {
  if (handle === undefined) return api.me
  return personCalled(api.world, handle) ?? api.addPerson({ name, handle, kind: 'public' })
}

/** Those in whose names a history may be drawn: some of the crowd, and of the customers. */
export function voicesOf(world: WorldView): number[] {
  const people = People.list(world, { index: 'kind', equals: 'customer', limit: USUAL_CROWD })
  const free = people.filter(({ actor }) => actor === null)
  return [...crowdOf(world).slice(0, USUAL_CROWD), ...free.map(({ id }) => nodeOf(world, id))]
}
