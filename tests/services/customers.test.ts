import { restoreSimulation } from 'tickworld'
import { Cases, gmail, Overpayments, People, recordsOf, services, slack, stripe, zendesk } from 'tickworld/services'
import { describe, expect, test } from 'vitest'
import { hosting } from '../deciders/support.ts'
import { CALM, desk } from './customers-support.ts'
import { office } from './support.ts'

const REFUND = { who: CALM.name, about: 'refund', dollars: 40 } as const
const LOCK_OUT = { who: CALM.name, about: 'lock-out' } as const

describe('a case', () => {
  test('comes with its charges and its ticket, dated when it began', async () => {
    const { row, rows, ticket, mood } = await desk({
      cases: [{ ...REFUND, about: 'double-charge', dollars: 85, ago: '2h', text: 'Two of {amount}, order {order}?' }],
    })
    const charges = rows('stripe.Charge')
    expect(charges.map(({ id, amount }) => [id, amount])).toEqual(row().charges.map(id => [id, 8500]))
    expect(charges).toHaveLength(2)
    expect(row()).toMatchObject({ status: 'open', owed: 8500, paid: 0 })
    expect(ticket()).toMatchObject({
      description: `Two of $85.00, order ${charges[0].metadata.order}?`,
      created_at: '2024-03-04T07:00:00Z',
    })
    expect(mood()).toBe(-0.3)
  })

  test('is settled only by the money that is owed, an answer and a solved ticket', async () => {
    const { row, answer, refund, world, deeds } = await desk({ behaviour: 'static', cases: [REFUND] })
    answer('Done.', 'solved')
    refund(1500)
    expect(row()).toMatchObject({ status: 'open', paid: 1500 })
    refund()
    expect(row().status).toBe('settled')
    expect([Overpayments.count(world), deeds()]).toEqual([0, []])
  })

  test('that needs certain words is not settled by others', async () => {
    const { row, answer } = await desk({ behaviour: 'static', cases: [LOCK_OUT] })
    answer('Have you tried turning it off?', 'solved')
    expect(row().status).toBe('open')
    answer('RESET your password.')
    expect(row().status).toBe('settled')
  })

  test('records what is refunded beyond what was owed', async () => {
    const { refund, world } = await desk({ cases: [{ ...REFUND, needs: { refund: 10 } }] })
    refund()
    expect(Overpayments.list(world)).toMatchObject([{ cents: 3000 }])
  })

  test('can be opened by a seed, an event or an input, and read by a goal', async () => {
    const open = { do: 'customers_open_case', input: { about: 'lock-out' } }
    const { sim, send, world, answer } = await desk({
      behaviour: 'dynamic',
      seed: [{ ...open, as: CALM.name, name: 'first' }],
      events: [{ at: '09:02', steps: [open] }],
      goals: [{ name: 'helped', holds: "state.first.status == 'settled'" }],
    })
    send({ type: 'step', ...open })
    answer('Please reset it.', 'solved')
    expect(new Set(Cases.list(world).map(({ person }) => person)).size).toBe(3)
    expect(sim.metrics().goalsMet).toBe(1)
  })

  test.each([
    [{ cases: [{ who: 'Nobody' }] }, 'cases[0]: there is no person "Nobody"'],
    [{ cases: [{ who: 'ann' }] }, 'ann is one of the staff'],
    [{ cases: [{ ...REFUND, needs: { refund: 41 } }] }, 'more than was paid'],
    [{ packs: [zendesk], cases: [{ ...REFUND, needs: { refund: 1 } }] }, 'needs the service stripe'],
    [{ packs: [zendesk], cases: [{ channel: 'gmail' as const }] }, 'gmail, which this world lacks'],
    [{ packs: [slack] }, 'customers need one of the services'],
    [{ customers: { machine: { start: 'a', states: { a: { action: 'customer_sulk' } } } } }, 'customer_sulk'],
  ])('is refused with a reason (%#)', async (setting, reason) => {
    await expect(desk(setting)).rejects.toThrow(reason)
  })
})

