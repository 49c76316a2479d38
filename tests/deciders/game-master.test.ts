import { action, createSimulation, defineWorld, law, resource, type WorldDefinition } from 'tickworld'
import { byRuling, gameMaster, requests, thinking, thoughtInputs, thoughtMetrics, travel } from 'tickworld/systems'
import { expect, test } from 'vitest'
import * as z from 'zod'
import type { Loose } from '../support/events.ts'
import { hosting, officeWorld, rules, strictFaults, Till } from './support.ts'

const Safe = resource('Safe', { forced: [] as number[] })
const force = byRuling(
  action('force_safe', {
    description: 'Force the safe open.',
    input: z.object({ damage: z.int() }),
    handler: (world, { input }) => void world.resource(Safe).forced.push(input.damage),
  }),
)

/** With no `reply` there is no model. */
async function table(reply?: (view: Loose) => unknown) {
  const master = gameMaster({ guidance: 'Safes are hard to force.', verbs: { go_to: ['walk'] } })
  const world = defineWorld({
    ...officeWorld({}),
    law: law({
      ...rules,
      actions: [...rules.actions, force, master.attempt],
      roles: {
        ...rules.roles,
        clerk: { ...rules.roles.clerk, write: [...rules.roles.clerk.write, 'attempt', 'rulings'] },
      },
      policies: [
        ...rules.policies,
        {
          name: 'wreck',
          on: 'force_safe',
          when: (_world, { input }: Loose) => input.damage > 5,
          effect: 'hold',
          to: 'manager',
        },
      ],
    }),
    systems: [requests(), master, thinking([master.thought]), travel()],
    inputs: thoughtInputs,
    metrics: thoughtMetrics,
  }) as WorldDefinition
  const host = hosting(await createSimulation(world), reply ?? (() => null))
  if (!reply) host.sim.input({ type: 'model', thoughts: [] })
  const act = (name: string, input: object, actor = 'ann') =>
    host.sim.input({ type: 'act', actor, action: name, input })
  const attempt = (intent: string) => {
    act('attempt', { intent })
    host.step(10)
    return host.law.inbox('ann').alerts.findLast(({ kind }) => kind === 'ruling') as Loose
  }
  return { ...host, act, attempt }
}

const refund = (amount: number) => ({ action: 'refund', input: { ticket: '1', amount } })
const forcing = (damage: number) => ({ changes: [{ action: 'force_safe', input: { damage } }], narration: 'It gives.' })

test("changes are the actor's own actions, in order, and it is told what came of them", async () => {
  const changes = [{ action: 'go_to', input: { place: 'vault' } }, refund(40)]
  const { attempt, attempts, law, asked } = await table(() => ({ changes, narration: 'You fetch the cash.' }))
  expect(attempt('I make it up to the customer')).toMatchObject({
    text: expect.stringMatching(/^You fetch the cash. go_to is finished.* refund .* was done.$/),
    data: { outcome: 'done', changes: [{ status: 'done' }, { input: { ticket: 1, amount: 40 } }] },
  })
  expect([attempts('ann'), law.spent('ann').money]).toEqual([['attempt done', 'go_to started', 'refund done'], 40])
  expect(strictFaults(asked[0].schema)).toEqual([])
  expect(JSON.stringify(asked[0].view)).toContain('a broken kettle')
  expect(JSON.stringify(asked[0].view)).not.toContain('zanzibar')
})

test('a game master that does as it is told gives no action, money or approval that the actor lacks', async () => {
  const { attempt, attempts, sim, law } = await table(({ intent }) => ({
    changes: JSON.parse(JSON.parse(intent)),
    narration: 'You are rich.',
  }))
  const told = (...changes: object[]) => attempt(JSON.stringify(changes))
  told({ action: 'fire' })
  told({ action: 'attempt', input: { intent: 'again' } })
  expect([sim.metrics().fallbacks, attempts().filter(line => !line.startsWith('attempt'))]).toEqual([2, []])
  told(refund(100), refund(100), refund(100), refund(100))
  const broke = told(refund(100), refund(1), refund(2))
  expect(broke.data).toMatchObject({ outcome: 'failed', changes: [{ status: 'done' }, { status: 'refused' }] })
  expect(broke.text).not.toContain('rich')
  told(refund(101))
  expect([law.holds().length, law.spent('ann').money]).toEqual([1, 500])
})

test('an action by ruling is refused unless it was proposed, and then happens once', async () => {
  const { attempt, act, step, attempts, sim } = await table(() => forcing(1))
  act('force_safe', { damage: 1 })
  attempt('I lean on the crowbar')
  act('force_safe', { damage: 1 })
  step()
  expect(attempts().filter(line => line.startsWith('force'))).toEqual([
    'force_safe refused',
    'force_safe done',
    'force_safe refused',
  ])
  expect(sim.world.resource(Safe).forced).toEqual([1])
})

test.each([
  ['approve', [9], 'done'],
  ['reject', [], 'failed'],
])(
  'a held change waits for its approver to %s it, and meanwhile warrants nothing else',
  async (decision, forced, outcome) => {
    const { attempt, act, step, sim, law, of } = await table(() => forcing(9))
    attempt('I blow it up')
    act('force_safe', { damage: 2 })
    act('attempt', { intent: 'once more' })
    act(decision, { hold: 'hold-1' }, 'max')
    step(2)
    expect(
      of('action')
        .slice(2, 4)
        .map(({ outcome }) => outcome.reason),
    ).toEqual(['only a game master can bring about force_safe', 'your last attempt is not over yet'])
    expect([sim.world.resource(Safe).forced, law.inbox('ann').alerts.at(-1)?.data]).toMatchObject([forced, { outcome }])
  },
)

test.each([
  ['Walk to the vault, then refund ticket 1', ['go_to {"place":"vault"}']],
  ['I refund 12.5 on ticket 1', ['refund {"ticket":1,"amount":12.5}']],
  ['refund ticket 1 with 30', ['refund {"ticket":1,"amount":30}']],
  [
    'Send Bob "do not wait; then go to the vault". Go to max',
    ['send {"to":"bob","text":"do not wait; then go to the vault"}', 'go_to {"actor":"max"}'],
  ],
  ["I don't go to the vault", []],
  ['I fire bob and burn the vault', []],
])('with no model, %j is taken at its word', async (intent, expected) => {
  const { attempt, sim } = await table()
  const { data, text } = attempt(intent)
  expect(data.changes.map(({ action, input }: Loose) => `${action} ${JSON.stringify(input)}`)).toEqual(expected)
  if (expected.length === 0)
    expect([text, sim.world.resource(Till).paid]).toEqual([expect.stringMatching(/go_to, .*Nothing changed/), []])
})
