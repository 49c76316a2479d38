// Rows to text or bytes, a batch at a time, so that memory stays flat however many there are.

import { stringify } from 'csv-stringify/sync'
import { InputError } from '../sim/errors.ts'
import type { Column } from './columns.ts'
import { parquetEncoder } from './parquet.ts'

/** Where rows go. A cell is JSON data, or undefined for none. */
export interface RowSink {
  write(row: readonly unknown[]): void
}

type Rows = readonly (readonly unknown[])[]

/** Of one table. Each call gives the next part of the file. */
export interface Encoder {
  /** How many rows it is given at a time. */
  readonly batch: number
  start(): string
  rows(rows: Rows, areFirst: boolean): string | Uint8Array
  end(): string | Uint8Array
}

type Encoding = (columns: readonly Column[]) => Encoder

const BATCH_ROWS = 2048

function delimited(delimiter: string): Encoding {
  // As in JSON, a number that is not finite is no value.
  const cast = { boolean: String, number: (value: number): string => (Number.isFinite(value) ? String(value) : '') }
  // Some spreadsheets split at semicolons or tabs whatever the name, which could start a cell with a formula.
  const options = { delimiter, cast, escape_formulas: true, quoted_match: /[,;\t\r]/ }
  return columns => ({
    batch: BATCH_ROWS,
    start: () => stringify([columns.map(({ name }) => name)], options),
    rows: rows => stringify([...rows], options),
    end: () => '',
  })
}

function objectText(row: readonly unknown[], columns: readonly Column[]): string {
  return `{${columns.map(({ name }, index) => `${JSON.stringify(name)}:${JSON.stringify(row[index] ?? null)}`).join(',')}}`
}

const jsonLines: Encoding = columns => ({
  batch: BATCH_ROWS,
  start: () => '',
  rows: rows => rows.map(row => `${objectText(row, columns)}\n`).join(''),
  end: () => '',
})

const jsonList: Encoding = columns => ({
  batch: BATCH_ROWS,
  start: () => '[',
  rows: (rows, areFirst) => `${areFirst ? '' : ','}\n${rows.map(row => objectText(row, columns)).join(',\n')}`,
  end: () => '\n]\n',
})

const ENCODINGS = {
  csv: delimited(','),
  tsv: delimited('\t'),
  json: jsonList,
  jsonl: jsonLines,
  ndjson: jsonLines,
  parquet: parquetEncoder,
} satisfies Record<string, Encoding>

type TableFormat = keyof typeof ENCODINGS

export function formatOf(path: string): TableFormat {
  const extension = /\.(\w+)$/.exec(path)?.[1].toLowerCase() ?? ''
  if (Object.hasOwn(ENCODINGS, extension)) return extension as TableFormat
  throw new InputError(
    `cannot tell a format from the name ${path}; expected it to end in .csv, .tsv, .json, .jsonl or .parquet`,
  )
}

export class TableWriter implements RowSink {
  readonly #encoder: Encoder
  readonly #emit: (part: string | Uint8Array) => void
  #batch: (readonly unknown[])[] = []
  #emitted = 0

  /** A column that is only named has no type. */
  constructor(format: TableFormat, columns: readonly (Column | string)[], emit: (part: string | Uint8Array) => void) {
    const typed = columns.map(column => (typeof column === 'string' ? { name: column } : column))
    const repeated = typed.find(({ name }, index) => typed.findIndex(other => other.name === name) !== index)
    if (repeated) throw new InputError(`two columns would be named ${repeated.name}; expected one`)
    this.#encoder = ENCODINGS[format](typed)
    this.#emit = emit
    emit(this.#encoder.start())
  }

  get rows(): number {
    return this.#emitted + this.#batch.length
  }

  write(row: readonly unknown[]): void {
    if (this.#batch.push(row) >= this.#encoder.batch) this.flush()
  }

  /** Text is the same whenever it is flushed, but Parquet would have its rows grouped differently. */
  flush(): void {
    if (this.#batch.length === 0) return
    this.#emit(this.#encoder.rows(this.#batch, this.#emitted === 0))
    this.#emitted += this.#batch.length
    this.#batch = []
  }

  end(): void {
    this.flush()
    this.#emit(this.#encoder.end())
  }
}
