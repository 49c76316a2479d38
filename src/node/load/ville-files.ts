import { existsSync, statSync } from 'node:fs'
import { join } from 'node:path'
import type { LoadedMap } from '../../formats/maps/loaded-map.ts'
import { printable } from '../../formats/problems.ts'
import { MAX_VILLE_BYTES, type VilleFiles } from '../../formats/ville/folder.ts'
import { parseVille, parseVilleMap } from '../../formats/ville/parse-ville.ts'
import { InputError } from '../../sim/errors.ts'
import { warn } from '../terminal.ts'
import { readDataFile } from './data-file.ts'
import { readText } from './text-file.ts'

export function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory()
}

function filesIn(folder: string): VilleFiles {
  return name => (existsSync(join(folder, name)) ? readText(join(folder, name), MAX_VILLE_BYTES) : undefined)
}

export function loadVilleMap(folder: string): LoadedMap {
  return parseVilleMap(filesIn(folder), { name: folder })
}

/** From Smallville's own folders, or from one file of a whole town. */
export async function loadVille(path: string): Promise<unknown> {
  if (isFolder(path)) return parseVille(filesIn(path), { name: path, onWarning: warn })
  if (existsSync(path)) return readDataFile(path)
  throw new InputError(`${printable(path)}: no such folder; expected your copy of Smallville`)
}
