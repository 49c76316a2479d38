// Where on a track a page is, and how it moves: at the head by the gateway, and before it by replaying.

import { GatewayError, type PaceName } from '../../client/protocol.ts'
import { withBlame } from '../../runner/blame.ts'
import { Pace, type PaceSettings } from '../../server/gateway/pace.ts'
import type { Gauge } from './gauge.ts'
import { Rewinder } from './rewinder.ts'
import type { Track } from './track.ts'

/** The speed that stands for as fast as it will go. */
export const FLAT_OUT = 1_000_000

const NOBODY = { gathered: true, wantTick: false, ready: true, settle(): void {}, release(): void {} }

interface PlayheadOptions {
  /** Others play in the track, so only what is done at its head may touch its gateway. */
  readonly isShared: boolean
  readonly ticksPerSecond: number
  onChange(): void
}

export class Playhead {
  readonly track: Track
  /** The tick that a seek is on its way to. */
  seeking: number | undefined
  /** Why the last replay went wrong. */
  fault: string | undefined
  /** Settles once there is a whole tick to show, after the world has thrown. */
  recovery: Promise<void> | undefined
  readonly #isShared: boolean
  readonly #onChange: () => void
  readonly #rewinder: Rewinder
  /** Of a replay. */
  readonly #settings: PaceSettings
  readonly #unfollow: () => void
  #pace: Pace | undefined
  #isReplaying = false
  #move = { stop: new AbortController(), ended: Promise.resolve() }

  constructor(track: Track, { isShared, ticksPerSecond, onChange }: PlayheadOptions) {
    this.track = track
    this.#isShared = isShared
    this.#onChange = onChange
    this.#rewinder = new Rewinder(track, onChange)
    this.#settings = { pace: 'real-time', ticksPerSecond, deadlineMs: 0, paused: false }
    this.#unfollow = track.follow(() => this.#hear())
  }

  /** What is on show. There is none just after a world has thrown, nor ever again if it was not recorded. */
  get gauge(): Gauge | undefined {
    return this.#rewinder.shown ?? this.track.present
  }

  get tick(): number {
    return this.#rewinder.shown?.simulation.tick ?? this.track.head
  }

  /** Whether it shows the gateway's own simulation, and is not about to leave it. */
  get isAtHead(): boolean {
    return !this.#rewinder.shown && this.seeking === undefined && this.track.present !== undefined
  }

  get isPlaying(): boolean {
    return this.#isReplaying || (this.isAtHead && this.track.isLive && !this.track.gateway?.status.paused)
  }

  get speed(): { readonly pace: PaceName; readonly ticksPerSecond: number } {
    return this.#isShared && this.isAtHead ? (this.track.gateway?.status ?? this.#settings) : this.#settings
  }

  async setSpeed(ticksPerSecond: number): Promise<void> {
    this.#settings.ticksPerSecond = ticksPerSecond
    this.#pace?.wake()
    if (this.isAtHead) await this.track.operate({ command: 'speed', ticksPerSecond })
  }

  /** At the end of a track that cannot go on, it starts over. */
  async play(): Promise<void> {
    const { track } = this
    if (this.isPlaying) return
    if (this.isAtHead && (track.isLive || !track.isRecorded)) return this.#resume()
    const at = this.seeking ?? this.tick
    const from = at >= track.head && !track.isLive ? 0 : at
    // A fault shows in the state, since nobody waits for a replay to end.
    this.#begin(from, true).catch(() => {})
  }

  async pause(): Promise<void> {
    if (this.isAtHead) await this.#hold()
    else if (this.#isReplaying) this.#begin(this.seeking, false).catch(() => {})
  }

  /** Ends paused, when it has arrived or a later move has taken its place. A shared track's head is never paused. */
  async seek(tick: number): Promise<void> {
    const { track } = this
    if (tick < track.head && !track.isRecorded) await track.recording()
    await Promise.all([this.#isShared || this.#hold(), this.#begin(Math.min(tick, track.head), false)])
  }

  async step(ticks: number): Promise<void> {
    const { track } = this
    const target = Math.max(0, (this.seeking ?? this.tick) + ticks)
    if (ticks > 0 && this.isAtHead) return this.#stepLive(ticks)
    const sought = this.seek(target)
    const move = this.#move
    await sought
    if (move === this.#move && !this.#isShared && track.isLive && target > track.head)
      await this.#stepLive(target - track.head)
  }

  async close(): Promise<void> {
    this.#unfollow()
    this.#move.stop.abort()
    await Promise.all([this.#isShared || this.#hold(), this.#move.ended])
    this.#rewinder.clear()
  }

  async #resume(): Promise<void> {
    const { track } = this
    track.live().stage.pace.stopStepping()
    const { ticksPerSecond } = this.#settings
    await Promise.all([
      this.#isShared || track.operate({ command: 'speed', ticksPerSecond }),
      track.operate({ command: 'resume' }),
    ])
  }

  async #hold(): Promise<void> {
    const { track } = this
    if (!track.isLive) return
    track.live().stage.pace.stopStepping()
    await track.operate({ command: 'pause' })
  }

  async #stepLive(ticks: number): Promise<void> {
    const { track } = this
    track.live()
    await Promise.all([track.operate({ command: 'pause' }), track.operate({ command: 'step', ticks })])
  }

  /** Cancels the move that is under way, goes to `target` if there is one, and then perhaps plays. */
  #begin(target: number | undefined, plays: boolean): Promise<void> {
    const [before, stop] = [this.#move, new AbortController()]
    // A world that plays on meanwhile must not leave the seek behind.
    const toHead = target !== undefined && target >= this.track.head
    before.stop.abort()
    this.seeking = target
    this.#isReplaying = plays
    const work = async (): Promise<void> => {
      try {
        if (target !== undefined) await this.#arrive(target, toHead, stop.signal)
        if (plays) await this.#replay(stop.signal)
      } catch (error) {
        this.fault = withBlame(error)
        throw new GatewayError('refused', this.gauge ? `${this.fault}. Tick ${this.tick} is on show` : this.fault)
      } finally {
        if (!stop.signal.aborted) [this.seeking, this.#isReplaying] = [undefined, false]
        this.#onChange()
      }
    }
    const done = before.ended.then(work)
    this.#move = { stop, ended: done.catch(() => {}) }
    this.#onChange()
    return done
  }

  async #arrive(tick: number, toHead: boolean, signal: AbortSignal): Promise<void> {
    if (signal.aborted) return
    if (toHead && this.track.present) this.#rewinder.clear()
    else await this.#rewinder.goTo(tick, { signal })
    if (signal.aborted) return
    this.seeking = undefined
    this.#onChange()
  }

  /** Up to the head, and from there on live. */
  async #replay(signal: AbortSignal): Promise<void> {
    const { track } = this
    const pace = new Pace(this.#settings, NOBODY)
    this.#pace = pace
    try {
      while (!signal.aborted && this.tick < track.head)
        await this.#rewinder.goTo(track.head, { signal, beforeTick: () => pace.beforeTick() })
    } finally {
      pace.close()
    }
    if (signal.aborted || !track.present) return
    this.#rewinder.clear()
    if (!this.#isShared && track.isLive && track.head !== track.until) await this.#resume()
  }

  #hear(): void {
    if (!this.gauge && this.track.isRecorded && !this.recovery)
      this.recovery = this.#begin(this.track.head, false).catch(() => {})
    this.#onChange()
  }
}
