// Actors, joiners and objects, and where each stands.

import { Attributes, Body as Disc, Sight, Stepper, Usable, Walker } from '../../../systems/index.ts'
import type { Quantities } from '../../../systems/variables/variables.ts'
import {
  type Actor,
  Cell,
  derived,
  InputError,
  type Point,
  Position,
  type Transaction,
  unknownName,
} from '../../sim/index.ts'
import type { Path } from './issues.ts'
import { MAX_ACTORS } from './limits.ts'
import type { Body, Where, WorldFile } from './schema.ts'
import type { Source } from './source.ts'
import { quantitiesOf } from './state.ts'
import { perceptionRadius } from './systems.ts'

type Embody = (world: Transaction, id: number, nth: number) => void

/** Two of this size pass each other in a corridor of two cells with room to spare. */
const BODY_RADIUS = 0.4

/** By name, so that a large group does not search them all for each of its members. */
const marksOf = derived(({ grid }) => {
  const marks = new Map<string | undefined, Point[]>()
  for (const { name } of grid.spawns) marks.set(name, [])
  for (const mark of grid.spawns) marks.get(mark.name)?.push(mark)
  return marks
})

/** The `nth` of a group takes the `nth` mark of its name. With `alone`, a drawn cell has nobody in it. */
function cellAt(world: Transaction, at: Where | undefined, nth: number, alone: boolean): Point {
  const { grid } = world
  if (typeof at === 'object') {
    if (at.x < grid.width && at.y < grid.height) return at
    throw new InputError(`x ${at.x}, y ${at.y} is beyond the ${grid.width}x${grid.height} map`)
  }
  const marks = marksOf(world).get(at)
  if (marks) return marks[nth % marks.length]
  if (at !== undefined && !grid.places.addresses.includes(at))
    throw unknownName('place or mark', at, [
      ...new Set([...grid.places.addresses, ...grid.spawns.map(({ name }) => name)]),
    ])
  return alone ? grid.randomEmptyCell(at) : grid.randomCell(at)
}

function putInGraph({ graph }: Transaction, id: number, at: Where | undefined): void {
  if (typeof at === 'object') throw new InputError('this world has no map; expected the name of a place')
  const place = at ?? graph.places.find(name => graph.hasRoom(name))
  if (place === undefined) throw new InputError('every place is full')
  if (!graph.hasRoom(place)) throw new InputError(`${place} is full`)
  graph.put(id, place)
}

export class Cast {
  /** By the name in the file: one actor, or a numbered group. */
  readonly groups = new Map<string, readonly string[]>()
  readonly groupOf = new Map<string, string>()
  readonly size: number
  readonly #file: WorldFile
  readonly #source: Source
  readonly #space: string
  readonly #systems: readonly string[]
  readonly #attributes: Quantities
  readonly #bodies: readonly Embody[]
  readonly #joiner: Embody

  constructor(file: WorldFile, source: Source, space: string, systems: readonly string[]) {
    const { actors = [], objects = [], joiners = {} } = file
    this.#file = file
    this.#source = source
    this.#space = space
    this.#systems = systems
    this.#attributes = quantitiesOf(file.attributes, {}, source, ['attributes'])
    this.size = this.#nameActors() + objects.length
    this.#bodies = actors.map((actor, index) => this.#embodiment(actor, ['actors', index]))
    this.#joiner = this.#embodiment(joiners, ['joiners'])
    for (const [index, { at }] of objects.entries()) {
      if (space === 'none') this.#checkNowhere(at, ['objects', index])
      else if (at === undefined) source.refuse(['objects', index], 'it needs `at`: where it stands')
    }
  }

