import { InputError } from '../../sim/errors.ts'
import { checkGridSize } from '../../sim/limits.ts'
import { quote } from '../problems.ts'
import { linesOf } from '../text.ts'
import { plural } from '../words.ts'
import { type Cell, checkLegend, type Legend, OPEN, WALL } from './cells.ts'
import { type Drawing, mapFromDrawing } from './drawing.ts'
import { MAX_LINES } from './limits.ts'
import { type LoadedMap, loadedMap } from './loaded-map.ts'

const DEFAULT_LEGEND: readonly (readonly [string, Cell])[] = [
  ['#', WALL],
  ['.', OPEN],
  [' ', OPEN],
  ['=', { wall: true, opaque: false }],
  ['*', { opaque: true }],
  ...Array.from('123456789', digit => [digit, { cost: Number(digit) }] as const),
  ...Array.from('@ABCDEFGHIJKLMNOPQRSTUVWXYZ', mark => [mark, { spawn: mark }] as const),
]

/**
 * Reads a drawing, one character a cell. `legend` adds to the default one and overrides it.
 * Text loses the blank lines around it, its indentation and its trailing spaces; a list of rows is taken as it is.
 */
export function parseAscii(drawing: string | readonly string[], legend: Legend = {}): LoadedMap {
  const cells = new Map([...DEFAULT_LEGEND, ...checkLegend(legend)])
  for (const key of cells.keys()) {
    if (cellCount(key) !== 1) throw new InputError(`legend ${quote(key)}: expected a key of one character`)
  }
  const warnings: string[] = []
  const exact =
    typeof drawing === 'string'
      ? tidy(linesOf(drawing, MAX_LINES), warnings)
      : { rows: drawing, width: cellCount(drawing[0] ?? ''), firstLine: 1 }
  return loadedMap(mapFromDrawing(exact, cells), 'ascii', warnings)
}

function tidy(lines: readonly string[], warnings: string[]): Drawing {
  const trimmed = lines.map(line => line.trimEnd())
  const first = trimmed.findIndex(Boolean)
  if (first < 0) throw new InputError('the map is empty; expected rows of characters such as "#" and "."')
  const rows = unindent(trimmed.slice(first, trimmed.findLastIndex(Boolean) + 1))
  const firstLine = first + 1
  // Editors strip trailing spaces, so short rows are fine where a space is a cell. Elsewhere they are a slip.
  if (!rows.some(row => row.includes(' '))) return { rows, width: cellCount(rows[0]), firstLine }

  const lengths = rows.map(cellCount)
  const width = lengths.reduce((a, b) => Math.max(a, b))
  checkGridSize(width, rows.length)
  const short = lengths.filter(length => length < width).length
  if (short > 0) warnings.push(`filled out ${plural(short, 'short row')} with spaces, to ${width} cells`)
  return { rows: rows.map((row, y) => row + ' '.repeat(width - lengths[y])), width, firstLine }
}

function unindent(rows: readonly string[]): string[] {
  // A template literal may start right after its backtick, so that only its later rows are indented.
  const [first, ...rest] = rows
  const later = withoutCommonIndent(rest)
  const width = cellCount(first)
  const hangs = indentOf(first) === 0 && later.every(row => cellCount(row) === width)
  return hangs ? [first, ...later] : withoutCommonIndent(rows)
}

function withoutCommonIndent(rows: readonly string[]): string[] {
  const indent = rows.reduce((least, row) => (row ? Math.min(least, indentOf(row)) : least), Infinity)
  return rows.map(row => row.slice(indent))
}

function indentOf(row: string): number {
  return row.length - row.trimStart().length
}

/** Counts code points, so that an emoji is one cell. */
function cellCount(row: string): number {
  return row.replace(/[\u{10000}-\u{10FFFF}]/gu, '.').length
}
