// How Alpaca speaks HTTP. An error's code starts with a status, which is not always the one that it comes with.

import type { Refusal } from 'tickworld'
import { type Dialect, failure, type HttpReply } from '../kit/index.ts'

const SECRET = 'apca-api-secret-key'
const MARKET_DATA = /^\/(v1beta1|v2\/stocks)\//
const MALFORMED = 40_010_001

/** The request is well formed, and breaks a rule of trading. */
export function unprocessable(message: string): Refusal {
  return failure('invalid', message, { status: 422, code: '42210000' })
}

/** The account lacks the cash, the shares or the standing. */
export function denied(message: string): Refusal {
  return failure('conflict', message, { status: 403, code: '40310000' })
}

export const dialect: Dialect = {
  prefixes: ['/v2/', '/v1beta1/'],
  claims: ({ headers }) => headers[SECRET] !== undefined,
  token: ({ headers }) => headers[SECRET],

  failure({ kind, message, code, status: usual }, { path }): HttpReply {
    const status = kind === 'budget' ? 403 : usual
    if (kind === 'unauthorized') return { status, body: { message: 'unauthorized.' } }
    if (MARKET_DATA.test(path)) return { status, body: { message } }
    if (status === 400) return { status: 422, body: { code: MALFORMED, message } }
    return { status, body: { code: Number(code) || status * 100_000 + 10_000, message } }
  },
}
