import * as z from 'zod'
import { same } from '../../common/data.ts'
import { type Api, codedIds, DAY, failure, type Operation } from '../kit/index.ts'
import * as arg from './arguments.ts'
import { type Recurring, type Subscription, type SubscriptionItem, Subscriptions } from './billing-records.ts'
import { checkedCard } from './cards.ts'
import { cardOnFile, payer } from './customers.ts'
import { endpoint, getter, lister, matching } from './endpoints.ts'
import { priceOnSale, totalOf } from './invoicing.ts'
import { type Customer, Customers } from './records.ts'
import { billNextPeriod, caughtUp, end, linesOf, recurringOf } from './renewals.ts'

const PATH = '/v1/subscriptions'
const MOST_ITEMS = 20
const STATUSES = ['incomplete', 'incomplete_expired', 'trialing', 'active', 'past_due', 'canceled', 'unpaid'] as const

const itemIds = codedIds('si_', 14)
const Change = z.strictObject({
  id: arg.id.optional().describe('Of the item to change. Without it, one is added'),
  price: arg.id.optional(),
  quantity: arg.quantity,
  deleted: z.boolean().optional(),
})
const NOTES = { default_payment_method: arg.card, description: arg.description, metadata: arg.metadata }
const TERMS = {
  items: z
    .array(z.strictObject({ price: arg.id, quantity: arg.quantity }))
    .min(1)
    .max(MOST_ITEMS),
  trial_period_days: z.int().min(0).max(730).optional(),
  ...NOTES,
}

function badItems(reason: string): Error {
  return arg.refused(reason, undefined, 'items')
}

function changed(
  api: Api,
  before: readonly SubscriptionItem[],
  changes: z.output<typeof Change>[],
): SubscriptionItem[] {
  const { world } = api
  const byId = new Map(before.map(item => [item.id, item]))
  for (const { id: given, price: named, quantity, deleted } of changes) {
    const old = given === undefined ? undefined : byId.get(given)
    const price = named === undefined ? old?.price : priceOnSale(api, named, 'recurring', 'items').id
    if (!price || (given && !old))
      throw badItems("Each item needs a price, or the id of one of the subscription's items.")
    const id = given ?? itemIds(world.nextNumber('stripe.SubscriptionItem'))
    if (deleted) byId.delete(id)
    else byId.set(id, { id, price, quantity: quantity ?? old?.quantity ?? 1 })
  }
  const items = [...byId.values()]
  if (items.length === 0 || items.length > MOST_ITEMS) throw badItems(`A subscription has 1 to ${MOST_ITEMS} items.`)
  if (new Set(items.map(({ price }) => price)).size < items.length) throw badItems('Two items have the same price.')
  const interval: Recurring = recurringOf(world, before[0] ?? items[0])
  if (items.some(item => !same(recurringOf(world, item), interval)))
    throw failure('unsupported', "All of a subscription's prices must keep one interval.", { param: 'items' })
  arg.checkNotTooLarge(totalOf(linesOf(world, items)))
  return items
}

function subscribe(api: Api, customer: Customer, terms: z.output<z.ZodObject<typeof TERMS>>): Subscription {
  const { items, trial_period_days: trial = 0, default_payment_method: card, description = null, metadata } = terms
  const _items = changed(api, [], items)
  if (!card && trial === 0 && totalOf(linesOf(api.world, _items)) > 0) cardOnFile(customer)
  const anchor = api.now + trial * DAY
  const subscription = api.create(Subscriptions, {
    customer: customer.id,
    status: trial > 0 ? 'trialing' : 'incomplete',
    billing_cycle_anchor: anchor,
    trial_end: trial > 0 ? anchor : null,
    cancel_at_period_end: false,
    canceled_at: null,
    ended_at: null,
    default_payment_method: checkedCard(card, 'default_payment_method') ?? null,
    latest_invoice: null,
    description,
    metadata: arg.merged(metadata),
    created: api.now,
    _items,
    _period: [api.now, anchor],
    _billed: 0,
  })
  return caughtUp(api, trial > 0 ? subscription : billNextPeriod(api, subscription))
}

function running(api: Api, id: string): Subscription {
  const subscription = api.get(Subscriptions, id)
  if (subscription.ended_at === null) return subscription
  throw failure('conflict', `Subscription ${id} is ${subscription.status}, and cannot be changed.`)
}

function noProration(param: string, advice: string): Error {
  return failure('unsupported', `Proration is not supported. ${advice}.`, { param })
}

export const subscriptionOperations: Record<string, Operation> = {
  create_subscription: endpoint({
    description: 'Subscribes a customer to recurring prices, and charges the first period unless there is a trial',
    http: `POST ${PATH}`,
    input: { customer: arg.id, ...TERMS },
    handler: (api, terms) =>
      api.show(Subscriptions, subscribe(api, arg.referred(api, Customers, terms.customer, 'customer'), terms)),
  }),
  get_subscription: getter(Subscriptions, PATH, 'Gets a subscription by id. Its items give the current period'),
  list_subscriptions: lister(Subscriptions, PATH, {
    description: 'Lists subscriptions, by default those that are not canceled',
    filters: { customer: arg.id.optional(), status: z.enum([...STATUSES, 'all', 'ended']).optional() },
    select({ customer, status }) {
      if (status && status !== 'all' && status !== 'ended') return matching<Subscription>({ customer, status })
      return {
        ...matching<Subscription>({ customer }),
        where: row => status === 'all' || (status === 'ended' ? row.ended_at !== null : row.status !== 'canceled'),
      }
    },
  }),
  update_subscription: endpoint({
    description: "Changes a subscription's items or card, or has it end when its period does",
    http: `POST ${PATH}/:id`,
    input: {
      id: arg.id,
      cancel_at_period_end: z.boolean().optional(),
      items: z.array(Change).max(MOST_ITEMS).optional(),
      proration_behavior: z
        .enum(['none', 'create_prorations', 'always_invoice'])
        .optional()
        .describe('With items, none'),
      ...NOTES,
    },
    handler(
      api,
      { id, cancel_at_period_end, items, proration_behavior, default_payment_method, description, metadata },
    ) {
      const before = running(api, id)
      if (items && proration_behavior !== 'none')
        throw noProration('proration_behavior', 'Give proration_behavior none')
      const after = api.update(Subscriptions, id, {
        cancel_at_period_end,
        canceled_at: cancel_at_period_end === false ? null : cancel_at_period_end && api.now,
        default_payment_method: checkedCard(default_payment_method, 'default_payment_method'),
        description: arg.unsetIfEmpty(description),
        metadata: arg.merged(metadata, before.metadata),
        _items: items && changed(api, before._items, items),
      })
      return api.show(Subscriptions, after)
    },
  }),
  cancel_subscription: endpoint({
    description: 'Ends a subscription now. It refunds nothing',
    http: `DELETE ${PATH}/:id`,
    input: { id: arg.id, prorate: z.boolean().optional() },
    handler(api, { id, prorate }) {
      if (prorate) throw noProration('prorate', 'Refund a part of the last charge instead')
      return api.show(Subscriptions, end(api, running(api, id)))
    },
  }),
  subscribe: endpoint({
    description: 'Whoever does it, or `customer`, subscribes. Done some time ago, it has renewed since',
    input: { customer: arg.id.optional(), ...TERMS },
    handler: (api, terms) => api.show(Subscriptions, subscribe(api, payer(api, terms.customer), terms)),
  }),
}
