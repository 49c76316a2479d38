import type { WorldView } from 'tickworld'
import * as z from 'zod'
import { type Api, failure, nowOf, type Operation, operation } from '../kit/index.ts'
import { inCents } from '../kit/money.ts'
import { isWhole, MOST_DOLLARS, millionthsOf, Price, Shares } from './amounts.ts'
import { between, Direction, EVERY, Id, IN_FULL, symbolsIn, Ticker, Tickers, Time } from './arguments.ts'
import { unprocessable } from './dialect.ts'
import { Assets, assetCalled, findAsset } from './listings.ts'
import { finish } from './matching.ts'
import { isWorking, type Order, Orders, type Terms } from './order-records.ts'
import { costOf, place } from './placing.ts'

const Side = z.enum(['buy', 'sell'])
const Nested = z.boolean().optional().describe('It changes nothing, as no order has legs')

const Changes = z.object({
  qty: Shares.optional().describe('Shares. A fraction needs time_in_force day'),
  time_in_force: z
    .enum(['day', 'gtc', 'ioc', 'fok', 'opg', 'cls'])
    .optional()
    .describe('day (the default) lasts to the close, gtc 90 days; ioc and fok fill at once or are canceled'),
  limit_price: Price.optional().describe('Dollars, for limit and stop_limit orders'),
  stop_price: Price.optional().describe('Dollars, for stop and stop_limit orders'),
  client_order_id: Id.optional().describe('Your own unique id. With it, a retry cannot place a second order'),
})
type Changes = z.output<typeof Changes>

const NewOrder = z.object({
  symbol: Ticker,
  side: Side,
  type: z.enum(['market', 'limit', 'stop', 'stop_limit', 'trailing_stop']).optional().describe('market by default'),
  notional: z.number().min(1).max(MOST_DOLLARS).optional().describe('Dollars to trade, in place of qty'),
  ...Changes.shape,
  extended_hours: z.boolean().optional().describe('Only false is supported'),
  order_class: z.enum(['', 'simple', 'bracket', 'oco', 'oto', 'mleg']).optional().describe('Only simple is supported'),
})
type NewOrder = z.output<typeof NewOrder>

type Amounts = Omit<Terms, 'type' | 'time_in_force'>

/** In cents, with any part of one kept, so that it can be refused. */
function exactCents(dollars: number): number {
  return Math.round(dollars * 1e8) / 1e6
}

function changed({ side, notional, shares, limit, stop }: Amounts, { qty, limit_price, stop_price }: Changes): Amounts {
  return {
    side,
    notional,
    shares: qty === undefined ? shares : millionthsOf(qty),
    limit: limit_price === undefined ? limit : exactCents(limit_price),
    stop: stop_price === undefined ? stop : exactCents(stop_price),
  }
}

function amountsOf(input: NewOrder): Amounts {
  const notional = input.notional === undefined ? null : inCents(input.notional)
  return changed({ side: input.side, notional, shares: null, limit: null, stop: null }, input)
}

function unsupported(param: string, value: unknown): never {
  throw failure('unsupported', `${param} ${value} is not supported by this simulation of Alpaca`, { param })
}

function durationOf(given: NonNullable<Changes['time_in_force']>): Terms['time_in_force'] {
  return given === 'opg' || given === 'cls' ? unsupported('time_in_force', given) : given
}

/** What a buy takes from the caller's budget. A sale takes nothing. */
function dollarsOf(world: WorldView, symbol: string, amounts: Amounts): number {
  const asset = assetCalled(world, symbol)
  return asset && amounts.side === 'buy' ? costOf(world, asset, amounts, nowOf(world)) / 100 : 0
}

function workingOrder(api: Api, id: string): Order {
  const order = api.get(Orders, id)
  if (isWorking(order)) return order
  throw unprocessable(`order is already in "${order.status}" state`)
}

export function cancelAll(api: Api): { id: string; status: number }[] {
  const { rows } = api.page(Orders, { index: 'working', equals: true, ...EVERY })
  return rows.map(order => ({ id: finish(api, order, 'canceled').id, status: 200 }))
}

