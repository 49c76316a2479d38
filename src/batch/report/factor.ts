// A varied parameter, cut into few enough levels to plot.

import { valueText } from '../../../systems/common/data.ts'
import { type Axis, spanAxis } from '../../reports/axes.ts'
import { shortened } from '../../reports/charts.ts'
import { shortText } from '../../reports/numbers.ts'
import type { Side } from '../plan/design.ts'

export interface Factor {
  readonly name: string
  /** In the order of the axis. */
  readonly levels: readonly { readonly label: string; readonly at: number }[]
  readonly axis: Axis
  /** Whether a level stands for a stretch of values. */
  readonly isBinned: boolean
  /** -1 for a value that has none. */
  levelOf(value: unknown): number
}

/** Numbers such as 1, 10 and 100 are spaced evenly, once their widest gap is this many times the narrowest. */
const UNEVEN = 6
const MAX_MARKS = 10
/** About as many as fit under a plot on a phone. */
const AXIS_CHARACTERS = 50

/** Up to `most` of the indexes below `count`, evenly spread, with the first and the last. */
export function spreadOver(count: number, most: number): number[] {
  const length = Math.min(count, most)
  return Array.from({ length }, (_, index) => Math.round((index * (count - 1)) / Math.max(1, length - 1)))
}

function inRow(labels: readonly string[], isNominal = false): Pick<Factor, 'levels' | 'axis'> {
  const levels = labels.map((label, at) => ({ label, at }))
  const stride = Math.ceil(levels.length / MAX_MARKS)
  const room = Math.floor(AXIS_CHARACTERS / Math.min(MAX_MARKS, levels.length))
  const marks = levels
    .filter(({ at }) => at % stride === 0)
    .map(({ at, label }) => ({ at, label: isNominal ? shortened(label, room) : label }))
  return { levels, axis: { from: -0.4, to: levels.length - 0.6, isNominal, marks } }
}

function listed(name: string, given: readonly unknown[], most: number): Factor {
  const distinct = [...new Map(given.map(value => [JSON.stringify(value), value])).values()]
  const numbers = distinct.every(value => typeof value === 'number') ? (distinct as number[]).sort((a, b) => a - b) : []
  const [from, to] = [numbers[0], numbers[numbers.length - 1]]
  const whole = numbers.every(Number.isInteger)
  if (numbers.length > most) return binned({ name, from, to, log: false, whole }, most)
  const values = distinct.slice(0, most)
  const places = new Map(values.map((value, index) => [JSON.stringify(value), index]))
  const gaps = numbers.slice(1).map((value, index) => value - numbers[index])
  const isScale = gaps.length > 0 && Math.max(...gaps) < UNEVEN * Math.min(...gaps)
  const laid = isScale
    ? { levels: numbers.map(at => ({ label: String(at), at })), axis: spanAxis(from, to, whole) }
    : inRow(values.map(valueText), numbers.length === 0)
  return { name, ...laid, isBinned: false, levelOf: value => places.get(JSON.stringify(value)) ?? -1 }
}

function binned({ name, from, to, log, whole }: Exclude<Side, { values: unknown }>, count: number): Factor {
  const [scale, unscale] = log ? [Math.log, Math.exp] : [Number, Number]
  const [low, width] = [scale(from), (scale(to) - scale(from)) / count]
  const middles = Array.from({ length: count }, (_, bin) => unscale(low + (bin + 0.5) * width))
  const label = (at: number): string =>
    shortText(Number(at.toPrecision(2 + Math.max(0, Math.round(Math.log10(Math.abs(log ? 1 : at / (to - from))))))))
  const laid = log
    ? inRow(middles.map(label))
    : { levels: middles.map(at => ({ label: label(at), at })), axis: spanAxis(from, to, whole) }
  const levelOf = (value: unknown): number => Math.min(count - 1, Math.floor((scale(value as number) - low) / width))
  return { name, ...laid, isBinned: true, levelOf }
}

/** A list has at most `listLevels`, and an interval at most `bins`. */
export function factorOf(side: Side, listLevels: number, bins: number): Factor {
  if ('values' in side) return listed(side.name, side.values, listLevels)
  const { name, from, to, whole } = side
  if (!whole || to - from >= bins) return binned(side, bins)
  return listed(
    name,
    Array.from({ length: to - from + 1 }, (_, index) => from + index),
    bins,
  )
}
