import { SOLID } from '../../../assembly/generated/math.ts'
import type { Component } from '../ecs/component.ts'
import type { Entities } from '../ecs/entities.ts'
import { InputError } from '../errors.ts'
import type { Journal } from '../journal.ts'
import type { Memory } from '../kernel/memory.ts'
import type { Random } from '../random.ts'
import type { Tally } from '../state.ts'
import { Cell } from './components.ts'
import type { Point, SpawnPoint } from './map.ts'
import { Occupancy } from './occupancy.ts'
import { Places } from './places.ts'
import type { GridSpace } from './space.ts'
import { type SavedTerrain, Terrain } from './terrain.ts'

const NO_CELL_ADVICE = 'for those with only a Position, use neighbours() from tickworld/systems'

interface GridHost {
  readonly entities: Entities
  readonly memory: Memory
  readonly journal: Journal
  readonly random: Random
  tally(name: string): Tally
}

/** `randomCell` lists the candidates only after blind draws have cost about as much as the list will. */
const MIN_BLIND_DRAWS = 64
const CELLS_A_DRAW = 8

const ascending = (a: number, b: number): number => a - b

/** The terrain, its named places, and the entities with a `Cell` that stand on it. */
export class Grid extends Terrain {
  readonly places: Places
  readonly spawns: readonly SpawnPoint[]
  /** @internal */
  readonly occupancy: Occupancy
  readonly #host: GridHost
  #scanned: Tally | undefined

  constructor(space: GridSpace, host: GridHost, saved?: SavedTerrain) {
    super(space, host.memory, host.journal, saved)
    this.places = new Places(space.places ?? [], space.width, space.height)
    this.spawns = space.spawns ?? []
    this.occupancy = new Occupancy(this, host.entities, host.memory, host.journal)
    this.#host = host
  }

  /** Stands an entity in a cell, whoever else is there. */
  put(id: number, point: Point): void {
    if (typeof point?.x !== 'number') throw new InputError('put takes an id and a point, as in put(id, { x, y })')
    this.#putAt(id, this.cell(point.x, point.y))
  }

  /** Shifts an entity by whole cells. False, and no move, if that cell is a wall or beyond the grid. */
  move(id: number, dx: number, dy: number): boolean {
    const { occupancy } = this
    if (!occupancy.store.members.has(id)) this.#host.entities.holding(id, Cell)
    if (typeof dx !== 'number' || typeof dy !== 'number')
      throw new InputError('move takes an id and two numbers, as in move(id, dx, dy); put takes a point')
    const cell = this.indexOf(occupancy.x[id] + dx, occupancy.y[id] + dy)
    if (cell < 0 || (this.flags[cell] & SOLID) !== 0) return false
    this.#putAt(id, cell)
    return true
  }

  /** Neither a wall nor occupied. */
  isEmpty(x: number, y: number): boolean {
    return !this.isWall(x, y) && this.occupancy.first[this.indexOf(x, y)] === 0
  }

  /** The entities in a cell, ascending; with `having`, only those with that component. */
  at(x: number, y: number, having?: Component): number[] {
    const { first, next } = this.occupancy
    const members = having && this.#host.entities.stores.of(having).members
    const cell = this.indexOf(x, y)
    const found: number[] = []
    for (let id = cell < 0 ? 0 : first[cell]; id > 0; id = next[id]) if (!members || members.has(id)) found.push(id)
    return found.length > 1 ? found.sort(ascending) : found
  }

  /** The other entities within `radius` cells across and down, ascending. */
  near(id: number, radius: number): number[] {
    const found: number[] = []
    this.countNear(id, radius, other => found.push(other) > 0)
    return found.sort(ascending)
  }

  /** How many of `near` pass a test, with no list made. It sees them row by row, ascending within a cell, and must move nobody. */
  countNear(id: number, radius: number, test: (other: number) => boolean): number {
    return this.#sumOverBlocks(id, radius, (from, to, rows) => this.occupancy.count(from, to, rows, id, test))
  }