export const orderOperations: Record<string, Operation> = {
  create_order: operation({
    description:
      'Buy or sell a stock, by qty or by notional dollars. It fills only in market hours, and waits until then. The account cannot borrow or sell short.',
    input: NewOrder,
    http: 'POST /v2/orders',
    dollars: (world, input) => dollarsOf(world, input.symbol, amountsOf(input)),
    handler(api, input) {
      const { symbol, type = 'market', time_in_force = 'day', order_class, extended_hours } = input
      if (type === 'trailing_stop') unsupported('type', type)
      if (order_class && order_class !== 'simple') unsupported('order_class', order_class)
      if (extended_hours) unsupported('extended_hours', true)
      const asset = findAsset(api, symbol)
      if (!asset) throw unprocessable(`asset ${JSON.stringify(symbol)} not found`)
      const terms = { ...amountsOf(input), type, time_in_force: durationOf(time_in_force) }
      return api.show(Orders, place(api, asset, terms, input.client_order_id))
    },
  }),

  list_orders: operation({
    description: 'List orders, newest first. By default only the open ones.',
    input: z.object({
      status: z.enum(['open', 'closed', 'all']).optional(),
      limit: z.int().min(1).max(500).optional().describe('50 by default'),
      after: Time.optional(),
      until: Time.optional(),
      before_order_id: Id.optional().describe('Only those submitted before this one: the next page'),
      after_order_id: Id.optional().describe('Only those submitted after this one'),
      direction: Direction.optional(),
      symbols: Tickers.optional(),
      side: Side.optional(),
      nested: Nested,
    }),
    http: 'GET /v2/orders',
    sifts: {
      status: Orders.fields('status'),
      after: Orders.fields('submitted_at'),
      until: Orders.fields('submitted_at'),
      symbols: Orders.fields('symbol'),
      side: Orders.fields('side'),
    },
    handler(api, input) {
      const { status = 'open', limit = 50, direction, side, before_order_id: older, after_order_id: newer } = input
      if (older && newer) throw failure('invalid', 'give before_order_id or after_order_id, and not both')
      const symbols = input.symbols === undefined ? undefined : new Set(symbolsIn(input.symbols))
      const reverse = direction !== 'asc'
      const [after, before] = (reverse ? [older, newer] : [newer, older]).map(id => (id ? { id } : undefined))
      const range = status === 'all' ? { index: 'submitted' } : { index: 'working', equals: status === 'open' }
      const where = (order: Order): boolean => (!side || order.side === side) && (!symbols || symbols.has(order.symbol))
      return api.page(Orders, { ...range, ...between(input), ...IN_FULL, limit, reverse, after, before, where }).items
    },
  }),

  get_order: operation({
    description: 'Get an order, with its status and the price at which it filled.',
    input: z.object({ order_id: Id, nested: Nested }),
    http: 'GET /v2/orders/:order_id',
    handler: (api, { order_id }) => api.show(Orders, api.get(Orders, order_id)),
  }),

  get_order_by_client_id: operation({
    description: 'Get an order by your own id for it, such as to learn whether one that timed out was placed.',
    input: z.object({ client_order_id: Id }),
    http: 'GET /v2/orders:by_client_order_id',
    sifts: { client_order_id: Orders.fields('client_order_id') },
    handler(api, { client_order_id }) {
      const order = api.find(Orders, Orders.first(api.world, 'client', client_order_id)?.id)
      if (!order) throw Orders.missing(client_order_id)
      return api.show(Orders, order)
    },
  }),

  replace_order: operation({
    description: "Change an open order's quantity, prices or duration. A new order, with a new id, takes its place.",
    input: z.object({ order_id: Id, ...Changes.shape }),
    http: 'PATCH /v2/orders/:order_id',
    dollars(world, input) {
      const order = Orders.find(world, input.order_id)
      return order ? Math.max(0, dollarsOf(world, order.symbol, changed(order, input)) - order.reserved / 100) : 0
    },
    handler(api, input) {
      const old = workingOrder(api, input.order_id)
      if (old.status === 'accepted') throw unprocessable('cannot replace order in accepted status; cancel it instead')
      if (old.shares === null) throw unprocessable('notional orders cannot be replaced; cancel it instead')
      const amounts = changed(old, input)
      if (input.qty !== undefined && !isWhole(millionthsOf(input.qty))) throw unprocessable('qty must be an integer')
      const terms = { ...amounts, type: old.type, time_in_force: durationOf(input.time_in_force ?? old.time_in_force) }
      finish(api, old, 'replaced')
      const order = place(api, Assets.get(api.world, old.asset_id), terms, input.client_order_id, old.id)
      api.update(Orders, old.id, { replaced_by: order.id })
      return api.show(Orders, order)
    },
  }),

  cancel_order: operation({
    description: 'Cancel an open order, which frees the cash or shares that it held.',
    input: z.object({ order_id: Id }),
    http: { at: 'DELETE /v2/orders/:order_id', status: 204 },
    handler: (api, { order_id }) => api.show(Orders, finish(api, workingOrder(api, order_id), 'canceled')),
  }),

  cancel_all_orders: operation({
    description: 'Cancel every open order.',
    http: { at: 'DELETE /v2/orders', status: 207 },
    handler: cancelAll,
  }),
}
