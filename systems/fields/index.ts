export { deposit } from './deposit.ts'
export type { Field } from './field.ts'
export { downhill, fieldAt, type Gradients, gradient, uphill } from './sense.ts'
export { decay, diffuse, diffusion, fieldTotal } from './spread.ts'
