// Turns the flags that `run`, `check` and `bench` share into a simulation's options.

import * as z from 'zod'
import type { LoadedMap } from '../../formats/maps/loaded-map.ts'
import { expectedBy, located, quote, within } from '../../formats/problems.ts'
import { readSeed } from '../../formats/seed.ts'
import { isTextAsset } from '../../formats/text-asset.ts'
import { WAIVER } from '../../formats/world-file/lacks.ts'
import { type Asset, acceptAssets } from '../../sim/assets.ts'
import { InputError, type Threads, type WorldDefinition } from '../../sim/index.ts'
import { Params } from '../../sim/params.ts'
import { isTableAsset } from '../../sim/table-asset.ts'
import { unknownName } from '../../sim/validation.ts'
import { warn } from '../terminal.ts'
import { workerThreads } from '../threads.ts'
import { readDataFile, readTextAsset } from './data-file.ts'
import { hasServices, type ServiceFlags, serviceAssetPairs, serviceParamPairs } from './service-flags.ts'

export type Pairs = readonly (readonly [key: string, value: string])[]

export interface WorldFlags extends ServiceFlags {
  readonly seed?: string
  readonly set?: Pairs
  readonly map?: string
  readonly blocked?: string
  readonly data?: Pairs
  readonly decimal?: 'point' | 'comma'
  readonly waivePolicies?: boolean
  readonly ticks?: number
  readonly threads?: number
  readonly json?: boolean
}

export interface WorldOptions {
  readonly seed: number | string
  readonly params: Record<string, unknown>
  readonly assets: Record<string, unknown>
  readonly threads: Threads
}

/** Only a file that the world itself names has a `place` and `options`. */
type AssetFile = Partial<NonNullable<Asset['file']>> & { readonly path: string }

/** For a flag such as `--vary`, whose every key has a list. */
export function checkNamedOnce(flag: string, pairs: Pairs): void {
  const twice = pairs.find(([key], index) => pairs.findIndex(([other]) => other === key) < index)
  if (twice) throw new InputError(`${flag} names ${twice[0]} twice; list its values once, with commas between`)
}

