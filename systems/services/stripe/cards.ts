// Cards are Stripe's test cards, by their well-known ids. The id alone decides what becomes of a payment.

import { failure } from '../kit/index.ts'

export interface Decline {
  readonly code: string
  readonly decline_code: string
  readonly message: string
}

interface Card {
  readonly brand: string
  readonly last4: string
  readonly decline?: Decline
}

export const USUAL_CARD = 'pm_card_visa'

function declining(last4: string, code: string, decline_code: string, message: string): Card {
  return { brand: 'visa', last4, decline: { code, decline_code, message } }
}

const DECLINED = 'Your card was declined.'
const CARDS = new Map<string, Card>(
  Object.entries({
    visa: { brand: 'visa', last4: '4242' },
    mastercard: { brand: 'mastercard', last4: '4444' },
    amex: { brand: 'amex', last4: '8431' },
    chargeDeclined: declining('0002', 'card_declined', 'generic_decline', DECLINED),
    chargeCustomerFail: declining('0341', 'card_declined', 'generic_decline', DECLINED),
    chargeDeclinedInsufficientFunds: declining(
      '9995',
      'card_declined',
      'insufficient_funds',
      'Your card has insufficient funds.',
    ),
    chargeDeclinedLostCard: declining('9987', 'card_declined', 'lost_card', DECLINED),
    chargeDeclinedStolenCard: declining('9979', 'card_declined', 'stolen_card', DECLINED),
    chargeDeclinedExpiredCard: declining('0069', 'expired_card', 'expired_card', 'Your card has expired.'),
    chargeDeclinedIncorrectCvc: declining(
      '0127',
      'incorrect_cvc',
      'incorrect_cvc',
      "Your card's security code is incorrect.",
    ),
  }),
)

/** By a payment method's id or a token. Declining cards go by their names both with and without `visa_`. */
export function cardOf(id: string, param = 'payment_method'): Card {
  const [, name = ''] = /^(?:pm_card|tok)_(?:visa_(?=charge))?(\w+)$/.exec(id) ?? []
  const card = CARDS.get(name)
  if (card) return card
  const known = [...CARDS.keys()].map(name => `pm_card_${name}`).join(', ')
  throw failure('invalid', `No such PaymentMethod: '${id}'. The cards are ${known}`, {
    code: 'resource_missing',
    param,
  })
}

/** The id, if it is absent or names a card. */
export function checkedCard<Given extends string | undefined>(id: Given, param?: string): Given {
  if (id) cardOf(id, param)
  return id
}

export function cardDetails(id: string): object {
  const { brand, last4 } = cardOf(id)
  return { type: 'card', card: { brand, last4, country: 'US', funding: 'credit', exp_month: 12, exp_year: 2099 } }
}
