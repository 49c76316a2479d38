export { packOf } from './pack.ts'
export type { Profile } from './schema.ts'
