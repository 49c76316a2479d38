import { type Ids, InputError, type Struct, type WorldView } from 'tickworld'
import { kernel, Ray, Scene, WALL } from '../../assembly/generated/rays.ts'
import { ALL_LAYERS, Body, Velocity } from '../physics/components.ts'
import { Bins } from '../spatial/bins.ts'
import { checkPoint } from '../spatial/checks.ts'

/** Cells. It bounds the work of one ray on a torus, where no edge would end it. */
const MAX_RANGE = 100_000
/** Cells. Further out, a step of one cell would be lost to rounding. */
const MAX_COORDINATE = 1e9
const NUMBERS_A_RAY = Ray.size / Float64Array.BYTES_PER_ELEMENT
/** Where each field lies among a ray's numbers. */
const PLACES = Object.fromEntries(
  Object.entries(Ray.fields).map(([name, [offset]]) => [name, offset / Float64Array.BYTES_PER_ELEMENT]),
) as Record<keyof Ray, number>
/** A ray costs about as much as this many agents do in other kernels. */
const RAY_WEIGHT = 4

/** Holds a list of rays, as `assembly/rays/rays.ts` describes them, and casts them at walls and indexed targets. */
export class Caster {
  readonly #world: WorldView
  readonly #scene: Struct<'Scene', Scene>
  #bins: Bins | undefined
  #rays: Float64Array

  constructor(world: WorldView) {
    this.#world = world
    this.#rays = world.memory.array('f64', NUMBERS_A_RAY)
    this.#scene = world.memory.struct(Scene, { rays: this.#rays })
  }

  /** Notes where the targets are now. `swept` has them arrive there as t goes from 0 to 1. */
  index(targets: Ids, swept: boolean): void {
    const world = this.#world
    this.#bins ??= new Bins(world)
    this.#bins.sort(targets, 2)
    const { radius, layers } = world.columns(Body)
    const { x: vx, y: vy } = world.columns(Velocity)
    world.memory.load(kernel).measureReach(this.#scene.set({ bins: this.#bins.struct, swept, radius, layers, vx, vy }))
  }

  /** Lets rays through an indexed target from now on. */
  strike(id: number): void {
    this.#bins?.strike(id)
  }

  /** Makes room for a list of rays, which forgets the last. */
  reserve(count: number): void {
    const rays = this.#world.memory.atLeast(this.#rays, count * NUMBERS_A_RAY)
    if (rays !== this.#rays) this.#scene.set({ rays })
    this.#rays = rays
  }

  /** Sets a ray from (x, y) along (dx, dy), for `limit` times that. */
  aim(ray: number, x: number, y: number, dx: number, dy: number, limit: number): void {
    checkPoint(x, y)
    checkPoint(dx, dy)
    const far = Math.max(Math.abs(x), Math.abs(y)) > MAX_COORDINATE
    if (this.#world.grid.wrap && (far || limit * Math.max(Math.abs(dx), Math.abs(dy)) > MAX_RANGE))
      throw new InputError(`a ray on a wrapping grid needs a range of at most ${MAX_RANGE} cells, from a point near it`)
    const at = ray * NUMBERS_A_RAY
    const rays = this.#rays
    rays[at + PLACES.x] = x
    rays[at + PLACES.y] = y
    rays[at + PLACES.dx] = dx
    rays[at + PLACES.dy] = dy
    rays[at + PLACES.limit] = limit
  }

  /** Sets what a ray heeds: targets on the layers of `mask`, other than `ignore`, each grown by `radius`. */
  filter(ray: number, mask: number, ignore: number, radius: number): void {
    if (!Number.isInteger(mask))
      throw new InputError(`mask is ${mask}; expected a whole number, with a bit for each layer`)
    const at = ray * NUMBERS_A_RAY
    this.#rays[at + PLACES.mask] = mask & ALL_LAYERS
    this.#rays[at + PLACES.ignore] = ignore
    this.#rays[at + PLACES.radius] = radius
  }

  cast(count: number, walls: 'walls' | 'opaque'): void {
    const { memory, grid } = this.#world
    memory.runSliced(kernel, 'cast', this.#scene.set({ walls: grid.bits(walls) }), count, RAY_WEIGHT)
    let work = 0
    for (let ray = 0; ray < count; ray++) work += this.read(ray, 'work')
    this.#world.countWork('rays', work)
  }

  /** Casts one ray of the last list again, once it has been aimed again. */
  recast(ray: number): void {
    this.#world.memory.load(kernel).cast(this.#scene, ray, ray + 1)
    this.#world.countWork('rays', this.read(ray, 'work'))
  }

  read(ray: number, field: keyof Ray): number {
    return this.#rays[ray * NUMBERS_A_RAY + PLACES[field]]
  }

  /** Where a ray ended, along one axis. On a torus that is wrapped into the grid. */
  end(ray: number, axis: 'x' | 'y'): number {
    const { width, height, wrap } = this.#world.grid
    const size = axis === 'x' ? width : height
    const limit = this.read(ray, 'limit')
    const reached = this.read(ray, axis) + limit * this.read(ray, axis === 'x' ? 'dx' : 'dy')
    // Rounding would leave a hit just inside the wall, where a ricochet would stop at once.
    const onFace = this.read(ray, 'met') === WALL && limit > 0 && this.read(ray, axis === 'x' ? 'normalX' : 'normalY')
    const value = onFace ? Math.round(reached) + 0 : reached
    return wrap ? value - Math.floor(value / size) * size : value
  }
}
