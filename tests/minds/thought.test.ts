import {
  createSimulation,
  defineWorld,
  law,
  resource,
  restoreSimulation,
  system,
  type WorldDefinition,
} from 'tickworld'
import {
  ByRule,
  isThinking,
  remember,
  think,
  thinking,
  thought,
  thoughtInputs,
  thoughtMetrics,
} from 'tickworld/systems'
import { expect, test } from 'vitest'
import * as z from 'zod'
import { unanswered } from '../../systems/thought/requests.ts'
import { eventsOf } from '../support/events.ts'

const Orders = resource('Orders', { all: [] as string[] })

const order = thought<{ menu: string[] }, { dish: string }>('order', {
  description: 'Picks a dish.',
  prompt: 'Pick from {{menu}}, given {{ memories }}',
  placeholders: { menu: 'The dishes' },
  ticks: 3,
  reply: ({ view }) => z.object({ dish: z.enum(view.menu) }),
  rule: () => ({ dish: 'soup' }),
  apply(world, { actor, memories }, { dish }) {
    world.resource(Orders).all.push(`${actor.name} ${dish} ${memories.map(({ text }) => text)} at ${world.tick}`)
    if (dish === 'fugu') throw new Error('the cook refuses')
  },
})

const diner = defineWorld({
  name: 'diner',
  law: law({ actions: [], roles: { guest: { budget: { modelSpend: 1 } } } }),
  systems: [
    system('hunger', world => {
      for (const actor of world.law.actors())
        if (!isThinking(world, actor, order))
          think(world, actor, order, { menu: ['soup', 'pie', 'fugu'] }, { query: 'pie', count: 1 })
    }),
    thinking([order]),
  ],
  inputs: thoughtInputs,
  metrics: thoughtMetrics,
  setup(world) {
    const { id } = world.law.admit({ name: 'ann' })
    for (const text of ['cake', 'pie', 'tart']) remember(world, id, { text })
    world.law.admit({ name: 'bob' }, ByRule(['order']))
  },
}) as WorldDefinition

async function seated(model = {}) {
  const sim = await createSimulation(diner)
  const of = eventsOf(sim)
  sim.input({ type: 'model', thoughts: 'all', ...model })
  sim.step()
  const answer = (rest: object) =>
    sim.input({ type: 'answer', actor: 'ann', request: 1, kind: 'order', calls: 1, ...rest })
  return { sim, of, answer, orders: () => sim.world.resource(Orders).all.filter(line => line.startsWith('ann')) }
}

test('with no model, the rule answers when the thought is due', async () => {
  const sim = await createSimulation(diner)
  sim.step(4)
  expect(sim.world.resource(Orders).all).toEqual(['ann soup pie at 4', 'bob soup  at 4'])
  expect([sim.metrics(), unanswered(sim.world)]).toEqual([{ thoughts: 2, modelCalls: 0, fallbacks: 0 }, []])
})

test('an early reply applies when it is due, a late one when it comes, and only model-driven actors ask', async () => {
  const [early, late] = [await seated(), await seated()]
  expect(unanswered(early.sim.world)).toMatchObject([{ actor: { name: 'ann' }, request: { id: 1, due: 4 } }])
  early.answer({ reply: { dish: 'pie' } })
  early.sim.step(3)
  late.sim.step(10)
  late.answer({ reply: { dish: 'pie' } })
  late.sim.step()
  expect([early.orders(), late.orders()]).toEqual([['ann pie pie at 4'], ['ann pie pie at 12']])
  const decided = early.of('thought.decided')[0]
  expect(decided).toMatchObject({ by: 'model', memories: [2] })
  expect(decided.causes).toEqual([early.of('thought.asked')[0].id, early.of('thought.answered')[0].id])
})

test.each([
  [{ failure: 'the server was silent' }, 'the server was silent'],
  [{ reply: { dish: 'cheese' } }, 'the reply does not fit, at dish'],
  [{ reply: 'Error: rate limit' }, 'the reply does not fit, at the top'],
  [{ reply: { dish: 'fugu' } }, 'the reply could not be applied: the cook refuses'],
])('%j costs one decision, and is counted', async (given, reason) => {
  const { sim, of, answer, orders } = await seated()
  answer({ ...given, calls: 2 })
  sim.step(3)
  expect([orders(), sim.metrics()]).toEqual([['ann soup pie at 4'], { thoughts: 2, modelCalls: 2, fallbacks: 1 }])
  expect(of('thought.decided').filter(({ actor }) => actor === 'ann')).toMatchObject([{ by: 'fallback', reason }])
})

test('a second answer to one request changes only the counts', async () => {
  const { sim, answer, orders } = await seated()
  answer({ reply: { dish: 'pie' } })
  answer({ reply: { dish: 'soup' } })
  sim.step(3)
  expect([orders(), sim.metrics().modelCalls]).toEqual([['ann pie pie at 4'], 2])
})

test('a restored run has the same requests open, and none that was answered', async () => {
  const { sim, answer } = await seated()
  expect(unanswered((await restoreSimulation(diner, sim.snapshot())).world)).toEqual(unanswered(sim.world))
  answer({ reply: { dish: 'pie' } })
  sim.step()
  expect(unanswered((await restoreSimulation(diner, sim.snapshot())).world)).toEqual([])
})

test('when the model is turned off, open requests go to the rules, and are no fallbacks', async () => {
  const { sim, orders } = await seated()
  sim.input({ type: 'model', thoughts: [] })
  sim.step(3)
  expect([orders(), sim.metrics().fallbacks]).toEqual([['ann soup pie at 4'], 0])
})

test('an actor that has spent its budget thinks by rule', async () => {
  const { sim, answer, orders } = await seated()
  answer({ reply: { dish: 'pie' }, spend: 1.5 })
  sim.step(7)
  expect([orders()[1], sim.world.law.spent('ann').modelSpend]).toEqual(['ann soup pie at 8', 1.5])
})

test('with embeddings the host chooses from the whole stream, and its choice is what counts', async () => {
  const { sim, answer, orders } = await seated({ embeddings: true })
  expect(unanswered(sim.world)[0].request.memories).toHaveLength(3)
  answer({ reply: { dish: 'pie' }, recalled: [1] })
  sim.step(3)
  expect(orders()).toEqual(['ann pie cake at 4'])
})

test('a misspelt placeholder, or a thought that is not listed, is an error with the nearest name', async () => {
  expect(() => thought('order', { ...order, prompt: '{{mneu}}' })).toThrow(/mneu.*menu/)
  const [hunger] = diner.systems as never[]
  const sim = await createSimulation({ ...diner, systems: [hunger, thinking([{ ...order, name: 'orders' }])] })
  expect(() => sim.step()).toThrow(/"order".*orders/)
})
