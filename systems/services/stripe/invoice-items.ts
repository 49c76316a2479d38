import * as z from 'zod'
import type { Api, Operation } from '../kit/index.ts'
import * as arg from './arguments.ts'
import { type Invoice, InvoiceItems, Invoices } from './billing-records.ts'
import { endpoint, lister } from './endpoints.ts'
import { invoiceTo } from './invoices.ts'
import { lineFor, MOST_LINES, priceOnSale, withItems, withLines } from './invoicing.ts'
import { Customers } from './records.ts'

const PATH = '/v1/invoiceitems'

function draftWithRoom(api: Api, id: string, customer: string): Invoice {
  const invoice = invoiceTo('add to', arg.referred(api, Invoices, id, 'invoice'), ['draft'])
  if (invoice.customer !== customer) throw arg.refused(`Invoice ${id} is another customer's.`, undefined, 'invoice')
  if (invoice._lines.length < MOST_LINES) return invoice
  throw arg.refused(`An invoice can have up to ${MOST_LINES} items.`, undefined, 'invoice')
}

export const invoiceItemOperations: Record<string, Operation> = {
  create_invoice_item: endpoint({
    description: "Adds a line to a draft invoice, or without one to the customer's next subscription invoice",
    http: `POST ${PATH}`,
    input: {
      customer: arg.id,
      invoice: arg.id.optional(),
      amount: arg.signedCents.describe('In cents. A negative amount is a credit'),
      pricing: z.strictObject({ price: arg.id }).optional().describe('In place of amount'),
      quantity: arg.quantity.describe('With pricing'),
      currency: arg.currency,
      description: arg.description,
      metadata: arg.metadata,
    },
    dollars: (_world, { amount = 0 }) => Math.max(0, -amount) / 100,
    handler(api, { amount, pricing, quantity = 1, currency, description, metadata, ...given }) {
      arg.checkCurrency(currency)
      if (pricing ? amount !== undefined : amount === undefined || quantity !== 1)
        throw arg.refused('Give either amount, or pricing and a quantity.', undefined, 'amount')
      const { id: customer } = arg.referred(api, Customers, given.customer, 'customer')
      const invoice = given.invoice === undefined ? undefined : draftWithRoom(api, given.invoice, customer)
      const line =
        pricing && lineFor(api.world, priceOnSale(api, pricing.price, 'one_time', 'pricing[price]'), quantity)
      arg.checkNotTooLarge(line?.amount ?? 0)
      const item = api.create(InvoiceItems, {
        customer,
        invoice: invoice?.id ?? null,
        amount: line?.amount ?? amount ?? 0,
        quantity,
        description: description ?? line?.description ?? null,
        metadata: arg.merged(metadata),
        created: api.now,
      })
      if (invoice) withItems(api, invoice, [item])
      return api.show(InvoiceItems, item)
    },
  }),
  list_invoice_items: lister(InvoiceItems, PATH, {
    description: 'Lists invoice items',
    filters: { invoice: arg.id.optional(), customer: arg.id.optional() },
  }),
  delete_invoice_item: endpoint({
    description: 'Deletes an invoice item that is on no invoice, or on a draft',
    http: `DELETE ${PATH}/:id`,
    input: { id: arg.id },
    handler(api, { id }) {
      const invoice = Invoices.find(api.world, api.get(InvoiceItems, id).invoice)
      if (invoice) {
        const kept = invoice._lines.filter(({ item }) => item !== id)
        withLines(api, invoiceTo('change', invoice, ['draft']), kept)
      }
      api.remove(InvoiceItems, id)
      return { id, object: 'invoiceitem', deleted: true }
    },
  }),
}
