// Customers, and the objects that move money. Every amount is a whole number of cents.

import type { WorldView } from 'tickworld'
import { type Person, type Records, records } from '../kit/index.ts'
import { cardDetails, cardOf, type Decline } from './cards.ts'
import { CURRENCY, type Metadata, objects, type StripeObject } from './objects.ts'

export const MONEY = { currency: CURRENCY, livemode: false }

export interface Customer extends StripeObject {
  readonly name: string | null
  readonly email: string | null
  readonly phone: string | null
  readonly description: string | null
  readonly address: Readonly<Record<string, string | null>> | null
  /** Added to their next invoice, so a credit is negative. */
  readonly balance: number
  readonly delinquent: boolean
  readonly metadata: Metadata
  readonly _card: string | null
  readonly _person: string | null
}

export const Customers: Records<Customer> = objects<Customer>('Customer', {
  object: 'customer',
  prefix: 'cus_',
  indexes: { email: ({ email, created }) => [email?.toLowerCase() ?? null, created], person: ({ _person }) => _person },
  patchy: ['name', 'phone', 'description'],
  blank: 'default_source shipping',
  adds: ({ _card }) => ({ ...MONEY, invoice_settings: { default_payment_method: _card } }),
})

/** Stripe lets several customers be one person. This is the first of them. */
export function stripeCustomerOf(world: WorldView, person: Pick<Person, 'id'>): Customer | undefined {
  return Customers.first(world, 'person', person.id)
}

/** What a payment intent hands on to each of its charges. */
export interface Payment extends StripeObject {
  readonly amount: number
  readonly customer: string | null
  readonly description: string | null
  readonly receipt_email: string | null
  readonly metadata: Metadata
}

export interface Charge extends Payment {
  readonly status: 'succeeded' | 'failed'
  readonly amount_captured: number
  readonly amount_refunded: number
  readonly disputed: boolean
  readonly payment_intent: string | null
  readonly payment_method: string
  readonly balance_transaction: string | null
}

export const Charges: Records<Charge> = objects<Charge>('Charge', {
  object: 'charge',
  prefix: 'ch_',
  by: ['customer', 'payment_intent'],
  states: { field: 'status', moves: { succeeded: [], failed: [] } },
  patchy: ['description', 'payment_method_details', 'outcome'],
  blank: 'receipt_number receipt_url shipping statement_descriptor',
  adds({ status, amount_captured, amount_refunded, payment_method }) {
    const { decline } = cardOf(payment_method)
    return {
      ...MONEY,
      paid: status === 'succeeded',
      captured: amount_captured > 0,
      refunded: amount_captured > 0 && amount_refunded === amount_captured,
      failure_code: decline?.code ?? null,
      failure_message: decline?.message ?? null,
      outcome: decline
        ? { type: 'issuer_declined', network_status: 'declined_by_network', reason: decline.decline_code }
        : { type: 'authorized', network_status: 'approved_by_network', reason: null },
      payment_method_details: cardDetails(payment_method),
      billing_details: { address: null, email: null, name: null, phone: null },
    }
  },
})

export interface CardError extends Decline {
  readonly type: 'card_error'
  readonly charge: string
}

export interface PaymentIntent extends Payment {
  readonly status: 'requires_payment_method' | 'requires_confirmation' | 'requires_capture' | 'succeeded' | 'canceled'
  readonly capture_method: 'automatic' | 'automatic_async' | 'manual'
  readonly amount_received: number
  readonly payment_method: string | null
  readonly latest_charge: string | null
  readonly last_payment_error: CardError | null
  readonly canceled_at: number | null
  readonly cancellation_reason: string | null
  /** When an authorisation that has not been captured lapses. */
  readonly _due: number | null
  /** The invoice that it collects, and that alone may confirm or cancel it. */
  readonly _invoice?: string
}

export const PaymentIntents: Records<PaymentIntent> = objects<PaymentIntent>('PaymentIntent', {
  object: 'payment_intent',
  prefix: 'pi_',
  by: ['customer'],
  indexes: { due: ({ _due }) => _due },
  states: {
    field: 'status',
    moves: {
      requires_payment_method: ['requires_confirmation', 'requires_capture', 'succeeded', 'canceled'],
      requires_confirmation: ['requires_payment_method', 'requires_capture', 'succeeded', 'canceled'],
      requires_capture: ['succeeded', 'canceled'],
      succeeded: [],
      canceled: [],
    },
  },
  patchy: ['description'],
  blank: 'next_action setup_future_usage shipping statement_descriptor',
  adds: ({ id, status, amount }) => ({
    ...MONEY,
    amount_capturable: status === 'requires_capture' ? amount : 0,
    client_secret: `${id}_secret_simulated`,
    confirmation_method: 'automatic',
    payment_method_types: ['card'],
  }),
})

export interface Refund extends StripeObject {
  readonly amount: number
  readonly status: 'succeeded' | 'failed'
  readonly charge: string
  readonly payment_intent: string | null
  readonly customer: string | null
  readonly reason: string | null
  readonly balance_transaction: string
  readonly failure_balance_transaction?: string
  readonly failure_reason?: string
  readonly metadata: Metadata
}

export const Refunds: Records<Refund> = objects<Refund>('Refund', {
  object: 'refund',
  prefix: 're_',
  by: ['charge', 'payment_intent'],
  states: { field: 'status', moves: { succeeded: ['failed'], failed: [] } },
  patchy: ['reason'],
  blank: 'receipt_number',
  adds: () => ({ currency: CURRENCY }),
})

export interface BalanceTransaction extends StripeObject {
  readonly type: 'charge' | 'refund' | 'refund_failure' | 'adjustment' | 'payout' | 'payout_cancel'
  readonly status: 'pending' | 'available'
  readonly amount: number
  readonly fee: number
  readonly source: string
  readonly description: string | null
  readonly available_on: number
}

export const BalanceTransactions: Records<BalanceTransaction> = objects<BalanceTransaction>('BalanceTransaction', {
  object: 'balance_transaction',
  prefix: 'txn_',
  by: ['source', 'type'],
  indexes: { due: ({ status, available_on }) => (status === 'pending' ? available_on : null) },
  states: { field: 'status', moves: { pending: ['available'], available: [] } },
  blank: 'exchange_rate',
  adds: ({ type, amount, fee }) => ({
    currency: CURRENCY,
    net: amount - fee,
    fee_details: fee === 0 ? [] : [{ amount: fee, currency: CURRENCY, description: 'Stripe fees', type: 'stripe_fee' }],
    balance_type: 'payments',
    reporting_category:
      type === 'adjustment' ? (amount < 0 ? 'dispute' : 'dispute_reversal') : type.replace('_cancel', '_reversal'),
  }),
})

/** The sums of the balance transactions in each status. Its id is its currency. */
interface Balance extends Readonly<Record<BalanceTransaction['status'], number>> {
  readonly id: string
}

export const Balances: Records<Balance> = records<Balance>('stripe.Balance', {
  present({ id: currency, available, pending }) {
    const funds = (amount: number): object[] => [{ amount, currency, source_types: { card: amount } }]
    return { object: 'balance', available: funds(available), pending: funds(pending), livemode: false }
  },
})
