// What an operation takes, and how that maps to its entity's fields.

import * as z from 'zod'
import { MachineError } from '../../behaviour/machine-error.ts'
import type { Arguments } from '../kit/index.ts'
import { asArgument, type Column, type Columns } from './fields.ts'
import { argumentFor, type Plan } from './plans.ts'
import type { Values } from './store.ts'
import { spaced } from './words.ts'

export type Parameter = readonly [name: string, schema: z.ZodType]

/** The fields that say which records are meant. */
function locators({ verb, table: { within, key } }: Plan): string[] {
  return verb === 'create' || verb === 'list' ? [...within] : [...within, key]
}

/** The fields that a caller gives, each with its argument. A key that is located under another name can be changed. */
function givenFields(plan: Plan): (readonly [field: string, argument: string])[] {
  const located = locators(plan)
  const chosen = Array.isArray(plan.to) && plan.table.states ? [plan.table.states.field] : []
  return [...new Set([...plan.fields, ...chosen])].flatMap(field => {
    if (!located.includes(field)) return [[field, argumentFor(plan, field)] as const]
    return argumentFor(plan, field) === field ? [] : [[field, field] as const]
  })
}

function fieldParameter(plan: Plan, field: string): z.ZodType {
  const { verb, table, to, required, replace } = plan
  const column = table.columns.get(field) as Column
  if (Array.isArray(to) && field === table.states?.field) return z.enum(to)
  const lacks = Boolean(column.required) && column.default === undefined && !column.stamp && field !== table.idField
  const usual = lacks && (verb === 'create' || Boolean(replace)) && plan.set?.[field] === undefined
  return asArgument(column, required?.includes(field) ?? usual, verb === 'create')
}

/** `more` are a list's filters and paging. */
export function inputOf(plan: Plan, extras: Columns, more: readonly Parameter[]): z.ZodObject {
  const { table, ignore = [], path } = plan
  const locating = (field: string): z.ZodType => {
    const { schema } = table.columns.get(field) as Column
    return schema.description || field !== table.key ? schema : schema.describe(`Which ${spaced(table.noun)}`)
  }
  const shape = new Map<string, z.ZodType>()
  const parameters: Parameter[] = [
    ...locators(plan).map((field): Parameter => [argumentFor(plan, field), locating(field)]),
    ...givenFields(plan).map(([field, name]): Parameter => [name, fieldParameter(plan, field)]),
    ...Array.from(extras, ([name, column]): Parameter => [name, asArgument(column, Boolean(column.required), true)]),
    ...more,
    ...ignore.map((name): Parameter => [name, z.unknown().optional().describe('Ignored')]),
  ]
  for (const [name, schema] of parameters) {
    if (shape.has(name))
      throw new MachineError(path, `${plan.name} has two arguments named ${name}; \`names\` can rename a field's`)
    shape.set(name, schema)
  }
  return z.strictObject(Object.fromEntries(shape))
}

export interface Reading {
  /** The parents and the key. */
  readonly where: Values
  readonly given: Values
}

export function readerOf(plan: Plan): (input: Arguments) => Reading {
  const located = locators(plan).map(field => [field, argumentFor(plan, field)] as const)
  const given = givenFields(plan)
  const pick = (pairs: typeof given, input: Arguments): Values =>
    Object.fromEntries(pairs.flatMap(([field, name]) => (input[name] === undefined ? [] : [[field, input[name]]])))
  return input => ({ where: pick(located, input), given: pick(given, input) })
}
