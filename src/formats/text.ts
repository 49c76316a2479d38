import { InputError, messageOf } from '../sim/errors.ts'
import { printable } from './problems.ts'
import { plural } from './words.ts'

const MAX_LINES = 5_000_000
const MAX_CONTAINERS = 10_000_000

export function withoutByteOrderMark(text: string): string {
  return text.replace(/^\uFEFF/, '')
}

/** Stops at one more than `most`. A pattern must be global. */
export function countOf(pattern: RegExp, text: string, most = Infinity): number {
  let count = 0
  for (pattern.lastIndex = 0; count <= most && pattern.test(text); ) count++
  return count
}

/** The line, from 1, that holds a text's character. */
export function lineAt(text: string, offset: number): number {
  return countOf(/\r\n?|\n/g, text.slice(0, offset)) + 1
}

/** Lines are counted first, since a list of them takes many times the memory of short ones. */
export function linesOf(text: string, most = MAX_LINES): string[] {
  if (text.length > most && countOf(/(?:\r\n?|\n)(?!$)/g, text, most) >= most)
    throw new InputError(`too many lines; expected at most ${plural(most, 'line')}`)
  return withoutByteOrderMark(text).split(/\r\n?|\n/)
}

/** `JSON.parse` cannot be stopped part of the way, so a large text is measured first. `onItem` hears of each comma. */
export function measureJson(text: string, onItem?: (depth: number) => void): void {
  let [depth, containers] = [0, 0]
  for (let at = 0; at < text.length; at++) {
    const character = text[at]
    if (character === '"') {
      for (at++; at < text.length && text[at] !== '"'; at++) if (text[at] === '\\') at++
    } else if (character === '{' || character === '[') {
      depth++
      if (++containers > MAX_CONTAINERS)
        throw new InputError(`too many objects and lists; expected at most ${MAX_CONTAINERS.toLocaleString('en-US')}`)
    } else if (character === '}' || character === ']') depth--
    else if (character === ',') onItem?.(depth)
  }
}

/** Counting brackets is far quicker than measuring, and clears almost every text. */
export function checkContainers(text: string): void {
  if (text.length > MAX_CONTAINERS && countOf(/[[{]/g, text, MAX_CONTAINERS) > MAX_CONTAINERS) measureJson(text)
}

export function parseJson(text: string): unknown {
  const json = withoutByteOrderMark(text)
  checkContainers(json)
  try {
    return JSON.parse(json)
  } catch (error) {
    // Engines give a position for some mistakes, and quote the text around the others.
    const message = messageOf(error)
    const position = /at position (\d+)/.exec(message)
    const place = position ? `line ${lineAt(json, Number(position[1]))}: ` : ''
    throw new InputError(`${place}expected valid JSON (${printable(message.replace(/\s+/g, ' '))})`)
  }
}
