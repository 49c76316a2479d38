// One run of the served world: its runner, its pace, and who sits where. A reset replaces it.

import { GatewayError } from '../../client/protocol.ts'
import type { Runner } from '../../runner/runner.ts'
import { InputError } from '../../sim/errors.ts'
import type { Actor } from '../../sim/index.ts'
import { compareText } from '../../sim/plain.ts'
import type { Simulation } from '../../sim/simulation.ts'
import type { InputResult, QueuedInput } from '../../sim/tick.ts'
import { Absentees } from './absentees.ts'
import { Pace, type PaceSettings, type Players } from './pace.ts'
import type { Seat } from './seat.ts'
import { partOf } from './tools.ts'

interface StageOptions {
  /** The tick at which the run ends. */
  readonly ticks: number
  /** If the run is a resumed one with a law: how long its outside agents are waited for. */
  readonly lingerMs?: number
  /** No tick runs until this many have asked to join. They then all join in one. */
  readonly players: number
  /** Called after each tick, once its senders have been answered. */
  afterTick(): void
  onEnd(reason: string): void
}

function actorOf({ actor, name }: QueuedInput): string {
  return String(actor ?? name ?? '')
}

/** The sort is stable, so one actor's inputs keep their order. */
function byActor(a: QueuedInput, b: QueuedInput): number {
  return compareText(actorOf(a), actorOf(b))
}

/** The deadlines that an agent may miss in a row. After that no tick waits for it, until it acts again. */
const PATIENCE = 3

/** A session that waits to join or leave cannot be expected to move its other agents meanwhile. */
function isDue(seat: Seat): boolean {
  return seat.turns.length === 0 && !seat.isWaiting && seat.holder.arrangements === 0
}

interface Promised {
  readonly promise: Promise<void>
  resolve(): void
  reject(error: unknown): void
}

function promised(): Promised {
  let settlers: Omit<Promised, 'promise'> | undefined
  const promise = new Promise<void>((resolve, reject) => {
    settlers = { resolve, reject }
  })
  return { promise, ...(settlers as Omit<Promised, 'promise'>) }
}

/** Why a run failed may tell of what agents cannot see, so that goes to the host alone. */
function asGatewayError(error: unknown): never {
  throw error instanceof InputError
    ? new GatewayError('bad-request', error.message)
    : new GatewayError('ended', 'the run has ended')
}

export class Stage implements Players {
  readonly simulation: Simulation
  readonly pace: Pace
  /** By name. Undefined keeps the name for one who is joining. */
  readonly seats = new Map<string, Seat | undefined>()
  readonly absentees: Absentees | undefined
  /** Settles when no more ticks will come. It rejects if the world failed. */
  readonly finished: Promise<void>
  /** Numbers those who join with no name. */
  namesGiven = 0
  /** Why there will be no more ticks. */
  ended: string | undefined
  /** The world threw, and its state is half a tick on. */
  broken = false
  /** What it threw. It is for the operator alone. */
  failure: unknown
  /** The last that ran whole. */
  tick: number
  /** Set while someone measures the ticks. */
  onSystem: ((name: string, ms: number) => void) | undefined
  readonly #runner: Runner
  readonly #options: StageOptions
  readonly #lockstep: boolean
  #gathered = false
  /** In lockstep, joins wait for nobody until someone has taken a turn. */
  #begun = false
  #settledTick: number
  /** Those who wait for the next tick, and for the one under way, with no input in it. */
  #passes: Promised | undefined
  #passing: Promised | undefined

  constructor(runner: Runner, settings: PaceSettings, options: StageOptions) {
    this.simulation = runner.simulation
    this.#runner = runner
    this.#options = options
    this.#lockstep = settings.pace === 'lockstep'
    this.#settledTick = this.simulation.tick
    this.tick = this.simulation.tick
    this.pace = new Pace(settings, this)
    // It can fail only if the run has ended.
    const leave = (actor: string): void => void this.submit({ type: 'leave', actor }).catch(() => {})
    this.absentees =
      options.lingerMs === undefined ? undefined : new Absentees(this.simulation.world, options.lingerMs, leave)
    runner.listen({
      beforeTick: () => this.pace.beforeTick(),
      afterTick: ({ tick }): void => {
        this.tick = tick
      },
      onSubmit: () => this.pace.wake(),
    })
    this.finished = this.#run()
  }

