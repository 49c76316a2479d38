import type * as z from 'zod'
import { InputError } from '../sim/errors.ts'

const LONGEST_QUOTE = 80

/** Runs `read`, and puts `place` in front of any complaint. Nested calls give `file: layer: key: problem`. */
export function within<T>(place: string, read: () => T): T {
  try {
    return read()
  } catch (error) {
    throw located(place, error)
  }
}

/** An error about input with `place` in front. Any other error is a fault of the program, and stays as it is. */
export function located(place: string, error: unknown): unknown {
  return error instanceof InputError ? new InputError(`${printable(place)}: ${error.message}`) : error
}

/** Escapes the characters that a terminal would obey instead of showing. The escapes are valid inside JSON. */
export function printable(text: string): string {
  return text.replace(
    /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu,
    character => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  )
}

/** A value from a file, made short and safe enough for a message. */
export function quote(value: unknown): string {
  if (value === undefined) return 'nothing'
  if (Array.isArray(value)) return 'a list'
  if (typeof value === 'object' && value !== null) return 'an object'
  if (typeof value !== 'string') return String(value)
  return printable(JSON.stringify(value.length > LONGEST_QUOTE ? `${value.slice(0, LONGEST_QUOTE)}...` : value))
}

/** zod's `Too big: expected number to be <=5`, without its heading or the type that it received. */
export function expectedBy({ code, message }: z.core.$ZodIssue): string {
  return code === 'custom' ? message : message.replace(/^[\w ]+: |, received .*$/g, '')
}

/** Checks a value against a schema. The complaint names the key, what is there and what was expected. */
export function validate<T>(schema: z.ZodType<T>, value: unknown): T {
  const result = schema.safeParse(value, { reportInput: true })
  if (result.success) return result.data
  const [issue] = result.error.issues
  const key = issue.path.length > 0 ? `key ${quote(issue.path.join('.'))}: ` : ''
  if (issue.code === 'unrecognized_keys') throw new InputError(`${key}unknown key ${quote(issue.keys[0])}`)
  throw new InputError(`${key}found ${quote(issue.input)}; ${expectedBy(issue)}`)
}