  enter(world: Transaction): void {
    const { actors = [], objects = [], joiners } = this.#file
    const source = this.#source
    if (joiners?.at !== undefined) source.at(['joiners', 'at'], () => this.#checkPlace(world, joiners.at as Where))
    for (const [index, { at, ...object }] of objects.entries())
      source.at(['objects', index, 'at'], () => this.#standObject(world, world.spawn(Usable(object)), at))
    for (const [index, { name: group, role, profile, master, scripted, budget }] of actors.entries()) {
      for (const [nth, name] of (this.groups.get(group) ?? []).entries()) {
        const entity = world.spawn()
        source.at(['actors', index, 'at'], () => this.#bodies[index](world, entity, nth))
        source.at(['actors', index], () => world.law.admit({ entity, name, role, profile, master, scripted, budget }))
      }
    }
  }

  /** One that is `placed` already is moved only if the file says where joiners start. */
  welcome(world: Transaction, { id }: Actor, placed: boolean): void {
    const stays = placed && this.#file.joiners?.at === undefined ? { ...world.get(id, Position) } : undefined
    this.#joiner(world, id, world.nextNumber('cast.joiner') - 1)
    if (stays) world.set(id, Position(stays))
  }

  #nameActors(): number {
    const taken = this.groupOf
    for (const [index, { name, count }] of (this.#file.actors ?? []).entries()) {
      if (taken.size + (count ?? 1) > MAX_ACTORS)
        this.#source.refuse(['actors', index, 'count'], `a file may have at most ${MAX_ACTORS} actors`)
      const names = count === undefined ? [name] : Array.from({ length: count }, (_, nth) => `${name}-${nth + 1}`)
      const twice = this.groups.has(name) ? name : names.find(other => taken.has(other))
      if (twice) this.#source.refuse(['actors', index, 'name'], `two actors are named ${JSON.stringify(twice)}`)
      for (const other of names) taken.set(other, name)
      this.groups.set(name, names)
    }
    return taken.size
  }

  #checkNowhere(at: Where | undefined, path: Path): void {
    if (at !== undefined) this.#source.refuse([...path, 'at'], 'this world has no map and no places')
  }

  /** Now, and not when the first joiner is turned away for it. */
  #checkPlace(world: Transaction, at: Where): void {
    if (world.space === 'grid') cellAt(world, at, 0, false)
    else if (typeof at === 'string') world.graph.indexOf(at)
    else throw new InputError('this world has no map; expected the name of a place')
  }

  #standObject(world: Transaction, id: number, at: Where | undefined): void {
    if (world.space === 'graph') putInGraph(world, id, at)
    if (world.space !== 'grid') return
    const { x, y } = cellAt(world, at, 0, false)
    world.set(id, Position({ x: x + 0.5, y: y + 0.5 }))
  }

  #embodiment(body: Body, path: Path): Embody {
    const { at, speed, sight } = body
    const attributes = quantitiesOf(body.attributes, this.#attributes, this.#source, [...path, 'attributes'])
    if (this.#space === 'none') this.#checkNowhere(at, path)
    for (const key of ['speed', 'sight'] as const)
      if (this.#space !== 'grid' && body[key] !== undefined)
        this.#source.refuse([...path, key], 'this is for a world with a map')
    const radius = perceptionRadius(this.#file)
    if (sight !== undefined && sight > radius)
      this.#source.refuse(
        [...path, 'sight'],
        `found ${sight}, but perception's radius is ${radius}; list { perception: { radius: ${sight} } } in systems`,
      )
    const steps = this.#systems.includes('stepping')
    const collides = !steps && this.#systems.includes('physics')
    return (world, id, nth) => {
      if (Object.keys(attributes).length > 0) world.set(id, Attributes(attributes))
      if (world.space === 'graph') putInGraph(world, id, at)
      if (world.space !== 'grid') return
      const { x, y } = cellAt(world, at, nth, steps)
      if (world.grid.isWall(x, y)) throw new InputError(`x ${x}, y ${y} is a wall`)
      if (steps && !world.grid.isEmpty(x, y))
        throw new InputError(`x ${x}, y ${y} is taken, and stepping allows one to a cell`)
      if (steps) world.set(id, Cell({ x, y }), Stepper)
      else world.set(id, Position({ x: x + 0.5, y: y + 0.5 }))
      if (collides) world.set(id, Disc({ radius: BODY_RADIUS }))
      if (speed !== undefined) world.set(id, Walker({ speed }))
      if (sight !== undefined) world.set(id, Sight({ radius: sight }))
    }
  }
}
