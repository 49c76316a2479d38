// Turns a command's WORLD, or a run's reference, into a definition.

import { existsSync, readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { extname, join, resolve } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { buildKernel, isFile, isFresh, kernelsImportedBy } from '../../compiler/kernel-files.ts'
import { quote } from '../../formats/problems.ts'
import { manifest } from '../../installation.ts'
import type { WorldOrigin, WorldReference } from '../../runs/format.ts'
import { defineWorld, type WorldDefinition } from '../../sim/definition.ts'
import { InputError, messageOf } from '../../sim/errors.ts'
import { BUILT_IN_WORLDS, builtInDigest, digestOfTexts, engineVersion, moduleDigest } from './code-digest.ts'
import { loadWorldText, readWorldText, WORLD_FILE_EXTENSIONS } from './world-file.ts'
import { checkImports } from './wrong-imports.ts'

export const MODULE_EXTENSIONS = ['.ts', '.mts', '.js', '.mjs']
/** A module comes first, since it may add rules to the file beside it. */
const EXTENSIONS = [...MODULE_EXTENSIONS, ...WORLD_FILE_EXTENSIONS]
export const FOLDER_ENTRIES = [
  ...EXTENSIONS.map(extension => `world${extension}`),
  ...MODULE_EXTENSIONS.map(extension => `index${extension}`),
]

export interface WorldSource {
  /** Absent for a built-in world, and for one that a run embeds. */
  readonly file?: string
  /** What a recording keeps, to load the world again. */
  readonly reference: WorldReference
  /** A file's module is evaluated afresh on each call. */
  load(): Promise<WorldDefinition>
}

export async function builtInWorlds(): Promise<WorldDefinition[]> {
  return Promise.all(Array.from(BUILT_IN_WORLDS, ([name, file]) => builtInSource(name, file).load()))
}

/** Sends a world's imports of Tickworld and zod to the running copies, whatever is installed beside the file. */
function aliases(): Record<string, string> {
  const { name, exports } = manifest
  const entries = [
    ...Object.keys(exports).map(entry => name + entry.slice(1)),
    'zod',
    'zod/v4',
    'zod/v4/core',
    'zod/mini',
  ]
  return Object.fromEntries(entries.map(entry => [entry, fileURLToPath(import.meta.resolve(entry))]))
}

export async function evaluate(filename: string): Promise<unknown> {
  // An import would have Node scan all of jiti's source for the names that it exports.
  const { createJiti }: typeof import('jiti') = createRequire(import.meta.url)('jiti')
  // jiti's interop would put a proxy in front of every imported name, in the hottest loops too.
  const jiti = createJiti(filename, { alias: aliases(), interopDefault: false, moduleCache: false })
  await checkImports(filename, (file, source) =>
    jiti.transform({ filename: file, source, ts: /ts$/.test(file), async: true }),
  )
  // Left to itself, jiti hands JavaScript to Node, which knows nothing of the aliases.
  return jiti.evalModule(readFileSync(filename, 'utf8'), { filename, async: true, forceTranspile: true })
}

async function loadFile(file: string): Promise<WorldDefinition> {
  for (const source of kernelsImportedBy(file)) if (!isFresh(source)) await buildKernel(source)
  try {
    const { default: world } = Object(await evaluate(resolve(file)))
    if (typeof world === 'object' && world !== null) return defineWorld(world)
    throw new Error('it exports no world; expected `export default defineWorld({ ... })`')
  } catch (error) {
    const reason = messageOf(error)
      .replace(/\nRequire stack:\n- (.*)[\s\S]*/, ', imported by $1')
      .replace(/\s*\n\s*/g, ' ')
    throw new InputError(`cannot load ${file}: ${reason}`, { cause: error })
  }
}

/** Imports that world alone: all of them together take longer than the rest of a short run. */
function builtInSource(name: string, file: string): WorldSource {
  const load = async (): Promise<WorldDefinition> =>
    extname(file) === '.yaml'
      ? loadWorldText(file, readWorldText(file), { quiet: false })
      : (await import(pathToFileURL(file).href)).default
  return { reference: { kind: 'built-in', name }, load }
}

function moduleSource(file: string): WorldSource {
  return { file, reference: { kind: 'module', path: resolve(file) }, load: () => loadFile(file) }
}

function textSource(name: string, text: string, quiet = false): WorldSource {
  let loads = Number(quiet)
  // The text is the same each time, and so are its warnings.
  return { reference: { kind: 'file', name, text }, load: () => loadWorldText(name, text, { quiet: loads++ > 0 }) }
}

/** The world that a run names. */
export async function sourceOf(reference: WorldReference, { quiet = false } = {}): Promise<WorldSource> {
  if (reference.kind === 'file') return textSource(reference.name, reference.text, quiet)
  if (reference.kind === 'module') {
    if (isFile(reference.path) && MODULE_EXTENSIONS.includes(extname(reference.path)))
      return moduleSource(reference.path)
    throw new InputError(`its world is no longer at ${reference.path}; name it with --world`)
  }
  const entry = BUILT_IN_WORLDS.get(reference.name)
  if (entry) return builtInSource(reference.name, entry)
  throw new InputError(`this Tickworld has no built-in world ${quote(reference.name)}; name it with --world`)
}

function digestOfWorld(reference: WorldReference): string {
  if (reference.kind === 'file') return digestOfTexts([reference.text])
  return reference.kind === 'module' ? moduleDigest(reference.path) : builtInDigest(reference.name)
}

export function originOf({ reference }: WorldSource): WorldOrigin {
  return { reference, digest: digestOfWorld(reference), engine: engineVersion() }
}

export async function findWorld(name: string): Promise<WorldSource> {
  const entry = BUILT_IN_WORLDS.get(name)
  if (entry) return builtInSource(name, entry)

  const candidates = [
    name,
    ...EXTENSIONS.map(extension => name + extension),
    ...FOLDER_ENTRIES.map(entry => join(name, entry)),
  ]
  const file = candidates.find(isFile)
  if (file && MODULE_EXTENSIONS.includes(extname(file))) return moduleSource(file)
  if (file && WORLD_FILE_EXTENSIONS.includes(extname(file).toLowerCase()))
    return { file, ...textSource(file, readWorldText(file)) }
  if (file) throw new InputError(`${file} is not a world; expected a file that ends in ${EXTENSIONS.join(', ')}`)
  if (existsSync(name))
    throw new InputError(`${name} holds no world.ts, world.yaml or index.ts; "tickworld init ${name}" writes one`)
  const names = [...BUILT_IN_WORLDS.keys()].join(', ')
  throw new InputError(`there is no world ${quote(name)}; expected a file, a folder, or one of: ${names}`)
}
