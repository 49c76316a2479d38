import { type Attempt, Refusal } from 'tickworld'

/** Each with its usual HTTP status. */
export const FAILURES = {
  invalid: 400,
  unsupported: 400,
  unauthorized: 401,
  budget: 402,
  forbidden: 403,
  held: 403,
  'not-found': 404,
  conflict: 409,
  'too-many': 429,
  unavailable: 503,
  timeout: 504,
} as const
export type FailureKind = keyof typeof FAILURES

interface FailureDetails {
  /** The vendor's own word for it. */
  readonly code?: string
  /** The argument at fault. */
  readonly param?: string
  /** In place of the kind's usual status. */
  readonly status?: number
}

/** Why a call did nothing, in terms from which each vendor's error can be made. */
export interface Failure extends FailureDetails {
  readonly kind: FailureKind
  readonly message: string
}

/** What an operation throws. The caller's outcome has the kind as its `rule`. */
export function failure(kind: FailureKind, message: string, details: FailureDetails = {}): Refusal {
  return new Refusal(kind, message, { ...details })
}

const UNKNOWN_ARGUMENT = /Unrecognized keys?: /

/** Whether an attempt wanted an operation, an argument or a feature that the world does not have. */
export function isGap({ outcome }: Pick<Attempt, 'outcome'>): boolean {
  if (outcome?.status !== 'refused') return false
  const { step, rule, reason } = outcome
  if (step === 'input') return UNKNOWN_ARGUMENT.test(reason)
  return step === 'capability' ? rule === 'actions' : step === 'handler' && rule === 'unsupported'
}
