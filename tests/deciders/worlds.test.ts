import { createSimulation, type WorldDefinition } from 'tickworld'
import { asker, driveMinds, type ModelCall } from 'tickworld/mind'
import { memoryStore, record, replay } from 'tickworld/runs'
import { chat, snake, workshop } from 'tickworld/worlds'
import { expect, test } from 'vitest'
import { estimate } from '../../src/mind/estimate.ts'
import { ROUTE_DEFAULTS } from '../../src/mind/model.ts'
import { Runner } from '../../src/runner/runner.ts'
import { chanceOf, sample } from '../minds/mock-model.ts'
import type { Loose } from '../support/events.ts'
import { doing, hosting, NOTHING, officeWorld, strictFaults } from './support.ts'

/** Records a run in which a model makes valid replies at random, and answers in prose to a tenth of its questions. */
async function recorded(world: WorldDefinition, ticks: number, inputs: Record<number, Loose> = {}) {
  const calls: ModelCall[] = []
  async function complete(call: ModelCall) {
    calls.push(call)
    const { text } = call.messages[0]
    return { text: chanceOf(text) < 0.1 ? 'Let me think.' : JSON.stringify(sample(call.schema, text)) }
  }
  const store = memoryStore()
  const recording = await record(world, store, { ticks })
  const route = { ...ROUTE_DEFAULTS, model: { name: 'dice', complete } }
  driveMinds(recording, asker({ route, tasks: {}, prompts: {}, retries: 0 }))
  recording.simulation.onTick(({ tick }) => inputs[tick] && recording.submit(inputs[tick]))
  await recording.run()
  const metrics = recording.simulation.metrics()
  await recording.close()
  return { calls, store, metrics }
}

test.each([
  [snake, 60],
  [workshop, 80],
  [chat, 200],
] as [WorldDefinition, number][])(
  '$name survives a model that answers at random, and replays with none',
  async (world, ticks) => {
    const { store, metrics, calls } = await recorded(world, ticks)
    expect([metrics.modelCalls, metrics.fallbacks > 0, metrics.thoughts > 3 * metrics.fallbacks]).toEqual([
      calls.length,
      true,
      true,
    ])
    expect((await replay(world, store)).verified).toBe(true)
  },
)

test("no prompt or schema holds a hidden row or another's message, until the actor is told", async () => {
  const send = (actor: string, to: string, text: string) => ({
    type: 'act',
    actor,
    action: 'send',
    input: { to, text },
  })
  const world = officeWorld({ actors: { ann: { every: 2, actions: ['movement', 'refund', 'look_up'] } } })
  const { calls } = await recorded(world, 60, {
    3: send('max', 'bob', 'the code is quokka'),
    20: send('max', 'ann', 'ask about zanzibar'),
  })
  const texts = calls.map(({ messages, schema }) => JSON.stringify([messages, schema]))
  const told = texts.findIndex(text => text.includes('ask about zanzibar'))
  expect([told > 3, texts[0].includes('a broken kettle')]).toEqual([true, true])
  expect([texts.slice(0, told).join().includes('zanzibar'), /quokka|zanzibar account/.test(texts.join())]).toEqual([
    false,
    false,
  ])
})

test('the longest message, in any script, does not stop a run whose model has a small context', async () => {
  const inputs = { 2: { type: 'act', actor: 'max', action: 'send', input: { to: 'ann', text: '語'.repeat(4000) } } }
  const { calls } = await recorded(officeWorld({ actors: { ann: { every: 2 } } }), 20, inputs)
  expect(calls.some(({ messages }) => messages[0].text.includes('語語'))).toBe(true)
})

test('a model that reads its bearings steers a snake to food, since it sees the board as it is', async () => {
  const { step, sim, asked } = hosting(
    await createSimulation(snake as WorldDefinition, { params: { bots: 1 } }),
    ({ observation }) => {
      const line = observation.find((text: string) => text.startsWith('bearings: '))
      if (!line) return doing({ action: 'respawn' })
      const { clear, food } = JSON.parse(line.slice(10))
      return doing({
        action: 'move',
        input: { direction: clear.find((way: string) => food.includes(way)) ?? clear[0] ?? 'north' },
      })
    },
  )
  step(80)
  expect([sim.metrics(), asked.length]).toMatchObject([{ deaths: 0, fallbacks: 0 }, 79])
  expect(sim.metrics().eaten).toBeGreaterThan(6)
})

test('an estimate counts the calls that a model would be asked, while the script steers', async () => {
  const sim = await createSimulation(snake as WorldDefinition, { params: { bots: 1 } })
  const route = { ...ROUTE_DEFAULTS, model: { name: 'none', complete: () => Promise.reject(new Error('called')) } }
  const { calls } = await estimate(new Runner(sim), { route, tasks: {}, prompts: {}, retries: 0 }, { ticks: 40 })
  expect([calls, sim.metrics().eaten > 2]).toEqual([39, true])
})

test('a workshop whose model always fails gets its work done by the machines, with few calls', async () => {
  const { step, sim, asked } = hosting(await createSimulation(workshop as WorldDefinition), () => new Error('down'))
  step(250)
  expect(sim.metrics().finished).toBeGreaterThan(15)
  expect(asked.length).toBeLessThan(6 * 11)
  expect(asked.flatMap(({ schema }) => strictFaults(schema))).toEqual([])
})

test('a modelled foreman gets a machine mended by asking for it, and is asked only when there is news', async () => {
  const sim = await createSimulation(workshop as WorldDefinition, { params: { minds: 'foreman', approvalAbove: 1000 } })
  const { step, asked, law } = hosting(sim, ({ happened }) => {
    const [, machine] = /the (\w+) is broken/.exec(happened.join()) ?? []
    return machine
      ? doing({
          action: 'request',
          input: { to: 'mechanic-1', action: 'repair', input: JSON.stringify({ machine }), ticks: null },
        })
      : NOTHING
  })
  step(500)
  expect([law.status('mechanic-1').stats.repairs > 0, sim.metrics().fallbacks, asked.length < 20]).toEqual([
    true,
    0,
    true,
  ])
})

test('users in a chat who always answer still post only once in each rest, and know the topic', async () => {
  const { step, sim, asked } = hosting(await createSimulation(chat as WorldDefinition), () =>
    doing({ action: 'post', input: { text: 'And you?' } }),
  )
  step(100)
  expect(sim.metrics()).toMatchObject({ posted: 20, relayed: 20 })
  expect(asked.at(-1)?.view.observation.join()).toContain('host:topic')
})
