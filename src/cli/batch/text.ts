// A batch's summary, for a terminal.

import { valueText } from '../../../systems/common/data.ts'
import { SCORE_METRICS } from '../../../systems/services/scorecard/metrics.ts'
import type { BatchReport } from '../../batch/options.ts'
import type { PointSummary } from '../../batch/output/summary.ts'
import type { Plan } from '../../batch/plan/plan.ts'
import { scoreRows } from '../../batch/report/scores.ts'
import { plural } from '../../formats/words.ts'
import { numberText } from '../../reports/numbers.ts'
import { table } from '../output.ts'
import { count } from '../text/numbers.ts'

export const SHOWN_POINTS = 25
/** Further metrics are left to the summary's file, once the tables have this many lines. */
const SHOWN_LINES = 60
const SHOWN_FAILURES = 3

function metricLines(metric: string, factors: readonly string[], points: readonly PointSummary[]): string[] {
  const rows = points.map(({ params, metrics: { [metric]: of } }) => [
    ...factors.map(name => valueText(params[name])),
    ...[of.n, of.mean, of.sd].map(numberText),
    of.n > 1 ? `${numberText(of.ciLow)} to ${numberText(of.ciHigh)}` : '–',
    ...[of.q05, of.median, of.q95].map(numberText),
  ])
  const headings = [...factors, 'n', 'mean', 'sd', '95% interval', '5%', 'median', '95%']
  return ['', metric, ...table([headings, ...rows], 'r'.repeat(headings.length))]
}

export function summaryLines({ design, job }: Plan, points: readonly PointSummary[]): string[] {
  if (points.length === 0) return []
  const scores = scoreRows(design.factors, job.metrics, points)
  const others = job.metrics.filter(name => !(scores && SCORE_METRICS.includes(name)))
  const metrics = others.slice(0, Math.max(1, Math.floor(SHOWN_LINES / (points.length + 3))))
  const more = [
    ...(design.points > points.length ? [plural(design.points - points.length, 'more point')] : []),
    ...(others.length > metrics.length ? [others.slice(metrics.length).join(', ')] : []),
  ]
  return [
    ...(scores ? ['', 'Scorecard, as means', ...table(scores, 'r'.repeat(scores[0].length))] : []),
    ...metrics.flatMap(metric => metricLines(metric, design.factors, points)),
    ...(more.length > 0 ? ['', `The summary's file also has ${more.join(', and ')}`] : []),
  ]
}

export function failureLines({ failed, failures }: BatchReport): string[] {
  const shown = failures.slice(0, SHOWN_FAILURES)
  if (shown.length === 0) return []
  return [
    '',
    `${plural(failed, 'trial')} failed${failed > shown.length ? `; the first ${count(shown.length)}` : ''}`,
    ...shown.flatMap(({ trial, error, command }) => [`  trial ${trial}: ${error}`, `    ${command}`]),
  ]
}
