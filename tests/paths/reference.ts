// The obvious versions that the kernel must agree with.

import type { Grid, Point } from 'tickworld'
import type { Moves, Path } from '../../systems/paths/index.ts'

const STEPS = [-1, 0, 1].flatMap(dy => [-1, 0, 1].map(dx => ({ dx, dy }))).filter(({ dx, dy }) => dx || dy)

const stepsOf = (moves: Moves) => STEPS.filter(({ dx, dy }) => moves === 8 || !dx || !dy)
export const pointOf = (grid: Grid, cell: number) => ({ x: cell % grid.width, y: Math.floor(cell / grid.width) })

/** Infinity if the step is not allowed. */
export function stepCost(grid: Grid, { x, y }: Point, dx: number, dy: number, moves: Moves) {
  if (grid.isWall(x, y) || grid.isWall(x + dx, y + dy) || grid.isWall(x + dx, y) || grid.isWall(x, y + dy))
    return Infinity
  if (dx && dy) return moves === 8 ? grid.cost(x + dx, y + dy) * Math.SQRT2 : Infinity
  return grid.cost(x + dx, y + dy)
}

/** Dijkstra's algorithm: the length of the shortest path to each cell. */
export function lengthsFrom(grid: Grid, start: Point, moves: Moves) {
  const lengths = new Float64Array(grid.width * grid.height).fill(Infinity)
  if (grid.isWall(start.x, start.y)) return lengths
  const steps = stepsOf(moves)
  // In order of length, longest first. A cell whose length falls is listed again.
  const open = [{ cell: grid.cell(start.x, start.y), length: 0 }]
  lengths[open[0].cell] = 0
  for (let nearest = open.pop(); nearest; nearest = open.pop()) {
    if (nearest.length > lengths[nearest.cell]) continue
    const at = pointOf(grid, nearest.cell)
    for (const { dx, dy } of steps) {
      const length = nearest.length + stepCost(grid, at, dx, dy, moves)
      const cell = grid.indexOf(at.x + dx, at.y + dy)
      if (!(length < lengths[cell])) continue
      lengths[cell] = length
      let place = 0
      while (place < open.length && open[place].length > length) place++
      open.splice(place, 0, { cell, length })
    }
  }
  return lengths
}

/** The difference between two coordinates, the short way round on a wrapping grid. */
export function offset(from: number, to: number, size: number, wrap: boolean) {
  const direct = to - from
  return wrap && Math.abs(direct) > size / 2 ? direct - Math.sign(direct) * size : direct
}

/** Walks waypoints a step at a time. The length is infinite if any step is illegal. */
export function walk(grid: Grid, start: Point, waypoints: readonly Point[], moves: Moves) {
  let at = start
  let length = 0
  let direction = ''
  for (const waypoint of waypoints) {
    const across = offset(at.x, waypoint.x, grid.width, grid.wrap)
    const down = offset(at.y, waypoint.y, grid.height, grid.wrap)
    const steps = Math.max(Math.abs(across), Math.abs(down))
    const [dx, dy] = [across / steps, down / steps]
    if (!Number.isInteger(dx) || !Number.isInteger(dy)) throw new Error(`a leg goes ${across} across and ${down} down`)
    if (!grid.wrap && direction === `${dx},${dy}`) throw new Error('a waypoint is not a turn')
    direction = `${dx},${dy}`
    for (let step = 0; step < steps; step++) {
      length += stepCost(grid, { x: at.x + step * dx, y: at.y + step * dy }, dx, dy, moves)
    }
    at = waypoint
  }
  return { length, end: at }
}

/** Throws unless `path` is a right answer, given the true lengths from its start. */
export function checkPath(
  grid: Grid,
  path: Path,
  lengths: Float64Array,
  request: { from: Point; to: Point; moves: Moves; beside: boolean },
) {
  const { from, to, moves, beside } = request
  const goal = grid.cell(to.x, to.y)
  const complete = lengths[goal] < Infinity
  const around = stepsOf(moves).map(({ dx, dy }) => grid.indexOf(to.x + dx, to.y + dy))
  const ends = complete || !beside ? [goal] : around.filter(cell => cell >= 0)
  const best = Math.min(...ends.map(cell => lengths[cell]))
  const status = best === Infinity ? 'unreachable' : complete ? 'complete' : 'beside'
  let right = path.status === status
  if (right && path.status !== 'unreachable') {
    const { length, end } = walk(grid, from, path.waypoints, moves)
    right = ends.includes(grid.cell(end.x, end.y)) && Math.abs(length - best) + Math.abs(path.length - best) < 1e-8
  }
  if (!right) throw new Error(`${JSON.stringify(request)} gave ${JSON.stringify(path)}; expected ${status}, ${best}`)
}
