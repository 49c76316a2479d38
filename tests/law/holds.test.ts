import { LawEvents, type Policy } from 'tickworld'
import { builtInActions } from 'tickworld/systems'
import { expect, test } from 'vitest'
import { refund, shop } from './support.ts'

const big: Policy = {
  name: 'big',
  on: 'refund',
  when: 'input.amount > 100',
  effect: 'hold',
  to: 'boss',
  timeout: '10m',
}
const roles = { agent: { write: 'all' }, boss: { write: ['refund'] }, auditor: {} } as const
const staff = { ann: 'agent', al: 'agent', bea: 'boss', bo: 'boss', aud: 'auditor' }

async function holding(settings = {}) {
  const world = await shop({ roles, policies: [big], ...settings }, staff)
  return { ...world, held: world.act('ann', 'refund', { amount: 500 }) }
}
const hold = { hold: 'hold-1' }

test('a held action waits, and is done as its requester once the right role approves', async () => {
  const { held, cash, restored } = await holding()
  expect(held).toMatchObject({ status: 'held', step: 'policy', rule: 'big', hold: 'hold-1' })
  expect(cash()).toBe(10_000)
  const { act, law, lastEnding } = await restored()
  expect(['ann', 'al', 'bea', 'aud'].map(name => law.observe(name).holds.length)).toEqual([1, 0, 1, 0])
  expect(act('bea', 'approve', hold).result).toEqual({ hold: 'hold-1', status: 'done' })
  expect(lastEnding('ann')).toMatchObject({ of: held.id, status: 'done', result: { cash: 9500 } })
  expect([law.spent('ann'), law.spent('bea')]).toMatchObject([
    { calls: 1, money: 500 },
    { calls: 1, money: 0 },
  ])
  expect(act('bo', 'approve', hold)).toMatchObject({ status: 'refused' })
})

test('the approved action names both the request and the approval as its causes', async () => {
  const { held, act, sim } = await holding()
  const approval = act('bea', 'approve', hold)
  const [approved] = sim.world.events(LawEvents.approved)
  expect(approved.causes).toEqual([approval.id])
  expect(sim.world.events(LawEvents.action)[1].causes).toEqual([held.id, approved.id])
})

test.each(['approve', 'reject'])('the wrong role, and the requester, may not %s', async decide => {
  const { act, send, law } = await holding()
  for (const who of ['al', 'aud', 'ann']) expect(act(who, decide, hold).step).toBe('permission')
  send({ type: 'role', actor: 'ann', role: 'boss' })
  expect(act('ann', decide, hold)).toMatchObject({ step: 'permission', reason: 'nobody decides their own request' })
  expect(law.holds()).toHaveLength(1)
})

test('a hold under two policies expires with the sooner of them', async () => {
  const { sim, law, lastEnding } = await holding({ policies: [big, { ...big, name: 'hasty', timeout: '3m' }] })
  sim.step(1)
  expect(law.holds()).toHaveLength(1)
  sim.step(3)
  expect([lastEnding('ann')?.status, law.holds()]).toEqual(['expired', []])
})

test("an approval does not lift the limits of the requester's role, as it is by then", async () => {
  const junior = { write: 'all', limits: { refund: { amount: { max: 200 } } } }
  const { send, act, lastEnding, cash } = await holding({ roles: { ...roles, junior } })
  send({ type: 'role', actor: 'ann', role: 'junior' })
  act('bea', 'approve', hold)
  expect(lastEnding('ann')).toMatchObject({ status: 'refused', reason: expect.stringContaining('at most 200') })
  expect(cash()).toBe(10_000)
})

test('a rejection tells the requester why', async () => {
  const { act, lastEnding, cash, law } = await holding()
  act('bea', 'reject', { ...hold, reason: 'too much' })
  expect(lastEnding('ann')).toMatchObject({ status: 'rejected', reason: 'bea rejected it: too much' })
  expect([cash(), law.holds()]).toEqual([10_000, []])
})

test('a hold expires in world time', async () => {
  const { act, sim, lastEnding, law, held } = await holding()
  sim.step(9)
  expect(law.holds()).toHaveLength(1)
  sim.step()
  expect(lastEnding('ann')).toMatchObject({ status: 'expired', tick: 11 })
  expect(sim.world.events(LawEvents.ended)[0].causes).toEqual([held.id])
  expect(act('bea', 'approve', hold).reason).toBe('there is no open hold "hold-1"')
})

