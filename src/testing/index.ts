import '../sim/jitless.ts'

export { type CheckReport, checkWorld } from './check.ts'
