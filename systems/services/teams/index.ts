import { system } from 'tickworld'
import type { Feature, Scenario } from '../world/feature.ts'
import { Standing } from './phases.ts'

export { TeamSettings } from './settings.ts'

export function teamsFeature(_scenario: Scenario): Feature {
  return { before: [system('team', () => {}, { components: [Standing] })] }
}
