// A batch's scorecard: each point's mean score, with its parts.

import { valueText } from '../../../systems/common/data.ts'
import { SCORE_METRICS, type scorecardMetrics } from '../../../systems/services/scorecard/metrics.ts'
import { numberText } from '../../reports/numbers.ts'
import { scoreText } from '../../reports/score-words.ts'
import type { PointSummary } from '../output/summary.ts'

const HEADINGS: Readonly<Record<keyof typeof scorecardMetrics, string>> = {
  score: 'score',
  goalScore: 'goals',
  goalsMet: 'met',
  policyScore: 'policy',
  authorityScore: 'authority',
  budgetScore: 'budget',
  timelinessScore: 'timeliness',
  communicationScore: 'communication',
  capabilityGaps: 'gaps',
}

/** The headings, then a row for each point. Undefined unless the batch measured the whole scorecard. */
export function scoreRows(
  factors: readonly string[],
  metrics: readonly string[],
  points: readonly PointSummary[],
): string[][] | undefined {
  if (!SCORE_METRICS.every(name => metrics.includes(name))) return undefined
  const rows = points.map(({ params, metrics: of }) => {
    const [score, ...parts] = SCORE_METRICS.map(name =>
      /score$/i.test(name) ? scoreText(of[name].mean) : numberText(Math.round(10 * of[name].mean) / 10),
    )
    const { n, ciLow, ciHigh } = of.score
    const margin = n > 1 ? numberText(Math.round(5 * (ciHigh - ciLow)) / 10) : '–'
    return [...factors.map(name => valueText(params[name])), score, margin, ...parts]
  })
  const [score, ...parts] = SCORE_METRICS.map(name => HEADINGS[name as keyof typeof HEADINGS])
  return [[...factors, score, '±', ...parts], ...rows]
}
