import { Cell, graph, grid, Position, type World } from 'tickworld'
import * as everything from 'tickworld/systems'
import { expect, test } from 'vitest'
import { inWorld, sandbox } from '../support/worlds.ts'

const systems = { ...everything }
const { Body, Sight, chase, navigation, pathfinder, rays, sight } = systems
const space = grid({ width: 9, height: 9 })
const SPOT = { x: 3, y: 3 }

const TAKERS: [string, string, (options: never, world: World) => unknown][] = [
  ['physics', 'squeeze', options => systems.physics(options)],
  ['navigation', 'moves', options => navigation(options)],
  ['perception', 'radius', options => systems.perception(options)],
  ['projectiles', 'targets', options => systems.projectiles(options)],
  ['seek', 'within', (options, world) => systems.seek(world, 1, SPOT, options)],
  ['chase', 'within', (options, world) => chase(world, 1, SPOT, options)],
  ['flee', 'safe', (options, world) => systems.flee(world, 1, SPOT, options)],
  ['keepDistance', 'least', (options, world) => systems.keepDistance(world, 1, SPOT, options)],
  ['wander', 'turn', (options, world) => systems.wander(world, 1, options)],
  ['patrol', 'wait', (options, world) => systems.patrol(world, 1, [SPOT], options)],
  ['walkTo', 'beside', (options, world) => systems.walkTo(world, 1, SPOT, options)],
  ['neighbours', 'among', (options, world) => systems.neighbours(world, [1], 1, options)],
  ['pairs', 'viewers', (options, world) => sight(world).pairs(options)],
  ['ascii', 'symbol', (options, world) => sight(world).window(1).ascii(options)],
  ['rays', 'stoppedBy', (options, world) => rays(world, options)],
  ['cast', 'range', (options, world) => rays(world).cast(SPOT, SPOT, options)],
  ['castMany', 'ignore', (options, world) => rays(world).castMany(options)],
  ['find', 'beside', (options, world) => pathfinder(world).find(SPOT, SPOT, options)],
  ['findMany', 'workLimit', (options, world) => pathfinder(world).findMany(options)],
  ['flowField', 'moves', (options, world) => pathfinder(world).flowField([SPOT], options)],
  ['smoothPath', 'clearance', (options, world) => systems.smoothPath(world, SPOT, [], options)],
]

test.each(TAKERS)('%s refuses a misspelling of %s, and a bare value', async (name, key, take) => {
  await inWorld({ space }, world => {
    world.spawn(Sight)
    const misspelt = new RegExp(`unknown key of ${name} "${key}x".*did you mean "${key}"`)
    expect(() => take({ [`${key}x`]: 1 } as never, world)).toThrow(misspelt)
    expect(() => take(3 as never, world)).toThrow(`expected an object for ${name}, but got 3`)
  })
})

test.each(['steering', 'stepping', 'sensing', 'turning', 'travel'] as const)('%s refuses any option', name => {
  expect(() => systems[name]({ speed: 1 } as never)).toThrow(`${name} takes no options`)
})

test.each([
  ['physics', 'Body', (world: World) => world.spawn(Body)],
  ['stepping', 'Stepper', (world: World) => world.spawn(Cell(SPOT), systems.Stepper)],
  ['sensing', 'Sensor', (world: World) => world.spawn(systems.Sensor)],
  ['projectiles', 'Projectile', (world: World) => world.spawn(systems.Projectile)],
  ['navigation', 'Walker', (world: World) => systems.walkTo(world, world.spawn(Position), SPOT)],
  ['steering', 'steering.Steering', (world: World) => chase(world, world.spawn(Position), SPOT)],
] as const)('forgetting %s is warned of when %s is used', async (name, component, use) => {
  const others = name === 'steering' ? [navigation()] : []
  for (const listed of [false, true]) {
    const { sim, act } = await sandbox({ space, systems: listed ? [systems[name](), ...others] : others })
    act(use)
    expect(sim.warnings()).toEqual(listed ? [] : [`${component} is used, but ${name}() is not among the systems`])
  }
})

test('forgetting travel is warned of', async () => {
  const { sim, act } = await sandbox({ space: graph({ places: { home: {}, cafe: {} }, routes: [] }) })
  act(world => {
    world.graph.put(world.spawn(), 'home')
    systems.travelTo(world, 1, 'cafe')
  })
  expect(sim.warnings()).toEqual(['navigation.Traveller is used, but travel() is not among the systems'])
})

test.each(['walkTo', 'seek'] as const)('a body that loses Walker during %s stands still', async order => {
  const { world, sim, act } = await sandbox({ space, systems: [systems.steering(), navigation(), systems.physics()] })
  act(world => systems[order](world, world.spawn(Position({ x: 1, y: 1 }), Body), { x: 8, y: 8 }))
  sim.step(3)
  const there = world.get(1, Position)
  act(world => world.remove(1, systems.Walker))
  sim.step(5)
  expect(there.x).toBeGreaterThan(1.5)
  expect([world.get(1, Position), systems.orderOf(world, 1)]).toEqual([there, undefined])
})
