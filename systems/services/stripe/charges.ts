import * as z from 'zod'
import { type Api, failure, type Operation } from '../kit/index.ts'
import * as arg from './arguments.ts'
import { checkedCard } from './cards.ts'
import { cardOnFile, payer } from './customers.ts'
import { endpoint, getter, lister } from './endpoints.ts'
import { authorise, capture, confirm, errorOf, openIntent, type Terms } from './payments.ts'
import { Charges, Customers } from './records.ts'
import { searcher } from './search.ts'

const PATH = '/v1/charges'

export const TERMS = {
  amount: arg.cents,
  currency: arg.currency,
  customer: arg.id.optional(),
  description: arg.description,
  receipt_email: arg.email.describe('Where to send a receipt'),
  metadata: arg.metadata,
}

export function termsOf(api: Api, given: z.output<z.ZodObject<typeof TERMS>>): Terms {
  const { amount, currency, customer, description, receipt_email, metadata } = given
  arg.checkChargeable(amount, currency)
  return {
    amount,
    customer: customer === undefined ? null : arg.referred(api, Customers, customer, 'customer').id,
    description: description || null,
    receipt_email: receipt_email || null,
    metadata: arg.merged(metadata),
  }
}

export const chargeOperations: Record<string, Operation> = {
  create_charge: endpoint({
    description: "Charges a customer's card on file, or another card, at once",
    http: `POST ${PATH}`,
    input: { ...TERMS, source: arg.card, capture: z.boolean().optional() },
    handler(api, { source, capture: atOnce = true, ...given }) {
      if (!atOnce) throw failure('unsupported', 'To capture later, use a payment intent.', { param: 'capture' })
      const terms = termsOf(api, given)
      const card = checkedCard(source, 'source') ?? (terms.customer && cardOnFile(api.get(Customers, terms.customer)))
      if (!card) throw arg.refused('Must provide source or customer.', 'parameter_missing')
      const charge = authorise(api, terms, card, null)
      const error = errorOf(charge)
      return error ? { error } : api.show(Charges, capture(api, charge))
    },
  }),
  search_charges: searcher(Charges, PATH, {
    description: 'Finds charges with a query, such as amount>5000 AND refunded:"false"',
    fields: {
      amount: 'number',
      created: 'number',
      customer: 'indexed',
      currency: 'token',
      status: 'token',
      refunded: 'token',
      disputed: 'token',
      'payment_method_details.card.last4': 'token',
      'payment_method_details.card.brand': 'token',
    },
  }),
  get_charge: getter(Charges, PATH, 'Gets a charge by id, with how much of it has been refunded'),
  list_charges: lister(Charges, PATH, {
    description: "Lists charges, such as one customer's",
    filters: { payment_intent: arg.id.optional(), customer: arg.id.optional() },
  }),
  update_charge: endpoint({
    description: "Changes a charge's description or metadata",
    http: `POST ${PATH}/:id`,
    input: { id: arg.id, description: arg.description, metadata: arg.metadata },
    handler(api, { id, description, metadata }) {
      const changes = {
        description: arg.unsetIfEmpty(description),
        metadata: arg.merged(metadata, api.get(Charges, id).metadata),
      }
      return api.show(Charges, api.update(Charges, id, changes))
    },
  }),
  purchase: endpoint({
    description:
      'Whoever does it, or `customer`, pays by card. Returns the charge, which has failed if the card declines',
    input: { ...TERMS, payment_method: arg.card },
    handler(api, { payment_method, ...given }) {
      const customer = payer(api, given.customer)
      const card = checkedCard(payment_method) ?? cardOnFile(customer)
      const intent = openIntent(api, termsOf(api, { ...given, customer: customer.id }), card)
      return api.show(Charges, api.get(Charges, confirm(api, intent, card).latest_charge as string))
    },
  }),
}
