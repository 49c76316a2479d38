import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'

/** A package can name itself, so this holds from both the source and dist/. */
const MANIFEST = createRequire(import.meta.url).resolve('tickworld/package.json')

/** A file of the running package. */
export function installedFile(path: string): string {
  return join(dirname(MANIFEST), path)
}

export const manifest: {
  readonly name: string
  readonly version: string
  readonly description: string
  readonly engines: { readonly node: string }
  readonly exports: Readonly<Record<string, unknown>>
} = JSON.parse(readFileSync(MANIFEST, 'utf8'))
