import { InputError } from '../../sim/errors.ts'
import type { Point } from '../../sim/space/map.ts'
import { quote, within } from '../problems.ts'
import { linesOf } from '../text.ts'

/** One line of a Moving AI scenario. */
export interface ScenarioQuery {
  /** In the file, from 1. */
  readonly line: number
  readonly bucket: number
  /** The map's name as written, which is often a path on its author's machine. */
  readonly map: string
  readonly mapWidth: number
  readonly mapHeight: number
  readonly start: Point
  readonly goal: Point
  /** The published length of the shortest 8-way path that cuts no corner. */
  readonly length: number
}

const COLUMNS = ['bucket', 'map', 'width', 'height', 'startX', 'startY', 'goalX', 'goalY', 'length']
const COLUMNS_AFTER_MAP = 7
/** Far more than the spaces in any map's name. */
const MAX_FIELDS = 1000

/** Reads a Moving AI `.scen` file. `name` is for messages. */
export function parseScenario(text: string, options: { readonly name?: string } = {}): ScenarioQuery[] {
  return within(options.name ?? 'scenario', () => {
    const lines = linesOf(text).map(line => line.trim())
    if (!lines.some(Boolean)) throw new InputError('the file is empty; expected "version 1", then one query a line')
    return lines.flatMap((line, index) =>
      line === '' || /^version\s+1(\.0)?$/i.test(line)
        ? []
        : [within(`line ${index + 1}`, () => readQuery(line, index + 1))],
    )
  })
}

function readQuery(text: string, line: number): ScenarioQuery {
  const fields = text.split(/\s+/, MAX_FIELDS + 1)
  if (fields.length < COLUMNS.length || fields.length > MAX_FIELDS) {
    throw new InputError(`found ${quote(text)}; expected "version 1" or the columns ${COLUMNS.join(' ')}`)
  }
  // Counted from the end, since a map's name may hold spaces.
  const [width, height, startX, startY, goalX, goalY, length] = fields.slice(-COLUMNS_AFTER_MAP)
  const mapWidth = wholeNumber('width', width)
  const mapHeight = wholeNumber('height', height)
  const point = (name: string, xField: string, yField: string): Point => {
    const x = wholeNumber(`${name}X`, xField)
    const y = wholeNumber(`${name}Y`, yField)
    if (x < mapWidth && y < mapHeight) return { x, y }
    throw new InputError(`the ${name} is ${x},${y}; expected a cell of the ${mapWidth}x${mapHeight} map`)
  }
  if (!/^\d+(\.\d*)?(e[+-]?\d+)?$/i.test(length)) {
    throw new InputError(`length: found ${quote(length)}; expected a number such as 3.41421`)
  }
  return {
    line,
    bucket: wholeNumber('bucket', fields[0]),
    map: fields.slice(1, -COLUMNS_AFTER_MAP).join(' '),
    mapWidth,
    mapHeight,
    start: point('start', startX, startY),
    goal: point('goal', goalX, goalY),
    length: Number(length),
  }
}

function wholeNumber(column: string, field: string): number {
  if (/^\d+$/.test(field)) return Number(field)
  throw new InputError(`${column}: found ${quote(field)}; expected a whole number`)
}
