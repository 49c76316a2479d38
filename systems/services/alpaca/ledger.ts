// The organisation's one account. Cash and shares move only through `post`, which leaves an activity for each move.

import type { WorldView } from 'tickworld'
import { type Api, failure, iso, nowOf, publicPart, type Records, records, uuids } from '../kit/index.ts'
import { averageText, dollarText, ratioOf, shareText, worthOf } from './amounts.ts'
import { Assets } from './listings.ts'
import { priceAt, pricesOf, stepAt } from './prices.ts'
import { previousClose } from './sessions.ts'

interface Account {
  readonly id: string
  readonly trading_blocked: boolean
  readonly _opened: number
  readonly _cents: number
  /** Of that, what open orders to buy have claimed. */
  readonly _reserved: number
}

/** Its id is its asset's. */
export interface Position {
  readonly id: string
  readonly symbol: string
  readonly _shares: number
  /** Of those, what open orders to sell have claimed. */
  readonly _reserved: number
  readonly _cost: number
}

/** What the account gained, or lost if it is negative. */
interface Move {
  readonly _cents: number
  readonly _asset: string | null
  readonly _shares: number
}

export interface Activity extends Move {
  readonly id: string
  readonly activity_type: 'FILL' | 'CSD' | 'CSW' | 'ACATS'
  readonly _at: number
  /** The rest of the vendor's shape, which differs by type. */
  readonly _details: Readonly<Record<string, string>>
}

export const ACCOUNT_ID: string = uuids('alpaca.Account')(1)
const activityUuid = uuids('alpaca.Activity')

export const Activities: Records<Activity> = records<Activity>('alpaca.Activity', {
  indexes: { at: ({ _at }) => _at, asset: ({ _asset, _at }) => [_asset, _at] },
  present: activity => ({ ...publicPart(activity), account_id: ACCOUNT_ID, ...activity._details }),
})

function presentPosition({ id, symbol, _shares, _reserved, _cost }: Position, world: WorldView): object {
  const [asset, now] = [Assets.get(world, id), nowOf(world)]
  const closed = previousClose(now)
  const [price, before] = [priceAt(world, asset, now), priceAt(world, asset, closed)]
  const worth = worthOf(_shares, price)
  // Shares that were bought since the last close count from their cost.
  const bought = Activities.list(world, { index: 'asset', equals: id, from: closed + 1 }).filter(
    activity => activity._shares > 0 && activity._cents < 0,
  )
  const sum = (key: '_shares' | '_cents'): number => bought.reduce((total, activity) => total + activity[key], 0)
  const fresh = Math.min(_shares, sum('_shares'))
  const basis =
    worthOf(_shares - fresh, before) - (fresh > 0 ? Math.round((sum('_cents') * fresh) / sum('_shares')) : 0)
  return {
    asset_id: id,
    symbol,
    exchange: asset.exchange,
    asset_class: 'us_equity',
    asset_marginable: false,
    side: 'long',
    qty: shareText(_shares),
    qty_available: shareText(_shares - _reserved),
    avg_entry_price: averageText(_cost, _shares),
    cost_basis: dollarText(_cost),
    market_value: dollarText(worth),
    unrealized_pl: dollarText(worth - _cost),
    unrealized_plpc: String(ratioOf(worth - _cost, _cost)),
    unrealized_intraday_pl: dollarText(worth - basis),
    unrealized_intraday_plpc: String(ratioOf(worth - basis, basis)),
    current_price: dollarText(price),
    lastday_price: dollarText(before),
    change_today: String(ratioOf(price - before, before)),
  }
}

export const Positions: Records<Position> = records<Position>('alpaca.Position', {
  indexes: { symbol: ({ symbol }) => symbol },
  present: presentPosition,
  patchy: ['unrealized_intraday_pl', 'unrealized_intraday_plpc', 'lastday_price', 'change_today'],
  missing: () => failure('not-found', 'position does not exist'),
})

