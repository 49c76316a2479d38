import { createSimulation, Position, restoreSimulation, type WorldDefinition, type WorldEvent } from 'tickworld'
import { serve } from 'tickworld/node'
import { Cases, People, Purchases, recordsOf, scorecardOf } from 'tickworld/services'
import { memoriesOf } from 'tickworld/systems'
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { stripeCustomerOf } from '../../systems/services/stripe/records.ts'
import townShop from '../../worlds/town-shop/index.ts'
import { SHOPS } from '../../worlds/town-shop/trade.ts'
import { toolsAt } from '../services/mcp.ts'
import { controls } from '../services/support.ts'
import type { Loose } from '../support/events.ts'
import { PINNED } from './pinned.ts'
import { HOUR, table } from './town-support.ts'

/** Neighbours with the day to themselves, who are fond of the shops. */
const residents = table(
  [
    'name,home,routine',
    ...['Ann', 'Bo', 'Cy', 'Di', 'Ed', 'Flo', 'Gus', 'Hal'].map(
      name => `${name},Mill House,"Wakes at 6am, dinner at 6pm, bed at 10pm. Likes the shop, the cafe and the market."`,
    ),
  ].join('\n'),
)
const world = townShop as unknown as WorldDefinition

async function open(params: object = {}) {
  const options = { params: { appetite: 0.9, faulty: 1, patience: 10, ...params }, assets: { residents } }
  const sim = await createSimulation(world, options)
  const events: WorldEvent<Loose>[] = []
  const tills: (string | undefined)[] = []
  sim.onTick(report => {
    events.push(...report.events)
    for (const { type, data } of report.events as WorldEvent<Loose>[]) {
      if (type !== 'shopping.step' || data.step !== 'bought') continue
      const { x, y } = sim.world.get(sim.world.law.actor(data.actor)?.id as number, Position)
      tills.push(sim.world.grid.places.at(x, y)?.split(':')[0])
    }
  })
  const steps = (step: string) => events.filter(({ type, data }) => type === 'shopping.step' && data.step === step)
  const rows = (kind: string): Loose[] => recordsOf(sim.world, kind).list(sim.world)

  /** Each event from which one follows, as its type and what tells it from others of that type. */
  function ancestry(event: WorldEvent<Loose>): string[] {
    const byId = new Map(events.map(one => [`${one.id.tick}.${one.id.sequence}`, one]))
    const found = new Set([event])
    for (const { causes } of found)
      for (const { tick, sequence } of causes) found.add(byId.get(`${tick}.${sequence}`) ?? event)
    return Array.from(found, ({ type, data }) => `${type} ${data?.step ?? data?.action ?? data?.kind ?? ''}`.trim())
  }
  return { ...controls(sim), options, events, tills, steps, rows, ancestry }
}

