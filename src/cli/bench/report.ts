import { plural } from '../../formats/words.ts'
import { MEGABYTE } from '../../sim/kernel/memory.ts'
import { table } from '../output.ts'
import { count, duration, percent, rounded } from '../text/numbers.ts'
import { systemsTable } from '../text/system-times.ts'
import type { Change, Workload } from './gate.ts'
import type { Measurement } from './measure.ts'

export interface BenchResult extends Workload, Measurement {
  /** The values that `--vary` gave it: `agents=1000`. */
  readonly label: string
  readonly repeats: number
  readonly threads: number
  readonly against?: Measurement
  /** From the baseline, or from the other version. */
  readonly changes?: readonly Change[]
  readonly sameHash?: boolean
}

const FIGURES: Record<string, (measurement: Measurement) => string> = {
  entities: ({ entities }) => count(entities),
  'ticks/s': ({ ticksPerSecond }) => rounded(ticksPerSecond),
  'agent-ticks/s': ({ agentTicksPerSecond }) =>
    agentTicksPerSecond.toLocaleString('en-US', { notation: 'compact', maximumSignificantDigits: 3 }),
  median: ({ medianMs }) => duration(medianMs),
  p99: ({ p99Ms }) => duration(p99Ms),
  spread: ({ spread }) => percent(spread),
  'set-up': ({ setupMs }) => duration(setupMs),
  memory: ({ memoryBytes }) => `${rounded(memoryBytes / MEGABYTE)} MB`,
}

/** A row for each key of the measurements, and a column for each measurement. */
function columns(
  title: string,
  heads: readonly string[],
  values: readonly Record<string, number>[],
  format: (value: number) => string,
): string[] {
  const names = Object.keys(Object.assign({}, ...values))
  const rows = names.map(name => [name, ...values.map(each => (name in each ? format(each[name]) : '-'))])
  if (rows.length === 0) return []
  return ['', title, ...table(heads.length > 1 ? [['', ...heads], ...rows] : rows, `l${'r'.repeat(heads.length)}`)]
}

function changeRow({ measure, before, after, regressed }: Change): string[] {
  const format = measure === 'time' ? duration : count
  const change = before === 0 && after > 0 ? 'new' : `${after > before ? '+' : ''}${percent(after / before - 1 || 0)}`
  return [
    measure === 'time' ? 'best time a tick' : measure,
    format(before),
    '->',
    format(after),
    change,
    regressed ? 'REGRESSED' : '',
  ]
}

function comparison({ label, changes, sameHash }: BenchResult, reference: string | undefined): string[] {
  if (!changes) return []
  const title = `Change from ${reference}${label && `, with ${label}`} (${sameHash ? 'the same' : 'a different'} final state)`
  return ['', title, ...table(changes.map(changeRow), 'lrlrr')]
}

/** `name` and `reference` are the world, and the other version or the baseline, as the user typed them. */
export function describeResults(results: readonly BenchResult[], name: string, reference?: string): string[] {
  const cases = results.flatMap((result): [string, Measurement][] =>
    result.against
      ? [
          [`${name} ${result.label}`.trim(), result],
          [`${reference} ${result.label}`.trim(), result.against],
        ]
      : [[result.label, result]],
  )
  const heads = cases.map(([head]) => head)
  const measurements = cases.map(([, measurement]) => measurement)
  const figures = [
    ['', ...Object.keys(FIGURES)],
    ...cases.map(([head, each]) => [head, ...Object.values(FIGURES).map(format => format(each))]),
  ]
  const [{ world, seed, repeats, ticks, skip, threads }] = results
  const stops = cases.filter(([, { ticksRun }]) => ticksRun < ticks)
  return [
    `${world}, seed ${seed}${threads > 1 ? `, ${threads} threads` : ''}: ${plural(repeats, 'run')} of ${plural(ticks, 'tick')}${skip > 0 ? ` from tick ${count(skip)}` : ''}, after one to warm up`,
    ...stops.map(([head, { ticksRun }]) => `${head || world} stopped after ${count(ticksRun)} of them`),
    '',
    ...table(figures, `l${'r'.repeat(figures[0].length)}`),
    ...(cases.length === 1
      ? systemsTable(measurements[0].systems)
      : columns(
          'Time by system, a tick',
          heads,
          measurements.map(each => each.systems),
          duration,
        )),
    ...(reference
      ? []
      : columns(
          'Work, a run',
          heads,
          measurements.map(each => each.work),
          count,
        )),
    ...results.flatMap(result => comparison(result, reference)),
  ]
}
