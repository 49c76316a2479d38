// The official client picks an error's class by its status, and then by its type.

import type { Dialect, Failure, FailureKind } from '../kit/index.ts'

/** A 402 would be taken for a declined card, and a 409 would be retried. */
const STATUSES: Partial<Record<FailureKind, number>> = { budget: 403, conflict: 400 }
const CODES: Partial<Record<FailureKind, string>> = {
  budget: 'budget_exceeded',
  unsupported: 'unsupported',
  'too-many': 'rate_limit',
}

function codeOf({ kind, code = CODES[kind], message, param }: Failure): string | undefined {
  if (code || kind !== 'invalid' || !param) return code
  if (message.includes('Unrecognized key')) return 'parameter_unknown'
  return message.includes('received undefined') ? 'parameter_missing' : undefined
}

export const dialect: Dialect = {
  prefixes: ['/v1/'],
  reply: reply => (Object.hasOwn(Object(reply.body), 'error') ? { ...reply, status: 402 } : reply),
  failure(failure) {
    const { kind, message, param, status = 400 } = failure
    const code = codeOf(failure)
    const type =
      code === 'idempotency_key_reused' ? 'idempotency_error' : status >= 500 ? 'api_error' : 'invalid_request_error'
    return { status: STATUSES[kind] ?? status, body: { error: { type, code, message, param } } }
  },
}