/** The number or JSON value that the text spells, or else the text. */
function spelledBy(text: string): unknown {
  if (/^[+-]?(\d[\d_]*\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(text)) return Number(text.replaceAll('_', ''))
  try {
    return JSON.parse(text)
  } catch {
    return text
  }
}

/** Reads text in the first way that the schema accepts: as a value, as text, or as a list. */
export function readAs(schema: z.core.$ZodType, subject: string, text: string): unknown {
  const readings = [spelledBy(text), text, text.split(',').map(spelledBy), text.split(',')]
  const results = readings.map(reading => z.safeParse(schema, reading))
  const accepted = results.findIndex(result => result.success)
  if (accepted >= 0) return readings[accepted]
  // The most telling complaint is about a reading of the right type.
  const issues = results.flatMap(result => result.error?.issues[0] ?? [])
  const issue = issues.find(({ code, path }) => code !== 'invalid_type' || path.length > 0) ?? issues[0]
  throw new InputError(`${subject} was given ${quote(text)}; ${[...issue.path, expectedBy(issue)].join(': ')}`)
}

export function parameter({ name, params }: WorldDefinition, key: string, text: string): unknown {
  const shape = params?.shape ?? {}
  if (!Object.hasOwn(shape, key)) throw unknownName(`parameter of ${name}`, key, Object.keys(shape))
  return readAs(shape[key], `parameter ${key}`, text)
}

export function readParams(world: WorldDefinition, pairs: Pairs): Record<string, unknown> {
  const params = Object.fromEntries(pairs.map(([key, text]) => [key, parameter(world, key, text)]))
  // Refuses a missing parameter, or two that do not go together, as bad input and before any work.
  new Params(world, params)
  return params
}

/** `--set` takes the name of an asset as `--data` does, unless a parameter has that name too. */
export function namesAsset({ assets = {}, params }: WorldDefinition, key: string): boolean {
  return Object.hasOwn(assets, key) && !Object.hasOwn(params?.shape ?? {}, key)
}

export function paramPairs(world: WorldDefinition, flags: WorldFlags): Pairs {
  const { set = [], waivePolicies } = flags
  const waiver: Pairs = waivePolicies && Object.hasOwn(world.params?.shape ?? {}, WAIVER) ? [[WAIVER, 'true']] : []
  return [...waiver, ...set.filter(([key]) => !namesAsset(world, key)), ...serviceParamPairs(world, flags)]
}

function firstMapOf({ assets = {} }: WorldDefinition): string | undefined {
  return Object.keys(assets).find(name => assets[name].format === 'map')
}

/** By asset, the file that a flag gives, or else the one that the world names. */
function assetFiles(world: WorldDefinition, flags: WorldFlags): Map<string, AssetFile> {
  const { assets: declared = {} } = world
  const paths = new Map([...(flags.data ?? []), ...serviceAssetPairs(world, flags)])
  const give = (flag: string, name: string, path: string): void => {
    if (paths.has(name)) throw new InputError(`${flag} and --data both give the asset ${name}; expected one`)
    paths.set(name, path)
  }
  for (const [name, path] of new Map(flags.set?.filter(([key]) => namesAsset(world, key)))) give('--set', name, path)
  if (flags.map !== undefined) {
    const name = firstMapOf(world)
    if (!name) throw new InputError(`${world.name} takes no map; a world declares one with mapAsset()`)
    give('--map', name, flags.map)
  }
  const files = new Map<string, AssetFile>()
  for (const [name, path] of paths) {
    if (!Object.hasOwn(declared, name)) throw unknownName(`asset of ${world.name}`, name, Object.keys(declared))
    files.set(name, { path })
  }
  for (const [name, { file }] of Object.entries(declared)) if (file && !files.has(name)) files.set(name, file)
  if (flags.blocked !== undefined && ![...files.keys()].some(name => declared[name].format === 'map'))
    throw new InputError('--blocked says which cells of a map are walls, but there is no --map')
  return files
}

/** Each reader is loaded only for a world that needs it. */
async function readAsset(
  name: string,
  asset: Asset,
  { path, place, options }: AssetFile,
  flags: WorldFlags,
): Promise<unknown> {
  if (isTableAsset(asset)) return (await import('./table-files.ts')).loadTableFile(path, asset.row, flags.decimal)
  if (isTextAsset(asset)) return readTextAsset(asset, path, place)
  if (asset.format === 'json')
    return name === 'ville' ? (await import('./ville-files.ts')).loadVille(path) : readDataFile(path)
  const { loadMapFile } = await import('./map-files.ts')
  const load = (): LoadedMap => loadMapFile(path, flags.blocked, options)
  const map = place ? within(place, load) : load()
  for (const warning of map.warnings) warn(`${path}: ${warning}`)
  return map
}

export async function readAssets(world: WorldDefinition, flags: WorldFlags): Promise<Record<string, unknown>> {
  const { assets: declared = {} } = world
  const files = assetFiles(world, flags)
  const assets: Record<string, unknown> = {}
  const teamFiles = new Map<string, string>()
  for (const [name, file] of files) {
    if (hasServices(world) && ['team', 'agents'].includes(name)) teamFiles.set(name, file.path)
    else assets[name] = await readAsset(name, declared[name], file, flags)
  }
  if (teamFiles.size > 0)
    Object.assign(assets, (await import('./team-file.ts')).readTeamFiles(world, teamFiles, assets))
  for (const [name, asset] of Object.entries(declared)) {
    try {
      acceptAssets({ [name]: asset }, { [name]: assets[name] })
    } catch (error) {
      const file = files.get(name)
      if (file) throw located(file.path, error)
      const flag = name === firstMapOf(world) ? '--map FILE' : `--data ${name}=FILE`
      throw new InputError(`${world.name} needs its asset ${name}; give it with ${flag}`)
    }
  }
  return assets
}

export async function readOptions(world: WorldDefinition, flags: WorldFlags): Promise<WorldOptions> {
  return {
    seed: readSeed(flags.seed),
    threads: workerThreads(flags.threads ?? 1),
    params: readParams(world, paramPairs(world, flags)),
    assets: await readAssets(world, flags),
  }
}
