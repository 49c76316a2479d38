import type * as z from 'zod'
import { InputError } from '../../sim/errors.ts'
import { checkRowSchema, type Table } from '../../sim/table-asset.ts'
import { printable, within } from '../problems.ts'
import { lineAt, withoutByteOrderMark } from '../text.ts'
import { plural } from '../words.ts'
import { Columns } from './columns.ts'
import { delimitedSource } from './delimited.ts'
import { jsonLinesSource, jsonSource } from './json.ts'
import { checkLines, MAX_TABLE_BYTES } from './limits.ts'
import { readRows } from './rows.ts'
import type { Source } from './source.ts'

export interface TableOptions {
  /** The file's name, for messages. Under one that ends in `.csv` or `.tsv`, a table must have a header. */
  readonly name?: string
  /** The decimal mark, for a table whose numbers leave it in doubt. */
  readonly decimal?: 'point' | 'comma'
  /** Hears of what was read but may be a mistake. It is `console.warn` by default. */
  readonly onWarning?: (message: string) => void
}

const MARKS = { point: '.', comma: ',' } as const

function checkText(text: string): void {
  if (text.length > MAX_TABLE_BYTES)
    throw new InputError(`found ${plural(text.length, 'character')}; expected at most ${MAX_TABLE_BYTES / 2 ** 20} MiB`)
  if (text.startsWith('PK\x03\x04')) throw new InputError('found a workbook or a zip file; save the sheet as CSV UTF-8')
  if (text.includes('\0')) throw new InputError('found binary data or UTF-16; save the table as CSV UTF-8')
  const spoilt = text.indexOf('\uFFFD')
  if (spoilt < 0) return
  throw new InputError(`line ${lineAt(text, spoilt)}: found a character that is not UTF-8; save the table as CSV UTF-8`)
}

function sourceOf(text: string, name: string, columns: Columns): Source {
  const start = text.trimStart()
  // pandas and others write JSON Lines under the name `.json`.
  const hasObjectLines = /^\{[^\r\n]*\}[ \t]*[\r\n]\s*\{/.test(start)
  if (/^\[\s*[[{\]]/.test(start) || (/\.json$/i.test(name) && !hasObjectLines)) return jsonSource(text, columns)
  checkLines(text)
  const lines = text.replace(/\r\n?/g, '\n')
  if (/^\{\s*"/.test(start) || /\.(jsonl|ndjson)$/i.test(name)) return jsonLinesSource(lines, columns)
  return delimitedSource(lines, columns, !/\.[ct]sv$/i.test(name))
}

/** Reads CSV, TSV, JSON, JSON Lines or an edge list into frozen rows. `row` gives each column's name and type. */
export function parseTable<Row extends z.ZodObject>(text: string, row: Row, options: TableOptions = {}): Table<Row> {
  const { name = 'table', decimal, onWarning = console.warn } = options
  checkRowSchema('parseTable', row)
  if (typeof text !== 'string') throw new InputError("parseTable takes a file's text; decode its bytes as UTF-8 first")
  if (decimal !== undefined && !Object.hasOwn(MARKS, decimal))
    throw new InputError(`decimal is ${JSON.stringify(decimal)}; expected "point" or "comma"`)
  return within(name, () => {
    checkText(text)
    const columns = new Columns(row)
    const source = sourceOf(withoutByteOrderMark(text), name, columns)
    const warn = (message: string): void => onWarning(`${printable(name)}: ${message}`)
    return readRows(source, row, columns, { decimal: decimal && MARKS[decimal], warn })
  })
}
