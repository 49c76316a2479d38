import { readFileSync } from 'node:fs'
import {
  Cell,
  component,
  createSimulation,
  defineWorld,
  graph,
  grid,
  law,
  layer,
  Position,
  restoreSimulation,
  system,
  tag,
} from 'tickworld'
import { parseWorldFile } from 'tickworld/formats'
import { builtInActions, linkComplete, network, travel, travelTo } from 'tickworld/systems'
import { checkWorld } from 'tickworld/testing'
import * as worlds from 'tickworld/worlds'
import { describe, expect, onTestFinished, test } from 'vitest'
import starter from '../../src/cli/starter/world.ts'
import { rgbaOf } from '../../src/formats/look/colours.ts'
import { namesPlace } from '../../src/formats/look/place-names.ts'
import { fitted, overlap, toWorld, zoomed } from '../../src/viewer/app/map/camera.ts'
import { glideTo } from '../../src/viewer/app/map/motion.ts'
import { pickAt } from '../../src/viewer/app/map/picking.ts'
import { powerOf, scaledText } from '../../src/viewer/app/plots/series.ts'
import { sceneHandlers } from '../../src/viewer/host/scene/handlers.ts'
import { MAX_LINKS } from '../../src/viewer/host/scene/links.ts'
import { MAX_MARKS } from '../../src/viewer/host/scene/marks.ts'
import type { Frame, Setting } from '../../src/viewer/host/scene/types.ts'

function watch(world, simulation) {
  onTestFinished(() => simulation.dispose())
  const { frame, setting } = sceneHandlers
  return {
    simulation,
    world: simulation.world,
    frame: (input = {}) => frame.answer({ world, simulation }, frame.input.parse(input)) as Frame,
    setting: () => setting.answer({ world, simulation }, {}) as Setting,
  }
}

const watched = async (world, params = {}) => watch(world, await createSimulation(world, { params }))
const colourAt = ({ marks }: Frame, mark: number) => [...marks.styles.subarray(8 * mark, 8 * mark + 4)]
const lines = ({ legend }: Frame) => legend.entities.map(({ label, count }) => `${label} ${count}`)

const Fox = tag('Fox')
const Hare = component('Hare', { energy: 'f32', coat: 'u8' })
const Clover = layer('Clover', 'f32')
const heath = (look?, more = {}) =>
  defineWorld({
    name: 'heath',
    space: grid({ width: 20, height: 5, places: [{ address: 'den', areas: [{ x: 16, y: 0, width: 4, height: 2 }] }] }),
    components: [Fox, Hare, Clover],
    setup(world) {
      world.spawn(Fox, Cell({ x: 17, y: 1 }))
      for (const x of [0, 1, 2]) world.spawn(Hare({ energy: 5 * x, coat: x % 2 }), Cell({ x, y: 4 }))
      world.setLayer(Clover, 13, 2, 3)
    },
    look,
    ...more,
  })

const SMALL = {
  opinion: { agents: 500 },
  ants: { ants: 30 },
  chat: {},
  city: { agents: 150 },
  discs: { agents: 100 },
  epidemic: { agents: 200 },
  evacuation: { agents: 60, closesAt: 10 },
  flocking: { agents: 40 },
  forage: { bots: 30, size: 16 },
  heatbugs: { agents: 50, size: 24 },
  schelling: { agents: 200 },
  snake: {},
  town: { crowd: 20 },
  wolfSheep: { size: 16, sheep: 60, wolves: 15 },
  workshop: {},
}

