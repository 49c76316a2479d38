// Runs one trial, with the same runner, sampler and driver as `tickworld run`.

import { join } from 'node:path'
import type { Asked, Asker } from '../mind/ask.ts'
import { Halt } from '../mind/halt.ts'
import type { Remit } from '../mind/remit.ts'
import { detailSeries, type Survey, surveyOf } from '../results/details.ts'
import { Sampler } from '../results/sampler.ts'
import type { Series } from '../results/series.ts'
import type { RowSink } from '../results/table-writer.ts'
import { withBlame } from '../runner/blame.ts'
import { Runner, refusalOf } from '../runner/runner.ts'
import { pack } from '../runs/packing.ts'
import type { RecordingOptions } from '../runs/record.ts'
import type { RunStore } from '../runs/store.ts'
import { createSimulation, type Threads, type WorldDefinition } from '../sim/index.ts'
import type { Job, Outcome, Part, Piece, Question } from './job.ts'
import type { Trial } from './plan/design.ts'

/** A job, loaded. */
export interface Bench {
  readonly job: Job
  readonly world: WorldDefinition
  /** `world` with the job's stop condition, which is compiled once. A recording adds that by itself. */
  readonly stopping: WorldDefinition
  readonly assets: Record<string, unknown>
  readonly threads?: Threads
  /** Each trial is recorded in this folder. */
  readonly record?: { readonly folder: string; readonly every: RecordingOptions['every'] }
}

/** The way back to the batch. */
export interface Uplink {
  /** Settles when there is room for more. */
  send(piece: Piece): Promise<unknown>
  ask(question: Question): Promise<Asked>
}

const PIECE_ROWS = 4096

class Pieces implements RowSink {
  readonly #part: Part
  readonly #ready: Piece[]
  #rows: (readonly unknown[])[] = []

  constructor(part: Part, ready: Piece[]) {
    this.#part = part
    this.#ready = ready
  }

  write(row: readonly unknown[]): void {
    if (this.#rows.push(row) >= PIECE_ROWS) this.flush()
  }

  flush(): void {
    if (this.#rows.length > 0) this.#ready.push({ part: this.#part, bytes: pack(this.#rows).slice() })
    this.#rows = []
  }
}

function measured(names: readonly string[], { simulation }: Runner): Series {
  return {
    columns: [],
    rows(): unknown[][] {
      const values = simulation.metrics(names)
      return [[simulation.tick, ...names.map(name => values[name]), simulation.hash()]]
    },
  }
}

function runFileOf(folder: string, trial: number): string {
  return join(folder, `trial-${trial}.run`)
}

async function begin(bench: Bench, { trial, seed, params }: Trial): Promise<{ runner: Runner; store?: RunStore }> {
  const { job, world, assets, threads } = bench
  const options = { seed, params, assets, threads }
  if (!bench.record) return { runner: new Runner(await createSimulation(bench.stopping, options), job.inputs) }
  const [{ record }, { openStore }] = await Promise.all([import('../runs/record.ts'), import('../node/stores/open.ts')])
  const store = await openStore(runFileOf(bench.record.folder, trial))
  const settings = {
    ticks: job.ticks,
    stop: job.stop,
    inputs: job.inputs,
    origin: job.origin,
    every: bench.record.every,
    overwrite: true,
  }
  try {
    return { runner: await record(world, store, { ...options, ...settings }), store }
  } catch (error) {
    await store.close()
    throw error
  }
}

async function driveThrough(uplink: Uplink, runner: Runner, remit: Remit, until: number): Promise<void> {
  const [{ driveWithin }, { thoughtsOf }] = await Promise.all([
    import('../mind/driver.ts'),
    import('../mind/routes.ts'),
  ])
  const ask: Asker['ask'] = ({ name }, grounds, { due, recall } = {}) =>
    uplink.ask({ kind: name, grounds: grounds as Question['grounds'], due, recall }) as Promise<Asked<never>>
  // A world may have thoughts at some points only.
  if (Object.keys(thoughtsOf(runner.simulation)).length > 0) driveWithin(runner, remit, ask, { until })
}

async function play(job: Job, runner: Runner, uplink: Uplink): Promise<Outcome> {
  const { simulation } = runner
  const ready: Piece[] = []
  const tables: [Part, Series][] = [['metrics', measured(job.metrics, runner)], ...detailSeries(job.survey, job)]
  const outputs = tables.map(([part, series]) => ({ series, sink: new Pieces(part, ready) }))
  const sampler = new Sampler(simulation, outputs, job.every)
  const refusals: string[] = []
  runner.listen({
    afterTick({ inputs }): Promise<unknown> | undefined {
      const refused = inputs.find(result => refusalOf(result) !== undefined)
      if (refused) refusals[0] ??= `the world refused the input ${refused.input.type}: ${refused.refusal}`
      if (job.every) sampler.afterTick()
      return ready.length > 0 ? Promise.all(ready.splice(0).map(uplink.send)) : undefined
    },
  })
  if (job.remit) await driveThrough(uplink, runner, job.remit, job.ticks)

  if (job.every) sampler.sample()
  await runner.run({ ticks: job.ticks })
  sampler.sample()
  for (const { sink } of outputs) sink.flush()
  return { status: 'done', pieces: ready, warnings: [...simulation.warnings(), ...refusals] }
}

export async function runTrial(bench: Bench, trial: Trial, uplink: Uplink): Promise<Outcome> {
  try {
    const { runner, store } = await begin(bench, trial)
    try {
      return await play(bench.job, runner, uplink)
    } finally {
      await runner.close()
      await store?.close()
      runner.simulation.dispose()
    }
  } catch (error) {
    if (error instanceof Halt) return { status: 'halted', cause: `trial ${trial.trial}: ${error.message}` }
    return { status: 'failed', error: withBlame(error) }
  }
}

export interface Surveyed extends Survey {
  readonly layers: readonly string[]
}

/** Sets a trial up, to learn what it has. A layer may first be used in a tick, so it runs one if any is wanted. */
export async function surveyTrial({ job, world, assets }: Bench, { seed, params }: Trial): Promise<Surveyed> {
  const simulation = await createSimulation(world, { seed, params, assets })
  try {
    const survey = surveyOf(world, simulation)
    if (job.layers.length > 0) simulation.step()
    return { ...survey, layers: simulation.layers() }
  } finally {
    simulation.dispose()
  }
}
