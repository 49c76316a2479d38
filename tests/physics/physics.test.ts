import { grid, Intent, Position, type World, type WorldView } from 'tickworld'
import { Body, Contacts, physics, Velocity } from 'tickworld/systems'
import { describe, expect, test } from 'vitest'
import { Avoidance } from '../../systems/physics/components.ts'
import { sandbox } from '../support/worlds.ts'
import { between, type Disc, referenceDodge, referenceTick } from './reference.ts'

const open = (width: number, height: number, options = {}, wrap = false) =>
  sandbox({ space: grid({ width, height, wrap }), systems: [physics(options)] })

const add = (world: World, { x, y, vx = 0, vy = 0, ...body }: Partial<Disc>) =>
  world.spawn(Position({ x, y }), Velocity({ x: vx, y: vy }), Body(body))

function read(world: WorldView, id: number): Disc {
  const velocity = world.get(id, Velocity)
  return { ...world.get(id, Position), vx: velocity.x, vy: velocity.y, ...world.get(id, Body) }
}

const readAll = (world: WorldView) => Array.from(world.query(Body), id => read(world, id))
const total = (discs: Disc[], value: (disc: Disc) => number) => discs.reduce((sum, disc) => sum + value(disc), 0)

describe.each([false, true])('on random input, with wrap %s', wrap => {
  test.each([1, 2, 3, 4])('every tick and its contacts agree with the plain version (seed %i)', async seed => {
    const { world, sim, act } = await sandbox(
      { space: grid({ width: 23, height: 11, wrap }), systems: [physics({ contacts: true })] },
      seed,
    )
    act(world => {
      const { random, grid } = world
      for (let wall = 0; wall < 14; wall++) grid.setWall(random.below(23), random.below(11), true)
      for (let count = 0; count < 90; count++) {
        const { x, y } = grid.randomCell()
        const speed = () => random.between(-0.12, 0.12)
        const body = {
          radius: random.between(0.3, 0.48),
          mass: random.between(0.5, 4),
          restitution: random.next(),
          damping: 0.01,
        }
        add(world, {
          x: x + random.between(0.49, 0.51),
          y: y + random.between(0.49, 0.51),
          vx: speed(),
          vy: speed(),
          ...body,
        })
      }
    })
    sim.step(5)
    let contacts = 0
    for (let tick = 0; tick < 30; tick++) {
      const expected = referenceTick(readAll(world), world.grid)
      sim.step()
      for (const [index, disc] of readAll(world).entries()) {
        expect(between(disc, expected.discs[index], world.grid).distance).toBeLessThan(1e-3)
        expect(Math.hypot(disc.vx - expected.discs[index].vx, disc.vy - expected.discs[index].vy)).toBeLessThan(1e-3)
      }
      const pairs = world
        .events(Contacts)
        .flatMap(({ data }) =>
          Array.from(data.first, (first, at) =>
            [first, data.second[at]].map(handle => (world.resolve(handle) ?? 0) - 1),
          ),
        )
      // Those that only just touch may fall either way in single precision.
      const listed = new Set(pairs.filter(([, second]) => second >= 0).map(String))
      const missed = expected.pairs.filter(pair => !listed.delete(String(pair)))
      expect(missed.length + listed.size).toBeLessThanOrEqual(expected.grazing)
      contacts += expected.pairs.length - expected.grazing
    }
    expect(contacts).toBeGreaterThan(50)
  })

  test("walkers' sidesteps agree with the plain version", async () => {
    const { world, act } = await open(30, 18, {}, wrap)
    act(world => {
      for (let index = 0; index < 15 * 9; index++) {
        const near = (at: number) => 2 * at + 1 + world.random.between(-0.2, 0.2)
        const id = add(world, { x: near(index % 15), y: near(Math.floor(index / 15)) })
        world.set(id, Intent({ x: world.random.between(-0.2, 0.2), y: world.random.between(-0.2, 0.2) }))
      }
    })
    const discs = readAll(world)
    let dodging = 0
    for (const [index, disc] of discs.entries()) {
      const others = discs.filter(other => other !== disc)
      const expected = referenceDodge(disc, world.get(index + 1, Intent), others, 2.5, world.grid)
      const { dodgeX, dodgeY } = world.get(index + 1, Avoidance)
      expect(Math.hypot(dodgeX - expected.x, dodgeY - expected.y)).toBeLessThan(1e-4)
      if (dodgeX !== 0) dodging++
    }
    expect(dodging).toBeGreaterThan(50)
  })
})

