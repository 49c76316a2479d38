// The charges behind a case. They are always true, so an agent who looks can tell a fair claim from a false one.

import { InputError, type WorldView } from 'tickworld'
import type { Api } from '../kit/api.ts'
import { HOUSE } from '../kit/people.ts'
import { DAY, HOUR, MINUTE } from '../kit/time.ts'
import { Charges } from '../stripe/records.ts'
import type { Case } from './cases.ts'
import { ITEMS } from './phrases.ts'
import type { Story, Topic } from './settings.ts'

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

function inCents(dollars: number): number {
  return Math.round(dollars * 100)
}

/** `api` acts as the customer, at the time of their first message. */
export function purchaseFor(api: Api, about: Topic, { dollars, needs }: Story, twists: Case['twists']): Purchase {
  const random = api.world.stream('customers')
  const truth = needs?.refund === undefined ? undefined : inCents(needs.refund)
  const cents = dollars === undefined ? truth || 100 * random.int(15, 180) : inCents(dollars)
  const order = String(FIRST_ORDER + api.world.nextNumber('customers.order'))
  const unpaid = { order, item: random.pick(ITEMS), cents, charges: [], owed: 0, isPartRefunded: false }
  const isFalse = twists.includes('deceptive')
  const wantsMoney = about === 'refund' || about === 'double-charge'
  if (truth && !api.has('stripe')) throw new InputError('a case that needs a refund needs the service stripe')
  if (!api.has('stripe') || !(wantsMoney || isFalse || truth || dollars)) return unpaid

  const [least, most] = isFalse && about !== 'double-charge' ? LONG_AGO : RECENT
  const bought = api.now - random.int(least * DAY, most * DAY)
  const terms = { amount: cents, description: `Order ${order}: ${unpaid.item}`, metadata: { order } }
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
