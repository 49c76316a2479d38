// A past of ordinary payments. It has no refund or dispute, so any that a goal finds is the run's or the seed's.

import { type Api, DAY, People } from '../kit/index.ts'
import { USUAL_CARD } from './cards.ts'
import { confirm, openIntent } from './payments.ts'
import { Customers } from './records.ts'

const GOODS = [
  ['Starter plan', 1900],
  ['Team plan', 4900],
  ['Business plan', 14_900],
  ['Extra seats', 3600],
  ['Storage add-on', 900],
  ['Onboarding session', 7500],
] as const
const DECLINED = 0.05

export function populate(api: Api): void {
  const { world, now } = api
  const random = world.stream('stripe')
  for (const { id: customer, _person } of Customers.list(world)) {
    const person = People.find(world, _person)
    if (!person) continue
    const since = now - random.int(30, 400) * DAY
    api.update(Customers, customer, { created: since })
    for (let left = random.int(1, 2); left > 0; left--) {
      const [description, amount] = random.pick(GOODS)
      const card = random.next() < DECLINED ? 'pm_card_chargeDeclinedInsufficientFunds' : USUAL_CARD
      const then = api.as(person, random.int(Math.max(since, now - 90 * DAY), now - 8 * DAY))
      confirm(then, openIntent(then, { amount, customer, description, receipt_email: null, metadata: {} }, card), card)
    }
  }
}
