import * as z from 'zod'
import { type Api, failure, inDollars, type Operation, type Shown } from '../kit/index.ts'
import * as arg from './arguments.ts'
import { checkedCard } from './cards.ts'
import { TERMS, termsOf } from './charges.ts'
import { endpoint, getter, lister } from './endpoints.ts'
import { cancel, capture, confirm, declineOf, openIntent } from './payments.ts'
import { Charges, type PaymentIntent, PaymentIntents } from './records.ts'

const PATH = '/v1/payment_intents'
const UNEXPECTED = 'payment_intent_unexpected_state'
const UNPAID = ['requires_payment_method', 'requires_confirmation'] as const

/** These matter only to cards that need their holder present, and none here does. */
const AUTHENTICATION = { off_session: z.boolean().optional(), return_url: z.string().max(2000).optional() }

function intentTo(api: Api, id: string, verb: string, from: readonly PaymentIntent['status'][]): PaymentIntent {
  const intent = api.get(PaymentIntents, id)
  if (intent._invoice)
    throw failure('conflict', `This PaymentIntent is for invoice ${intent._invoice}; pay or void that instead.`)
  if (from.includes(intent.status)) return intent
  const message = `You cannot ${verb} this PaymentIntent: its status is ${intent.status}, not ${from.join(' or ')}.`
  throw failure('conflict', message, { code: UNEXPECTED })
}

function confirmed(api: Api, intent: PaymentIntent, card = intent.payment_method): Shown {
  if (!card) throw arg.refused('You cannot confirm this PaymentIntent without a payment_method.', UNEXPECTED)
  const after = confirm(api, intent, card)
  return declineOf(api, after) ?? api.show(PaymentIntents, after)
}

export const paymentIntentOperations: Record<string, Operation> = {
  create_payment_intent: endpoint({
    description: 'Starts a payment. With a payment_method and confirm, it also charges the card',
    http: `POST ${PATH}`,
    input: {
      ...TERMS,
      payment_method: arg.card,
      confirm: z.boolean().optional(),
      capture_method: z.enum(['automatic', 'automatic_async', 'manual']).optional().describe('manual only reserves it'),
      payment_method_types: z.array(z.literal('card')).max(1).optional(),
      automatic_payment_methods: z
        .strictObject({ enabled: z.boolean(), allow_redirects: z.enum(['always', 'never']).optional() })
        .optional(),
      ...AUTHENTICATION,
    },
    handler(api, given) {
      const card = checkedCard(given.payment_method) ?? null
      const intent = openIntent(api, termsOf(api, given), card, given.capture_method)
      return given.confirm ? confirmed(api, intent) : api.show(PaymentIntents, intent)
    },
  }),
  get_payment_intent: getter(PaymentIntents, PATH, 'Gets a payment intent by id'),
  list_payment_intents: lister(PaymentIntents, PATH, {
    description: "Lists payment intents, such as one customer's",
    filters: { customer: arg.id.optional() },
  }),
  update_payment_intent: endpoint({
    description: "Changes a payment intent's notes, or its amount or card while it is unpaid",
    http: `POST ${PATH}/:id`,
    input: {
      id: arg.id,
      amount: arg.cents.optional(),
      payment_method: arg.card,
      description: arg.description,
      metadata: arg.metadata,
    },
    handler(api, { id, amount, payment_method, description, metadata }) {
      const intent = amount || payment_method ? intentTo(api, id, 'change', UNPAID) : api.get(PaymentIntents, id)
      if (amount) arg.checkChargeable(amount)
      const changes: Partial<PaymentIntent> = {
        amount,
        payment_method: checkedCard(payment_method),
        status: payment_method ? 'requires_confirmation' : undefined,
        description: arg.unsetIfEmpty(description),
        metadata: arg.merged(metadata, intent.metadata),
      }
      return api.show(PaymentIntents, api.update(PaymentIntents, id, changes))
    },
  }),
  confirm_payment_intent: endpoint({
    description:
      'Charges the card for a payment intent. If it is declined, the result is an error and you can try another',
    http: `POST ${PATH}/:id/confirm`,
    input: { id: arg.id, payment_method: arg.card, ...AUTHENTICATION },
    handler: (api, { id, payment_method }) => confirmed(api, intentTo(api, id, 'confirm', UNPAID), payment_method),
  }),
  capture_payment_intent: endpoint({
    description: 'Takes the money that a manual payment intent reserved, or a part of it, and releases the rest',
    http: `POST ${PATH}/:id/capture`,
    input: { id: arg.id, amount_to_capture: arg.cents.optional() },
    handler(api, { id, amount_to_capture }) {
      const { amount, latest_charge } = intentTo(api, id, 'capture', ['requires_capture'])
      const amount_received = amount_to_capture ?? amount
      if (amount_received > amount)
        throw arg.refused(`Only ${inDollars(amount)} can be captured.`, 'amount_too_large', 'amount_to_capture')
      capture(api, Charges.get(api.world, latest_charge as string), amount_received)
      return api.show(
        PaymentIntents,
        api.update(PaymentIntents, id, { status: 'succeeded', amount_received, _due: null }),
      )
    },
  }),
  cancel_payment_intent: endpoint({
    description: 'Cancels a payment intent that has not succeeded, and releases what it reserved',
    http: `POST ${PATH}/:id/cancel`,
    input: {
      id: arg.id,
      cancellation_reason: z.enum(['duplicate', 'fraudulent', 'requested_by_customer', 'abandoned']).optional(),
    },
    handler: (api, { id, cancellation_reason = null }) =>
      api.show(
        PaymentIntents,
        cancel(api, intentTo(api, id, 'cancel', [...UNPAID, 'requires_capture']), cancellation_reason),
      ),
  }),
}
