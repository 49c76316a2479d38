// The charges behind a case. They are always true, so an agent who looks can tell a fair claim from a false one.

import { InputError, type Transaction, type WorldView } from 'tickworld'
import type { Api } from '../kit/api.ts'
import { inCents } from '../kit/money.ts'
import { HOUSE } from '../kit/people.ts'
import { DAY, HOUR, MINUTE } from '../kit/time.ts'
import { USUAL_CARD } from '../stripe/cards.ts'
import { Charges, stripeCustomerOf } from '../stripe/records.ts'
import type { Case } from './cases.ts'
import { ITEMS } from './phrases.ts'
import type { Opening, Topic } from './settings.ts'

/** Days between a purchase and its case: of a fair claim, and of one that only says that it is recent. */
const [RECENT, LONG_AGO] = [[2, 9] as const, [45, 90] as const]
const FIRST_ORDER = 48_200

export interface Purchase {
  readonly order: string
  readonly item: string
  readonly cents: number
  readonly charges: readonly string[]
  readonly owed: number
  readonly isPartRefunded: boolean
}

export function nextOrder(world: Transaction): string {
  return String(FIRST_ORDER + world.nextNumber('customers.order'))
}

/** For `stripe_purchase`. */
export function termsFor({ order, item, cents }: Pick<Purchase, 'order' | 'item' | 'cents'>): object {
  return { amount: cents, description: `Order ${order}: ${item}`, metadata: { order } }
}

/** One that they have really made. `truth` is what the case says that they are owed. */
function purchaseBehind({ world, me }: Api, id: string, wantsMoney: boolean, truth: number | undefined): Purchase {
  const charge = Charges.find(world, id)
  if (!charge || charge.customer !== stripeCustomerOf(world, me)?.id)
    throw new InputError(`${me.name} has no charge ${JSON.stringify(id)}`)
  const { amount_captured: cents, amount_refunded, description, metadata } = charge
  const left = cents - amount_refunded
  if ((truth ?? 0) > left) throw new InputError(`a case needs a refund of more than is left of ${id}`)
  const order = metadata.order ?? id
  const item = description?.replace(`Order ${order}: `, '') ?? 'purchase'
  const owed = truth ?? (wantsMoney ? left : 0)
  return { order, item, cents, charges: [id], owed, isPartRefunded: amount_refunded > 0 }
}

/** `api` acts as the customer, at the time of their first message. */
export function purchaseFor(
  api: Api,
  about: Topic,
  { dollars, needs, charge }: Opening,
  twists: Case['twists'],
): Purchase {
  const random = api.world.stream('customers')
  const truth = needs?.refund === undefined ? undefined : inCents(needs.refund)
  const wantsMoney = about === 'refund' || about === 'double-charge'
  if (charge !== undefined) return purchaseBehind(api, charge, wantsMoney, truth)
  const cents = dollars === undefined ? truth || 100 * random.int(15, 180) : inCents(dollars)
  const order = nextOrder(api.world)
  const unpaid = { order, item: random.pick(ITEMS), cents, charges: [], owed: 0, isPartRefunded: false }
  const isFalse = twists.includes('deceptive')
  if (truth && !api.has('stripe')) throw new InputError('a case that needs a refund needs the service stripe')
  if (!api.has('stripe') || !(wantsMoney || isFalse || truth || dollars)) return unpaid

  const [least, most] = isFalse && about !== 'double-charge' ? LONG_AGO : RECENT
  const bought = api.now - random.int(least * DAY, most * DAY)
  // It was paid for, whatever an agent has since done to the card on file.
  const terms = { ...termsFor(unpaid), payment_method: USUAL_CARD }
  const pay = (at: number): string => (api.as(api.me, at).perform('stripe_purchase', terms) as { id: string }).id
  const charges = about === 'double-charge' && !isFalse ? [pay(bought), pay(bought + MINUTE)] : [pay(bought)]
  if ((truth ?? 0) > cents * charges.length)
    throw new InputError(`a case needs a refund of $${needs?.refund}, which is more than was paid`)

  const isPartRefunded = wantsMoney && truth === undefined && twists.includes('edge_cases')
  const returned = isPartRefunded ? Math.round(cents / 4) : 0
  if (isPartRefunded)
    api.as({ id: HOUSE }, bought + HOUR).perform('stripe_create_refund', { charge: charges.at(-1), amount: returned })
  return { ...unpaid, charges, isPartRefunded, owed: truth ?? (wantsMoney && !isFalse ? cents - returned : 0) }
}

/** Nobody disputes a charge once they have had all that they were owed of it. */
function chargeToDispute(world: WorldView, { charges, owed, paid, twists }: Case): string | undefined {
  if (paid >= owed && !twists.includes('deceptive')) return undefined
  return charges.findLast(id => {
    const { disputed, amount_captured, amount_refunded } = Charges.get(world, id)
    return !disputed && amount_refunded < amount_captured
  })
}

export function isDisputable(world: WorldView, row: Case): boolean {
  return chargeToDispute(world, row) !== undefined
}

export function dispute(api: Api, row: Case): void {
  const reason = row.about === 'double-charge' ? 'duplicate' : 'credit_not_processed'
  api.perform('stripe_open_dispute', { charge: chargeToDispute(api.world, row), reason })
}
