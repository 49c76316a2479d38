// Reaches any recorded tick of a track, in a simulation of its own.

import type { RunOptions } from '../../runner/run.ts'
import { Playback } from '../../runs/playback.ts'
import { simulationAt } from '../../runs/replay.ts'
import type { RunStore } from '../../runs/store.ts'
import type { Simulation } from '../../sim/simulation.ts'
import { Gauge } from './gauge.ts'
import type { Track } from './track.ts'

async function snapshotTickBefore(store: RunStore, tick: number): Promise<number> {
  return (await store.snapshotTicks()).findLast(taken => taken <= tick) ?? 0
}

/** One call at a time. */
export class Rewinder {
  /** Where it last arrived. */
  shown: Gauge | undefined
  readonly #track: Track
  readonly #onTick: () => void
  /** On its way, or left there by a seek that was cancelled. */
  #spare: Gauge | undefined

  constructor(track: Track, onTick: () => void) {
    this.#track = track
    this.#onTick = onTick
  }

  /** Goes on from a simulation that it has, if that is no farther off than a snapshot. */
  async goTo(tick: number, options: Pick<RunOptions, 'signal' | 'beforeTick'> = {}): Promise<void> {
    const store = await this.#track.recording()
    // A paced replay shows every tick, so it takes no short cut.
    const earliest = options.beforeTick ? 0 : await snapshotTickBefore(store, tick)
    const [nearest] = [this.shown, options.beforeTick ? undefined : this.#spare]
      .flatMap(gauge => (gauge && gauge.simulation.tick >= earliest && gauge.simulation.tick <= tick ? gauge : []))
      .sort((a, b) => b.simulation.tick - a.simulation.tick)
    if (options.signal?.aborted) return
    const gauge = nearest ?? (await this.#restore(store, earliest))
    const { simulation } = gauge
    try {
      const { ending } = await new Playback(store, simulation, tick).run({ ...options, onSystem: gauge.hear })
      if (ending !== 'aborted') this.#show(gauge)
    } catch (error) {
      // What has diverged is no state of the run, but a snapshot is, whatever has become of the code.
      const before = await snapshotTickBefore(store, Math.min(tick, simulation.tick))
      this.#show(await this.#restore(store, before))
      throw error
    }
  }

  clear(): void {
    this.#show(undefined)
  }

  async #restore(store: RunStore, tick: number): Promise<Gauge> {
    const { world, options: { threads, capacity, memory } = {} } = this.#track.subject
    this.#spare?.simulation.dispose()
    this.#spare = undefined
    const simulation = (await simulationAt(world, store, tick, { threads, capacity, memory })) as Simulation
    simulation.onTick(this.#onTick)
    this.#spare = new Gauge(simulation)
    return this.#spare
  }

  #show(gauge: Gauge | undefined): void {
    for (const other of [this.shown, this.#spare]) if (other !== gauge) other?.simulation.dispose()
    this.shown = gauge
    this.#spare = undefined
  }
}
