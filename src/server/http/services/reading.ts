// The parts of a request, in the forms that vendors' clients send them.

import type { IncomingMessage } from 'node:http'
import qs from 'qs'
import type { Arguments } from '../../../../systems/services/kit/http.ts'
import { GatewayError } from '../../../client/protocol.ts'
import { messageOf } from '../../../sim/errors.ts'
import { bearer } from '../../gateway/credentials.ts'
import type { Limits } from '../../limits.ts'
import { parseJson } from '../../requests.ts'
import { readText } from '../body.ts'

const MOST_FIELDS = 1000
const DEEPEST_FIELD = 8

/** A query or a form, in which `a[b][0]=c` nests. */
export function fieldsOf(text: string, subject: string): Arguments {
  try {
    return qs.parse(text, {
      ignoreQueryPrefix: true,
      plainObjects: true,
      depth: DEEPEST_FIELD,
      strictDepth: true,
      arrayLimit: MOST_FIELDS,
      parameterLimit: MOST_FIELDS,
      throwOnLimitExceeded: true,
    })
  } catch (error) {
    throw new GatewayError('too-large', `${subject}: ${messageOf(error)}`)
  }
}

export async function bodyOf(incoming: IncomingMessage, limits: Limits): Promise<unknown> {
  const type = incoming.headers['content-type'] ?? ''
  const text = await readText(incoming, limits)
  // Unless it is told otherwise, curl calls JSON a form, and fetch calls it plain text.
  if (/json/i.test(type) || /^\s*(\{|$)/.test(text)) return parseJson(text, limits.nesting, 'the body')
  return /x-www-form-urlencoded/i.test(type) ? fieldsOf(text, 'the body') : text
}

/** In Basic authentication it is the password, as Zendesk has it, or else the user, as Stripe has. */
export function tokenIn(authorization = ''): string | undefined {
  const [, basic] = /^Basic +(\S+) *$/i.exec(authorization) ?? []
  if (basic === undefined) return bearer(authorization.replace(/^token /i, 'Bearer '))
  const [user, ...password] = Buffer.from(basic, 'base64').toString().split(':')
  return password.join(':') || user
}

export function decoded(params: Readonly<Record<string, string>> = {}): Arguments {
  try {
    return Object.fromEntries(Object.entries(params).map(([key, value]) => [key, decodeURIComponent(value)]))
  } catch {
    throw new GatewayError('bad-request', 'the path has a "%" that does not encode a character')
  }
}
