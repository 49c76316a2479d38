// The tarball that `npm pack` makes, installed by npm into a new project.

import { execFile } from 'node:child_process'
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { publint } from 'publint'
import { formatMessage } from 'publint/utils'
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest'
import { folderWith, ROOT } from '../cli/support.ts'

const read = (...path: string[]) => readFileSync(join(...path), 'utf8')
const manifest = JSON.parse(read(ROOT, 'package.json'))
const ENTRIES = Object.keys(manifest.exports)
  .filter(name => manifest.exports[name].types)
  .map(name => `tickworld${name.slice(1)}`)
const FOR_NODE = ['tickworld/mind', 'tickworld/node']
/** How npm says that it has neither a registry nor a copy in its cache. */
const NO_REGISTRY =
  /\bcode (ENOTCACHED|ENOTFOUND|EAI_AGAIN|ECONNREFUSED|ECONNRESET|ENETUNREACH|ETIMEDOUT|FETCH_ERROR)\b/

const project = folderWith({ 'package.json': '{ "private": true, "type": "module" }' })
const copy = folderWith({ 'package.json': JSON.stringify({ ...manifest, scripts: undefined }) })
const installed = join(project.path, 'node_modules/tickworld')
let tarball: { filename: string; size: number; files: { path: string }[] }
let offline: string | undefined

function attempt(program: string, args: string[], cwd = project.path) {
  return new Promise<{ failed: boolean; stdout: string; stderr: string }>(resolve => {
    const options = { cwd, maxBuffer: 1 << 24, shell: process.platform === 'win32' && program !== process.execPath }
    execFile(program, args, options, (error, stdout, stderr) => resolve({ failed: error !== null, stdout, stderr }))
  })
}

async function succeed(program: string, args: string[], cwd?: string) {
  const { failed, stdout, stderr } = await attempt(program, args, cwd)
  if (failed) throw new Error(`${program} ${args.join(' ')} failed:\n${stdout}${stderr}`)
  return stdout
}

const tickworld = (line: string) =>
  succeed(process.execPath, [join(installed, manifest.bin.tickworld), ...line.split(' ')])
const packedFiles = () => tarball.files.map(file => file.path)

/** From a copy with no scripts, since npm 10 runs `prepare` despite --ignore-scripts, and other tests are using dist. */
async function pack() {
  const parts = new Set<string>(manifest.files.map((pattern: string) => pattern.split('/')[0]))
  for (const part of [...parts, 'README.md', 'LICENSE', '.gitignore'].filter(name => existsSync(join(ROOT, name))))
    cpSync(join(ROOT, part), join(copy.path, part), { recursive: true })
  const [packed] = JSON.parse(await succeed('npm', ['pack', '--json'], copy.path))
  cpSync(join(copy.path, packed.filename), join(project.path, packed.filename))
  return packed
}

beforeAll(async () => {
  tarball = await pack()
  // npm keeps only what the tarball asks for, at the versions that `npm ci` has left in its cache.
  cpSync(join(ROOT, 'package-lock.json'), join(project.path, 'package-lock.json'))
  const flags = ['--prefer-offline', '--engine-strict', '--ignore-scripts', '--no-audit', '--no-fund']
  if (!process.env.CI) flags.push('--fetch-retries=0', '--fetch-timeout=20000')
  const { failed, stderr } = await attempt('npm', ['install', `./${tarball.filename}`, ...flags])
  if (failed && !process.env.CI) offline = stderr.match(NO_REGISTRY)?.[1]
  if (failed && !offline) throw new Error(stderr)
}, 600_000)

// Left to the end of the run, so many files would hold it up.
afterAll(() => {
  for (const { path } of [project, copy]) rmSync(path, { recursive: true })
})

beforeEach(context => context.skip(offline !== undefined, `needs npm's registry, or its cache (${offline})`))

test('the install has no development tool and no optional peer', () => {
  const has = (name: string) => existsSync(join(project.path, 'node_modules', name))
  expect(Object.keys(manifest.dependencies).filter(name => !has(name))).toEqual([])
  expect([...Object.keys(manifest.peerDependencies), 'vitest', 'esbuild', 'typescript'].filter(has)).toEqual([])
})

test('the tarball holds no source, test or source map, and is under 5 MB', () => {
  const stray =
    /(^|\/)(tests|bench|node_modules)\/|\.(map|tgz|run|tsbuildinfo)$|^(?!assembly\/|src\/cli\/starter\/).*(?<!\.d)\.tsx?$/
  expect(packedFiles().filter(path => stray.test(path))).toEqual([])
  expect(tarball.size).toBeLessThan(5e6)
})

test('the tarball holds the manual, and every file that the code reads by name', () => {
  const code = packedFiles().filter(path => path.startsWith('dist/node/') || path === manifest.bin.tickworld)
  const named = code.flatMap(path =>
    Array.from(read(installed, path).matchAll(/installedFile\("(.+?)"\)/g), at => at[1]),
  )
  expect(named).toContain('schema/world.schema.json')
  const within = (folder: string) =>
    readdirSync(join(ROOT, folder), { recursive: true }).map(name => `${folder}/${name}`)
  const wanted = [
    ...named,
    ...within('docs'),
    ...within('worlds').filter(path => /\.(md|yaml|tmx|csv|png)$/.test(path)),
  ]
  expect(wanted.filter(path => !existsSync(join(installed, path)))).toEqual([])
})

