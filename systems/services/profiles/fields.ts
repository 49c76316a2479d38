// A field, from how it is written to what it accepts.

import * as z from 'zod'
import { checkValue, isConstant, type Names } from '../../behaviour/check-values.ts'
import { checkKnown, MachineError, type Path } from '../../behaviour/machine-error.ts'
import { hasTime, momentOf } from '../kit/index.ts'
import type { Field, FieldSettings } from './schema.ts'
import { snake, spaced } from './words.ts'

const [LONGEST_TEXT, LONGEST_LIST] = [100_000, 1000]
const NUMBERS = ['integer', 'number']
const TEXTS = ['text', 'email', 'url']
const STRUCTURES = ['object', 'json']
const TYPES = [...TEXTS, ...NUMBERS, 'boolean', 'date', 'datetime', ...STRUCTURES, 'person']
/** As other schema languages spell them. */
const ALIASES = new Map(Object.entries({ string: 'text', int: 'integer', float: 'number', bool: 'boolean' }))

/** What every value in a profile can refer to. */
export const COMMON: Names = { me: null, now: {}, today: {}, organisation: null, people: null }

/** A field with nothing left unsaid. */
export interface Column extends Omit<FieldSettings, 'fields'> {
  readonly type: string
  readonly list: boolean
  /** The entity that it refers to. */
  readonly target?: string
  readonly schema: z.ZodType
}
export type Columns = ReadonlyMap<string, Column>

export interface FieldContext {
  /** What can be referred to, with the type of each one's key. */
  readonly targets: ReadonlyMap<string, z.ZodType>
  readonly nulls: boolean
}

export function isScalar({ type, list }: Column): boolean {
  return !list && !STRUCTURES.includes(type)
}

export function isNumber({ type, list }: Column): boolean {
  return !list && NUMBERS.includes(type)
}

/** Why it cannot hold a value. */
export function faultIn({ schema }: Column, value: unknown): string | undefined {
  const [issue] = schema.safeParse(value).error?.issues ?? []
  return issue && [...issue.path, issue.message].join(': ')
}

export function settingsOf(field: Field): FieldSettings & { type: string; list: boolean } {
  const written = typeof field === 'string' ? { type: field } : Array.isArray(field) ? { values: field } : field
  const { values, fields } = written as FieldSettings
  const implied = fields ? 'object' : values?.every(value => typeof value === 'number') ? 'number' : 'text'
  const { type: text = implied } = written as FieldSettings
  const [, list, type, required] = /^(list of )?(.*?)(!)?$/s.exec(text) as RegExpExecArray
  return { ...(required && { required: true }), ...written, type: ALIASES.get(type) ?? type, list: Boolean(list) }
}

function between<Schema extends z.ZodString | z.ZodNumber | z.ZodArray>(
  schema: Schema,
  min?: number,
  max?: number,
): Schema {
  const floored = min === undefined ? schema : schema.min(min)
  return (max === undefined ? floored : floored.max(max)) as Schema
}

/** Of one value, whether or not the field is a list of them. */
export function itemSchema({ type, values, min, max, list }: ReturnType<typeof settingsOf>): z.ZodType {
  const [least, most] = list ? [] : [min, max]
  if (values) return values.every(value => typeof value === 'string') ? z.enum(values) : z.literal(values)
  if (NUMBERS.includes(type)) return between(type === 'integer' ? z.int() : z.number(), least, most)
  if (type === 'boolean') return z.boolean()
  if (type === 'json') return z.unknown()
  const text = between(z.string(), least, most ?? LONGEST_TEXT)
  if (type === 'email') return text.regex(/^[^\s@]+@[^\s@]+$/, 'expected an email address')
  if (type === 'url') return text.regex(/^[A-Za-z][\w+.-]*:\S+$/, 'expected a URL')
  if (type !== 'date' && type !== 'datetime') return text
  const [format, example] = type === 'date' ? ['date', '2030-01-07'] : ['date-time', '2030-01-07T08:30:00Z']
  const fits = (given: string): boolean => momentOf(given) !== undefined && hasTime(given) === (type !== 'date')
  return z.string().refine(fits, `expected a ${type} such as ${example}`).meta({ format })
}

/** A constant default is in the schema, where a caller can see it and a policy reads it. */
export function asArgument({ schema, default: initial }: Column, required: boolean, defaults: boolean): z.ZodType {
  if (required) return schema
  return defaults && initial !== undefined && isConstant(initial) ? schema.default(initial) : schema.optional()
}

function objectSchema(fields: Columns): z.ZodType {
  const entries = Array.from(fields, ([name, column]) => [name, asArgument(column, Boolean(column.required), true)])
  return z.looseObject(Object.fromEntries(entries))
}

function checkRules(column: Column, path: Path): void {
  const { type, list, target, min, max, values, stamp, onDelete, required } = column
  const refuse = (key: string, fault: string): never => {
    throw new MachineError([...path, key], fault)
  }
  if (list && target) refuse('type', `a list cannot refer to records; give ${target} a field that refers to this one`)
  if (min !== undefined && max !== undefined && min > max) refuse('min', `it is more than max, which is ${max}`)
  if ((min ?? max) !== undefined && !list && (values || ![...NUMBERS, ...TEXTS].includes(type)))
    refuse(min === undefined ? 'max' : 'min', 'only a number, a text or a list has bounds')
  if (values && ![...NUMBERS, ...TEXTS].includes(type)) refuse('values', 'only a number or a text has a list of values')
  if (column.unique && !isScalar(column)) refuse('unique', 'a list or an object cannot be unique')
  if (stamp && (list || !['date', 'datetime', ...NUMBERS].includes(type)))
    refuse('stamp', 'a time is kept in a date, a datetime or a number')
  if (onDelete && !target) refuse('onDelete', 'it is for a field that refers to an entity')
  if (onDelete === 'clear' && required) refuse('onDelete', 'a required field cannot be cleared')
  if (column.default === undefined) return
  checkValue(column.default, { ...COMMON, serial: {}, id: {} }, [...path, 'default'])
  const fault = isConstant(column.default) && faultIn(column, column.default)
  if (fault) refuse('default', fault)
}

function hintOf({ type, target }: Pick<Column, 'type' | 'target'>): string | undefined {
  if (type === 'person') return "A person's handle, name or email address"
  return target && `Which ${spaced(snake(target))}`
}

export function columnOf(field: Field, context: FieldContext, path: Path): Column {
  const settings = settingsOf(field)
  const { type, list, fields, required, min, max, nullable = context.nulls && !required } = settings
  checkKnown(typeof field === 'string' ? path : [...path, 'type'], 'type', type, [...TYPES, ...context.targets.keys()])
  if (fields && type !== 'object') throw new MachineError([...path, 'fields'], 'only an object has fields')
  const inner = columnsOf(fields, { ...context, targets: new Map() }, [...path, 'fields'])
  const target = context.targets.has(type) ? type : undefined
  const item = context.targets.get(type) ?? (type === 'object' ? objectSchema(inner) : itemSchema(settings))
  const whole = list ? between(z.array(item), min, max ?? LONGEST_LIST) : item
  const { description = hintOf({ type, target }) } = settings
  const open = nullable ? whole.nullable() : whole
  const column = { ...settings, nullable, target, schema: description ? open.describe(description) : open }
  checkRules(column, path)
  return column
}

export function columnsOf(fields: Record<string, Field> = {}, context: FieldContext, path: Path): Map<string, Column> {
  return new Map(Object.entries(fields).map(([name, field]) => [name, columnOf(field, context, [...path, name])]))
}
