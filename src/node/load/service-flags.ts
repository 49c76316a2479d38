// The flags of a world of services. Each stands for one of its parameters or assets, so a recording keeps it.

import { LEAST_DEADLINE } from '../../../systems/services/teams/deadline.ts'
import { isFile } from '../../compiler/kernel-files.ts'
import { InputError, type WorldDefinition } from '../../sim/index.ts'
import type { Pairs, WorldFlags } from './world-options.ts'

export interface ServiceFlags {
  readonly internal?: string
  readonly agents?: string
  readonly behavior?: string
  readonly deliverable?: string
  readonly reality?: string
}

/** By flag. `--behavior` is spelt as Volnix has it. */
const PARAMS = { behavior: 'behaviour', deliverable: 'deliverable', reality: 'reality' } as const
const DEADLINE = 'teamDeadline'
const ASSETS = { internal: 'team', agents: 'agents' } as const

export function hasServices({ params, assets = {} }: WorldDefinition): boolean {
  return (
    Object.values(PARAMS).every(name => name in (params?.shape ?? {})) &&
    Object.values(ASSETS).every(name => name in assets)
  )
}

function given(world: WorldDefinition, flags: WorldFlags, flag: keyof ServiceFlags, name: string): Pairs {
  const value = flags[flag]
  if (value === undefined) return []
  if (!hasServices(world) && flag in (world.params?.shape ?? {}))
    throw new InputError(
      `--${flag} is for a world of services; give the parameter of ${world.name} as --set ${flag}=${value}`,
    )
  if (!hasServices(world))
    throw new InputError(
      `--${flag} is for a world of services, and ${world.name} has none; such a world has "services" in its file, or serviceParams and serviceAssets in its code`,
    )
  if ([...(flags.set ?? []), ...(flags.data ?? [])].some(([key]) => key === name))
    throw new InputError(`--${flag} gives ${name}, and so does --set or --data; expected one`)
  return [[name, value]]
}

/** Whoever brings a team to a run wants its deliverable within it. */
function deadlinePairs(world: WorldDefinition, { internal, ticks, set = [] }: WorldFlags): Pairs {
  const isWanted = internal !== undefined && hasServices(world) && !set.some(([key]) => key === DEADLINE)
  return isWanted && ticks !== undefined && ticks >= LEAST_DEADLINE ? [[DEADLINE, String(ticks)]] : []
}

export function serviceParamPairs(world: WorldDefinition, flags: WorldFlags): Pairs {
  const pairs = Object.entries(PARAMS).flatMap(([flag, name]) => given(world, flags, flag as keyof ServiceFlags, name))
  return [...pairs, ...deadlinePairs(world, flags)]
}

/** A file's extension may be left out, as it is for Volnix. */
export function serviceAssetPairs(world: WorldDefinition, flags: WorldFlags): Pairs {
  const pairs = Object.entries(ASSETS).flatMap(([flag, name]) => given(world, flags, flag as keyof ServiceFlags, name))
  return pairs.map(([name, path]) => [name, ['', '.yaml', '.yml', '.json'].map(end => path + end).find(isFile) ?? path])
}
