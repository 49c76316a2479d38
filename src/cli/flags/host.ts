// The flags of the commands that put a world behind a gateway.

import type { PaceName } from '../../client/protocol.ts'
import { absencesIn } from '../../formats/world-file/lacks.ts'
import { type Pairs, readOptions, type WorldFlags } from '../../node/load/world-options.ts'
import { findWorld, originOf } from '../../node/load/world-source.ts'
import { warn } from '../../node/terminal.ts'
import { workerThreads } from '../../node/threads.ts'
import type { HostOptions } from '../../server/host.ts'
import { Limits } from '../../server/limits.ts'
import type { WorldDefinition } from '../../sim/definition.ts'
import { InputError } from '../../sim/errors.ts'
import { validateSettings } from '../../sim/validation.ts'
import { mindsFor, mindsForRun } from '../models/minds.ts'
import { withStore, worldToResume } from '../running/recorded-world.ts'
import type { MindFlags } from './model.ts'
import { checkRecordFlags, type RecordFlags, recordingOptions } from './record.ts'

export interface HostFlags extends WorldFlags, RecordFlags, MindFlags {
  readonly pace?: PaceName
  readonly speed?: number
  readonly deadline?: number
  readonly paused?: boolean
  readonly players?: number
  readonly serverLimit?: Pairs
  readonly resume?: string
}

type Use = (world: WorldDefinition, options: HostOptions) => Promise<void>

/** What holds for a new run and a resumed one alike. */
function settingsOf(flags: HostFlags): HostOptions {
  const { speed, deadline, paused, players, ticks, serverLimit = [] } = flags
  const pace = flags.pace ?? (deadline !== undefined ? 'lockstep' : speed !== undefined ? 'real-time' : undefined)
  if (speed !== undefined && pace !== 'real-time') throw new InputError('--speed is for --pace real-time')
  if (deadline !== undefined && pace !== 'lockstep') throw new InputError('--deadline is for --pace lockstep')
  const given = Object.fromEntries(
    serverLimit.map(([key, text]) => [key, Number(text.replaceAll('_', '') || Number.NaN)]),
  )
  const limits = validateSettings(Limits, given, '--server-limit')
  const deadlineMs = deadline === undefined ? undefined : deadline * 1000
  return { pace, ticksPerSecond: speed, deadlineMs, paused, players, ticks, limits }
}

function withResumedRun(location: string, name: string | undefined, flags: HostFlags, use: Use): Promise<void> {
  const settings = settingsOf(flags)
  return withStore(location, async store => {
    const world = await worldToResume(store, name, 'name the world')
    const { tick, until } = await store.info()
    if (flags.ticks === undefined && until !== null && tick >= until)
      throw new InputError(`${location} has reached its last tick, ${tick}; give a later one with --ticks`)
    const minds = await mindsForRun(world, flags, { store, tick, keepsInputs: false })
    // A world that had a model must be told that it has none now.
    const asker = minds?.asker ?? (flags.model === 'rules' ? minds?.ruleBased : undefined)
    const threads = workerThreads(flags.threads ?? 1)
    return use(world, { ...settings, threads, asker, onCall: minds?.onCall, resume: store })
  })
}

/** Loads the world, and keeps any recording's store open while `use` runs. A resumed run needs no `name`. */
export async function withHostOptions(name: string | undefined, flags: HostFlags, use: Use): Promise<void> {
  if (flags.resume !== undefined) return withResumedRun(flags.resume, name, flags, use)
  if (name === undefined) throw new InputError('name a world to serve, or a run with --resume')
  checkRecordFlags(flags)
  const settings = settingsOf(flags)
  const source = await findWorld(name)
  const world = await source.load()
  const creation = await readOptions(world, flags)
  const minds = await mindsFor(world, () => creation, flags)
  for (const warning of absencesIn(world, { assets: creation.assets, hasModel: Boolean(minds?.asker) })) warn(warning)
  const options = { ...creation, ...settings, asker: minds?.asker, onCall: minds?.onCall }
  if (flags.record === undefined) return use(world, options)
  return withStore(flags.record, store =>
    use(world, { ...options, record: { ...recordingOptions(flags), store, origin: originOf(source) } }),
  )
}
