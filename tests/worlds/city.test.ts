import { readFileSync } from 'node:fs'
import { createSimulation, type Point, Position } from 'tickworld'
import { parseAscii, parseMap } from 'tickworld/formats'
import { Arrivals, Citizen, pathfinder, routeOf, sight, Walker, walkStatus } from 'tickworld/systems'
import { checkWorld } from 'tickworld/testing'
import { expect, test } from 'vitest'
import city from '../../worlds/city/index.ts'
import { Rumour } from '../../worlds/city/rumour.ts'
import { corpusFile } from '../support/corpus.ts'
import { PINNED } from './pinned.ts'

const apart = (a: Point, b: Point) => Math.hypot(a.x - b.x, a.y - b.y)

test('a small city gets about, keeps out of walls, and reaches its pinned hash', async () => {
  const sim = await createSimulation(city, { params: { agents: 3000 } })
  sim.step(1000)
  const { arrivals, stuck, inWalls, informed } = sim.metrics()
  expect(inWalls).toBe(0)
  expect(stuck).toBeLessThan(30)
  expect(arrivals).toBeGreaterThan(1.5 * 3000)
  expect(informed).toBeGreaterThan(1500)
  expect(sim.work()).toMatchObject({ bodies: 3_000_000, windows: 3_000_000 })
  expect(sim.hash()).toBe(PINNED.city.hash)
})

test('the street plan has about eight open cells an agent, all connected', async () => {
  const { world } = await createSimulation(city, { params: { agents: 5000 } })
  const { width, height } = world.grid
  const cells = Array.from({ length: width * height }, (_, at) => ({ x: at % width, y: Math.floor(at / width) }))
  const open = cells.filter(({ x, y }) => !world.grid.isWall(x, y))
  expect(Math.abs(open.length / 5000 - 8)).toBeLessThan(1)
  expect(open.filter(cell => !pathfinder(world).reachable(open[0], cell))).toEqual([])
})

test('a citizen keeps a goal 32 to 128 cells off until it arrives, and waits at most 40 ticks', async () => {
  const sim = await createSimulation(city, { params: { agents: 2000 } })
  const { world } = sim
  const watched = world.query(Citizen).filter(id => id % 20 === 0)
  const goals = new Map<number, Point>()
  const arrivedAt = new Map<number, number>()
  let arrivals = 0
  for (let tick = 0; tick < 700; tick++) {
    sim.step()
    const arrived = new Set(
      world.events(Arrivals).flatMap(({ data }) => Array.from(data.entity, to => world.resolve(to))),
    )
    for (const id of watched) {
      const { goal } = world.get(id, Walker)
      const middle = { x: (goal % world.grid.width) + 0.5, y: Math.floor(goal / world.grid.width) + 0.5 }
      const here = world.get(id, Position)
      if (arrived.has(id)) {
        expect(apart(here, goals.get(id) as Point)).toBeLessThan(1)
        goals.delete(id)
        arrivedAt.set(id, tick)
        arrivals++
      }
      if (walkStatus(world, id) === 'arrived') expect(tick - (arrivedAt.get(id) as number)).toBeLessThan(40)
      else if (goals.has(id)) expect(middle).toEqual(goals.get(id))
      else {
        expect(Math.abs(apart(here, middle) - 80)).toBeLessThanOrEqual(48)
        goals.set(id, middle)
      }
    }
  }
  expect(arrivals).toBeGreaterThan(80)
})

test('the rumour passes to exactly those within 2 cells of someone who knew, and in their sight', async () => {
  const sim = await createSimulation(city, { params: { agents: 300 } })
  const { world } = sim
  const citizens = Array.from(world.query(Citizen))
  const { informed } = world.columns(Rumour)
  for (let tick = 0; tick < 120; tick++) {
    const knew = citizens.filter(id => informed[id])
    sim.step()
    const at = citizens.map(id => world.get(id, Position))
    const hears = (id: number) =>
      knew.some(from => from === id || (apart(at[from - 1], at[id - 1]) <= 2 && sight(world).sees(id, from)))
    expect(citizens.filter(id => informed[id])).toEqual(citizens.filter(hears))
  }
  expect(sim.metrics().informed).toBeGreaterThan(20)
})

test('citizens who cannot get anywhere count as stuck, and one under a new wall as in it', async () => {
  const sim = await createSimulation(city, { params: { agents: 2 }, assets: { map: parseAscii(['..']) } })
  sim.step(199)
  expect(sim.metrics().stuck).toBe(0)
  for (const x of [0, 1]) sim.input({ type: 'wall', x, y: 0, solid: true })
  sim.step()
  expect(sim.metrics()).toMatchObject({ stuck: 2, inWalls: 2 })
})

test('a map too small for the crowd is an error that says what fits', async () => {
  await expect(createSimulation(city, { assets: { map: parseAscii(['...']) } })).rejects.toThrow('room for 3 agents')
})

test('it reruns and restores exactly', async () => {
  expect((await checkWorld(city, { params: { agents: 500 }, ticks: 120 })).problems).toEqual([])
})

test('on Berlin, all 100,000 have a path by tick 100', { timeout: 120_000 }, async context => {
  const map = parseMap(readFileSync(corpusFile(context, 'movingai/Berlin_0_1024.map'), 'utf8'))
  const sim = await createSimulation(city, { assets: { map } })
  const waiting = new Set(sim.world.query(Citizen))
  for (let tick = 10; tick <= 100; tick += 10) {
    sim.step(10)
    for (const id of waiting) if (routeOf(sim.world, id).length > 0) waiting.delete(id)
  }
  expect(waiting.size).toBe(0)
  expect(sim.metrics().inWalls).toBe(0)
})
