import fc from 'fast-check'
import { createSimulation, Position, type WorldView } from 'tickworld'
import { checkWorld } from 'tickworld/testing'
import { heatbugs } from 'tickworld/worlds'
import { expect, test } from 'vitest'
import { Bug, Heat } from '../../worlds/heatbugs/index.ts'
import { PINNED } from '../worlds/pinned.ts'

const { abs, floor, fround, max, min } = Math

function copyOf(world: WorldView) {
  const bugs = Array.from(world.query(Bug), id => ({ ...world.get(id, Position), ...world.get(id, Bug) }))
  return { heat: Float32Array.from(world.layer(Heat)), bugs }
}

/** One tick in plain TypeScript. `fround` rounds where the kernel's `f32` does. */
function plainTick(state: ReturnType<typeof copyOf>, world: WorldView, { size, diffusion, cooling }) {
  for (const { x, y, output } of state.bugs) state.heat[floor(y) * size + floor(x)] += output

  const [own, beside] = [(1 - cooling) * (1 - diffusion), ((1 - cooling) * diffusion) / 4].map(fround)
  const inside = (value: number) => min(max(value, 0), size - 1)
  const at = (x: number, y: number) => state.heat[inside(y) * size + inside(x)]
  state.heat = state.heat.map((heat, cell) => {
    const [x, y] = [cell % size, floor(cell / size)]
    const around = fround(fround(at(x - 1, y) + at(x + 1, y)) + fround(at(x, y - 1) + at(x, y + 1)))
    return fround(own * heat) + fround(beside * around)
  })

  for (const bug of state.bugs) {
    const { x, y } = bug
    const option = (dx: number, dy: number) => ({
      x: x + dx,
      y: y + dy,
      discomfort: abs(fround(at(floor(x + dx), floor(y + dy)) - bug.ideal)),
    })
    const open = [-1, 0, 1]
      .flatMap(dy => [-1, 0, 1].map(dx => option(dx, dy)))
      .filter(cell => !world.grid.isWall(floor(cell.x), floor(cell.y)))
    Object.assign(bug, [option(0, 0), ...open].sort((a, b) => a.discomfort - b.discomfort)[0])
  }
}

test('the kernel agrees with plain TypeScript, bit for bit', async () => {
  const share = fc.integer({ min: 0, max: 100 }).map(percent => percent / 100)
  const [agents, size] = [fc.integer({ min: 1, max: 40 }), fc.integer({ min: 1, max: 19 })]
  const property = fc.asyncProperty(
    fc.nat(),
    fc.record({ agents, size, diffusion: share, cooling: share }),
    async (seed, params) => {
      const simulation = await createSimulation(heatbugs, { seed, params })
      const expected = copyOf(simulation.world)
      simulation.step(20)
      for (let tick = 0; tick < 20; tick++) plainTick(expected, simulation.world, params)
      expect(copyOf(simulation.world)).toEqual(expected)
      simulation.dispose()
    },
  )
  await fc.assert(property, { seed: 1, numRuns: 60 })
})

test('with no cooling, the room keeps all the heat that the bugs gave off', async () => {
  const simulation = await createSimulation(heatbugs, { params: { agents: 50, size: 21, cooling: 0 } })
  simulation.step(100)
  const given = copyOf(simulation.world).bugs.reduce((total, { output }) => total + 100 * output, 0)
  expect(simulation.metrics().heat / given).toBeCloseTo(1, 4)
})

test.each([-40, 1e6, 1e30])('a bug that is spawned outside the room, at %d, is left alone', async far => {
  const simulation = await createSimulation(heatbugs, { params: { agents: 1, size: 8, cooling: 0 }, capacity: 3 })
  const [{ output }] = copyOf(simulation.world).bugs
  for (const at of [
    { x: far, y: 6 },
    { x: 6, y: far },
  ])
    simulation.input({ type: 'spawn', components: { Position: at, Bug: { ideal: 10, output: 5 } } })
  simulation.step(10)
  expect(simulation.world.query(Bug)).toHaveLength(3)
  expect(simulation.metrics().heat).toBeCloseTo(10 * output, 3)
})

test('bugs find the warmth that they like, and the run has a pinned hash', async () => {
  const simulation = await createSimulation(heatbugs, { params: { agents: 300, size: 64 } })
  simulation.step(1)
  const cold = simulation.metrics().discomfort
  simulation.step(299)
  expect(simulation.metrics().discomfort).toBeLessThan(cold / 4)
  expect(simulation.hash()).toBe(PINNED.heatbugs.hash)
})

test('it replays and restores', async () => {
  expect((await checkWorld(heatbugs, { params: { agents: 50, size: 16 }, ticks: 20 })).problems).toEqual([])
})
