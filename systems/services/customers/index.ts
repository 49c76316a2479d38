import type { Feature, Scenario } from '../world/feature.ts'

export { CustomerSettings } from './settings.ts'

export function customersFeature(_scenario: Scenario): Feature {
  return {}
}
