// What is sold, and the invoices and subscriptions that bill for it.

import type { WorldView } from 'tickworld'
import type { Records } from '../kit/index.ts'
import { listOf, type Metadata, objects, type StripeObject } from './objects.ts'
import { MONEY, PaymentIntents } from './records.ts'

export interface Product extends StripeObject {
  readonly name: string
  readonly description: string | null
  readonly active: boolean
  readonly updated: number
  readonly metadata: Metadata
}

export const Products: Records<Product> = objects<Product>('Product', {
  object: 'product',
  prefix: 'prod_',
  by: ['active'],
  patchy: ['description'],
  blank: 'default_price shippable url',
  adds: () => ({ livemode: false, type: 'service', images: [], marketing_features: [] }),
})

export interface Recurring {
  readonly interval: 'day' | 'week' | 'month' | 'year'
  readonly interval_count: number
}

export interface Price extends StripeObject {
  readonly product: string
  readonly unit_amount: number
  readonly type: 'one_time' | 'recurring'
  readonly recurring: Recurring | null
  readonly nickname: string | null
  readonly active: boolean
  readonly metadata: Metadata
}

export const Prices: Records<Price> = objects<Price>('Price', {
  object: 'price',
  prefix: 'price_',
  by: ['product', 'type', 'active'],
  blank: 'lookup_key tiers_mode',
  adds: ({ unit_amount }) => ({ ...MONEY, billing_scheme: 'per_unit', unit_amount_decimal: String(unit_amount) }),
})

export interface InvoiceItem extends StripeObject {
  readonly customer: string
  /** Null until an invoice takes it. */
  readonly invoice: string | null
  readonly amount: number
  readonly quantity: number
  readonly description: string | null
  readonly metadata: Metadata
}

export const InvoiceItems: Records<InvoiceItem> = objects<InvoiceItem>('InvoiceItem', {
  object: 'invoiceitem',
  prefix: 'ii_',
  by: ['customer', 'invoice'],
  indexes: { pending: ({ customer, invoice }) => (invoice === null ? customer : null) },
  adds: ({ created, quantity }) => ({ ...MONEY, date: created, proration: false, quantity_decimal: String(quantity) }),
})

export interface Line extends Pick<InvoiceItem, 'amount' | 'quantity' | 'description'> {
  /** Its invoice item. A subscription's line has none. */
  readonly item: string | null
}

export interface Invoice extends StripeObject {
  readonly customer: string
  readonly customer_name: string | null
  readonly customer_email: string | null
  readonly status: 'draft' | 'open' | 'paid' | 'void' | 'uncollectible'
  readonly status_transitions: Readonly<
    Record<'finalized_at' | 'paid_at' | 'voided_at' | 'marked_uncollectible_at', number | null>
  >
  readonly number: string | null
  readonly billing_reason: 'manual' | 'subscription_create' | 'subscription_cycle'
  readonly collection_method: 'charge_automatically' | 'send_invoice'
  readonly due_date: number | null
  readonly description: string | null
  readonly total: number
  readonly amount_due: number
  readonly amount_paid: number
  /** The customer's balance before and after it was finalised. */
  readonly starting_balance: number
  readonly ending_balance: number | null
  readonly attempt_count: number
  readonly metadata: Metadata
  readonly _lines: readonly Line[]
  readonly _subscription: string | null
  /** The payment intent of every attempt to pay it. */
  readonly _payment: string | null
}

function paymentsOf({ id, _payment, amount_due }: Invoice, world: WorldView): object[] {
  const intent = PaymentIntents.find(world, _payment)
  if (!intent) return []
  const status = intent.status === 'succeeded' ? 'paid' : intent.status === 'canceled' ? 'canceled' : 'open'
  const amounts = { amount_requested: amount_due, amount_paid: status === 'paid' ? amount_due : null, ...MONEY }
  const payment = { type: 'payment_intent', payment_intent: intent.id }
  return [{ id: `inpay_${id.slice(3)}`, object: 'invoice_payment', invoice: id, status, ...amounts, payment }]
}

export const Invoices: Records<Invoice> = objects<Invoice>('Invoice', {
  object: 'invoice',
  prefix: 'in_',
  by: ['customer', 'status', '_subscription'],
  states: {
    field: 'status',
    moves: {
      draft: ['open'],
      open: ['paid', 'void', 'uncollectible'],
      uncollectible: ['paid', 'void'],
      paid: [],
      void: [],
    },
  },
  patchy: ['description', 'customer_name'],
  blank: 'hosted_invoice_url invoice_pdf next_payment_attempt',
  adds(invoice, world) {
    const { id, total, amount_due, amount_paid, attempt_count, _lines, _subscription: subscription } = invoice
    const lines = _lines.map(({ item: _, ...line }, at) => ({
      id: `il_${id.slice(3)}${at}`,
      object: 'line_item',
      ...line,
      ...MONEY,
    }))
    return {
      ...MONEY,
      subtotal: total,
      amount_remaining: amount_due - amount_paid,
      attempted: attempt_count > 0,
      auto_advance: false,
      parent: subscription && { type: 'subscription_details', subscription_details: { subscription } },
      lines: listOf(`/v1/invoices/${id}/lines`, lines),
      payments: listOf('/v1/invoice_payments', paymentsOf(invoice, world)),
    }
  },
})

export interface SubscriptionItem {
  readonly id: string
  readonly price: string
  readonly quantity: number
}

export interface Subscription extends StripeObject {
  readonly customer: string
  readonly status: 'incomplete' | 'incomplete_expired' | 'trialing' | 'active' | 'past_due' | 'canceled'
  readonly billing_cycle_anchor: number
  readonly trial_end: number | null
  readonly cancel_at_period_end: boolean
  readonly canceled_at: number | null
  readonly ended_at: number | null
  readonly default_payment_method: string | null
  readonly latest_invoice: string | null
  readonly description: string | null
  readonly metadata: Metadata
  readonly _items: readonly SubscriptionItem[]
  readonly _period: readonly [start: number, end: number]
  /** How many periods have been billed since the anchor. */
  readonly _billed: number
}

/** How long a first invoice may stay unpaid: 23 hours. */
const GRACE = 82_800

/** When it next renews or ends. */
export function dueAt({ status, created, ended_at, _period }: Subscription): number | null {
  return ended_at !== null ? null : status === 'incomplete' ? created + GRACE : _period[1]
}

function itemsOf({ id, created, _items, _period: [start, end] }: Subscription, world: WorldView): object[] {
  return _items.map(item => ({
    ...item,
    object: 'subscription_item',
    price: Prices.present(world, Prices.get(world, item.price)),
    subscription: id,
    created,
    current_period_start: start,
    current_period_end: end,
  }))
}

export const Subscriptions: Records<Subscription> = objects<Subscription>('Subscription', {
  object: 'subscription',
  prefix: 'sub_',
  by: ['customer', 'status'],
  indexes: { due: dueAt },
  states: {
    field: 'status',
    moves: {
      incomplete: ['active', 'incomplete_expired'],
      trialing: ['active', 'past_due', 'canceled'],
      active: ['past_due', 'canceled'],
      past_due: ['active', 'canceled'],
      incomplete_expired: [],
      canceled: [],
    },
  },
  patchy: ['description'],
  adds: (row, world) => ({
    ...MONEY,
    collection_method: 'charge_automatically',
    start_date: row.created,
    trial_start: row.trial_end && row.created,
    cancel_at: row.cancel_at_period_end ? row._period[1] : null,
    items: listOf(`/v1/subscription_items?subscription=${row.id}`, itemsOf(row, world)),
  }),
})
