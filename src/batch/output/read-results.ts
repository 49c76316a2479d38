// Reads a batch's results back, a row at a time, since they may be far larger than memory.

import { createReadStream, statSync } from 'node:fs'
import { createInterface } from 'node:readline'
import { located, quote } from '../../formats/problems.ts'
import { withoutByteOrderMark } from '../../formats/text.ts'
import { plural } from '../../formats/words.ts'
import { formatOf } from '../../results/table-writer.ts'
import { InputError, messageOf } from '../../sim/errors.ts'

type Row = Readonly<Record<string, unknown>>

export interface ResultRow {
  readonly trial: number
  readonly tick: number
  /** NaN for an empty cell. */
  readonly values: readonly number[]
}

const MAX_ROW_BYTES = 16 * 2 ** 20
const AS_WRITTEN = 'expected the file as "tickworld batch" wrote it'

async function delimitedRows(path: string, delimiter: string): Promise<AsyncIterable<Row>> {
  const { parse } = await import('csv-parse')
  const options = { bom: true, columns: true, trim: true, skip_records_with_empty_values: true, skip_empty_lines: true }
  const parser = parse({ ...options, delimiter, max_record_size: MAX_ROW_BYTES })
  return createReadStream(path)
    .on('error', error => parser.destroy(error))
    .pipe(parser)
}

/** A list of objects is written with one on each line too. */
async function* jsonRows(path: string): AsyncIterable<Row> {
  for await (const line of createInterface({ input: createReadStream(path), crlfDelay: Infinity })) {
    const text = withoutByteOrderMark(line).trim().replace(/,$/, '')
    if (!/^\[?\]?$/.test(text)) yield Object(JSON.parse(text))
  }
}

async function* parquetRows(path: string, columns: string[]): AsyncIterable<Row> {
  const { asyncBufferFromFile, parquetMetadataAsync, parquetReadObjects } = await import('hyparquet')
  const file = await asyncBufferFromFile(path)
  const metadata = await parquetMetadataAsync(file)
  let rowStart = 0
  for (const group of metadata.row_groups) {
    const rowEnd = rowStart + Number(group.num_rows)
    yield* await parquetReadObjects({ file, metadata, columns, rowStart, rowEnd })
    rowStart = rowEnd
  }
}

function rowsIn(path: string, columns: string[]): AsyncIterable<Row> | Promise<AsyncIterable<Row>> {
  const format = formatOf(path)
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) throw new InputError('no such file')
  if (format === 'csv' || format === 'tsv') return delimitedRows(path, format === 'csv' ? ',' : '\t')
  return format === 'parquet' ? parquetRows(path, columns) : jsonRows(path)
}

function numberIn(row: Row, name: string, place: number): number {
  if (!Object.hasOwn(row, name)) {
    const cause = Object.keys(row)[0]?.includes(';') ? ', since a spreadsheet has saved it with semicolons' : ''
    throw new InputError(`there is no column ${name}${cause}; ${AS_WRITTEN}`)
  }
  const cell = row[name]
  if (cell === '' || cell === null || cell === undefined) return Number.NaN
  if (typeof cell === 'number' || !Number.isNaN(Number(cell))) return Number(cell)
  throw new InputError(`row ${place}, column ${name}: found ${quote(cell)}; expected a number`)
}

/** It refuses a file whose rows have been sorted, cut or added to. */
export async function* readResults(
  path: string,
  metrics: readonly string[],
  expected: { readonly trials: number; readonly rows: number },
): AsyncIterable<ResultRow> {
  const columns = ['trial', 'tick', ...metrics]
  let last = { trial: 0, tick: -1 }
  let count = 0
  try {
    for await (const row of await rowsIn(path, columns)) {
      count++
      const [trial, tick, ...values] = columns.map(name => numberIn(row, name, count))
      const follows = trial > last.trial || (trial === last.trial && tick > last.tick)
      if (!(follows && Number.isInteger(trial) && trial < expected.trials && tick >= 0))
        throw new InputError(`row ${count} is not in the order of trials and ticks; ${AS_WRITTEN}`)
      last = { trial, tick }
      yield { trial, tick, values }
    }
    if (count !== expected.rows)
      throw new InputError(`it has ${plural(count, 'row')}, but the batch wrote ${plural(expected.rows, 'row')}`)
  } catch (error) {
    throw located(path, error instanceof InputError ? error : new InputError(`${messageOf(error)}; ${AS_WRITTEN}`))
  }
}
