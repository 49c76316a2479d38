// Finds the worlds in the current folder by their text, since loading one would run its code.

import { readdirSync, readFileSync, statSync } from 'node:fs'
import { extname, join } from 'node:path'
import { MAX_WORLD_FILE_BYTES } from '../../formats/world-file/limits.ts'
import { WORLD_FILE_EXTENSIONS } from '../../node/load/world-file.ts'
import { FOLDER_ENTRIES, MODULE_EXTENSIONS } from '../../node/load/world-source.ts'

const WORLD_MODULE = [/\b(defineWorld|parseWorldFile)\b/, /\bexport\s+default\b|\bas\s+default\b/]
/** A key at the start of a line of YAML, or any key of JSON. */
const key = (names: string): RegExp => new RegExp(`^\\uFEFF?(${names})\\s*:|"(${names})"\\s*:`, 'm')
const WORLD_FILE = [key('name'), key('map|places|actors|town|roles|actions|variables|agents|services')]
/** An experiment's `world` has a name after it. */
const VOLNIX_FILE = [/^\uFEFF?world:[ \t]*(#.*)?\r?$/m, /^[ \t]+services:/m]

function looksLikeWorld(path: string): boolean {
  const isModule = MODULE_EXTENSIONS.includes(extname(path))
  if (!isModule && !WORLD_FILE_EXTENSIONS.includes(extname(path).toLowerCase())) return false
  try {
    const stats = statSync(path)
    if (!stats.isFile() || stats.size > MAX_WORLD_FILE_BYTES) return false
    const text = readFileSync(path, 'utf8')
    const kinds = isModule ? [WORLD_MODULE] : [WORLD_FILE, VOLNIX_FILE]
    return kinds.some(signs => signs.every(sign => sign.test(text)))
  } catch {
    return false
  }
}

/** Files, and folders that hold a world, by the names that a command would take. */
export function worldsHere(): string[] {
  return readdirSync('.')
    .sort()
    .filter(name => !name.startsWith('.') && name !== 'node_modules')
    .filter(name => looksLikeWorld(name) || FOLDER_ENTRIES.some(entry => looksLikeWorld(join(name, entry))))
}
