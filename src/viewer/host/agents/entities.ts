// Reads entities by their components' names. Asking a world about a component that it lacks would claim the name and
// take memory, so everything here looks before it asks.

import { Usable } from '../../../../systems/actions/objects.ts'
import type { Component } from '../../../sim/ecs/component.ts'
import type { Store } from '../../../sim/ecs/store.ts'
import type { Actor, Simulation, WorldView } from '../../../sim/index.ts'
import { Position } from '../../../sim/index.ts'
import { ActorRecord } from '../../../sim/law/actors.ts'
import { compareText } from '../../../sim/plain.ts'
import { clip } from './bounded.ts'

export interface EntityLink {
  readonly handle: number
  /** Absent if no entity has the handle at this tick. */
  readonly name?: string
}

/** Built-in components that say how an entity moves and sees, and not what it is. */
const MECHANICAL = new Set(
  'Position Cell Location Intent Steered Velocity Body Kinematic physics.Avoidance Stepper Walker navigation.Route navigation.Traveller Sight ViewCone'.split(
    ' ',
  ),
)

/** Tags and documents come first, since they most often say what an entity is. */
function rank({ name, shape }: Store): number {
  if (MECHANICAL.has(name)) return 3
  if (shape.kind === 'numeric') return Object.keys(shape.fields).length === 0 ? 0 : 1
  return shape.kind === 'document' ? 0 : 2
}

/** A world's entities at one tick. */
export class Entities {
  readonly world: WorldView
  /** Those with members, the most telling first. */
  readonly stores: readonly Store[]

  constructor(simulation: Simulation) {
    this.world = simulation.world
    this.stores = [...simulation.contents.stores]
      .filter(({ members }) => members.size > 0)
      .sort((a, b) => rank(a) - rank(b) || compareText(a.name, b.name))
  }

  named(name: string): Store | undefined {
    return this.stores.find(store => store.name === name)
  }

  /** False for a world's own component of the same name. */
  has(id: number, component: Component): boolean {
    return this.stores.some(({ definition, members }) => definition === component && members.has(id))
  }

  actor(id: number): Actor | undefined {
    return this.has(id, ActorRecord) ? this.world.law.actor(id) : undefined
  }

  name(id: number): string {
    if (this.has(id, Usable)) return clip(this.world.get(id, Usable).name, 100)
    const kind = this.stores.find(({ members }) => members.has(id))
    return this.actor(id)?.name ?? `${!kind || MECHANICAL.has(kind.name) ? 'Entity' : kind.name} ${id}`
  }

  link(handle: number): EntityLink {
    const id = this.world.resolve(handle)
    return { handle, name: id === undefined ? undefined : this.name(id) }
  }

  linkTo(id: number): EntityLink {
    return { handle: this.world.handle(id), name: this.name(id) }
  }

  position(id: number): { x: number; y: number } | undefined {
    return this.has(id, Position) ? this.world.get(id, Position) : undefined
  }

  place(id: number): string | undefined {
    const { world } = this
    if (world.space === 'graph') return world.graph.placeOf(id)
    const position = world.space === 'grid' ? this.position(id) : undefined
    return position && world.grid.places.at(position.x, position.y)
  }
}

/** A place on a grid has an address such as `cafe:kitchen:stove`. */
export function placeLabel(address: string): string {
  return clip(address, 200).replaceAll(':', ' › ')
}
