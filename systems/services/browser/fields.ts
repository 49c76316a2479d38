// A form, and what each kind of field accepts.

import * as z from 'zod'
import { failure } from '../kit/index.ts'
import { Url } from './address.ts'

const LONGEST_VALUE = 10_000
const MOST_FIELDS = 50
const NUMBER = /^-?\d{1,15}(\.\d{1,15})?$/

export const Name = z.string().regex(/^[A-Za-z][\w-]{0,63}$/, 'expected a letter, then letters, digits, "_" or "-"')

export function hasOwnNames(items: readonly { name: string }[]): boolean {
  return new Set(items.map(({ name }) => name)).size === items.length
}

const Field = z
  .strictObject({
    name: Name,
    type: z.enum(['text', 'email', 'number', 'date', 'select', 'checkbox']).optional().describe('text by default'),
    label: z.string().max(500).optional(),
    required: z.boolean().optional(),
    options: z.array(z.string().min(1).max(200)).min(1).max(200).optional(),
    min: z.number().optional().describe("Of a number, or of a text's length"),
    max: z.number().optional(),
  })
  .refine(
    ({ type, options }) => (type === 'select') === (options !== undefined),
    'a select has options, and no other field does',
  )
type Field = z.output<typeof Field>

export const Form = z.strictObject({
  name: Name,
  fields: z.array(Field).max(MOST_FIELDS).refine(hasOwnNames, 'two fields have one name'),
  confirmation: z.string().max(4000).optional().describe('What whoever sends it is told'),
  next: Url.optional().describe('The page that then opens'),
  once: z.boolean().optional().describe('Each person may send it only once'),
})
export type Form = z.output<typeof Form>

export const Values = z
  .record(Name, z.union([z.string().max(LONGEST_VALUE), z.number(), z.boolean()]))
  .refine(values => Object.keys(values).length <= MOST_FIELDS, `a form has ${MOST_FIELDS} fields at most`)
  .describe('By the names of the fields')
export type Values = z.output<typeof Values>
type Value = Values[string]

/** As its field's type has it, where it can be read so. */
function converted({ type }: Field, value: Value): Value {
  const text = String(value).trim()
  if (type === 'number') return NUMBER.test(text) ? Number(text) : typeof value === 'number' ? value : text
  if (type === 'checkbox') return text === 'true' || text === 'false' ? text === 'true' : text
  return text
}

function rangeFault({ min, max }: Field, size: number, unit: string): string | undefined {
  if (min !== undefined && size < min) return `must be at least ${min}${unit}`
  return max !== undefined && size > max ? `must be at most ${max}${unit}` : undefined
}

function faultOf(field: Field, value: Value): string | undefined {
  switch (field.type ?? 'text') {
    case 'text':
      return rangeFault(field, [...String(value)].length, ' characters')
    case 'number':
      return typeof value === 'number' ? rangeFault(field, value, '') : 'must be a number'
    case 'email':
      return String(value).length <= 254 && z.regexes.email.test(String(value)) ? undefined : 'must be an email address'
    case 'date':
      return z.regexes.date.test(String(value)) ? undefined : 'must be a date such as 2024-03-04'
    case 'select':
      return field.options?.includes(String(value)) ? undefined : `must be one of ${field.options?.join(', ')}`
    case 'checkbox':
      return typeof value === 'boolean' ? undefined : 'must be true or false'
  }
}

/** The required fields that have no value. A required checkbox must be ticked. */
export function missingFrom({ fields }: Form, values: Values): string[] {
  return fields.flatMap(({ name, required }) =>
    required && (!Object.hasOwn(values, name) || values[name] === false) ? name : [],
  )
}

/** Converted, and without those that are empty. It names every fault at once. */
export function checked(form: Form, given: Values, isFinal: boolean): Values {
  const values: Values = {}
  const faults = new Map<string, string>()
  for (const [name, written] of Object.entries(given)) {
    const field = form.fields.find(field => field.name === name)
    const value = field ? converted(field, written) : written
    if (field && value === '') continue
    const fault = field
      ? faultOf(field, value)
      : `is not one of its fields (${form.fields.map(({ name }) => name).join(', ')})`
    if (fault) faults.set(name, fault)
    else values[name] = value
  }
  if (isFinal) for (const name of missingFrom(form, values)) faults.set(name, faults.get(name) ?? 'is required')
  if (faults.size === 0) return values
  const [param] = faults.keys()
  const reasons = Array.from(faults, ([name, fault]) => `${name} ${fault}`).join('; ')
  throw failure('invalid', `in the form ${form.name}: ${reasons}`, { code: 'invalid_form', param, status: 422 })
}
