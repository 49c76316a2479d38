import { Cell, grid, Intent, Position, type World, type WorldView } from 'tickworld'
import {
  Body,
  Contacts,
  Entered,
  Kinematic,
  Left,
  physics,
  Sensor,
  Stepper,
  sensed,
  sensing,
  Velocity,
} from 'tickworld/systems'
import { expect, test } from 'vitest'
import { sandbox } from '../support/worlds.ts'

const yard = (wrap = false) =>
  sandbox({
    capacity: 300,
    space: grid({ width: 30, height: 9, wrap }),
    systems: [physics({ contacts: true }), sensing()],
  })

const roll = (world: World, x: number, speed: number, body = {}) =>
  world.spawn(Position({ x, y: 4.5 }), Velocity({ x: speed }), Body(body))

test.each([
  [{}, {}, true],
  [{ layers: 1, mask: 2 }, { layers: 2, mask: 1 }, true],
  [{ layers: 0x8001, mask: 0x8000 }, { layers: 0x8000 }, true],
  [{ layers: 2, mask: 1 }, { layers: 2, mask: 1 }, false],
  [{ layers: 1, mask: 1 }, { layers: 2 }, false],
  [{}, { mask: 0 }, false],
  [{ mask: ~2 }, { layers: 2 }, false],
  [{ mask: ~2 }, { layers: 0x8000 }, true],
])('bodies with %j and %j meet: %s', async (first, second, meet) => {
  const { world, sim, act } = await yard()
  let contacts = 0
  sim.onTick(() => (contacts += world.events(Contacts).length))
  act(world => [roll(world, 5, 0.25, first), roll(world, 8, 0, second)])
  sim.step(30)
  expect([world.get(2, Velocity).x > 0, contacts > 0]).toEqual([meet, meet])
})

test('two crowds on separate layers each move as they would alone', async () => {
  const ends = []
  for (const crowds of [[1], [1, 2]]) {
    const { world, sim, act } = await yard()
    act(world => {
      const { random } = world
      for (const layers of crowds) {
        for (let count = 0; count < 60; count++) {
          const id = world.spawn(
            Position({ x: random.between(1, 29), y: random.between(1, 8) }),
            Body({ layers, mask: layers }),
          )
          world.set(id, (count % 2 ? Intent : Velocity)({ x: random.between(-0.2, 0.2), y: random.between(-0.2, 0.2) }))
        }
      }
    })
    sim.step(8)
    ends.push(Array.from(world.query(Body).subarray(0, 60), id => world.get(id, Position)))
  }
  expect(ends[1]).toEqual(ends[0].map(({ x, y }) => ({ x: expect.closeTo(x, 3), y: expect.closeTo(y, 3) })))
})

test('a kinematic body keeps its course through a heavy one, another of its kind and a wall', async () => {
  const { world, sim, act } = await yard()
  act(world => {
    world.set(roll(world, 2, 0.25), Kinematic)
    world.set(roll(world, 4, 0), Kinematic)
    world.grid.setWall(6, 4, true)
    roll(world, 10, 0, { mass: 1e6, restitution: 1 })
  })
  sim.step(39)
  expect([1, 2].map(id => world.get(id, Position))).toEqual([12, 4].map(x => ({ x, y: 4.5 })))
  // It bounced off as off a moving wall.
  expect(world.get(3, Velocity).x).toBeCloseTo(0.5, 5)
})

test('a kinematic body follows its intent exactly, and wraps', async () => {
  const { world, sim, act } = await yard(true)
  act(world => [world.set(roll(world, 28, 0), Kinematic, Intent({ x: 0.5 })), roll(world, 1, 0)])
  sim.step(9)
  expect(world.get(1, Position)).toEqual({ x: 3, y: 4.5 })
  expect(world.get(2, Position).x).toBeGreaterThan(3.8)
})

const crossings = (world: WorldView) =>
  [Left, Entered].flatMap(type =>
    world
      .events(type)
      .flatMap(({ data }) => Array.from(data.entity, (entity, at) => [type.name, data.sensor[at], entity])),
  )

test('a sensor tells once of each who enters and leaves, heeds its mask, and slows nobody', async () => {
  const { world, sim, act } = await yard()
  const log: unknown[] = []
  sim.onTick(({ tick }) => log.push(...crossings(world).map(crossing => [tick, ...crossing])))
  act(world => {
    world.spawn(Position({ x: 10, y: 4.5 }), Sensor({ radius: 2, mask: 2 }))
    roll(world, 5, 1, { layers: 2 })
    roll(world, 3, 1)
  })
  sim.step(4)
  expect(sensed(world, 1)).toEqual([2])
  sim.step(10)
  const [sensor, body] = world.handles([1, 2])
  expect(log).toEqual([
    [3, 'physics.entered', sensor, body],
    [8, 'physics.left', sensor, body],
  ])
  expect(world.get(2, Position).x).toBe(20)
})

test('a sensor notices a stepper as a disc of radius 0.5 on layer 1', async () => {
  const { world, act } = await yard()
  act(world => {
    for (const mask of [~2, ~1]) world.spawn(Position({ x: 10.5, y: 4.5 }), Sensor({ radius: 1.6, mask }))
    for (const x of [12, 13]) world.spawn(Cell({ x, y: 4 }), Stepper)
    roll(world, 9, 0)
  })
  expect([sensed(world, 1), sensed(world, 2)]).toEqual([[3, 5], []])
})

test("a despawned body leaves, its id's next owner enters, and all leave a sensor that is removed", async () => {
  const { world, act } = await yard()
  act(world => [world.set(roll(world, 10, 0), Sensor({ radius: 3 })), roll(world, 12, 0)])
  const [sensor, first] = world.handles([1, 2])
  expect(crossings(world)).toEqual([['physics.entered', sensor, first]])
  act(world => world.despawn(2))
  expect(crossings(world)).toEqual([['physics.left', sensor, first]])
  act(world => roll(world, 12, 0))
  expect(crossings(world)).toEqual([['physics.entered', sensor, world.handle(2)]])
  act(world => world.remove(1, Sensor))
  expect([crossings(world), sensed(world, 1)]).toEqual([[['physics.left', sensor, world.handle(2)]], []])
})

test.each([false, true])('with wrap %s, sensors agree with a test of every pair, and restore exactly', async wrap => {
  const box = await yard(wrap)
  box.act(world => {
    const { random, grid } = world
    for (let count = 0; count < 60; count++) {
      const id = world.spawn(
        Position(grid.randomCell()),
        Velocity({ x: random.between(-1, 1) }),
        Body({ radius: random.between(0.1, 0.8), restitution: 1 }),
      )
      if (count % 4 === 0) world.set(id, Sensor({ radius: random.between(0, 4) }))
    }
  })
  const { world, sim } = await box.restored()
  const short = (offset: number, size: number) => (wrap ? offset - size * Math.round(offset / size) : offset)
  for (let tick = 0; tick < 10; tick++) {
    for (const each of [sim, box.sim]) each.step()
    expect(crossings(world)).toEqual(crossings(box.world))
    for (const sensor of world.query(Sensor)) {
      const { x, y } = world.get(sensor, Position)
      const gap = (id: number) =>
        Math.hypot(short(world.get(id, Position).x - x, 30), short(world.get(id, Position).y - y, 9))
      const inside = (id: number) =>
        id !== sensor && gap(id) < world.get(sensor, Sensor).radius + world.get(id, Body).radius
      expect(sensed(world, sensor)).toEqual([...world.query(Body)].filter(inside))
    }
  }
})
