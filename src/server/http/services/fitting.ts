// A query, a form and a path hold only text. This gives each value the type that its argument has.

import { failure } from '../../../../systems/services/kit/errors.ts'
import { checkNesting } from '../../limits.ts'

/** As much of JSON Schema as says what type a value has. */
interface Shape {
  readonly type?: string | readonly string[]
  readonly const?: unknown
  readonly enum?: readonly unknown[]
  readonly anyOf?: readonly Shape[]
  readonly oneOf?: readonly Shape[]
  readonly items?: Shape
  readonly properties?: Readonly<Record<string, Shape>>
  readonly additionalProperties?: Shape | boolean
}

const NUMBER = /^-?\d+(\.\d+)?$/
const TRUTHS = new Map(Object.entries({ true: true, 1: true, false: false, 0: false }))

function choicesOf(shapes: readonly (Shape | boolean | undefined)[]): Shape[] {
  return shapes.flatMap(shape =>
    typeof shape !== 'object' ? [] : shape.anyOf || shape.oneOf ? choicesOf(shape.anyOf ?? shape.oneOf ?? []) : shape,
  )
}

function ofType(choices: readonly Shape[], ...types: readonly string[]): Shape[] {
  return choices.filter(({ type = [] }) => [type].flat().some(own => types.includes(own)))
}

function fromText(text: string, choices: readonly Shape[], nesting: number): unknown {
  const allows = (...types: string[]): boolean => ofType(choices, ...types).length > 0
  if ((text[0] === '[' && allows('array')) || (text[0] === '{' && allows('object'))) {
    try {
      const value: unknown = JSON.parse(text)
      checkNesting(value, nesting)
      return value
    } catch {
      // It may be one item that merely starts so. If not, the action says what it expected.
    }
  }
  const literal = (shape: Shape): readonly unknown[] => shape.enum ?? ('const' in shape ? [shape.const] : [text])
  if (ofType(choices, 'string').some(shape => literal(shape).includes(text))) return text
  if (allows('number', 'integer') && NUMBER.test(text)) {
    // Whoever sends `25.00` for cents means dollars, and must not be taken to mean 25 cents.
    if (!allows('number') && /\.0+$/.test(text)) throw failure('invalid', `Invalid integer: ${text.slice(0, 40)}`)
    return Number(text)
  }
  if (allows('boolean') && TRUTHS.has(text.toLowerCase())) return TRUTHS.get(text.toLowerCase())
  if (text === '' && allows('null')) return null
  return allows('array') ? (text === '' ? [] : [text]) : text
}

function fit(given: unknown, shapes: readonly (Shape | boolean | undefined)[], nesting: number): unknown {
  const choices = choicesOf(shapes)
  const value = typeof given === 'string' ? fromText(given, choices, nesting) : given
  if (typeof value !== 'object' || value === null) return value
  if (Array.isArray(value)) {
    const items = ofType(choices, 'array').map(({ items }) => items)
    return value.map(item => fit(item, items, nesting - 1))
  }
  const objects = ofType(choices, 'object')
  const shapesOf = (key: string): (Shape | boolean | undefined)[] =>
    objects.map(({ properties = {}, additionalProperties }) =>
      Object.hasOwn(properties, key) ? properties[key] : additionalProperties,
    )
  const entries = Object.entries(value).filter(([, item]) => item !== undefined)
  return Object.fromEntries(entries.map(([key, item]) => [key, fit(item, shapesOf(key), nesting - 1)]))
}

/** What cannot be made to fit is left as it is. Text that holds JSON is read to a depth of `nesting`. */
export function fitted(given: object, schema: object, nesting: number): Record<string, unknown> {
  return fit(given, [schema], nesting) as Record<string, unknown>
}
