import { failure, iso, type Records, records, uuids } from '../kit/index.ts'
import { dollarText, shareText } from './amounts.ts'

export type Side = 'buy' | 'sell'
export type Ending = 'filled' | 'canceled' | 'expired' | 'replaced' | 'rejected'

/** What was asked for. Prices and `notional` are in cents, and `shares` in millionths. It has one of those last two. */
export interface Terms {
  readonly side: Side
  readonly type: 'market' | 'limit' | 'stop' | 'stop_limit'
  readonly time_in_force: 'day' | 'gtc' | 'ioc' | 'fok'
  readonly limit: number | null
  readonly stop: number | null
  readonly shares: number | null
  readonly notional: number | null
}

export interface Order extends Terms {
  readonly id: string
  readonly client_order_id: string
  readonly asset_id: string
  readonly symbol: string
  readonly status: 'accepted' | 'new' | Ending
  readonly replaces: string | null
  readonly replaced_by: string | null
  readonly submitted: number
  readonly updated: number
  readonly expires: number
  /** Whether the price has reached its stop. */
  readonly triggered: boolean
  /** The cents that a buy has claimed while it is open, or the shares that a sale has. */
  readonly reserved: number
  /** When something next happens to it. That tells the future, so it is never shown. */
  readonly due: number
  readonly fill: { readonly shares: number; readonly price: number } | null
}

export function isWorking({ status }: Order): boolean {
  return status === 'accepted' || status === 'new'
}

/** Lower for an order that would trade sooner. */
function patienceOf({ side, limit }: Order): number {
  return limit === null ? Number.MIN_SAFE_INTEGER : side === 'buy' ? -limit : limit
}

function present(order: Order): object {
  const { id, client_order_id, asset_id, symbol, side, type, time_in_force, status, fill } = order
  const endedAs = (ending: Ending): string | null => (status === ending ? iso(order.updated) : null)
  const dollars = (cents: number | null): string | null => (cents === null ? null : String(+(cents / 100).toFixed(4)))
  return {
    id,
    client_order_id,
    created_at: iso(order.submitted),
    updated_at: iso(order.updated),
    submitted_at: iso(order.submitted),
    filled_at: endedAs('filled'),
    expired_at: endedAs('expired'),
    canceled_at: endedAs('canceled'),
    failed_at: endedAs('rejected'),
    replaced_at: endedAs('replaced'),
    replaced_by: order.replaced_by,
    replaces: order.replaces,
    asset_id,
    symbol,
    asset_class: 'us_equity',
    notional: dollars(order.notional),
    qty: order.shares === null ? null : shareText(order.shares),
    filled_qty: shareText(fill?.shares ?? 0),
    filled_avg_price: fill && dollarText(fill.price),
    order_class: '',
    order_type: type,
    type,
    side,
    position_intent: side === 'buy' ? 'buy_to_open' : 'sell_to_close',
    time_in_force,
    limit_price: dollars(order.limit),
    stop_price: dollars(order.stop),
    status,
    extended_hours: false,
    legs: null,
    trail_percent: null,
    trail_price: null,
    hwm: null,
    expires_at: iso(order.expires),
  }
}

export const Orders: Records<Order> = records<Order>('alpaca.Order', {
  id: uuids('alpaca.Order'),
  indexes: {
    client: ({ client_order_id }) => client_order_id,
    submitted: ({ submitted }) => submitted,
    working: order => [isWorking(order), order.submitted],
    due: order => [isWorking(order), order.due],
    book: order => [isWorking(order), order.symbol, order.side, patienceOf(order)],
  },
  states: {
    field: 'status',
    moves: {
      accepted: ['new', 'canceled'],
      new: ['filled', 'canceled', 'expired', 'replaced', 'rejected'],
      filled: [],
      canceled: [],
      expired: [],
      replaced: [],
      rejected: [],
    },
  },
  present,
  patchy: ['filled_avg_price', 'expires_at'],
  missing: id => failure('not-found', `order not found for ${id}`),
})
