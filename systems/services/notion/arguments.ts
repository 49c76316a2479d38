// What many of Notion's operations take, and how they turn it down.

import type { Refusal } from 'tickworld'
import * as z from 'zod'
import { failure } from '../kit/index.ts'

export const NotionId = z
  .string()
  .regex(/^[\da-f]{8}(-?[\da-f]{4}){3}-?[\da-f]{12}$/i, 'expected a valid uuid')
  .overwrite(id =>
    id
      .toLowerCase()
      .replaceAll('-', '')
      .replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-'),
  )

export const Url = z.string().max(2000)
export const HUES = ['default', 'gray', 'brown', 'orange', 'yellow', 'green', 'blue', 'purple', 'pink', 'red'] as const
export const Color = z
  .string()
  .regex(new RegExp(`^(${HUES.join('|')})(_background)?$`), 'expected a color such as red or red_background')

export const External = z.strictObject({
  type: z.literal('external').default('external'),
  external: z.strictObject({ url: Url }),
})
export const Icon = z.union([
  z.strictObject({ type: z.literal('emoji').default('emoji'), emoji: z.string().min(1).max(32) }),
  External,
])

export const LOOKS = { icon: Icon.nullish(), cover: External.nullish() }
export const TRASH = {
  in_trash: z.boolean().optional().describe('true moves it to the trash, and false brings it back'),
  archived: z.boolean().optional().describe('An older name for in_trash'),
}

export function invalid(message: string): Refusal {
  return failure('invalid', message, { code: 'validation_error' })
}

/** For a part of the body whose shape depends on a type or on a schema. `where` is its path. */
export function parsed<Schema extends z.ZodType>(schema: Schema, value: unknown, where: string): z.output<Schema> {
  const { data, error } = schema.safeParse(value)
  if (!error) return data
  const [{ path, message }] = error.issues
  const inner = path.map(key => (typeof key === 'number' ? `[${key}]` : `.${String(key)}`)).join('')
  throw invalid(`body failed validation: ${where}${inner}: ${message}`)
}

export const Fields = z.record(z.string().max(200), z.unknown())

/** Notion's objects hold their content under a key that is their type. Any key but those `beside` it is taken for that. */
export function typed(given: unknown, where: string, beside: readonly string[]): [type: string, content: unknown] {
  const fields = parsed(Fields, given, where)
  const types = Object.keys(fields).filter(key => key !== 'type' && !beside.includes(key))
  if (types.length === 1 && (fields.type ?? types[0]) === types[0]) return [types[0], fields[types[0]]]
  const found = types.length === 0 ? 'none' : types.slice(0, 5).join(', ')
  throw invalid(`body failed validation: ${where} should have one key that names its type, instead it has ${found}`)
}
