export { type Neighbours, neighbourSearch, neighbours } from './neighbours.ts'
export { offsets } from './offsets.ts'
