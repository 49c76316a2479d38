// Sends a page the latest state, and never a backlog.

import { pack } from '../../runs/packing.ts'
import type { HostMessage, State } from '../protocol.ts'
import type { Follower } from './deck.ts'

export const PUSH_MS = 33
/** A world that plays may have no tick for long, while its measured speed falls and its metrics become affordable. */
const IDLE_MS = 500

interface Outlet {
  state(): State
  /** Earlier messages are still waiting to go out. */
  isBehind(): boolean
  send(bytes: Uint8Array): void
  report(error: unknown): void
}

export class Pusher implements Follower {
  readonly #outlet: Outlet
  #timer: NodeJS.Timeout | undefined
  #isDue = false
  #isClosed = false
  #pushedAt = -Infinity
  #last: Uint8Array = new Uint8Array()
  #waiting: (() => void)[] = []

  constructor(outlet: Outlet) {
    this.#outlet = outlet
  }

  stir(): void {
    if (this.#isDue || this.#isClosed) return
    this.#isDue = true
    clearTimeout(this.#timer)
    this.#timer = setTimeout(() => this.#push(), Math.max(0, this.#pushedAt + PUSH_MS - performance.now()))
  }

  /** This one is sent even to a page that is behind, so that it holds nobody up. */
  told(): Promise<void> {
    if (this.#isClosed) return Promise.resolve()
    this.stir()
    return new Promise(resolve => this.#waiting.push(resolve))
  }

  close(): void {
    this.#isClosed = true
    clearTimeout(this.#timer)
    for (const resolve of this.#waiting.splice(0)) resolve()
  }

  #push(): void {
    const outlet = this.#outlet
    this.#isDue = false
    this.#pushedAt = performance.now()
    if (outlet.isBehind() && this.#waiting.length === 0) {
      this.stir()
      return
    }
    try {
      const state = outlet.state()
      const bytes = pack({ type: 'state', state } satisfies HostMessage)
      if (Buffer.compare(bytes, this.#last) !== 0) outlet.send(bytes)
      this.#last = bytes
      if (state.showing?.playing) this.#timer = setTimeout(() => this.stir(), IDLE_MS)
    } catch (error) {
      outlet.report(error)
    }
    for (const resolve of this.#waiting.splice(0)) resolve()
  }
}
