import { InputError } from '../../sim/errors.ts'
import { MAX_ROWS } from '../../sim/table-asset.ts'
import { measureJson } from '../text.ts'
import { plural } from '../words.ts'

export const MAX_TABLE_BYTES = 128 * 1024 * 1024
/** Titles and notes above the header, not counting empty lines and comments. */
export const MAX_TITLE_LINES = 50
const MAX_LINE_LENGTH = 1_000_000
/** Leaves room for a header and comments. */
const MAX_LINES = MAX_ROWS + 10_000

export function tooManyRows(): InputError {
  return new InputError(`too many rows; expected at most ${plural(MAX_ROWS, 'row')}`)
}

/** Refuses a file that is too long or too wide, before any of it is parsed. */
export function checkLines(text: string): void {
  const lineBreak = /\r\n?|\n/g
  for (let line = 1, start = 0; start < text.length; line++) {
    if (line > MAX_LINES) throw tooManyRows()
    const end = lineBreak.exec(text)?.index ?? text.length
    if (end - start > MAX_LINE_LENGTH)
      throw new InputError(`line ${line} is too long; expected at most ${plural(MAX_LINE_LENGTH, 'character')}`)
    start = lineBreak.lastIndex || text.length
  }
}

export function checkJson(text: string): void {
  let rows = 1
  measureJson(text, depth => {
    if (depth === 1 && ++rows > MAX_ROWS) throw tooManyRows()
  })
}
