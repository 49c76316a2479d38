// An argument's JSON Schema, cut down to what vendors' strict modes and llama.cpp's grammars all accept: closed objects
// with nothing optional, and choices that are text. What is cut away is still enforced, by the law's pipeline.

import * as z from 'zod'
import { excess } from '../behaviour/size.ts'

export type Scalar = string | number | boolean
export type JsonSchema = z.core.JSONSchema.BaseSchema

export type Shape =
  | { readonly kind: 'text'; readonly max?: number }
  | { readonly kind: 'number' | 'integer'; readonly min?: number; readonly max?: number }
  | { readonly kind: 'boolean' }
  /** `from` is the part of the observation that lists them. */
  | { readonly kind: 'choice'; readonly values: readonly Scalar[]; readonly from?: string }
  | { readonly kind: 'list'; readonly of: Shape }
  | { readonly kind: 'record'; readonly fields: readonly Field[] }
  /** Anything else, which a model writes as JSON inside text. */
  | { readonly kind: 'json'; readonly about?: string }

export interface Field {
  readonly name: string
  readonly shape: Shape
  readonly about?: string
  /** What a null in a reply means, if it is allowed. */
  readonly blank?: 'omit' | 'null'
}

export const ANY: Shape = { kind: 'json' }
/** OpenAI limits the text of a longer list. */
const MAX_VALUES = 250
/** llama.cpp cannot build a grammar for a bound of 2,000 or more. */
const MAX_BOUND = 1000
/** With the reply around it, well inside the 10 levels that OpenAI allows. */
const MAX_DEPTH = 3
const MAX_SHOWN = 12
const AS_JSON = 'JSON, written as text'

