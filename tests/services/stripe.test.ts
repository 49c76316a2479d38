import Stripe from 'stripe'
import { gmail, People, stripe } from 'tickworld/services'
import { describe, expect, it } from 'vitest'
import { Messages } from '../../systems/services/gmail/records.ts'
import { stripeCustomerOf } from '../../systems/services/stripe/records.ts'
import { failureOf } from '../support/errors.ts'
import type { Result } from './probes/probe.ts'
import { office, type Setting, servedOffice } from './support.ts'

const SHOP: Setting = {
  packs: [stripe, gmail],
  history: false,
  people: [
    { name: 'Ada Lin', email: 'ada@mail.example', vip: true },
    { name: 'Ben Ito', email: 'ben@mail.example' },
  ],
  seed: [{ do: 'stripe_purchase', as: 'Ada Lin', ago: '3d', input: { amount: 24_900, description: 'Annual plan' } }],
}
const usd = { currency: 'usd' }

async function served(setting: Partial<Setting> = {}, options: Parameters<typeof servedOffice>[1] = {}) {
  const { url, token, world, server } = await servedOffice({ ...SHOP, ...setting }, options)
  const { hostname: host, port } = new URL(url)
  const connect = (key: string, maxNetworkRetries = 0) =>
    new Stripe(key, { host, port, protocol: 'http', maxNetworkRetries, telemetry: false })
  const customer = stripeCustomerOf(world, People.first(world, 'name', 'Ada Lin') as Result)?.id as string
  return { client: connect(token), connect, token, world, server, customer }
}

