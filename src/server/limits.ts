import * as z from 'zod'
import { GatewayError } from '../client/protocol.ts'
import { LONGEST_TIMER_MS } from '../client/timers.ts'

const MEBIBYTE = 1024 * 1024
const count = (usual: number): z.ZodDefault<z.ZodInt> => z.int().min(1).default(usual)
const milliseconds = (usual: number, least = 1): z.ZodDefault<z.ZodInt> =>
  z.int().min(least).max(LONGEST_TIMER_MS).default(usual)

export const Limits = z.strictObject({
  /** One message or request body. */
  messageBytes: count(MEBIBYTE),
  /** Levels of arrays and objects in one. It leaves room under the 64 that the state allows. */
  nesting: z.int().min(4).max(48).default(32),
  /** A joiner's profile, as JSON. The world keeps it for as long as the agent stays. */
  profileChars: count(16_000),
  /** For each credential but an operator's, with a second's worth at once. Each act of a turn counts. */
  requestsPerSecond: count(20_000),
  connections: count(2048),
  /** For each session. */
  agents: count(4096),
  /** Actions that one session has sent, and that await their tick. */
  waiting: count(8192),
  /** The memory that one credential's waiting actions and joins hold, roughly. A lone request may hold more. */
  waitingBytes: count(32 * MEBIBYTE),
  /** What may wait to be sent to one connection before it is dropped. */
  sendQueueBytes: count(8 * MEBIBYTE),
  /** Replies that each session keeps for requests that are sent again. */
  replyBytes: count(MEBIBYTE),
  /** Between pings. A connection that answers none in that time is dropped. */
  heartbeatMs: milliseconds(15_000),
  /** For a new connection to say hello, and for a request's body to arrive. */
  helloMs: milliseconds(10_000),
  /** How long a dropped connection's agents wait for it. */
  lingerMs: milliseconds(60_000, 0),
  /** The most ticks that an answer waits for an action to end. */
  waitTicks: count(10_000),
})
export type Limits = z.output<typeof Limits>

export function tooDeep(limit: number): GatewayError {
  return new GatewayError('too-large', `the message is nested more than ${limit} levels deep`)
}

function exceeds(value: object, levels: number): boolean {
  if (levels === 0) return true
  for (const child of Array.isArray(value) ? value : Object.values(value))
    if (typeof child === 'object' && child !== null && !ArrayBuffer.isView(child) && exceeds(child, levels - 1))
      return true
  return false
}

export function checkNesting(value: unknown, limit: number): void {
  if (typeof value === 'object' && value !== null && exceeds(value, limit)) throw tooDeep(limit)
}

/** Roughly the memory that JSON data takes. Its length as text would not do, since `{}` takes thirty times that. */
export function bytesIn(value: unknown): number {
  if (typeof value === 'string') return 16 + value.length
  if (typeof value !== 'object' || value === null) return 16
  let bytes = 64
  if (Array.isArray(value)) for (const item of value) bytes += bytesIn(item)
  else for (const key in value) bytes += bytesIn(key) + bytesIn(value[key as never])
  return bytes
}

/** A token bucket. */
export class Allowance {
  readonly #perSecond: number
  #left: number
  #filledAt = performance.now()

  constructor(perSecond: number) {
    this.#perSecond = perSecond
    this.#left = perSecond
  }

  spend(requests: number): void {
    const now = performance.now()
    this.#left = Math.min(this.#perSecond, this.#left + ((now - this.#filledAt) / 1000) * this.#perSecond)
    this.#filledAt = now
    if (this.#left < requests)
      throw new GatewayError('too-many', `over the limit of ${this.#perSecond} requests a second`)
    this.#left -= requests
  }
}
