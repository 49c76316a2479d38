// Measures a simulation that is on show, at a cost that its ticks can afford.

import { withBlame } from '../../runner/blame.ts'
import type { Simulation } from '../../sim/simulation.ts'

/** The weight of the latest tick in the time by system. */
const FRESHNESS = 1 / 30
const RATE_WINDOW_MS = 1000
/** While a world plays, a reading is followed by this many times its cost without one. */
const REST = 10

interface Reading {
  readonly tick: number
  readonly entities: number
  readonly metrics: Readonly<Record<string, number>>
  readonly warnings: readonly string[]
}

export class Gauge {
  readonly simulation: Simulation
  /** Sums that fade, and the weight of ticks that is in them. */
  readonly #systems = new Map<string, number>()
  #weight = 0
  #fadedTo: number
  #marks: { readonly at: number; readonly tick: number }[] = []
  #reading: Reading | undefined
  #restsUntil = 0

  constructor(simulation: Simulation) {
    this.simulation = simulation
    this.#fadedTo = simulation.tick
  }

  /** For the `onSystem` of whichever run has the simulation, live or replaying. */
  readonly hear = (name: string, ms: number): void => {
    for (; this.#fadedTo < this.simulation.tick; this.#fadedTo++) this.#fade()
    this.#systems.set(name, (this.#systems.get(name) ?? 0) + ms)
  }

  /** Recent milliseconds a tick. */
  get systems(): Record<string, number> {
    return Object.fromEntries(Array.from(this.#systems, ([name, ms]) => [name, ms / this.#weight]))
  }

  /** Over the calls of about the last second, or of the last tick if that took longer. */
  ticksPerSecond(isPlaying: boolean): number {
    const [at, { tick }] = [performance.now(), this.simulation]
    const marks = this.#marks
    if (!isPlaying) marks.length = 0
    else if (marks.at(-1)?.tick !== tick) marks.push({ at, tick })
    while (marks.length > 2 && at - marks[1].at > RATE_WINDOW_MS) marks.shift()
    if (marks.length < 2) return 0
    const last = marks[marks.length - 1]
    const end = at - last.at > last.at - marks[0].at ? at : last.at
    return (1000 * (tick - marks[0].tick)) / (end - marks[0].at)
  }

  /** It may be of an earlier tick, unless the world `isStill`. */
  read(isStill: boolean): Reading {
    const { simulation } = this
    const start = performance.now()
    if (this.#reading && (this.#reading.tick === simulation.tick || (!isStill && start < this.#restsUntil)))
      return this.#reading
    const warnings = simulation.warnings()
    let metrics = {}
    try {
      metrics = simulation.metrics()
    } catch (error) {
      warnings.push(`the metrics cannot be read: ${withBlame(error)}`)
    }
    this.#reading = { tick: simulation.tick, entities: simulation.world.query().length, metrics, warnings }
    this.#restsUntil = start + (1 + REST) * (performance.now() - start)
    return this.#reading
  }

  #fade(): void {
    this.#weight = this.#weight * (1 - FRESHNESS) + 1
    for (const [name, ms] of this.#systems) this.#systems.set(name, ms * (1 - FRESHNESS))
  }
}
