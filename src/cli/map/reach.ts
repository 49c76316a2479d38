import type { GridMap, MapPlace } from '../../sim/space/map.ts'

export const CUT_OFF = 0
export const WALL = 1
export const REACHED = 2

/** Where an agent can walk to. Moves are 4-way, which reaches the same cells as 8-way without corner cutting. */
export interface Reach {
  readonly from: 'spawn points' | 'largest open region'
  /** `CUT_OFF`, `WALL` or `REACHED` for each cell. */
  readonly cells: Uint8Array
  readonly open: number
  readonly reached: number
  readonly regions: number
}

export function findReach({ width, walls, spawns }: GridMap): Reach {
  const cells = walls.slice()
  let open = 0
  let regions = 0
  let largest = { size: 0, start: 0 }
  for (let start = cells.indexOf(CUT_OFF); start >= 0; start = cells.indexOf(CUT_OFF, start)) {
    const size = flood(cells, width, start)
    open += size
    regions++
    if (size > largest.size) largest = { size, start }
  }

  cells.set(walls)
  const starts = spawns.map(({ x, y }) => y * width + x).filter(cell => walls[cell] === 0)
  const from = starts.length > 0 ? 'spawn points' : 'largest open region'
  if (starts.length === 0) starts.push(largest.start)
  const reached = starts.reduce((total, start) => total + flood(cells, width, start), 0)
  return { from, cells, open, reached, regions }
}

/** How many of a place's cells are in a given state. Cells where its areas overlap count once for each. */
export function countInPlace({ areas }: MapPlace, { cells }: Reach, mapWidth: number, state: number): number {
  let count = 0
  for (const { x, y, width, height } of areas) {
    for (let row = y; row < y + height; row++) {
      for (let cell = row * mapWidth + x, end = cell + width; cell < end; cell++) if (cells[cell] === state) count++
    }
  }
  return count
}

/** Marks a region a run of cells at a time, so that the stack holds runs and not cells. Returns its size. */
function flood(cells: Uint8Array, width: number, start: number): number {
  let size = 0
  const stack = [start]
  for (let seed = stack.pop(); seed !== undefined; seed = stack.pop()) {
    if (cells[seed] !== CUT_OFF) continue
    const rowStart = seed - (seed % width)
    let left = seed
    let right = seed + 1
    while (left > rowStart && cells[left - 1] === CUT_OFF) left--
    while (right < rowStart + width && cells[right] === CUT_OFF) right++
    cells.fill(REACHED, left, right)
    size += right - left
    for (const step of [-width, width]) {
      if (left + step < 0 || left + step >= cells.length) continue
      for (let cell = left + step; cell < right + step; cell++) {
        if (cells[cell] === CUT_OFF && (cell === left + step || cells[cell - 1] !== CUT_OFF)) stack.push(cell)
      }
    }
  }
  return size
}
