// The flags of the commands that put a world behind a gateway.

import type { PaceName } from '../../client/protocol.ts'
import { absencesIn } from '../../formats/world-file/lacks.ts'
import { type Pairs, readOptions, type WorldFlags } from '../../node/load/world-options.ts'
import { findWorld, originOf } from '../../node/load/world-source.ts'
import { warn } from '../../node/terminal.ts'
import { Limits } from '../../server/limits.ts'
import type { HostOptions } from '../../server/serve.ts'
import type { WorldDefinition } from '../../sim/definition.ts'
import { InputError } from '../../sim/errors.ts'
import { validateSettings } from '../../sim/validation.ts'
import { mindsFor } from '../models/minds.ts'
import { withStore } from '../running/recorded-world.ts'
import type { MindFlags } from './model.ts'
import { checkRecordFlags, type RecordFlags, recordingOptions } from './record.ts'

export interface HostFlags extends WorldFlags, RecordFlags, MindFlags {
  readonly pace?: PaceName
  readonly speed?: number
  readonly deadline?: number
  readonly paused?: boolean
  readonly players?: number
  readonly limit?: Pairs
}

/** Loads the world, and keeps any recording's store open while `use` runs. */
export async function withHostOptions(
  name: string,
  flags: HostFlags,
  use: (world: WorldDefinition, options: HostOptions) => Promise<void>,
): Promise<void> {
  const { speed, deadline, paused, players, ticks, limit = [] } = flags
  checkRecordFlags(flags)
  const pace = flags.pace ?? (deadline !== undefined ? 'lockstep' : speed !== undefined ? 'real-time' : undefined)
  if (speed !== undefined && pace !== 'real-time') throw new InputError('--speed is for --pace real-time')
  if (deadline !== undefined && pace !== 'lockstep') throw new InputError('--deadline is for --pace lockstep')
  const given = Object.fromEntries(limit.map(([key, text]) => [key, Number(text.replaceAll('_', '') || Number.NaN)]))
  const limits = validateSettings(Limits, given, '--limit')
  const source = await findWorld(name)
  const world = await source.load()
  const deadlineMs = deadline === undefined ? undefined : deadline * 1000
  const creation = await readOptions(world, flags)
  const minds = await mindsFor(world, () => creation, flags)
  for (const warning of absencesIn(world, { assets: creation.assets, hasModel: Boolean(minds?.asker) })) warn(warning)
  const options = {
    ...creation,
    asker: minds?.asker,
    onCall: minds?.onCall,
    pace,
    ticksPerSecond: speed,
    deadlineMs,
    paused,
    players,
    ticks,
    limits,
  }
  if (flags.record === undefined) return use(world, options)
  return withStore(flags.record, store =>
    use(world, { ...options, record: { ...recordingOptions(flags), store, origin: originOf(source) } }),
  )
}
