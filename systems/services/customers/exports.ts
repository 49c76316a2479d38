export { type Case, Cases, customerMetrics, Overpayments } from './cases.ts'
export { customerMachine } from './machine.ts'
export type { Story } from './settings.ts'
