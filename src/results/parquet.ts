import { createRequire } from 'node:module'
import type * as Library from 'hyparquet-writer'
import { valueText } from '../../systems/common/data.ts'
import { quote } from '../formats/problems.ts'
import { type Column, type ColumnType, typeOf } from './columns.ts'
import type { Encoder } from './table-writer.ts'

/** A row group is held in memory until it is full. */
const GROUP_CELLS = 200_000
const TYPES = { integer: 'INT64', number: 'DOUBLE', boolean: 'BOOLEAN', text: 'STRING' } as const

function cellOf(value: unknown, { name, type }: Required<Column>): unknown {
  if (value === undefined || value === null) return null
  if (type === 'text') return valueText(value)
  if (typeof value !== (type === 'boolean' ? type : 'number'))
    throw new Error(`the column ${name} began with ${type}s, but now has ${quote(value)}; write it as .jsonl`)
  return type === 'integer' ? BigInt(value as number) : value
}

export function parquetEncoder(given: readonly Column[]): Encoder {
  // Most runs write no Parquet, and a table is opened with no waiting.
  const { ByteWriter, ParquetWriter, schemaFromColumnData }: typeof Library = createRequire(import.meta.url)(
    'hyparquet-writer',
  )
  const bytes = new ByteWriter()
  let table: { readonly columns: readonly Required<Column>[]; readonly writer: Library.ParquetWriter } | undefined

  function begin(rows: readonly (readonly unknown[])[]): NonNullable<typeof table> {
    const typeAt = (index: number): ColumnType => given[index].type ?? typeOf(rows.map(row => row[index]))
    const columns = given.map(({ name }, index) => ({ name, type: typeAt(index) }))
    const columnData = columns.map(({ name, type }) => ({ name, type: TYPES[type], data: [], nullable: true }))
    return { columns, writer: new ParquetWriter({ writer: bytes, schema: schemaFromColumnData({ columnData }) }) }
  }

  /** The writer keeps counting its offset in the file. */
  function take(): Uint8Array {
    const written = bytes.getBytes()
    bytes.index = 0
    return written
  }

  return {
    batch: Math.ceil(GROUP_CELLS / given.length),
    start: () => '',
    rows(rows): Uint8Array {
      table ??= begin(rows)
      const columnData = table.columns.map((column, index) => ({
        name: column.name,
        data: rows.map(row => cellOf(row[index], column)),
      }))
      table.writer.write({ columnData, rowGroupSize: rows.length })
      return take()
    },
    end(): Uint8Array {
      ;(table ?? begin([])).writer.finish()
      return take()
    },
  }
}