describe('the official Stripe client', () => {
  it('refunds a charge in parts and never beyond it, which moves the balance and sends receipts', async () => {
    const { client, world } = await served()
    const [ada] = (await client.customers.list({ email: 'ada@mail.example' })).data
    const [charge] = (await client.charges.list({ customer: ada.id, expand: ['data.balance_transaction'] })).data
    expect(charge).toMatchObject({ paid: true, refunded: false, balance_transaction: { fee: 752, net: 24_148 } })

    const first = await client.refunds.create({ charge: charge.id, amount: 4900, metadata: { ticket: '7' } })
    expect(first).toMatchObject({ object: 'refund', status: 'succeeded', amount: 4900, metadata: { ticket: '7' } })
    const excess = await failureOf(client.refunds.create({ charge: charge.id, amount: 20_001 }))
    expect(excess).toBeInstanceOf(Stripe.errors.StripeInvalidRequestError)
    expect(excess).toMatchObject({ param: 'amount', message: expect.stringContaining('($200.00)') })
    const rest = await client.refunds.create({ payment_intent: charge.payment_intent as string })
    expect(await client.charges.retrieve(charge.id, { expand: ['refunds', 'customer'] })).toMatchObject({
      refunded: true,
      amount_refunded: 24_900,
      customer: { name: 'Ada Lin', metadata: { vip: 'true' } },
      refunds: { data: [{ id: rest.id, amount: 20_000 }, { id: first.id }] },
    })
    expect((await failureOf(client.refunds.create({ charge: charge.id }))).code).toBe('charge_already_refunded')
    expect((await client.balance.retrieve()).available).toMatchObject([{ amount: -752, ...usd }])
    expect(Messages.list(world)).toMatchObject([
      { to: 'Ada Lin <ada@mail.example>', subject: 'Your refund from Acme', body: expect.stringContaining('$49.00') },
      { body: expect.stringContaining('$200.00') },
    ])
  })

  it('pages by date in both directions, and through a search', async () => {
    const days = [5, 1, 7, 3, 6, 2, 4]
    const seed = days.map(day => ({
      do: 'stripe_purchase',
      as: 'Ada Lin',
      ago: `${day}d`,
      input: { amount: day * 100 },
    }))
    const { client, customer } = await served({ seed })
    const amounts = (charges: Stripe.Charge[]) => charges.map(({ amount }) => amount / 100)
    const all = await client.charges.list({ limit: 2 }).autoPagingToArray({ limit: 100 })
    expect(amounts(all)).toEqual([1, 2, 3, 4, 5, 6, 7])
    const before = await client.charges.list({ customer, limit: 2, ending_before: all[4].id })
    expect([amounts(before.data), before.has_more]).toEqual([[3, 4], true])
    const between = await client.charges.list({ customer, created: { gt: all[5].created, lte: all[2].created } })
    expect(amounts(between.data)).toEqual([3, 4, 5])
    const search = client.charges.search({ query: `customer:"${customer}" AND amount>=300 AND -amount:500`, limit: 2 })
    expect(amounts(await search.autoPagingToArray({ limit: 100 }))).toEqual([3, 4, 6, 7])
  })

  it('finds customers by a search, and makes a new one a person whom mail can reach', async () => {
    const { client, world } = await served()
    const made = await client.customers.create({ name: "Cy O'Neil", email: 'Cy@mail.example', metadata: { a: '1' } })
    expect(stripeCustomerOf(world, People.first(world, 'email', 'cy@mail.example') as Result)?.id).toBe(made.id)
    const changed = await client.customers.update(made.id, { metadata: { a: '', b: '2' }, phone: '555' })
    expect([changed.metadata, changed.phone]).toEqual([{ b: '2' }, '555'])
    const names = async (query: string) => (await client.customers.search({ query })).data.map(({ name }) => name)
    expect(await names('email:"cy@MAIL.example"')).toEqual(["Cy O'Neil"])
    expect(await names(String.raw`name~'o\'ne' OR metadata["vip"]:"true"`)).toEqual(["Cy O'Neil", 'Ada Lin'])
    expect(await names('name:"ben" phone:null')).toEqual(['Ben Ito'])
    for (const query of ['ada', 'nickname:"x"', 'name~"a"', 'name>3', 'name:"a" AND name:"b" OR name:"c"'])
      expect(await failureOf(names(query)), query).toMatchObject({ statusCode: 400, param: 'query' })
    await client.customers.create({ email: 'support@acme.example' })
    expect(People.first(world, 'email', 'support@acme.example')).toBeUndefined()
  })

  it('is told of a decline, which leaves a failed charge, and then captures a part on another card', async () => {
    const { client, customer } = await served({ seed: [] })
    const { id } = await client.paymentIntents.create({ amount: 5000, ...usd, customer, capture_method: 'manual' })
    const payment_method = 'pm_card_visa_chargeDeclinedInsufficientFunds'
    const declined = await failureOf(client.paymentIntents.confirm(id, { payment_method }))
    expect(declined).toBeInstanceOf(Stripe.errors.StripeCardError)
    expect(declined).toMatchObject({
      code: 'card_declined',
      decline_code: 'insufficient_funds',
      payment_intent: { status: 'requires_payment_method' },
    })
    expect(await client.charges.retrieve(declined.charge)).toMatchObject({ status: 'failed', paid: false })
    const held = await client.paymentIntents.confirm(id, { payment_method: 'pm_card_visa' })
    expect(held).toMatchObject({ status: 'requires_capture', amount_capturable: 5000, last_payment_error: null })
    expect((await failureOf(client.refunds.create({ payment_intent: id }))).message).toMatch(/was not captured/)
    expect((await failureOf(client.paymentIntents.capture(id, { amount_to_capture: 5001 }))).code).toBe(
      'amount_too_large',
    )
    expect((await client.paymentIntents.capture(id, { amount_to_capture: 3000 })).amount_received).toBe(3000)
    expect((await client.balance.retrieve()).pending[0].amount).toBe(3000 - 117)
    expect((await failureOf(client.paymentIntents.cancel(id))).code).toBe('payment_intent_unexpected_state')
    expect((await client.refunds.create({ payment_intent: id })).amount).toBe(3000)
  })

  it('throws its own class of error for each kind of refusal', async () => {
    const roles = { agent: { read: ['stripe'], write: ['stripe_create_refund'], budget: { money: 100 } }, boss: {} }
    const policies = [{ name: 'large', on: 'stripe', when: 'state.cost > 200', effect: 'hold' as const, to: 'boss' }]
    const { client, connect } = await served({ law: { roles, policies } })
    const charge = (await client.charges.list()).data[0].id
    const refund = (amount?: number, idempotencyKey?: string) =>
      client.refunds.create({ charge, amount }, { idempotencyKey })
    expect((await refund(6000, 'k')).id).toBe((await refund(6000, 'k')).id)
    const cases: [() => Promise<unknown>, string, number, string?, string?][] = [
      [() => client.charges.retrieve('ch_no'), 'InvalidRequest', 404, 'resource_missing', 'id'],
      [() => client.refunds.create({ charge: 'ch_no' }), 'InvalidRequest', 400, 'resource_missing', 'charge'],
      [
        () => client.refunds.create({ charge, origin: 'customer_balance' }),
        'InvalidRequest',
        400,
        'parameter_unknown',
        'origin',
      ],
      [() => refund('25.00' as never), 'InvalidRequest', 400],
      [() => client.charges.search({} as never), 'InvalidRequest', 400, 'parameter_missing', 'query'],
      [() => client.charges.retrieve(charge, { expand: ['amount'] }), 'InvalidRequest', 400, undefined, 'expand'],
      [() => client.coupons.list(), 'InvalidRequest', 404, 'unsupported'],
      [() => refund(100, 'k'), 'Idempotency', 400, 'idempotency_key_reused'],
      [() => client.customers.create({}), 'Permission', 403],
      [() => refund(4001), 'Permission', 403, 'budget_exceeded'],
      [() => connect('sk_test_wrong').balance.retrieve(), 'Authentication', 401],
    ]
    for (const [call, type, statusCode, code, param] of cases)
      expect(await failureOf(call())).toMatchObject({ type: `Stripe${type}Error`, statusCode, code, param })
    expect((await client.charges.retrieve(charge)).amount_refunded).toBe(6000)
  })

  it('is told of an outage and of too many requests', async () => {
    const { client } = await served(
      { reality: { reliability: { failures: 100 } } },
      { limits: { requestsPerSecond: 2 } },
    )
    const errors = await Promise.all(Array.from({ length: 12 }, () => failureOf(client.balance.retrieve())))
    expect(new Set(errors.map(({ type }) => type))).toEqual(new Set(['StripeAPIError', 'StripeRateLimitError']))
  })

  it('bills an invoice against a credit, and collects it after a decline', async () => {
    const { client, customer, world } = await served({ seed: [] })
    await client.customers.update(customer, { balance: -1000 })
    const price = await client.prices.create({ unit_amount: 1500, ...usd, product_data: { name: 'Seat' } })
    const { id } = await client.invoices.create({ customer, collection_method: 'send_invoice', days_until_due: 30 })
    await client.invoiceItems.create({ customer, invoice: id, pricing: { price: price.id }, quantity: 3 })
    await client.invoiceItems.del((await client.invoiceItems.create({ customer, invoice: id, amount: 99 })).id)
    expect(await client.invoices.sendInvoice(id)).toMatchObject({
      status: 'open',
      total: 4500,
      amount_due: 3500,
      lines: { data: [{ description: '3 × Seat' }] },
    })
    expect(Messages.list(world)[0].body).toMatch(/^\$35.00 is due by 2024-04-03/)
    expect((await failureOf(client.invoiceItems.create({ customer, invoice: id, amount: 1 }))).code).toBe(
      'invoice_not_editable',
    )
    const declined = await failureOf(client.invoices.pay(id, { payment_method: 'pm_card_chargeDeclined' }))
    expect(declined.type).toBe('StripeCardError')
    expect(await client.customers.retrieve(customer)).toMatchObject({ delinquent: true, balance: 0 })
    expect(await client.invoices.pay(id, { expand: ['payments.data.payment.payment_intent'] })).toMatchObject({
      status: 'paid',
      amount_remaining: 0,
      attempt_count: 2,
      payments: { data: [{ status: 'paid', payment: { payment_intent: { amount_received: 3500 } } }] },
    })
    expect((await failureOf(client.invoices.voidInvoice(id))).statusCode).toBe(400)
  })

  it('contests a dispute, during which the charge cannot be refunded', async () => {
    const seed = [
      { do: 'stripe_purchase', as: 'Ada Lin', ago: '9d', input: { amount: 10_000 }, name: 'sale' },
      { do: 'stripe_open_dispute', input: { charge: '$sale.id', reason: 'fraudulent' } },
    ]
    const { client } = await served({ seed })
    const available = async () => (await client.balance.retrieve()).available[0].amount
    const [{ id, charge }] = (await client.disputes.list()).data as Result[]
    expect(await available()).toBe(-320 - 1500)
    expect((await failureOf(client.refunds.create({ charge }))).code).toBe('charge_disputed')
    const evidence = { uncategorized_text: 'winning_evidence' }
    expect((await client.disputes.update(id, { evidence, submit: false })).status).toBe('needs_response')
    expect((await client.disputes.update(id, { submit: true })).status).toBe('won')
    expect((await failureOf(client.disputes.close(id))).statusCode).toBe(400)
    expect((await failureOf(client.payouts.create({ amount: 8181, ...usd }))).code).toBe('balance_insufficient')
    const payout = await client.payouts.create({ amount: 8180, ...usd })
    expect(await available()).toBe(0)
    await client.payouts.cancel(payout.id)
    expect(await available()).toBe(8180)
  })
})

