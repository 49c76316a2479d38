// Random calls, sound and unsound, with the books audited from the objects alone.

import fc from 'fast-check'
import { createSimulation, restoreSimulation, type WorldView } from 'tickworld'
import { gmail, type Records, stripe } from 'tickworld/services'
import { expect, it } from 'vitest'
import { Disputes, Payouts } from '../../systems/services/stripe/account-records.ts'
import { InvoiceItems, Invoices, Prices, Subscriptions } from '../../systems/services/stripe/billing-records.ts'
import {
  Balances,
  BalanceTransactions,
  Charges,
  Customers,
  PaymentIntents,
  Refunds,
} from '../../systems/services/stripe/records.ts'
import type { Result } from './probes/probe.ts'
import { controls, officeWorld } from './support.ts'

const AMOUNTS = [50, 700, 2500, 2501, 9999, 40_000, 1, 0, -5, 12.5, 1e9]
const CARDS = ['pm_card_visa', 'pm_card_amex', 'pm_card_visa', 'pm_card_chargeDeclined', 'pm_card_unknown']

/** Stripe's own lifecycles, written apart from the pack's so that a wrong one there is caught. */
const FOLLOWS: Record<string, string> = {
  requires_payment_method: 'requires_confirmation requires_capture succeeded canceled',
  requires_confirmation: 'requires_payment_method requires_capture succeeded canceled',
  requires_capture: 'succeeded canceled',
  succeeded: 'failed',
  pending: 'available paid canceled',
  needs_response: 'under_review won lost',
  under_review: 'won lost',
  draft: 'open paid',
  open: 'paid void uncollectible',
  uncollectible: 'paid void',
  incomplete: 'active incomplete_expired',
  trialing: 'active past_due canceled',
  active: 'past_due canceled',
  past_due: 'active canceled',
}

const draw = fc.record({
  move: fc.nat(999),
  which: fc.nat(4),
  amount: fc.nat(999),
  card: fc.nat(999),
  flag: fc.boolean(),
})
type Draw = typeof draw extends fc.Arbitrary<infer Value> ? Value : never

function inputOf(world: WorldView, { move, which, flag, ...drawn }: Draw) {
  const recent = (kind: Records) => kind.list(world, { reverse: true, limit: which + 1 }).at(-1)?.id ?? 'none'
  const [amount, payment_method] = [AMOUNTS[drawn.amount % AMOUNTS.length], CARDS[drawn.card % CARDS.length]]
  const some = flag ? amount : undefined
  const [customer, charge, invoice] = [Customers, Charges, Invoices].map(recent)
  const [intent, items] = [recent(PaymentIntents), [{ price: recent(Prices) }]]
  const moves = Object.entries({
    create_charge: { amount, customer, source: payment_method },
    create_payment_intent: { amount, customer, payment_method, confirm: flag, capture_method: 'manual' },
    confirm_payment_intent: { id: intent, payment_method },
    capture_payment_intent: { id: intent, amount_to_capture: some },
    cancel_payment_intent: { id: intent },
    create_refund: { charge, amount: some, idempotency_key: `key-${drawn.card % 40}` },
    create_payout: { amount },
    cancel_payout: { id: recent(Payouts) },
    update_dispute: { id: recent(Disputes), evidence: { uncategorized_text: flag ? 'winning_evidence' : 'Delivered' } },
    close_dispute: { id: recent(Disputes) },
    update_customer: flag ? { id: customer, balance: -amount } : { id: customer, source: payment_method },
    create_invoice_item: { customer, amount },
    delete_invoice_item: { id: recent(InvoiceItems) },
    create_invoice: { customer, pending_invoice_items_behavior: 'include' },
    finalize_invoice: { id: invoice },
    pay_invoice: { id: invoice, payment_method },
    void_invoice: { id: invoice },
    mark_invoice_uncollectible: { id: invoice },
    create_subscription: { customer, items, default_payment_method: payment_method, trial_period_days: Number(flag) },
    cancel_subscription: { id: recent(Subscriptions) },
    '!purchase': { customer, amount },
    '!open_dispute': { charge },
    '!decide_dispute': { id: recent(Disputes), status: flag ? 'won' : 'lost' },
    '!fail_refund': { id: recent(Refunds) },
  })
  const [name, given] = moves[move % moves.length]
  const input = JSON.parse(JSON.stringify(given))
  if (name[0] === '!') return { type: 'step', do: `stripe_${name.slice(1)}`, input }
  return { type: 'act', actor: 'ann', action: `stripe_${name}`, input }
}