test('a hold whose time falls between two ticks cannot be approved in the second', async () => {
  const { act } = await holding({ policies: [{ ...big, timeout: 30 }] })
  expect(act('bea', 'approve', hold).status).toBe('refused')
})

test.each([
  ['a new policy', { type: 'policy', name: 'freeze', on: 'refund', effect: 'block' }, /freeze/],
  ['a lost permission', { type: 'role', actor: 'ann', role: 'auditor' }, /may not refund/],
  ['a spent budget', { type: 'charge', actor: 'al', money: 600 }, /budget for money/],
])('an approval is checked again, and meets %s', async (_what, change, reason) => {
  const { act, send, lastEnding, cash } = await holding({ budget: { money: 1000 } })
  send(change)
  expect(act('bea', 'approve', hold).result).toMatchObject({ status: 'refused' })
  expect(lastEnding('ann')).toMatchObject({ status: 'refused', reason: expect.stringMatching(reason) })
  expect(cash()).toBe(10_000)
})

test('two policies need both their roles', async () => {
  const { act, cash } = await holding({ policies: [big, { ...big, name: 'audit', to: 'auditor' }] })
  expect(act('bea', 'approve', hold).result).toMatchObject({ status: 'held' })
  expect(act('bo', 'approve', hold)).toMatchObject({ step: 'permission', reason: 'only role auditor decides hold-1' })
  expect(cash()).toBe(10_000)
  act('aud', 'approve', hold)
  expect(cash()).toBe(9500)
})

test('each sees what it asked for and what it may decide, soonest to expire first', async () => {
  const audit = { ...big, name: 'audit', when: 'input.amount > 600', to: 'auditor', timeout: '6m' }
  const { act, law } = await holding({ policies: [big, audit] })
  act('al', 'refund', { amount: 700 })
  act('bea', 'refund', { amount: 200 })
  const seen = () => ['ann', 'al', 'bea', 'aud'].map(name => law.holds(name).map(({ id }) => +id.slice(5)))
  expect(seen()).toEqual([[1], [2], [2, 1, 3], [2]])
  act('aud', 'approve', { hold: 'hold-2' })
  expect(seen()).toEqual([[1], [2], [2, 1, 3], []])
})

test('a policy that has come to match since holds the action again', async () => {
  const { act, send, cash, lastEnding, held } = await holding()
  send({ type: 'policy', name: 'audit', on: 'refund', effect: 'hold', to: 'auditor' })
  act('bea', 'approve', hold)
  expect(cash()).toBe(10_000)
  act('aud', 'approve', { hold: 'hold-2' })
  expect(lastEnding('ann')).toMatchObject({ of: held.id, status: 'done' })
})

test('an approved action that takes time reports its end under the id that the caller was given', async () => {
  const policies = [{ name: 'all', effect: 'hold', to: 'boss' } as const]
  const { act, sim, lastEnding } = await shop(
    { roles, policies, actions: [refund, ...builtInActions(['wait'])] },
    staff,
  )
  const { id } = act('ann', 'wait', { ticks: 3 })
  act('bea', 'approve', hold)
  expect(lastEnding('ann')).toBeUndefined()
  sim.step(2)
  expect(lastEnding('ann')).toMatchObject({ of: id, status: 'done' })
})

test('a hold goes with its requester, and does not pass to a namesake', async () => {
  const { act, send, law } = await holding()
  send({ type: 'leave', actor: 'ann' })
  send({ type: 'join', name: 'ann', role: 'agent' })
  expect([law.holds(), act('bea', 'approve', hold).status]).toEqual([[], 'refused'])
})

test('one actor has at most 100 holds', async () => {
  const { sim, law, act } = await holding()
  for (let count = 0; count < 150; count++)
    sim.input({ type: 'act', actor: 'ann', action: 'refund', input: { amount: 500 } })
  sim.step()
  expect(law.holds()).toHaveLength(100)
  expect(act('al', 'refund', { amount: 500 }).status).toBe('held')
})
