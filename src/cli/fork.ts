import { workerThreads } from '../node/threads.ts'
import { fork } from '../runs/fork.ts'
import { firstRow } from '../runs/store.ts'
import { tickAt } from './flags/at.ts'
import type { MindFlags } from './flags/model.ts'
import { type RecordFlags, recordingOptions } from './flags/record.ts'
import { type ChangeFlags, readChanges } from './fork/changes.ts'
import { mindsForRun } from './models/minds.ts'
import { note } from './output.ts'
import { drive } from './running/drive.ts'
import { type RecordedWorldFlags, recordedWorld, warnOfChanges, withStore } from './running/recorded-world.ts'

interface Flags extends RecordedWorldFlags, Omit<ChangeFlags, 'at'>, RecordFlags, MindFlags {
  readonly at: string
  readonly record: string
  readonly ticks?: number
  readonly keepInputs?: boolean
  readonly stop?: string | false
}

/** `tickworld fork`. */
export function runFork(location: string, flags: Flags): Promise<void> {
  return withStore(location, async parent => {
    const recorded = await recordedWorld(parent, flags)
    warnOfChanges(recorded)
    const { world, origin } = recorded
    const { ticks, keepInputs, stop } = flags
    const at = await tickAt(parent, flags.at)
    const changes = await readChanges(world, parent, { ...flags, at })
    const past = { store: parent, tick: at, keepsInputs: keepInputs ?? false }
    if (flags.estimate) return (await import('./models/estimate.ts')).runEstimateFrom(world, flags, past, changes)
    const minds = await mindsForRun(world, flags, past)
    const threads = workerThreads(flags.threads ?? 1)
    const options = { ...recordingOptions(flags), at, ticks, keepInputs, stop, changes, origin, threads }
    await withStore(flags.record, store =>
      drive({
        world,
        minds,
        // The fork knows its world, wherever the parent's was.
        flags: { ...flags, world: undefined },
        location: store.location,
        async start() {
          const runner = await fork(world, parent, store, options)
          return { runner, until: runner.until }
        },
      }),
    )
    const later = { from: at + 1 }
    if (!keepInputs && ((await firstRow(parent, 'inputs', later)) || (await firstRow(parent, 'schedule', later))))
      note(`The inputs of ${parent.location} after tick ${at} were left out; --keep-inputs keeps them`)
  })
}
