import { SCORE_METRICS } from '../../systems/services/scorecard/metrics.ts'
import { diff, type RunDiff } from '../runs/diff.ts'
import { brief } from '../runs/divergence.ts'
import { print, printJson, table } from './output.ts'
import { withStore } from './running/recorded-world.ts'
import { count, metricText } from './text/numbers.ts'
import { sideBySideLines } from './text/scorecard.ts'

function metricRow([name, [a, b]]: [string, RunDiff['metrics']['values'][string]]): string[] {
  const change = a === null || b === null || Object.is(a, b) ? '' : `${b > a ? '+' : ''}${metricText(b - a)}`
  return [name, ...[a, b].map(value => (value === null ? '-' : metricText(value))), change]
}

function lines(runs: readonly string[], { ticks, setup, divergence, state, metrics, scorecards }: RunDiff): string[] {
  const shared = count(Math.min(...ticks))
  const setupRows = setup.map(({ name, values }) =>
    name === 'assets' ? [name, 'differ'] : [name, ...values.map(brief)],
  )
  const metricRows = Object.entries(metrics.values)
    .filter(([name]) => !(scorecards && SCORE_METRICS.includes(name)))
    .map(metricRow)
  const heading = divergence?.kind === 'state' && divergence.agreedAt !== divergence.tick - 1 ? 'by' : 'at'
  return [
    divergence ? `The runs diverge ${heading} tick ${count(divergence.tick)}` : `The runs agree up to tick ${shared}`,
    ...(divergence ? [`  ${divergence.message}`] : []),
    ...(state && state !== divergence ? [`  ${state.message}`] : []),
    ...(ticks[0] === ticks[1]
      ? []
      : [`  ${runs[0]} ends at tick ${count(ticks[0])}, ${runs[1]} at ${count(ticks[1])}`]),
    ...(setupRows.length > 0 ? ['', 'Set-up', ...table([['', ...runs], ...setupRows], 'lrr')] : []),
    ...(scorecards ? sideBySideLines(runs, scorecards) : []),
    ...(metricRows.length > 0
      ? ['', `Metrics at tick ${count(metrics.tick)}`, ...table([['', ...runs, 'change'], ...metricRows], 'lrrr')]
      : []),
  ]
}

/** `tickworld diff`. */
export function runDiff(first: string, second: string, flags: { json?: boolean }): Promise<void> {
  return withStore(first, a =>
    withStore(second, async b => {
      const runs = [a.location, b.location]
      const result = await diff(a, b)
      if (flags.json) printJson({ runs, same: !result.divergence && result.ticks[0] === result.ticks[1], ...result })
      else print(lines(runs, result))
    }),
  )
}
