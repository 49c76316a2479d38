// Whether a world file that a model wrote, or added to, loads, sets up and steps.

import { platformOf } from '../../../systems/services/kit/actions.ts'
import type { Platform } from '../../../systems/services/kit/api.ts'
import { WAIVER } from '../../formats/world-file/lacks.ts'
import { parseWorldFile } from '../../formats/world-file/parse.ts'
import { usualTicks } from '../../runner/run.ts'
import { acceptAssets } from '../../sim/assets.ts'
import { createSimulation } from '../../sim/create.ts'
import { InputError, messageOf } from '../../sim/errors.ts'
import type { WorldDefinition } from '../../sim/index.ts'
import { Params } from '../../sim/params.ts'
import { count } from '../text/numbers.ts'

const MOST_TICKS = 500
/** Entities that a model may add. One slip of a zero would otherwise have the trial run for an hour. */
const MOST_ADDED = 300_000

export interface Tried {
  readonly world: WorldDefinition
  readonly capacity: number
  readonly platform?: Platform
  readonly roles: readonly string[]
}

export interface Conditions {
  /** The file's path. */
  readonly name: string
  readonly assets?: Readonly<Record<string, unknown>>
  readonly ticks?: number
  /** The capacity that the world had before the model's work. */
  readonly before?: number
  /** Sees it before it runs. */
  vet?(world: WorldDefinition): void
}

function capacityOf(world: WorldDefinition, assets: Conditions['assets'] = {}): number {
  const { capacity = 0 } = world
  if (typeof capacity === 'number') return capacity
  return capacity(new Params(world, {}).current, acceptAssets(world.assets ?? {}, assets))
}

/** Whatever goes wrong is the file's fault, and so an `InputError`. */
export async function trial(text: string, { name, assets, ticks, before = 0, vet }: Conditions): Promise<Tried> {
  try {
    const world = parseWorldFile(text, { name })
    vet?.(world)
    const capacity = capacityOf(world, assets)
    if (capacity > before + MOST_ADDED)
      throw new InputError(`it needs room for ${count(capacity)} entities; use far fewer people, actors and repeats`)
    const params = Object.hasOwn(world.params?.shape ?? {}, WAIVER) ? { [WAIVER]: true } : {}
    const simulation = await createSimulation(world, { params, assets })
    try {
      simulation.step(ticks ?? Math.min(usualTicks(world), MOST_TICKS))
      simulation.metrics()
      return { world, capacity, platform: platformOf(simulation.world), roles: Object.keys(simulation.world.law.roles) }
    } finally {
      simulation.dispose()
    }
  } catch (error) {
    throw error instanceof InputError ? error : new InputError(messageOf(error), { cause: error })
  }
}
