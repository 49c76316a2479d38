// Decides when the next tick runs.

import type { PaceName } from '../../client/protocol.ts'
import { LONGEST_TIMER_MS } from '../../client/timers.ts'

export interface PaceSettings {
  readonly pace: PaceName
  /** In real time. */
  ticksPerSecond: number
  /** In lockstep, how long a tick that someone wants waits for the rest. */
  readonly deadlineMs: number
  paused: boolean
}

/** What a pace needs to know of those who play. */
export interface Players {
  /** False until as many have come as the world waits for. */
  readonly gathered: boolean
  /** An input or an answer awaits a tick. */
  readonly wantTick: boolean
  /** In lockstep: nobody's turn is still due. */
  readonly ready: boolean
  /** Called once after each tick, when its senders have been answered. */
  settle(): void
  /** Called just before each tick. A stepped one is the operator's, and has waited for nobody. */
  release(stepped: boolean): void
}

/** How far behind real time may fall and still catch up, in ticks. Beyond it, the lost time is written off. */
const MAX_LAG = 5

export class Pace {
  readonly #settings: PaceSettings
  readonly #players: Players
  #start: (() => void) | undefined
  #settled = true
  #checking = false
  #timer: NodeJS.Timeout | undefined
  /** When the last tick was due, in real time. */
  #lastDue: number | undefined
  #wantedSince: number | undefined
  #steps: { left: number; resolve(): void }[] = []

  constructor(settings: PaceSettings, players: Players) {
    this.#settings = settings
    this.#players = players
  }

  get isStepping(): boolean {
    return this.#steps.length > 0
  }

  beforeTick(): Promise<void> {
    return new Promise(resolve => {
      this.#start = resolve
      this.#settled = false
      this.wake()
    })
  }

  /** Call when something that the next tick depends on has changed. All that has arrived by then joins one tick. */
  wake(): void {
    if (this.#checking) return
    this.#checking = true
    setImmediate(() => {
      this.#checking = false
      this.#check()
    })
  }

  /** Runs some ticks, paused or not, whoever is due. */
  step(ticks: number): Promise<void> {
    return new Promise(resolve => {
      this.#steps.push({ left: ticks, resolve })
      this.wake()
    })
  }

  /** Gives up the ticks that `step` has yet to run. */
  stopStepping(): void {
    for (const { resolve } of this.#steps.splice(0)) resolve()
  }

  close(): void {
    this.#start = undefined
    clearTimeout(this.#timer)
    this.stopStepping()
  }

  #check(): void {
    const start = this.#start
    if (!start) return
    if (!this.#settled) {
      this.#settled = true
      this.#players.settle()
      if (this.#steps[0]?.left === 0) this.#steps.shift()?.resolve()
      // Those whom that has answered must see the world as this tick left it.
      if (this.#steps.length > 0 || this.#delay() <= 0) {
        this.wake()
        return
      }
    }
    clearTimeout(this.#timer)
    const delay = this.#steps.length > 0 ? 0 : this.#delay()
    if (delay > 0) {
      if (delay < Infinity) this.#timer = setTimeout(() => this.#check(), Math.min(delay, LONGEST_TIMER_MS))
      return
    }
    const [now, period] = [performance.now(), 1000 / this.#settings.ticksPerSecond]
    const due = (this.#lastDue ?? -Infinity) + period
    this.#lastDue = due > now || now - due > MAX_LAG * period ? now : due
    if (this.#steps.length > 0) this.#steps[0].left--
    this.#wantedSince = undefined
    this.#start = undefined
    this.#players.release(this.#steps.length > 0)
    start()
  }

  /** Milliseconds until the next tick, as things stand. */
  #delay(): number {
    const { pace, paused, ticksPerSecond, deadlineMs } = this.#settings
    const players = this.#players
    if (paused || !players.gathered || (pace !== 'real-time' && !players.wantTick)) {
      this.#wantedSince = undefined
      this.#lastDue = undefined
      return Infinity
    }
    if (pace === 'real-time') return (this.#lastDue ?? -Infinity) + 1000 / ticksPerSecond - performance.now()
    if (pace === 'on-demand' || players.ready) return 0
    this.#wantedSince ??= performance.now()
    return this.#wantedSince + deadlineMs - performance.now()
  }
}
