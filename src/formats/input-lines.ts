// JSON Lines of inputs, each stamped with the tick that applies it.

import { isRecord } from '../../systems/common/data.ts'
import { InputError, messageOf } from '../sim/errors.ts'
import type { QueuedInput } from '../sim/tick.ts'
import { printable, quote, within } from './problems.ts'
import { checkContainers, linesOf } from './text.ts'

const EXAMPLE = '{"tick": 5, "type": "param", "name": "speed", "value": 2}'

interface InputLine {
  /** From 1. */
  readonly line: number
  readonly tick: number
  readonly input: QueuedInput
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}

/** A quotation is cut short, so it may not show the fault. */
function syntaxFault(text: string): string {
  if (/\}\s*,\s*$/.test(text)) return ', with a comma after it'
  try {
    JSON.parse(text)
    return ''
  } catch (error) {
    return text.trimStart().startsWith('{') ? ` (${printable(messageOf(error))})` : ''
  }
}

/** One input, as JSON. Whether a world takes it is for the world to say. */
export function parseInput(text: string): QueuedInput {
  const input = parsed(text)
  if (isRecord(input) && typeof input.type === 'string') return input as QueuedInput
  throw new InputError(`found ${quote(text)}; expected a JSON object with a "type"`)
}

function readLine(text: string): Omit<InputLine, 'line'> {
  checkContainers(text)
  const value = parsed(text)
  if (!isRecord(value))
    throw new InputError(`found ${quote(text)}${syntaxFault(text)}; expected one JSON object a line, as in ${EXAMPLE}`)
  const { tick, ...rest } = value
  if (typeof tick !== 'number' || !Number.isSafeInteger(tick) || tick < 1)
    throw new InputError(`key "tick": found ${quote(tick)}; expected a whole number, 1 or more`)
  // An input that has a field called `tick` can only be written under a key of its own.
  const input = Object.keys(rest).join() === 'input' ? rest.input : rest
  if (isRecord(input) && typeof input.type === 'string') return { tick, input: input as QueuedInput }
  throw new InputError(
    `key "type": found ${quote(Object(input).type)}; expected the type of an input, as in ${EXAMPLE}`,
  )
}

export function parseInputLines(text: string): InputLine[] {
  return linesOf(text).flatMap((content, index) =>
    content.trim() === '' ? [] : [{ line: index + 1, ...within(`line ${index + 1}`, () => readLine(content)) }],
  )
}
