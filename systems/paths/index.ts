export type { FlowField } from './flow-fields.ts'
export { type Path, type Pathfinder, pathfinder } from './pathfinder.ts'
export { smoothPath } from './smooth.ts'
