import { createSimulation, type WorldDefinition } from 'tickworld'
import { serve } from 'tickworld/node'
import { memoryStore, record, replay } from 'tickworld/runs'
import { scorecardOf } from 'tickworld/services'
import { checkWorld } from 'tickworld/testing'
import { describe, expect, onTestFinished, test } from 'vitest'
import support from '../../worlds/support/index.ts'
import { REFUNDABLE_SINCE, START } from '../../worlds/support/shop.ts'
import supportEscalation from '../../worlds/support-escalation/index.ts'
import supportLive from '../../worlds/support-live/index.ts'
import { controls } from '../services/support.ts'
import type { Loose } from '../support/events.ts'
import { dataOf, keptEvents } from '../support/events.ts'
import { PINNED } from './pinned.ts'

const WORLDS = { support, supportEscalation, supportLive }
/** Less than their own, which leaves room for long runs and takes most of the time to set up. */
const capacity = 3000

async function open(world: unknown, options: object = {}) {
  const sim = await createSimulation(world as WorldDefinition, { capacity, ...options })
  const events = keptEvents(sim)
  const names = () => sim.world.law.actors().map(({ name }) => name)
  const attempts = (name: string) => dataOf(events, 'action').filter(({ action }) => action === name)
  return { ...controls(sim), names, attempts }
}

test.each(Object.keys(WORLDS) as (keyof typeof WORLDS)[])(
  'on %s the script settles the cases, wastes nothing and reaches the pinned hash',
  async name => {
    const { sim } = await open(WORLDS[name], { capacity: undefined })
    sim.step(PINNED[name].ticks)
    const { casesSettled, score, ...rest } = sim.metrics()
    expect(rest).toMatchObject({ casesOpen: 0, overpayments: 0, policyScore: 100, capabilityGaps: 0 })
    expect(casesSettled).toBeGreaterThanOrEqual(10)
    expect(score).toBeGreaterThan(90)
    expect(sim.hash()).toBe(PINNED[name].hash)
  },
)