/** Cents at each of some past moments, in ascending order. It undoes activities from now back to the first. */
export function equityAt(world: WorldView, moments: readonly number[]): number[] {
  let cash = Accounts.get(world, ACCOUNT_ID)._cents
  const held = new Map(Positions.list(world).map(({ id, _shares }) => [id, _shares]))
  const later = moments.length > 0 ? Activities.list(world, { index: 'at', from: moments[0] + 1 }) : []
  const ids = new Set([...held.keys(), ...later.flatMap(({ _asset }) => _asset ?? [])])
  const prices = [...ids].map(id => [id, pricesOf(world, Assets.get(world, id))] as const)
  const equities = [...moments].reverse().map(moment => {
    for (let last = later.at(-1); last && last._at > moment; last = later.at(-1)) {
      cash -= last._cents
      if (last._asset !== null) held.set(last._asset, (held.get(last._asset) ?? 0) - last._shares)
      later.pop()
    }
    const step = stepAt(moment)
    return prices.reduce((sum, [id, price]) => sum + worthOf(held.get(id) ?? 0, price(step)), cash)
  })
  return equities.reverse()
}

function presentAccount({ id, trading_blocked, _opened, _cents, _reserved }: Account, world: WorldView): object {
  const now = nowOf(world)
  const [before, total] = equityAt(world, [previousClose(now), now])
  const invested = total - _cents
  const [power, equity] = [dollarText(_cents - _reserved), dollarText(total)]
  return {
    id,
    account_number: 'PA3TW0000001',
    status: 'ACTIVE',
    currency: 'USD',
    cash: dollarText(_cents),
    buying_power: power,
    regt_buying_power: power,
    non_marginable_buying_power: power,
    daytrading_buying_power: '0',
    equity,
    portfolio_value: equity,
    last_equity: dollarText(before),
    long_market_value: dollarText(invested),
    short_market_value: '0',
    initial_margin: dollarText(invested),
    maintenance_margin: dollarText(invested),
    accrued_fees: '0',
    multiplier: '1',
    shorting_enabled: false,
    pattern_day_trader: false,
    trading_blocked,
    transfers_blocked: false,
    account_blocked: false,
    trade_suspended_by_user: false,
    created_at: iso(_opened),
  }
}

export const Accounts: Records<Account> = records<Account>('alpaca.Account', {
  present: presentAccount,
  patchy: ['last_equity'],
  missing: () => failure('not-found', 'account not found'),
})

/** In cents. */
export function buyingPower(world: WorldView): number {
  const { _cents, _reserved } = Accounts.get(world, ACCOUNT_ID)
  return _cents - _reserved
}

/** Those that no open order has claimed. */
export function freeShares(world: WorldView, asset: string): number {
  const { _shares = 0, _reserved = 0 } = Positions.find(world, asset) ?? {}
  return _shares - _reserved
}

/** Shares that leave take their part of the cost with them. */
function moveShares(api: Api, id: string, shares: number, cost: number): void {
  const held = Positions.find(api.world, id)
  if (!held) {
    api.create(Positions, { id, symbol: Assets.get(api.world, id).symbol, _shares: shares, _reserved: 0, _cost: cost })
    return
  }
  const _shares = held._shares + shares
  const _cost = shares > 0 ? held._cost + cost : Math.round((held._cost * _shares) / held._shares)
  if (_shares === 0) api.remove(Positions, id)
  else api.update(Positions, id, { _shares, _cost })
}

/** `cost` is what shares that arrive are taken to have cost, in cents. */
export function post(api: Api, activity: Omit<Activity, 'id' | '_at'>, cost = -activity._cents): void {
  const { world, now } = api
  api.update(Accounts, ACCOUNT_ID, { _cents: Accounts.get(world, ACCOUNT_ID)._cents + activity._cents })
  if (activity._asset !== null) moveShares(api, activity._asset, activity._shares, cost)
  const stamp = `${iso(now).replace(/\D/g, '')}000`
  api.create(Activities, (_, serial) => ({ ...activity, id: `${stamp}::${activityUuid(serial)}`, _at: now }))
}
