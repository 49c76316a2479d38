// The life of an invoice, whether someone wrote it or a subscription did.

import type { WorldView } from 'tickworld'
import type { Api } from '../kit/index.ts'
import { LEAST_CHARGE, referred, refused } from './arguments.ts'
import {
  type Invoice,
  type InvoiceItem,
  InvoiceItems,
  Invoices,
  type Line,
  type Price,
  Prices,
  Products,
  Subscriptions,
} from './billing-records.ts'
import { cancel, confirm, openIntent } from './payments.ts'
import { type Customer, Customers, PaymentIntents } from './records.ts'

export const MOST_LINES = 250
const NEVER = { finalized_at: null, paid_at: null, voided_at: null, marked_uncollectible_at: null }
const STAMPS = { open: 'finalized_at', paid: 'paid_at', void: 'voided_at', uncollectible: 'marked_uncollectible_at' }

export function priceOnSale(api: Api, id: string, type: Price['type'], param: string): Price {
  const price = referred(api, Prices, id, param)
  if (!price.active) throw refused(`The price ${id} is not active.`, undefined, param)
  if (price.type !== type) throw refused(`The price ${id} is ${price.type}, and this needs ${type}.`, undefined, param)
  return price
}

export function lineFor(world: WorldView, { product, unit_amount }: Price, quantity: number): Line {
  const description = `${quantity} × ${Products.get(world, product).name}`
  return { amount: unit_amount * quantity, quantity, description, item: null }
}

export function totalOf(lines: readonly Line[]): number {
  return lines.reduce((sum, { amount }) => sum + amount, 0)
}

export function withLines(api: Api, { id }: Invoice, _lines: readonly Line[]): Invoice {
  const total = totalOf(_lines)
  return api.update(Invoices, id, { _lines, total, amount_due: Math.max(0, total) })
}

export function withItems(api: Api, invoice: Invoice, items: readonly InvoiceItem[]): Invoice {
  for (const { id } of items) api.update(InvoiceItems, id, { invoice: invoice.id })
  const lines = items.map(({ id, amount, quantity, description }) => ({ amount, quantity, description, item: id }))
  return withLines(api, invoice, [...invoice._lines, ...lines])
}

/** Takes as many of the customer's items that are on no invoice as will fit. */
export function withPendingItems(api: Api, invoice: Invoice): Invoice {
  const range = { index: 'pending', equals: invoice.customer, limit: MOST_LINES - invoice._lines.length }
  return withItems(api, invoice, InvoiceItems.list(api.world, range))
}

export function draftInvoice(api: Api, { id, name, email }: Customer, own: Partial<Invoice>): Invoice {
  return api.create(Invoices, {
    customer: id,
    customer_name: name,
    customer_email: email,
    status: 'draft',
    status_transitions: NEVER,
    number: null,
    billing_reason: 'manual',
    collection_method: 'charge_automatically',
    due_date: null,
    description: null,
    total: 0,
    amount_due: 0,
    amount_paid: 0,
    starting_balance: 0,
    ending_balance: null,
    attempt_count: 0,
    metadata: {},
    created: api.now,
    _lines: [],
    _subscription: null,
    _payment: null,
    ...own,
  })
}

function become(api: Api, invoice: Invoice, status: keyof typeof STAMPS, changes: Partial<Invoice> = {}): Invoice {
  const status_transitions = { ...invoice.status_transitions, [STAMPS[status]]: api.now }
  return api.update(Invoices, invoice.id, { ...changes, status, status_transitions })
}

/** Ends the effort to collect it. A subscription that was waiting for it goes on, or expires if it never began. */
export function settle(api: Api, invoice: Invoice, status: 'paid' | 'void' | 'uncollectible'): Invoice {
  const { world, now } = api
  const { id, customer, amount_due, starting_balance, ending_balance } = invoice
  const intent = PaymentIntents.find(world, invoice._payment)
  if (intent && intent.status !== 'succeeded' && status !== 'uncollectible') cancel(api, intent, 'void_invoice')
  const { balance } = Customers.get(world, customer)
  if (status === 'paid') api.update(Customers, customer, { delinquent: false })
  if (status === 'void')
    api.update(Customers, customer, { balance: balance + starting_balance - (ending_balance ?? 0) })
  const subscription = Subscriptions.find(world, invoice._subscription)
  if (subscription?.latest_invoice === id && ['incomplete', 'past_due'].includes(subscription.status)) {
    const expires = subscription.status === 'incomplete' && status === 'void'
    api.update(
      Subscriptions,
      subscription.id,
      expires ? { status: 'incomplete_expired', ended_at: now } : { status: 'active' },
    )
  }
  return become(api, invoice, status, status === 'paid' ? { amount_paid: amount_due } : {})
}

/** Applies the customer's balance. What is too little to charge, or is owed to them, becomes their balance. */
export function finalise(api: Api, invoice: Invoice): Invoice {
  const { id, name, email, balance } = Customers.get(api.world, invoice.customer)
  const owed = invoice.total + balance
  const amount_due = owed < LEAST_CHARGE ? 0 : owed
  api.update(Customers, id, { balance: owed - amount_due })
  const open = become(api, invoice, 'open', {
    number: `INV-${String(api.world.nextNumber('stripe.invoice_number')).padStart(4, '0')}`,
    customer_name: name,
    customer_email: email,
    amount_due,
    starting_balance: balance,
    ending_balance: owed - amount_due,
  })
  return amount_due === 0 ? settle(api, open, 'paid') : open
}

/** Every attempt is on the same payment intent. If the card declines, the invoice stays as it was. */
export function collect(api: Api, invoice: Invoice, card: string): Invoice {
  const { id, number, customer, amount_due: amount, attempt_count } = invoice
  const terms = { amount, customer, description: `Payment for invoice ${number}`, receipt_email: null, metadata: {} }
  const intent = PaymentIntents.find(api.world, invoice._payment) ?? openIntent(api, { ...terms, _invoice: id }, card)
  const { status } = confirm(api, intent, card)
  const tried = api.update(Invoices, id, { attempt_count: attempt_count + 1, _payment: intent.id })
  if (status === 'succeeded') return settle(api, tried, 'paid')
  api.update(Customers, customer, { delinquent: true })
  return tried
}
