import { acceptAssets } from '../sim/assets.ts'
import type { WorldDefinition } from '../sim/definition.ts'
import { frozen, normalised } from '../sim/plain.ts'
import { isTableAsset, sealTable } from '../sim/table-asset.ts'
import { pack, unpack } from './packing.ts'

type Assets = Record<string, unknown>

/** A schema may transform what it accepts. So JSON is stored as it was given, and a table as the world saw it. */
export function packAssets({ assets: declared = {} }: WorldDefinition, given: Readonly<Assets>): Uint8Array {
  const stored = acceptAssets(declared, given)
  for (const [name, { format }] of Object.entries(declared)) {
    if (format === 'json') stored[name] = given[name] === undefined ? undefined : normalised(given[name], name)
  }
  return pack(stored)
}

/** The `assets` option of a simulation. */
export function unpackAssets({ assets: declared = {} }: WorldDefinition, bytes: Uint8Array): Assets {
  const assets: Assets = Object(unpack(bytes, 'the assets are damaged'))
  for (const [name, asset] of Object.entries(declared)) {
    const stored = assets[name]
    if (!isTableAsset(asset) || !Array.isArray(stored)) continue
    const rows = stored.map(row => frozen(row, name))
    assets[name] = sealTable(rows, asset.row, rows)
  }
  return assets
}
