import { action, law } from 'tickworld'
import { type Machine, requestActions } from 'tickworld/systems'
import { expect, test } from 'vitest'
import { sandbox } from '../support/worlds.ts'
import { actions, note, stage } from './support.ts'

const FIRST = { request: 'request-1' }

/** bob asks ann. */
async function asking(name: string, input = {}, settings = {}) {
  const box = await stage({}, settings)
  const outcome = box.does('bob', 'request', { to: 'ann', action: name, input, ticks: 10 })
  const replies = () => box.world.law.inbox('bob').alerts.flatMap(({ kind, data }) => (kind === 'reply' ? [data] : []))
  return { ...box, outcome, replies }
}

test('an accepted action is done as the one who accepts, once, and its result goes back', async () => {
  const { world, does, replies, attempts, ancestry } = await asking('note', { value: 7 })
  expect(world.law.observe('ann').requests).toMatchObject([{ id: 'request-1', from: 'bob', input: { value: 7 } }])
  expect(world.law.observe('bob').requested).toMatchObject([{ id: 'request-1', to: 'ann', accepted: false }])
  does('ann', 'accept', FIRST)
  expect(does('ann', 'accept', FIRST).status).toBe('refused')
  expect(replies()).toEqual([{ id: 'request-1', from: 'ann', action: 'note', outcome: 'ok', result: 7 }])
  expect(attempts('note').map(({ data }) => data.actor)).toEqual(['ann'])
  expect(ancestry(attempts('note')[0])).toEqual([
    'note',
    'behaviour.requested',
    'request',
    'behaviour.accepted',
    'accept',
  ])
  expect(world.query()).toHaveLength(3)
})

test("it runs under the accepter's permissions, not the asker's", async () => {
  const roles = { hand: { write: ['requests'] }, boss: { write: 'all' } }
  const { does, replies } = await asking('note', { value: 7 }, { roles })
  expect(does('ann', 'accept', FIRST).result.outcome.status).toBe('refused')
  expect(replies()).toMatchObject([{ outcome: 'error', reason: 'role hand may not note' }])
})

test.each([
  ['wait', { ticks: 3 }, { outcome: 'ok' }],
  ['collapse', {}, { outcome: 'error', reason: 'it fell down' }],
  ['wait', { ticks: 30 }, { outcome: 'timeout' }],
])('the reply to %s %j waits for it to end', async (name, input, reply) => {
  const { sim, does, replies } = await asking(name, input)
  does('ann', 'accept', FIRST)
  expect([does('ann', 'decline', FIRST).status, replies()]).toEqual(['refused', []])
  sim.step(40)
  expect(replies()).toMatchObject([reply])
})

test('a held action is replied to once it is approved', async () => {
  const policies = [{ name: 'ask', on: 'note', effect: 'hold', to: 'boss' }]
  const { does, replies } = await asking('note', { value: 7 }, { policies })
  does('ann', 'accept', FIRST)
  expect(replies()).toEqual([])
  does('cy', 'approve', { hold: 'hold-1' })
  expect(replies()).toMatchObject([{ outcome: 'ok', result: 7 }])
})

test.each(['ann', 'bob'])(
  'whoever takes the entity of %s, in the tick that it leaves, has no part in it',
  async name => {
    const { act, events } = await asking('note', { value: 7 })
    const seen = act(({ law }) => {
      const entity = law.actor(name)?.id
      law.dismiss(name)
      return law.observe(law.admit({ name: 'di', role: 'hand', entity }))
    })
    expect([seen.requests, seen.requested]).toEqual([[], []])
    expect(events.flatMap(({ data }) => data.outcome ?? [])).toContain('disconnected')
  },
)

test('a request can be declined', async () => {
  const { does, replies } = await asking('wait')
  does('ann', 'decline', { ...FIRST, reason: 'busy' })
  expect(replies()).toMatchObject([{ outcome: 'rejected', reason: 'busy' }])
})

test('one that nobody answers times out after its ticks', async () => {
  const { sim, replies } = await asking('wait')
  sim.step(9)
  expect(replies()).toEqual([])
  sim.step()
  expect(replies()).toMatchObject([{ outcome: 'timeout' }])
})

