import { createSimulation, restoreSimulation, type WorldEvent } from 'tickworld'
import { causesOf, ledger, memoryStore, record, replay } from 'tickworld/runs'
import { checkWorld } from 'tickworld/testing'
import { expect, test } from 'vitest'
import { Job } from '../../worlds/workshop/floor.ts'
import workshop from '../../worlds/workshop/index.ts'
import { dataOf, keptEvents } from '../support/events.ts'
import { PINNED } from './pinned.ts'

async function watch(params = {}) {
  const sim = await createSimulation(workshop, { params })
  const events = keptEvents(sim)
  const of = (type: string) => dataOf(events, type)
  return { sim, of, attempts: (name: string) => of('action').filter(({ action }) => action === name) }
}

test('the crew keeps up with the orders, no room overfills, and the run reaches its pinned hash', async () => {
  const { sim, of } = await watch()
  const { graph, law } = sim.world
  let overfull = 0
  sim.onTick(() => {
    overfull += graph.places.filter(place => graph.occupants(place).length > graph.capacity(place)).length
  })
  sim.step(2000)
  const { finished, turnedAway, breakdowns, broken } = sim.metrics()
  const total = (stat: string) => law.actors().reduce((sum, actor) => sum + law.status(actor).stats[stat], 0)
  expect([overfull, turnedAway]).toEqual([0, 0])
  expect(finished).toBeGreaterThan(170)
  expect(breakdowns).toBeGreaterThan(8)
  expect([total('jobs'), total('repairs')]).toEqual([finished, breakdowns - broken])
  expect(of('action').filter(({ outcome }) => outcome.status === 'refused').length).toBeLessThan(
    of('action').length / 50,
  )
  expect(sim.hash()).toBe(PINNED.workshop.hash)
})

test('with no mechanic every machine ends up broken, and the backlog fills to its bound', async () => {
  const { sim } = await watch({ mechanics: 0, breakdownRate: 0.05 })
  sim.step(600)
  expect(sim.metrics()).toMatchObject({ broken: 3, backlog: 20 })
  sim.input({ type: 'join', name: 'Mo', profile: { trade: 'mechanic' }, scripted: true })
  sim.input({ type: 'param', name: 'breakdownRate', value: 0 })
  sim.step(400)
  expect(sim.metrics().broken).toBe(0)
})

test('only costly parts are held, the foreman rejects them once money is short, and the budget holds', async () => {
  const { sim, of, attempts } = await watch({ budget: 1500, breakdownRate: 0.01 })
  sim.step(2000)
  const held = attempts('buy_part').filter(({ outcome }) => outcome.status === 'held')
  expect(new Set(held.map(({ input }) => input.machine))).toEqual(new Set(['press']))
  expect(of('approved').length * of('rejected').length).toBeGreaterThan(0)
  expect(of('approved').length + of('rejected').length).toBe(held.length)
  expect(sim.metrics().spent).toBeGreaterThan(1400)
  expect(sim.metrics().spent).toBeLessThanOrEqual(1500)
  expect(of('escalated').length).toBeGreaterThan(0)
})

test('work goes on after the money is gone, and the state does not grow', async () => {
  const sim = await createSimulation(workshop, { params: { budget: 300 } })
  sim.step(1500)
  const [before, size] = [sim.metrics(), sim.snapshot().length]
  sim.step(2500)
  expect(sim.metrics().spent).toBe(before.spent)
  expect(sim.metrics().finished - before.finished).toBeGreaterThan(225)
  expect(sim.snapshot().length).toBeLessThan(size * 1.2)
})

test('a joiner is an apprentice, who cannot see or claim work on the press, but can finish another job', async () => {
  const { sim, attempts } = await watch({ machinists: 0, apprentices: 0, breakdownRate: 0, orderRate: 1 })
  const { world } = sim
  sim.input({ type: 'join', name: 'Jo' })
  sim.step(20)
  const jobs = Array.from(world.query(Job), id => world.get(id, Job))
  const [press, lathe] = ['press', 'lathe'].map(name => jobs.find(({ machine }) => machine === name)?.id as number)
  expect(world.law.observe('Jo').backlog).toMatchObject(jobs.filter(({ machine }) => machine !== 'press'))
  for (const job of [press, lathe]) sim.input({ type: 'act', actor: 'Jo', action: 'claim', input: { job } })
  sim.input({ type: 'act', actor: 'Jo', action: 'go_to', input: { place: 'lathe' } })
  sim.step(3)
  sim.input({ type: 'act', actor: 'Jo', action: 'work' })
  sim.step(20)
  expect(attempts('claim').map(({ outcome }) => outcome.rule ?? outcome.status)).toEqual(['press-safety', 'done'])
  expect(world.law.status('Jo')).toMatchObject({ role: 'apprentice', stats: { jobs: 1 } })
})

test('a recording replays, and traces a repair back to its breakdown', async () => {
  const store = memoryStore()
  const recording = await record(workshop, store, { ticks: 400 })
  await recording.run()
  await recording.close()
  expect((await replay(workshop, store)).verified).toBe(true)
  const repairs: WorldEvent[] = []
  for await (const event of ledger(store)) if (event.type === 'behaviour.accepted') repairs.push(event)
  expect((await causesOf(store, repairs[0].id)).at(-1)?.type).toBe('breakdown')
})

test('a snapshot taken while a part is on hold goes on the same', async () => {
  const sim = await createSimulation(workshop, { params: { approvalAbove: 0 } })
  while (sim.world.law.holds().length === 0 && sim.tick < 2000) sim.step()
  expect(sim.world.law.holds()).toHaveLength(1)
  const copy = await restoreSimulation(workshop, sim.snapshot())
  for (const each of [sim, copy]) each.step(200)
  expect(copy.hash()).toBe(sim.hash())
})

test('it passes the check', async () => {
  expect((await checkWorld(workshop, { ticks: 150, capacity: 500 })).problems).toEqual([])
})
