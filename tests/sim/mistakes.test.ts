// What a world that runs with no type check gets wrong.

import {
  arena,
  Cell,
  component,
  createSimulation,
  defineWorld,
  document,
  eventBatch,
  graph,
  grid,
  layer,
  mapAsset,
  relation,
  resource,
  restoreSimulation,
  system,
  tableAsset,
  tag,
  type World,
} from 'tickworld'
import { parseAscii } from 'tickworld/formats'
import {
  diffuse,
  diffusion,
  draws,
  inRandomOrder,
  inStages,
  linkLattice,
  linkRandom,
  linkRing,
  linkScaleFree,
  linkSmallWorld,
  network,
  networkMemory,
  simultaneously,
  timer,
  uphill,
} from 'tickworld/systems'
import { checkWorld } from 'tickworld/testing'
import { expect, test } from 'vitest'
import * as z from 'zod'
import { inWorld, sandbox } from '../support/worlds.ts'

const Heat = layer('Heat', 'f32')
const Knows = network('Knows')
const Nap = timer('Nap')
const Card = document('Card', z.string(), { indexes: { text: text => text } })
const blank = defineWorld({ name: 'blank' })
const space = grid({ width: 4, height: 4 })
const idle = () => {}
/** Gets a wrong value past the type check. */
const untyped = (value: unknown) => value as never

function attempt(mistake: (world: never) => unknown) {
  return inWorld({ space }, world => {
    for (let n = 0; n < 4; n++) world.spawn(Cell({ x: n, y: 0 }))
    return mistake(world as never)
  })
}
const ids = [1, 2, 3, 4]

test.each<[string, string, (options: never, world: never) => unknown]>([
  ['warp', 'wrap', (options: object) => grid({ width: 2, height: 2, ...options })],
  ['route', 'routes', graph],
  ['capcity', 'capacity', home => graph({ places: { home }, routes: [] })],
  ['oneway', 'oneWay', route => graph({ places: {}, routes: [route] })],
  ['system', 'systems', defineWorld],
  ['secondPerTick', 'secondsPerTick', clock => defineWorld({ name: 'a', clock })],
  ['seeds', 'seed', options => createSimulation(blank, options)],
  ['asset', 'assets', options => restoreSimulation(blank, new Uint8Array(), options)],
  ['tick', 'ticks', options => checkWorld(blank, options)],
  ['evry', 'every', options => system('a', idle, options)],
  ['default', 'defaults', options => component('A', {}, options)],
  ['require', 'requires', options => tag('A', options)],
  ['index', 'indexes', options => document('A', z.null(), options)],
  ['verison', 'version', options => arena('A', 'u8', options)],
  ['migrates', 'migrate', options => resource('A', {}, options)],
  ['exclusiv', 'exclusive', options => relation('A', options)],
  ['optinal', 'optional', mapAsset],
  ['option', 'optional', options => tableAsset(z.object({}), options)],
  ['equal', 'equals', (options, world: World) => world.lookup(Card, 'text', options)],
  ['neighbors', 'neighbours', options => diffusion(Heat, options)],
  ['decays', 'decay', (options, world) => diffuse(world, Heat, 0.5, options)],
  ['neighbor', 'neighbours', (options, world) => uphill(world, Heat, 1, options)],
  ['direct', 'directed', options => network('A', options)],
  ['weight', 'weighted', options => networkMemory(1, options)],
  ['weights', 'weight', (columns, world: World) => Knows.of(world).linkAll(columns)],
  ['meandegree', 'meanDegree', (options, world) => linkRandom(world, Knows, ids, options)],
  ['rewirng', 'rewiring', (options, world) => linkSmallWorld(world, Knows, ids, options)],
  ['link', 'links', (options, world) => linkScaleFree(world, Knows, ids, options)],
  ['degrees', 'degree', (options, world) => linkRing(world, Knows, ids, options)],
  ['wraps', 'wrap', (options, world) => linkLattice(world, Knows, ids, options)],
  ['shufle', 'shuffle', options => inStages('a', [], [], options)],
  ['repeats', 'repeat', (options, world) => Nap.start(world, 1, 5, options)],
])('the key %s is refused, and %s suggested', async (typed, meant, call) => {
  await expect(attempt(world => call(untyped({ [typed]: 1 }), world))).rejects.toThrow(`(did you mean "${meant}"?)`)
})

