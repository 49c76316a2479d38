// The package as it is shipped, in real browsers, under a policy that allows only 'self' and 'wasm-unsafe-eval'.

import { execFile } from 'node:child_process'
import { cpSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { createSimulation } from 'tickworld'
import { serve } from 'tickworld/node'
import * as worlds from 'tickworld/worlds'
import { beforeAll, describe, expect, onTestFinished, type TestContext, test } from 'vitest'
import { folderWith, ROOT } from '../cli/support.ts'
import { PINNED } from '../worlds/pinned.ts'
import { openInFirefox } from './firefox.ts'
import * as trials from './package/trials.js'
import { serveSite } from './site.ts'
import { withChromium } from './support.ts'

type Job = [trial: string, argument?: unknown]

const [inNode, builtIn] = [{ ...trials }, { ...worlds }]
const PAGE = join(ROOT, 'tests/browser/package')
const RUNS = Object.entries(PINNED).map(([world, run]) => ({ world, ...run }))
/** In ticks. */
const LEG = 6
const tmx = readFileSync(join(ROOT, 'tests/fixtures/maps/house.tmx'), 'utf8')
const EVERY_ENTRY: Job[] = [['entries', { tmx }], ...[30, 60, 144].map((hertz): Job => ['play', { hertz }])]

const { path, write, install } = folderWith({ 'package.json': '{ "type": "module" }' })
const shipped = join(path, 'node_modules/tickworld/dist')
const SITES = { 'a Vite build': join(path, 'dist'), 'plain modules': join(path, 'plain') }
const newPage = withChromium()
let viteSaid: string

beforeAll(async () => {
  install()
  cpSync(PAGE, path, { recursive: true })
  const vite = join(ROOT, 'node_modules/vite/bin/vite.js')
  const env = { ...process.env, NODE_ENV: 'production' }
  viteSaid = (await promisify(execFile)(process.execPath, [vite, 'build'], { cwd: path, env })).stderr

  for (const file of readdirSync(PAGE)) {
    const text = readFileSync(join(PAGE, file), 'utf8')
    const byPath = text.replace(
      /from '(?:tickworld\/(\w+)|(zod)|tickworld)'/g,
      (_, entry, zod) => `from './tickworld/${entry ?? zod ?? 'index'}.js'`,
    )
    write(`plain/${file}`, byPath)
  }
  cpSync(join(shipped, 'browser'), join(path, 'plain/tickworld'), { recursive: true })
  cpSync(join(shipped, 'wasm'), join(path, 'plain/wasm'), { recursive: true })
})

async function openInChromium(context: TestContext, url: string): Promise<never> {
  // The one violation that a page commits on purpose.
  const page = await newPage(context, { expected: /data:,/ })
  const failed = new Promise<never>((_, reject) => page.on('pageerror', reject))
  return Promise.race([failed, page.goto(url).then(() => failed)])
}

/** The jobs' results. Any violation of the policy fails the test. */
async function perform(context: TestContext, site, jobs: Job[], { worker = false, open = openInChromium } = {}) {
  site.work = { jobs, worker }
  const report = await Promise.race([site.report, open(context, `${site.url}/index.html`)])
  expect(report).toEqual({ results: expect.any(Array), violations: [] })
  return report.results
}

const known = new Map<string, unknown>()

/** Each job is done once, however many browsers are held to it. */
async function resultsInNode(jobs: Job[]) {
  const results = []
  for (const [trial, argument] of jobs) {
    const key = JSON.stringify([trial, argument])
    if (!known.has(key)) known.set(key, await inNode[trial](argument))
    results.push(known.get(key))
  }
  return JSON.parse(JSON.stringify(results))
}

/** Each world after one leg of a relay, and its hash after three. Setting the worlds up costs more than these ticks. */
async function runUnbroken() {
  const runs = []
  for (const { world, params } of RUNS) {
    const sim = await createSimulation(builtIn[world], { params })
    sim.step(LEG)
    const first = { snapshot: trials.encoded(sim.snapshot()), hash: sim.hash() }
    sim.step(2 * LEG)
    runs.push({ ...first, lastHash: sim.hash() })
    sim.dispose()
  }
  return runs
}

let unbroken: ReturnType<typeof runUnbroken> | undefined
const unbrokenInNode = () => (unbroken ??= runUnbroken())

/** A served world that the site's pages may reach, and the job that talks to it. */
async function chatFor(site) {
  const server = await serve(worlds.chat, {
    port: 0,
    params: { users: 0 },
    pace: 'on-demand',
    allowOrigins: [site.url],
  })
  onTestFinished(() => server.close())
  site.connectTo = new URL(server.url).origin.replace('http', 'ws')
  return ['talk', { url: server.url, token: server.token, name: 'Ana' }] as Job
}

test('every built-in world has a pinned run', () => {
  expect(Object.keys(PINNED)).toEqual(Object.keys(worlds).sort())
})

test('Vite finds no Node module to leave out, and no eval', () => {
  expect(viteSaid).not.toMatch(/externalized|eval/i)
})

test("the prebuilt modules keep bitECS's notice, and come with their libraries' licences", () => {
  const folder = join(shipped, 'browser')
  const chunks = readdirSync(join(folder, 'chunks')).map(file => readFileSync(join(folder, 'chunks', file), 'utf8'))
  expect(chunks.filter(code => /bitECS, under the MPL-2\.0/.test(code))).toHaveLength(1)
  expect(readFileSync(join(folder, 'LICENSES.txt'), 'utf8')).toMatch(/^bitecs .*Mozilla Public License.*^zod /ms)
})

describe.each(Object.entries(SITES))('from %s', (_, folder) => {
  test.for(['a page', 'a worker'])(
    'in %s every entry works as in Node, and 30, 60 and 144 Hz reach one hash',
    async (where, context) => {
      const site = await serveSite(folder)
      const jobs = [await chatFor(site), ...EVERY_ENTRY]
      const [posted, entries, ...games] = await perform(context, site, jobs, { worker: where === 'a worker' })
      expect(posted).toBe('done')
      expect([entries, ...games]).toEqual(await resultsInNode(EVERY_ENTRY))
      expect(entries).toMatchObject({
        replays: [{ verified: true }, { verified: true }],
        checked: true,
        verdicts: ['done', 'refused'],
        worldFile: { metrics: { water: 2 } },
      })
      expect(games).toEqual(Array(3).fill({ ...games[0], ticks: 150, sprites: 24 }))
    },
  )
})

test('each prebuilt module, loaded alone, breaks no rule of the policy', async context => {
  const { url } = await serveSite(SITES['plain modules'])
  const page = await newPage(context, { expected: /data:,/ })
  const modules = readdirSync(join(shipped, 'browser')).filter(file => file.endsWith('.js'))
  expect(modules).toHaveLength(10)
  write('plain/alone.html', '<script type="module" src="alone.js"></script>')
  for (const file of modules) {
    write(
      'plain/alone.js',
      `import { violations } from './violations.js'; import './tickworld/${file}'; window.heard = violations()`,
    )
    await page.goto(`${url}/alone.html`)
    expect(await page.evaluate('heard'), file).toEqual([])
  }
})

test('the shipped .wasm files stand in for every inlined kernel', async context => {
  const files = readdirSync(join(shipped, 'wasm')).map(file => `/wasm/${file}`)
  const runs = RUNS.map(run => ({ ...run, ticks: LEG }))
  const [hashes] = await perform(context, await serveSite(SITES['plain modules']), [['provided', { files, runs }]])
  expect(hashes).toEqual((await unbrokenInNode()).map(({ hash }) => hash))
})

test.for([
  { browser: 'Chromium', open: openInChromium, folder: SITES['a Vite build'] },
  { browser: 'Firefox', open: openInFirefox, folder: SITES['plain modules'] },
])(
  'in $browser every built-in world reaches its pinned hash, and carries a snapshot from Node back to Node',
  { timeout: 600_000 },
  async ({ open, folder }, context) => {
    const onwards = (from): Job[] =>
      RUNS.map(({ world }, index) => ['relay', { world, ticks: LEG, snapshot: from[index].snapshot }])
    const byWorld = (hashes: string[]) => RUNS.map(({ world }, index) => [world, hashes[index]])
    const started = await unbrokenInNode()
    // One visit for both, since each costs a launch, and the compiling of every kernel.
    const jobs = [...onwards(started), ...RUNS.map((run): Job => ['pinned', run])]
    const results = await perform(context, await serveSite(folder), jobs, { open })
    expect(results.slice(0, RUNS.length).filter(result => !result.snapshot)).toEqual([])
    expect(byWorld(results.slice(RUNS.length))).toEqual(byWorld(RUNS.map(({ hash }) => hash)))
    const finished = await resultsInNode(onwards(results))
    expect(byWorld(finished.map(({ hash }) => hash))).toEqual(byWorld(started.map(({ lastHash }) => lastHash)))
  },
)
