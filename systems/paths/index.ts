export type { FlowField } from './flow-fields.ts'
export { type Path, type Pathfinder, pathfinder } from './pathfinder.ts'
export { type SmoothPath, smoothPath } from './smooth.ts'
