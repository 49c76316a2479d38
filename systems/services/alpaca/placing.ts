// The checks that an order passes before the market sees it.

import type { WorldView } from 'tickworld'
import { type Api, DAY, failure, uuids } from '../kit/index.ts'
import { affordable, dollarText, isWhole, shareText, worthOf } from './amounts.ts'
import { denied, unprocessable } from './dialect.ts'
import { ACCOUNT_ID, Accounts, buyingPower, freeShares, Positions } from './ledger.ts'
import type { Asset } from './listings.ts'
import { reserve, work } from './matching.ts'
import { type Order, Orders, type Terms } from './order-records.ts'
import { quoteAt } from './prices.ts'
import { comingSession, isOpen, latestSession } from './sessions.ts'

const GOOD_FOR = 90 * DAY
const A_DOLLAR = 100
const clientId = uuids('alpaca.ClientOrder')

function checkPrice(param: string, cents: number | null, needed: boolean, type: string): void {
  if ((cents !== null) !== needed)
    throw failure('invalid', `${type} orders require ${needed ? 'a' : 'no'} ${param}`, { param })
  // Under a dollar, a price may have four places.
  const ticks = cents === null ? 0 : cents < A_DOLLAR ? cents * 100 : cents
  if (Math.abs(ticks - Math.round(ticks)) > 1e-6)
    throw unprocessable(`invalid ${param}: sub-penny increment does not fulfill minimum pricing criteria`)
}

function checkTerms({ now }: Api, asset: Asset, terms: Terms): void {
  const { type, time_in_force, shares, notional } = terms
  if ((shares === null) === (notional === null))
    throw failure('invalid', 'one of qty and notional is required, and not both', { param: 'qty' })
  checkPrice('limit_price', terms.limit, type === 'limit' || type === 'stop_limit', type)
  checkPrice('stop_price', terms.stop, type === 'stop' || type === 'stop_limit', type)
  if (!asset.tradable) throw unprocessable(`asset "${asset.symbol}" is not tradable`)
  if (shares === null || !isWhole(shares)) {
    if (!asset.fractionable) throw denied(`asset "${asset.symbol}" is not fractionable`)
    if (time_in_force !== 'day') throw unprocessable('fractional orders must be DAY orders')
  }
  if (time_in_force !== 'ioc' && time_in_force !== 'fok') return
  if (terms.stop !== null) throw unprocessable(`${type} orders must be day or gtc`)
  if (!isOpen(now)) throw unprocessable(`${time_in_force} orders are only accepted during market hours`)
}

/** The account must not be able to trade with itself. */
function checkNoWash(world: WorldView, { symbol }: Asset, { side, limit }: Terms): void {
  const other = Orders.first(world, 'book', [true, symbol, side === 'buy' ? 'sell' : 'buy'])
  if (!other) return
  if (limit !== null && other.limit !== null && (side === 'buy' ? limit < other.limit : limit > other.limit)) return
  throw denied(`potential wash trade detected: the open order ${other.id} is on the opposite side; cancel it first`)
}

/** The cents that a buy is expected to cost. */
export function costOf(
  world: WorldView,
  asset: Asset,
  terms: Omit<Terms, 'type' | 'time_in_force'>,
  now: number,
): number {
  const { shares, notional, limit, stop } = terms
  return notional ?? worthOf(shares ?? 0, limit ?? Math.max(stop ?? 0, quoteAt(world, asset, now).ask))
}

function cashToClaim({ world, now }: Api, asset: Asset, terms: Terms): number {
  const [cost, power] = [costOf(world, asset, terms, now), buyingPower(world)]
  if (cost < A_DOLLAR && !isWhole(terms.shares ?? 1)) throw denied('cost basis must be >= minimal amount of order 1')
  if (cost <= power) return cost
  throw denied(`insufficient buying power (cost_basis: ${dollarText(cost)}, buying_power: ${dollarText(power)})`)
}

function sharesToClaim({ world, now }: Api, asset: Asset, { shares, notional, limit, stop }: Terms): number {
  if (!Positions.find(world, asset.id)) throw denied('account is not allowed to short')
  const wanted = shares ?? Math.max(1, affordable(notional ?? 0, limit ?? stop ?? quoteAt(world, asset, now).bid))
  const free = freeShares(world, asset.id)
  if (wanted <= free) return wanted
  throw denied(`insufficient qty available for order (requested: ${shareText(wanted)}, available: ${shareText(free)})`)
}

export function place(api: Api, asset: Asset, terms: Terms, client?: string, replaces: string | null = null): Order {
  const { world, now } = api
  if (Accounts.get(world, ACCOUNT_ID).trading_blocked) throw denied('account is not authorized to trade')
  checkTerms(api, asset, terms)
  if (client !== undefined && Orders.first(world, 'client', client))
    throw failure('invalid', 'client_order_id must be unique', { param: 'client_order_id' })
  const reserved = (terms.side === 'buy' ? cashToClaim : sharesToClaim)(api, asset, terms)
  checkNoWash(world, asset, terms)
  const order = api.create(Orders, (_, serial) => ({
    ...terms,
    client_order_id: client ?? clientId(serial),
    asset_id: asset.id,
    symbol: asset.symbol,
    status: isOpen(now) ? 'new' : 'accepted',
    replaces,
    replaced_by: null,
    submitted: now,
    updated: now,
    expires: (terms.time_in_force === 'gtc' ? latestSession(now + GOOD_FOR) : comingSession(now)).close,
    triggered: false,
    reserved,
    due: now,
    fill: null,
  }))
  reserve(api, order, reserved)
  return work(api, order)
}
