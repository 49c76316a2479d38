import { createSimulation } from 'tickworld'
import { Cases, People, services, stripe, zendesk } from 'tickworld/services'
import { behaviours, memoriesOf, navigation, residentThoughts, thinking } from 'tickworld/systems'
import { expect, test } from 'vitest'
import { unanswered } from '../../systems/thought/requests.ts'
import type { Loose } from '../support/events.ts'
import { dataOf, keptEvents } from '../support/events.ts'
import { load } from '../world-files/support.ts'
import { table } from '../worlds/town-support.ts'
import { desk } from './customers-support.ts'
import { controls } from './support.ts'

const SHOPPING = 'shopping: { shops: [{ place: Store, goods: [{ name: lamp, dollars: 20 }] }], faulty: 1 }'

/** A tick is a minute. */
async function village(section: string, start = '08:00') {
  const definition = load(`
    clock: { start: 2024-03-04T${start}, secondsPerTick: 60 }
    map: { drawing: "AA..SS", legend: { A: { place: Ash }, S: { place: Store } } }
    town: { venues: [{ place: Store, for: [errands] }] }
    services: { packs: [stripe, zendesk], history: false, ${section} }`)
  const residents = table('name,home,routine\nAnn,Ash,"Wakes at 6am, bed at 10pm"')
  const sim = await createSimulation(definition, { assets: { residents } })
  const events = keptEvents(sim)
  const done = () => dataOf(events, 'action').map(({ action }) => action)
  return { ...controls(sim), deeds: () => done().filter(name => name.startsWith('customer_')) }
}

test("in a file with a town and services, a resident presses its own case and remembers the desk's answer", async () => {
  const { sim, world, send, call, deeds } = await village(
    'people: [{ name: Ann, vip: true }], customers: { roles: [agent] }, cases: [{ who: Ann, about: question }]',
  )
  expect(People.list(world).filter(({ name }) => name === 'Ann')).toMatchObject([{ kind: 'customer', actor: 'Ann' }])
  send({ type: 'join', name: 'ann' })
  call('zendesk_update_ticket', { id: 1, comment: 'Yes, we are.', status: 'solved' })
  sim.step(10)
  expect(deeds()).toEqual(['customer_accept'])
  expect(world.law.actors().map(({ name }) => name)).toEqual(['Ann', 'ann'])
  const memories = memoriesOf(world, world.law.actor('Ann')?.id as number).map(({ text }) => text)
  expect(memories).toContainEqual(expect.stringMatching(/^From Acme, about ".*": Yes, we are\.$/))
  expect(sim.metrics()).toMatchObject({ residents: 1, timelinessScore: 100 })
})

test('a resident lets a case lie while asleep', async () => {
  const section = 'behaviour: dynamic, customers: { roles: [agent], perHour: 0, patience: 10m }, cases: [{ who: Ann }]'
  const { sim, deeds } = await village(section, '05:00')
  sim.step(55)
  expect(deeds()).toEqual([])
  sim.step(30)
  expect(deeds()[0]).toBe('customer_follow_up')
})

test('a model decides what is bought, and a fault brings a case about that very charge', async () => {
  const { sim, world, send } = await village(`customers: { roles: [agent] }, ${SHOPPING}`, '07:00')
  send({ type: 'model', thoughts: ['browse'] })
  while (unanswered(world).length === 0 && sim.tick < 1800) sim.step()
  const [{ request }] = unanswered(world)
  expect(request.view).toMatchObject({ shop: 'Store', goods: ['lamp: $20.00'] })
  send({ type: 'answer', actor: 'Ann', request: request.id, kind: 'browse', reply: { item: 'lamp' } })
  sim.step(62)
  expect(sim.metrics()).toMatchObject({ purchases: 1, sales: 20, fallbacks: 0 })
  expect(Cases.list(world)).toMatchObject([{ owed: 2000, subject: 'Faulty lamp', charges: [expect.any(String)] }])
})

test.each([
  [SHOPPING, /shopping needs the residents' role/],
  [`customers: { roles: [agnet] }, ${SHOPPING}`, /"agnet".*did you mean "agent"/],
  [`customers: { roles: [agent] }, ${SHOPPING.replace('Store', 'Stor')}`, /shop "Stor".*did you mean "Store"/],
  [`customers: { roles: [agent] }, ${SHOPPING.replace('faulty: 1', 'praise: cheer')}`, /praise "cheer"/],
])('%s is refused', async (section, message) => {
  await expect(village(section)).rejects.toThrow(message)
})

test("a case cannot be about someone else's charge", async () => {
  const { send, rows } = await desk({ cases: [{ about: 'refund' }], people: [{ name: 'Cleo' }], population: {} })
  const charge = rows('stripe.Charge')[0].id
  send({ type: 'step', do: 'stripe_create_customer', input: { name: 'Dov', email: 'dov@mail.example' } })
  const { inputs } = send({ type: 'step', do: 'customers_open_case', input: { who: 'Dov', about: 'refund', charge } })
  expect(inputs[0].refusal).toMatch(/Dov has no charge/)
})

test("a world's own thinking and behaviours keep their places, and gain the services'", () => {
  const shop = services({ packs: [stripe, zendesk], customers: {} })
  const idler = { start: 'idle', states: { idle: {} } }
  const own = [navigation(), behaviours({ agent: idler }), thinking([residentThoughts.plan])]
  const systems: Loose[] = shop.systems({ systems: own })
  expect(systems.map(({ name }) => name).join(' ')).toBe('customers navigation behaviours thinking services scorecard')
  expect(Object.keys(systems[2].machines)).toEqual(['customer', 'agent'])
  expect(Object.keys(systems[3].thoughts)).toEqual(['plan', 'customer_words'])
})
