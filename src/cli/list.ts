import * as z from 'zod'
import { builtInWorlds, findWorld } from '../node/load/world-source.ts'
import { usualTicks } from '../runner/run.ts'
import type { WorldDefinition } from '../sim/index.ts'
import { isTableAsset } from '../sim/table-asset.ts'
import { unknownName } from '../sim/validation.ts'
import { print, printJson, table } from './output.ts'
import { accepted, inputSchema, type Schema } from './text/schemas.ts'

interface Flags {
  readonly json?: boolean
}

interface Listing {
  readonly name: string
  readonly description: string
  readonly ticks: number
  /** As JSON Schema. */
  readonly params: Readonly<Record<string, Schema>>
  readonly assets: Readonly<Record<string, string>>
  /** The columns of each asset that is a table. */
  readonly columns: Readonly<Record<string, readonly string[]>>
  readonly metrics: readonly string[]
}

function listing(world: WorldDefinition): Listing {
  const { name, description = '', params = z.object({}), assets = {}, metrics = {} } = world
  return {
    name,
    description,
    ticks: usualTicks(world),
    params: inputSchema(params).properties as Listing['params'],
    assets: Object.fromEntries(Object.entries(assets).map(([asset, { format }]) => [asset, format])),
    columns: Object.fromEntries(
      Object.entries(assets).flatMap(([key, asset]) =>
        isTableAsset(asset) ? [[key, Object.keys(asset.row.shape)]] : [],
      ),
    ),
    metrics: Object.keys(metrics),
  }
}

function lines({ name, description, ticks, params, assets, columns, metrics }: Listing): string[] {
  const paramRows = Object.entries(params).map(([key, schema]) => {
    const value = 'default' in schema ? JSON.stringify(schema.default) : '...'
    return [
      `--set ${key}=${value}`,
      schema.description ? `${schema.description} (${accepted(schema)})` : accepted(schema),
    ]
  })
  const firstMap = Object.keys(assets).find(asset => assets[asset] === 'map')
  const contents = (asset: string, format: string): string => {
    if (format === 'table') return `a table of ${columns[asset].join(', ')}`
    return format === 'map' ? 'a map' : 'JSON'
  }
  const assetRows = Object.entries(assets).map(([asset, format]) =>
    asset === firstMap ? ['--map FILE'] : [`--data ${asset}=FILE`, contents(asset, format)],
  )
  return [
    description ? `${name}: ${description}` : name,
    ...table([...paramRows, ...assetRows, [`--ticks ${ticks}`]]),
    ...(metrics.length > 0 ? [`  metrics: ${metrics.join(', ')}`] : []),
  ]
}

async function printWorlds(name: string | undefined, flags: Flags): Promise<void> {
  const worlds = (name === undefined ? await builtInWorlds() : [await (await findWorld(name)).load()]).map(listing)
  if (flags.json) printJson({ worlds })
  else print(worlds.flatMap(world => ['', ...lines(world)]).slice(1))
}

/** What can be listed. Each is given the word that follows its name, if there is one. */
const LISTS = new Map<string, (where: string | undefined, flags: Flags) => Promise<void>>([
  ['worlds', printWorlds],
  ['runs', async (where, flags) => (await import('./list/runs.ts')).printRuns(where, flags)],
  ['services', async (where, flags) => (await import('./list/services.ts')).printServices(where, flags)],
  ['systems', async (where, flags) => (await import('./list/systems.ts')).printSystems(where, flags)],
  ['tools', async (where, flags) => (await import('./list/tools.ts')).printTools(where, flags)],
])

/** `tickworld list`. Any other first word names a world. */
export function runList(what: string | undefined, where: string | undefined, flags: Flags): Promise<void> {
  const list = LISTS.get(what ?? 'worlds')
  if (list) return list(where, flags)
  if (where !== undefined) throw unknownName('list', String(what), [...LISTS.keys()])
  return printWorlds(what, flags)
}