  get gathered(): boolean {
    this.#gathered ||= this.seats.size >= this.#options.players
    return this.#gathered
  }

  get wantTick(): boolean {
    if (this.#runner.waiting > 0 || this.#passes) return true
    for (const seat of this.seats.values()) if (seat && (seat.turns.length > 0 || seat.isWaiting)) return true
    return false
  }

  get ready(): boolean {
    if (!this.#begun) return true
    for (const seat of this.seats.values()) if (seat && isDue(seat) && seat.missed < PATIENCE) return false
    return true
  }

  /** For the next tick, whosever turn it is. */
  submit(input: QueuedInput): Promise<InputResult> {
    if (this.ended) return Promise.reject(new GatewayError('ended', this.ended))
    return this.#runner.submit(input).catch(asGatewayError)
  }

  /** In lockstep a seat has one turn a tick, so that how fast its messages came cannot change the result. */
  takeTurn<Result>(seat: Seat, submit: () => Promise<Result>): Promise<Result> {
    if (!this.#lockstep || this.ended) return submit()
    this.#begun = true
    seat.missed = 0
    this.pace.wake()
    return new Promise(resolve => seat.turns.push(() => resolve(submit())))
  }

  /** Settles after the next tick. It is what a pass waits for. */
  nextTick(): Promise<void> {
    if (this.ended) return Promise.reject(new GatewayError('ended', this.ended))
    this.#passes ??= promised()
    this.pace.wake()
    return this.#passes.promise
  }

  release(stepped: boolean): void {
    if (this.#lockstep && !stepped && !this.ready)
      for (const seat of this.seats.values()) if (seat && isDue(seat)) seat.missed++
    if (this.#lockstep) for (const seat of this.seats.values()) seat?.turns.shift()?.()
    this.#passing = this.#passes
    this.#passes = undefined
  }

  settle(): void {
    const { simulation } = this
    if (this.#settledTick === simulation.tick) return
    this.#settledTick = simulation.tick
    for (const seat of this.seats.values()) {
      if (!seat) continue
      const { actor } = seat
      if (!actor) {
        this.vacate(seat, 'it is no longer in the world')
        continue
      }
      if (seat.isWaiting) seat.wake(actor)
      this.inform(seat, actor)
    }
    this.#passing?.resolve()
    this.#options.afterTick()
  }

  /** Tells a seat's holder what it has not yet heard, if it is listening. */
  inform(seat: Seat, actor: Actor): void {
    const { simulation } = this
    const { holder } = seat
    if (!holder.listener) return
    if (seat.role !== actor.role) holder.listener({ type: 'part', ...partOf(simulation, actor) })
    seat.role = actor.role
    const news = seat.news(actor)
    if (news) holder.listener?.({ type: 'news', actor: seat.name, tick: simulation.tick, ...news })
  }

  /** Its queued turns then find it gone. */
  vacate(seat: Seat, reason: string): void {
    if (this.seats.get(seat.name) !== seat) return
    this.seats.delete(seat.name)
    seat.holder.unseat(seat, reason)
    seat.stopWaiting()
    for (const turn of seat.turns.splice(0)) turn()
    this.pace.wake()
  }

  /** Ends the run at its next tick. */
  async close(reason: string): Promise<void> {
    this.ended ??= reason
    await this.#runner.close()
    // Whoever serves the world hears of a failure through `finished`.
    await this.finished.catch(() => {})
  }

  async #run(): Promise<void> {
    try {
      const order = this.#lockstep ? byActor : undefined
      const { ending } = await this.#runner.run({
        ticks: this.#options.ticks - this.tick,
        order,
        onSystem: (name, ms) => this.onSystem?.(name, ms),
      })
      this.ended ??= ending === 'stopped' ? 'the world has stopped' : 'the run has reached its last tick'
      await new Promise(resolve => setImmediate(resolve))
      this.settle()
    } catch (error) {
      this.ended = 'the world has failed'
      this.broken = true
      this.failure = error
      throw error
    } finally {
      this.pace.close()
      this.absentees?.close()
      for (const seat of this.seats.values()) {
        seat?.stopWaiting()
        for (const turn of seat?.turns.splice(0) ?? []) turn()
      }
      for (const passes of [this.#passes, this.#passing])
        passes?.reject(new GatewayError('ended', this.ended as string))
      this.#options.onEnd(this.ended as string)
      await this.#runner.close()
    }
  }
}
