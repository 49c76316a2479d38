import { usualTicks } from '../runner/run.ts'
import type { StampedInput } from '../runner/runner.ts'
import { checkStop, withStop } from '../runner/stop.ts'
import { vetInputs } from '../runner/vet.ts'
import { createSimulation, type SimulationOf, type SimulationOptions } from '../sim/create.ts'
import type { WorldDefinition } from '../sim/definition.ts'
import { normalised } from '../sim/plain.ts'
import type { Simulation } from '../sim/simulation.ts'
import { checkKeys, validate } from '../sim/validation.ts'
import { packAssets, unpackAssets } from './assets.ts'
import {
  HASH_ALGORITHM,
  type InputRow,
  Intervals,
  noRows,
  type Rows,
  type RunHeader,
  type WorldOrigin,
} from './format.ts'
import { measure, PERIODIC } from './recorder.ts'
import { beginning, lastTick, Recording, refuseOverwriting } from './recording.ts'
import type { RunStore } from './store.ts'

/** Above this many entities, metrics that visit them all would cost a good part of a tick. */
const CROWD = 10_000

export type RecordingOf<World> =
  SimulationOf<World> extends Simulation<infer Params, infer Input, infer Metric>
    ? Recording<Params, Input, Metric>
    : never
export type InputOf<World> = Parameters<SimulationOf<World>['input']>[0]

export interface RecordingOptions {
  /** The tick at which the run is to end, which may be `Infinity`. */
  readonly ticks?: number
  readonly every?: Partial<Intervals>
  /** Lets the command line load the world by itself. */
  readonly origin?: WorldOrigin
  /** Replaces a run that is in the store, once the new one is safely there. */
  readonly overwrite?: boolean
}

type OptionsOf<World> =
  World extends WorldDefinition<infer Schema, infer Declared, infer _Own, infer _Metric, infer _Governed>
    ? SimulationOptions<Schema, Declared>
    : never

export type RecordOptions<World = WorldDefinition> = OptionsOf<World> &
  RecordingOptions & {
    /** Stored with the run, so that a resumed one is still given them. */
    readonly inputs?: readonly StampedInput<InputOf<World>>[]
    /** A condition in CEL that ends the run, and its forks, before their last tick. */
    readonly stop?: string
  }

export function intervalsFrom(usual: Intervals, given: Partial<Intervals> = {}): Intervals {
  checkKeys('every', given, 'hashes snapshots metrics')
  const { hashes = usual.hashes, snapshots = usual.snapshots, metrics = usual.metrics } = given
  return validate(Intervals, { hashes, snapshots, metrics }, 'bad interval')
}

/** The sort is stable, so each tick's inputs keep their order. */
export function scheduleRows(inputs: readonly StampedInput[]): InputRow[] {
  return inputs.toSorted((a, b) => a.tick - b.tick).map(({ tick, input }, sequence) => ({ tick, sequence, input }))
}

async function* only(rows: Rows): AsyncIterable<Rows> {
  yield rows
}

/** Sets a world up and stores its tick 0. Call `run` on the result, and `close` at the end. */
export async function record<World extends WorldDefinition>(
  definition: World,
  store: RunStore,
  typed?: NoInfer<RecordOptions<World>>,
): Promise<RecordingOf<World>> {
  checkKeys(
    "record's options",
    typed,
    'seed params assets capacity memory threads ticks every origin overwrite inputs stop',
  )
  const world: WorldDefinition = definition
  const options = (typed ?? {}) as RecordOptions
  const until = lastTick(options.ticks ?? usualTicks(world), 0)
  return beginning(store, async (writer, hold) => {
    refuseOverwriting(store, writer, options.overwrite)
    const packed = packAssets(world, options.assets ?? {})
    // The run starts from what is stored, so that a replay cannot start from anything else.
    const assets = unpackAssets(world, packed)
    const params = normalised<Record<string, unknown>>(options.params ?? {}, 'params')
    const settings = { ...options, params, assets }
    const schedule = scheduleRows(vetInputs(world, settings, options.inputs ?? []))
    await checkStop(world, options.stop, params)
    const simulation = hold(await createSimulation(await withStop(world, options.stop), settings))

    const metrics = simulation.world.query().length > CROWD ? 25 : 1
    const header: RunHeader = {
      hashAlgorithm: HASH_ALGORITHM,
      created: new Date().toISOString(),
      world: world.name,
      ...(options.origin && { origin: options.origin }),
      seed: simulation.seed,
      params: { ...simulation.params },
      givenParams: params,
      assets: Object.fromEntries(Object.keys(assets).map(name => [name, world.assets?.[name].format ?? 'json'])),
      every: intervalsFrom({ hashes: 100, snapshots: 500, metrics }, options.every),
      ...(options.stop !== undefined && { stop: options.stop }),
    }
    const rows = { ...noRows(), schedule, events: [...simulation.events] }
    for (const table of PERIODIC) measure(simulation, table, rows)
    await writer.create(header, packed, only(rows), { tick: 0, until, ending: null, error: null })
    const plan = { store, every: header.every, until, measured: PERIODIC, schedule }
    return new Recording(simulation, writer, plan) as RecordingOf<World>
  })
}
