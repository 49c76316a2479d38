import { InputError, messageOf } from '../sim/errors.ts'
import { printable } from './problems.ts'

export function withoutByteOrderMark(text: string): string {
  return text.replace(/^\uFEFF/, '')
}

export function linesOf(text: string): string[] {
  return withoutByteOrderMark(text).split(/\r\n?|\n/)
}

export function parseJson(text: string): unknown {
  const json = withoutByteOrderMark(text)
  try {
    return JSON.parse(json)
  } catch (error) {
    // Engines give a position for some mistakes, and quote the text around the others.
    const message = messageOf(error)
    const position = /at position (\d+)/.exec(message)
    const place = position ? `line ${linesOf(json.slice(0, Number(position[1]))).length}: ` : ''
    throw new InputError(`${place}expected valid JSON (${printable(message.replace(/\s+/g, ' '))})`)
  }
}
