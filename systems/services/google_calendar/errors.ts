import type { Refusal } from 'tickworld'
import { failure } from '../kit/index.ts'

/** `reason` is Google's word for it. */
export function invalid(message: string, reason = 'invalid', param?: string): Refusal {
  return failure('invalid', message, { code: reason, param })
}

export function notFound(what: string): Refusal {
  return failure('not-found', `Not Found: there is no ${what}`)
}
