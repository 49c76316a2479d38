// What governing and recording an action adds to the least that any server must do with it.

import assert from 'node:assert'
import { action, component, defineWorld, law, type Policy } from 'tickworld'
import { cel } from 'tickworld/policy'
import { ledger, memoryStore, record } from 'tickworld/runs'
import * as z from 'zod'
import { compare, figure } from '../harness/index.ts'

const ACTORS = 100
const ACTIONS_A_TICK = 100
const TICKS_A_ROUND = 20
const ACTIONS_A_ROUND = ACTIONS_A_TICK * TICKS_A_ROUND

const Payment = z.object({
  customer: z.string().max(40),
  amount: z.number().positive(),
  currency: z.enum(['usd', 'eur', 'gbp']),
  reason: z.string().max(200),
  urgent: z.boolean(),
})
const Paid = component('Paid', { total: 'f64' })

const pay = action('pay', {
  description: 'Pay a customer.',
  input: Payment,
  cost: (_world, { input }) => ({ money: input.amount }),
  handler(world, { actor, input }): number {
    const total = world.get(actor.id, Paid).total + input.amount
    world.set(actor.id, Paid({ total }))
    return total
  },
})

/** All ten are evaluated for every action. The last two match some, and the rest none. */
const CONDITIONS: [when: string, effect: Policy['effect']][] = [
  ['input.amount > 5000', 'block'],
  ['input.amount > 1000 && input.currency == "eur"', 'hold'],
  ['input.urgent && input.amount > 800', 'escalate'],
  ['input.customer.startsWith("test_")', 'block'],
  ['input.reason.contains("fraud")', 'hold'],
  ['actor.role == "intern"', 'block'],
  ['clock.hour > 22', 'hold'],
  ['size(input.reason) < 3', 'block'],
  ['input.currency != "usd"', 'log'],
  ['input.amount > 400', 'log'],
]

const desk = defineWorld({
  name: 'desk',
  law: law({
    actions: [pay],
    conditions: cel,
    roles: { clerk: { write: ['pay'], budget: { money: 1e9, calls: 1e9 } }, boss: {}, intern: {} },
    policies: CONDITIONS.map(([when, effect], index) => ({
      name: `rule ${index}`,
      on: 'pay',
      when,
      effect,
      to: 'boss',
    })),
  }),
  setup(world): void {
    for (let index = 0; index < ACTORS; index++) world.law.admit({ name: `clerk-${index}`, role: 'clerk' }, Paid)
  },
  metrics: { paid: world => world.columns(Paid).total.reduce((sum, total) => sum + total, 0) },
})

export default async function (): Promise<void> {
  const actors = Array.from({ length: ACTORS }, (_, index) => `clerk-${index}`)
  const messages = Array.from({ length: ACTIONS_A_ROUND }, (_, index) =>
    JSON.stringify({
      customer: `cus_${(index * 7919) % 10_000}`,
      amount: 1 + ((index * 37) % 500),
      currency: ['usd', 'usd', 'eur', 'gbp'][index % 4],
      reason: `Order ${index} arrived damaged`,
      urgent: index % 5 === 0,
    }),
  )
  const store = memoryStore()
  const recording = await record(desk, store, { ticks: Number.POSITIVE_INFINITY })
  const { simulation } = recording
  let next = 0
  recording.listen({
    beforeTick(): void {
      for (const end = next + ACTIONS_A_TICK; next < end; next++) {
        const input = JSON.parse(messages[next % ACTIONS_A_ROUND])
        simulation.input({ type: 'act', actor: actors[next % ACTORS], action: 'pay', input })
      }
    },
  })

  const { ratio } = await compare(
    `a five-field action under ten CEL policies, ${ACTIONS_A_TICK} a tick, recorded in memory`,
    {
      unit: 'action',
      units: ACTIONS_A_ROUND,
      warmUp: 10,
      rounds: 40,
      ours: {
        async run(): Promise<number> {
          const before = simulation.metrics().paid
          await recording.run({ ticks: TICKS_A_ROUND })
          return simulation.metrics().paid - before
        },
      },
      peers: {
        'JSON.parse and zod': {
          run: () => messages.reduce((sum, text) => sum + Payment.parse(JSON.parse(text)).amount, 0),
        },
      },
      check: (ours, peers) => assert.equal(ours, Object.values(peers)[0]),
    },
  )
  figure('its cost over that of parsing', 1 / ratio, 'x', { atMost: 15 })
  await recording.close()
  let stored = 0
  for await (const _event of ledger(store, { type: 'action', status: 'done' })) stored++
  assert.equal(stored, next)
}
