// From the compiled package, makes dist/browser, which a page imports with no bundler, and dist/wasm.

import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { build } from 'esbuild'
import type { Kernel } from '../src/sim/kernel/module.ts'
import { STAMP_SECTION } from '../src/sim/kernel/provide.ts'
import { compiledKernels } from './kernel-list.ts'
import { licences } from './licences.ts'

const ENTRIES = ['systems', 'services', 'worlds', 'formats', 'policy', 'runs', 'client', 'testing']
const [MODULES, BINARIES] = ['dist/browser', 'dist/wasm']

/** The binary, then a custom section: id 0, its size, its name's size, its name, its contents. Sizes under 128 take a byte. */
function stamped({ hex, stamp }: Kernel<unknown>): Buffer {
  const section = Buffer.from(`${STAMP_SECTION}${stamp}`)
  return Buffer.concat([Buffer.from(hex, 'hex'), Buffer.of(0, section.length + 1, STAMP_SECTION.length), section])
}

for (const folder of [MODULES, BINARIES]) {
  rmSync(folder, { recursive: true, force: true })
  mkdirSync(folder)
}

const { metafile } = await build({
  entryPoints: {
    index: 'tickworld',
    ...Object.fromEntries(ENTRIES.map(name => [name, `tickworld/${name}`])),
    zod: './scripts/browser-zod.js',
  },
  outdir: MODULES,
  chunkNames: 'chunks/[hash]',
  bundle: true,
  // One copy of each module, whichever entries a page imports: components are told apart by identity.
  splitting: true,
  minify: true,
  format: 'esm',
  target: 'es2022',
  // Resolve the package as its users do, and not to the source.
  tsconfigRaw: {},
  metafile: true,
  logLevel: 'warning',
})
writeFileSync(join(MODULES, 'LICENSES.txt'), licences(Object.keys(metafile.inputs)))

for (const kernel of await compiledKernels()) writeFileSync(join(BINARIES, `${kernel.name}.wasm`), stamped(kernel))