test.each(Object.entries(worlds))('watching %s changes nothing, and its look is sound', async (name, definition) => {
  const { simulation, frame, setting } = await watched(definition, SMALL[name])
  const { simulation: alone } = await watched({ ...definition, look: undefined }, SMALL[name])
  const { layers = {}, networks = {} } = definition.look ?? {}
  const allOn = (named: object) => Object.fromEntries(Object.keys(named).map(key => [key, true]))
  setting()
  for (let tick = 0; tick < 30; tick++) {
    const { marks, legend } = frame()
    expect(legend.warnings).toEqual([])
    expect(marks.places.every(Number.isFinite)).toBe(true)
    const selected = Math.abs(marks.handles[tick % marks.handles.length])
    expect(frame({ selected, layers: allOn(layers), networks: allOn(networks) }).chosen).toBeDefined()
    simulation.step()
    alone.step()
  }
  expect(simulation.hash()).toBe(alone.hash())
  expect(simulation.work()).toEqual(alone.work())

  const restored = watch(definition, await restoreSimulation(definition, simulation.snapshot()))
  restored.simulation.metrics()
  expect(lines(restored.frame())).toEqual(lines(frame()))
  restored.simulation.step(3)
  alone.step(3)
  expect(restored.simulation.hash()).toBe(alone.hash())
})

describe('a look', () => {
  test('draws an entity by the first rule that it meets, over those of later rules', async () => {
    const ramp = { by: 'Hare.energy', range: [0, 10], colour: ['#000', '#c86400'] }
    const frame = (await watched(heath({ entities: [{ has: 'Fox', colour: 'red', size: 2 }, ramp, {}] }))).frame()
    expect([0, 1, 2].map(mark => colourAt(frame, mark))).toEqual(['#000', '#643200', '#c86400'].map(rgbaOf))
    expect(colourAt(frame, 3)).toEqual(rgbaOf('red'))
    expect([...frame.marks.places.subarray(9)]).toEqual([17.5, 1.5, 2])
  })

  test('names categories, counts them, and hides what it is told to', async () => {
    const coats = { by: 'Hare.coat', categories: { 1: { label: 'White' } } }
    const frame = (await watched(heath({ entities: [{ has: 'Fox', hidden: true }, coats] }))).frame()
    expect(lines(frame)).toEqual(['coat 0 2', 'White 1'])
    expect(frame.marks.handles).toHaveLength(3)
  })

  test('scales a layer to its range, row by row, until it is switched off', async () => {
    const { frame } = await watched(heath({ layers: { Clover: { range: [0, 6] } } }))
    const [{ columns, rows, samples }] = frame().layers
    expect([columns, rows, samples[2 * 20 + 13], samples[0]]).toEqual([20, 5, 128, 1])
    expect(frame({ layers: { Clover: false } }).layers).toEqual([])
  })

  test('by default tells groups apart, though the world lists no component', async () => {
    const { schelling, wolfSheep } = worlds
    expect(lines((await watched(schelling, { agents: 200 })).frame())).toEqual(['group 0 100', 'group 1 100'])
    const bare = await watched({ ...wolfSheep, look: undefined, components: [] }, SMALL.wolfSheep)
    expect(lines(bare.frame())).toEqual(['Wolf 15', 'Sheep 60'])
    const { legend, layers } = bare.frame()
    expect(legend).toMatchObject({ notes: [], layers: [{ name: 'Regrowth', on: true }] })
    expect(layers).toHaveLength(1)
  })

  test.each([
    [{ entities: [{ has: 'Foxx' }] }, /^look.entities\[0\]: unknown component "Foxx".*did you mean "Fox"/],
    [{ entities: [{ has: 'Badger' }] }, /lists in `components`/],
    [{ entities: [{ by: 'Hare.enrgy' }] }, /did you mean "energy"/],
    [{ entities: [{ role: 'boss' }] }, /has no law/],
    [{ entities: [{ color: 'red' }] }, /did you mean "colour"/],
    [{ entities: [{ colour: '#12' }] }, /^look.entities\[0\].colour: found "#12"; expected a colour/],
    [{ entities: [{ range: [0, 1] }] }, /expected "by"/],
    [{ layers: { Clovr: {} } }, /did you mean "Clover"/],
    [{ networks: { Kin: {} } }, /unknown network or relation "Kin"/],
    [{ places: { dem: 'red' } }, /did you mean "den"/],
  ])('%j fails a check, and is a warning on a map that is still drawn', async (look, message) => {
    const { problems } = await checkWorld(heath(look), { ticks: 1 })
    expect(problems).toEqual([{ code: 'look', message: expect.stringMatching(message) }])
    const { legend, marks } = (await watched(heath(look))).frame()
    expect(legend.warnings).toEqual([problems[0].message])
    expect(marks.handles).toHaveLength(4)
  })

  test.each([
    ['Attributes.enrgy.value', /^look.entities\[1\]: unknown key of Attributes "enrgy".*did you mean "energy"/],
    ['Attributes.energy.valu', /unknown key of Attributes.energy "valu".*did you mean "value"/],
    ['Attributes.energy.value.now', /unknown key of Attributes.energy.value "now"; there are none/],
  ])('the path %s, which no document has, fails a check and is a warning', async (path, message) => {
    const text = readFileSync(new URL('../../src/cli/starter/world.yaml', import.meta.url), 'utf8')
    const world = parseWorldFile(text.replace('by: Attributes.energy.value', `by: ${path}`))
    const { problems } = await checkWorld(world, { ticks: 1 })
    expect(problems).toEqual([{ code: 'look', message: expect.stringMatching(message) }])
    expect((await watched(world)).frame().legend.warnings).toEqual([problems[0].message])
  })

  test('is sound in both starters, and a world file with a bad colour is refused', async () => {
    const text = readFileSync(new URL('../../src/cli/starter/world.yaml', import.meta.url), 'utf8')
    const bakery = (await watched(parseWorldFile(text))).frame()
    expect([lines(bakery), bakery.legend.warnings]).toEqual([['Managers 1', 'Energy 2'], []])
    expect((await watched(starter)).frame().legend.warnings).toEqual([])
    expect(() => parseWorldFile(text.replace('colour: purple', 'colour: mauve'))).toThrow(/"mauve"; expected a colour/)
  })

  test('matches places by last name, by address and by pattern', () => {
    const fitting = (pattern: string) => ['inn', 'inn:bedroom', 'inn:bedroom:bed'].filter(at => namesPlace(pattern, at))
    expect(['bed', 'bed*', 'inn:*:*', 'in*nn'].map(pattern => fitting(pattern).length)).toEqual([1, 2, 1, 0])
  })
})

