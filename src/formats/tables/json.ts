// A JSON array of objects, and JSON Lines. Keys are matched to columns as headings are.

import { isRecord } from '../../../systems/common/data.ts'
import { InputError } from '../../sim/errors.ts'
import { located, quote } from '../problems.ts'
import { parseJson } from '../text.ts'
import type { Columns } from './columns.ts'
import { checkJson } from './limits.ts'
import type { Layout, Source } from './source.ts'

function layoutOf(keys: readonly string[], columns: Columns): Layout {
  const found = columns.match(keys)
  const absent = columns.missingFrom(found)
  const missing = absent.find(column => !column.nullable)
  if (missing)
    throw new InputError(`there is no key ${missing.name}; found ${keys.slice(0, 20).map(quote).join(', ') || 'none'}`)
  return { headings: keys, columns: [...found, ...absent] }
}

/** `read` makes an item into a row, or into undefined if there is none. */
function objectSource<Item>(
  unit: Source['unit'],
  items: readonly Item[],
  read: (item: Item) => unknown,
  columns: Columns,
): Source {
  return {
    unit,
    favoursCommas: false,
    forEach(visit): void {
      let layout: Layout | undefined
      for (const [index, item] of items.entries()) {
        let row: unknown
        try {
          row = read(item)
          if (row === undefined) continue
          if (!isRecord(row))
            throw new InputError(`found ${quote(row)}; expected an object with the keys: ${columns.names}`)
          const keys = Object.keys(row)
          if (keys.length !== layout?.headings.length || layout.headings.some((key, at) => key !== keys[at]))
            layout = layoutOf(keys, columns)
        } catch (error) {
          throw located(`${unit} ${index + 1}`, error)
        }
        visit(Object.values(row), layout, index + 1)
      }
    },
  }
}

export function jsonSource(text: string, columns: Columns): Source {
  checkJson(text)
  const rows = parseJson(text)
  if (!Array.isArray(rows))
    throw new InputError(`found ${quote(rows)}; expected a list of objects with the keys: ${columns.names}`)
  return objectSource('row', rows, row => row, columns)
}

function parseLine(line: string): unknown {
  if (line.trim() === '') return undefined
  try {
    return JSON.parse(line)
  } catch {
    throw new InputError(`found ${quote(line)}; expected one whole JSON object on each line`)
  }
}

export function jsonLinesSource(text: string, columns: Columns): Source {
  return objectSource('line', text.split('\n'), parseLine, columns)
}
