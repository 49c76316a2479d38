export { type Deliverable, deliverableOf } from './deliverable.ts'
export { isTeamDone } from './phases.ts'
export type { Team } from './settings.ts'
