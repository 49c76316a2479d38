import { resolve } from 'node:path'
import { plural } from '../formats/words.ts'
import { readInputsFile } from '../node/load/inputs-file.ts'
import { readOptions, type WorldFlags } from '../node/load/world-options.ts'
import { findWorld, originOf } from '../node/load/world-source.ts'
import { warn } from '../node/terminal.ts'
import { usualTicks } from '../runner/run.ts'
import { Runner } from '../runner/runner.ts'
import { checkStop, withStop } from '../runner/stop.ts'
import { vetInputs } from '../runner/vet.ts'
import { createSimulation, InputError, type Simulation } from '../sim/index.ts'
import type { MindFlags } from './flags/model.ts'
import { checkOutFlags, type OutFlags } from './flags/out.ts'
import { checkRecordFlags, type RecordFlags, recordingOptions } from './flags/record.ts'
import { mindsFor } from './models/minds.ts'
import { drive } from './running/drive.ts'
import { withStore } from './running/recorded-world.ts'

type Flags = WorldFlags & OutFlags & RecordFlags & MindFlags & { readonly inputs?: string; readonly stop?: string }

function checkFlags(flags: Flags): void {
  const { record, out } = flags
  checkRecordFlags(flags)
  if (record !== undefined && out !== undefined && resolve(out) === resolve(record)) {
    throw new InputError('--out and --record name the same file; expected two')
  }
}

/** `tickworld run`. */
export async function runWorld(name: string, flags: Flags): Promise<void> {
  checkFlags(flags)
  const source = await findWorld(name)
  const world = await source.load()
  const options = await readOptions(world, flags)
  const { stop } = flags
  await checkStop(world, stop, options.params)
  const create = async (): Promise<Simulation> => createSimulation(await withStop(world, stop), options)
  const until = flags.ticks ?? usualTicks(world)
  const inputs = flags.inputs === undefined ? [] : readInputsFile(flags.inputs)
  checkOutFlags(flags)
  const late = inputs.filter(({ tick }) => tick > until).length
  if (late > 0) warn(`${flags.inputs} has ${plural(late, 'input')} for after tick ${until}, when this run ends`)

  if (flags.estimate) {
    const schedule = vetInputs(world, options, inputs)
    const { runEstimate } = await import('./models/estimate.ts')
    return runEstimate(world, flags, async () => ({ simulation: await create(), schedule, until }))
  }
  const minds = await mindsFor(world, () => options, flags)
  if (flags.record === undefined) {
    const schedule = vetInputs(world, options, inputs)
    return drive({
      world,
      flags,
      minds,
      start: async () => ({ runner: new Runner(await create(), schedule), until }),
    })
  }
  const { record } = await import('../runs/record.ts')
  const settings = { ...options, ...recordingOptions(flags), ticks: until, stop, inputs, origin: originOf(source) }
  await withStore(flags.record, store =>
    drive({
      world,
      flags,
      minds,
      location: store.location,
      start: async () => ({ runner: await record(world, store, settings), until }),
    }),
  )
}
