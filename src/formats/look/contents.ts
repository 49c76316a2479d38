// What the names in a look stand for in one simulation.

import type { WorldDefinition } from '../../sim/definition.ts'
import type { Component } from '../../sim/ecs/component.ts'
import { InputError } from '../../sim/errors.ts'
import type { Layer } from '../../sim/layers.ts'
import type { Resource } from '../../sim/resources.ts'
import type { Simulation } from '../../sim/simulation.ts'
import { Cell, Intent, Location, Position } from '../../sim/space/components.ts'
import { nearestName, unknownName } from '../../sim/validation.ts'
import type { WorldView } from '../../sim/world.ts'

type Item = Component | Layer | Resource
type Kind = Item['kind']

/** An entity's value, or undefined if it has none. */
export type Reader = (id: number) => unknown
interface Value {
  readonly component?: Component
  readonly read: Reader
}

const COMPONENTS: readonly Kind[] = ['numeric', 'document', 'arena', 'relation']
const NETWORK_ENDS = /\.(both|out)\.ends$/

function descend(value: unknown, keys: readonly string[]): unknown {
  return keys.reduce((part, key) => (Object.hasOwn(Object(part), key) ? Object(part)[key] : undefined), value)
}

function isFilled(value: unknown): boolean {
  return value !== null && (typeof value !== 'object' || Object.keys(value).length > 0)
}

function unlisted(kind: string, name: string, known: readonly string[]): InputError {
  const advice = nearestName(name, known) ? '' : '. A look names only what the world or a system lists in `components`'
  return new InputError(unknownName(kind, name, known).message + advice)
}

/** Each lookup throws an `InputError` that suggests the nearest name. */
export class Contents {
  readonly world: WorldView
  readonly items: readonly Item[]

  /** `others` are what the simulation uses, though nothing lists them. */
  constructor(definition: WorldDefinition, { world, systems }: Simulation, others: readonly Item[] = []) {
    const spatial = [Position, Intent, ...{ grid: [Cell], graph: [Location], none: [] }[world.space]]
    const listed = [definition, ...systems].flatMap(({ components = [] }) => components)
    this.world = world
    this.items = [...new Set([...spatial, ...listed, ...others])]
  }

  all<Of extends Kind>(...kinds: Of[]): Extract<Item, { kind: Of }>[] {
    return this.items.filter(item => kinds.includes(item.kind as Of)) as Extract<Item, { kind: Of }>[]
  }

  find<Of extends Kind>(name: string, ...kinds: Of[]): Extract<Item, { kind: Of }> | undefined {
    return this.all(...kinds).find(item => item.name === name)
  }

  component(name: string): Component {
    return this.#get('component', name, ...COMPONENTS) as Component
  }

  /** Reads an arena's list. */
  list(name: string): (id: number) => ArrayLike<number> {
    const arena = this.#get('arena', name, 'arena')
    return id => (this.world.has(id, arena) ? this.world.get(id, arena) : [])
  }

  /** `Component.field`, a path into a document, or `id`. */
  value(path: string): Value {
    if (path === 'id') return { read: id => id }
    const { world } = this
    const [owner, keys] = this.#split('component', path, 'numeric', 'document')
    if (owner.kind === 'document')
      return { component: owner, read: id => (world.has(id, owner) ? descend(world.get(id, owner), keys) : undefined) }
    const fields = Object.keys(owner.fields)
    const field = keys.join('.')
    if (!fields.includes(field)) throw unknownName(`field of ${owner.name}`, field, fields)
    const column = world.columns(owner)[field]
    return { component: owner, read: id => column[id] }
  }

  /** Refuses a path into a document that no holder has. What is still null or empty in all of them cannot be judged. */
  checkPath(path: string): void {
    const { component } = this.value(path)
    if (component?.kind !== 'document') return
    const [, keys] = this.#split('component', path, 'numeric', 'document')
    let parts: unknown[] = Array.from(this.world.query(component), id => this.world.get(id, component))
    for (const [depth, key] of keys.entries()) {
      const filled = parts.filter(isFilled)
      parts = filled.map(part => descend(part, [key])).filter(part => part !== undefined)
      if (parts.length > 0 || filled.length === 0) continue
      const known = new Set(filled.flatMap(part => (typeof part === 'object' ? Object.keys(Object(part)) : [])))
      throw unknownName(`key of ${[component.name, ...keys.slice(0, depth)].join('.')}`, key, [...known])
    }
  }

  /** A layer's values, or the cells that a resource lists. */
  layer(name: string): { readonly values: ArrayLike<number> } | { readonly cells: readonly number[] } {
    const { world } = this
    if (world.space !== 'grid') throw new InputError('only a world with a grid has layers')
    if (this.find(name, 'layer') || !name.includes('.'))
      return { values: world.layer(this.#get('layer', name, 'layer')) }
    const [resource, keys] = this.#split('resource', name, 'resource')
    const cells = descend(world.resource(resource), keys)
    if (!Array.isArray(cells)) throw new InputError(`${name} is not a list of cells`)
    return { cells }
  }

  networks(): string[] {
    return this.all('arena').flatMap(({ name }) => (NETWORK_ENDS.test(name) ? name.replace(NETWORK_ENDS, '') : []))
  }

  checkNetwork(name: string): void {
    const known = [...this.networks(), ...this.all('relation').map(relation => relation.name)]
    if (!known.includes(name)) throw unlisted('network or relation', name, known)
  }

  #get<Of extends Kind>(what: string, name: string, ...kinds: Of[]): Extract<Item, { kind: Of }> {
    const found = this.find(name, ...kinds)
    if (found) return found
    const known = this.all(...kinds).map(item => item.name)
    throw unlisted(what, name, known)
  }

  /** A name may hold dots too, so the longest that fits is meant. */
  #split<Of extends Kind>(what: string, path: string, ...kinds: Of[]): [Extract<Item, { kind: Of }>, string[]] {
    const keys = path.split('.')
    let length = keys.length
    while (length > 1 && !this.find(keys.slice(0, length).join('.'), ...kinds)) length--
    return [this.#get(what, keys.slice(0, length).join('.'), ...kinds), keys.slice(length)]
  }
}
