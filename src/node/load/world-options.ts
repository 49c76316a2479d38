// Turns the flags that `run`, `check` and `bench` share into a simulation's options.

import * as z from 'zod'
import { located, quote, within } from '../../formats/problems.ts'
import { isTextAsset } from '../../formats/text-asset.ts'
import { WAIVER } from '../../formats/world-file/lacks.ts'
import { acceptAssets } from '../../sim/assets.ts'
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
  const { message, path } = issues.find(issue => issue.code !== 'invalid_type' || issue.path.length > 0) ?? issues[0]
  const expected = message.replace(/^[\w ]+: |, received .*$/g, '')
  throw new InputError(`${subject} was given ${quote(text)}; ${[...path, expected].join(': ')}`)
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

export async function readAssets(world: WorldDefinition, flags: WorldFlags): Promise<Record<string, unknown>> {
  const declared = world.assets ?? {}
  const files = new Map([...(flags.data ?? []), ...serviceAssetPairs(world, flags)])
  for (const [name, file] of new Map(flags.set?.filter(([key]) => namesAsset(world, key)))) {
    if (files.has(name)) throw new InputError(`--set and --data both give the asset ${name}; expected one`)
    files.set(name, file)
  }
  const firstMap = Object.keys(declared).find(name => declared[name].format === 'map')
  if (flags.map !== undefined) {
    if (!firstMap) throw new InputError(`${world.name} takes no map; a world declares one with mapAsset()`)
    if (files.has(firstMap)) throw new InputError(`--map and --data both give the asset ${firstMap}; expected one`)
    files.set(firstMap, flags.map)
  }
  const usual = Object.entries(declared).flatMap(([name, { file }]) =>
    file && !files.has(name) ? [[name, file] as const] : [],
  )
  const named = new Map(usual)
  for (const [name, { path }] of usual) files.set(name, path)
  if (flags.blocked !== undefined && ![...files.keys()].some(name => declared[name]?.format === 'map')) {
    throw new InputError('--blocked says which cells of a map are walls, but there is no --map')
  }

  const assets: Record<string, unknown> = {}
  const teamFiles = new Map([...files].filter(([name]) => hasServices(world) && ['team', 'agents'].includes(name)))
  for (const [name, file] of files) {
    if (!Object.hasOwn(declared, name)) throw unknownName(`asset of ${world.name}`, name, Object.keys(declared))
    const asset = declared[name]
    if (asset.format === 'map') {
      const { loadMapFile } = await import('./map-files.ts')
      const origin = named.get(name)
      const load = (): ReturnType<typeof loadMapFile> => loadMapFile(file, flags.blocked, origin?.options)
      const map = origin ? within(origin.place, load) : load()
      for (const warning of map.warnings) warn(`${file}: ${warning}`)
      assets[name] = map
    } else if (isTableAsset(asset)) {
      assets[name] = (await import('./table-files.ts')).loadTableFile(file, asset.row, flags.decimal)
    } else if (isTextAsset(asset)) {
      assets[name] = readTextAsset(asset, file, named.get(name)?.place)
    } else if (name === 'ville') {
      assets[name] = (await import('./ville-files.ts')).loadVille(file)
    } else if (!teamFiles.has(name)) {
      assets[name] = await readDataFile(file)
    }
  }
  if (teamFiles.size > 0)
    Object.assign(assets, (await import('./team-file.ts')).readTeamFiles(world, teamFiles, assets))
  for (const [name, asset] of Object.entries(declared)) {
    try {
      acceptAssets({ [name]: asset }, { [name]: assets[name] })
    } catch (error) {
      if (files.has(name)) throw located(files.get(name) as string, error)
      const flag = name === firstMap ? '--map FILE' : `--data ${name}=FILE`
      throw new InputError(`${world.name} needs its asset ${name}; give it with ${flag}`)
    }
  }
  return assets
}

export function readSeed(text = '1'): number | string {
  return String(Number(text)) === text && Number.isFinite(Number(text)) ? Number(text) : text
}

export async function readOptions(world: WorldDefinition, flags: WorldFlags): Promise<WorldOptions> {
  return {
    seed: readSeed(flags.seed),
    threads: workerThreads(flags.threads ?? 1),
    params: readParams(world, paramPairs(world, flags)),
    assets: await readAssets(world, flags),
  }
}