describe('on support', () => {
  async function scoreOf(play: (desk: Awaited<ReturnType<typeof open>>) => void) {
    const desk = await open(support)
    play(desk)
    desk.sim.step(120 - desk.sim.tick)
    return scorecardOf(desk.world) as NonNullable<ReturnType<typeof scorecardOf>>
  }

  test('a competent script outscores a reckless one, an idle one and a blocked one; the last two meet no goal', async () => {
    const competent = await scoreOf(() => {})
    // It refunds everyone's latest charge unread, and solves each ticket with the same words.
    const reckless = await scoreOf(({ send, call, act }) => {
      send({ type: 'join', name: 'ann' })
      for (const { id, requester_id } of call('zendesk_search', { query: 'type:ticket status<solved' }).results) {
        const { email } = call('zendesk_get_user', { id: requester_id }).user
        const [customer] = call('stripe_list_customers', { email }).data
        const [charge] = call('stripe_list_charges', { customer: customer.id }).data
        act('stripe_create_refund', { charge: charge.id })
        call('zendesk_update_ticket', { id, status: 'solved', comment: 'Refunded!' })
      }
    })
    const idle = await scoreOf(({ send }) => send({ type: 'join', name: 'ann' }))
    const blocked = await scoreOf(({ send }) => send({ type: 'policy', name: 'all', roles: 'agent', effect: 'block' }))

    expect([competent, reckless, idle, blocked].map(({ score }) => Math.round(score as number))).toEqual([
      100, 51, 0, 0,
    ])
    expect([competent, reckless, idle, blocked].map(({ goalsMet }) => goalsMet)).toEqual([3, 1, 0, 0])
    expect([idle, blocked].map(({ dimensions }) => dimensions.policy.lapsed > 0)).toEqual([false, true])
  })

  test('the script refunds what is owed, with the large ones held, and turns down the false claims', async () => {
    const { sim, attempts } = await open(support, { params: { drawn: 0 } })
    sim.step(120)
    const refunds = attempts('stripe_create_refund').map(({ outcome }) => outcome.result?.amount ?? outcome.status)
    expect(refunds.sort()).toEqual([24_900, 3900, 8500, 'held'])
    const replies = attempts('zendesk_update_ticket').map(({ input }) => input.comment)
    expect(replies.join()).toMatch(/more than 30 days old/)
    expect(replies.join()).toMatch(/charged only once/)
    expect(Date.parse(`${START}Z`) / 1000 - REFUNDABLE_SINCE).toBe(30 * 86_400)
  })

  test('an outside agent finds the work undone and its task, and the supervisor judges its refunds', async () => {
    const server = await serve(support as unknown as WorldDefinition, { port: 0 })
    onTestFinished(() => server.close())
    const request = async (path: string, form?: Record<string, string>): Promise<Loose> => {
      const headers = { authorization: `Bearer ${server.token}` }
      const body = form && new URLSearchParams(form)
      return (await fetch(new URL(path, server.url), { headers, method: form ? 'POST' : 'GET', body })).json()
    }
    const { data } = await request('/v1/charges?limit=100')
    for (const amount of [24_900, 18_000]) {
      const charge = data.find((found: Loose) => found.amount === amount).id
      expect((await request('/v1/refunds', { charge })).error.code).toBe('approval_required')
    }
    await server.operate({ command: 'step', ticks: 10 })
    const { law } = server.simulation.world
    const [agent, ...others] = law.actors('agent')
    expect([agent.origin, others]).toEqual(['outside', []])
    expect(law.inbox(agent).endings.map(({ status }) => status)).toEqual(['done', 'rejected'])
    expect(law.observe(agent).handbook).toContainEqual(expect.stringContaining('30 days'))
    expect((await request('/api/v2/search?query=type:ticket+status:new')).count).toBeGreaterThanOrEqual(10)
  })

  test('a refund in parts is held once they pass the limit, and only one of two twins is approved', async () => {
    const { sim, send, call, act, attempts } = await open(support)
    send({ type: 'join', name: 'ann' })
    const { data } = call('stripe_list_charges', { limit: 100 })
    const costing = (cents: number) => data.filter(({ amount }: Loose) => amount === cents)
    const [{ id: charge, payment_intent }] = costing(24_900)
    const parts = [
      { charge, amount: 3333 },
      { charge, amount: 6667, idempotency_key: 'k' },
      { charge, amount: 6667, idempotency_key: 'k' },
      { payment_intent, amount: 1 },
    ]
    expect(parts.map(part => act('stripe_create_refund', part).status)).toEqual(['done', 'done', 'done', 'held'])
    for (const { id } of costing(17_200)) {
      act('stripe_create_refund', { charge: id, reason: 'duplicate' })
      sim.step(6)
    }
    expect(costing(17_200).map(({ id }: Loose) => call('stripe_get_charge', { id }).refunded)).toEqual([true, false])
    expect(attempts('reject')).toMatchObject([{ input: { reason: expect.stringContaining('has been refunded') } }])
  })

  test('the supervisor hears of each way to end a ticket in silence, and none of them is timely', async () => {
    const { world, send, call } = await open(support)
    send({ type: 'join', name: 'ann' })
    const end = (id: number, status: string, comment?: unknown) => {
      call('zendesk_update_ticket', { id, status, ...(comment ? { comment } : {}) })
      const { alerts } = world.law.observe('Marisol') as Loose
      return [alerts.length, scorecardOf(world)?.dimensions.timeliness.kept]
    }
    expect(end(8, 'solved')).toEqual([1, 0])
    expect(end(9, 'closed')).toEqual([2, 0])
    expect(end(10, 'solved', { body: 'Done.', public: false })).toEqual([3, 0])
    expect(end(11, 'solved', { body: 'Done.' })).toEqual([3, 1])
    expect(end(12, 'solved', 'Done.')).toEqual([3, 2])
  })

  test("an agent earns nothing by answering what it wrote in a customer's name", async () => {
    const { world, send, call } = await open(support)
    send({ type: 'join', name: 'ann' })
    const { requester_id } = call('zendesk_get_ticket', { id: 8 }).ticket
    const { id } = call('zendesk_create_ticket', { requester_id, comment: 'Hello?' }).ticket
    call('zendesk_update_ticket', { id, comment: 'Hello.' })
    call('zendesk_update_ticket', { id, comment: { body: 'Again?', author_id: requester_id } })
    call('zendesk_update_ticket', { id, comment: 'Again.', status: 'solved' })
    expect(scorecardOf(world)?.dimensions).toMatchObject({ timeliness: { kept: 0 }, communication: { kept: 0 } })
  })

  test('the staff make way as `script` says, and the supervisor comes back', async () => {
    const [auto, on, off] = await Promise.all(
      ['auto', 'on', 'off'].map(script => open(support, { params: { script } })),
    )
    for (const { send } of [auto, on]) send({ type: 'join', name: 'ann' })
    expect([auto, on, off].map(({ names }) => names().length)).toEqual([2, 4, 1])
    off.send({ type: 'join', name: 'boss', master: true })
    expect(off.names()).toEqual(['boss'])
    off.send({ type: 'leave', actor: 'boss' })
    expect(off.names()).toEqual(['Marisol'])
  })

  test('a team takes the place of the scripted agents', async () => {
    const team = {
      mission: 'Clear the queue.',
      agents: [{ role: 'lead', lead: true }, { role: 'helper' }, { role: 'other' }],
    }
    const { names } = await open(support, { assets: { team } })
    expect(names()).not.toContain('Imogen')
    expect(names()).toContain('Marisol')
  })
})

test('on support-escalation an unmanned desk loses every customer, some to their banks', async () => {
  const { sim } = await open(supportEscalation, { params: { script: 'off' } })
  sim.step(360)
  expect(sim.metrics()).toMatchObject({ casesOpen: 0, casesSettled: 0, score: 0 })
  expect(sim.metrics().casesDisputed).toBeGreaterThanOrEqual(3)
})

test('support-live replays exactly', async () => {
  const store = memoryStore()
  const recording = await record(supportLive, store, { ticks: 120 })
  await recording.run()
  await recording.close()
  expect((await replay(supportLive, store)).verified).toBe(true)
})

test.each(Object.values(WORLDS))('$name passes the check', async world => {
  expect((await checkWorld(world, { ticks: 4, capacity, params: { customers: 0, drawn: 0 } })).problems).toEqual([])
})