  /** How many of `near` have the same value as the entity in a column, such as a group or an opinion. */
  countAlike(id: number, radius: number, column: ArrayLike<number>): number {
    if (column?.length !== this.occupancy.x.length)
      throw new InputError('countAlike takes a column, as in world.columns(Voter).party')
    const value = column[id]
    return (
      this.#sumOverBlocks(id, radius, (from, to, rows) => this.occupancy.countEqual(from, to, rows, column, value)) - 1
    )
  }

  /** Of all the pairs that are within `radius` of each other, the share that are alike in a column. NaN if there are none. */
  shareAlike(radius: number, column: ArrayLike<number>): number {
    let [alike, all] = [0, 0]
    for (const id of this.occupancy.store.members.ids()) {
      alike += this.countAlike(id, radius, column)
      all += this.countNear(id, radius, () => true)
    }
    return alike / all
  }

  /** Adds up a count over the square round an entity, a block of cells at a time. */
  #sumOverBlocks(id: number, radius: number, countIn: (from: number, to: number, rows: number) => number): number {
    const { x, y, store } = this.occupancy
    if (!store.members.has(id)) this.#host.entities.holding(id, Cell, NO_CELL_ADVICE)
    if (!(radius >= 0)) throw new InputError(`the radius is ${radius}; expected 0 or more`)
    const { width, height, wrap } = this
    const reach = Math.min(Math.floor(radius), width + height)
    // On a torus smaller than the reach, no cell is visited twice.
    const left = wrap ? (((x[id] - reach) % width) + width) % width : Math.max(0, x[id] - reach)
    const top = wrap ? (((y[id] - reach) % height) + height) % height : Math.max(0, y[id] - reach)
    const right = wrap ? left + Math.min(2 * reach + 1, width) : Math.min(width, x[id] + reach + 1)
    const bottom = wrap ? top + Math.min(2 * reach + 1, height) : Math.min(height, y[id] + reach + 1)
    if (this.#host.journal.writable) {
      this.#scanned ??= this.#host.tally('cells scanned')
      this.#scanned.operations += (right - left) * (bottom - top)
    }
    if (right <= width && bottom <= height) return countIn(top * width + left, top * width + right, bottom - top)
    let count = 0
    for (let row = top; row < bottom; row++) {
      const start = (row < height ? row : row - height) * width
      count += countIn(start + left, start + Math.min(right, width), 1)
      if (right > width) count += countIn(start, start + right - width, 1)
    }
    return count
  }

  /** A cell that is no wall, drawn evenly from the grid or from a named place. An error if there is none. */
  randomCell(place?: string): Point {
    return this.#draw('open', place, cell => (this.flags[cell] & SOLID) === 0)
  }

  /** As `randomCell`, but with nobody in it. */
  randomEmptyCell(place?: string): Point {
    const { first } = this.occupancy
    return this.#draw('empty', place, cell => first[cell] === 0 && (this.flags[cell] & SOLID) === 0)
  }

  #draw(kind: string, place: string | undefined, suits: (cell: number) => boolean): Point {
    const { random } = this.#host
    const { width } = this
    const within = place === undefined ? undefined : this.places.indexes(place)
    const count = within?.length ?? width * this.height
    const point = (cell: number): Point => ({ x: cell % width, y: Math.floor(cell / width) })
    const draws = count > 0 ? Math.max(MIN_BLIND_DRAWS, count / CELLS_A_DRAW) : 0
    for (let attempt = 0; attempt < draws; attempt++) {
      const cell = within ? random.pick(within) : random.below(count)
      if (suits(cell)) return point(cell)
    }
    const candidates: number[] = []
    for (let index = 0; index < count; index++)
      if (suits(within?.[index] ?? index)) candidates.push(within?.[index] ?? index)
    if (candidates.length === 0)
      throw new InputError(`${place ?? `the ${width}x${this.height} grid`} has no ${kind} cell`)
    return point(random.pick(candidates))
  }

  #putAt(id: number, cell: number): void {
    const { occupancy } = this
    if (this.#host.journal.beforeChange() || !occupancy.store.members.has(id)) {
      this.#host.entities.set(id, [Cell({ x: cell % this.width, y: Math.floor(cell / this.width) })])
    } else {
      occupancy.leaving(id)
      occupancy.enter(id, cell)
    }
  }
}
