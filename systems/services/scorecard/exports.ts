export { type Scorecard, scorecardOf } from './card.ts'
export type { Goal } from './settings.ts'
