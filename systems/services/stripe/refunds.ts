import type { WorldView } from 'tickworld'
import * as z from 'zod'
import { type Api, failure, inDollars, type Operation, Signals } from '../kit/index.ts'
import { Disputes } from './account-records.ts'
import * as arg from './arguments.ts'
import { cardOf } from './cards.ts'
import { notify } from './customers.ts'
import { endpoint, getter, lister } from './endpoints.ts'
import { post } from './ledger.ts'
import {
  BalanceTransactions,
  type Charge,
  Charges,
  Customers,
  PaymentIntents,
  type Refund,
  Refunds,
} from './records.ts'

const PATH = '/v1/refunds'

interface Target {
  readonly charge?: string
  readonly payment_intent?: string
}

export function unrefunded({ amount_captured, amount_refunded }: Charge): number {
  return amount_captured - amount_refunded
}

function chargeOf(api: Api, { charge, payment_intent }: Target): Charge {
  if (charge && payment_intent)
    throw arg.refused('You may only specify one of charge and payment_intent.', 'parameters_exclusive')
  if (charge) return arg.referred(api, Charges, charge, 'charge')
  if (!payment_intent) throw arg.refused('One of charge and payment_intent is required.', 'parameter_missing')
  const { latest_charge } = arg.referred(api, PaymentIntents, payment_intent, 'payment_intent')
  if (latest_charge) return arg.referred(api, Charges, latest_charge, 'payment_intent')
  throw failure('conflict', `PaymentIntent ${payment_intent} has no charge to refund.`, { param: 'payment_intent' })
}

function checkRefundable(api: Api, charge: Charge, amount: number): void {
  const { id, status, amount_captured, disputed } = charge
  const cannot = (reason: string, code: string): Error => failure('conflict', `Charge ${id} ${reason}.`, { code })
  if (status === 'failed') throw cannot('failed, so there is nothing to refund', 'charge_not_refundable')
  if (amount_captured === 0) throw cannot('was not captured; cancel its PaymentIntent instead', 'charge_not_refundable')
  if (disputed && Disputes.first(api.world, 'charge', id)?.status !== 'won')
    throw cannot('has been charged back, and cannot be refunded', 'charge_disputed')
  const left = unrefunded(charge)
  if (left === 0) throw cannot('has already been refunded', 'charge_already_refunded')
  if (amount <= left) return
  const message = `Refund amount (${inDollars(amount)}) is greater than unrefunded amount on charge (${inDollars(left)})`
  throw arg.refused(message, 'amount_too_large', 'amount')
}

function findCharge(world: WorldView, { charge, payment_intent }: Target): Charge | undefined {
  return Charges.find(world, charge ?? PaymentIntents.find(world, payment_intent)?.latest_charge)
}

/** With no amount, a refund is of all that is left, and so that is what the law must weigh. */
function dollars(world: WorldView, { amount, ...target }: Target & { amount?: number }): number {
  const found = findCharge(world, target)
  return (amount ?? (found ? unrefunded(found) : 0)) / 100
}

function announce(api: Api, { id, amount, customer }: Refund, charge: Charge): void {
  const person = Customers.find(api.world, customer)?._person
  if (person) api.announce(Signals.refunded, { person, charge: charge.id, cents: amount })
  const { name } = api.organisation
  const text = [
    `${name} has refunded ${inDollars(amount)} to your card ending in ${cardOf(charge.payment_method).last4}.`,
    `Payment: ${charge.id}${charge.description ? ` (${charge.description})` : ''}\nRefund: ${id}`,
  ]
  notify(api, customer, `Your refund from ${name}`, text.join('\n\n'))
}

export const refundOperations: Record<string, Operation> = {
  create_refund: endpoint({
    description: 'Refunds a charge, in whole or in part, and sends the customer a receipt. It cannot be undone',
    http: `POST ${PATH}`,
    input: {
      charge: arg.id.optional(),
      payment_intent: arg.id.optional().describe('In place of charge'),
      amount: arg.cents.optional().describe('In cents: 2500 is $25.00. By default, all that is not yet refunded'),
      reason: z.enum(['duplicate', 'fraudulent', 'requested_by_customer']).optional(),
      metadata: arg.metadata,
    },
    dollars,
    earlierDollars: (world, target) => (findCharge(world, target)?.amount_refunded ?? 0) / 100,
    handler(api, given) {
      const charge = chargeOf(api, given)
      const { amount = unrefunded(charge), reason = null } = given
      checkRefundable(api, charge, amount)
      const { payment_intent, customer } = charge
      // It comes out of the charge's own funds while those are still pending.
      const cleared = BalanceTransactions.get(api.world, charge.balance_transaction as string).available_on
      const entry = { type: 'refund', amount: -amount, available_on: Math.max(api.now, cleared) } as const
      const refund = api.create(Refunds, source => ({
        amount,
        charge: charge.id,
        payment_intent,
        customer,
        reason,
        metadata: arg.merged(given.metadata),
        status: 'succeeded',
        balance_transaction: post(api, { ...entry, source, description: `Refund for ${charge.id}` }),
        created: api.now,
      }))
      api.update(Charges, charge.id, { amount_refunded: charge.amount_refunded + amount })
      announce(api, refund, charge)
      return api.show(Refunds, refund)
    },
  }),
  get_refund: getter(Refunds, PATH, 'Gets a refund by id'),
  list_refunds: lister(Refunds, PATH, {
    description: "Lists refunds, such as one charge's",
    filters: { charge: arg.id.optional(), payment_intent: arg.id.optional() },
  }),
  fail_refund: endpoint({
    description: "The customer's bank sends a refund back. The money returns, and the charge can be refunded again",
    input: { id: arg.id, failure_reason: z.string().max(100).default('expired_or_canceled_card') },
    handler(api, { id, failure_reason }) {
      const { status, amount, charge } = api.get(Refunds, id)
      if (status === 'failed') throw failure('conflict', `Refund ${id} has already failed.`)
      const failure_balance_transaction = post(api, { type: 'refund_failure', amount, source: id })
      api.update(Charges, charge, { amount_refunded: api.get(Charges, charge).amount_refunded - amount })
      return api.show(
        Refunds,
        api.update(Refunds, id, { status: 'failed', failure_reason, failure_balance_transaction }),
      )
    },
  }),
}
