// Steps a simulation through recorded ticks, and checks each against the record.

import { within } from '../formats/problems.ts'
import type { RunOptions, RunReport } from '../runner/run.ts'
import { type Listener, Runner } from '../runner/runner.ts'
import { withStop } from '../runner/stop.ts'
import { type RestoreOptions, restoreSimulation } from '../sim/create.ts'
import type { WorldDefinition } from '../sim/definition.ts'
import { InputError, messageOf } from '../sim/errors.ts'
import type { Simulation } from '../sim/simulation.ts'
import type { QueuedInput } from '../sim/tick.ts'
import { unpackAssets } from './assets.ts'
import { Cursor } from './cursor.ts'
import { hashRow, readSnapshot, withoutQueuedInputs } from './digests.ts'
import { compareEvents, compareHashes, compareMetrics, type Divergence, eventName, type Sides } from './divergence.ts'
import { checkHashAlgorithm, type InputRow, type RunInfo } from './format.ts'
import { metricsRow } from './recorder.ts'
import { firstRow, type RunStore } from './store.ts'

const SIDES: Sides = ['the recording', 'the replay']

/** None of these changes a result. */
export type HostOptions = Omit<RestoreOptions, 'assets'>

/** A world did not do again what a run records. */
export class DivergenceError extends Error {
  override readonly name: string = 'DivergenceError'
  readonly divergence: Divergence

  constructor(location: string, divergence: Divergence) {
    super(`${location} does not replay: ${divergence.message}`)
    this.divergence = divergence
  }
}

export class Playback implements Listener {
  /** How many of each have matched. */
  readonly checked = { inputs: 0, events: 0, hashes: 0 }
  readonly #location: string
  readonly #simulation: Simulation
  readonly #last: number
  readonly #inputs: Cursor<'inputs'>
  readonly #events: Cursor<'events'>
  readonly #hashes: Cursor<'hashes'>
  readonly #metrics: Cursor<'metrics'>
  #coming: readonly InputRow[] = []
  #agreedAt: number | undefined

  constructor(store: RunStore, simulation: Simulation, last: number) {
    this.#location = store.location
    this.#simulation = simulation
    this.#last = last
    const range = { from: simulation.tick, to: last }
    this.#inputs = new Cursor(store, 'inputs', range)
    this.#events = new Cursor(store, 'events', range)
    this.#hashes = new Cursor(store, 'hashes', range)
    this.#metrics = new Cursor(store, 'metrics', range)
  }

  async beforeTick(tick: number): Promise<void> {
    this.#coming = await this.#inputs.take(tick)
  }

  /** Queues the inputs only once the tick is sure to run, so that another playback can go on from an aborted one. */
  amend(tick: number, scheduled: readonly QueuedInput[]): readonly QueuedInput[] {
    for (const { sequence, input } of this.#coming) {
      try {
        this.#simulation.input(input)
      } catch (error) {
        const event = { tick, sequence }
        const message = `input ${eventName(event)} is no longer accepted: ${messageOf(error)}`
        this.#refuse({ tick, kind: 'input', message, event })
      }
    }
    return scheduled
  }

  async afterTick(): Promise<void> {
    const simulation = this.#simulation
    const { tick, events } = simulation
    this.#refuse(compareEvents(await this.#events.take(tick), events, SIDES))
    this.checked.events += events.length
    for (const recorded of await this.#hashes.take(tick)) {
      this.#refuse(compareHashes(recorded, hashRow(simulation), this.#agreedAt))
      this.#agreedAt = tick
      this.checked.hashes++
    }
    for (const recorded of await this.#metrics.take(tick))
      this.#refuse(compareMetrics(recorded, metricsRow(simulation), SIDES))
  }

  /** Runs to the last tick, or throws a `DivergenceError`. `beforeTick` sets the pace. */
  async run({ beforeTick, ...options }: Omit<RunOptions, 'ticks' | 'afterTick'> = {}): Promise<RunReport> {
    const runner = new Runner(this.#simulation)
    runner.listen(this)
    runner.listen({
      beforeTick,
      afterTick: ({ inputs }) => {
        this.checked.inputs += inputs.length
      },
    })
    const report = await runner.run({ ...options, ticks: this.#last - this.#simulation.tick })
    const { tick } = this.#simulation
    const message = `the world stopped at tick ${tick}, but the recording goes on to tick ${this.#last}`
    if (report.ending === 'stopped') this.#refuse({ tick, kind: 'ending', message })
    return report
  }

  #refuse(divergence: Divergence | undefined): void {
    if (divergence) throw new DivergenceError(this.#location, divergence)
  }
}

/** The run's facts and assets, provided that this world and this Tickworld can run it. */
export async function openFor(
  world: WorldDefinition,
  store: RunStore,
): Promise<{ info: RunInfo; packed: Uint8Array; assets: Record<string, unknown> }> {
  const info = await store.info()
  checkHashAlgorithm(info, store.location)
  if (info.world !== world.name)
    throw new InputError(`${store.location} is a run of ${info.world}, not of ${world.name}`)
  const packed = await store.assets()
  return { info, packed, assets: within(store.location, () => unpackAssets(world, packed)) }
}

export function checkTick(store: RunStore, { tick: last }: RunInfo, tick: number): void {
  if (Number.isInteger(tick) && tick >= 0 && tick <= last) return
  throw new InputError(`${store.location} has no tick ${tick}; expected a whole number from 0 to ${last}`)
}

/** The last snapshot at or before a tick. */
export async function snapshotBefore(store: RunStore, tick: number): Promise<{ tick: number; bytes: Uint8Array }> {
  const from = (await store.snapshotTicks()).findLast(taken => taken <= tick)
  const row = from === undefined ? undefined : await firstRow(store, 'snapshots', { from, to: from })
  if (row) return row
  throw new InputError(`${store.location} is damaged: it has no snapshot at or before tick ${tick}`)
}

/**
 * Restores the last snapshot at or before `tick`, and replays from there. The result has the run's stop condition, or
 * for a fork at `tick`, `stop`, where false is none. A fork's is not tried on the history that it shares, where it may hold.
 */
export async function playTo(
  world: WorldDefinition,
  store: RunStore,
  tick: number,
  options: RestoreOptions,
  stop?: string | false,
): Promise<Simulation> {
  const info = await store.info()
  const stopping = await withStop(
    world,
    (stop ?? info.stop) || undefined,
    stop === undefined ? info.parent?.tick : tick,
  )
  let snapshot = await snapshotBefore(store, tick)
  const read = <Result>(reader: (bytes: Uint8Array) => Result): Result =>
    within(`${store.location}, tick ${snapshot.tick}`, () => reader(snapshot.bytes))
  // A verdict that rested on events is kept in the snapshot, so another condition needs that tick again.
  if (stop !== undefined && stop !== info.stop && snapshot.tick > 0 && read(readSnapshot).stopped)
    snapshot = await snapshotBefore(store, snapshot.tick - 1)
  const bytes = read(withoutQueuedInputs)
  const simulation = await restoreSimulation(stopping, bytes, options)
  try {
    if (simulation.tick !== snapshot.tick)
      throw new InputError(`${store.location} is damaged: its snapshot for tick ${snapshot.tick} is of another tick`)
    await new Playback(store, simulation, tick).run()
    return simulation
  } catch (error) {
    simulation.dispose()
    throw error
  }
}
