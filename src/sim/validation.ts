import './jitless.ts'
import type { ZodObject, ZodType } from 'zod'
import * as z from 'zod/mini'
import english from 'zod/v4/locales/en.js'
import { InputError } from './errors.ts'

// Unlike the whole of zod, zod/mini comes with no messages. A language that the host has chosen stays.
if (!z.config().localeError) z.config(english())

/** What every world loads is written in zod/mini, so that only a page that uses the whole of zod pays for it. */
export type AnySchema = ZodType | z.ZodMiniType
export type ObjectSchema = ZodObject | z.ZodMiniObject

/** The value as `schema` parses it, or an error that starts with `subject` and names each fault. */
export function validate<Schema extends AnySchema>(schema: Schema, value: unknown, subject: string): z.output<Schema> {
  const result = schema.safeParse(value)
  if (result.success) return result.data as z.output<Schema>
  throw new InputError(`${subject}: ${faultsOf(result.error)}`)
}

export function faultsOf({ issues }: z.core.$ZodError): string {
  return issues
    .slice(0, 5)
    .map(({ path, message }) => [...path.map(String), message].join(': '))
    .join('; ')
}

/** It allocates nothing, since some calls are made for every agent and every lookup. */
function isAmong(word: string, words: string): boolean {
  for (let start = 0, end = 0; end < words.length; start = end + 1) {
    end = words.indexOf(' ', start)
    if (end < 0) end = words.length
    if (end - start === word.length && words.startsWith(word, start)) return true
  }
  return false
}

/** A world runs with no type check, so a misspelt key would otherwise be ignored. `keys` are parted by spaces. */
export function checkKeys(owner: string, settings: object | undefined, keys: string): void {
  if (settings !== undefined && Object(settings) !== settings)
    throw new InputError(`expected an object for ${owner}, but got ${settings}; its keys are: ${keys}`)
  for (const key in settings) if (!isAmong(key, keys)) throw unknownName(`key of ${owner}`, key, keys.split(' '))
}

/** As `validate`, but a misspelt key gets a suggestion. */
export function validateSettings<Schema extends ObjectSchema>(
  schema: Schema,
  settings: object,
  owner: string,
): z.output<Schema> {
  checkKeys(owner, settings, Object.keys(schema.shape).join(' '))
  return validate(schema, settings, owner)
}

/** Edits that turn one word into the other: a letter added, dropped or changed, or two swapped. */
function editsBetween(a: string, b: string): number {
  const rows = [Array.from({ length: b.length + 1 }, (_, j) => j)]
  for (let i = 1; i <= a.length; i++) {
    rows[i] = [i]
    for (let j = 1; j <= b.length; j++) {
      const changed = rows[i - 1][j - 1] + +(a[i - 1] !== b[j - 1])
      const swapped =
        i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1] ? rows[i - 2][j - 2] + 1 : changed
      rows[i][j] = Math.min(changed, swapped, rows[i - 1][j] + 1, rows[i][j - 1] + 1)
    }
  }
  return rows[a.length][b.length]
}

/** The known name that `name` most likely misspells, if any is close. */
export function nearestName(name: string, known: readonly string[]): string | undefined {
  const typed = String(name).toLowerCase()
  let nearest: string | undefined
  let fewest = Math.min(3, Math.ceil(typed.length / 3)) + 1
  for (const candidate of known) {
    if (Math.abs(candidate.length - typed.length) >= fewest) continue
    const edits = editsBetween(typed, candidate.toLowerCase())
    if (edits < fewest) [nearest, fewest] = [candidate, edits]
  }
  return nearest
}

/** An error that lists the known names, and suggests the nearest. */
export function unknownName(kind: string, name: string, known: readonly string[]): InputError {
  const shown = known.length > 20 ? [...known.slice(0, 20), '...'] : known
  const choices = known.length > 0 ? `expected one of: ${shown.join(', ')}` : 'there are none'
  const nearest = nearestName(name, known)
  const hint = nearest === undefined ? '' : ` (did you mean ${JSON.stringify(nearest)}?)`
  return new InputError(`unknown ${kind} ${JSON.stringify(name)}; ${choices}${hint}`)
}

/** Names key the state in snapshots, so they are kept simple. */
export function checkName(kind: string, name: string): string {
  if (typeof name === 'string' && /^[A-Za-z][\w.-]*$/.test(name)) return name
  throw new InputError(`${kind} name ${JSON.stringify(name)} must be a letter, then letters, digits, "_", "." or "-"`)
}

/** What follows an `await` would run between ticks, outside any transaction, at a time that no replay could repeat. */
export function checkSynchronous(subject: string, code: unknown): void {
  if (Object(code)[Symbol.toStringTag] !== 'AsyncFunction') return
  throw new InputError(`${subject} is async, but a world never waits; hand it what it needs as an asset or an input`)
}
