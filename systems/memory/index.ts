export { Memory, memoriesOf, remember } from './memory.ts'
export { type Recollection, retrieve } from './retrieval.ts'
