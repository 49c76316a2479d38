import { workerThreads } from '../node/threads.ts'
import { resume } from '../runs/resume.ts'
import { InputError } from '../sim/errors.ts'
import type { MindFlags } from './flags/model.ts'
import { mindsForRun } from './models/minds.ts'
import { note } from './output.ts'
import { drive } from './running/drive.ts'
import { type RecordedWorldFlags, withStore, worldToResume } from './running/recorded-world.ts'

/** `tickworld resume`. */
export function runResume(location: string, flags: RecordedWorldFlags & MindFlags & { ticks?: number }): Promise<void> {
  return withStore(location, async store => {
    const world = await worldToResume(store, flags.world, 'name the world with --world')
    const { tick, until, ending, stop } = await store.info()
    // It would run flat out for ever, and fill the recording of a session with ticks in which nobody is connected.
    if (flags.ticks === undefined && until === null)
      throw new InputError(
        `${store.location} is at tick ${tick}, and has no last tick; give one with --ticks, or let agents connect again with serve --resume`,
      )
    if (flags.ticks === undefined && until !== null && tick >= until)
      note(`${store.location} has reached its last tick, ${tick}; a later one, given with --ticks, takes it further`)
    if (ending === 'stopped' && stop !== undefined)
      note(`${store.location} keeps its --stop; a fork at tick ${tick} with --no-stop, or another, can go on past it`)
    const past = { store, tick, keepsInputs: true }
    if (flags.estimate) return (await import('./models/estimate.ts')).runEstimateFrom(world, flags, past)
    await drive({
      world,
      minds: await mindsForRun(world, flags, past),
      flags,
      location: store.location,
      async start() {
        const runner = await resume(world, store, { ticks: flags.ticks, threads: workerThreads(flags.threads ?? 1) })
        return { runner, until: runner.until }
      },
    })
  })
}