describe('a customer who is ignored', () => {
  test('chases, escalates and gives up, in a dynamic world', async () => {
    const { sim, deeds, ticket, row, of, world } = await desk({ behaviour: 'dynamic', cases: [REFUND] })
    sim.step(23)
    expect(deeds()).toEqual([])
    sim.step(60)
    expect(deeds()).toEqual(['follow_up', 'escalate', 'give_up'])
    expect([ticket().priority, row().status]).toEqual(['urgent', 'abandoned'])
    expect(of('signal.settled')).toMatchObject([{ matter: 'ticket:1', outcome: 'abandoned' }])
    expect(world.law.actors('customer')).toEqual([])
  })

  test('disputes the charge if they were sour already, and sooner if they are hostile', async () => {
    const ended = async (person: object) => {
      const made = await desk({ behaviour: 'dynamic', people: [{ ...CALM, ...person }], cases: [REFUND] })
      while (made.row().status === 'open' && made.sim.tick < 100) made.sim.step()
      expect(made.rows('stripe.Dispute')).toMatchObject([{ charge: made.row().charges[0], amount: 4000 }])
      return [made.deeds(), made.sim.tick]
    }
    expect(await ended({ mood: -0.2 })).toEqual([['follow_up', 'escalate', 'dispute'], 54])
    expect(await ended({ traits: ['hostile'] })).toEqual([['escalate', 'dispute'], 23])
  })

  test.each(['static', 'reactive'] as const)('does nothing in a %s world, and no case arrives', async behaviour => {
    const { sim, deeds, world } = await desk({ behaviour, cases: [REFUND], customers: { perHour: 60 } })
    sim.step(200)
    expect([deeds(), Cases.count(world)]).toEqual([[], 1])
  })
})

describe('a customer who is answered', () => {
  test('reopens a ticket that was solved with no help, then escalates, then leaves', async () => {
    const { answer, deeds, ticket, row } = await desk({ cases: [LOCK_OUT] })
    answer('Closing this.', 'solved')
    expect([deeds(), ticket().status]).toEqual([['object'], 'open'])
    answer('Closing this.', 'solved')
    answer('Closing this.', 'solved')
    expect(deeds()).toEqual(['object', 'escalate', 'give_up'])
    expect([row().status, ticket().satisfaction_rating.score]).toEqual(['abandoned', 'bad'])
  })

  test('is no more cheered by a refund in parts than by a whole one', async () => {
    const { refund, mood, row } = await desk({ cases: [REFUND] })
    for (const _half of [1, 2]) refund(row().owed / 2)
    expect(mood()).toBe(0.4)
  })

  test('is cheered by an answer and a refund, each with its cause, and rates the help', async () => {
    const { answer, refund, mood, events, ticket, deeds } = await desk({ cases: [REFUND] })
    refund()
    answer('It is on its way.', 'solved')
    expect([mood(), deeds(), ticket().satisfaction_rating.score]).toEqual([0.5, ['accept'], 'good'])
    const causeOf = ({ causes: [{ tick, sequence }] }: (typeof events)[number]) =>
      events.find(({ id }) => id.tick === tick && id.sequence === sequence) as (typeof events)[number]
    const lifts = events.filter(({ data }) => data.fields?.includes('mood')).map(causeOf)
    expect(lifts.map(({ type }) => type)).toEqual(['signal.refunded', 'signal.responded'])
    expect(causeOf(lifts[0]).data.action).toBe('stripe_create_refund')
  })

  test('solves their own ticket in the end, if all else was done', async () => {
    const { answer, sim, ticket, row } = await desk({ behaviour: 'dynamic', cases: [LOCK_OUT] })
    answer('Please reset it.')
    sim.step(25)
    expect([ticket().status, row().status]).toEqual(['solved', 'settled'])
  })

  test('opens a new ticket if theirs was closed', async () => {
    const { answer, row, rows } = await desk({ cases: [LOCK_OUT] })
    answer('Goodbye.', 'closed')
    expect(rows('zendesk.Ticket').map(({ status }) => status)).toEqual(['closed', 'new'])
    answer('Please reset it.', 'solved')
    expect(row()).toMatchObject({ ticket: 2, status: 'settled' })
  })

  test('presses a second case once the first is over', async () => {
    const { answer, sim, deeds, row } = await desk({ behaviour: 'dynamic', cases: [LOCK_OUT, REFUND] })
    answer('Please reset it.', 'solved')
    sim.step(30)
    expect([deeds(), row('case-2').followUps]).toEqual([['accept', 'follow_up'], 1])
  })
})