describe('a frame', () => {
  test('holds the terrain only when the page lacks it, or it has changed', async () => {
    const smoke = system('smoke', world => world.tick === 2 && world.grid.setWall(13, 2, false, true))
    const { simulation, frame } = await watched(heath(undefined, { systems: [smoke] }))
    const terrain = frame().terrain?.key
    simulation.step()
    expect(frame({ terrain }).terrain).toBeUndefined()
    simulation.step()
    expect([...(frame({ terrain }).terrain?.samples.subarray(3 * 53, 3 * 54) ?? [])]).toEqual([0, 255, 0])
  })

  test('holds only the region, and the selected entity wherever it is', async () => {
    const { world, frame } = await watched(heath())
    const region = { x: 0, y: 3, width: 2, height: 2 }
    expect(frame({ region }).marks.handles).toHaveLength(2)
    const { marks, chosen } = frame({ region, selected: world.handle(1) })
    expect(marks.handles[chosen?.mark ?? -1]).toBe(world.handle(1))
    expect(frame({ selected: 12345 }).chosen).toBeUndefined()
  })

  test('thins a vast crowd and samples a vast grid, until the region is small', async () => {
    const count = MAX_MARKS + 10_000
    const plain = defineWorld({
      name: 'plain',
      capacity: count,
      space: grid({ width: 8192, height: 1024 }),
      components: [Clover],
      setup(world) {
        for (let n = 0; n < count; n++) world.spawn(Position({ x: n % 1000, y: Math.floor(n / 1000) }))
        world.grid.setWall(8000, 900, true)
      },
    })
    const { frame } = await watched(plain)
    const far = frame()
    expect(far.marks.handles.length).toBeLessThanOrEqual(MAX_MARKS)
    expect(far.legend.notes).toEqual([expect.stringMatching(/^Showing 19\d,\d+ of 210,000/)])
    expect([far.terrain?.columns, far.layers[0].columns]).toEqual([1024, 512])
    const { terrain, legend } = frame({ region: { x: 7990, y: 890, width: 30, height: 30 } })
    const { x = 0, y = 0, columns = 0, samples = [] } = terrain ?? {}
    expect([samples[3 * ((900 - y) * columns + 8000 - x)], legend.notes]).toEqual([255, []])
  })

  test('has each link once, and says so when there are too many', async () => {
    const Kin = network('Kin')
    const clan = (count: number) =>
      defineWorld({
        name: 'clan',
        components: Kin.components,
        setup: world =>
          linkComplete(
            world,
            Kin,
            Array.from({ length: count }, () => world.spawn()),
          ),
      })
    const few = (await watched(clan(5))).frame()
    expect([few.links[0].ends.length / 4, few.legend.notes]).toEqual([10, []])
    const many = (await watched(clan(300))).frame()
    expect(many.links[0].ends.length / 4).toBeLessThanOrEqual(MAX_LINKS)
    expect(many.legend.notes).toEqual([expect.stringMatching(/^Kin: showing only/)])
  })

  test('has the route and the sight of a selected walker', async () => {
    const { simulation, world, frame } = await watched(worlds.city, SMALL.city)
    simulation.step(45)
    const walkers = Array.from(frame().marks.handles.subarray(0, 20), selected => frame({ selected }).chosen)
    const { route = [], sight } = walkers.find(chosen => chosen?.route.length) ?? {}
    expect(world.grid.isWall(route[0], route[1])).toBe(false)
    expect([sight?.size, sight?.cells[8 * 17 + 8]]).toEqual([17, 1])
  })

  test('captions what is said aloud for a while, and never a private message', async () => {
    const room = defineWorld({
      name: 'room',
      law: law({ actions: builtInActions(['say', 'send']) }),
      setup(world) {
        for (const name of ['Ann', 'Bo']) world.law.admit({ name })
        world.law.act('Ann', 'say', { text: '<b>Hello</b>' })
        world.law.act('Bo', 'send', { to: 'Ann', text: 'A secret' })
      },
    })
    const { simulation, frame } = await watched(room)
    expect(frame().captions.map(({ name, speech }) => [name, speech])).toEqual([
      ['Ann', '<b>Hello</b>'],
      ['Bo', undefined],
    ])
    simulation.step(20)
    expect(frame().captions[0].speech).toBeUndefined()
  })
})

