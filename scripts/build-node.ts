// Bundles the command and dist/node, which Node loads in place of the hundreds of modules that bundlers are given.

import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { build } from 'esbuild'
import { licences } from './licences.ts'

const FOLDER = 'dist/node'
/** Started by their paths, and so imported by nothing. */
const PROGRAMS = ['src/batch/pool/main', 'src/batch/pool/watchdog']
/** Libraries of many small files, whose objects never reach a user's code. Every other one is loaded as installed. */
const INLINED = ['@marcbachmann/cel-js', 'csv-stringify', 'smol-toml', 'yaml']

const { bin, exports, imports, dependencies, peerDependencies } = JSON.parse(readFileSync('package.json', 'utf8'))
const moduleOf = (file: string): string => file.replace(/^(\.\/)?dist\/|\.js$/g, '')

const entries = Object.entries<string | Record<string, string>>(exports).flatMap(([name, target]) => {
  if (typeof target === 'string') return []
  const [module, conditions] = [moduleOf(target.default), Object.keys(target).join()]
  const bundled = `./${FOLDER}/${module}.js`
  // Without it, Node would load a second copy of the core, and components are told apart by identity.
  if (target.node === bundled && conditions === 'types,node,default') return module
  throw new Error(`package.json's export "${name}" needs "node": "${bundled}" between "types" and "default"`)
})
const worlds = readdirSync('worlds')
  .map(name => `worlds/${name}/index`)
  .filter(module => existsSync(`${module}.ts`))
const command = moduleOf(bin.tickworld)

rmSync(FOLDER, { recursive: true, force: true })
const { metafile } = await build({
  entryPoints: [
    { in: `${command}.ts`, out: command },
    ...[...entries, ...worlds, ...PROGRAMS].map(module => ({ in: `${module}.ts`, out: `node/${module}` })),
  ],
  outdir: 'dist',
  chunkNames: 'node/chunks/[name]-[hash]',
  bundle: true,
  // One copy of each module, and what is imported lazily stays so.
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'es2022',
  external: Object.keys({ ...imports, ...dependencies, ...peerDependencies }).filter(name => !INLINED.includes(name)),
  // Its build for Node is CommonJS, which an ES module cannot hold.
  alias: { yaml: './node_modules/yaml/browser/index.js' },
  metafile: true,
  logLevel: 'warning',
})
writeFileSync(`${FOLDER}/LICENSES.txt`, licences(Object.keys(metafile.inputs)))
