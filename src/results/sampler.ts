import { InputError } from '../sim/errors.ts'
import { Moment, type Series, type Watched } from './series.ts'
import type { RowSink } from './table-writer.ts'

interface Output {
  readonly series: Series
  readonly sink: RowSink
}

/** Listens to a run, and samples its first tick, its last, and those that `every` divides. */
export class Sampler {
  readonly #simulation: Watched
  readonly #outputs: readonly Output[]
  readonly #every: number
  #lastTick: number | undefined

  constructor(simulation: Watched, outputs: readonly Output[], every = 1) {
    if (!Number.isInteger(every) || every < 1)
      throw new InputError(`cannot sample every ${every} ticks; expected a whole number, 1 or more`)
    this.#simulation = simulation
    this.#outputs = outputs
    this.#every = every
  }

  /** For the runner's `afterTick`. */
  readonly afterTick = (): void => {
    if (this.#simulation.tick % this.#every === 0) this.sample()
  }

  /** Call it before a run and after. No tick is sampled twice. */
  sample(): void {
    if (this.#lastTick === this.#simulation.tick) return
    this.#lastTick = this.#simulation.tick
    const moment = new Moment(this.#simulation)
    for (const { series, sink } of this.#outputs) for (const row of series.rows(moment)) sink.write(row)
  }
}