test.each([
  [1, 1, 0, 0.2],
  [1, 0, 0.1, 0.1],
  [3, 1, -0.1, 0.1],
])(
  'a disc that hits a resting one of mass %d, at restitution %d, leaves speeds %d and %d',
  async (mass, restitution, first, second) => {
    const { world, sim, act } = await open(40, 5)
    act(world => [
      add(world, { x: 10, y: 2.5, vx: 0.2, restitution }),
      add(world, { x: 12, y: 2.5, mass, restitution }),
    ])
    sim.step(20)
    expect(read(world, 1).vx).toBeCloseTo(first, 5)
    expect(read(world, 2).vx).toBeCloseTo(second, 5)
  },
)

test('a dense elastic gas on a torus keeps its energy and momentum', async () => {
  const { world, sim, act } = await open(24, 24, {}, true)
  act(world => {
    const { random } = world
    for (let index = 0; index < 400; index++) {
      const place = { x: (index % 20) * 1.2, y: Math.floor(index / 20) * 1.2 }
      add(world, {
        ...place,
        vx: random.between(-0.1, 0.1),
        vy: random.between(-0.1, 0.1),
        mass: random.between(1, 5),
        restitution: 1,
      })
    }
  })
  const before = readAll(world)
  sim.step(300)
  const after = readAll(world)
  const energy = ({ mass, vx, vy }: Disc) => mass * (vx * vx + vy * vy)
  expect(after.filter((disc, index) => disc.vx === before[index].vx)).toEqual([])
  expect(total(after, energy) / total(before, energy)).toBeCloseTo(1, 3)
  for (const momentum of [(disc: Disc) => disc.mass * disc.vx, (disc: Disc) => disc.mass * disc.vy])
    expect(total(after, momentum)).toBeCloseTo(total(before, momentum), 3)
})

test('damping takes its share of the speed each tick', async () => {
  const { world, sim, act } = await open(40, 5)
  act(world => add(world, { x: 2, y: 2, vx: 1, damping: 0.25 }))
  sim.step(2)
  expect(read(world, 1).vx).toBeCloseTo(0.75 ** 3, 6)
})

test.each([0.01, 0.5, 3])(
  'no speed takes a body of radius %d through a one-cell wall, straight or diagonal',
  async radius => {
    for (const wallAt of [(x: number, _y: number) => x - 30, (x: number, y: number) => x + y - 50]) {
      const { world, sim, act } = await open(60, 60)
      act(world => {
        for (let y = 0; y < 60; y++) for (let x = 0; x < 60; x++) if (wallAt(x, y) === 0) world.grid.setWall(x, y, true)
        for (const [index, speed] of [0.9, 7, 64, 1e4, 1e30].entries()) {
          const heading = world.random.between(0, 1.5)
          add(world, {
            x: 4 + index * 3,
            y: 20 - index * 3,
            vx: speed * Math.cos(heading),
            vy: speed * Math.sin(heading),
            radius,
            restitution: 1,
          })
        }
      })
      for (let tick = 0; tick < 200; tick++) {
        sim.step()
        for (const { x, y } of readAll(world)) {
          expect(wallAt(Math.floor(x), Math.floor(y))).toBeLessThan(0)
          expect(world.grid.isWall(x, y)).toBe(false)
        }
      }
      expect(total(readAll(world), ({ vx, vy }) => Math.hypot(vx, vy))).toBeGreaterThan(64)
    }
  },
)

test('1,000 bodies on one point spread out, with no NaN', async () => {
  const { world, sim, act } = await open(80, 80)
  act(world => {
    for (let count = 0; count < 1000; count++) add(world, { x: 40, y: 40 })
  })
  sim.step(1100)
  const discs = readAll(world)
  expect(discs.every(({ x, y, vx, vy }) => Number.isFinite(x + y) && vx === 0 && vy === 0)).toBe(true)
  const gaps = discs.map(a => Math.min(...discs.filter(b => b !== a).map(b => Math.hypot(a.x - b.x, a.y - b.y))))
  expect(Math.min(...gaps)).toBeGreaterThan(0.9)
})

