// A run that a page can show: one that is going on behind a gateway, or a recording.

import { GatewayError } from '../../client/protocol.ts'
import { withBlame } from '../../runner/blame.ts'
import type { RunInfo } from '../../runs/format.ts'
import type { RunStore } from '../../runs/store.ts'
import type { Gateway, Restart } from '../../server/gateway/gateway.ts'
import type { Stage } from '../../server/gateway/stage.ts'
import { messageOf } from '../../sim/errors.ts'
import type { WorldEvent } from '../../sim/events.ts'
import { Params } from '../../sim/params.ts'
import type { History } from '../protocol.ts'
import { Gauge } from './gauge.ts'
import { MetricHistory } from './history.ts'
import type { Subject } from './library.ts'
import { readingStore } from './reading-store.ts'

const RECENT_EVENTS = 2000
const OPERATOR = { rights: 'operator', revoked: false } as const

export interface TrackSource {
  readonly id: number
  readonly name: string
  readonly subject: Subject
  readonly store?: RunStore
  /** One of these two. */
  readonly gateway?: Gateway
  readonly info?: RunInfo
  readonly until?: number
  readonly parent?: { readonly track: number; readonly tick: number }
}

export class Track {
  readonly id: number
  readonly name: string
  readonly subject: Subject
  readonly gateway: Gateway | undefined
  readonly until: number | undefined
  readonly parent: TrackSource['parent']
  readonly isRecorded: boolean
  readonly warnings: Set<string>
  /** Live parameters that have been set, as they were given. A restart keeps them. */
  readonly adjusted = new Map<string, unknown>()
  /** Those of them that await their tick. */
  readonly pending = new Map<string, { readonly value: unknown }>()
  /** Counts the resets of a served world. */
  generation = 0
  /** Gathered only where there is no store to read them from. */
  recentEvents: WorldEvent[] = []
  metricHistory = new MetricHistory()
  readonly #store: RunStore | undefined
  readonly #followers = new Set<() => void>()
  readonly #stops: (() => void)[] = []
  #info: RunInfo | undefined
  #gauge: Gauge | undefined
  #waiting = 0

  constructor({ id, name, subject, store, gateway, info, until, parent }: TrackSource) {
    this.id = id
    this.name = name
    this.subject = subject
    this.gateway = gateway
    this.until = until
    this.parent = parent
    this.warnings = new Set(subject.warnings)
    this.isRecorded = store !== undefined
    this.#store = store && readingStore(store, name)
    this.#info = info
    if (!gateway) return
    this.#measure(gateway.stage)
    this.#stops.push(
      gateway.afterTicks(() => this.#hearTick(gateway.stage)),
      gateway.afterChanges(() => this.#hearChange(gateway.stage)),
    )
  }

  get head(): number {
    return this.gateway?.stage.tick ?? (this.#info as RunInfo).tick
  }

  /** The simulation at its head, unless it is a recording, or its world threw. */
  get present(): Gauge | undefined {
    return this.gateway?.stage.broken ? undefined : this.#gauge
  }

  get isLive(): boolean {
    return this.gateway !== undefined && this.gateway.stage.ended === undefined
  }

  get ended(): string | undefined {
    const ending = this.#info?.ending
    if (ending === 'stopped' || ending === 'failed') return `the world has ${ending}`
    return this.gateway?.stage.ended
  }

  get error(): string | undefined {
    const stage = this.gateway?.stage
    return stage?.broken ? withBlame(stage.failure) : (this.#info?.error ?? undefined)
  }

  /** With all that has happened so far. */
  async store(): Promise<RunStore | undefined> {
    if (this.gateway) await this.gateway.recording?.flush()
    // Another process may still be recording it.
    else if (this.#info?.ending === null) this.#info = await this.#store?.info()
    return this.#store
  }

  async recording(): Promise<RunStore> {
    const store = await this.store()
    if (store) return store
    throw new GatewayError('refused', 'this world is not recorded, so it has no past; serve it with --record')
  }

  /** A large world's metrics are not recorded at every tick, so its head is read here. */
  async history(): Promise<History> {
    const reading = this.present?.read(true)
    const store = await this.store()
    if (store) await this.metricHistory.catchUp(store)
    return this.metricHistory.endingWith(reading && { tick: reading.tick, values: reading.metrics })
  }

  /** Its gateway, provided that it can still have ticks. */
  live(): Gateway {
    if (this.isLive) return this.gateway as Gateway
    const reason = this.gateway ? `${this.ended}; fork an earlier tick, or restart` : 'this is a recording; fork it'
    throw new GatewayError('refused', `${reason} to go on`)
  }

  /** It takes effect before this returns, though its promise may wait for a tick. */
  operate(command: Parameters<Gateway['operate']>[1]): Promise<unknown> {
    return (this.gateway as Gateway).operate(OPERATOR, command)
  }

  /** Refuses a bad value now, since a paused world's next tick may be long in coming. */
  setParam(name: string, value: unknown): void {
    const { world, stage, limits } = this.live()
    new Params(world, { ...stage.simulation.params, ...this.pendingValues }, true).accept(name, value)
    if (this.#waiting >= limits.waiting) throw new GatewayError('too-many', 'too many changes await the next tick')
    const change = { value }
    this.adjusted.set(name, value)
    this.pending.set(name, change)
    this.#waiting++
    this.operate({ command: 'input', input: { type: 'param', name, value } })
      .catch(error => this.isLive && this.warnings.add(`${name} was not changed: ${messageOf(error)}`))
      .finally(() => {
        this.#waiting--
        if (this.pending.get(name) === change) this.pending.delete(name)
        this.announce()
      })
  }

  get pendingValues(): Record<string, unknown> {
    return Object.fromEntries(Array.from(this.pending, ([name, { value }]) => [name, value]))
  }

  /** The seed and parameters of a fresh start: what is given, over what it has now. */
  restarted(now: Restart, given: Restart): Restart {
    const params = { ...now.params, ...Object.fromEntries(this.adjusted), ...given.params }
    return { seed: given.seed ?? now.seed, params }
  }

  /** Calls `follower` whenever anything here may have changed, until the returned function is called. */
  follow(follower: () => void): () => void {
    this.#followers.add(follower)
    return () => this.#followers.delete(follower)
  }

  announce(): void {
    for (const follower of this.#followers) follower()
  }

  /** Leaves the gateway as it found it. */
  detach(): void {
    for (const stop of this.#stops.splice(0)) stop()
    if (this.gateway) this.gateway.stage.onSystem = undefined
  }

  #measure(stage: Stage): void {
    this.#gauge = new Gauge(stage.simulation)
    stage.onSystem = this.#gauge.hear
  }

  #hearTick({ simulation }: Stage): void {
    if (!this.isRecorded && simulation.events.length > 0)
      this.recentEvents = this.recentEvents.concat(simulation.events).slice(-RECENT_EVENTS)
    this.announce()
  }

  #hearChange(stage: Stage): void {
    if (stage.simulation !== this.#gauge?.simulation) {
      this.generation++
      this.#measure(stage)
      this.recentEvents = []
      this.metricHistory = new MetricHistory()
      this.adjusted.clear()
      this.warnings.clear()
    }
    this.announce()
  }
}
