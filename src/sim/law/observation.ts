import { InputError } from '../errors.ts'
import type { EventId } from '../events.ts'
import { frozen } from '../plain.ts'
import { Position } from '../space/components.ts'
import { unknownName } from '../validation.ts'
import type { WorldView } from '../world.ts'
import type { Action, Sections } from './action.ts'
import type { Actor } from './actors.ts'
import type { Balances } from './budgets.ts'
import type { Hold } from './holds.ts'
import type { Inbox } from './inbox.ts'
import type { Parts } from './parts.ts'
import type { LawHost } from './realm.ts'

export interface Status {
  readonly name: string
  readonly role: string
  readonly profile: Actor['profile']
  /** On a grid. */
  readonly position?: { readonly x: number; readonly y: number }
  /** The action that it is in the middle of. */
  readonly doing?: { readonly action: string; readonly input: unknown; readonly since: number; readonly of: EventId }
  readonly budget: Balances
  readonly sharedBudget?: Balances
  readonly stats: Readonly<Record<string, number>>
}

/** All that one actor may know. */
export interface Observation extends Inbox {
  readonly tick: number
  readonly time: string
  readonly status: Status
  /** In a graph, also who else is there and the ways out. */
  readonly place?: {
    readonly name: string
    readonly others?: readonly string[]
    readonly exits?: readonly { readonly to: string; readonly ticks: number }[]
  }
  /** Those that the law shares. */
  readonly metrics?: Readonly<Record<string, unknown>>
  /** Those that it asked for, or may decide. */
  readonly holds: readonly Hold[]
  readonly [section: string]: unknown
}

/** What every actor is told, which no section may replace and no role may hide. */
const FIXED = ['tick', 'time', 'status', 'holds', 'messages', 'alerts', 'endings']

function positionOf(world: WorldView, { id }: Actor): Status['position'] {
  return world.space === 'grid' && world.has(id, Position) ? world.get(id, Position) : undefined
}

function place(world: WorldView, actor: Actor): Observation['place'] {
  const position = positionOf(world, actor)
  const address = position && world.grid.places.at(position.x, position.y)
  if (address) return { name: address }
  const name = world.space === 'graph' ? world.graph.placeOf(actor.id) : undefined
  if (name === undefined) return undefined
  const others = world.graph.occupants(name).flatMap(id => (id === actor.id ? [] : (world.law.actor(id)?.name ?? [])))
  return { name, others, exits: world.graph.exits(name) }
}

/** The core's parts, then those that actions bring, then the world's own, each replacing any earlier of its name. */
export function sectionsOf(
  { metrics, params }: LawHost,
  actions: readonly Action[],
  shared: readonly string[] | 'all',
  own: Sections,
): Sections {
  const names = shared === 'all' ? Object.keys(metrics) : shared
  for (const name of names)
    if (!Object.hasOwn(metrics, name)) throw unknownName('shared metric', name, Object.keys(metrics))
  const sections: Sections = Object.assign(
    {
      place,
      metrics: (world: WorldView) => Object.fromEntries(names.map(name => [name, metrics[name](world, params)])),
    },
    ...actions.map(({ observation }) => observation),
    own,
  )
  const taken = FIXED.find(name => Object.hasOwn(sections, name))
  if (taken) throw new InputError(`every observation has its own ${taken}; give the world's part another name`)
  return sections
}

export function statusOf({ realm, budgets, roster, tasks }: Parts, actor: Actor): Status {
  const task = tasks.of(actor)
  const sharedBudget = budgets.balances(actor, true)
  return {
    name: actor.name,
    role: actor.role,
    profile: actor.profile,
    position: positionOf(realm.world, actor),
    doing: task && { action: task.action, input: task.input, since: task.since, of: task.of },
    budget: budgets.balances(actor, false),
    sharedBudget: Object.keys(sharedBudget).length > 0 ? sharedBudget : undefined,
    stats: roster.stats(actor),
  }
}

export function sectionOf({ realm, sections, visibility }: Parts, actor: Actor, name: string): unknown {
  if (!Object.hasOwn(sections, name)) throw unknownName('part of an observation', name, Object.keys(sections))
  return realm.watching(() => {
    const value = sections[name](realm.world, actor)
    return value === undefined ? undefined : visibility.filter(actor, name, value)
  })
}

/** Messages, alerts and endings are those from tick `since` on. */
export function observe(parts: Parts, actor: Actor, since: number): Observation {
  const { realm, sections, inboxes, holds } = parts
  const { world } = realm
  return realm.unrecorded(() => {
    const observation: Record<string, unknown> = {
      tick: world.tick,
      time: realm.time.text,
      status: statusOf(parts, actor),
    }
    for (const name of Object.keys(sections)) observation[name] = sectionOf(parts, actor, name)
    observation.holds = holds.list(actor)
    for (const [list, items] of Object.entries(inboxes.of(actor)))
      observation[list] = items.filter(({ tick }) => tick >= since)
    return frozen(observation, 'the observation') as Observation
  })
}