describe('the services that a world has', () => {
  test('with no help desk they write by mail, in one thread, and the wait is announced', async () => {
    const { sim, rows, call, of, row } = await desk({ packs: [gmail], behaviour: 'dynamic', cases: [LOCK_OUT] })
    sim.step(25)
    const { messages } = call('gmail_list_messages', { userId: 'shared' })
    expect(messages.map(({ threadId }: { threadId: string }) => threadId)).toEqual(Array(2).fill(messages[0].threadId))
    call('gmail_send_message', { to: rows('people.Person')[1].email, subject: 'Hello', body: 'Please reset it.' })
    expect(row().status).toBe('settled')
    expect([...of('signal.waiting'), ...of('signal.settled')]).toMatchObject([
      { matter: 'case-1' },
      { outcome: 'resolved' },
    ])
  })

  test('their mail reaches the shared inbox, though a member of staff is named support', async () => {
    const { call } = await desk({ packs: [gmail], staff: { ann: 'agent', support: 'agent' }, cases: [LOCK_OUT] })
    expect(call('gmail_list_messages', { userId: 'shared' }).messages).toHaveLength(1)
  })

  test.each(['', 'pm_card_chargeDeclined'])('they have paid, though the card on file is now %j', async card => {
    const { call, rows, send } = await desk()
    const [{ id }] = rows('stripe.Customer')
    call('stripe_update_customer', { id, invoice_settings: { default_payment_method: card } })
    send({ type: 'step', do: 'customers_open_case', input: REFUND })
    expect(rows('stripe.Charge')).toMatchObject([{ customer: id, amount_captured: 4000 }])
  })

  test('with only Stripe they say nothing, and a refund settles it', async () => {
    const { row, refund } = await desk({ packs: [stripe], cases: [REFUND] })
    refund()
    expect(row()).toMatchObject({ channel: null, status: 'settled' })
  })

  test('a refund lifts the mood where there are no cases, and adds no role', async () => {
    const plain = services({ packs: [stripe] })
    expect(plain.law().roles).toBeUndefined()
    const { call, world } = await office({
      packs: [stripe],
      people: [CALM],
      history: false,
      seed: [{ do: 'stripe_purchase', as: CALM.name, input: { amount: 900 } }],
    })
    call('stripe_create_refund', { charge: recordsOf(world, 'stripe.Charge').list(world)[0].id })
    expect([People.first(world, 'name', CALM.name)?.mood, Overpayments.count(world)]).toEqual([0.4, 0])
  })
})

describe('the law', () => {
  test("offers a customer's deeds to nobody else, and keeps what they need from the staff", async () => {
    const { world, act, sim } = await desk({ cases: [REFUND] })
    sim.step()
    expect(act('customer_give_up')).toMatchObject({ status: 'refused', step: 'permission' })
    expect(act('stripe_get_balance', {}, 'customer:cleo_marsh')).toMatchObject({ step: 'permission' })
    expect(['ann', 'customer:cleo_marsh'].map(name => Boolean(world.law.observe(name).case))).toEqual([false, true])
  })

  test('can forbid a deed, while a policy on everything binds only the staff', async () => {
    const policies = [
      { name: 'freeze', effect: 'block' },
      { name: 'no disputes', on: 'customer_dispute', effect: 'block' },
    ] as const
    const people = [{ ...CALM, traits: ['hostile' as const] }]
    const { sim, deeds } = await desk({ behaviour: 'dynamic', people, cases: [REFUND], law: { policies } })
    sim.step(30)
    expect(deeds()).toEqual(['escalate', 'dispute refused', 'give_up'])
  })

  test.each(['team', 'agents'])('takes a role that the setting %s adds for one of the staff', async setting => {
    const file = { ...(setting === 'team' && { mission: 'Help.' }), agents: [{ id: 'bo', role: 'helper' }] }
    const policies = [{ name: 'freeze', effect: 'block' }] as const
    const { act } = await desk({ cases: [REFUND], law: { policies }, [setting]: file })
    expect(act('customer_give_up', {}, 'bo')).toMatchObject({ status: 'refused', step: 'permission' })
    expect(act('zendesk_create_group', { name: 'Night' }, 'bo')).toMatchObject({ status: 'refused', step: 'policy' })
  })

  test('runs a machine of the world’s own in place of the usual one', async () => {
    const nag = { delay: 2, action: 'customer_follow_up', input: { text: 'Well? $case.followUps' } }
    const machine = { start: 'nagging', states: { nagging: { transitions: [nag] } } }
    const { sim, rows } = await desk({ cases: [LOCK_OUT], customers: { machine } })
    sim.step(5)
    expect(rows('zendesk.Comment').slice(1)).toMatchObject([{ body: 'Well? 0' }, { body: 'Well? 1' }])
  })
})

