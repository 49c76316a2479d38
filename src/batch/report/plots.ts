import { type Axis, countAxis, valueAxis } from '../../reports/axes.ts'
import { type Colour, type Line, type LineChart, lineChart } from '../../reports/charts.ts'
import type { Html } from '../../reports/html.ts'
import { cards, note, type Section, titled } from '../../reports/page.ts'
import type { Estimate } from './estimate.ts'
import { type Factor, spreadOver } from './factor.ts'
import { heatMap } from './heat-map.ts'
import type { Breakdown, Tally } from './tally.ts'

export const MAX_LINES = 6
const HEIGHT = 230
const MAX_DOTS = 40
/** Between the bars of one category, where categories are 1 apart. */
const DODGE = 0.1

interface Curve {
  readonly name: string
  readonly cells: readonly (Estimate | undefined)[]
}

function chart(
  metric: string,
  x: Axis,
  places: readonly number[],
  curves: readonly Curve[],
  more: Partial<LineChart>,
): Html {
  const shades = spreadOver(MAX_LINES, curves.length)
  const aside = (index: number): number => (x.isNominal ? (index - (curves.length - 1) / 2) * DODGE : 0)
  const lines = curves.map(
    ({ name, cells }, index): Line => ({
      name,
      colour: curves.length > 2 ? `s${shades[index]}` : (`c${index}` as Colour),
      samples: cells.map((cell, at) => [places[at] + aside(index), cell?.mean ?? Number.NaN] as const),
      margins: cells.map(cell => cell?.margin ?? Number.NaN),
    }),
  )
  const reach = curves.flatMap(({ cells }) =>
    cells.flatMap(cell => (cell ? [cell.mean, cell.mean - cell.margin, cell.mean + cell.margin] : [])),
  )
  const tip = (line: Line, index: number): string => curves[lines.indexOf(line)].cells[index]?.text ?? ''
  const y = valueAxis(reach, { close: true })
  return lineChart({
    label: metric,
    x,
    y,
    lines,
    height: HEIGHT,
    ...((places.length <= MAX_DOTS || x.isNominal) && { tip }),
    ...more,
  })
}

/** A curve for a few of the factor's levels, or one curve if there is no factor. */
function curvesBy(factor: Factor | undefined, cellsAt: (levels: number[]) => Curve['cells']): Curve[] {
  if (!factor) return [{ name: 'mean', cells: cellsAt([]) }]
  return spreadOver(factor.levels.length, MAX_LINES).map(level => ({
    name: `${factor.name} ${factor.isBinned ? '≈' : '='} ${factor.levels[level].label}`,
    cells: cellsAt([level]),
  }))
}

function explained(lead: string, { factors }: Breakdown, all: readonly string[], split?: Factor): Html {
  const others = all.filter(name => !factors.some(factor => factor.name === name))
  const binned = factors.filter(({ isBinned }) => isBinned).map(({ name }) => name)
  const pooled = others.length > 0 ? ` Each seed's trials are pooled over ${others.join(', ')}.` : ''
  const cut = split && split.levels.length > MAX_LINES ? ` Only ${MAX_LINES} values of ${split.name} have a line.` : ''
  return note(`${lead}${cut}${pooled}${binned.length > 0 ? ` Values of ${binned.join(' and ')} are put in bins.` : ''}`)
}

export function againstSection(breakdown: Breakdown, metrics: readonly string[], all: readonly string[]): Section {
  const [x, split] = breakdown.factors
  const places = x.levels.map(({ at }) => at)
  const plots = metrics.map((metric, index) => {
    const curves = curvesBy(split, levels => x.levels.map((_, level) => breakdown.cell([level, ...levels])?.[index]))
    return titled(metric, '', chart(`${metric} against ${x.name}`, x.axis, places, curves, { xTitle: x.name }))
  })
  const lead = 'The mean at the end of a trial, with its 95% confidence interval.'
  return { title: `Against ${x.name}`, body: [explained(lead, breakdown, all, split), cards(plots)] }
}

export function heatSection(breakdown: Breakdown, metrics: readonly string[], all: readonly string[]): Section {
  const [x, y] = breakdown.factors
  const maps = metrics.map((metric, index) =>
    titled(
      metric,
      '',
      heatMap(x, y, (column, row) => breakdown.cell([column, row])?.[index]),
    ),
  )
  const lead = 'The mean at the end of a trial.'
  return { title: `${x.name} and ${y.name}`, body: [explained(lead, breakdown, all), cards(maps)] }
}

export function courseSection(
  { breakdown, ticks }: { breakdown: Breakdown; ticks: readonly number[] },
  metrics: readonly string[],
  all: readonly string[],
  { endings: [first, last] }: Tally,
): Section {
  const shown = ticks.filter((_, index) => index === 0 || ticks[index - 1] < last)
  const axis = countAxis(shown[shown.length - 1])
  const plots = metrics.map((metric, index) => {
    const curves = curvesBy(breakdown.factors[0], levels =>
      shown.map((_, moment) => breakdown.cell(levels, moment)?.[index]),
    )
    return titled(metric, '', chart(`${metric} over time`, axis, shown, curves, { xTitle: 'tick', tip: undefined }))
  })
  const held = first < last ? ' A trial that stopped early keeps its last values.' : ''
  return {
    title: 'Over time',
    body: [
      explained(`The mean, with its 95% confidence interval.${held}`, breakdown, all, breakdown.factors[0]),
      cards(plots),
    ],
  }
}
