import { type RunState, stateAt } from '../../runs/state.ts'
import type { RunStore } from '../../runs/store.ts'
import type { WorldDefinition } from '../../sim/definition.ts'
import { note } from '../output.ts'
import { type RecordedWorldFlags, recordedWorld, warnOfChanges } from './recorded-world.ts'

interface StateFlags extends RecordedWorldFlags {
  readonly components?: readonly string[]
  readonly entities?: readonly number[]
}

/** It loads the world only for a tick between snapshots, and says so. */
export function recordedState(store: RunStore, tick: number, flags: StateFlags): Promise<RunState> {
  const world = async (snapshotTick: number): Promise<WorldDefinition> => {
    note(`Tick ${tick} has no snapshot, so the world is run from that at tick ${snapshotTick}`)
    const recorded = await recordedWorld(store, flags)
    warnOfChanges(recorded)
    return recorded.world
  }
  return stateAt(store, tick, { world, components: flags.components, entities: flags.entities })
}
