// Bundles the built package for a browser, as a user's project would.

import { execFileSync } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { runInNewContext } from 'node:vm'
import { gzipSync } from 'node:zlib'
import * as esbuild from 'esbuild'
import * as vite from 'vite'
import { describe, expect, test } from 'vitest'
import { folderWith } from '../cli/support.ts'

const GAME = `
import { createSimulation, defineWorld, grid, Position } from 'tickworld'
import { Body, navigation, perception, physics, Walker, walkTo } from 'tickworld/systems'

const walls = new Uint8Array(144).map((_, cell) => cell % 12 === 6 && cell < 96)
const world = defineWorld({
  name: 'game',
  space: grid({ width: 12, height: 12, walls }),
  setup: world => walkTo(world, world.spawn(Position({ x: 1.5, y: 1.5 }), Body, Walker), { x: 10, y: 1 }),
  systems: [navigation(), physics(), perception({ radius: 4 })],
})
createSimulation(world).then(sim => {
  sim.step(300)
  return { ...sim.world.get(1, Position), work: sim.work(), hash: sim.hash() }
}).then(resolve, reject)
`
const CHECK = `
import { checkWorld } from 'tickworld/testing'
import { schelling } from 'tickworld/worlds'
import { parseAscii } from 'tickworld/formats'

checkWorld(schelling, { params: { agents: 50 } }).then(({ ok }) => ({ ok, width: parseAscii('#.#').width })).then(resolve, reject)
`

const MISTAKE = `
import { createSimulation, defineWorld } from 'tickworld'

createSimulation(defineWorld({ name: 'game' })).then(sim => sim.input({ type: 'despawn', entity: 'one' })).then(resolve, reject)
`

const SHOP = `
import { createSimulation, defineWorld, law } from 'tickworld'
import { recordsOf, services, stripe } from 'tickworld/services'

const shop = services({ packs: [stripe], population: { customers: 3 } })
const world = defineWorld({ name: 'shop', law: law(shop.law()), systems: shop.systems(), setup: world => shop.setup(world) })
createSimulation(world).then(sim => recordsOf(sim.world, 'stripe.Customer').count(sim.world)).then(resolve, reject)
`
/** The name of a kind of record: every world of services has the first, and the rest are packs'. */
const OF_SERVICES = /["'`](people\.Person|(zendesk|slack|gmail|github|notion|twitter|reddit|alpaca)\.[A-Z]\w+)["'`]/g

const { path, install } = folderWith({ 'game.js': GAME, 'shop.js': SHOP, 'mistake.js': MISTAKE, 'check.js': CHECK })
install()

const BUNDLERS = {
  async esbuild(entry: string) {
    const built = await esbuild.build({ entryPoints: [entry], bundle: true, minify: true, format: 'esm', write: false })
    return built.outputFiles[0].text
  },
  async Vite(entry: string) {
    // Vite drops every package's notices unless it is asked to keep them.
    const build = { write: false, rolldownOptions: { input: entry, output: { comments: { legal: true } } } }
    const { output } = (await vite.build({
      root: path,
      configFile: false,
      logLevel: 'error',
      build,
    })) as vite.Rolldown.RolldownOutput
    expect(output).toHaveLength(1)
    return output[0].code
  },
}

/** Runs code with a few of a browser's globals, none of Node's, and no `eval`. */
function inPage(code: string) {
  return new Promise((resolve, reject) => {
    const globals = {
      resolve,
      reject,
      atob,
      btoa,
      TextEncoder,
      TextDecoder,
      performance,
      MessageChannel,
      AbortController,
    }
    const script = code.replaceAll('import.meta', '({ url: "https://example.com/game.js" })')
    runInNewContext(`'use strict';${script}`, globals, { contextCodeGeneration: { strings: false } })
  })
}

describe.each(Object.entries(BUNDLERS))('with %s', (_, bundle) => {
  const game = bundle(join(path, 'game.js'))

  test('the core, navigation, perception and physics take at most 100 KB gzipped', async ({ annotate }) => {
    const { length } = gzipSync(await game)
    await annotate(`${length} bytes`)
    expect(length).toBeLessThanOrEqual(100_000)
  })

  test('the bundle walks an agent round a wall, to the same hash as the unbundled package', async () => {
    const result = await inPage(await game)
    expect(result).toMatchObject({ x: expect.closeTo(10.5, 0), y: expect.closeTo(1.5, 0) })
    const unbundled = `const resolve = r => console.log(JSON.stringify(r)), reject = console.error;${GAME}`
    expect(result).toEqual(
      JSON.parse(
        execFileSync(process.execPath, ['--input-type=module'], { cwd: path, input: unbundled, encoding: 'utf8' }),
      ),
    )
  })

  test('services run in a browser, and reach no bundle that does not ask for them', async () => {
    const shop = await bundle(join(path, 'shop.js'))
    expect(await inPage(shop)).toBe(3)
    expect(shop).toMatch(OF_SERVICES)
    expect((await game).match(OF_SERVICES)).toBeNull()
  })

  test("the bundle keeps bitECS's licence notice", async () => {
    expect(/bitECS[\s\S]{0,200}MPL-2\.0/.test(await game)).toBe(true)
  })

  test('a bundle without the whole of zod still says what is wrong with an input', async () => {
    await expect(inPage(await bundle(join(path, 'mistake.js')))).rejects.toThrow(
      /entity: .*expected number, received string/,
    )
  })

  test('the other entries run in a browser too', async () => {
    expect(await inPage(await bundle(join(path, 'check.js')))).toEqual({ ok: true, width: 3 })
  })
})

test('the command loads nothing of the services to show its help, or to run a world that has none', () => {
  const loaded = (...args: string[]) => {
    const coverage = join(path, args.join('_'))
    const command = fileURLToPath(new URL('../../dist/src/cli/main.js', import.meta.url))
    execFileSync(process.execPath, [command, ...args], { cwd: path, env: { NODE_V8_COVERAGE: coverage } })
    return readdirSync(coverage)
      .flatMap(file => JSON.parse(readFileSync(join(coverage, file), 'utf8')).result)
      .filter(({ url }) => url.startsWith('file:') && !url.includes('/node_modules/'))
      .flatMap(({ url }) => readFileSync(new URL(url), 'utf8').match(OF_SERVICES) ?? [])
  }
  expect(loaded('--help')).toEqual([])
  expect(loaded('run', 'schelling', '--ticks', '1').filter(name => !name.includes('people'))).toEqual([])
  expect(loaded('run', 'support', '--ticks', '1')).toContain('"zendesk.Ticket"')
})