test('a body under a new wall, or beyond the grid, comes out on the nearest open ground', async () => {
  const { world, act } = await open(20, 5)
  act(world => {
    add(world, { x: 5.9, y: 2.5 })
    add(world, { x: -500, y: 1e9 })
    for (let y = 0; y < 5; y++) world.grid.setWall(5, y, true)
  })
  expect(read(world, 1)).toMatchObject({ x: 6.5, y: 2.5 })
  expect(read(world, 2).x).toBeCloseTo(0.5, 2)
  expect(read(world, 2).y).toBeCloseTo(4.5, 2)
})

test('a disc slides along a wall without catching on the seams between cells', async () => {
  const { world, sim, act } = await open(40, 5)
  act(world => world.set(add(world, { x: 1, y: 4.5 }), Intent({ x: 0.2, y: 0.2 })))
  sim.step(99)
  expect(read(world, 1).x).toBeCloseTo(21, 2)
  expect(read(world, 1).y).toBeCloseTo(4.5, 3)
})

test('contacts name both bodies, or a wall, with the direction from the first', async () => {
  const { world, act } = await open(10, 5, { contacts: true })
  act(world => [add(world, { x: 3, y: 2 }), add(world, { x: 3, y: 2.9 }), add(world, { x: 9.4, y: 2, vx: 0.3 })])
  const [{ data }] = world.events(Contacts)
  const rows = Array.from(data.first, (first, at) => [
    first,
    data.second[at],
    data.normalX[at] + 0,
    data.normalY[at] + 0,
  ])
  expect(rows).toHaveLength(2)
  expect(rows).toContainEqual([world.handle(1), world.handle(2), 0, 1])
  expect(rows).toContainEqual([world.handle(3), 0, 1, 0])
})

test('asking for contacts changes no result', async () => {
  const hashes = []
  for (const contacts of [false, true]) {
    const { sim, act } = await open(12, 12, { contacts })
    act(world => {
      for (let count = 0; count < 60; count++)
        add(world, { ...world.grid.randomCell(), vx: world.random.next(), restitution: 0.8 })
    })
    sim.step(50)
    hashes.push(sim.hash())
  }
  expect(hashes[0]).toBe(hashes[1])
})

test('two walkers who meet dead on pass each other without touching', async () => {
  const { world, sim, act } = await open(30, 9)
  act(world => {
    world.set(add(world, { x: 10, y: 4.5 }), Intent({ x: 0.15, y: 0 }))
    world.set(add(world, { x: 20, y: 4.5 }), Intent({ x: -0.15, y: 0 }))
  })
  for (let tick = 0; tick < 60; tick++) {
    sim.step()
    expect(between(read(world, 1), read(world, 2), world.grid).distance).toBeGreaterThan(0.99)
  }
  expect(read(world, 1).x).toBeGreaterThan(18)
  // Each kept to its right.
  expect(read(world, 1).y).toBeGreaterThan(read(world, 2).y)
})

test('a steer input drives a body exactly, and it shoves a free one along', async () => {
  const { world, sim, act } = await open(40, 5)
  act(world => [add(world, { x: 2, y: 2.5 }), add(world, { x: 6, y: 2.5, mass: 0.1 })])
  sim.input({ type: 'steer', entity: world.handle(1), velocity: { x: 0.25, y: 0 } })
  sim.step(8)
  expect(read(world, 1)).toMatchObject({ x: 4, y: 2.5 })
  sim.step(30)
  expect(read(world, 2).x).toBeGreaterThan(11)
})

test.each([
  ['Body.radius 0', (world: World) => world.set(1, Body({ radius: 0 }))],
  ['Body.radius 17', (world: World) => world.set(1, Body({ radius: 17 }))],
  ['Body.mass 0', (world: World) => world.set(1, Body({ mass: 0 }))],
  ['Velocity.x NaN', (world: World) => world.columns(Velocity).x.fill(Number.NaN)],
])('a body with %s is an error that says so', async (fault, spoil) => {
  const { act } = await open(10, 10)
  act(world => add(world, { x: 5, y: 5 }))
  expect(() => act(spoil)).toThrow(fault)
})
