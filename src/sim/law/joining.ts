// Coming in from outside: as a new entity, in the body of one of the crowd, or in the place of an actor.

import * as z from 'zod'
import { not } from '../ecs/queries.ts'
import { InputError } from '../errors.ts'
import { Position } from '../space/components.ts'
import type { Transaction } from '../world.ts'
import { type Actor, ActorRecord, Identity } from './actors.ts'
import { LawEvents } from './events.ts'
import type { Parts } from './parts.ts'
import type { LawSettings } from './settings.ts'

export const Join = z.object({
  ...Identity.omit({ origin: true }).shape,
  role: z.string().max(200).optional(),
  scripted: z.boolean().default(false),
  /** True takes the actor of this name, or if there is none, one of the crowd. A handle says which of the crowd. */
  takeOver: z.union([z.boolean(), z.int()]).optional(),
})
type Join = z.output<typeof Join>

function standSomewhere(world: Transaction, { id }: Actor): void {
  if (world.space === 'grid') {
    const { x, y } = world.grid.randomCell()
    world.set(id, Position({ x: x + 0.5, y: y + 0.5 }))
  } else if (world.space === 'graph') {
    const place = world.graph.places.find(name => world.graph.hasRoom(name))
    if (place === undefined) throw new InputError('every place is full')
    world.graph.put(id, place)
  }
}

function oneOfTheCrowd(world: Transaction, { crowd }: LawSettings, { name, takeOver }: Join): number {
  if (!crowd)
    throw new InputError(`there is no actor ${JSON.stringify(name)}, and this world has no crowd to take over`)
  if (typeof takeOver !== 'number') {
    const free = world.query(crowd, not(ActorRecord))
    if (free.length === 0) throw new InputError('all of the crowd are taken')
    return world.random.pick(free)
  }
  const id = world.resolve(takeOver)
  if (id !== undefined && world.has(id, crowd) && !world.has(id, ActorRecord)) return id
  throw new InputError(`${takeOver} is not the handle of one of the crowd who is free`)
}

/** A name gives no rights: the joiner must be due the actor's role, and a master to replace a master. */
function takeThePlaceOf(world: Transaction, { realm, roster }: Parts, { id, ...actor }: Actor, joiner: Join): Actor {
  if (actor.origin) throw new InputError(`${actor.name} is already driven from outside`)
  if ((joiner.role ?? world.law.roleFor(joiner)) !== actor.role || (actor.master && !joiner.master))
    throw new InputError(`${actor.name} has a role that this joiner may not take`)
  world.set(id, ActorRecord({ ...actor, scripted: false, origin: actor.scripted ? 'script' : 'vacancy' }))
  realm.emit(LawEvents.joined, { actor: actor.name, role: actor.role, entity: world.handle(id) })
  return roster.get(id)
}

export function join(world: Transaction, parts: Parts, settings: LawSettings, joiner: Join): Actor {
  const { takeOver = false, ...newcomer } = joiner
  if (takeOver === false) return world.law.embody({ ...newcomer, origin: 'outside' }, settings.onJoin ?? standSomewhere)
  const present = takeOver === true ? parts.roster.find(joiner.name) : undefined
  if (present) {
    const actor = takeThePlaceOf(world, parts, present, joiner)
    parts.tasks.interrupt(actor, `${actor.name} was taken over`)
    return actor
  }
  const entity = oneOfTheCrowd(world, settings, joiner)
  return world.law.embody({ ...newcomer, entity, origin: 'crowd' }, settings.onTakeOver ?? ((): void => {}))
}

/** Whoever was taken over goes back to what it was. Any other is despawned. */
export function leave(world: Transaction, { realm, tasks, budgets }: Parts, settings: LawSettings, actor: Actor): void {
  const { id, origin, ...identity } = actor
  if (origin === 'script' || origin === 'vacancy') {
    tasks.interrupt(actor, `${actor.name} left`)
    world.set(id, ActorRecord({ ...identity, scripted: origin === 'script' }))
    realm.emit(LawEvents.left, { actor: actor.name })
    return
  }
  budgets.close(actor)
  settings.onLeave?.(world, actor)
  if (!world.alive(id)) return
  world.law.dismiss(actor)
  if (origin !== 'crowd') world.despawn(id)
}
