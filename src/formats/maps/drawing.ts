import { InputError } from '../../sim/errors.ts'
import type { GridMap } from '../../sim/space/map.ts'
import { quote } from '../problems.ts'
import { plural } from '../words.ts'
import { type Cell, MapBuilder } from './cells.ts'

/** Rows of text, one character a cell. */
export interface Drawing {
  readonly rows: readonly string[]
  readonly width: number
  /** The file's line that holds the first row, from 1. */
  readonly firstLine: number
}

export function mapFromDrawing({ rows, width, firstLine }: Drawing, legend: ReadonlyMap<string, Cell>): GridMap {
  const builder = new MapBuilder(width, rows.length)
  rows.forEach((row, y) => {
    const line = `line ${firstLine + y}`
    let x = 0
    for (const character of row) {
      const cell = legend.get(character)
      if (!cell) {
        const known = quote([...legend.keys()].join(''))
        throw new InputError(`${line}, cell ${x},${y}: found ${quote(character)}; expected one of ${known}`)
      }
      if (x < width) builder.set(x, y, cell)
      x++
    }
    if (x !== width) throw new InputError(`${line}: found ${plural(x, 'cell')}; expected ${width}`)
  })
  return builder.build()
}
