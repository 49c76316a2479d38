import { shortText } from './numbers.ts'

export interface Axis {
  readonly from: number
  readonly to: number
  /** Its marks are categories, with nothing between them. */
  readonly isNominal?: boolean
  readonly marks: readonly { readonly at: number; readonly label: string }[]
}

/** The multiples of `step` from one value to another. */
export function multiples(step: number, from: number, to: number): number[] {
  const first = Math.ceil(from / step - 1e-9)
  return Array.from({ length: Math.floor(to / step + 1e-9) - first + 1 }, (_, index) => (first + index) * step + 0)
}

/** 1, 2 or 5 times a power of ten, and at least `least`. */
export function roundStep(least: number): number {
  const power = 10 ** Math.floor(Math.log10(least))
  return power * ([1, 2, 5].find(factor => power * factor >= least) ?? 10)
}

/** Their labels are short, unless two would then be the same. */
function marksOf(step: number, from: number, to: number): Axis['marks'] {
  const marks = multiples(step, from, to).map(at => ({ at, label: shortText(at) }))
  if (marks.every(({ label }, index) => label !== marks[index - 1]?.label)) return marks
  return marks.map(({ at }) => ({ at, label: String(Number(at.toPrecision(15))) }))
}

/** From 0 to `to` exactly, marked at round whole numbers. */
export function countAxis(to: number): Axis {
  return { from: 0, to: Math.max(1, to), marks: marksOf(roundStep(Math.max(1, to / 5)), 0, to) }
}

/** From one value to a higher one exactly, marked at round numbers. */
export function spanAxis(from: number, to: number, whole: boolean): Axis {
  const step = roundStep(Math.max((to - from) / 8, whole ? 1 : 0))
  return { from, to, marks: marksOf(step, from, to) }
}

/** Holds all the values, and 0 unless they are `close`. It ends at round numbers. */
export function valueAxis(values: readonly number[], { close = false } = {}): Axis {
  const finite = values.filter(value => Math.abs(value) < 1e300)
  const start = close ? (finite[0] ?? 0) : 0
  const low = finite.reduce((least, value) => Math.min(least, value), start)
  const high = finite.reduce((most, value) => Math.max(most, value), start)
  // Labels have four digits.
  if (close && high - low < Math.abs(high) / 100) return valueAxis(values)
  const span = high - low > 1e-300 ? high - low : 1
  const step = roundStep(Math.max(span / 5, finite.every(Number.isInteger) ? 1 : 0))
  const from = Math.floor(low / step) * step
  const to = Math.max(from + step, Math.ceil(high / step - 1e-9) * step)
  return { from, to, marks: marksOf(step, from, to) }
}

/** How far along an axis a value lies, from 0 to 100. */
export function along({ from, to }: Axis, value: number): number {
  return Math.round(Math.min(1, Math.max(0, (value - from) / (to - from))) * 10_000) / 100
}
