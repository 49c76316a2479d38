// CSV, TSV, and lists whose cells are parted by whitespace.

import { InputError } from '../../sim/errors.ts'
import { quote, within } from '../problems.ts'
import { plural } from '../words.ts'
import type { Columns } from './columns.ts'
import { findHeader, type Header, type Line, leadingLines, noHeader } from './header.ts'
import { isNetworkxEdge, networkxSource } from './networkx.ts'
import { numberWith } from './numbers.ts'
import { firstRecord, forEachRecord, WHITESPACE } from './records.ts'
import type { Layout, Source } from './source.ts'

function checkWidth(cells: readonly string[], width: number, line: number, advice: string): void {
  const extra = cells.findIndex((cell, index) => index >= width && cell !== '')
  if (extra < 0) return
  throw new InputError(
    `line ${line}, column ${extra + 1}: found ${quote(cells[extra])} past the last column; ${advice}`,
  )
}

const isNumber = (cell: string): boolean => (numberWith('.', cell) ?? numberWith(',', cell)) !== undefined

/** Sorting a sheet can move rows above its header, where they would pass for titles. */
function rowAbove(lines: readonly Line[], header: Header, width: number): string | undefined {
  const line = lines.find(({ number, text }) => {
    const cells = number < header.line.number ? firstRecord(text, header.delimiter).filter(Boolean) : []
    return cells.length === width && cells.some(isNumber)
  })
  return line && `line ${line.number} looks like a row, but is above the header and was not read`
}

/** A row may end early, unless it is then in doubt which cells are missing. */
function checkShortRow(cells: readonly string[], headings: readonly string[], delimiter: string, line: number): void {
  const isUnderNoHeading = cells.some((cell, index) => index > 0 && cell !== '' && headings[index] === '')
  if (cells.length > 1 && delimiter !== WHITESPACE && !isUnderNoHeading) return
  const found = cells.length === 1 ? `only ${quote(cells[0])}` : plural(cells.length, 'cell')
  throw new InputError(`line ${line}: found ${found}; expected ${headings.length} cells, as in the header`)
}

function withHeader(text: string, lines: readonly Line[], header: Header, columns: Columns): Source {
  const { line: start, delimiter } = header
  const headings = header.headings.slice(0, header.headings.findLastIndex(Boolean) + 1)
  const layout: Layout = { headings, columns: within(`line ${start.number}`, () => columns.match(headings)) }
  const [missing] = columns.missingFrom(layout.columns)
  if (missing) {
    const found = headings.slice(0, 20).map(quote).join(', ')
    throw new InputError(`line ${start.number}: the header has no column ${missing.name}; found ${found}`)
  }
  const width = headings.length
  const advice = `the header has ${plural(width, 'column')}, and a cell with ${quote(delimiter)} in it must be in quotes`
  return {
    unit: 'line',
    favoursCommas: delimiter === ';',
    warning: rowAbove(lines, header, width),
    forEach(visit): void {
      forEachRecord(text.slice(start.offset), delimiter, start.number, (cells, line) => {
        if (line === start.number) return
        if (width > 1 && cells.length === 1 && cells[0].startsWith('#')) return
        if (cells.length < width) checkShortRow(cells, headings, delimiter, line)
        if (width > 1 && headings.every((heading, index) => cells[index] === heading))
          throw new InputError(`line ${line}: found the header again; expected one table in a file`)
        checkWidth(cells, width, line, advice)
        visit(cells, layout, line)
      })
    },
  }
}

/** Words above numbers are a header or a title, though a column of labels would take them as data. */
function startsWithWords(lines: readonly Line[]): boolean {
  const [first, ...rest] = lines.map(({ text }) => firstRecord(text, WHITESPACE))
  return rest.length > 0 && !first.some(isNumber) && rest.every(cells => cells.every(isNumber))
}

function withoutHeader(text: string, columns: Columns): Source {
  const layout: Layout = { headings: columns.all.map(({ name }) => name), columns: columns.all }
  const advice = `a list with no header has the columns: ${columns.names}`
  return {
    unit: 'line',
    favoursCommas: false,
    forEach(visit): void {
      forEachRecord(text, WHITESPACE, 1, (cells, line) => {
        checkWidth(cells, columns.all.length, line, advice)
        visit(cells, layout, line)
      })
    },
  }
}

/** With `headerOptional`, a file that names no column is a list with the schema's columns in order. */
export function delimitedSource(text: string, columns: Columns, headerOptional: boolean): Source {
  // Its first row gives the matrix's size, and would pass for an edge.
  if (/^%%MatrixMarket/i.test(text))
    throw new InputError('found a Matrix Market file; remove its first line and its line of sizes to make an edge list')
  const lines = leadingLines(text)
  if (lines.length === 0) throw new InputError(`found no header and no rows; expected the columns: ${columns.names}`)
  const namesEnds = columns.all[0]?.name === 'from' && columns.all[1]?.name === 'to'
  if (headerOptional && namesEnds && isNetworkxEdge(lines[0].text)) return networkxSource(text, columns)
  const header = findHeader(text, lines, columns)
  if (header) return withHeader(text, lines, header, columns)
  const words = firstRecord(lines[0].text, WHITESPACE)
  const isDelimited = /[,;|]/.test(words[0] ?? '')
  if (!headerOptional || isDelimited || startsWithWords(lines)) throw noHeader(lines[0], columns)
  return withoutHeader(text, columns)
}