/** Undefined for values that a strict schema cannot list. */
export function choiceOf(given: readonly unknown[], from?: string): Shape | undefined {
  const values = [...new Set(given)]
  const isPlain = (value: unknown): value is Scalar =>
    ['string', 'number', 'boolean'].includes(typeof value) && !/["\\\p{Cc}]/u.test(String(value))
  if (values.length === 0 || values.length > MAX_VALUES || !values.every(isPlain)) return undefined
  return new Set(values.map(String)).size === values.length ? { kind: 'choice', values, from } : undefined
}

/** The alternatives that are not null, and whether one was. */
function alternativesOf(schema: JsonSchema): { others: JsonSchema[]; nullable: boolean } {
  const { anyOf, oneOf, type } = schema
  const all = anyOf ?? oneOf ?? (Array.isArray(type) ? type.map(one => ({ ...schema, type: one })) : [schema])
  const others = all.filter(({ type }) => type !== 'null')
  return { others, nullable: others.length < all.length }
}

function listed(schema: JsonSchema): readonly unknown[] | undefined {
  return 'const' in schema ? [schema.const] : schema.enum
}

function numberOf(kind: 'number' | 'integer', schema: JsonSchema): Shape {
  const { minimum, maximum, exclusiveMinimum: above, exclusiveMaximum: below } = schema
  const whole = kind === 'integer'
  const min = typeof above === 'number' ? (whole ? Math.floor(above) + 1 : above) : minimum
  const max = typeof below === 'number' ? (whole ? Math.ceil(below) - 1 : below) : maximum
  return { kind, min, max }
}

/** Undefined unless it is an object whose keys are all declared. */
export function fieldsOf(schema: JsonSchema, depth = 1): Field[] | undefined {
  const { properties = {}, required = [], additionalProperties, patternProperties } = schema
  if (schema.type !== 'object' || additionalProperties || patternProperties) return undefined
  return Object.entries(properties as Record<string, JsonSchema>).map(([name, property]): Field => {
    const { others, nullable } = alternativesOf(property)
    const optional = !required.includes(name)
    // One null cannot both leave a value out and clear it.
    const shape = optional && nullable ? ANY : shapeOf(others, depth)
    return { name, shape, about: property.description, blank: optional ? 'omit' : nullable ? 'null' : undefined }
  })
}

function shapeOf(alternatives: readonly JsonSchema[], depth: number): Shape {
  const choice = alternatives.every(listed) && choiceOf(alternatives.flatMap(schema => listed(schema) ?? []))
  if (choice) return choice
  if (alternatives.length !== 1) return ANY
  const [schema] = alternatives
  const { type, maxLength = Infinity, items } = schema
  if (type === 'string') return { kind: 'text', max: maxLength <= MAX_BOUND ? maxLength : undefined }
  if (type === 'number' || type === 'integer') return numberOf(type, schema)
  if (type === 'boolean') return { kind: 'boolean' }
  if (depth >= MAX_DEPTH) return ANY
  if (type === 'array' && typeof items === 'object' && !Array.isArray(items) && !schema.prefixItems)
    return { kind: 'list', of: shapeOf(alternativesOf(items).others, depth + 1) }
  const fields = fieldsOf(schema, depth + 1)
  return fields?.length ? { kind: 'record', fields } : ANY
}

export function schemaOf(shape: Shape): z.ZodType {
  switch (shape.kind) {
    case 'text':
      return shape.max === undefined ? z.string() : z.string().max(shape.max)
    case 'number':
    case 'integer': {
      const number = shape.kind === 'integer' ? z.int() : z.number()
      const bounded = shape.min === undefined ? number : number.min(shape.min)
      return shape.max === undefined ? bounded : bounded.max(shape.max)
    }
    case 'boolean':
      return z.boolean()
    case 'choice':
      return z.enum(shape.values.map(String))
    case 'list':
      return z.array(schemaOf(shape.of))
    case 'record': {
      const entries = shape.fields.map(({ name, shape, blank, about }) => {
        const schema =
          shape.kind === 'json'
            ? schemaOf({ ...shape, about })
            : about
              ? schemaOf(shape).describe(about)
              : schemaOf(shape)
        return [name, blank ? schema.nullable() : schema]
      })
      return z.strictObject(Object.fromEntries(entries))
    }
    case 'json':
      return z.string().describe(shape.about ? `${AS_JSON}: ${shape.about}` : AS_JSON)
  }
}

/** Text that is not JSON data of a size to keep stays text, for the pipeline to judge. */
function parsed(text: string): unknown {
  try {
    const value: unknown = JSON.parse(text, (key, item) => {
      if (key === '__proto__' || item === Infinity || item === -Infinity) throw new RangeError('not JSON data')
      return item
    })
    return excess('it', value) ? text : value
  } catch {
    return text
  }
}

/** From a value that fits `schemaOf(shape)` to the one that the action takes. */
export function decoded(shape: Shape, given: unknown): unknown {
  if (shape.kind === 'json') return parsed(given as string)
  if (shape.kind === 'choice') return shape.values.find(value => String(value) === given)
  if (shape.kind === 'list') return (given as unknown[]).map(item => decoded(shape.of, item))
  if (shape.kind !== 'record') return given
  const entries = shape.fields.flatMap(({ name, shape, blank }) => {
    const value = (given as Record<string, unknown>)[name]
    return value !== null ? [[name, decoded(shape, value)]] : blank === 'null' ? [[name, null]] : []
  })
  return Object.fromEntries(entries)
}

/** What vendors count, and limit, in one schema. */
export interface Weight {
  readonly unions: number
  readonly values: number
}

export function sum(weights: readonly Weight[]): Weight {
  return weights.reduce((a, b) => ({ unions: a.unions + b.unions, values: a.values + b.values }), {
    unions: 0,
    values: 0,
  })
}

export function weightOf(shape: Shape): Weight {
  if (shape.kind === 'list') return weightOf(shape.of)
  if (shape.kind !== 'record') return { unions: 0, values: shape.kind === 'choice' ? shape.values.length : 0 }
  const unions = shape.fields.filter(({ blank }) => blank).length
  return sum([{ unions, values: 0 }, ...shape.fields.map(field => weightOf(field.shape))])
}

/** `inText` is for a shape that is itself written as JSON inside text, which reaches the action as it is. */
export function shapeText(shape: Shape, inText = false): string {
  switch (shape.kind) {
    case 'number':
    case 'integer': {
      const { kind, min, max } = shape
      return [kind, min !== undefined && `from ${min}`, max !== undefined && `up to ${max}`].filter(Boolean).join(' ')
    }
    case 'choice':
      if (shape.from && shape.values.length > MAX_SHOWN) return `text, from ${shape.from}`
      return shape.values.map(value => `"${value}"`).join('|')
    case 'list':
      return `[${shapeText(shape.of, inText)}]`
    case 'record': {
      const fields = shape.fields.map(({ name, shape, blank }) =>
        inText && blank === 'omit'
          ? `${name}?: ${shapeText(shape, inText)}`
          : `${name}: ${shapeText(shape, inText)}${blank ? ' or null' : ''}`,
      )
      return `{${fields.join(', ')}}`
    }
    case 'json':
      return inText ? 'any' : AS_JSON
    default:
      return shape.kind
  }
}
