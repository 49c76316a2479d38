// What `services` adds to a file's world. Only services.ts imports the packs, so a host can leave it unloaded.

import type * as z from 'zod'
import type { Drivers } from '../../../systems/services/world/feature.ts'
import type { Roll } from '../../../systems/town/roll.ts'
import type { Assets } from '../../sim/assets.ts'
import type { LawSettings, System, World, WorldView } from '../../sim/index.ts'
import type { InputTypes } from '../../sim/inputs.ts'
import type { Params } from './expressions.ts'
import type { WorldFile } from './schema.ts'
import type { Source } from './source.ts'
import type { AssetValues } from './town.ts'

/** A file's services, once their parameters and assets have values. */
export interface Served {
  readonly capacity: number
  /** The file's own, and those that its services, its team and its outside agents add. */
  roles(own: Partial<LawSettings>): string[]
  law(own: Partial<LawSettings>): LawSettings
  systems(own: Drivers & { readonly systems: readonly System[] }): System[]
  setup(world: World, cast: () => void, residents?: Roll): void
}

export interface Serving {
  readonly params: Readonly<Record<string, z.ZodType>>
  readonly assets: Assets
  readonly inputs: InputTypes
  readonly metrics: Readonly<Record<string, (world: WorldView) => number>>
  /** Whether the world's team has finished. */
  stop(world: WorldView): boolean
  /** A service is in another file, so no action can be checked until the host has read it. */
  readonly awaitsAssets: boolean
  serve(file: WorldFile, params: Params, assets: AssetValues): Served
}

/** It is given the file with its parameters at their defaults. */
export type ServingOf = (file: WorldFile, source: Source, onWarning?: (message: string) => void) => Serving

/** A working day, from nine on a Monday. */
export const SERVICE_HEADING = { ticks: 480, clock: { start: '2024-03-04T09:00', secondsPerTick: 60 } }

/** Where there is nowhere to go, actors reach each other through the services alone. */
export function usualActions({ services, map, places, channels }: WorldFile): string[] | 'all' {
  return services && !map && !places ? ['observe', 'wait', ...(channels ? ['send'] : [])] : 'all'
}
