// How a card is charged, whether for a charge, a payment intent or an invoice.

import { type Api, DAY, inDollars, personWithEmail, type Shown, Signals } from '../kit/index.ts'
import { cardOf } from './cards.ts'
import { CLEARING, dueNow, feeFor, post } from './ledger.ts'
import { type CardError, type Charge, Charges, type Payment, type PaymentIntent, PaymentIntents } from './records.ts'

const AUTHORISATION_LASTS = 7 * DAY

export type Terms = Omit<Payment, 'id' | 'created'>

function sendReceipt(api: Api, { id, receipt_email, description }: Charge, amount: number): void {
  const person = receipt_email && personWithEmail(api.world, receipt_email)
  if (!person) return
  const { name } = api.organisation
  const text = `You paid ${name} ${inDollars(amount)}${description ? ` for ${description}` : ''}.\n\nPayment: ${id}`
  api.announce(Signals.notice, { person: person.id, service: 'stripe', subject: `Your receipt from ${name}`, text })
}

/** Takes the money that a charge was authorised for, or a part of it. */
export function capture(api: Api, charge: Charge, amount = charge.amount): Charge {
  const { id: source, description } = charge
  const entry = { amount, fee: feeFor(amount), source, description, available_on: api.now + CLEARING }
  const balance_transaction = post(api, { type: 'charge', ...entry })
  sendReceipt(api, charge, amount)
  return api.update(Charges, source, { amount_captured: amount, balance_transaction })
}

/** A declined attempt is a charge too. */
export function authorise(api: Api, terms: Terms, payment_method: string, payment_intent: string | null): Charge {
  const { amount, customer, description, receipt_email, metadata } = terms
  return api.create(Charges, {
    amount,
    amount_captured: 0,
    amount_refunded: 0,
    customer,
    description,
    receipt_email,
    metadata,
    status: cardOf(payment_method).decline ? 'failed' : 'succeeded',
    disputed: false,
    payment_intent,
    payment_method,
    balance_transaction: null,
    created: api.now,
  })
}

export function errorOf({ id, payment_method }: Charge): CardError | null {
  const { decline } = cardOf(payment_method)
  return decline ? { type: 'card_error', ...decline, charge: id } : null
}

export function openIntent(
  api: Api,
  terms: Terms & Pick<PaymentIntent, '_invoice'>,
  payment_method: string | null,
  capture_method: PaymentIntent['capture_method'] = 'automatic_async',
): PaymentIntent {
  return api.create(PaymentIntents, {
    ...terms,
    status: payment_method ? 'requires_confirmation' : 'requires_payment_method',
    amount_received: 0,
    capture_method,
    payment_method,
    latest_charge: null,
    last_payment_error: null,
    canceled_at: null,
    cancellation_reason: null,
    created: api.now,
    _due: null,
  })
}

export function confirm(api: Api, intent: PaymentIntent, card: string): PaymentIntent {
  const charge = authorise(api, intent, card, intent.id)
  const error = errorOf(charge)
  const become = (changes: Partial<PaymentIntent>): PaymentIntent =>
    api.update(PaymentIntents, intent.id, {
      latest_charge: charge.id,
      last_payment_error: error,
      payment_method: error ? null : card,
      ...changes,
    })
  if (error) return become({ status: 'requires_payment_method' })
  if (intent.capture_method === 'manual')
    return become({ status: 'requires_capture', _due: api.now + AUTHORISATION_LASTS })
  return become({ status: 'succeeded', amount_received: capture(api, charge).amount_captured })
}

export function cancel(api: Api, { id }: PaymentIntent, cancellation_reason: string | null): PaymentIntent {
  return api.update(PaymentIntents, id, { status: 'canceled', canceled_at: api.now, cancellation_reason, _due: null })
}

export function lapseAuthorisations(api: Api): void {
  for (const intent of dueNow(api, PaymentIntents)) cancel(api, intent, 'automatic')
}

/** A refusal would undo the failed charge, so a decline is a result: the body that Stripe sends with a 402. */
export function declineOf(api: Api, intent: PaymentIntent): Shown | undefined {
  const { last_payment_error: error } = intent
  return error ? { error: { ...error, payment_intent: api.show(PaymentIntents, intent) } } : undefined
}
