// The manual's programs must compile and run, its files must load, and its commands must exist, as a user would have them.

import { execFile } from 'node:child_process'
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { promisify } from 'node:util'
import { transform } from 'esbuild'
import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { readPlan } from '../../src/cli/batch/experiment.ts'
import { buildKernel } from '../../src/compiler/kernel-files.ts'
import { fileLayer } from '../../src/mind/config/layers.ts'
import { Agents, Team } from '../../systems/services/teams/settings.ts'
import { folderWith, ROOT } from '../cli/support.ts'

const pages = [
  'README.md',
  'CHANGELOG.md',
  'python/README.md',
  ...['docs', 'worlds'].flatMap(folder =>
    readdirSync(join(ROOT, folder), { recursive: true, encoding: 'utf8' })
      .filter(page => page.endsWith('.md'))
      .map(page => `${folder}/${page}`),
  ),
]
const read = (page: string) => readFileSync(join(ROOT, page), 'utf8')
/** A block in a list is indented. */
const blocksOf = (language: string) =>
  pages.flatMap(page =>
    Array.from(
      read(page).matchAll(new RegExp(`^( *)\`{3}${language}\n(.*?)^\\1\`{3}$`, 'gms')),
      ([, indent, code], index) => ({
        page,
        name: `${page.replace(/\W/g, '-')}-${index + 1}`,
        code: code.replace(new RegExp(`^${indent}`, 'gm'), ''),
      }),
    ),
  )

/** These start with an import, but use a world that they do not define. */
const EXCERPT = /^import \{ (checkWorld|workerThreads) \}/
const GUIDE = 'docs/contributing.md'
const programs = blocksOf('ts').filter(
  ({ page, code }) => page !== GUIDE && code.startsWith('import ') && !EXCERPT.test(code),
)

const { path, write, install } = folderWith({ 'package.json': '{ "type": "module" }' })
install()
const node = (...args: string[]) => promisify(execFile)(process.execPath, args, { cwd: path })

test.each(programs)('$name runs', async ({ name, code }) => {
  write(`${name}.js`, (await transform(code, { loader: 'ts' })).code)
  expect((await node(`${name}.js`)).stderr).toBe('')
})

test("the contributor's kernel and system tire a crowd", async () => {
  // As a user's own, which differ only in where they lie.
  const [kernel, system] = blocksOf('ts').filter(({ page }) => page === GUIDE)
  write('fatigue.as.ts', kernel.code.replace('../common/span', 'tickworld/assembly'))
  await buildKernel(join(path, 'fatigue.as.ts'))
  const use = `import { createSimulation, defineWorld } from 'tickworld'
    const sim = await createSimulation(
      defineWorld({ name: 'tired', systems: [fatigue({ keep: 0.5 })], setup: world => world.spawn(Stamina({ value: 8 })) }),
    )
    sim.step(2)
    console.log(String(sim.world.get(1, Stamina).value))`
  write('fatigue.ts', system.code.replace('../../assembly/generated/fatigue.ts', './fatigue.kernel.js') + use)
  for (const name of ['fatigue', 'fatigue.kernel'])
    write(`${name}.js`, (await transform(readFileSync(join(path, `${name}.ts`)), { loader: 'ts' })).code)
  expect(await node('fatigue.js')).toEqual({ stdout: '2\n', stderr: '' })
})

test('all pass a strict type check', { timeout: 120_000 }, async () => {
  expect(programs.length).toBeGreaterThan(35)
  for (const { name, code } of programs) write(`${name}.ts`, code)
  const flags = ['--noEmit', '--strict', '--skipLibCheck', '--target', 'es2022', '--module', 'nodenext']
  const checked = node(
    join(ROOT, 'node_modules/typescript/bin/tsc'),
    ...flags,
    ...readdirSync(path).filter(name => /(?<!\.as)\.ts$/.test(name)),
  )
  const { code = 0, stdout, stderr } = await checked.catch(failure => failure)
  expect([code, stdout + stderr]).toEqual([0, ''])
})

const files = blocksOf('yaml').map(block => ({ ...block, data: parse(block.code) }))
const user = folderWith({ 'services/crm.yaml': files.find(({ data }) => data.service === 'crm')?.code ?? '' })