test('one whose actor leaves is disconnected, and does not pass to a newcomer of the same name', async () => {
  const { sim, does, replies } = await asking('wait')
  sim.input({ type: 'leave', actor: 'ann' })
  sim.input({ type: 'join', name: 'ann', role: 'hand' })
  expect(does('ann', 'accept', FIRST).status).toBe('refused')
  expect(replies()).toMatchObject([{ outcome: 'disconnected' }])
})

test('one whose asker leaves is withdrawn', async () => {
  const { sim, world, does } = await asking('wait')
  sim.input({ type: 'leave', actor: 'bob' })
  expect(does('ann', 'accept', FIRST).status).toBe('refused')
  expect(world.query()).toHaveLength(2)
})

test('nobody else sees a request or can answer it', async () => {
  const { world, does } = await asking('wait')
  expect(JSON.stringify(world.law.observe('cy'))).not.toContain('request-1')
  for (const who of ['bob', 'cy'])
    expect(does(who, 'accept', FIRST).reason).toBe(
      does(who, 'accept', { request: 'request-9' }).reason.replace('9', '1'),
    )
})

test('the asker gets only the share of a result that its own role may see', async () => {
  const read = action('read', { description: 'A row', reveals: 'row', handler: () => ({ open: 1, secret: 2 }) })
  const roles = { hand: { sees: { row: 'all' } }, boss: { sees: { row: { fields: ['open'] } } } }
  const { does, replies } = await asking('read', {}, { actions: [...actions, read], roles })
  expect(does('ann', 'accept', FIRST).result.outcome.result).toEqual({ open: 1, secret: 2 })
  expect(replies()).toEqual([expect.objectContaining({ result: { open: 1 } })])
})

test.each([
  ['dance', {}, 'this world has no action "dance"'],
  ['observe', {}, 'observe cannot be requested'],
  ['accept', FIRST, 'accept cannot be requested'],
  ['wait', { ticks: 0 }, 'the input of wait: ticks'],
  ['note', { value: 'x'.repeat(20_000) }, 'the most is 16000'],
  ['note', { value: JSON.parse(`${'['.repeat(30)}${']'.repeat(30)}`) }, 'nested more than 16'],
])('a bad request for %s is refused at once (%#)', async (name, input, reason) => {
  expect((await asking(name, input)).outcome).toMatchObject({
    status: 'refused',
    reason: expect.stringContaining(reason),
  })
})

test('an actor can have only so many requests open, made or received', async () => {
  const { act } = await stage()
  const outcomes = act(({ law }) =>
    Array.from({ length: 11 }, (_, n) => {
      const asker = law.admit({ name: `asker-${n}`, role: 'boss' })
      return Array.from({ length: 11 }, () => law.act(asker, 'request', { to: 'ann', action: 'wait' }))
    }),
  )
  expect(outcomes.flat().filter(({ status }) => status === 'done')).toHaveLength(100)
  expect(outcomes[0][10]).toMatchObject({ reason: 'asker-0 already has 10 open requests' })
  expect(outcomes[10][0]).toMatchObject({ reason: 'ann already has 100 requests to answer' })
})

test('machines ask, accept or decline, wait for the work to end, and hear the reply', async () => {
  const ask = (name: string) => ({
    action: 'request',
    input: { to: 'ann', action: name, input: name === 'wait' ? { ticks: 3 } : {} },
  })
  const boss: Machine = {
    start: 'a',
    states: {
      a: { transitions: [{ when: { '$status.name': 'bob' }, ...ask('wait'), to: 'b' }] },
      b: { ...ask('promote'), transitions: [{ on: 'reply', ...note('$reply.action $reply.outcome') }] },
    },
  }
  const answer = { on: 'request', input: { request: '$request.id' } } as const
  const hand: Machine = {
    start: 'a',
    states: {
      a: {
        transitions: [
          { ...answer, for: 'wait', action: 'accept', to: 'b' },
          { ...answer, action: 'decline' },
        ],
      },
      b: { ...note('rested'), done: 'a' },
    },
  }
  const { sim, notes } = await stage({ boss, hand })
  sim.step(9)
  expect(notes()).toEqual(['rested@5', 'wait ok@5', 'promote rejected@5'])
})

test('requests need their system', async () => {
  await expect(sandbox({ law: law({ actions: requestActions() }) })).rejects.toThrow('needs requests()')
})
