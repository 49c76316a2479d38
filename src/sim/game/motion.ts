import type { Frozen } from '../kernel/arrays.ts'
import { Position } from '../space/components.ts'
import type { WorldView } from '../world.ts'

interface Pair<Column> {
  readonly x: Column
  readonly y: Column
}

/** The copy of `from` that is nearest to `to`, on an axis that repeats every `period` cells, or never if that is 0. */
function nearest(from: number, to: number, period: number): number {
  return period === 0 ? from : from + period * Math.round((to - from) / period)
}

function between(from: number, to: number, alpha: number, period: number): number {
  const value = from + (to - from) * alpha
  return period === 0 ? value : value - period * Math.floor(value / period)
}

/** Where each entity's move of the latest tick began, such that a straight line from there is the move to show. */
export class Motion {
  readonly #world: WorldView
  readonly #now: Pair<Frozen<Float32Array>>
  readonly #previous: Pair<Float32Array>
  /** Who had each id, and a position, when `remember` was called; otherwise 0. */
  readonly #handles: Float64Array
  readonly #periods: Pair<number>
  readonly #longestSquared: number
  #rememberedAt = -1
  #settledAt = -1
  /** One past the highest id that was remembered. */
  #end = 0

  constructor(world: WorldView, teleportBeyond: number) {
    const length = world.capacity + 1
    this.#world = world
    this.#now = world.columns(Position)
    this.#previous = Object.freeze({ x: new Float32Array(length), y: new Float32Array(length) })
    this.#handles = new Float64Array(length)
    const wraps = world.space === 'grid' && world.grid.wrap
    this.#periods = wraps ? { x: world.grid.width, y: world.grid.height } : { x: 0, y: 0 }
    this.#longestSquared = teleportBeyond * teleportBeyond
  }

  /** Call just before a tick. */
  remember(): void {
    const world = this.#world
    const ids = world.query(Position)
    const handles = this.#handles.fill(0, 0, this.#end)
    for (let index = 0; index < ids.length; index++) handles[ids[index]] = world.handle(ids[index])
    this.#end = (ids.at(-1) ?? 0) + 1
    this.#previous.x.set(this.#now.x.subarray(0, this.#end))
    this.#previous.y.set(this.#now.y.subarray(0, this.#end))
    this.#rememberedAt = world.tick
  }

  /** Brought up to date on reading, so that it is right inside a listener, and after ticks that someone else ran. */
  previous(): Pair<Float32Array> {
    if (this.#settledAt !== this.#world.tick) this.#settle()
    return this.#previous
  }

  x(id: number, alpha: number): number {
    this.#check(id)
    return between(this.previous().x[id], this.#now.x[id], alpha, this.#periods.x)
  }

  y(id: number, alpha: number): number {
    this.#check(id)
    return between(this.previous().y[id], this.#now.y[id], alpha, this.#periods.y)
  }

  snap(id: number): void {
    this.#check(id)
    const { x, y } = this.previous()
    x[id] = this.#now.x[id]
    y[id] = this.#now.y[id]
  }

  /** A despawned id passes, since a sprite may outlast its entity by a frame. */
  #check(id: number): void {
    // Throws the core's own error, which tells a handle from an id.
    if (this.#handles[id] === undefined) this.#world.handle(id)
  }

  #settle(): void {
    const world = this.#world
    const [now, previous, periods] = [this.#now, this.#previous, this.#periods]
    const followed = world.tick === this.#rememberedAt + 1
    const ids = world.query(Position)
    for (let index = 0; index < ids.length; index++) {
      const id = ids[index]
      const x = nearest(previous.x[id], now.x[id], periods.x)
      const y = nearest(previous.y[id], now.y[id], periods.y)
      const dx = now.x[id] - x
      const dy = now.y[id] - y
      const glides = followed && this.#handles[id] === world.handle(id) && dx * dx + dy * dy <= this.#longestSquared
      previous.x[id] = glides ? x : now.x[id]
      previous.y[id] = glides ? y : now.y[id]
    }
    this.#settledAt = world.tick
  }
}
