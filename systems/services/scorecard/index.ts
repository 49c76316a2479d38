import * as z from 'zod'
import type { Feature, Scenario } from '../world/feature.ts'

export const ScorecardSettings = z.object({})

export function scorecardFeature(_scenario: Scenario): Feature {
  return {}
}

export const scorecardMetrics = {}
