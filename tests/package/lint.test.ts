// The lint rules keep the inside deterministic, so each is shown a fault that it must refuse.

import { spawnSync } from 'node:child_process'
import { cpSync, readdirSync, readFileSync } from 'node:fs'
import { join, posix } from 'node:path'
import { expect, test } from 'vitest'
import { folderWith, ROOT } from '../cli/support.ts'

const INSIDE = ['src/sim', 'systems/a', 'worlds/a']
const IMPORTS = 'lint/style/noRestrictedImports'
const GLOBALS = 'lint/style/noRestrictedGlobals'
const NODE = 'lint/correctness/noNodejsModules'
const CYCLE = 'lint/suspicious/noImportCycles'

const ANYWHERE_INSIDE = [
  ...['random', 'sin', 'atan2', 'pow', 'exp', 'log', 'hypot'].map(name => [`export const f = Math.${name}`, 'plugin']),
  ['export const f = (x: number) => x ** 2', 'plugin'],
  ['export function f(x: number[]) { x[0] **= 2 }', 'plugin'],
  ["export const f = (x: string) => x.localeCompare('a')", 'plugin'],
  ['export const f = async (x: never) => await x', 'plugin'],
  ...['Date', 'performance', 'setTimeout', 'Promise', 'Intl', 'process'].map(name => [
    `export const f = ${name}`,
    GLOBALS,
  ]),
  ["import 'node:fs'", NODE],
]
const importing = (folder: string, source: string, rule = IMPORTS) => [folder, `export { f } from '${source}'`, rule]

const FAULTS = [
  // Files are named by their place in this list.
  ['src/cli', "import { g } from './case-1.ts'\nexport const f = () => g", CYCLE],
  ['src/cli', "import { f } from './case-0.ts'\nexport const g = () => f", CYCLE],
  ...INSIDE.flatMap(folder => ANYWHERE_INSIDE.map(fault => [folder, ...fault])),
  importing('assembly/a', '../../src/sim/index.ts'),
  importing('src/sim', '../runner/run.ts'),
  importing('src/sim', '../../systems/index.ts'),
  importing('systems/a', '../../src/sim/state.ts'),
  importing('systems/a', 'tickworld/worlds'),
  importing('worlds/a', '../../systems/physics/physics.ts'),
  importing('worlds/a', 'tickworld/formats'),
  ...['src/runner', 'src/runs', 'src/testing', 'src/formats'].map(folder => importing(folder, 'node:fs', NODE)),
]
const SOUND = [
  ...INSIDE.map(folder => [folder, 'export const f = (x: number) => Math.sqrt(x * x) + Math.floor(x)']),
  importing('worlds/a', 'tickworld/systems'),
  ['src/cli', "import 'node:fs'\nexport const f = Math.sin(Date.now()) ** 2"],
]

function rulesBrokenBy(cases: string[][]): string[][] {
  const files = cases.map(([folder], index) => `${folder}/case-${index}.ts`)
  const { path } = folderWith(Object.fromEntries(cases.map(([, code], index) => [files[index], code])))
  for (const part of ['biome.json', 'lint']) cpSync(join(ROOT, part), join(path, part), { recursive: true })
  const biome = join(ROOT, 'node_modules/@biomejs/biome/bin/biome')
  const flags = ['--vcs-enabled=false', '--reporter=json', '--max-diagnostics=none']
  const { stdout } = spawnSync(process.execPath, [biome, 'lint', ...flags, ...files], { cwd: path, encoding: 'utf8' })
  const errors = JSON.parse(stdout).diagnostics.filter(({ severity }) => severity === 'error')
  return files.map(file =>
    errors.filter(({ location }) => location.path.replaceAll('\\', '/') === file).map(({ category }) => category),
  )
}

test('each planted fault is a lint error', () => {
  const broken = rulesBrokenBy(FAULTS)
  expect(FAULTS.filter(([, , rule], index) => !broken[index].includes(rule))).toEqual([])
})

test('portable code inside, and any code outside, passes', () => {
  expect(rulesBrokenBy(SOUND).flat()).toEqual([])
})

/** The parts of src. Each imports only from those before it, even for a type, or lazily. */
const LAYERS = `sim policy formats client runner runs testing mind installation.ts compiler node results reports batch
  server viewer serve node.ts cli`.split(/\s+/)

test('imports between the folders of src run one way', () => {
  const files = readdirSync(join(ROOT, 'src'), { recursive: true, encoding: 'utf8' })
    .map(file => file.replaceAll('\\', '/'))
    .filter(file => /\.tsx?$/.test(file))
  const layerOf = (file: string) => LAYERS.indexOf(file.split('/')[0])
  const imports = files.flatMap(file =>
    Array.from(
      readFileSync(join(ROOT, 'src', file), 'utf8').matchAll(/(?:from |import[ (]\s*)'(\.\.?\/[^']+)'/g),
      ([, path]) => [file, posix.join(file, '..', path)],
    ),
  )
  expect(files.filter(file => layerOf(file) < 0)).toEqual([])
  expect(imports).toContainEqual(['runs/record.ts', 'runner/run.ts'])
  expect(imports.filter(([file, imported]) => layerOf(imported) > layerOf(file))).toEqual([])
})
