import { createSimulation, defineWorld, Position, restoreSimulation, system, type World } from 'tickworld'
import { expect, test } from 'vitest'
import flocking, { Heading } from '../../worlds/flocking/index.ts'
import { PINNED } from './pinned.ts'

/** The rules, with every pair measured at each bird's turn. */
function flyPlainly(world: World) {
  const { x, y } = world.columns(Position)
  const heading = world.columns(Heading)
  const side = world.grid.width
  const shortWay = (offset: number) => offset - side * Math.round(offset / side)
  const birds = world.query(Heading)
  for (const bird of world.random.shuffled(birds)) {
    const near = [...birds]
      .map(id => ({ id, x: shortWay(x[id] - x[bird]), y: shortWay(y[id] - y[bird]) }))
      .filter(other => other.id !== bird && Math.hypot(other.x, other.y) <= 15)
    const tooNear = near.filter(other => Math.hypot(other.x, other.y) < 1)
    const [wishX, wishY] = (['x', 'y'] as const).map(axis => {
      const cohere = near.reduce((sum, other) => sum + other[axis], 0)
      const separate = tooNear.reduce((sum, other) => sum - other[axis], 0)
      const match = near.reduce((sum, other) => sum + heading[axis][other.id], 0)
      return (heading[axis][bird] + (0.03 * cohere + 0.015 * separate + 0.05 * match) / Math.max(1, near.length)) / 2
    })
    heading.x[bird] = wishX / Math.hypot(wishX, wishY)
    heading.y[bird] = wishY / Math.hypot(wishX, wishY)
    x[bird] = (x[bird] + heading.x[bird] + side) % side
    y[bird] = (y[bird] + heading.y[bird] + side) % side
  }
}

test('400 birds on a 150x150 torus gather into flocks, and reach the pinned hash', async () => {
  const sim = await createSimulation(flocking, { seed: 1 })
  const { width, height, wrap } = sim.world.grid
  expect([sim.world.query(Heading).length, width, height, wrap]).toEqual([400, 150, 150, true])
  // Spread evenly, a bird has 399 * pi * 15^2 / 150^2 others in range.
  expect(sim.metrics().flockmates).toBeCloseTo(12.5, -0.3)
  sim.step(100)
  expect(sim.metrics().flockmates).toBeGreaterThan(30)
  expect(sim.hash()).toBe(PINNED.flocking.hash)
})

test('birds fly as they would if every pair were measured at every turn', async () => {
  const plain = defineWorld({ ...flocking, systems: [system('fly', flyPlainly)] })
  const sims = await Promise.all([flocking, plain].map(world => createSimulation(world, { params: { agents: 100 } })))
  for (const sim of sims) sim.step(25)
  const [ours, theirs] = sims.map(({ world }) =>
    [Position, Heading].flatMap(part => Object.values(world.columns(part)).flatMap(column => [...column])),
  )
  expect(Math.max(...ours.map((value, at) => Math.abs(value - theirs[at])))).toBeLessThan(1e-3)
})

test('birds that ignore each other fly straight and stay scattered', async () => {
  const sim = await createSimulation(flocking, { params: { cohere: 0, separate: 0, match: 0 } })
  const before = sim.metrics()
  sim.step(50)
  expect(sim.metrics().alignment).toBeCloseTo(before.alignment, 5)
  expect(sim.metrics().flockmates).toBeLessThan(14)
})

test('matching alone brings all birds to one heading', async () => {
  const sim = await createSimulation(flocking, { params: { agents: 50, cohere: 0, match: 0.5 } })
  sim.step(200)
  expect(sim.metrics().alignment).toBeGreaterThan(0.99)
})

test('a restored flock has the same future, with a parameter changed in flight', async () => {
  const sim = await createSimulation(flocking, { params: { agents: 60 } })
  sim.input({ type: 'param', name: 'range', value: 6 })
  sim.step(10)
  const copy = await restoreSimulation(flocking, sim.snapshot())
  for (const each of [sim, copy]) each.step(20)
  expect(copy.hash()).toBe(sim.hash())
})

test.each(['cohere', 'separate', 'match'])(
  '%s may be up to 1000 either way, where no heading overflows',
  async name => {
    const flock = (weight: number) =>
      createSimulation(flocking, { params: { agents: 30, separation: 15, [name]: weight } })
    for (const weight of [-1000, 1000]) {
      const sim = await flock(weight)
      sim.step(5)
      for (const bird of sim.world.query(Heading))
        expect(Math.hypot(...Object.values(sim.world.get(bird, Heading)))).toBeCloseTo(1, 5)
      await expect(flock(weight * 1.001)).rejects.toThrow(new RegExp(`${name}.*1000`))
    }
  },
)
