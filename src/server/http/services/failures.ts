// Every way in which a call can come to nothing, in the terms from which a service makes its own errors.

import { FAILURES, type Failure, type FailureKind } from '../../../../systems/services/kit/errors.ts'
import type { ErrorCode, GatewayError } from '../../../client/protocol.ts'
import type { Action, Outcome } from '../../../sim/index.ts'
import type { Objection, Step } from '../../../sim/law/outcome.ts'
import { errorBody } from '../../requests.ts'
import { ERROR_STATUS, HttpError } from '../replies.ts'

const OF_STEP: Readonly<Record<Step, FailureKind>> = {
  permission: 'forbidden',
  input: 'invalid',
  policy: 'forbidden',
  budget: 'budget',
  capability: 'conflict',
  handler: 'invalid',
  validation: 'conflict',
}

const OF_CODE: Partial<Record<ErrorCode, FailureKind>> = {
  unauthorized: 'unauthorized',
  forbidden: 'forbidden',
  refused: 'forbidden',
  'no-agent': 'forbidden',
  'too-many': 'too-many',
  ended: 'unavailable',
  internal: 'unavailable',
}

/** What an operation threw, as a refusal keeps it. */
export function thrownFailure({ rule, reason, details }: Omit<Objection, 'step'>): Failure | undefined {
  return Object.hasOwn(FAILURES, rule) ? { ...details, kind: rule as FailureKind, message: reason } : undefined
}

/** The first argument at fault, written as in a form. */
function paramAtFault(action: Action, input: unknown): string | undefined {
  const [issue] = action.input.safeParse(input).error?.issues ?? []
  const path = issue?.code === 'unrecognized_keys' ? [...issue.path, issue.keys[0]] : issue?.path
  return path?.map((key, at) => (at === 0 ? String(key) : `[${String(key)}]`)).join('') || undefined
}

export function failureOfOutcome(outcome: Extract<Outcome, Objection>, action: Action, input: unknown): Failure {
  const { step, reason: message } = outcome
  if (outcome.status === 'held') {
    const advice = `It is held as ${outcome.hold}, and will be done once it is approved; do not send it again`
    return { kind: 'held', code: 'approval_required', message: `${message.replace(/\.$/, '')}. ${advice}` }
  }
  const thrown = step === 'handler' ? thrownFailure(outcome) : undefined
  return thrown ?? { kind: OF_STEP[step], message, param: step === 'input' ? paramAtFault(action, input) : undefined }
}

export function failureOfError(error: GatewayError): Failure {
  const kind = OF_CODE[error.code] ?? 'invalid'
  const status = error instanceof HttpError ? error.status : ERROR_STATUS[error.code]
  return { kind, message: errorBody(error).error.message, status: kind === 'forbidden' ? undefined : status }
}
