import type { Refusal } from 'tickworld'
import { failure } from '../kit/index.ts'

/** GitHub's "Validation Failed", with one entry in `errors`. */
export function invalid(param: string, message: string, code = 'custom'): Refusal {
  return failure('invalid', message, { param, code, status: 422 })
}

/** A refusal whose message stands alone in the body. */
export function declined(status: 405 | 409 | 422, message: string): Refusal {
  return failure('conflict', message, { status })
}

/** Over HTTP, GitHub says only `words`. */
export function notFound(what: string, words = 'Not Found'): Refusal {
  return failure('not-found', `there is no ${what}`, { code: words })
}
