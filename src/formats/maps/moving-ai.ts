import { InputError } from '../../sim/errors.ts'
import { checkGridSize } from '../../sim/limits.ts'
import { quote } from '../problems.ts'
import { linesOf } from '../text.ts'
import { plural } from '../words.ts'
import { type Cell, OPEN, WALL } from './cells.ts'
import { mapFromDrawing } from './drawing.ts'
import { MAX_LINES } from './limits.ts'
import { type LoadedMap, loadedMap } from './loaded-map.ts'

const TERRAIN: ReadonlyMap<string, Cell> = new Map([
  ['.', OPEN],
  ['G', OPEN],
  ['S', OPEN],
  ['@', WALL],
  ['O', WALL],
  ['T', WALL],
  // Water cannot be entered from the ground, but it hides nothing.
  ['W', { wall: true, opaque: false }],
])

/** Reads a map of the Moving AI benchmarks: `type`, `height`, `width` and `map` lines, then the rows. */
export function parseMovingAi(text: string): LoadedMap {
  const lines = linesOf(text, MAX_LINES).map(line => line.trim())
  const { width, height, headerLines } = readHeader(lines)
  checkGridSize(width, height)
  const rows = lines.slice(headerLines, lines.findLastIndex(Boolean) + 1)
  if (rows.length !== height) {
    const line = headerLines + Math.min(rows.length, height) + 1
    throw new InputError(
      `line ${line}: the map has ${plural(rows.length, 'row')}; expected ${height}, as its header says`,
    )
  }
  const map = mapFromDrawing({ rows, width, firstLine: headerLines + 1 }, TERRAIN)
  return loadedMap(map, 'moving-ai', map.opaque ? ['water ("W") was read as a see-through wall'] : [])
}

function readHeader(lines: readonly string[]): { width: number; height: number; headerLines: number } {
  const size: { width?: number; height?: number } = {}
  for (const [index, line] of lines.entries()) {
    if (line === '' || /^type\s/i.test(line)) continue
    const side = /^(width|height)\s+(\d+)$/i.exec(line)
    if (side) {
      size[side[1].toLowerCase() === 'width' ? 'width' : 'height'] = Number(side[2])
      continue
    }
    const { width, height } = size
    if (width !== undefined && height !== undefined && /^map$/i.test(line)) {
      return { width, height, headerLines: index + 1 }
    }
    const expected = height === undefined ? '"height N"' : width === undefined ? '"width N"' : '"map"'
    throw new InputError(`line ${index + 1}: found ${quote(line)}; expected ${expected}`)
  }
  throw new InputError(`line ${lines.length}: the file ends in its header; expected a line "map", then the rows`)
}
