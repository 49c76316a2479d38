import * as z from 'zod'
import type { Feature, Scenario } from '../world/feature.ts'

export const TeamSettings = z.object({
  team: z.unknown().optional(),
  agents: z.unknown().optional(),
  deliverable: z.string().optional(),
})

export function teamsFeature(_scenario: Scenario): Feature {
  return {}
}