describe('places', () => {
  test("a town's beds are furniture, and its scenery stays off another map", async () => {
    const { places } = (await watched(worlds.town)).setting()
    const kinds = (name: string) => [...new Set(places.filter(place => place.name === name).map(({ kind }) => kind))]
    expect([kinds('bed'), kinds('bathroom')]).toEqual([['thing'], ['area']])
    const { scenery, sceneryNeeds } = worlds.town.look ?? {}
    expect((await watched(heath({ scenery, sceneryNeeds }))).setting().patches).toHaveLength(1)
  })

  test.each([1, 7, 60, 450])('a graph of %i is laid out the same way every time, with no overlap', async count => {
    const places = Object.fromEntries(Array.from({ length: count }, (_, n) => [`p${n}`, {}]))
    const routes = Array.from({ length: count - 1 }, (_, n) => ({ from: `p${n + 1}`, to: `p${n >> 2}` })).slice(1)
    const land = defineWorld({ name: 'land', space: graph({ places, routes }) })
    const boxes = (await watched(land)).setting().places
    expect((await watched(land)).setting().places).toEqual(boxes)
    expect(boxes.filter(box => boxes.filter(other => overlap(box, other)).length !== 1)).toEqual([])
  })

  test('a traveller goes from its place along its route', async () => {
    const routes = ['a', 'c'].map(from => ({ from, to: 'b', ticks: 4 }))
    const road = defineWorld({
      name: 'road',
      space: graph({ places: { a: {}, b: {}, c: {} }, routes }),
      systems: [travel()],
      setup(world) {
        world.graph.put(world.spawn(), 'c')
        travelTo(world, 1, 'b')
      },
    })
    const { simulation, frame, setting } = await watched(road)
    const [, b, c] = setting().places.map(({ x, width }) => x + width / 2)
    const shares = Array.from({ length: 5 }, () => {
      const share = (frame().marks.places[0] - c) / (b - c)
      simulation.step()
      return Math.abs(share)
    })
    expect([shares[0], shares[4], new Set(shares).size]).toEqual([0, 1, 5])
    expect(shares).toEqual(shares.toSorted())
  })
})

