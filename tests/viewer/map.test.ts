import type { Page } from 'playwright-core'
import { Cell, defineWorld, grid, layer, system, tag } from 'tickworld'
import { expect, type TestContext, test } from 'vitest'
import { withChromium } from '../browser/support.ts'
import { viewed } from './support.ts'

const open = withChromium()

const Fox = tag('Fox')
const Clover = layer('Clover', 'u8')
const HARES = 37
const heath = defineWorld({
  name: 'heath',
  space: grid({ width: 40, height: 10, places: [{ address: 'den', areas: [{ x: 2, y: 2, width: 8, height: 6 }] }] }),
  components: [Fox, Clover],
  setup(world) {
    world.spawn(Fox, Cell({ x: 30, y: 2 }))
    for (let x = 0; x < HARES; x++) world.spawn(Cell({ x, y: 9 }))
    world.grid.setWall(25, 6, true)
    world.setLayer(Clover, 15, 3, 1)
  },
  systems: [system('prowl', world => void world.grid.move(1, 1, 0))],
  look: {
    entities: [{ has: 'Fox', colour: '#ff4000', shape: 'diamond' }, { colour: '#0040ff' }],
    layers: { Clover: { colour: '#00c000', range: [0, 1] } },
    places: { den: '#ffe080' },
    ground: '#f0f0f0',
    walls: '#404040',
  },
})

/** Keeps what was drawn, to be read back, and lists the items of each draw call since the last clearing. */
function spyOnWebGl() {
  const spied = Object.assign(window, { calls: [] as number[], clears: 0 })
  const wrap = (owner, name: string, before: (...values) => void) => {
    const original = owner[name]
    owner[name] = function (...values) {
      before(...values)
      return original.apply(this, values)
    }
  }
  const gl = WebGL2RenderingContext.prototype
  wrap(HTMLCanvasElement.prototype, 'getContext', (_, options) =>
    Object.assign(options ?? {}, { preserveDrawingBuffer: true }),
  )
  wrap(gl, 'clear', () => Object.assign(spied, { calls: [], clears: spied.clears + 1 }))
  wrap(gl, 'drawArrays', (mode, _, count) => spied.calls.push(mode === gl.POINTS ? count : 1))
  wrap(gl, 'drawArraysInstanced', (_mode, _first, _vertices, count) => spied.calls.push(count))
}

async function mapOf(context: TestContext, script: () => void, options = {}) {
  const host = await viewed(heath)
  await host.ask('pause')
  const page = await open(context, { viewport: { width: 1100, height: 600 }, ...options })
  await page.addInitScript(script)
  await page.goto(host.viewer.link)
  return { host, page }
}

const cameraOf = async (page: Page) => JSON.parse((await page.getAttribute('.map-surface', 'data-camera')) ?? '')

/** Where a cell's middle is in the map's element, and its colour there. */
function cell(page: Page, x: number, y: number) {
  return page.locator('.map-surface').evaluate(
    (surface: HTMLElement, [x, y]) => {
      const camera = JSON.parse(surface.dataset.camera ?? '')
      const { width, height } = surface.getBoundingClientRect()
      const position = { x: width / 2 + (x - camera.x) * camera.zoom, y: height / 2 + (y - camera.y) * camera.zoom }
      const gl = surface.querySelector('canvas')?.getContext('webgl2') as WebGL2RenderingContext
      const pixel = new Uint8Array(4)
      const [across, up] = [position.x, height - position.y].map(pixels => Math.floor(pixels * devicePixelRatio))
      gl.readPixels(across, up, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel)
      return {
        position,
        colour: `#${[...pixel.subarray(0, 3)].map(part => part.toString(16).padStart(2, '0')).join('')}`,
      }
    },
    [x + 0.5, y + 0.5],
  )
}

test('the map draws a look where it belongs, takes a click, follows, and outlives its context', async context => {
  const { host, page } = await mapOf(context, spyOnWebGl, { deviceScaleFactor: 1.5 })
  const colourAt = async (x: number, y: number) => (await cell(page, x, y)).colour
  const until = (read: () => Promise<unknown>) => expect.poll(read, { timeout: 60_000 })
  const drawCalls = () => page.evaluate(() => window.calls)
  const map = page.locator('.map-surface')
  await page.waitForSelector('.map-surface[data-tick="0"]')

  const colours = await Promise.all(
    [
      [30, 2],
      [36, 9],
      [25, 6],
      [15, 3],
      [3, 3],
      [30, 7],
    ].map(([x, y]) => colourAt(x, y)),
  )
  expect(colours).toEqual(['#ff4000', '#0040ff', '#404040', '#00c000', '#ffe080', '#f0f0f0'])
  // The ground and the place; the layer; the walls; and every agent.
  expect(await drawCalls()).toEqual([2, 1, 1, HARES + 1])

  await page.getByRole('switch', { name: 'Clover' }).click()
  await until(() => colourAt(15, 3)).toBe('#f0f0f0')

  await map.click({ position: (await cell(page, 30, 2)).position })
  await page.getByRole('button', { name: 'Keep the selected agent in the middle' }).click()
  await host.ask('step', { ticks: 1 })
  await until(() => cameraOf(page)).toMatchObject({ x: 31.5, y: 2.5 })
  const { zoom } = await cameraOf(page)
  for (const key of '+++') await map.press(key)
  await until(async () => (await cameraOf(page)).zoom).toBeGreaterThan(4 * zoom)
  expect(await colourAt(31, 2)).toBe('#ff4000')
  await map.press('0')
  await until(() => cameraOf(page)).toMatchObject({ x: 20, zoom })

  const loser = await page.evaluateHandle(() =>
    document.querySelector<HTMLCanvasElement>('.map canvas')?.getContext('webgl2')?.getExtension('WEBGL_lose_context'),
  )
  await loser.evaluate(extension => extension?.loseContext())
  await page.getByText('Waiting for the graphics card').waitFor()
  await loser.evaluate(extension => extension?.restoreContext())
  await until(() => Promise.all([colourAt(31, 2), colourAt(25, 6), colourAt(0, 9)])).toEqual([
    '#ff4000',
    '#404040',
    '#0040ff',
  ])

  const redraws = () =>
    page.evaluate(async () => {
      const before = window.clears
      for (let frame = 0; frame < 10; frame++) await new Promise(requestAnimationFrame)
      return window.clears - before
    })
  await until(redraws).toBe(0)
}, 180_000)

test('without WebGL the map says so', async context => {
  const { page } = await mapOf(context, () => {
    const { getContext } = HTMLCanvasElement.prototype
    HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
      return kind === 'webgl2' ? null : getContext.call(this, kind, ...rest)
    }
  })
  expect(await page.locator('.map-trouble:has-text("WebGL")').textContent()).toContain('has no WebGL 2')
}, 180_000)
