import { Position, type WorldView } from 'tickworld'
import { lineOfSight } from '../rays/index.ts'
import { offsets } from '../spatial/offsets.ts'

/** In cells: enough for a diagonal neighbour. */
export const ARMS_LENGTH = 1.5

/** On a grid, near enough with nothing opaque between. In a graph, in the same place. With no space, always. */
export function within(world: WorldView, first: number, second: number, range: number): boolean {
  if (world.space === 'none') return true
  if (world.space === 'graph') {
    const place = world.graph.placeOf(first)
    return place !== undefined && place === world.graph.placeOf(second)
  }
  if (!world.has(first, Position) || !world.has(second, Position)) return false
  const { x, y } = world.columns(Position)
  const way = offsets(world)
  const [dx, dy] = [way.dx(x[first], x[second]), way.dy(y[first], y[second])]
  if (dx * dx + dy * dy > range * range) return false
  // A thing may be set in a wall, as a tap or a notice is. Then it is enough to stand beside it.
  return world.grid.isOpaque(x[second], y[second])
    ? Math.abs(dx) + Math.abs(dy) <= ARMS_LENGTH
    : lineOfSight(world, first, second)
}
