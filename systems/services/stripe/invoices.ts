import * as z from 'zod'
import { type Api, DAY, failure, inDollars, isoDate, type Operation, type Shown } from '../kit/index.ts'
import * as arg from './arguments.ts'
import { type Invoice, InvoiceItems, Invoices, Subscriptions } from './billing-records.ts'
import { checkedCard } from './cards.ts'
import { cardOnFile, notify } from './customers.ts'
import { endpoint, getter, lister, matching } from './endpoints.ts'
import { collect, draftInvoice, finalise, settle, withPendingItems } from './invoicing.ts'
import { declineOf } from './payments.ts'
import { Customers, PaymentIntents } from './records.ts'

const PATH = '/v1/invoices'
const id = arg.id

export function invoiceTo(verb: string, invoice: Invoice, from: readonly Invoice['status'][]): Invoice {
  if (from.includes(invoice.status)) return invoice
  const message = `You cannot ${verb} invoice ${invoice.id}: its status is ${invoice.status}, not ${from.join(' or ')}.`
  throw failure('conflict', message, {
    code: from.length === 1 && from[0] === 'draft' ? 'invoice_not_editable' : undefined,
  })
}

function issued(api: Api, invoice: Invoice): Invoice {
  return invoice.status === 'draft' ? finalise(api, invoice) : invoice
}

function closing(
  verb: string,
  from: readonly Invoice['status'][],
  to: 'void' | 'uncollectible',
): (api: Api, input: { id: string }) => Shown {
  return (api, { id }) => api.show(Invoices, settle(api, invoiceTo(verb, api.get(Invoices, id), from), to))
}

export const invoiceOperations: Record<string, Operation> = {
  create_invoice: endpoint({
    description: 'Creates a draft invoice. Add invoice items to it, then finalize, send or pay it',
    http: `POST ${PATH}`,
    input: {
      customer: id,
      currency: arg.currency,
      collection_method: z.enum(['charge_automatically', 'send_invoice']).default('charge_automatically'),
      days_until_due: z.int().min(0).max(3650).optional().describe('With send_invoice'),
      pending_invoice_items_behavior: z.enum(['exclude', 'include']).optional(),
      auto_advance: z.boolean().optional(),
      description: arg.description,
      metadata: arg.metadata,
    },
    handler(api, { customer, currency, collection_method, days_until_due, description = null, ...given }) {
      arg.checkCurrency(currency)
      if (given.auto_advance)
        throw failure('unsupported', 'An invoice does not advance by itself; finalize and pay it.', {
          param: 'auto_advance',
        })
      if ((collection_method === 'send_invoice') !== (days_until_due !== undefined))
        throw arg.refused(
          'Give days_until_due if, and only if, collection_method is send_invoice.',
          undefined,
          'days_until_due',
        )
      const draft = draftInvoice(api, arg.referred(api, Customers, customer, 'customer'), {
        collection_method,
        due_date: days_until_due === undefined ? null : api.now + days_until_due * DAY,
        description,
        metadata: arg.merged(given.metadata),
      })
      return api.show(
        Invoices,
        given.pending_invoice_items_behavior === 'include' ? withPendingItems(api, draft) : draft,
      )
    },
  }),
  get_invoice: getter(Invoices, PATH, 'Gets an invoice by id, with its lines and its payment'),
  list_invoices: lister(Invoices, PATH, {
    description: "Lists invoices, such as one customer's or the open ones",
    filters: {
      subscription: id.optional(),
      customer: id.optional(),
      status: z.enum(['draft', 'open', 'paid', 'uncollectible', 'void']).optional(),
    },
    select: ({ subscription, customer, status }) =>
      matching<Invoice>({ _subscription: subscription, customer, status }),
  }),
  finalize_invoice: endpoint({
    description: "Makes a draft invoice final and open, and applies the customer's credit to it",
    http: `POST ${PATH}/:id/finalize`,
    input: { id },
    handler: (api, { id }) =>
      api.show(Invoices, finalise(api, invoiceTo('finalize', api.get(Invoices, id), ['draft']))),
  }),
  send_invoice: endpoint({
    description: 'Emails an invoice whose collection_method is send_invoice to its customer',
    http: `POST ${PATH}/:id/send`,
    input: { id },
    handler(api, { id }) {
      const invoice = issued(api, invoiceTo('send', api.get(Invoices, id), ['draft', 'open', 'paid']))
      const { customer, number, amount_due, amount_paid, due_date } = invoice
      if (due_date === null) throw arg.refused('Only an invoice whose collection_method is send_invoice can be sent.')
      const text = `${inDollars(amount_due - amount_paid)} is due by ${isoDate(due_date)}.\n\nInvoice: ${id}`
      notify(api, customer, `Invoice ${number} from ${api.organisation.name}`, text)
      return api.show(Invoices, invoice)
    },
  }),
  pay_invoice: endpoint({
    description: "Charges the customer's card for an invoice. If it is declined, the result is an error",
    http: `POST ${PATH}/:id/pay`,
    input: { id, payment_method: arg.card, paid_out_of_band: z.boolean().optional().describe('Only marks it paid') },
    handler(api, { id, payment_method, paid_out_of_band }) {
      const { world } = api
      const invoice = issued(api, invoiceTo('pay', api.get(Invoices, id), ['draft', 'open', 'uncollectible']))
      if (invoice.status === 'paid') return api.show(Invoices, invoice)
      if (paid_out_of_band) return api.show(Invoices, settle(api, invoice, 'paid'))
      const card =
        checkedCard(payment_method) ??
        Subscriptions.find(world, invoice._subscription)?.default_payment_method ??
        cardOnFile(Customers.get(world, invoice.customer))
      const tried = collect(api, invoice, card)
      return declineOf(api, PaymentIntents.get(world, tried._payment as string)) ?? api.show(Invoices, tried)
    },
  }),
  void_invoice: endpoint({
    description: 'Cancels an unpaid invoice for good',
    http: `POST ${PATH}/:id/void`,
    input: { id },
    handler: closing('void', ['open', 'uncollectible'], 'void'),
  }),
  mark_invoice_uncollectible: endpoint({
    description: 'Writes off an open invoice as a bad debt',
    http: `POST ${PATH}/:id/mark_uncollectible`,
    input: { id },
    handler: closing('write off', ['open'], 'uncollectible'),
  }),
  delete_invoice: endpoint({
    description: 'Deletes a draft invoice, and its items',
    http: `DELETE ${PATH}/:id`,
    input: { id },
    handler(api, { id }) {
      for (const { item } of invoiceTo('delete', api.get(Invoices, id), ['draft'])._lines)
        if (item) api.remove(InvoiceItems, item)
      api.remove(Invoices, id)
      return { id, object: 'invoice', deleted: true }
    },
  }),
}
