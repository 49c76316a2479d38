import { checkKeys, derived, InputError, Position, type WorldView } from 'tickworld'
import { MAX_RADIUS } from '../../assembly/generated/sight.ts'
import { checkAllHave, checkHas } from '../spatial/checks.ts'
import { Sight, windowsOf } from './windows.ts'

/** The values in `cells()`. Glass is solid and clear; smoke is the reverse. */
export const Seen = { hidden: 0, open: 1, glass: 2, smoke: 3, wall: 4 } as const

/** By `Seen`. */
const TERRAIN_SYMBOLS = '?.=~#'

/** An entity in a window. `dx` and `dy` are whole cells from the viewer's cell. */
export interface Thing {
  readonly id: number
  readonly dx: number
  readonly dy: number
}

interface AsciiOptions {
  /** The entities to draw: by default, all with a `Position`. */
  readonly among?: ArrayLike<number>
  /** One character for an entity, or undefined to leave it out. All are `*` by default. */
  readonly symbol?: (id: number) => string | undefined
}

const MAX_SIZE = 2 * MAX_RADIUS + 1

const scratch = derived(({ memory }) => ({
  unpacked: memory.array('u8', MAX_SIZE * MAX_SIZE),
  halfRows: memory.array('u8', 16 * MAX_SIZE),
}))

const nearestFirst = (a: Thing, b: Thing): number =>
  a.dx * a.dx + a.dy * a.dy - (b.dx * b.dx + b.dy * b.dy) || a.id - b.id

/** The square of cells around one entity. Each read tells of the world as it is at that moment. */
export class SightWindow {
  readonly #world: WorldView
  readonly #viewer: number

  /** Use `sight(world).window(id)`. */
  constructor(world: WorldView, viewer: number) {
    checkHas(world, viewer, Sight)
    this.#world = world
    this.#viewer = viewer
  }

  get radius(): number {
    const windows = windowsOf(this.#world)
    windows.checkViewer(this.#viewer)
    return windows.calls.radiusOf(windows.job, this.#viewer)
  }

  /** Cells across and down, with the viewer in the middle. */
  get size(): number {
    return 2 * this.radius + 1
  }

  /** A `Seen` for each cell, row by row. Give `into`, of `size * size` bytes, to have it filled and allocate nothing. */
  cells(into?: Uint8Array): Uint8Array {
    const world = this.#world
    const windows = windowsOf(world)
    windows.checkViewer(this.#viewer)
    const { job, calls } = windows
    const { unpacked, halfRows } = scratch(world)
    const count = calls.unpackWindow(job, this.#viewer, unpacked, halfRows)
    world.countWork('sightings', count)
    if (!into) return unpacked.slice(0, count)
    if (into.length !== count) throw new InputError(`the array has ${into.length} cells; the window has ${count}`)
    into.set(unpacked.subarray(0, count))
    return into
  }

  /** The other entities in seen cells, nearest first and then by id. It looks through all of `among`. */
  things(among?: ArrayLike<number>): Thing[] {
    const listed = new Set<number>()
    return this.#appearances(this.cells(), among).filter(({ id }) => !listed.has(id) && listed.add(id))
  }

  /** Rows of `@` for the viewer, `*` things, `.` open, `#` wall, `=` glass, `~` smoke and `?` hidden. */
  ascii(options: AsciiOptions = {}): string {
    checkKeys('ascii', options, 'among symbol')
    const { among, symbol = (): string => '*' } = options
    const { radius, size } = this
    const cells = this.cells()
    const picture = Array.from(cells, seen => TERRAIN_SYMBOLS[seen])
    // Backwards, so that the lowest id in a cell is on top.
    for (const { id, dx, dy } of this.#appearances(cells, among).reverse()) {
      const at = (dy + radius) * size + dx + radius
      picture[at] = symbol(id) ?? picture[at]
    }
    picture[radius * size + radius] = '@'
    return Array.from({ length: size }, (_, row) => picture.slice(row * size, (row + 1) * size).join('')).join('\n')
  }

  /** On a torus smaller than the window, an entity appears more than once. */
  #appearances(cells: Uint8Array, among: ArrayLike<number> = this.#world.query(Position)): Thing[] {
    const world = this.#world
    checkAllHave(world, among, Position)
    const { radius, size } = this
    const { grid } = world
    const { width, height, wrap } = grid
    const { x, y } = world.columns(Position)
    const [left, top] = [Math.floor(x[this.#viewer]) - radius, Math.floor(y[this.#viewer]) - radius]
    const [stepX, stepY] = wrap ? [width, height] : [size, size]
    const found: Thing[] = []
    for (let index = 0; index < among.length; index++) {
      const id = among[index]
      let firstColumn = Math.floor(x[id]) - left
      if (wrap) firstColumn -= Math.floor(firstColumn / width) * width
      if (firstColumn < 0 || firstColumn >= size || id === this.#viewer || grid.indexOf(x[id], y[id]) < 0) continue
      let firstRow = Math.floor(y[id]) - top
      if (wrap) firstRow -= Math.floor(firstRow / height) * height
      for (let row = firstRow; row >= 0 && row < size; row += stepY) {
        for (let column = firstColumn; column < size; column += stepX) {
          if (cells[row * size + column] !== Seen.hidden) found.push({ id, dx: column - radius, dy: row - radius })
        }
      }
    }
    world.countWork('sightings', among.length)
    return found.filter(({ id }) => world.has(id, Position)).sort(nearestFirst)
  }
}
