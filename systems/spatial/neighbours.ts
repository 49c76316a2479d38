import { checkKeys, derived, type Frozen, InputError, type Point, Position, type WorldView } from 'tickworld'
import { checkAllHave, checkDistance, checkDistinct, checkHas, checkPoint } from './checks.ts'
import { present } from './present.ts'
import { Search } from './search.ts'

export interface NeighbourOptions {
  /** Whom to look for. By default the entities look for each other. */
  readonly among?: ArrayLike<number>
  /** Keeps only this many for each entity, nearest first and then by id. */
  readonly nearest?: number
}

/** Lists of neighbours, by where they stood at the search. Nobody is its own, and no call finds the despawned. */
export interface Neighbours {
  /** Every list, end to end. An entity's runs from `start[id]` up to `end[id]`: read it so to allocate nothing. */
  readonly ids: Frozen<Int32Array>
  readonly start: Frozen<Int32Array>
  readonly end: Frozen<Int32Array>
  /** One entity's list, which is empty if it was not asked about. */
  of(id: number): Frozen<Int32Array>
  /** Those within any radius of any point or entity, ascending. */
  around(centre: Point | number, radius: number): Int32Array
  /** The `count` nearest to any point or entity, nearest first and then by id. */
  nearest(centre: Point | number, count?: number, within?: number): Int32Array
}

type NeighbourSearch = (
  world: WorldView,
  ids: ArrayLike<number>,
  radius: number,
  options?: NeighbourOptions,
) => Neighbours

function checkCount(count: number, world: WorldView): number {
  if (Number.isInteger(count) && count >= 1) return Math.min(count, world.capacity)
  throw new InputError(`asked for the ${count} nearest; expected a whole number, 1 or more`)
}

/** One search's buffers, which each of its calls reuses. */
class Workspace {
  readonly search: Search
  readonly start: Int32Array
  readonly end: Int32Array
  latest: Neighbours | undefined

  constructor(world: WorldView) {
    this.search = new Search(world)
    this.start = new Int32Array(world.capacity + 1)
    this.end = new Int32Array(world.capacity + 1)
  }

  /** Notes where each of the first `count` seekers' lists lies. */
  locateLists(count: number): void {
    const { start, end } = this
    const { seekers, lengths } = this.search
    start.fill(0)
    end.fill(0)
    for (let index = 0, at = 0; index < count; index++) {
      start[seekers[index]] = at
      at += lengths[index]
      end[seekers[index]] = at
    }
  }
}

class Lists implements Neighbours {
  readonly ids: Int32Array
  readonly start: Int32Array
  readonly end: Int32Array
  readonly #world: WorldView
  readonly #workspace: Workspace

  constructor(world: WorldView, workspace: Workspace, ids: Int32Array) {
    this.ids = ids
    this.start = workspace.start
    this.end = workspace.end
    this.#world = world
    this.#workspace = workspace
  }

  of(id: number): Int32Array {
    this.#checkLatest()
    if (this.end[id] === undefined) checkHas(this.#world, id, Position)
    return present(this.#world, this.ids.subarray(this.start[id], this.end[id]))
  }

  around(centre: Point | number, radius: number): Int32Array {
    return this.#search(centre, radius, 0).sort()
  }

  nearest(centre: Point | number, count = 1, within = Infinity): Int32Array {
    return this.#search(centre, within, checkCount(count, this.#world))
  }

  #search(centre: Point | number, radius: number, most: number): Int32Array {
    this.#checkLatest()
    checkDistance('the radius', radius)
    const point = typeof centre === 'number' ? this.#world.get(centre, Position) : centre
    checkPoint(point?.x, point?.y)
    return this.#workspace.search.listAround(point, typeof centre === 'number' ? centre : 0, radius, most)
  }

  #checkLatest(): void {
    if (this.#workspace.latest === this) return
    throw new InputError('a later search has replaced these neighbours; to keep both, make one with neighbourSearch()')
  }
}

/** A function like `neighbours` with buffers of its own, so that both results can be held at once. Make it only once. */
export function neighbourSearch(): NeighbourSearch {
  const workspaces = derived(world => new Workspace(world))
  return (world, ids, radius, options): Neighbours => {
    checkKeys('neighbours', options, 'among nearest')
    const { among = ids, nearest } = options ?? {}
    checkDistance('the radius', radius)
    checkAllHave(world, ids, Position)
    if (among !== ids) checkAllHave(world, among, Position)
    if (among !== world.query(Position)) checkDistinct(among)
    const most = nearest === undefined ? 0 : checkCount(nearest, world)
    const workspace = workspaces(world)
    const { search } = workspace
    workspace.latest = undefined
    const seekers = present(world, ids)
    // A search for the nearest starts small, whatever its limit.
    search.index(among === ids ? seekers : present(world, among), most === 0 ? radius : 0)
    if (among === ids) search.seekEachOther(seekers.length)
    else search.seekFrom(seekers)
    workspace.latest = new Lists(world, workspace, search.listAll(seekers.length, radius, most))
    workspace.locateLists(seekers.length)
    return workspace.latest
  }
}

/** For each of `ids`, the others within `radius` cells of it, walls or no walls. Valid until the next call. */
export const neighbours: NeighbourSearch = /* @__PURE__ */ neighbourSearch()
