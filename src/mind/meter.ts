// Counts what is sent to providers, and keeps it under the caps. The world keeps counts of its own, which leave out
// whatever depends on luck: retries, and whether the cache had the reply.

import * as z from 'zod'
import { plural } from '../formats/words.ts'
import { Halt } from './halt.ts'
import type { ModelSettings } from './model.ts'

export const Usage = z.object({
  /** Sent to a model, with repairs and retries. */
  calls: z.number(),
  /** Answered by the cache. */
  cached: z.number(),
  /** Of the calls that were sent. */
  inputTokens: z.number(),
  outputTokens: z.number(),
  embeddingTokens: z.number(),
  spend: z.number(),
  /** Those that a model or the cache gave, and those of them that fitted their schema. */
  replies: z.number(),
  valid: z.number(),
})
export type Usage = z.output<typeof Usage>

export class Meter {
  readonly usage: Usage = {
    calls: 0,
    cached: 0,
    inputTokens: 0,
    outputTokens: 0,
    embeddingTokens: 0,
    spend: 0,
    replies: 0,
    valid: 0,
  }
  readonly #caps: Pick<ModelSettings, 'maxCalls' | 'maxSpend'>
  readonly #halted = new AbortController()
  /** The most that each call in flight can cost. */
  readonly #flying = new Set<{ readonly most: number }>()
  /** What calls that were given up may have cost. */
  #unknown = 0
  #waiting: (() => void)[] = []

  constructor(caps: Pick<ModelSettings, 'maxCalls' | 'maxSpend'>) {
    this.#caps = caps
  }

  /** Aborted, with the `Halt` as its reason, once nothing more may be sent. */
  get halted(): AbortSignal {
    return this.#halted.signal
  }

  /** Gives the first cause, since later ones tend to follow from it. */
  halt(cause: string): Halt {
    this.#halted.abort(new Halt(cause))
    return this.halted.reason
  }

  /** Waits until a call fits under the caps even if all in flight cost their most. Tell the result what it did cost. */
  async admit(most: number, calls: 0 | 1): Promise<(spend: number | 'unknown') => void> {
    const { maxCalls = Infinity, maxSpend = Infinity } = this.#caps
    const { usage } = this
    for (;;) {
      this.halted.throwIfAborted()
      if (usage.calls + calls > maxCalls) throw this.halt(`the cap of ${plural(maxCalls, 'call')} is reached`)
      if (maxSpend === Infinity) break
      const committed = [...this.#flying].reduce((sum, call) => sum + call.most, usage.spend + this.#unknown)
      if (committed + most <= maxSpend) break
      if (this.#flying.size === 0) throw this.halt(`another call could pass the cap of ${maxSpend} on spending`)
      await new Promise<void>(resolve => this.#waiting.push(resolve))
    }
    const call = { most }
    usage.calls += calls
    this.#flying.add(call)
    return spend => {
      this.#flying.delete(call)
      if (spend === 'unknown') this.#unknown += most
      else usage.spend += spend
      for (const wake of this.#waiting.splice(0)) wake()
    }
  }
}
