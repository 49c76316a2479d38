export { chase, flee, keepDistance, orderOf, patrol, seek, stopSteering, wander } from './orders.ts'
export { steering } from './steering.ts'