describe('the page', () => {
  test('picks a handle, a cell and a place', async () => {
    const { world, frame, setting } = await watched(heath())
    const pick = (x: number, y: number) => pickAt(setting(), glideTo(frame(), setting()), 1, { x, y }, 0.1)
    expect(pick(17.6, 1.4)).toEqual({ entity: world.handle(1), cell: { x: 17, y: 1 }, place: 'den' })
    expect(pick(19.9, 4.9)).toEqual({ cell: { x: 19, y: 4 } })
    expect(pick(4, 17)).toEqual({})
  })

  test('glides a step, but not a wrap, a jump, a respawn or a seek backwards', async () => {
    const moves = system('moves', world => {
      for (const id of [1, 2]) world.grid.move(id, 1, 0)
      world.grid.move(3, 8, 0)
      world.despawn(4)
    })
    const torus = defineWorld({
      name: 'torus',
      space: grid({ width: 20, height: 5, wrap: true }),
      setup(world) {
        for (const x of [0, 19, 2, 5]) world.spawn(Cell({ x, y: 0 }))
      },
      systems: [moves, system('birth', world => void world.spawn(Cell({ x: 6, y: 0 })))],
    })
    const { simulation, frame, setting } = await watched(torus)
    const first = glideTo(frame(), setting())
    simulation.step()
    const second = glideTo(frame(), setting(), first)
    expect([...second.origins.filter((_, at) => at % 2 === 0)]).toEqual([0.5, 0.5, 10.5, 6.5])
    expect(glideTo(first.frame, setting(), second).origins).toEqual(first.origins)
  })

  test('zooms about the pointer', () => {
    const [bounds, size, pixel] = [
      { x: 0, y: 0, width: 200, height: 50 },
      { width: 800, height: 600 },
      { x: 600, y: 280 },
    ]
    const far = fitted(bounds, size)
    const near = zoomed(far, bounds, size, 3, pixel)
    expect(near.zoom).toBeCloseTo(3 * far.zoom)
    for (const axis of ['x', 'y']) expect(toWorld(near, size, pixel)[axis]).toBeCloseTo(toWorld(far, size, pixel)[axis])
  })
})

test('people whose positions are all whole are drawn in the middles of their cells', async () => {
  const { world, frame } = await watched(worlds.epidemic, { agents: 100 })
  const { handles, places } = frame().marks
  expect(handles).toHaveLength(100)
  for (const [mark, handle] of handles.entries()) {
    const { x, y } = world.get(world.resolve(handle), Position)
    expect([places[3 * mark], places[3 * mark + 1]]).toEqual([x + 0.5, y + 0.5])
  }
})

test('a head stays with its body, and does not glide behind it', async () => {
  const { simulation, frame, setting } = await watched(worlds.snake)
  simulation.step(4)
  const before = glideTo(frame(), setting())
  simulation.step(1)
  const after = frame()
  expect(after.marks.handles.some(handle => handle < 0)).toBe(true)
  expect(after.marks.places).not.toEqual(before.frame.marks.places)
  expect(glideTo(after, setting(), before).origins).toEqual(glideTo(after, setting()).origins)
})

test('a huge metric is plotted in units that an axis can mark', () => {
  const power = (...values) => powerOf([{ ticks: [], values }])
  expect([power(), power(null, 9e14), power(1, -2e300), power(Number.MAX_VALUE)]).toEqual([0, 0, 300, 306])
  expect([0, -1.5, 200].map(mark => scaledText(mark, 306))).toEqual(['0', '-1.5e306', '2e308'])
})
