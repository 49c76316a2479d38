import { InputError, type Point, Position, type WorldView } from 'tickworld'
import { checkHas } from './checks.ts'

/** A point, or the id of an entity with a `Position`. */
export type Spot = Point | number

export function pointOf(world: WorldView, spot: Spot): Point {
  if (typeof spot === 'number') {
    checkHas(world, spot, Position)
    const { x, y } = world.columns(Position)
    return { x: x[spot], y: y[spot] }
  }
  if (typeof spot?.x === 'number' && typeof spot.y === 'number') return spot
  throw new InputError(`expected a point { x, y } or an entity's id, but got ${JSON.stringify(spot)}`)
}
