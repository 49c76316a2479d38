import type * as z from 'zod'
import { within } from '../../formats/problems.ts'
import { MAX_TABLE_BYTES } from '../../formats/tables/limits.ts'
import { parseTable, type TableOptions } from '../../formats/tables/parse-table.ts'
import type { Table } from '../../sim/table-asset.ts'
import { warn } from '../terminal.ts'
import { readBytes } from './text-file.ts'

export function loadTableFile(path: string, row: z.ZodObject, decimal: TableOptions['decimal']): Table {
  // The parser has advice of its own for a workbook, and for another encoding.
  const text = within(path, () => readBytes(path, MAX_TABLE_BYTES)).toString()
  return parseTable(text, row, { name: path, decimal, onWarning: warn })
}
