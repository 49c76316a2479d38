import { action, LawEvents } from 'tickworld'
import { builtInActions } from 'tickworld/systems'
import { expect, test } from 'vitest'
import { balance, refund, shop } from './support.ts'

const budgeted = (budget: object, more = {}) =>
  shop({ roles: { agent: { budget } }, ...more }, { ann: 'agent', al: 'agent' })

test('with 100 left, 101 is refused and 100 is not', async () => {
  const { act, law } = await budgeted({ money: 100 })
  expect(act('ann', 'refund', { amount: 101 })).toMatchObject({
    step: 'budget',
    rule: 'money',
    reason: 'it costs 101, but the budget for money has 100 left',
  })
  expect(act('ann', 'refund', { amount: 100 }).status).toBe('done')
  expect([law.status('ann').budget, law.status('al').budget.money?.left]).toEqual([
    { money: { used: 100, limit: 100, left: 0 } },
    100,
  ])
  expect(act('ann', 'balance').status).toBe('done')
})

test('small sums add up exactly', async () => {
  const { act } = await budgeted({ money: 0.3 })
  expect([0.1, 0.2, 0.01].map(amount => act('ann', 'refund', { amount }).status)).toEqual(['done', 'done', 'refused'])
})

test('every attempt is a call, only a write that commits is an action, and observing is free', async () => {
  const { act, law } = await budgeted(
    { calls: 5, actions: 1 },
    { actions: [refund, balance, ...builtInActions(['observe'])] },
  )
  const tries = [
    ['nothing'],
    ['refund', { crash: true }],
    ['balance'],
    ['observe'],
    ['refund'],
    ['refund'],
    ['balance'],
    ['observe'],
  ] as const
  expect(tries.map(([name, input]) => act('ann', name, input).rule)).toEqual([
    'actions',
    'refund',
    undefined,
    undefined,
    undefined,
    'actions',
    'calls',
    undefined,
  ])
  expect(law.spent('ann')).toMatchObject({ calls: 5, actions: 1 })
})

test('an actor with no calls left cannot open a hold', async () => {
  const { act, law } = await budgeted({ calls: 0 }, { policies: [{ name: 'p', effect: 'hold', to: 'agent' }] })
  expect([act('ann', 'refund').rule, law.holds()]).toEqual(['calls', []])
})

test('a shared budget binds all, on top of their own', async () => {
  const { act, restored } = await budgeted({ money: 80 }, { budget: { money: 100 } })
  act('ann', 'refund', { amount: 70 })
  expect((await restored()).act('al', 'refund', { amount: 31 }).reason).toBe(
    'it costs 31, but the shared budget for money has 30 left',
  )
})

test("an actor's own budget replaces its role's", async () => {
  const { act, send } = await budgeted({ money: 10 })
  send({ type: 'join', name: 'rich', budget: { money: 1000 } })
  expect(act('rich', 'refund', { amount: 500 }).status).toBe('done')
})

test('leaving and joining again refills nothing, even across a restore, and time away is not counted', async () => {
  const before = await budgeted({ money: 100, seconds: 6000 })
  before.send({ type: 'join', name: 'jo' })
  before.act('jo', 'refund', { amount: 70 })
  before.send({ type: 'leave', actor: 'jo' })
  before.sim.step(5)
  expect(before.sim.hashes()).toHaveProperty(['resource law.Leavers'])
  const { send, act, law, sim } = await before.restored()
  send({ type: 'join', name: 'jo' })
  expect(law.spent('jo')).toEqual({ calls: 1, actions: 1, money: 70, modelSpend: 0, seconds: 120 })
  expect(act('jo', 'refund', { amount: 31 })).toMatchObject({ step: 'budget', rule: 'money' })
  expect(sim.hashes()).not.toHaveProperty(['resource law.Leavers'])
  send({ type: 'leave', actor: 'jo' })
  send({ type: 'join', name: 'kit' })
  expect(law.spent('kit').money).toBe(0)
})

test('a warning comes once at 80% and once at 95%', async () => {
  const { act, law, sim } = await budgeted({ money: 100 })
  const warned = [79, 1, 10, 5, 5].map(
    amount => act('ann', 'refund', { amount }) && sim.world.events(LawEvents.warning).length,
  )
  expect(warned).toEqual([0, 1, 0, 1, 0])
  expect(law.observe('ann').alerts.map(({ text }) => text)).toEqual([
    '80 of 100 is used in the budget for money',
    '95 of 100 is used in the budget for money',
  ])
})

test('time runs from joining, with warnings', async () => {
  const { act, sim, law, send } = await budgeted({ seconds: 1200 })
  sim.step(19)
  expect(law.inbox('ann').alerts.map(({ tick }) => tick)).toEqual([16, 19])
  expect([act('ann', 'balance').status, act('ann', 'balance').rule]).toEqual(['done', 'seconds'])
  send({ type: 'join', name: 'late' })
  expect(act('late', 'balance').status).toBe('done')
})

test('model spend is charged after the fact, and once past the limit it stops the actor', async () => {
  const { act, send, law } = await budgeted({ modelSpend: 1 })
  send({ type: 'charge', actor: 'ann', modelSpend: 0.9 })
  expect(act('ann', 'balance').status).toBe('done')
  send({ type: 'charge', actor: 'ann', modelSpend: 0.2 })
  expect([act('ann', 'balance').rule, law.status('ann').budget.modelSpend]).toEqual([
    'modelSpend',
    { used: 1.1, limit: 1, left: 0 },
  ])
})

test.each([{ money: -5 }, { money: Number.NaN }, { money: undefined }, { mony: 5 }, 5, undefined])(
  'a cost of %j refuses the action',
  async price => {
    const buy = action('buy', { description: '', cost: () => price as never, handler() {} })
    const { act } = await budgeted({ money: 10 }, { actions: [buy] })
    expect(act('ann', 'buy').step).toBe('budget')
  },
)

test('an action cannot spend its money again through another', async () => {
  const bundle = action('bundle', {
    description: '',
    cost: { money: 60 },
    handler: (world, { actor }) => world.law.act(actor, 'refund', { amount: 60 }).status,
  })
  const { act } = await budgeted({ money: 100 }, { actions: [refund, bundle] })
  expect(act('ann', 'bundle').result).toBe('refused')
})