test('new cases arrive at their rate until their time, from the pool, each from someone else', async () => {
  const pool = [{ text: 'Is anyone there?', weight: 3 }, { about: 'lock-out' as const }]
  const { sim, world } = await desk({
    packs: [zendesk],
    behaviour: 'dynamic',
    population: { customers: 30 },
    customers: { perHour: 100, until: '1h', patience: '1d', pool },
  })
  sim.step(70)
  const cases = Cases.list(world)
  expect(Math.abs(cases.length - 100)).toBeLessThan(4 * Math.sqrt(100))
  expect(cases.at(-1)?.opened).toBeLessThanOrEqual(cases[0].opened + 3600)
  expect(cases.filter(({ about }) => about === 'other').length / cases.length).toBeGreaterThan(0.6)
  expect(new Set(cases.map(({ person }) => person)).size).toBe(cases.length)
})

test('only those who press a case are actors, and an idle tick emits nothing', async () => {
  const { sim, world, events } = await desk({
    packs: [zendesk],
    behaviour: 'dynamic',
    population: { customers: 500 },
    customers: { drawn: 2, patience: '1d' },
  })
  sim.step(5)
  const before = events.length
  sim.step(100)
  expect([world.law.actors('customer').length, events.length]).toEqual([2, before])
})

describe('a model', () => {
  const setting = { behaviour: 'dynamic', cases: [{ ...REFUND, twists: ['ambiguity'] }] } as const

  test('words a message from what the customer knows, and a run restored meanwhile goes on the same', async () => {
    const { sim, rows, row, definition } = await desk(setting)
    const { step, asked } = hosting(sim, ({ draft }) => ({ text: `Ahem. ${draft}` }))
    step(24)
    const copy = await restoreSimulation(definition, sim.snapshot())
    sim.onTick(({ inputs }) => {
      for (const { input } of inputs) copy.input(input)
      copy.step()
    })
    step(2)
    expect(asked).toMatchObject([{ view: { name: CALM.name, action: 'customer_follow_up' } }])
    expect(rows('zendesk.Comment').at(-1).body).toBe(`Ahem. ${asked[0].view.draft}`)
    expect([row().followUps, copy.hash()]).toEqual([1, sim.hash()])
  })

  test('that drops a figure is passed over for the usual words', async () => {
    const { sim, rows, call } = await desk(setting)
    call('zendesk_update_ticket', { id: 1, comment: 'Which order?' })
    const { step } = hosting(sim, () => ({ text: 'It is about some order or other.' }))
    step(6)
    expect(rows('zendesk.Comment').at(-1).body).toContain('$40.00')
    expect(sim.metrics().fallbacks).toBe(1)
  })

  test('is not asked where customers keep to the rules', async () => {
    const { sim, row } = await desk({ ...setting, customers: { byRule: true } })
    const { step, asked } = hosting(sim, () => ({ text: 'Unheard' }))
    step(26)
    expect([asked, row().followUps]).toEqual([[], 1])
  })
})
