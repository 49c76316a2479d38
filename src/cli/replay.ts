import { plural } from '../formats/words.ts'
import { workerThreads } from '../node/threads.ts'
import { replay } from '../runs/replay.ts'
import { print, printJson } from './output.ts'
import { withInterruption } from './running/interruption.ts'
import { withProgress } from './running/progress.ts'
import { type RecordedWorldFlags, recordedWorld, warnOfChanges, withStore } from './running/recorded-world.ts'
import { count } from './text/numbers.ts'

/** `tickworld replay`. */
export function runReplay(location: string, flags: RecordedWorldFlags): Promise<void> {
  return withStore(location, async store => {
    const recorded = await recordedWorld(store, flags)
    warnOfChanges(recorded)
    const { world, changed } = recorded
    const { tick: last } = await store.info()
    const threads = workerThreads(flags.threads ?? 1)
    const report = await withProgress(world.name, show =>
      withInterruption(({ signal, arm }) => {
        const onProgress = (done: number): void => {
          arm()
          show(done / last, `tick ${count(done)} of ${count(last)}`)
        }
        return replay(world, store, { threads, signal, onProgress })
      }),
    )

    const { ticks, hash, verified, divergence, checked } = report
    if (divergence) process.exitCode = 1
    if (flags.json) {
      const flagged = { worldChanged: Boolean(changed.world), engineChanged: Boolean(changed.engine) }
      return printJson({ run: store.location, world: world.name, ...report, ...flagged })
    }
    if (divergence) {
      const cause = changed.world ?? changed.engine
      const otherwise = 'the run was edited, or the world is not deterministic, which "tickworld check" tests'
      return print([`${store.location} does not replay: ${divergence.message}`, `Likely cause: ${cause ?? otherwise}`])
    }
    const hashes = plural(checked.hashes, 'hash', 'hashes')
    const matched = `${plural(checked.inputs, 'input')}, ${plural(checked.events, 'event')} and ${hashes} match`
    print([
      verified
        ? `${store.location} replays exactly: ${plural(ticks, 'tick')} of ${world.name}, in which ${matched}`
        : `Interrupted after ${count(ticks)} of ${plural(last, 'tick')}; so far ${matched}`,
      `Hash ${hash}`,
    ])
  })
}
