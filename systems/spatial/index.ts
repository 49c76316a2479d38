export { type Neighbours, neighbourSearch, neighbours } from './neighbours.ts'
export { type Offsets, offsets } from './offsets.ts'
