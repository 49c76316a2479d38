// A subscription bills each period in advance, at the moment that the period starts.

import type { WorldView } from 'tickworld'
import { type Api, DAY, monthsAfter, nowOf } from '../kit/index.ts'
import {
  dueAt,
  Invoices,
  type Line,
  Prices,
  type Recurring,
  type Subscription,
  Subscriptions,
} from './billing-records.ts'
import { collect, draftInvoice, finalise, lineFor, settle, withLines, withPendingItems } from './invoicing.ts'
import { dueNow } from './ledger.ts'
import { Customers } from './records.ts'

/** Counted from the anchor, so that a short month does not shift those after it. */
function periodsAfter(anchor: number, { interval, interval_count }: Recurring, periods: number): number {
  const count = interval_count * periods
  if (interval === 'day' || interval === 'week') return anchor + count * DAY * (interval === 'week' ? 7 : 1)
  return monthsAfter(anchor, count * (interval === 'year' ? 12 : 1))
}

export function linesOf(world: WorldView, items: Subscription['_items']): Line[] {
  return items.map(({ price, quantity }) => lineFor(world, Prices.get(world, price), quantity))
}

export function recurringOf(world: WorldView, { price }: Subscription['_items'][number]): Recurring {
  return Prices.get(world, price).recurring as Recurring
}

export function billNextPeriod(api: Api, subscription: Subscription): Subscription {
  const { world } = api
  const { id, status, billing_cycle_anchor, default_payment_method, _items, _period, _billed } = subscription
  const customer = Customers.get(world, subscription.customer)
  const billing_reason = status === 'incomplete' ? 'subscription_create' : 'subscription_cycle'
  const draft = withLines(
    api,
    draftInvoice(api, customer, { billing_reason, _subscription: id }),
    linesOf(world, _items),
  )
  const open = finalise(api, withPendingItems(api, draft))
  const card = default_payment_method ?? customer._card
  const isPaid = (open.status === 'open' && card ? collect(api, open, card) : open).status === 'paid'
  return api.update(Subscriptions, id, {
    status: isPaid ? 'active' : status === 'incomplete' ? status : 'past_due',
    latest_invoice: open.id,
    _period: [_period[1], periodsAfter(billing_cycle_anchor, recurringOf(world, _items[0]), _billed + 1)],
    _billed: _billed + 1,
  })
}

export function end(api: Api, { id, status, latest_invoice, canceled_at }: Subscription): Subscription {
  const { world, now } = api
  if (status === 'incomplete') settle(api, Invoices.get(world, latest_invoice as string), 'void')
  else api.update(Subscriptions, id, { status: 'canceled', canceled_at: canceled_at ?? now, ended_at: now })
  return Subscriptions.get(world, id)
}

/** Does all that has fallen due, each at its own time: a seed's subscription may be months old. */
export function caughtUp(api: Api, subscription: Subscription): Subscription {
  let latest = subscription
  for (let due = dueAt(latest); due !== null && due <= nowOf(api.world); due = dueAt(latest)) {
    const step = latest.status === 'incomplete' || latest.cancel_at_period_end ? end : billNextPeriod
    latest = step(api.as(api.me, due), latest)
  }
  return latest
}

export function renewSubscriptions(api: Api): void {
  for (const subscription of dueNow(api, Subscriptions)) caughtUp(api, subscription)
}
