export { twitterFor } from '../twitter/index.ts'
export type { Audience } from './audience.ts'
export { crowdOf } from './members.ts'
