import type { WorldDefinition } from '../sim/definition.ts'
import { checkKeys } from '../sim/validation.ts'
import { type HostOptions, openFor, playTo } from './playback.ts'
import type { RecordingOf } from './record.ts'
import { PERIODIC, type Periodic } from './recorder.ts'
import { beginning, lastTick, Recording } from './recording.ts'
import { allRows, firstRow, type RunStore } from './store.ts'

interface ResumeOptions extends HostOptions {
  /** The tick at which the run is to end, in place of the one first asked for. */
  readonly ticks?: number
}

/** The periodic tables that hold a tick. */
export async function measuredAt(store: RunStore, tick: number): Promise<Periodic[]> {
  const range = { from: tick, to: tick }
  const holds = {
    metrics: await firstRow(store, 'metrics', range),
    hashes: await firstRow(store, 'hashes', range),
    snapshots: (await store.snapshotTicks()).includes(tick),
  }
  return PERIODIC.filter(table => holds[table])
}

/** Takes a run up at its last stored tick. The ticks since its last snapshot are replayed, and checked. */
export async function resume<World extends WorldDefinition>(
  world: World,
  store: RunStore,
  options: ResumeOptions = {},
): Promise<RecordingOf<World>> {
  checkKeys("resume's options", options, 'ticks capacity memory threads')
  // A place with no run is refused before a lock is made there.
  await store.info()
  return beginning(store, async (writer, hold) => {
    const { info, assets } = await openFor(world, store)
    const { tick, every } = info
    const until = options.ticks === undefined ? info.until : lastTick(options.ticks, tick)
    const simulation = hold(await playTo(world, store, tick, { ...options, assets }))
    const schedule = await allRows(store, 'schedule', { from: tick + 1 })
    const measured = await measuredAt(store, tick)
    await writer.append({}, { tick, until, ending: null, error: null })
    return new Recording(simulation, writer, { store, every, until, measured, schedule }) as RecordingOf<World>
  })
}
