// Chooses a control for a parameter from its JSON Schema.

type Schema = Readonly<Record<string, unknown>>

/** A slider's positions are the whole numbers from 0 to `steps`. */
export interface Scale {
  readonly steps: number
  valueAt(position: number): number
  positionOf(value: number): number
}

type Control =
  | { readonly kind: 'number'; readonly scale?: Scale }
  | { readonly kind: 'choice'; readonly choices: readonly unknown[] }
  | { readonly kind: 'switch' | 'text' | 'json' }

const MOST_EVEN_STEPS = 250
/** Past this many whole numbers, even steps would crowd all the small values into the first pixel. */
const WIDEST_EVEN_RANGE = 1000

/** zod bounds every integer by the safe range, which is no bound. */
function bound(value: unknown): number | undefined {
  return typeof value === 'number' && Math.abs(value) < Number.MAX_SAFE_INTEGER ? value : undefined
}

function tidy(value: number): number {
  return Number(value.toPrecision(12))
}

function evenValues(least: number, most: number, unit: number | undefined): number[] {
  const finest = (most - least) / MOST_EVEN_STEPS
  const power = unit ?? 10 ** Math.floor(Math.log10(finest))
  const step = power * ([1, 2, 5, 10].find(times => times * power >= finest) ?? Math.ceil(finest / power))
  const first = Math.ceil(tidy(least / step))
  return Array.from({ length: Math.floor(tidy(most / step)) - first + 1 }, (_, index) => tidy((first + index) * step))
}

/** Round numbers, about as many in each power of ten. */
function spreadValues(most: number): number[] {
  const leads = [10, 12, 15, 20, 25, 30, 40, 50, 60, 70, 80, 90]
  const powers = Array.from({ length: Math.ceil(Math.log10(most)) }, (_, power) => 10 ** power)
  return [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, ...powers.flatMap(power => leads.map(lead => lead * power))]
}

function scaleOf(schema: Schema): Scale | undefined {
  const [over, under] = [bound(schema.exclusiveMinimum), bound(schema.exclusiveMaximum)]
  const [least, most] = [bound(schema.minimum) ?? over, bound(schema.maximum) ?? under]
  if (least === undefined || most === undefined || most <= least) return undefined
  const unit = bound(schema.multipleOf) ?? (schema.type === 'integer' ? 1 : undefined)
  const isSpread = least >= 0 && most - least > WIDEST_EVEN_RANGE && most > 100 * least && !schema.multipleOf
  const isAllowed = (value: number): boolean =>
    value >= least &&
    value <= most &&
    value > (over ?? -Infinity) &&
    value < (under ?? Infinity) &&
    (unit === undefined || Number.isInteger(tidy(value / unit)))
  const between = isSpread ? spreadValues(most) : evenValues(least, most, unit)
  const values = [...new Set([least, ...between, most].filter(isAllowed))]
  if (values.length < 2) return undefined
  return {
    steps: values.length - 1,
    valueAt: position => values[position],
    positionOf: value =>
      values.reduce((best, next, at) => (Math.abs(next - value) < Math.abs(values[best] - value) ? at : best), 0),
  }
}

function choicesOf(schema: Schema): readonly unknown[] | undefined {
  if (Array.isArray(schema.enum)) return schema.enum
  if ('const' in schema) return [schema.const]
  const parts = (schema.anyOf as Schema[] | undefined)?.map(part => (part.type === 'null' ? [null] : choicesOf(part)))
  return parts?.every(part => part !== undefined) ? parts.flat() : undefined
}

export function controlFor(schema: Schema): Control {
  const choices = choicesOf(schema)
  if (choices) return { kind: 'choice', choices }
  if (schema.type === 'integer' || schema.type === 'number') return { kind: 'number', scale: scaleOf(schema) }
  return { kind: schema.type === 'boolean' ? 'switch' : schema.type === 'string' ? 'text' : 'json' }
}
