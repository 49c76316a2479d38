// Gathers what a simulation does, and hands it to a store some whole ticks at a time.

import type { Listener } from '../runner/runner.ts'
import type { Simulation } from '../sim/simulation.ts'
import type { TickReport } from '../sim/tick.ts'
import type { CallRow } from './calls.ts'
import { hashRow } from './digests.ts'
import { type Intervals, type MetricsRow, noRows, type Progress, type Rows } from './format.ts'
import type { RunWriter } from './store.ts'

/** These bound both the memory that waits to be stored and what a crash can lose. */
const MAX_WAITING_EVENTS = 4096
const MAX_WAITING_MS = 500

export const PERIODIC = ['metrics', 'hashes', 'snapshots'] as const
export type Periodic = (typeof PERIODIC)[number]
type Watched = Pick<Simulation, 'tick' | 'metrics' | 'hashes' | 'snapshot' | 'onTick'>

export function metricsRow(simulation: Watched): MetricsRow {
  const values = simulation.metrics()
  // JSON has no infinity and no -0, and every store must give back the same.
  for (const name in values)
    values[name] = Number.isFinite(Number(values[name])) ? Number(values[name]) + 0 : Number.NaN
  return { tick: simulation.tick, values }
}

/** Adds the simulation's present to one of the periodic tables. */
export function measure(simulation: Watched, table: Periodic, rows: Rows): void {
  if (table === 'metrics') rows.metrics.push(metricsRow(simulation))
  else if (table === 'hashes') rows.hashes.push(hashRow(simulation))
  else rows.snapshots.push({ tick: simulation.tick, bytes: simulation.snapshot() })
}

export class Recorder implements Listener {
  /** The last tick that it heard whole. */
  tick: number
  /** The size of the last snapshot that it took. */
  snapshotBytes = 0
  readonly #simulation: Watched
  readonly #writer: RunWriter
  readonly #every: Intervals
  readonly #until: number | null
  readonly #stopHearing: () => void
  /** The last tick in each periodic table. */
  readonly #measured: Record<Periodic, number>
  #rows = noRows()
  #flushedTick: number
  #flushedAt = performance.now()
  /** Once one write fails, so do all later ones, since the run would have a gap. */
  #writing: Promise<void> = Promise.resolve()

  /** `measured` names the tables that already hold the present tick. */
  constructor(
    simulation: Watched,
    writer: RunWriter,
    { every, until, measured }: { every: Intervals; until: number | null; measured: readonly Periodic[] },
  ) {
    this.tick = simulation.tick
    this.#flushedTick = simulation.tick
    this.#simulation = simulation
    this.#writer = writer
    this.#every = every
    this.#until = until
    this.#measured = { metrics: -1, hashes: -1, snapshots: -1 }
    for (const table of measured) this.#measured[table] = this.tick
    // Not through the runner, so that a game that calls `step` itself is recorded too.
    this.#stopHearing = simulation.onTick(report => this.#hear(report))
  }

  afterTick(): Promise<void> | undefined {
    const { events, snapshots } = this.#rows
    const due =
      snapshots.length > 0 ||
      events.length >= MAX_WAITING_EVENTS ||
      performance.now() - this.#flushedAt >= MAX_WAITING_MS
    return due ? this.flush() : undefined
  }

  flush(): Promise<void> {
    const { calls, snapshots } = this.#rows
    const isDue = this.tick > this.#flushedTick || calls.length + snapshots.length > 0
    return isDue ? this.#write(null, null) : this.#writing
  }

  keep(call: CallRow): void {
    this.#rows.calls.push(call)
  }

  /** Takes the last measures, so that the end of a run can be read and resumed with no tick repeated. */
  measureAll(): void {
    for (const table of PERIODIC) if (this.#measured[table] < this.tick) this.#measure(table)
  }

  end(ending: NonNullable<Progress['ending']>, error: string | null): Promise<void> {
    this.#stopHearing()
    return this.#write(ending, error)
  }

  #hear({ tick, inputs, events }: TickReport): void {
    const rows = this.#rows
    for (const { id, input } of inputs) rows.inputs.push({ tick, sequence: id.sequence, input })
    for (const event of events) rows.events.push(event)
    this.tick = tick
    if (tick % this.#every.metrics === 0) this.#measure('metrics')
    if (tick % this.#every.hashes === 0) this.#measure('hashes')
    if (tick % this.#every.snapshots === 0) this.measureAll()
  }

  #measure(table: Periodic): void {
    measure(this.#simulation, table, this.#rows)
    this.#measured[table] = this.tick
    this.snapshotBytes = this.#rows.snapshots.at(-1)?.bytes.length ?? this.snapshotBytes
  }

  #write(ending: Progress['ending'], error: string | null): Promise<void> {
    const [rows, progress] = [this.#rows, { tick: this.tick, until: this.#until, ending, error }]
    this.#rows = noRows()
    this.#flushedTick = this.tick
    this.#writing = this.#writing.then(async () => {
      await this.#writer.append(rows, progress)
      this.#flushedAt = performance.now()
    })
    return this.#writing
  }
}
