import '../sim/jitless.ts'

export { checkWorld } from './check.ts'
