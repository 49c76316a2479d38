import type { RunReport } from '../runner/run.ts'
import { Runner, type RunnerOptions, type StampedInput } from '../runner/runner.ts'
import { InputError, messageOf } from '../sim/errors.ts'
import type { Simulation } from '../sim/simulation.ts'
import type { QueuedInput } from '../sim/tick.ts'
import type { CallRow } from './calls.ts'
import type { Intervals, Progress } from './format.ts'
import { type Periodic, Recorder } from './recorder.ts'
import type { RunStore, RunWriter } from './store.ts'

interface Plan {
  readonly store: RunStore
  readonly every: Intervals
  readonly until: number | null
  /** The tables that already hold the present tick. */
  readonly measured: readonly Periodic[]
  readonly schedule: readonly StampedInput[]
}

/** A runner whose ticks are stored. A submitted input is answered only once its tick is. */
export class Recording<
  Params = Record<string, unknown>,
  Input extends { type: string } = QueuedInput,
  Metric extends string = string,
> extends Runner<Params, Input, Metric> {
  /** The tick at which the run is to end, which may be `Infinity`. */
  readonly until: number
  readonly store: RunStore
  readonly #writer: RunWriter
  readonly #recorder: Recorder
  #closed: Promise<void> | undefined

  /** @internal Use `record`, `resume` or `fork`. */
  constructor(simulation: Simulation<Params, Input, Metric>, writer: RunWriter, plan: Plan) {
    super(simulation, plan.schedule as unknown as readonly StampedInput<Input>[])
    this.until = plan.until ?? Infinity
    this.store = plan.store
    this.#writer = writer
    this.#recorder = new Recorder(simulation, writer, plan)
    this.listen(this.#recorder)
  }

  /** Runs to `until`, unless it is given a number of ticks. */
  override run(options: Partial<RunnerOptions<Input>> = {}): Promise<RunReport> {
    return super.run({ ...options, ticks: options.ticks ?? Math.max(0, this.until - this.simulation.tick) })
  }

  /** Stores every tick so far. A run does this by itself; a host that calls `step` must, now and then. */
  flush(): Promise<void> {
    return this.#recorder.flush()
  }

  /** Stores a snapshot, a hash and the metrics of this tick, whatever the intervals. Gives the snapshot's size. */
  async checkpoint(): Promise<number> {
    this.#recorder.measureAll()
    await this.flush()
    return this.#recorder.snapshotBytes
  }

  /** Frees the room of stored snapshots. The first must stay, since every tick is reached from one. */
  async dropSnapshots(ticks: readonly number[]): Promise<void> {
    if (ticks.includes(0)) throw new InputError('the snapshot of tick 0 cannot be dropped')
    await this.#writer.dropSnapshots(ticks)
  }

  /** @internal Stores a call to a model, with the next ticks or the next `flush`. */
  keep(call: CallRow): void {
    this.#recorder.keep(call)
  }

  /** Stores the end of the run and lets go of the lock. The store stays open, and the simulation readable. */
  override close(): Promise<void> {
    this.#closed ??= this.#close()
    return this.#closed
  }

  async #close(): Promise<void> {
    await super.close()
    try {
      // A failure that the run has reported already is not thrown again.
      if (this.failure) await this.#fail(this.failure.cause)
      else await this.#finish()
    } finally {
      await this.#writer.release()
    }
  }

  async #finish(): Promise<void> {
    let ending: NonNullable<Progress['ending']>
    try {
      this.#recorder.measureAll()
      if (this.#recorder.tick >= this.until) ending = 'finished'
      else if (this.simulation.stopped) ending = 'stopped'
      // A run with no last tick is meant to end by being closed.
      else ending = this.until === Infinity ? 'finished' : 'aborted'
    } catch (error) {
      await this.#fail(error)
      throw error
    }
    await this.#recorder.end(ending, null)
  }

  async #fail(error: unknown): Promise<void> {
    try {
      await this.#recorder.end('failed', messageOf(error))
    } catch (writing) {
      if (writing !== error) throw writing
    }
  }
}

/** The tick at which a run is to end, as it is stored. */
export function lastTick(ticks: number, now: number): number | null {
  if (ticks === Infinity) return null
  if (Number.isSafeInteger(ticks) && ticks >= now) return ticks
  throw new InputError(`the run cannot end at tick ${ticks}; expected a whole number, ${now} or more`)
}

/** Holds a store's lock, and the simulations that `begin` names, for a recording. If it fails, lets go of them. */
export async function beginning<Result>(
  store: RunStore,
  begin: (writer: RunWriter, hold: (simulation: Simulation) => Simulation) => Promise<Result>,
): Promise<Result> {
  const writer = await store.lock()
  const held: Simulation[] = []
  try {
    return await begin(writer, simulation => {
      held.push(simulation)
      return simulation
    })
  } catch (error) {
    for (const simulation of held) simulation.dispose()
    await writer.release()
    throw error
  }
}

export function refuseOverwriting(store: RunStore, { existing }: RunWriter, overwrite = false): void {
  if (!existing || overwrite) return
  throw new InputError(`${store.location} already holds a run of ${existing.world}; resume it, or pass --overwrite`)
}
