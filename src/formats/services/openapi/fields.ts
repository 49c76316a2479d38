// A property's schema, as a profile's field.

import { isConstant } from '../../../../systems/behaviour/check-values.ts'
import type { Value } from '../../../../systems/behaviour/machine.ts'
import { columnOf, faultIn } from '../../../../systems/services/profiles/fields.ts'
import { type Field, FieldName, type FieldSettings, MAX_FIELDS } from '../../../../systems/services/profiles/schema.ts'
import { type Document, type Shape, scalarText, textOf } from './document.ts'
import { emptyOf } from './envelopes.ts'

/** Objects below this are checked only for being objects, which is also where a cycle ends. */
const DEEPEST_OBJECT = 2
const [LONGEST_DESCRIPTION, MOST_VALUES] = [300, 1000]
const FORMATS = new Map(
  Object.entries({ date: 'date', 'date-time': 'datetime', email: 'email', uri: 'url', url: 'url' }),
)

export function isFieldName(name: string): boolean {
  return FieldName.safeParse(name).success
}

/** Its first paragraph, on one line. */
export function brief(text: unknown): string | undefined {
  const line = textOf(text)
    ?.slice(0, 2 * LONGEST_DESCRIPTION)
    .split(/\n\s*\n/)[0]
    .replace(/\s+/g, ' ')
  return line && line.length > LONGEST_DESCRIPTION ? `${line.slice(0, LONGEST_DESCRIPTION - 3)}...` : line
}

export function typeOf({ type, rules }: Shape): string {
  if (type === 'string') return FORMATS.get(scalarText(rules.format)) ?? 'text'
  return type && ['integer', 'number', 'boolean', 'object'].includes(type) ? type : 'json'
}

function boundsOf({ type, rules }: Shape): Pick<FieldSettings, 'min' | 'max'> {
  const number = (value: unknown, step = 0): number | undefined =>
    typeof value === 'number' ? value + step : undefined
  const step = type === 'integer' ? 1 : 0
  const [min, max] =
    type === 'array' || type === 'string'
      ? [number(rules.minItems ?? rules.minLength), number(rules.maxItems ?? rules.maxLength)]
      : [
          number(rules.exclusiveMinimum, step) ?? number(rules.minimum, rules.exclusiveMinimum === true ? step : 0),
          number(rules.exclusiveMaximum, -step) ?? number(rules.maximum, rules.exclusiveMaximum === true ? -step : 0),
        ]
  return (min ?? -Infinity) > (max ?? Infinity) ? {} : { min, max }
}

/** As short as it can be written. */
export function compact(settings: FieldSettings): Field {
  const given = Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined))
  const { type, required, ...rest } = given as FieldSettings
  if (Object.keys(rest).length === 0) return `${type}${required ? '!' : ''}`
  return type === 'text' && rest.values && Object.keys(given).length === 2 ? rest.values : given
}

/** What replies must have, and a caller need not give, gets an empty value. */
function innerFields(document: Document, sent: Shape, depth: number, shown?: Shape): [string, Field][] {
  const names = [...new Set([...sent.properties.keys(), ...(shown?.required ?? [])])].filter(isFieldName)
  return names.slice(0, MAX_FIELDS).map(name => {
    const [inner, answer] = [document.property(sent, name), shown && document.property(shown, name)]
    const field = fieldOf(document, inner, depth, answer)
    if (sent.required.has(name) && inner.rules.readOnly !== true) return [name, compact({ ...field, required: true })]
    if (!answer || !shown?.required.has(name)) return [name, compact(field)]
    const [open, empty] = [
      { ...field, nullable: field.nullable || answer.nullable || undefined },
      emptyOf(document, answer),
    ]
    return [name, compact({ ...open, default: allows(open, empty) ? empty : undefined })]
  })
}

/** `shown` is how replies describe what is sent as `shape`. */
export function fieldOf(document: Document, shape: Shape, depth = 0, shown?: Shape): FieldSettings {
  const isList = shape.type === 'array'
  const item = isList ? document.shape(shape.rules.items) : shape
  const type = isList && item.nullable ? 'json' : typeOf(item)
  const isPlain = ['text', 'integer', 'number'].includes(type)
  const choices = item.values?.filter(value => typeof value === (type === 'text' ? 'string' : 'number')) ?? []
  const values = isPlain && choices.length > 0 && choices.length <= MOST_VALUES ? (choices as string[]) : undefined
  const answered = isList ? document.shape(shown?.rules.items) : shown
  const fields = type === 'object' && depth < DEEPEST_OBJECT ? innerFields(document, item, depth + 1, answered) : []
  return {
    type: isList ? `list of ${type}` : type,
    description: depth === 0 ? brief(shape.rules.description) : undefined,
    values,
    nullable: shape.nullable || undefined,
    ...((isList || (isPlain && !values)) && boundsOf(shape)),
    fields: fields.length > 0 ? Object.fromEntries(fields) : undefined,
  }
}

/** Documents give defaults that break their own rules. */
export function allows(field: FieldSettings, value: unknown): value is Value {
  if (value === undefined || !isConstant(value as Value)) return false
  return faultIn(columnOf(field, { targets: new Map(), nulls: false }, []), value) === undefined
}
