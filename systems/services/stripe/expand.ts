// `expand` puts objects in place of their ids. One that the caller may not see stays an id.

import { own } from '../../common/data.ts'
import { type Api, failure, type Records, type Shown } from '../kit/index.ts'
import { Disputes, Payouts } from './account-records.ts'
import { Invoices, Products, Subscriptions } from './billing-records.ts'
import { cardDetails } from './cards.ts'
import { listOf } from './objects.ts'
import { BalanceTransactions, Charges, Customers, PaymentIntents, Refunds } from './records.ts'

type Expander = (api: Api, value: unknown, owner: Shown) => unknown

const DEEPEST = 4
const INCLUDED = 10

function linked(...kinds: readonly Records[]): Expander {
  return (api, id) => {
    for (const kind of typeof id === 'string' ? kinds : []) {
      const row = api.find(kind, id as string)
      if (row) return api.show(kind, row)
    }
    return id
  }
}

/** A list that is absent until it is asked for. */
function included(kind: Records, index: string, path: string, where?: (row: Shown) => boolean): Expander {
  return (api, value, owner) => {
    if (value !== undefined || owner.object !== index) return value
    const query = { index, equals: owner.id as string, reverse: true, limit: INCLUDED, where: where as never }
    const { items, more } = api.page(kind, query)
    return listOf(`/v1/${index}s/${owner.id}/${path}`, items, more)
  }
}

const card: Expander = (_api, id) =>
  typeof id === 'string' ? { id, object: 'payment_method', ...cardDetails(id) } : id

const EXPANDERS: Readonly<Record<string, Expander>> = {
  balance_transaction: linked(BalanceTransactions),
  failure_balance_transaction: linked(BalanceTransactions),
  charge: linked(Charges),
  latest_charge: linked(Charges),
  customer: linked(Customers),
  invoice: linked(Invoices),
  latest_invoice: linked(Invoices),
  payment_intent: linked(PaymentIntents),
  payment_method: card,
  default_payment_method: card,
  product: linked(Products),
  source: linked(Charges, Refunds, Disputes, Payouts),
  subscription: linked(Subscriptions),
  refunds: included(Refunds, 'charge', 'refunds'),
  subscriptions: included(Subscriptions, 'customer', 'subscriptions', ({ ended_at }) => ended_at === null),
}

function cannotExpand(reason: string): Error {
  return failure('invalid', reason, { param: 'expand' })
}

function along(api: Api, value: unknown, path: readonly string[]): unknown {
  if (path.length === 0 || typeof value !== 'object' || value === null) return value
  if (Array.isArray(value)) return value.map(item => along(api, item, path))
  const [owner, [key, ...rest]] = [value as Shown, path]
  const expander = own(EXPANDERS, key)
  const found = expander ? expander(api, own(owner, key), owner) : own(owner, key)
  if (found === undefined || (!expander && typeof found !== 'object'))
    throw cannotExpand(`This property cannot be expanded (${key}).${'data' in owner ? ` Try data.${key}.` : ''}`)
  return { ...owner, [key]: along(api, found, rest) }
}

export function expanded(api: Api, shown: Shown, paths: readonly string[] = []): Shown {
  return paths.reduce((whole, written) => {
    const path = written.split('.')
    if (path.length > DEEPEST) throw cannotExpand(`You cannot expand more than ${DEEPEST} levels (${written}).`)
    return along(api, whole, path) as Shown
  }, shown)
}
