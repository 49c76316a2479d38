import { InputError } from '../../sim/errors.ts'
import { MAX_ROWS } from '../../sim/table-asset.ts'
import { plural } from '../words.ts'

export const MAX_TABLE_BYTES = 128 * 1024 * 1024
/** Titles and notes above the header, not counting empty lines and comments. */
export const MAX_TITLE_LINES = 50
const MAX_LINE_LENGTH = 1_000_000
/** Leaves room for a header and comments. */
const MAX_LINES = MAX_ROWS + 10_000
/** In a JSON file: its rows, and the objects and lists in their cells. */
const MAX_CONTAINERS = 2 * MAX_ROWS

export function tooManyRows(): InputError {
  return new InputError(`too many rows; expected at most ${plural(MAX_ROWS, 'row')}`)
}

/** Refuses a file that is too long or too wide, before any of it is parsed. */
export function checkLines(text: string): void {
  for (let line = 1, start = 0; start < text.length; line++) {
    if (line > MAX_LINES) throw tooManyRows()
    const found = text.indexOf('\n', start)
    const end = found < 0 ? text.length : found
    if (end - start > MAX_LINE_LENGTH)
      throw new InputError(`line ${line} is too long; expected at most ${plural(MAX_LINE_LENGTH, 'character')}`)
    start = end + 1
  }
}

/** `JSON.parse` cannot be stopped part of the way, so a JSON file is measured first. */
export function checkJson(text: string): void {
  let [depth, rows, containers] = [0, 1, 0]
  for (let at = 0; at < text.length; at++) {
    const character = text[at]
    if (character === '"') {
      for (at++; at < text.length && text[at] !== '"'; at++) if (text[at] === '\\') at++
    } else if (character === '{' || character === '[') {
      depth++
      if (++containers > MAX_CONTAINERS)
        throw new InputError(`too many objects and lists; expected at most ${MAX_CONTAINERS.toLocaleString('en-US')}`)
    } else if (character === '}' || character === ']') depth--
    else if (character === ',' && depth === 1 && ++rows > MAX_ROWS) throw tooManyRows()
  }
}