/** A whole world as it stands, and a service's seed in the least world that can hold it. */
const worlds = files.flatMap(({ page, name, code, data }) => {
  if (data.name) return { name, code }
  if (data.services && !data.town) return { name, code: `name: excerpt\n${code}` }
  if (!data.seed || data.service) return []
  const services = { packs: [basename(page, '.md')], people: [{ name: 'Ada Lin' }], population: { staff: 1 }, ...data }
  return { name, code: JSON.stringify({ name: 'excerpt', services }) }
})

test('the worlds in YAML set up and step', async () => {
  expect(worlds.length).toBeGreaterThan(12)
  // For the map and the residents that a town names.
  await user.tickworld('init --template town')
  for (const { name, code } of worlds) {
    user.write(`${name}.yaml`, code)
    const outcome = await user.tickworld(`run ${name}.yaml --ticks 2`)
    expect.soft(outcome.code, outcome.stderr).toBe(0)
  }
})

test('the experiments are laid out against their worlds', async () => {
  const experiments = files.filter(({ data }) => typeof data.world === 'string')
  expect(experiments).not.toEqual([])
  for (const { name, code } of experiments) {
    user.write(`${name}.yaml`, code)
    expect((await readPlan(join(user.path, `${name}.yaml`), {})).design.trials).toBeGreaterThan(1)
  }
})

test('the teams and lists of agents have the keys that their files take', () => {
  const lists = files.filter(({ data }) => data.agents)
  expect(lists.length).toBeGreaterThan(1)
  for (const { name, data } of lists) expect((data.mission ? Team : Agents).safeParse(data).error, name).toBeUndefined()
})

test('the configuration in TOML is read', () => {
  const blocks = blocksOf('toml')
  expect(blocks.length).toBeGreaterThan(2)
  for (const { name, code } of blocks) expect(fileLayer(name, '.', code).config).not.toEqual({})
})

/** Each `tickworld …` of a shell block or of inline code, as words, with what is quoted left out. */
const lines = pages.flatMap(page =>
  Array.from(
    read(page)
      .replaceAll('\\\n', '')
      .matchAll(/(?:^(?:\$ )?|`|\| )(?:npx )?tickworld (\w[^`\n]*)/gm),
    ([, line]) => ({
      page,
      words: line
        .replace(/"[^"]*"|'[^']*'/g, 'TEXT')
        .split(/ [#&>]/)[0]
        .split(/[\s[\]]+/),
    }),
  ),
)

test('every command line names a command, flags, a world and parameters that exist', async () => {
  expect(lines.length).toBeGreaterThan(200)
  const helps = new Map<string, string>()
  for (const command of new Set(lines.map(({ words }) => words[0])))
    helps.set(command, (await user.tickworld(`${command} --help`)).stdout)
  const builtIn = new Map<string, string[]>()
  for (const { name, params, assets } of (await user.json('list')).worlds)
    builtIn.set(name, Object.keys({ ...params, ...assets }))

  const faults = lines.flatMap(({ page, words: [command, ...words] }) => {
    const help = helps.get(command) ?? ''
    const [usage] = help.split('\n')
    if (!usage.startsWith(`Usage: tickworld ${command} `)) return `${page}: ${command}`
    const flags = help.match(/(?<=^ {2}(-\w, )?)--[\w-]+/gm) ?? ['--help']
    const unknown = words.filter(word => word.startsWith('--') && !flags.includes(word))

    const [world = ''] = words
    const isOwn = lines.some(other => other.page === page && other.words[0] === 'init' && other.words[1] === world)
    const takesWorld = /\[options\] [<[]world/.test(usage) && command !== 'list'
    if (takesWorld && /^[a-z][a-z-]*$/.test(world) && !isOwn && !builtIn.has(world)) unknown.push(world)

    const settings = words.filter((_, at) => /^--(set|vary|sample|data)$/.test(words[at - 1]))
    unknown.push(...settings.filter(setting => builtIn.get(world)?.includes(setting.split('=')[0]) === false))
    return unknown.map(word => `${page}: ${command} ${word}`)
  })
  expect(faults).toEqual([])
})

test.each(pages)('the links in %s lead to files and headings that exist', page => {
  const anchor = (heading: string) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-')
  const broken = Array.from(read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)).filter(
    ([, file, heading]) => {
      const target = file ? join(page, '..', file) : page
      if (!existsSync(join(ROOT, target))) return true
      return heading && !Array.from(read(target).matchAll(/^#+ (.*)$/gm), ([, text]) => anchor(text)).includes(heading)
    },
  )
  expect(broken.map(([link]) => link)).toEqual([])
})
