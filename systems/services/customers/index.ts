import * as z from 'zod'
import type { Feature, Scenario } from '../world/feature.ts'

export const CustomerSettings = z.object({})

export function customersFeature(_scenario: Scenario): Feature {
  return {}
}