function sum<Row>(rows: Row[], amountOf: (row: Row) => number | boolean): number {
  return rows.reduce((total, row) => total + Number(amountOf(row)), 0)
}

function audit(world: WorldView): void {
  const [charges, refunds, disputes] = [Charges.list(world), Refunds.list(world), Disputes.list(world)]
  for (const { id, amount, amount_captured, amount_refunded, status } of charges) {
    const refunded = sum(refunds, row => row.charge === id && row.status === 'succeeded' && row.amount)
    const clawedBack = sum(disputes, row => row.charge === id && row.status !== 'won' && row.amount)
    expect(amount_refunded).toBe(refunded)
    expect(refunded + clawedBack).toBeLessThanOrEqual(amount_captured)
    expect(amount_captured).toBeLessThanOrEqual(status === 'failed' ? 0 : amount)
  }
  for (const { id, amount_received, status } of PaymentIntents.list(world)) {
    expect(amount_received).toBe(sum(charges, row => row.payment_intent === id && row.amount_captured))
    expect(amount_received > 0).toBe(status === 'succeeded')
  }
  for (const { amount_paid, _payment } of Invoices.list(world))
    expect(amount_paid).toBe(PaymentIntents.find(world, _payment)?.amount_received ?? 0)

  const fromCustomers =
    sum(charges, row => row.amount_captured - row.amount_refunded) -
    sum(disputes, row => row.status !== 'won' && row.amount)
  const fees =
    sum(charges, row => row.amount_captured && Math.round((row.amount_captured * 29) / 1000) + 30) +
    1500 * disputes.length
  const banked = sum(Payouts.list(world), row => row.status !== 'canceled' && row.amount)
  const balance = Balances.get(world, 'usd')
  expect(balance.available + balance.pending + fees + banked).toBe(fromCustomers)
  for (const status of ['available', 'pending'] as const)
    expect(sum(BalanceTransactions.list(world), row => row.status === status && row.amount - row.fee)).toBe(
      balance[status],
    )
}

it.each(['ideal', 'messy'] as const)('random calls conserve money, move legally and replay, when %s', async reality => {
  const plan = { unit_amount: 900, product_data: { name: 'Plan' }, recurring: { interval: 'day', interval_count: 5 } }
  const definition = officeWorld({
    packs: [stripe, gmail],
    reality,
    population: { customers: 2 },
    seed: [{ do: 'stripe_create_price', input: plan }],
    secondsPerTick: 4 * 3600,
  })
  const reached = new Set<string>()
  const property = fc.asyncProperty(
    fc.nat(),
    fc.array(draw, { minLength: 150, maxLength: 150 }),
    async (seed, draws) => {
      const { sim, world, send } = controls(await createSimulation(definition, { seed, capacity: 4000 }))
      const twin = controls(await restoreSimulation(definition, sim.snapshot()))
      const statuses = new Map<string, string>()
      for (const [at, drawn] of draws.entries()) {
        const input = inputOf(world, drawn)
        const [report] = send(input).inputs as Result[]
        twin.send(input)
        expect(JSON.stringify(report)).not.toMatch(/TypeError|Cannot read|cannot become/)
        for (const kind of stripe.records.filter(({ settings }) => settings.states))
          for (const { id, status } of kind.list(world) as Result[]) {
            const before = statuses.get(id) ?? status
            if (before !== status) expect(FOLLOWS[before]?.split(' '), id).toContain(status)
            statuses.set(id, status)
            reached.add(`${kind.name.slice(7)} ${status}`)
          }
        if (at % 25 === 24) audit(world)
      }
      expect(twin.sim.hash()).toBe(sim.hash())
    },
  )
  await fc.assert(property, { seed: 3, numRuns: 4, unbiased: true, endOnFailure: true })
  // Calls that were all refused would prove nothing.
  const rare = [
    'Refund failed',
    'Dispute won',
    'Dispute lost',
    'Payout paid',
    'Invoice void',
    'PaymentIntent requires_capture',
  ]
  expect([...reached]).toEqual(expect.arrayContaining(rare))
})
