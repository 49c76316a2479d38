import { isList } from '../../../systems/common/data.ts'
import { InputError } from '../../sim/errors.ts'
import type { GridMap } from '../../sim/space/map.ts'
import { located, quote } from '../problems.ts'
import { plural } from '../words.ts'
import { type Cell, checkCell, checkLegend, type Legend, MapBuilder, OPEN, WALL } from './cells.ts'

type CellValue = number | boolean | Cell
type ArrayValue = CellValue | string

/** Asks for each cell in reading order. `false` and 0 are open; `true` and other numbers are walls. */
export function mapFromCallback(width: number, height: number, cellAt: (x: number, y: number) => CellValue): GridMap {
  return buildMap(width, height, cellAt, cellOf)
}

/** Reads a list of rows, or a flat list with its `width`. Values mean what they do in a callback, or what `legend` says. */
export function mapFromArray(
  values: ArrayLike<ArrayValue> | readonly ArrayLike<ArrayValue>[],
  options: { readonly width?: number; readonly legend?: Legend } = {},
): GridMap {
  const interpret = options.legend ? lookUpIn(options.legend) : cellOf
  const first: unknown = values[0]
  if (isList(first)) {
    const rows = Array.from<unknown, ArrayLike<unknown>>(values, (row, y) => checkRow(row, y, first.length))
    return buildMap(first.length, rows.length, (x, y) => rows[y][x], interpret)
  }
  const { width } = options
  if (width === undefined) throw new InputError('expected a list of rows, or a flat list and its width')
  if (values.length % width !== 0) {
    throw new InputError(`the list has ${plural(values.length, 'value')}; expected a multiple of the width, ${width}`)
  }
  return buildMap(width, values.length / width, (x, y) => values[y * width + x], interpret)
}

function buildMap(
  width: number,
  height: number,
  valueAt: (x: number, y: number) => unknown,
  interpret: (value: unknown) => Cell,
): GridMap {
  const builder = new MapBuilder(width, height)
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const value = valueAt(x, y)
      try {
        builder.set(x, y, interpret(value))
      } catch (error) {
        // The place is put into words only on failure: doing it for each cell would dominate the time.
        throw located(`cell ${x},${y}`, error)
      }
    }
  }
  return builder.build()
}

function cellOf(value: unknown): Cell {
  if (typeof value === 'boolean' || Number.isFinite(value)) return value ? WALL : OPEN
  if (typeof value === 'object' && value !== null) return checkCell(value)
  throw new InputError(`found ${quote(value)}; expected a number, true, false or a cell such as { wall: true }`)
}

function lookUpIn(legend: Legend): (value: unknown) => Cell {
  const cells = checkLegend(legend)
  return value => {
    const cell = cells.get(String(value))
    if (cell) return cell
    throw new InputError(`found ${quote(value)}; expected a value of the legend: ${[...cells.keys()].join(', ')}`)
  }
}

function checkRow(row: unknown, y: number, width: number): ArrayLike<unknown> {
  if (isList(row) && row.length === width) return row
  const found = isList(row) ? plural(row.length, 'value') : quote(row)
  throw new InputError(`row ${y}: found ${found}; expected ${plural(width, 'value')}, as in row 0`)
}