describe('a morning and a lunchtime', () => {
  let good: Awaited<ReturnType<typeof open>>
  let idle: typeof good
  let midway: { snapshot: Uint8Array; hash: string }

  beforeAll(async () => {
    ;[good, idle] = [await open(), await open({ script: 'off' })]
    good.sim.step(5 * HOUR)
    while (idle.steps('complained').length === 0 && idle.sim.tick < 4 * HOUR) idle.sim.step(10)
    idle.sim.step(10)
    const snapshot = idle.sim.snapshot()
    idle.sim.step(HOUR)
    midway = { snapshot, hash: idle.sim.hash() }
    idle.sim.step(5 * HOUR - idle.sim.tick)
  }, 120_000)

  test('each purchase is made in the shop that sold it, on arriving there', () => {
    expect(good.tills.length).toBeGreaterThan(4)
    expect(good.tills).toEqual(Purchases.list(good.world).map(({ shop }) => shop))
    for (const bought of good.steps('bought')) expect(good.ancestry(bought)).toContain('resident.journeyed')
  })

  test('a resident is one actor, and one person in every service', () => {
    const [{ person, ticket, charges }] = Cases.list(good.world)
    const { id, name, actor, email } = People.get(good.world, person)
    expect(actor).toBe(name)
    expect(good.rows('stripe.Charge').find(row => row.id === charges[0]).customer).toBe(
      stripeCustomerOf(good.world, { id })?.id,
    )
    expect(good.rows('zendesk.Ticket').find(row => row.id === ticket)._requester).toBe(id)
    const mail = good.rows('gmail.Message').filter(({ to }) => to.includes(email))
    expect(mail.map(({ subject }) => subject)).toEqual(
      expect.arrayContaining(['Your receipt from Acme', 'Your refund from Acme']),
    )
    const deeds = idle.events.filter(({ type, data }) => type === 'action' && data.action.startsWith('customer_'))
    expect(new Set(deeds.map(({ data }) => data.role))).toEqual(new Set(['resident']))
    for (const { events, world } of [good, idle]) {
      expect(events.filter(({ type }) => type === 'joined' || type === 'left')).toEqual([])
      expect(world.law.actors('resident')).toHaveLength(8)
    }
  })

  test('the memory of a refund goes back through the refund and the complaint to the purchase', () => {
    const [pleased] = good.steps('pleased')
    expect(good.ancestry(pleased)).toEqual(
      expect.arrayContaining([
        'shopping.step refunded',
        'action stripe_create_refund',
        'shopping.step complained',
        'shopping.step bought',
        'action buy',
        'thought.decided browse',
      ]),
    )
    const ticket = good.events.find(({ type, data }) => type === 'services.record' && data.kind === 'zendesk.Ticket')
    expect(good.ancestry(ticket as WorldEvent)).toContain('shopping.step bought')
    for (const { data } of [pleased, ...good.steps('refunded'), ...good.steps('complained')])
      expect(memoriesOf(good.world, good.world.law.actor(data.actor)?.id as number)).toContainEqual(
        expect.objectContaining({ number: data.memory, text: data.text }),
      )
  })

  test("a hearer's doubts go back through a conversation to someone else's purchase", () => {
    const [warned] = idle.steps('warned')
    expect(idle.ancestry(warned)).toEqual(
      expect.arrayContaining([
        'action say',
        'shopping.step aggrieved',
        'action customer_escalate',
        'shopping.step bought',
      ]),
    )
    expect(good.steps('warned')).toEqual([])
  })

  test('the balance is what was sold, less refunds, disputes and fees', () => {
    const sum = (rows: Loose[], key: string) => rows.reduce((total, row) => total + row[key], 0)
    for (const { rows, sim, steps } of [good, idle]) {
      const { sales, refunds } = sim.metrics()
      const prices = steps('bought').map(({ data }) => ({ cents: 100 * Number(data.text.split('$')[1]) }))
      expect([sum(rows('stripe.Charge'), 'amount'), sum(prices, 'cents')]).toEqual([100 * sales, 100 * sales])
      expect(sum(rows('stripe.Refund'), 'amount')).toBe(100 * refunds)
      expect(sum(rows('customers.Case'), 'paid')).toBe(100 * refunds)
      const lost = sum(rows('stripe.Dispute'), 'amount') + sum(rows('stripe.BalanceTransaction'), 'fee')
      const [{ available, pending }] = rows('stripe.Balance')
      expect(available + pending).toBe(100 * (sales - refunds) - lost)
    }
  })

  test('a good desk leaves more goodwill and sales than an idle one', () => {
    const [well, ill] = [good.sim.metrics(), idle.sim.metrics()]
    expect(well.goodwill).toBeGreaterThan(0)
    expect(ill.goodwill).toBeLessThan(0)
    expect(well.purchases).toBeGreaterThan(ill.purchases)
    expect(well.sales).toBeGreaterThan(ill.sales)
    expect([well.overpayments, well.grievanceKnown, ill.refunds, ill.praiseKnown]).toEqual([0, 0, 0, 0])
    expect(scorecardOf(good.world)?.score).toBeGreaterThan(80)
    expect(scorecardOf(idle.world)?.score).toBe(0)
  })

  test('a snapshot in the middle of a complaint has the same future', async () => {
    const restored = await restoreSimulation(world, midway.snapshot, { assets: { residents } })
    expect(restored.metrics().casesOpen).toBeGreaterThan(0)
    restored.step(HOUR)
    expect(restored.hash()).toBe(midway.hash)
  })
})

test('nobody can buy away from a shop, and an outside agent takes the desk with no body', async () => {
  const { send, act, world, rows } = await open()
  expect(act('buy', { item: SHOPS[0].goods[0].name }, 'Ann').reason).toBe('Ann is in no shop that is open')
  send({ type: 'join', name: 'ann' })
  expect(world.law.actors('agent').map(({ name, id }) => [name, world.has(id, Position)])).toEqual([['ann', false]])
  expect(act('buy', { item: 'lamp' }).step).toBe('permission')
  expect(act('stripe_list_charges', {}, 'Ann').step).toBe('permission')
  expect(rows('stripe.Charge')).toEqual([])
})

test('served, it moves while an agent waits, and a refund over MCP reaches the resident', async () => {
  const server = await serve(world, { port: 0, params: { appetite: 1, faulty: 1 }, assets: { residents } })
  onTestFinished(() => server.close())
  const use = await toolsAt(server)
  const queue = async () => (await use('zendesk_search', { query: 'type:ticket status:new' })).results
  for (let looks = 0; looks < 20 && (await queue()).length === 0; looks++) await use('wait', { ticks: 90 })
  const [{ id, description }] = await queue()
  const { data } = await use('stripe_list_charges')
  await use('stripe_create_refund', {
    charge: data.find(({ metadata }: Loose) => description.includes(metadata.order)).id,
  })
  await use('zendesk_update_ticket', { id, status: 'solved', comment: 'Refunded.' })
  await use('wait', { ticks: 5 })
  expect((await use('zendesk_get_ticket', { id })).ticket.satisfaction_rating.score).toBe('good')
  expect(server.simulation.metrics()).toMatchObject({ casesSettled: 1, praiseKnown: 1 })
})

test('the whole town reaches the pinned hash', async () => {
  const { params, ticks, hash } = PINNED.townShop
  const sim = await createSimulation(townShop, { params })
  sim.step(ticks)
  expect(sim.metrics().casesSettled).toBeGreaterThan(0)
  expect(sim.hash()).toBe(hash)
})
