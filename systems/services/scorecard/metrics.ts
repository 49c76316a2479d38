import type { WorldView } from 'tickworld'
import { type Dimension, Scorebook } from './book.ts'
import { headlineOf, standingOf } from './card.ts'

type Metric = (world: WorldView) => number

/** A metric that is not a number is an empty cell in results, and is left out of a batch's means. */
function headline(key: 'score' | 'goalScore' | 'goalsMet'): Metric {
  return world => headlineOf(world.resource(Scorebook))[key] ?? Number.NaN
}

function standing(dimension: Dimension): Metric {
  return world => standingOf(world.resource(Scorebook).run, dimension).score ?? Number.NaN
}

export const scorecardMetrics = {
  score: headline('score'),
  goalScore: headline('goalScore'),
  goalsMet: headline('goalsMet'),
  policyScore: standing('policy'),
  authorityScore: standing('authority'),
  budgetScore: standing('budget'),
  timelinessScore: standing('timeliness'),
  communicationScore: standing('communication'),
  capabilityGaps: (world: WorldView): number => standingOf(world.resource(Scorebook).run, 'capability').lapsed,
}

export const SCORE_METRICS: readonly string[] = Object.keys(scorecardMetrics)
