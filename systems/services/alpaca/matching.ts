// Orders meet prices. Each looks ahead to the minute at which it next has something to do, and sleeps until then, so it
// fills at the same time and price however long a tick is, and costs nothing meanwhile.

import { type Api, HOUSE, iso, MINUTE } from '../kit/index.ts'
import { affordable, dollarText, shareText, worthOf } from './amounts.ts'
import { ACCOUNT_ID, Accounts, buyingPower, freeShares, Positions, post } from './ledger.ts'
import { type Asset, Assets } from './listings.ts'
import { type Ending, type Order, Orders, type Terms } from './order-records.ts'
import { pricesIn, type Quote, quoteAround, quoteAt } from './prices.ts'
import { comingSession, minutesInto, type Session } from './sessions.ts'

function priceFor({ side }: Terms, { bid, ask }: Quote): number {
  return side === 'buy' ? ask : bid
}

function isTriggered({ side, stop, triggered }: Order, { last }: Quote): boolean {
  return stop === null || triggered || (side === 'buy' ? last >= stop : last <= stop)
}

function isMarketable({ side, limit }: Order, { bid, ask }: Quote): boolean {
  return limit === null || (side === 'buy' ? ask <= limit : bid >= limit)
}

/** Claims cents for a buy or shares for a sale. A negative amount frees them. */
export function reserve(api: Api, { side, asset_id }: Order, amount: number): void {
  const { world } = api
  if (side === 'buy')
    api.update(Accounts, ACCOUNT_ID, { _reserved: Accounts.get(world, ACCOUNT_ID)._reserved + amount })
  else api.update(Positions, asset_id, { _reserved: Positions.get(world, asset_id)._reserved + amount })
}

export function finish(api: Api, order: Order, status: Ending, fill: Order['fill'] = null): Order {
  reserve(api, order, -order.reserved)
  return api.update(Orders, order.id, { status, fill, reserved: 0, updated: api.now })
}

/** The price may have moved since it was placed. It never takes what other orders have claimed. */
function execute(api: Api, order: Order, price: number): Order {
  const { id, side, symbol, asset_id, reserved } = order
  const wanted = order.shares ?? affordable(order.notional ?? 0, price)
  const shares = side === 'buy' ? wanted : Math.min(wanted, reserved + freeShares(api.world, asset_id))
  const cents = worthOf(shares, price)
  if (shares === 0 || (side === 'buy' && cents > reserved + buyingPower(api.world)))
    return finish(api, order, 'rejected')
  const filled = finish(api, order, 'filled', { shares, price })
  const [sign, qty] = [side === 'buy' ? 1 : -1, shareText(shares)]
  post(api, {
    activity_type: 'FILL',
    _asset: asset_id,
    _shares: sign * shares,
    _cents: -sign * cents,
    _details: {
      transaction_time: iso(api.now),
      type: 'fill',
      symbol,
      side,
      price: dollarText(price),
      qty,
      cum_qty: qty,
      leaves_qty: '0',
      order_id: id,
      order_status: 'filled',
    },
  })
  return filled
}

/** The first later minute of an open session that triggers or fills it, or else the close. */
function nextChance({ world, now }: Api, order: Order, asset: Asset, session: Session): number {
  const passed = minutesInto(session, now)
  const stirs = order.stop !== null && !order.triggered ? isTriggered : isMarketable
  const minute = pricesIn(world, asset, session).findIndex((last, at) => at > passed && stirs(order, quoteAround(last)))
  return minute < 0 ? session.close : session.open + minute * MINUTE
}

/** Does what the market would do with an open order at `api.now`. */
export function work(api: Api, open: Order): Order {
  const { world, now } = api
  const { id, time_in_force } = open
  if (now >= open.expires) return finish(api, open, 'expired')
  const session = comingSession(now)
  if (now < session.open) return api.update(Orders, id, { due: session.open })
  let order = open.status === 'accepted' ? api.update(Orders, id, { status: 'new', updated: now }) : open
  const asset = Assets.get(world, order.asset_id)
  if (!asset.tradable) return api.update(Orders, id, { due: session.close })
  const quote = quoteAt(world, asset, now)
  if (isTriggered(order, quote)) {
    if (isMarketable(order, quote)) return execute(api, order, priceFor(order, quote))
    order = api.update(Orders, id, { triggered: true })
  }
  if (time_in_force === 'ioc' || time_in_force === 'fok') return finish(api, order, 'canceled')
  return api.update(Orders, id, { due: nextChance(api, order, asset, session) })
}

/** Works all that has come due, in order of time. */
export function catchUp(api: Api): void {
  for (;;) {
    const [order] = Orders.list(api.world, { index: 'due', equals: true, to: api.now, limit: 1 })
    if (!order) return
    work(api.as({ id: HOUSE }, order.due), order)
  }
}

/** After a change to an asset's future, its orders look ahead again from the next minute. */
export function rouse(api: Api, { symbol }: Asset): void {
  const next = (Math.floor(api.now / MINUTE) + 1) * MINUTE
  for (const { id, due, updated } of Orders.list(api.world, { index: 'book', equals: [true, symbol] }))
    api.update(Orders, id, { due: Math.min(due, Math.max(next, updated)) })
}
