// The way to one model: a bounded number of calls at once, each with a timeout, and retried while that may help.

import { LONGEST_TIMER_MS } from '../client/timers.ts'
import { messageOf } from '../sim/errors.ts'
import type { Meter } from './meter.ts'
import { ModelError } from './model.ts'

const LONGEST_BACKOFF_MS = 30_000
/** A provider that asks for more patience than this is as good as down. */
const LONGEST_WAIT_MS = 600_000

export interface Attempt<Result> {
  send(signal: AbortSignal): Promise<Result>
  /** What it cost, once it is answered or has failed. */
  spendOf(result: Result | ModelError): number
  /** The most that it can cost. */
  readonly most: number
  /** What it adds to the count of calls. */
  readonly calls: 0 | 1
  readonly timeoutMs: number
}

export interface Caller {
  readonly signal: AbortSignal
  /** Gains the message of each attempt that fails. */
  readonly errors: string[]
}

class Timeout extends ModelError {}

/** Ends early, and quietly, if a signal aborts. */
function sleep(ms: number, signals: readonly AbortSignal[]): Promise<void> {
  return new Promise(resolve => {
    const wake = (): void => {
      clearTimeout(timer)
      for (const signal of signals) signal.removeEventListener('abort', wake)
      resolve()
    }
    const timer = setTimeout(wake, ms)
    for (const signal of signals) signal.addEventListener('abort', wake)
    if (signals.some(({ aborted }) => aborted)) wake()
  })
}

/** It does not rely on `send` to heed its signal. */
export async function timed<Result>(
  { send, timeoutMs }: Pick<Attempt<Result>, 'send' | 'timeoutMs'>,
  signal: AbortSignal,
): Promise<Result> {
  signal.throwIfAborted()
  const over = new AbortController()
  const late = sleep(Math.min(timeoutMs, LONGEST_TIMER_MS), [signal, over.signal]).then(() => {
    throw new Timeout('transient', `no reply within ${timeoutMs / 1000} s`)
  })
  try {
    return await Promise.race([late, (async () => send(over.signal))()])
  } finally {
    over.abort()
  }
}

export class Line {
  readonly name: string
  /** Questions in a row that no retry got through. */
  unanswered = 0
  readonly #meter: Meter
  readonly #backoffMs: number
  readonly #onRetry: ((cause: string) => void) | undefined
  #free: number
  /** The most urgent first. */
  readonly #queue: { readonly due: number; start(): void }[] = []
  /** A `Retry-After` holds back every call, and not only the one that met it. */
  #closedUntil = 0

  constructor(name: string, width: number, meter: Meter, backoffMs: number, onRetry?: (cause: string) => void) {
    this.name = name
    this.#free = width
    this.#meter = meter
    this.#backoffMs = backoffMs
    this.#onRetry = onRetry
  }

  /** A call keeps its place while it backs off, so that an ailing provider meets fewer. */
  async inTurn<Result>(due: number, work: () => Promise<Result>): Promise<Result> {
    const queue = this.#queue
    if (this.#free > 0) this.#free--
    else
      await new Promise<void>(start => queue.splice(queue.findLastIndex(one => one.due <= due) + 1, 0, { due, start }))
    try {
      return await work()
    } finally {
      const next = queue.shift()
      if (next) next.start()
      else this.#free++
    }
  }

  /** Gives the result, or else the refusal or the last transient fault. A fatal fault is a `Halt`. */
  async persist<Result>(attempt: Attempt<Result>, retries: number, caller: Caller): Promise<Result | ModelError> {
    const signals = [caller.signal, this.#meter.halted]
    for (let tried = 0; ; tried++) {
      while (performance.now() < this.#closedUntil && !signals.some(({ aborted }) => aborted))
        await sleep(Math.ceil(this.#closedUntil - performance.now()), signals)
      const result = await this.#once(attempt, caller.signal)
      if (!(result instanceof ModelError)) return result
      const { fault, message, retryAfterMs } = result
      caller.errors.push(message)
      if (fault === 'fatal') throw this.#meter.halt(`${this.name} cannot be used: ${message}`)
      if (retryAfterMs !== undefined) this.#close(retryAfterMs, message)
      if (fault === 'refused' || tried >= retries) return result
      if (!this.#meter.halted.aborted) this.#onRetry?.(message)
      if (retryAfterMs !== undefined || result instanceof Timeout) continue
      await sleep(Math.min(LONGEST_BACKOFF_MS, this.#backoffMs * 2 ** tried) * (1 - Math.random() / 4), signals)
    }
  }

  #close(ms: number, message: string): void {
    if (ms > LONGEST_WAIT_MS)
      throw this.#meter.halt(`${this.name} asks for a wait of ${Math.ceil(ms / 1000)} s: ${message}`)
    this.#closedUntil = Math.max(this.#closedUntil, performance.now() + ms)
  }

  async #once<Result>(attempt: Attempt<Result>, signal: AbortSignal): Promise<Result | ModelError> {
    signal.throwIfAborted()
    const settle = await this.#meter.admit(attempt.most, attempt.calls)
    try {
      const result = await timed(attempt, signal)
      settle(attempt.spendOf(result))
      return result
    } catch (error) {
      const failure = error instanceof ModelError ? error : new ModelError('transient', messageOf(error))
      settle(failure instanceof Timeout ? 'unknown' : attempt.spendOf(failure))
      signal.throwIfAborted()
      return failure
    }
  }
}
