// Once a world is transpiled, a name that its entry lacks is merely undefined, and fails far from the import.

import { readFileSync } from 'node:fs'
import { filesImportedBy } from '../../compiler/kernel-files.ts'
import { manifest } from '../../installation.ts'
import { unknownName } from '../../sim/validation.ts'

const NAMED_IMPORTS = /^[ \t]*import\s*\{([^{}]*)\}\s*from\s*['"]([^'"]+)['"]/gm
const COMMENTS = /\/\/.*|\/\*[\s\S]*?\*\//g

const ENTRIES = Object.entries(manifest.exports)
  .filter(([, target]) => typeof target === 'object')
  .map(([entry]) => manifest.name + entry.slice(1))

async function namesIn(entry: string): Promise<string[]> {
  return Object.keys(await import(entry))
}

async function complaint(name: string, entry: string): Promise<string> {
  for (const other of ENTRIES)
    if ((await namesIn(other)).includes(name)) return `${name} is not in '${entry}'; import it from '${other}'`
  return unknownName(`export of '${entry}'`, name, await namesIn(entry)).message
}

/** `transpile` drops the imports of types, and turns each use of an imported value into `_module.name`. */
export async function checkImports(world: string, transpile: (file: string, source: string) => string): Promise<void> {
  for (const file of filesImportedBy(world).filter(file => /\.m?[jt]s$/.test(file))) {
    const source = readFileSync(file, 'utf8')
    for (const { 1: list, 2: entry, index } of source.matchAll(NAMED_IMPORTS)) {
      if (!ENTRIES.includes(entry)) continue
      const exported = await namesIn(entry)
      const names = list
        .replace(COMMENTS, '')
        .split(',')
        .flatMap(item => /^\s*(?!type\s)(\w+)/.exec(item)?.[1] ?? [])
      const isUsed = (name: string): boolean =>
        new RegExp(`\\b_${entry.split('/').at(-1)}\\d*\\.${name}\\b`).test(transpile(file, source))
      const missing = names.find(name => !exported.includes(name) && isUsed(name))
      if (!missing) continue
      const line = source.slice(0, index).split('\n').length
      throw new Error(`${await complaint(missing, entry)} (at ${file}:${line})`)
    }
  }
}
