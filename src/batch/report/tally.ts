// Folds a batch's rows into what its plots show. What it keeps does not grow with the rows.

import type { ResultRow } from '../output/read-results.ts'
import { type PointSummary, Summariser } from '../output/summary.ts'
import type { Design } from '../plan/design.ts'
import { Estimate } from './estimate.ts'
import type { Factor } from './factor.ts'

/** The metrics, by the levels of some factors. It is pooled over any others. */
export class Breakdown {
  readonly factors: readonly Factor[]
  readonly #cells = new Map<string, Estimate[]>()

  constructor(...factors: Factor[]) {
    this.factors = factors
  }

  /** Of each metric. A `moment` sets the cells of one time apart from those of another. */
  cell(levels: readonly number[], moment = 0): Estimate[] | undefined {
    return this.#cells.get(`${levels} ${moment}`)
  }

  levelsOf(params: Readonly<Record<string, unknown>>): number[] {
    return this.factors.map(({ name, levelOf }) => levelOf(params[name]))
  }

  add(levels: readonly number[], values: readonly number[], replicate: number, moment = 0): void {
    const cell = this.cell(levels, moment) ?? values.map(() => new Estimate())
    this.#cells.set(`${levels} ${moment}`, cell)
    for (const [index, value] of values.entries()) cell[index].add(value, replicate)
  }
}

interface Wanted {
  readonly metrics: readonly string[]
  /** Of each trial's last row. */
  readonly ends: readonly Breakdown[]
  /** A trial that has stopped keeps its last values at the later ticks. */
  readonly course?: { readonly breakdown: Breakdown; readonly ticks: readonly number[] }
}

export interface Tally {
  /** The first of them. */
  readonly points: readonly PointSummary[]
  /** The earliest and the latest tick at which a trial ended. */
  readonly endings: readonly [number, number]
}

const MAX_POINTS = 500

export async function tally(design: Design, rows: AsyncIterable<ResultRow>, wanted: Wanted): Promise<Tally> {
  const { metrics, ends, course } = wanted
  const points: PointSummary[] = []
  const summariser = new Summariser(design, metrics, point => points.length < MAX_POINTS && points.push(point))
  const endings: [number, number] = [Infinity, 0]
  let last: ResultRow | undefined
  let params: Record<string, unknown> = {}
  let levels: number[] = []
  let moment = 0

  const holdUntil = (tick: number): void => {
    for (; course && last && course.ticks[moment] < tick; moment++)
      course.breakdown.add(levels, last.values, last.trial % design.replicates, moment)
  }
  const moveTo = (trial: number): void => {
    if (last) {
      holdUntil(Infinity)
      for (const breakdown of ends)
        breakdown.add(breakdown.levelsOf(params), last.values, last.trial % design.replicates)
      summariser.add(last.trial, last.values)
      endings[0] = Math.min(endings[0], last.tick)
      endings[1] = Math.max(endings[1], last.tick)
    }
    for (let failed = (last?.trial ?? -1) + 1; failed < trial; failed++) summariser.add(failed, undefined)
    params = design.factorsAt(design.pointOf(trial))
    levels = course?.breakdown.levelsOf(params) ?? []
    moment = 0
  }

  for await (const row of rows) {
    if (row.trial === last?.trial) holdUntil(row.tick)
    else moveTo(row.trial)
    last = row
  }
  moveTo(design.trials)
  return { points, endings }
}
