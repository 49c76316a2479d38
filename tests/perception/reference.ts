// The rules of sight and distance, written as plainly as possible.

import seedrandom from 'seedrandom'
import { type Grid, grid, Position, type WorldView } from 'tickworld'

/** Seeded numbers in [0, 1). */
export const seeded = (seed: number) => seedrandom(String(seed))

/** Mostly walls, with some glass and smoke. */
export function randomSpace(next: () => number, width: number, height: number, density: number, wrap: boolean) {
  const kinds = Array.from({ length: width * height }, () => (next() < density ? next() : -1))
  const walls = Uint8Array.from(kinds, kind => +(kind >= 0.1))
  const opaque = Uint8Array.from(kinds, kind => +(kind >= 0 && kind < 0.9))
  return grid({ width, height, wrap, walls, opaque })
}

/** `#` is a wall, `=` glass and `~` smoke. */
export function drawnSpace(rows: string[], wrap = false) {
  const cells = (symbols: string) => Uint8Array.from(rows.join(''), symbol => +symbols.includes(symbol))
  return grid({ width: rows[0].length, height: rows.length, wrap, walls: cells('#='), opaque: cells('#~') })
}

/** Walks the segment between two centres, a cell at a time. */
function inLine(terrain: Grid, x: number, y: number, dx: number, dy: number) {
  const opaque = (across: number, down: number) =>
    terrain.isOpaque(x + across * Math.sign(dx), y + down * Math.sign(dy))
  const [width, height] = [Math.abs(dx), Math.abs(dy)]
  let [grazedLeft, grazedRight] = [false, false]
  for (let across = 0, down = 0; across < width || down < height; ) {
    if (across + down > 0 && opaque(across, down)) return false
    const lead = (2 * across + 1) * height - (2 * down + 1) * width
    if (lead === 0) {
      grazedLeft ||= opaque(across + 1, down)
      grazedRight ||= opaque(across, down + 1)
    }
    if (lead <= 0) across++
    if (lead >= 0) down++
  }
  return !(grazedLeft && grazedRight)
}

function seesOffset(terrain: Grid, x: number, y: number, dx: number, dy: number) {
  if (inLine(terrain, x, y, dx, dy)) return true
  if (!terrain.isWall(x + dx, y + dy) || !terrain.isOpaque(x + dx, y + dy) || dx === 0 || dy === 0) return false
  const [nearerX, nearerY] = [dx - Math.sign(dx), dy - Math.sign(dy)]
  const clear = (across: number, down: number) =>
    (across === 0 && down === 0) || (!terrain.isOpaque(x + across, y + down) && inLine(terrain, x, y, across, down))
  return clear(nearerX, dy) || clear(dx, nearerY) || clear(nearerX, nearerY)
}

/** Each cell of an entity's window, row by row. */
export function plainWindow(world: WorldView, id: number, radius: number) {
  const terrain = world.grid
  const position = world.get(id, Position)
  const [x, y] = [Math.floor(position.x), Math.floor(position.y)]
  const cells = []
  for (let dy = -radius; dy <= radius; dy++) {
    for (let dx = -radius; dx <= radius; dx++) {
      const kind = 1 + +terrain.isWall(x + dx, y + dy) + 2 * +terrain.isOpaque(x + dx, y + dy)
      const seen = terrain.indexOf(x, y) >= 0 && seesOffset(terrain, x, y, dx, dy)
      cells.push({ index: terrain.indexOf(x + dx, y + dy), value: seen ? kind : 0 })
    }
  }
  return cells
}

/** The other entities that `id` sees, ascending. */
export function plainSeen(world: WorldView, id: number, radius: number) {
  const seen = new Set(
    plainWindow(world, id, radius).flatMap(({ index, value }) => (value && index >= 0 ? [index] : [])),
  )
  const { x, y } = world.columns(Position)
  return [...world.query(Position)].filter(other => other !== id && seen.has(world.grid.indexOf(x[other], y[other])))
}

export function squaredDistance(world: WorldView, from: { x: number; y: number }, id: number) {
  const { width, height, wrap } = world.grid
  const { x, y } = world.columns(Position)
  const apart = (direct: number, size: number) => (wrap ? Math.min(direct % size, size - (direct % size)) : direct)
  const [dx, dy] = [apart(Math.abs(x[id] - from.x), width), apart(Math.abs(y[id] - from.y), height)]
  return dx * dx + dy * dy
}
