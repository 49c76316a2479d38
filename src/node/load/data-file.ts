import { existsSync } from 'node:fs'
import { printable, within } from '../../formats/problems.ts'
import type { TextAsset } from '../../formats/text-asset.ts'
import { InputError } from '../../sim/errors.ts'
import { warn } from '../terminal.ts'
import { readJsonFile } from './json-file.ts'
import { readText } from './text-file.ts'
import { readWorldText } from './world-file.ts'

/** JSON, or by its name YAML, which is read as a world file is and has the same limits. */
export async function readDataFile(path: string): Promise<unknown> {
  if (!/\.ya?ml$/i.test(path)) return readJsonFile(path)
  const { readDocument } = await import('../../formats/world-file/document.ts')
  const text = readWorldText(path)
  return within(path, () => readDocument(text, false)).value
}

/** `place` is where a world file named it. */
export function readTextAsset(asset: TextAsset, path: string, place?: string): unknown {
  if (place && !existsSync(path)) throw new InputError(`${place}: there is no ${printable(path)}; ${asset.ifMissing}`)
  const text = within(path, () => readText(path, asset.maxBytes))
  return asset.parse(text, { name: path, onWarning: warn })
}