describe('Stripe in a world', () => {
  it('weighs a refund with no amount as all that is left, and makes it once it is approved', async () => {
    const { act, call, world } = await office({
      ...SHOP,
      staff: { ann: 'agent', bea: 'boss' },
      law: {
        roles: { agent: { read: 'all', write: 'all' }, boss: {} },
        policies: [{ name: 'large', on: 'stripe_create_refund', when: 'state.cost > 100', effect: 'hold', to: 'boss' }],
      },
    })
    const [{ id, payment_intent }] = call('stripe_list_charges').data
    const { status, hold } = act('stripe_create_refund', { payment_intent })
    expect([status, call('stripe_get_charge', { id }).refunded]).toEqual(['held', false])
    call('approve', { hold }, 'bea')
    expect(call('stripe_get_charge', { id }).refunded).toBe(true)
    expect(world.law.spent('ann').money).toBe(249)
  })

  it('does not expand what a role may not see', async () => {
    const roles = {
      agent: { read: 'all' as const },
      boss: { read: 'all' as const, sees: { 'stripe.Customer': 'all' as const } },
    }
    const { call } = await office({ ...SHOP, staff: { ann: 'agent', bea: 'boss' }, law: { roles } })
    const customer = (actor: string) =>
      call('stripe_list_charges', { expand: ['data.customer'] }, actor).data[0].customer
    expect(customer('ann')).toBe(customer('bea').id)
  })

  it('clears funds, lands payouts, and lets authorisations and unanswered disputes lapse, each on its day', async () => {
    const { call, sim, send } = await office({ ...SHOP, secondsPerTick: 3600 })
    const [sale] = call('stripe_list_charges').data
    const payout = call('stripe_create_payout', { amount: 1000 })
    const manual = { amount: 900, payment_method: 'pm_card_amex', confirm: true, capture_method: 'manual' }
    const intent = call('stripe_create_payment_intent', manual)
    call('stripe_create_charge', { amount: 1000, customer: sale.customer })
    send({ type: 'step', do: 'stripe_open_dispute', input: { charge: sale.id } })
    const after = (hours: number) => {
      sim.step(hours)
      return [
        call('stripe_get_payout', { id: payout.id }).status,
        call('stripe_get_balance').pending[0].amount,
        call('stripe_get_payment_intent', { id: intent.id }).status,
        call('stripe_list_disputes').data[0].status,
      ]
    }
    expect(after(1)).toEqual(['pending', 941, 'requires_capture', 'needs_response'])
    expect(after(24)).toEqual(['paid', 941, 'requires_capture', 'needs_response'])
    expect(after(24)).toEqual(['paid', 0, 'requires_capture', 'needs_response'])
    expect(after(120)).toEqual(['paid', 0, 'canceled', 'lost'])
  })

  it('renews a subscription on its day of the month, until its card fails or it is canceled', async () => {
    const plan = { unit_amount: 2000, product_data: { name: 'Pro' }, recurring: { interval: 'month' } }
    const seed = [
      { do: 'stripe_create_price', input: plan, name: 'plan' },
      { do: 'stripe_subscribe', as: 'Ada Lin', ago: '64d', input: { items: [{ price: '$plan.id', quantity: 2 }] } },
    ]
    const { call, sim } = await office({ ...SHOP, seed, secondsPerTick: 86_400 })
    const [{ id, customer }] = call('stripe_list_subscriptions').data
    const invoices = () => call('stripe_list_invoices', { subscription: id }).data.toReversed()
    const billed = () =>
      invoices().map(
        ({ created, status }: Result) => `${new Date(created * 1000).toISOString().slice(5, 10)} ${status}`,
      )
    expect(billed()).toEqual(['12-31 paid', '01-31 paid', '02-29 paid'])

    call('stripe_update_customer', { id: customer, source: 'tok_chargeCustomerFail' })
    sim.step(30)
    expect(billed().at(-1)).toBe('03-31 open')
    expect(call('stripe_get_subscription', { id }).status).toBe('past_due')
    expect(call('stripe_pay_invoice', { id: invoices()[3].id, payment_method: 'pm_card_visa' }).amount_paid).toBe(4000)
    expect(call('stripe_update_subscription', { id, cancel_at_period_end: true }).status).toBe('active')
    sim.step(60)
    expect(call('stripe_get_subscription', { id }).status).toBe('canceled')
    expect([billed().length, call('stripe_list_subscriptions').data]).toEqual([4, []])
  })

  it('draws a past in which every customer has tried to pay, and nothing was refunded', async () => {
    const { call } = await office({ packs: [stripe], population: { customers: 30 } })
    const { data } = call('stripe_list_charges', { limit: 100, expand: ['data.customer'] })
    expect(new Set(data.map(({ customer }: Result) => customer.id)).size).toBe(30)
    expect(data.filter(({ created, customer, refunded }: Result) => refunded || created < customer.created)).toEqual([])
  })
})
