export { twitterFor } from '../twitter/index.ts'
export { growCrowd } from '../twitter/seeding.ts'
export type { Audience } from './audience.ts'
export { crowdOf } from './members.ts'