// Installing from a git URL is a clone, `npm install`, `prepare` and this same pack and install. CI starts with the first three.
test('a clone has all that is packed, but for what `prepare` builds', async context => {
  context.skip(!existsSync(join(ROOT, '.git')), 'needs a git clone')
  expect(manifest.scripts.prepare).toBe('npm run build')
  const ignored = await succeed('git', ['ls-files', '--others', '--ignored', '--exclude-standard', '--directory'], ROOT)
  const absent = ignored.split('\n').filter(path => path && path !== 'dist/')
  expect(packedFiles().filter(path => absent.some(start => path.startsWith(start)))).toEqual([])
})

test('publint has nothing to say', async () => {
  const { messages, pkg } = await publint({ pkgDir: installed, pack: false, strict: true })
  expect(messages.map(message => formatMessage(message, pkg, { color: false }))).toEqual([])
})

test('every entry can be imported and required, as Node loads it and as a bundler does', async () => {
  const modules = ENTRIES.map(
    entry => `./node_modules/tickworld/${manifest.exports[entry.replace('tickworld', '.')].default}`,
  )
  project.write(
    'entries.js',
    `import { createRequire } from 'node:module'
    const names = async list => Promise.all(list.map(async name => Object.keys(await import(name))))
    const required = ${JSON.stringify(ENTRIES)}.map(name => Object.keys(createRequire(import.meta.url)(name)))
    console.log(JSON.stringify([required, await names(${JSON.stringify(ENTRIES)}), await names(${JSON.stringify(modules)})]))`,
  )
  const [required, imported, separate] = JSON.parse(await succeed(process.execPath, ['entries.js']))
  expect(imported[0]).toContain('createSimulation')
  expect(required).toEqual(imported)
  expect(separate).toEqual(imported)
})

test('npx finds the command, which finds its installation sound and has every built-in world', async () => {
  // With --no, npx never fetches some other package of that name.
  expect(JSON.parse(await succeed('npx', ['--no', '--', 'tickworld', 'check', '--json']))).toMatchObject({
    ok: true,
    problems: [],
  })
  const { worlds } = JSON.parse(await tickworld('list --json'))
  const folders = readdirSync(join(ROOT, 'worlds')).filter(name => existsSync(join(ROOT, 'worlds', name, 'README.md')))
  expect(worlds.map(world => world.name)).toEqual(expect.arrayContaining(folders))
})

test('a new world is swept and recorded, and its trial replays', async () => {
  await tickworld('init mine')
  const swept = await tickworld('batch mine --seeds 2 --ticks 3 --workers 1 --out r.parquet --record runs --json')
  expect(JSON.parse(swept)).toMatchObject({ trials: 2, failed: 0 })
  expect(JSON.parse(await tickworld('replay runs/trial-1.run --json'))).toMatchObject({ ticks: 3, verified: true })
})

test.for([
  { resolution: 'nodenext', module: 'nodenext', entries: ENTRIES, types: ['node'] },
  { resolution: 'bundler', module: 'esnext', entries: ENTRIES.filter(entry => !FOR_NODE.includes(entry)), types: [] },
])('the published types are sound under $resolution resolution', async ({ resolution, module, entries, types }) => {
  project.write(
    `${resolution}/index.ts`,
    `${entries.map((entry, index) => `export * as entry${index} from '${entry}'`).join('\n')}
    import { createSimulation } from 'tickworld'
    import { schelling } from 'tickworld/worlds'
    export const content: number = (await createSimulation(schelling, { params: { agents: 9 } })).metrics().content
    // @ts-expect-error It would pass if the types had decayed to any.
    await createSimulation(schelling, { params: { agents: 'nine' } })`,
  )
  // A library of worlds emits declarations, which fails if a definition's type has no exported name.
  cpSync(join(ROOT, 'worlds'), join(project.path, resolution, 'worlds'), {
    recursive: true,
    filter: path => !path.endsWith('.as.ts'),
  })
  // Node's types alone, since the others of this repository would hide their absence from a user's project.
  const typeRoots = [folderWith().path]
  symlinkSync(join(ROOT, 'node_modules/@types/node'), join(typeRoots[0], 'node'), 'junction')
  const compilerOptions = { module, moduleResolution: resolution, target: 'es2023', strict: true, noEmit: true }
  project.write(
    `${resolution}/tsconfig.json`,
    JSON.stringify({
      compilerOptions: {
        ...compilerOptions,
        declaration: true,
        allowImportingTsExtensions: true,
        skipLibCheck: false,
        types,
        typeRoots,
      },
    }),
  )
  const tsc = join(ROOT, 'node_modules/typescript/bin/tsc')
  const { stdout, stderr } = await attempt(process.execPath, [tsc, '-p', resolution, '--pretty', 'false'])
  // The AI SDK's types import json-schema, which has none.
  const complaints = `${stdout}${stderr}`
    .split('\n')
    .filter(line => /^\S/.test(line) && !line.startsWith('node_modules/@ai-sdk/'))
  expect(complaints).toEqual([])
})
