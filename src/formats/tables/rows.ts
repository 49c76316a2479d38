// Makes a source's cells into checked rows.

import type * as z from 'zod'
import { InputError } from '../../sim/errors.ts'
import { frozen } from '../../sim/plain.ts'
import { MAX_ROWS, sealTable, type Table } from '../../sim/table-asset.ts'
import { expectedBy, located, quote } from '../problems.ts'
import { type Decimals, readCell } from './cells.ts'
import type { Column, Columns } from './columns.ts'
import { tooManyRows } from './limits.ts'
import { type DecimalMark, markShownBy } from './numbers.ts'
import type { Layout, Source } from './source.ts'

interface RowOptions {
  readonly decimal: DecimalMark | undefined
  readonly warn: (message: string) => void
}

const TOTAL = /^(grand |sub-?)?(totals?|sum):?$/i

function marksIn(source: Source): DecimalMark[] {
  const marks = new Set<DecimalMark | undefined>()
  try {
    source.forEach((cells, { columns }) => {
      for (const [index, column] of columns.entries()) {
        const cell = cells[index]
        if (typeof cell === 'string' && column?.kinds.has('number') && !column.kinds.has('text'))
          marks.add(markShownBy(cell.trim()))
      }
    })
  } catch (error) {
    // A faulty row further down is reported when its turn comes.
    if (!(error instanceof InputError)) throw error
  }
  return [...marks].filter(mark => mark !== undefined)
}

/** The table's other numbers settle a doubtful one. If none can, only `1.500` outside a semicolon file is safe. */
function decimalsOf(source: Source, given: DecimalMark | undefined): Decimals {
  let marks: DecimalMark[] | undefined
  return {
    given,
    settle(text): DecimalMark | undefined {
      marks ??= marksIn(source)
      if (marks.length > 0) return marks.length === 1 ? marks[0] : undefined
      return text.includes('.') && !source.favoursCommas ? '.' : undefined
    },
  }
}

function complaint({ issues: [issue] }: z.ZodError, given: Record<string, unknown>, place: string): InputError {
  const [name, ...inner] = issue.path.map(String)
  if (name === undefined) return new InputError(`${place}: ${issue.message}`)
  const found = inner.length > 0 ? `at ${quote(inner.join('.'))}:` : `found ${quote(given[name])};`
  return new InputError(`${place}, column ${quote(name)}: ${found} ${expectedBy(issue)}`)
}

/** Notices an unread heading beside an absent column, which may be that column misspelt. */
class Leftovers {
  readonly #unread = new Set<string>()
  readonly #absent: Set<Column>
  #last: Layout | undefined

  constructor(columns: Columns) {
    this.#absent = new Set(columns.all)
  }

  note(layout: Layout): void {
    if (layout === this.#last) return
    this.#last = layout
    for (const [index, heading] of layout.headings.entries()) {
      const column = layout.columns[index]
      if (column) this.#absent.delete(column)
      else if (heading !== '' && this.#unread.size < 10) this.#unread.add(heading)
    }
  }

  get warning(): string | undefined {
    if (this.#unread.size === 0 || this.#absent.size === 0) return undefined
    const absent = Array.from(this.#absent, ({ name }) => name).join(' or ')
    return `there is no column ${absent}, and these were not read: ${Array.from(this.#unread, quote).join(', ')}`
  }
}

export function readRows<Row extends z.ZodObject>(
  source: Source,
  row: Row,
  columns: Columns,
  { decimal, warn }: RowOptions,
): Table<Row> {
  const decimals = decimalsOf(source, decimal)
  const leftovers = new Leftovers(columns)
  const inputs: unknown[] = []
  const rows: z.output<Row>[] = []
  let last: { label: unknown; place: string } | undefined
  source.forEach((cells, layout, number) => {
    if (rows.length === MAX_ROWS) throw tooManyRows()
    leftovers.note(layout)
    const place = `${source.unit} ${number}`
    const given: Record<string, unknown> = {}
    for (const [index, column] of layout.columns.entries()) {
      if (!column) continue
      try {
        const value = readCell(column, cells[index], decimals)
        if (value !== undefined) given[column.name] = value
      } catch (error) {
        throw located(`${place}, column ${quote(column.name)}`, error)
      }
    }
    const result = row.safeParse(given)
    if (!result.success) throw complaint(result.error, given, place)
    inputs.push(given)
    rows.push(frozen(result.data, place))
    last = { label: cells[0], place }
  })
  if (source.warning) warn(source.warning)
  if (rows.length === 0) warn('there are no rows')
  if (leftovers.warning) warn(leftovers.warning)
  if (typeof last?.label === 'string' && TOTAL.test(last.label))
    warn(`${last.place}: ${quote(last.label)} was read as a row; remove it if it sums the others`)
  return sealTable(rows, row, inputs)
}
