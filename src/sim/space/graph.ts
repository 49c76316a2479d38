import type { ColumnStore } from '../ecs/column-store.ts'
import type { Entities } from '../ecs/entities.ts'
import { SortedList } from '../ecs/sorted-list.ts'
import { InputError } from '../errors.ts'
import { unknownName } from '../validation.ts'
import { Location } from './components.ts'
import type { GraphSpace } from './space.ts'

interface Exit {
  readonly to: string
  readonly ticks: number
}

interface Itinerary {
  /** Each place after the start, with the ticks from the one before. */
  readonly legs: readonly Exit[]
  readonly ticks: number
}

/** The quickest ways from everywhere to one place. */
type RouteTree = Map<string, { readonly ticks: number; readonly first?: Exit }>

interface Node {
  readonly index: number
  readonly capacity: number
  readonly exits: Exit[]
  readonly entrances: { readonly from: string; readonly exit: Exit }[]
  readonly occupants: Set<number>
}

/** Bounds the routing cache, in entries over all its trees. */
const MAX_CACHED = 1_000_000

function checkWhole(value: number, least: number, subject: string): number {
  if (Number.isInteger(value) && value >= least) return value
  throw new InputError(`${subject} is ${value}; expected a whole number, ${least} or more`)
}

/** Places with capacities, the routes between them, and the entities with a `Location` in each. */
export class Graph {
  readonly places: readonly string[]
  readonly #nodes = new Map<string, Node>()
  readonly #trees = new Map<string, RouteTree>()
  readonly #entities: Entities
  readonly #store: ColumnStore

  constructor({ places, routes }: GraphSpace, entities: Entities) {
    this.places = Object.keys(places)
    for (const [index, name] of this.places.entries()) {
      const limit = places[name].capacity
      const capacity = limit === undefined ? Number.POSITIVE_INFINITY : checkWhole(limit, 0, `the capacity of ${name}`)
      this.#nodes.set(name, { index, capacity, exits: [], entrances: [], occupants: new Set() })
    }
    for (const { from, to, ticks = 1, oneWay } of routes) {
      checkWhole(ticks, 1, `the travel time from ${from} to ${to}`)
      this.#connect(from, { to, ticks })
      if (!oneWay) this.#connect(to, { to: from, ticks })
    }
    this.#entities = entities
    this.#store = entities.stores.of(Location) as ColumnStore
    const { place } = this.#store.columns
    const occupants = (index: number): Set<number> => this.#node(this.places[index] ?? String(index)).occupants
    this.#store.watcher = {
      check: (id: number, value: { place?: number } | undefined): void => {
        const index = value?.place ?? place[id]
        const name = this.places[index]
        if (occupants(index).has(id) || this.hasRoom(name)) return
        throw new InputError(`${name} is full: its capacity is ${this.capacity(name)}`)
      },
      entered: id => occupants(place[id]).add(id),
      leaving: id => occupants(place[id]).delete(id),
    }
  }

  /** A place's number, as the `Location` component holds it. */
  indexOf(place: string): number {
    return this.#node(place).index
  }

  capacity(place: string): number {
    return this.#node(place).capacity
  }

  hasRoom(place: string): boolean {
    const { occupants, capacity } = this.#node(place)
    return occupants.size < capacity
  }

  exits(place: string): readonly Exit[] {
    return this.#node(place).exits
  }

  /** Ascending. */
  occupants(place: string): number[] {
    return [...this.#node(place).occupants].sort((a, b) => a - b)
  }

  /** Undefined for an entity that is in no place, such as one on a route. */
  placeOf(id: number): string | undefined {
    return this.#store.members.has(id) ? this.places[this.#store.columns.place[id]] : undefined
  }

  /** Moves an entity at once. A full place is an error. */
  put(id: number, place: string): void {
    this.#entities.set(id, [Location({ place: this.indexOf(place) })])
  }

  /** The quickest way, whoever is in the places along it, or undefined if there is none. */
  route(from: string, to: string): Itinerary | undefined {
    this.#node(from)
    const tree = this.#treeTo(to)
    const start = tree.get(from)
    if (!start) return undefined
    const legs: Exit[] = []
    for (let leg = start.first; leg; leg = tree.get(leg.to)?.first) legs.push(leg)
    return { legs, ticks: start.ticks }
  }

  /** @internal Names an entity whose `Location` column was written directly, which the places cannot follow. */
  verify(): void {
    for (const id of this.#store.members.ids()) {
      if (this.#nodes.get(this.places[this.#store.columns.place[id]])?.occupants.has(id)) continue
      throw new Error(`entity ${id} has a Location, but was moved through its column; move it with graph.put`)
    }
  }

  #node(place: string): Node {
    const node = this.#nodes.get(place)
    if (!node) throw unknownName('place', place, this.places)
    return node
  }

  #connect(from: string, exit: Exit): void {
    this.#node(from).exits.push(exit)
    this.#node(exit.to).entrances.push({ from, exit })
  }

  /** Dijkstra's algorithm, backwards from the goal. */
  #treeTo(goal: string): RouteTree {
    const cached = this.#trees.get(goal)
    if (cached) return cached
    const tree: RouteTree = new Map([[goal, { ticks: 0 }]])
    const open = new SortedList<[ticks: number, index: number]>((a, b) => a[0] - b[0] || a[1] - b[1])
    open.add([0, this.indexOf(goal)])
    for (let nearest = open.first(); nearest; nearest = open.first()) {
      open.delete(nearest)
      for (const { from, exit } of this.#node(this.places[nearest[1]]).entrances) {
        const ticks = nearest[0] + exit.ticks
        const known = tree.get(from)
        if (known && known.ticks <= ticks) continue
        if (known) open.delete([known.ticks, this.indexOf(from)])
        open.add([ticks, this.indexOf(from)])
        tree.set(from, { ticks, first: exit })
      }
    }
    if (this.#trees.size * this.places.length > MAX_CACHED) this.#trees.clear()
    this.#trees.set(goal, tree)
    return tree
  }
}