test('a grid refuses torus, and takes a parsed map or another grid', () => {
  expect(() => grid(untyped({ width: 2, height: 2, torus: true }))).toThrow(
    '"torus"; expected one of: width, height, wrap',
  )
  expect(grid({ ...grid(parseAscii('#.#')), wrap: true })).toMatchObject({ width: 3, wrap: true })
})

test.each<[string, (world: World) => unknown]>([
  ['move takes an id and two numbers', ({ grid }) => grid.move(1, untyped({ x: 1, y: 0 }), untyped(undefined))],
  ['put takes an id and a point', ({ grid }) => grid.put(1, untyped(3))],
  ['x and y, but got {"x":1,"y":1}, undefined', ({ grid }) => grid.isWall(untyped({ x: 1, y: 1 }), untyped(undefined))],
  ['x and y, but got 1, undefined', ({ grid }) => grid.at(1, untyped(undefined))],
  ['chance(undefined); expected a probability', ({ random }) => random.chance(untyped(undefined))],
  ['chance(30); expected a probability', ({ random }) => random.chance(30)],
  ['between 5 and undefined', ({ random }) => random.between(5, untyped(undefined))],
  ['items[draw.weighted(weights)]', world => draws(world).weighted(ids, untyped([1, 1, 1, 1]))],
  ['was given repeat: 2', world => Nap.start(world, 1, 5, { repeat: untyped(2) })],
  ["expected an object for a timer's options", world => Nap.start(world, 1, 5, untyped(true))],
  ['the rule of timer Nap is async', () => Nap.whenDue(async () => {})],
  ['a rule of system a is async', () => inRandomOrder('a', [Cell], async () => {})],
  ['a rule of system b is async', () => simultaneously('b', [Cell], async () => {}, idle)],
  ['takes its agents as a list', () => inRandomOrder('a', untyped(Cell), idle)],
  ['a rule of system a is undefined', () => inRandomOrder('a', [Cell], untyped(undefined))],
  ['the work steps was given undefined', world => world.countWork('steps', untyped(undefined))],
])('a bad argument is answered with: %s', async (message, mistake) => {
  await expect(attempt(mistake)).rejects.toThrow(message)
})

test('a live parameter cannot be read once and kept, as the systems are made', async () => {
  const params = z.object({ rate: z.number().default(1) })
  const world = defineWorld({ name: 'a', params, live: ['rate'], systems: ({ rate }) => [system('s', () => rate)] })
  await expect(createSimulation(world)).rejects.toThrow('`systems` reads the live parameter rate once')
})

test('a name that is left out is refused', () => {
  expect(() => tag(untyped(undefined))).toThrow('a component name undefined must be a letter')
})

test('a batch of events refuses a number in place of a column', async () => {
  const Fell = eventBatch('fell', { entity: 'handle' })
  await expect(attempt((world: World) => world.emit(Fell, { entity: untyped(3) }))).rejects.toThrow(
    'entity of event fell takes a list of numbers',
  )
})

test('a metric that gives no number is named', async () => {
  const { sim } = await sandbox({ metrics: { alive: world => Object(world.query()).size } })
  expect(() => sim.metrics()).toThrow('metric alive gave undefined at tick 0; expected a number')
})

test('NaN is reported with the tick', async () => {
  const { sim, act } = await sandbox({ space })
  act(world => world.layer(Heat).fill(Number.NaN))
  expect(() => sim.hash()).toThrow('at tick 1, layer Heat is NaN at cell 0')
})
