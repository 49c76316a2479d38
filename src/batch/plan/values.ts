// Lists and ranges of a parameter's values.

import { quote } from '../../formats/problems.ts'
import { plural } from '../../formats/words.ts'
import { InputError } from '../../sim/errors.ts'
import { type Interval, MAX_POINTS, type Range } from './experiment.ts'

type Read = (text: string) => unknown

const NUMBER = String.raw`\s*([+-]?(?:\d[\d_]*(?:\.\d+)?|\.\d+)(?:e[+-]?\d+)?)\s*`
const RANGE = new RegExp(String.raw`^${NUMBER}\.\.${NUMBER}(?::${NUMBER})?$`, 'i')
const INTERVAL = new RegExp(String.raw`^${NUMBER}\.\.${NUMBER}(:\s*log\s*)?$`, 'i')
/** As other tools write a range: `1:5`, `1-5`, `1...5`. */
const OTHER_RANGE = /^\s*-?[\d.]+\s*(:|-|\.\.+)\s*-?[\d.]+(:[\w.]+)?\s*$/

const numberIn = (text: string): number => Number(text.replaceAll('_', ''))

/** Splits at the commas that are outside brackets and quotes, so that a value may be JSON. */
function alternatives(text: string): string[] {
  const values = ['']
  let depth = 0
  for (const [token] of text.matchAll(/"(?:\\.|[^"\\])*"|./gs)) {
    depth += Number(token === '[' || token === '{') - Number(token === ']' || token === '}')
    if (token === ',' && depth === 0) values.push('')
    else values[values.length - 1] += token
  }
  return values.map(value => value.trim())
}

function decimalsOf(value: number): number {
  const [digits, exponent] = value.toExponential().split('e')
  return Math.max(0, (digits.split('.')[1]?.length ?? 0) - Number(exponent))
}

/** Both ends are included, and `0..0.3:0.1` ends at 0.3 and not at 0.30000000000000004. */
export function rangeValues({ from, to, step }: Range): number[] {
  if (!(from <= to)) throw new InputError(`the range is from ${from} to ${to}; expected the lower first`)
  if (step === undefined && !(Number.isInteger(from) && Number.isInteger(to)))
    throw new InputError(`the range from ${from} to ${to} needs a step, as in ${from}..${to}:0.1`)
  const stride = step ?? 1
  if (!(stride > 0)) throw new InputError(`the step is ${stride}; expected more than 0`)
  const length = Math.floor((to - from) / stride + 1e-9) + 1
  if (!(length <= MAX_POINTS))
    throw new InputError(`the range is too long; expected at most ${plural(MAX_POINTS, 'value')}`)
  const decimals = Math.min(100, Math.max(decimalsOf(from), decimalsOf(stride)))
  return Array.from({ length }, (_, index) => Number((from + index * stride).toFixed(decimals)) + 0)
}

function valueIn(text: string, read: Read, form: string): unknown {
  try {
    return read(text)
  } catch (error) {
    if (!OTHER_RANGE.test(text)) throw error
    throw new InputError(`found ${quote(text)}; expected ${form}`)
  }
}

/** `1,2,5..8` or `0..1:0.25`. `read` makes a value of any other text. */
export function valuesIn(text: string, read: Read): unknown[] {
  const values: unknown[] = []
  for (const part of alternatives(text)) {
    const [, from, to, step] = RANGE.exec(part) ?? []
    if (from === undefined) values.push(valueIn(part, read, 'a range as FROM..TO or FROM..TO:STEP'))
    else
      for (const value of rangeValues({
        from: numberIn(from),
        to: numberIn(to),
        step: step ? numberIn(step) : undefined,
      }))
        values.push(value)
    if (values.length > MAX_POINTS)
      throw new InputError(`too many values; expected at most ${plural(MAX_POINTS, 'value')}`)
  }
  return values
}

/** `0..1`, `0.001..1:log`, or a list to choose from. */
export function intervalIn(text: string, read: Read): Interval | unknown[] {
  const [, from, to, log] = INTERVAL.exec(text) ?? []
  if (from !== undefined) return { from: numberIn(from), to: numberIn(to), log: log !== undefined }
  if (RANGE.test(text)) return valuesIn(text, read)
  return alternatives(text).map(part => valueIn(part, read, 'an interval as FROM..TO or FROM..TO:log'))
}

/** Two points that are the same would count every trial twice. */
export function checkDistinct(values: readonly unknown[], identity: (value: unknown) => string = JSON.stringify): void {
  const seen = new Set<string>()
  for (const value of values) {
    if (seen.has(identity(value))) throw new InputError(`${quote(value)} is listed twice; expected each once`)
    seen.add(identity(value))
  }
}
