import 'uplot/dist/uPlot.min.css'
import { signal, useSignalEffect } from '@preact/signals'
import type { JSX } from 'preact'
import { useEffect, useRef } from 'preact/hooks'
import uPlot from 'uplot'
import { isDark } from '../frame/layout.ts'
import { showing } from '../link.ts'
import { goal, seek } from '../transport/playback.ts'
import { shortText } from '../ui/index.ts'
import { powerOf, type Series, scaledText } from './series.ts'

/** The tick under the pointer, which every plot marks and reads out. */
export const hovered = signal<number | undefined>(undefined)

export interface Line extends Series {
  /** A CSS variable. */
  readonly colour: string
}

const STEPS = Array.from({ length: 48 }, (_, at) => [1, 2, 5].map(lead => Number(`${lead}e${at - 16}`))).flat()
const WHOLE_STEPS = STEPS.filter(step => step >= 1)

/** Below this share of its size, a metric's spread is rounding noise, on which uPlot would never finish marking an axis. */
const LEAST_SPREAD = 1e-3

/** uPlot would give a metric that is still zero an axis up to 100. */
function rangeOf(_: uPlot, least: number | null, most: number | null): uPlot.Range.MinMax {
  const [low, high] = [least ?? 0, most ?? 0]
  const size = Math.max(Math.abs(low), Math.abs(high))
  if (size < STEPS[3]) return [0, 1]
  const pad = high > low && high - low < LEAST_SPREAD * size ? LEAST_SPREAD * size : 0
  return uPlot.rangeNum(low - pad, high + pad, 0.1, true)
}

/** A served world that is not recorded has no history from before its first page. */
function spanOf(ticks: ArrayLike<number>): [first: number, last: number] {
  const first = ticks[0] ?? 0
  return [first, Math.max(first + 1, ticks[ticks.length - 1] ?? 0)]
}

/** A count has no mark at 0.5. */
function stepsOf({ data }: uPlot): number[] {
  const isCount = data.slice(1).every(values => Array.from(values).every(value => Number.isInteger(value ?? 0)))
  return isCount ? WHOLE_STEPS : STEPS
}

/** In pixels. A label that lost its first digits would read as another number. uPlot first asks with no labels. */
function widthFor(_: uPlot, labels: readonly string[] | null): number {
  return Math.max(42, ...(labels ?? []).map(({ length }) => 6 + 6 * length))
}

function optionsFor(colours: readonly string[], power: number, box: HTMLElement): uPlot.Options {
  const style = getComputedStyle(box)
  const variable = (name: string): string => style.getPropertyValue(name).trim()
  const axis: uPlot.Axis = {
    font: `10px ${variable('--font')}`,
    stroke: variable('--soft'),
    ticks: { show: false },
    values: (_, splits) => splits.map(shortText),
  }
  const line = (colour: string, index: number): uPlot.Series => ({
    stroke: variable(colour),
    width: index === colours.length - 1 ? 1.6 : 1.2,
    points: { show: (plot: uPlot) => plot.data[0].length === 1, size: 5, fill: variable(colour) },
  })
  return {
    width: box.clientWidth,
    height: box.clientHeight,
    padding: [7, 10, 0, 0],
    legend: { show: false },
    cursor: { show: false },
    scales: { x: { time: false, range: ({ data: [ticks] }) => spanOf(ticks) }, y: { range: rangeOf } },
    axes: [
      { ...axis, size: 18, gap: 4, space: 56, incrs: WHOLE_STEPS, grid: { show: false } },
      {
        ...axis,
        size: widthFor,
        gap: 6,
        space: 20,
        incrs: stepsOf,
        grid: { stroke: variable('--rule'), width: 1 },
        ...(power > 0 && { values: (_, splits) => splits.map(mark => scaledText(mark, power)) }),
      },
    ],
    series: [{}, ...colours.map(line)],
  }
}

function dataOf(lines: readonly Line[], power: number): uPlot.AlignedData {
  return uPlot.join(lines.map(({ ticks, values }) => [[...ticks], values.map(value => value && value / 10 ** power)]))
}

/** The last line is drawn on top. A click goes to its tick. */
export function Plot({ lines }: { lines: readonly Line[] }): JSX.Element {
  const box = useRef<HTMLDivElement>(null)
  const plot = useRef<uPlot | undefined>(undefined)
  const colours = lines.map(line => line.colour)
  const power = powerOf(lines)

  useEffect(() => {
    const element = box.current as HTMLDivElement
    const made = new uPlot(optionsFor(colours, power, element), dataOf(lines, power), element)
    const tickAt = ({ clientX }: MouseEvent): number =>
      Math.max(0, Math.round(made.posToVal(clientX - made.over.getBoundingClientRect().left, 'x')))
    made.over.onclick = (event): void => void seek(tickAt(event))
    made.over.onpointermove = (event): void => {
      hovered.value = tickAt(event)
    }
    made.over.onpointerleave = (): void => {
      hovered.value = undefined
    }
    const resizes = new ResizeObserver(() => {
      if (element.clientWidth > 0) made.setSize({ width: element.clientWidth, height: element.clientHeight })
    })
    resizes.observe(element)
    plot.current = made
    return (): void => {
      resizes.disconnect()
      made.destroy()
      hovered.value = undefined
    }
  }, [colours.join(), power, isDark.value])

  useEffect(() => {
    const data = dataOf(lines, power)
    const [first, last] = spanOf(data[0])
    plot.current?.setData(data)
    box.current?.style.setProperty('--start', String(first))
    box.current?.style.setProperty('--end', String(last))
  }, [lines])

  // The style sheet places the two cursors, so that a tick redraws no canvas.
  useSignalEffect(() => {
    box.current?.style.setProperty('--tick', String(goal.value ?? showing.value?.tick ?? 0))
    box.current?.style.setProperty('--hovered', String(hovered.value ?? -1))
  })

  return <div ref={box} class="plot" />
}
