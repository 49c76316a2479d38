// One direction of a network: for each entity, an arena list of the ids at the far ends of its links, ascending.
//
// A despawn empties the entity's own lists, but its id lingers in its neighbours' until they are next written. So each
// entity takes a rising serial number when it is first linked, and each list records the newest serial among its
// entries. An entry counts only if its entity is alive with a serial no newer, which the id's next owner cannot have.

import { type Arena, arena, component, type NumericComponent, type Transaction, type WorldView } from 'tickworld'

export type Membership = NumericComponent<{ serial: 'u32' }>

export interface AdjacencyComponents {
  readonly ends: Arena<'i32'>
  /** An entity has none while all its weights are 1. */
  readonly weights: Arena<'f64'>
  readonly newest: NumericComponent<{ serial: 'u32' }>
}

export function adjacencyComponents(name: string): AdjacencyComponents {
  return {
    ends: arena(`${name}.ends`, 'i32'),
    weights: arena(`${name}.weights`, 'f64'),
    newest: component(`${name}.newest`, { serial: 'u32' }),
  }
}

/** Room for one entity's links, which is used again for the next. */
export class LinkBuffer {
  ids: Int32Array = new Int32Array(16)
  weights: Float64Array = new Float64Array(16)

  /** Growing loses the contents. */
  reserve(count: number): void {
    if (count <= this.ids.length) return
    this.ids = new Int32Array(2 * count)
    this.weights = new Float64Array(2 * count)
  }
}

/** `id` is the entity that was asked about, and `other` is at the link's far end. */
export type LinkVisitor = (id: number, other: number, weight: number) => void

/** A number for each id. */
export type Totals = Float32Array | Float64Array

type Lists<Values> = { readonly values: Values; readonly start: Int32Array; readonly length: Int32Array }

/** Whether a list's entry still names the member that it was written for. */
function isCurrent(serial: number, newest: number): boolean {
  return serial !== 0 && serial <= newest
}

export class Adjacency {
  readonly #world: WorldView
  readonly #components: AdjacencyComponents
  readonly #ends: Lists<Int32Array>
  readonly #weights: Lists<Float64Array>
  /** By id, and 0 for an entity that is not in the network. */
  readonly #serial: ArrayLike<number>
  readonly #newest: ArrayLike<number>
  readonly #before = new LinkBuffer()
  readonly #after = new LinkBuffer()

  constructor(world: WorldView, membership: Membership, components: AdjacencyComponents) {
    this.#world = world
    this.#components = components
    this.#ends = world.lists(components.ends)
    this.#weights = world.lists(components.weights)
    this.#serial = world.columns(membership).serial
    this.#newest = world.columns(components.newest).serial
  }

  /** Copies a living entity's links into `buffer`, and returns how many there are. */
  read(id: number, buffer: LinkBuffer): number {
    const length = this.#ends.length[id]
    this.#world.countWork('links read', length)
    buffer.reserve(length)
    const { ids, weights } = buffer
    const [ends, start, newest] = [this.#ends.values, this.#ends.start[id], this.#newest[id]]
    const weighted = this.#weights.length[id] > 0
    const [stored, storedStart] = [this.#weights.values, this.#weights.start[id]]
    let count = 0
    for (let index = 0; index < length; index++) {
      const other = ends[start + index]
      if (!this.#counts(other, newest)) continue
      ids[count] = other
      weights[count++] = weighted ? stored[storedStart + index] : 1
    }
    return count
  }

  /** Reads in place, so `visitor` must not write the lists. Returns the list's length. */
  visit(id: number, visitor: LinkVisitor): number {
    const ends = this.#ends.values
    const start = this.#ends.start[id]
    const length = this.#ends.length[id]
    const newest = this.#newest[id]
    const weights = this.#weights
    const weighted = weights.length[id] > 0
    for (let index = 0; index < length && this.#world.alive(id); index++) {
      const other = ends[start + index]
      if (this.#counts(other, newest)) visitor(id, other, weighted ? weights.values[weights.start[id] + index] : 1)
    }
    return length
  }

  /**
   * Adds `amount` times each link's weight to `totals` at its far end. Returns the list's length. It calls nothing for
   * a link, so it also adds to an entity that the running system has despawned, whose values are about to go.
   */
  spread(id: number, totals: Totals, amount: number): number {
    const ends = this.#ends.values
    const start = this.#ends.start[id]
    const length = this.#ends.length[id]
    const serials = this.#serial
    const newest = this.#newest[id]
    const weights = this.#weights
    const weighted = weights.length[id] > 0
    for (let index = 0; index < length; index++) {
      const other = ends[start + index]
      if (!isCurrent(serials[other], newest)) continue
      totals[other] += weighted ? amount * weights.values[weights.start[id] + index] : amount
    }
    return length
  }

  degree(id: number): number {
    return this.read(id, this.#before)
  }

  weight(id: number, other: number): number | undefined {
    const { values, start, length } = this.#ends
    this.#world.countWork('links read', 1)
    let low = 0
    for (let high = length[id]; low < high; ) {
      const middle = (low + high) >>> 1
      if (values[start[id] + middle] < other) low = middle + 1
      else high = middle
    }
    if (low === length[id] || values[start[id] + low] !== other || !this.#counts(other, this.#newest[id])) return
    return this.#weights.length[id] > 0 ? this.#weights.values[this.#weights.start[id] + low] : 1
  }

  /** Adds links to the members `others`, which ascend. Of several to one entity, the last gives the weight. */
  add(world: Transaction, id: number, others: LinkBuffer, added: number): void {
    const known = this.read(id, this.#before)
    this.#after.reserve(known + added)
    const { ids, weights } = this.#after
    let count = 0
    for (let old = 0, fresh = 0; old < known || fresh < added; count++) {
      const takeOld = fresh === added || (old < known && this.#before.ids[old] <= others.ids[fresh])
      const source = takeOld ? this.#before : others
      const index = takeOld ? old++ : fresh++
      if (count > 0 && ids[count - 1] === source.ids[index]) count--
      ids[count] = source.ids[index]
      weights[count] = source.weights[index]
    }
    this.#write(world, id, this.#after, count)
  }

  /** The link must exist. */
  delete(world: Transaction, id: number, other: number): void {
    const count = this.read(id, this.#before)
    const { ids, weights } = this.#before
    const index = ids.indexOf(other)
    ids.copyWithin(index, index + 1, count)
    weights.copyWithin(index, index + 1, count)
    this.#write(world, id, this.#before, count - 1)
  }

  clear(world: Transaction, id: number): void {
    for (const part of Object.values(this.#components)) world.remove(id, part)
  }

  #counts(other: number, newest: number): boolean {
    return isCurrent(this.#serial[other], newest) && this.#world.alive(other)
  }

  #write(world: Transaction, id: number, { ids, weights }: LinkBuffer, count: number): void {
    const components = this.#components
    world.countWork('links written', count)
    let [serial, weighted] = [0, false]
    for (let index = 0; index < count; index++) {
      serial = Math.max(serial, this.#serial[ids[index]])
      weighted ||= weights[index] !== 1
    }
    world.set(id, components.ends(ids.subarray(0, count)))
    if (serial !== this.#newest[id]) world.set(id, components.newest({ serial }))
    if (weighted) world.set(id, components.weights(weights.subarray(0, count)))
    else if (this.#weights.length[id] > 0) world.remove(id, components.weights)
  }
}
