// `town`: residents from a table, who live on the file's map.

import {
  MemoryRow,
  ResidentRow,
  type Roll,
  residentOf,
  type Township,
  township,
  withMemories,
} from '../../../systems/index.ts'
import type { Assets } from '../../sim/assets.ts'
import { tableAsset } from '../../sim/index.ts'
import { parameterIn } from './references.ts'
import type { WorldFile } from './schema.ts'
import type { Source } from './source.ts'
import { townSystems } from './systems.ts'

export type AssetValues = Readonly<Record<string, unknown>>

export const TOWN_CLOCK = { secondsPerTick: 10 }

/** Tables are assets, so that a recording holds them. */
export function townAssets({ town }: WorldFile, source: Source): Assets {
  if (!town) return {}
  const tables = { residents: tableAsset(ResidentRow), memories: tableAsset(MemoryRow, { optional: true }) }
  const named = (['residents', 'memories'] as const).map(name => {
    const path = town[name]
    return [name, path === undefined ? tables[name] : { ...tables[name], file: source.linked(['town', name], path) }]
  })
  return Object.fromEntries(named)
}

export function rollOf({ residents = [], memories }: AssetValues): Roll {
  return withMemories((residents as ResidentRow[]).map(residentOf), memories as MemoryRow[] | undefined)
}

export function townshipOf(file: WorldFile, listed: readonly string[], source: Source): Township | undefined {
  const { town, map, hearing, builtInActions, actions = {} } = file
  if (!town) return undefined
  const { residents: _residents, memories: _memories, ...settings } = town
  if (!map) source.refuse(['town'], 'a town needs a map, as in map: { file: map.tmx }')
  const missing = townSystems(town).filter(name => !listed.includes(name))
  if (missing.length > 0) source.refuse(['systems'], `the town needs ${missing.join(' and ')} too`)
  for (const name of ['go_to', 'say'])
    if (builtInActions && !builtInActions.includes(name) && !Object.hasOwn(actions, name))
      source.refuse(['builtInActions'], `the town's residents need ${name} too`)
  for (const index of settings.news.keys()) {
    const path = ['town', 'news', index, 'name']
    if (parameterIn(source.valueAt(path))) source.refuse(path, 'this names metrics, so it cannot be a parameter')
  }
  return source.at(['town'], () => township({ ...settings, hearing }))
}
