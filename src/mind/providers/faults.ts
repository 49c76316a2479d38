// Sorts whatever a provider throws into transient, refused and fatal.

import { printable } from '../../formats/problems.ts'
import { messageOf } from '../../sim/errors.ts'
import { type Fault, ModelError } from '../model.ts'
import { type KeySource, withoutSecrets } from './secrets.ts'

/** The fields of the AI SDK's `APICallError` that matter. */
export interface HttpFailure {
  readonly statusCode: number
  readonly responseHeaders?: Readonly<Record<string, string>>
  readonly responseBody?: string
}

const LONGEST_MESSAGE = 500
/** How much of an error is looked at. */
const LONGEST_READ = 20_000

// The status alone misleads: Google answers a wrong key with 400, OpenAI an empty account with 429, and OpenRouter a
// flagged prompt with 403.
const WRONG_KEY = /API_KEY_INVALID|api key (?:not valid|expired)|(?:invalid|incorrect)[ _]api[ _]key/i
const UNPAID = /insufficient_quota|credit balance|billing_hard_limit|FAILED_PRECONDITION/i
const FILTERED = /content[ _](?:filter|policy|management)|moderation|flagged/i
const TOO_LONG = /context[ _](?:length|size|window)|prompt is too long/i
const NO_SCHEMAS =
  /(?:response_format|json_schema)\b.{0,80}(?:unavailable|not supported)|not support.{0,40}json_schema/i
const MISCONFIGURED =
  /model_not_found|(?:invalid|unknown) model|not a valid model|model.{0,80}(?:not found|not exist)|unsupported_(?:parameter|value)|does not support|temperature|max_tokens: /i

export function faultOfStatus(status: number, body: string): Fault {
  if (status < 300) return 'transient'
  if (status >= 500) return status === 501 ? 'fatal' : TOO_LONG.test(body) ? 'refused' : 'transient'
  if (status === 401 || WRONG_KEY.test(body) || UNPAID.test(body)) return 'fatal'
  if ([408, 409, 425, 429, 499].includes(status)) return 'transient'
  if (FILTERED.test(body) || TOO_LONG.test(body)) return 'refused'
  if (![400, 413, 422].includes(status)) return 'fatal'
  return NO_SCHEMAS.test(body) || MISCONFIGURED.test(body) ? 'fatal' : 'refused'
}

function retryAfterMs(headers: Readonly<Record<string, string>>, body: string): number | undefined {
  const isNumber = (text: string | undefined): boolean => /^\d+(\.\d+)?$/.test(text ?? '')
  if (isNumber(headers['retry-after-ms'])) return Number(headers['retry-after-ms'])
  // Google's is in the body.
  const after = headers['retry-after'] ?? /"retryDelay":\s*"([\d.]+)s"/.exec(body)?.[1] ?? ''
  if (isNumber(after)) return Number(after) * 1000
  if (!/\d\d:\d\d:\d\d/.test(after)) return undefined
  // By the server's own clock, which may not agree with ours. Every HTTP date is in GMT, though one form omits it.
  const wait = Date.parse(after.replace(/( GMT)?$/, ' GMT')) - (Date.parse(headers.date) || Date.now())
  return Number.isNaN(wait) ? undefined : Math.max(0, wait)
}

function complaintIn(body: string): string {
  if (/^\s*</.test(body)) return 'a web page'
  try {
    const parsed = JSON.parse(body)
    const candidates = [parsed.error?.message, parsed.error, parsed.message, parsed.detail]
    return candidates.find(candidate => typeof candidate === 'string') ?? body
  } catch {
    return body
  }
}

function adviceFor(status: number, body: string, key: KeySource | undefined): string {
  if (key && (status === 401 || WRONG_KEY.test(body)))
    return key.read() ? `check the key in ${key.variable}` : `set the variable ${key.variable}`
  if (status === 404) return "check the model's name and the base URL"
  if (status < 300) return 'that is no reply of this provider'
  if (status < 400) return 'redirects are not followed, so give the final address as the base URL'
  return NO_SCHEMAS.test(body) ? 'if it takes no JSON Schema, set structured = false for its provider' : ''
}

/** Whom a call was made to. */
interface Callee {
  readonly address?: string
  readonly key?: KeySource
}

function sorted(error: unknown, { address, key }: Callee): [Fault, string, advice?: string, retryAfterMs?: number] {
  const { name, fault, retryAfterMs: wait, statusCode, responseHeaders = {}, responseBody = '', cause } = Object(error)
  // By name, since a user's module may hold another copy of the class.
  if (name === 'ModelError') return [fault, messageOf(error), '', wait]
  if (cause?.name === 'ModelError') return sorted(cause, { address, key })
  if (typeof statusCode === 'number') {
    const body = String(responseBody).slice(0, LONGEST_READ)
    const said = complaintIn(body).trim() || messageOf(cause ?? error)
    const message = `${address ?? 'the server'} answered ${statusCode}${said && `: ${said}`}`
    return [
      faultOfStatus(statusCode, body),
      message,
      adviceFor(statusCode, body, key),
      retryAfterMs(responseHeaders, body),
    ]
  }
  if (/^AI_(LoadAPIKey|LoadSetting|InvalidArgument|NoSuchModel)Error$/.test(name)) return ['fatal', messageOf(error)]
  if (name === 'AI_UnsupportedFunctionalityError') return ['refused', messageOf(error)]
  if (address === undefined || !/^https?:/.test(address) || cause === undefined) return ['transient', messageOf(error)]
  return ['transient', `cannot reach ${address}: ${messageOf(cause) || cause.code}`]
}

/** Makes one attempt. What it throws is a `ModelError` with no key in it, or else the signal's reason. */
export async function attempt<T>(callee: Callee, signal: AbortSignal, call: () => Promise<T>): Promise<T> {
  try {
    signal.throwIfAborted()
    return await call()
  } catch (error) {
    signal.throwIfAborted()
    const [fault, message, advice, wait] = sorted(error, callee)
    const text = withoutSecrets(message.slice(0, LONGEST_READ), callee.key?.read()).replace(/\s+/g, ' ').trim()
    const short = text.length > LONGEST_MESSAGE ? `${text.slice(0, LONGEST_MESSAGE)}...` : text
    const told = printable(advice ? `${short.replace(/\.$/, '')}; ${advice}` : short)
    throw new ModelError(fault, told, { retryAfterMs: wait, billed: Object(error).billed })
  }
}
