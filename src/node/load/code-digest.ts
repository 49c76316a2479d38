// Digests of code, by which a run can tell that its world, or Tickworld, is no longer what recorded it.

import { createHash } from 'node:crypto'
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { extname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { filesImportedBy } from '../../compiler/kernel-files.ts'
import { installedFile, manifest } from '../../installation.ts'
import { byName } from '../../sim/plain.ts'

const SELF = fileURLToPath(import.meta.url)
const IS_BUILT = extname(SELF) === '.js'
const INDEX = `index${extname(SELF)}`
/** Digests are of the separate modules, so that a change to one part leaves those of the others alone. */
const ROOT = installedFile(IS_BUILT ? 'dist' : '.')
const WORLDS = installedFile(IS_BUILT ? 'dist/node/worlds' : 'worlds')
/** A built-in world that is a file is shipped as it is written. */
const WORLD_FILES = installedFile('worlds')
/** All that decides what a world does, but for the world itself. */
const ENGINE = ['assembly/generated', 'src/sim', 'src/policy', 'src/formats', 'systems']

/** Line endings do not count, so that a clone on another system has the same code. */
export function digestOfTexts(texts: readonly string[]): string {
  const hash = createHash('sha256')
  for (const text of texts) hash.update(`${text.replaceAll('\r\n', '\n')}\0`)
  return hash.digest('hex').slice(0, 16)
}

function digestOfFiles(files: readonly string[]): string {
  return digestOfTexts(files.map(file => readFileSync(file, 'utf8')))
}

/** The running copy's modules under some of its folders. */
function ownModules(folders: readonly string[]): string[] {
  return folders
    .map(folder => join(ROOT, folder))
    .flatMap(folder =>
      readdirSync(folder, { recursive: true, encoding: 'utf8' })
        .map(name => name.replaceAll('\\', '/'))
        .filter(name => extname(name) === extname(SELF))
        .sort()
        .map(name => join(folder, name)),
    )
}

/** Of a module and all that it imports by relative paths. */
export function moduleDigest(file: string): string {
  return digestOfFiles(filesImportedBy(file))
}

/** By name, the module or world file of each built-in world. Its folder has its name. */
export const BUILT_IN_WORLDS: ReadonlyMap<string, string> = new Map(
  [...entriesIn(WORLD_FILES, 'world.yaml'), ...entriesIn(WORLDS, INDEX)].sort(byName),
)

function entriesIn(folder: string, file: string): [string, string][] {
  const entries = readdirSync(folder).map((name): [string, string] => [name, join(folder, name, file)])
  return entries.filter(([, entry]) => existsSync(entry))
}

export function isBuiltIn(name: string): boolean {
  return BUILT_IN_WORLDS.has(name)
}

export function builtInDigest(name: string): string {
  if (!BUILT_IN_WORLDS.get(name)?.endsWith('.yaml')) return moduleDigest(join(ROOT, 'worlds', name, INDEX))
  const files = readdirSync(join(WORLD_FILES, name)).filter(file => file.endsWith('.yaml'))
  return digestOfFiles(files.sort().map(file => join(WORLD_FILES, name, file)))
}

export function engineVersion(): string {
  return `${manifest.version}+${digestOfFiles(ownModules(ENGINE))}`
}

/** Of the code by which a batch and its workers talk, and turn a trial into rows. */
export function protocolVersion(): string {
  return digestOfFiles(ownModules(['src/batch', 'src/results', 'src/runner']))
}
