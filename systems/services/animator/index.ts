import * as z from 'zod'
import type { Feature, Scenario } from '../world/feature.ts'

export const AnimatorSettings = z.object({})

export function animatorFeature(_scenario: Scenario): Feature {
  return {}
}
