import { InputError, type WorldView } from 'tickworld'
import {
  Adjacency,
  type AdjacencyComponents,
  LinkBuffer,
  type LinkVisitor,
  type Membership,
  type Totals,
} from './adjacency.ts'

/** `out` follows links from an entity, and `in` those to it. In an undirected network they are the same. */
export type LinkDirection = 'out' | 'in'

export interface NetworkParts {
  readonly name: string
  readonly membership: Membership
  readonly outward: AdjacencyComponents
  /** Only in a directed network. */
  readonly inward: AdjacencyComponents | undefined
}

/** Links as columns: link `n` runs from `from[n]` to `to[n]`. */
export interface LinkColumns {
  readonly from: ArrayLike<number>
  readonly to: ArrayLike<number>
  /** 1 for every link if left out. */
  readonly weight?: ArrayLike<number>
}

/** False for an entity that the running system has despawned, and an error for any other that is not alive. */
export function isPresent(world: WorldView, id: number): boolean {
  if (world.alive(id)) return true
  // Throws the core's own error, which tells a handle from an id.
  world.handle(id)
  return false
}

function checkIds(method: string, ids: ArrayLike<number>): void {
  if (typeof ids?.length !== 'number') throw new InputError(`${method} was given ${ids}; expected a list of ids`)
}

/** One simulation's links in a network, to read. */
export class LinksView {
  readonly directed: boolean
  protected readonly outward: Adjacency
  /** The same as `outward` in an undirected network. */
  protected readonly inward: Adjacency
  /** How many calls of `forEach` are under way. */
  protected visits = 0
  readonly #world: WorldView
  readonly #buffer = new LinkBuffer()

  constructor(world: WorldView, { membership, outward, inward }: NetworkParts) {
    this.#world = world
    this.directed = inward !== undefined
    this.outward = new Adjacency(world, membership, outward)
    this.inward = inward ? new Adjacency(world, membership, inward) : this.outward
  }

  linked(from: number, to: number): boolean {
    return this.weight(from, to) !== undefined
  }

  /** Undefined if there is no such link. */
  weight(from: number, to: number): number | undefined {
    const toIsPresent = isPresent(this.#world, to)
    return isPresent(this.#world, from) && toIsPresent ? this.outward.weight(from, to) : undefined
  }

  degree(id: number, direction: LinkDirection = 'out'): number {
    const adjacency = this.#along(direction)
    return isPresent(this.#world, id) ? adjacency.degree(id) : 0
  }

  /** A new list, ascending. */
  neighbours(id: number, direction: LinkDirection = 'out'): number[] {
    const adjacency = this.#along(direction)
    const count = isPresent(this.#world, id) ? adjacency.read(id, this.#buffer) : 0
    const found: number[] = []
    for (let index = 0; index < count; index++) found.push(this.#buffer.ids[index])
    return found
  }

  /**
   * Visits the links of each of `ids` in turn, by ascending far end. `visit` may despawn, and a link that has gone with
   * an entity is skipped. It may not otherwise change this network.
   */
  forEach(ids: ArrayLike<number>, visit: LinkVisitor, direction: LinkDirection = 'out'): void {
    const adjacency = this.#along(direction)
    checkIds('forEach', ids)
    let read = 0
    this.visits++
    try {
      for (let index = 0; index < ids.length; index++) {
        if (isPresent(this.#world, ids[index])) read += adjacency.visit(ids[index], visit)
      }
    } finally {
      this.visits--
      this.#world.countWork('links read', read)
    }
  }

  /** For each link of each of `ids`, adds `amount` times its weight to `column` at the far end. No transaction can undo it. */
  spread(ids: ArrayLike<number>, column: Totals, amount: number, direction: LinkDirection = 'out'): void {
    const adjacency = this.#along(direction)
    checkIds('spread', ids)
    if (!(column instanceof Float32Array || column instanceof Float64Array) || column.length <= this.#world.capacity)
      throw new InputError('spread needs an f32 or f64 column, indexed by id, as from world.columns')
    if (!Number.isFinite(amount)) throw new InputError(`the amount to spread is ${amount}; expected a finite number`)
    let read = 0
    for (let index = 0; index < ids.length; index++)
      if (isPresent(this.#world, ids[index])) read += adjacency.spread(ids[index], column, amount)
    this.#world.countWork('links read', read)
  }

  count(): number {
    let count = 0
    this.#visitAll(() => count++)
    return count
  }

  /** Every link, in order of `from` and then `to`. An undirected one comes once, from its lower id. */
  all(): { from: Int32Array; to: Int32Array; weight: Float64Array } {
    const count = this.count()
    const links = { from: new Int32Array(count), to: new Int32Array(count), weight: new Float64Array(count) }
    let next = 0
    this.#visitAll((from, to, weight) => {
      links.from[next] = from
      links.to[next] = to
      links.weight[next++] = weight
    })
    return links
  }

  // Not by `visit`, which is fastest while it has met few visitors, nor a query, which would miss new members.
  #visitAll(visit: LinkVisitor): void {
    const buffer = this.#buffer
    for (let from = 1, last = this.#world.capacity; from <= last; from++) {
      const count = this.#world.alive(from) ? this.outward.read(from, buffer) : 0
      for (let index = 0; index < count; index++)
        if (this.directed || from <= buffer.ids[index]) visit(from, buffer.ids[index], buffer.weights[index])
    }
  }

  #along(direction: LinkDirection): Adjacency {
    if (direction === 'out') return this.outward
    if (direction === 'in') return this.inward
    throw new InputError(`a link's direction is ${direction}; expected 'out' or 'in'`)
  }
}
