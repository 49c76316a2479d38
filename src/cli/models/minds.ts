// Decides, from the flags and the configuration, who does a world's thinking.

import type { Asker } from '../../mind/ask.ts'
import type { Driver, DriverOptions } from '../../mind/driver.ts'
import type { Runner } from '../../runner/runner.ts'
import type { RunStore } from '../../runs/store.ts'
import type { Options } from '../../sim/assemble.ts'
import type { WorldDefinition } from '../../sim/definition.ts'
import { type MindFlags, mayThink, refuseModelFlags } from '../flags/model.ts'

export interface Minds {
  /** Absent if no model is named. */
  readonly asker?: Asker
  /** Present in its place, and names no model. */
  readonly ruleBased?: Asker
  readonly onCall?: DriverOptions['onCall']
  drive(runner: Runner, until: number): Driver
}

/** Where a run is taken up, and whether it brings answers of its own. */
export interface Past {
  readonly store: RunStore
  readonly tick: number
  readonly keepsInputs: boolean
}

/** What a recorded run was set up with. */
export async function optionsOfRun(world: WorldDefinition, store: RunStore): Promise<Options> {
  const { info, assets } = await (await import('../../runs/playback.ts')).openFor(world, store)
  return { seed: info.seed, params: info.givenParams, assets }
}

/** As `mindsFor`, for a run that is resumed or forked. */
export function mindsForRun(world: WorldDefinition, flags: MindFlags, past: Past): Promise<Minds | undefined> {
  return mindsFor(world, () => optionsOfRun(world, past.store), flags, past)
}

/** Checks all that can be checked before a run is made. Undefined for a world that has no thoughts. */
export async function mindsFor(
  world: WorldDefinition,
  options: () => Options | Promise<Options>,
  flags: MindFlags,
  past?: Past,
): Promise<Minds | undefined> {
  if (!mayThink(world)) return refuseModelFlags(world, flags)
  return (await import('./minds-setup.ts')).setUpMinds(world, await options(), flags, past)
}
