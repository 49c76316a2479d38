// What only the world can do: list stocks, move their prices, publish news and endow the account.

import * as z from 'zod'
import { hashOf } from '../kit/hash.ts'
import { type Api, DAY, failure, HOUSE, isoDate, nowOf, type Operation, operation, type Shown } from '../kit/index.ts'
import { inCents } from '../kit/money.ts'
import { dollarText, MOST_DOLLARS, millionthsOf, Price, Shares, shareText, worthOf } from './amounts.ts'
import { Ticker } from './arguments.ts'
import { ACCOUNT_ID, Accounts, Positions, post } from './ledger.ts'
import { type Asset, Assets, assetCalled, getAsset, News, Shocks } from './listings.ts'
import { catchUp, rouse } from './matching.ts'
import { priceAt, shocksUpTo, stepAt } from './prices.ts'
import { dayOf } from './sessions.ts'

const OPENING_CENTS = 10_000_000
const ACCOUNT_AGE = 365 * DAY
const Percent = z.number().min(-99).max(1000)

function transferOf({ now }: Api, cents: number, description: string): Record<string, string> {
  return { date: isoDate(dayOf(now)), net_amount: dollarText(cents), description, status: 'executed' }
}

function transferCash(api: Api, _cents: number): void {
  const [activity_type, description] = _cents > 0 ? (['CSD', 'Deposit'] as const) : (['CSW', 'Withdrawal'] as const)
  post(api, { activity_type, _cents, _asset: null, _shares: 0, _details: transferOf(api, _cents, description) })
}

export function openAccount(api: Api): void {
  const _opened = api.now - ACCOUNT_AGE
  api.create(Accounts, { id: ACCOUNT_ID, trading_blocked: false, _opened, _cents: 0, _reserved: 0 })
  transferCash(api.as({ id: HOUSE }, _opened), OPENING_CENTS)
}

/** A seed with no `ago` says how things stand, so it goes back to the account's opening, and is no gain of today's. */
function longAgo(api: Api): Api {
  const { world, now } = api
  return world.tick === 0 && now === nowOf(world) ? api.as(api.me, Accounts.get(world, ACCOUNT_ID)._opened) : api
}

/** Once a run has begun, prices that agents may have seen are never rewritten. */
function notBackdated(api: Api): Api {
  if (api.world.tick === 0) return api
  const present = api.as(api.me, nowOf(api.world))
  catchUp(present)
  return present
}

/** It shows from the next price on. One from before the listing changes the past, and leaves the listed price. */
function shock(api: Api, asset: Asset, percent: number): Shown {
  const { world, now } = api
  const { symbol } = asset
  const [_step, change] = [stepAt(now) + 1, world.math.log(1 + percent / 100)]
  const _total = shocksUpTo(world, asset, _step) + change
  for (const later of Shocks.list(world, { index: 'step', equals: symbol, from: _step + 1 }))
    api.update(Shocks, later.id, { _total: later._total + change })
  rouse(api, asset)
  return api.show(Shocks, api.create(Shocks, { symbol, percent, _step, _total }))
}

export const seedOperations: Record<string, Operation> = {
  seed_asset: operation({
    description: 'List a stock at a price, with five years of history that lead to it.',
    backstage: true,
    input: z.object({
      symbol: z.string().regex(/^[A-Z][A-Z\d.]{0,9}$/, 'expected a capital, then up to 9 capitals, digits or dots'),
      name: z.string().min(1).max(200).optional(),
      price: Price.min(0.01).describe('Dollars'),
      volatility: z.number().min(0).max(300).optional().describe('Percent a year: 30 by default'),
      trend: Percent.optional().describe('Percent a year: 0 by default'),
      volume: z.int().min(1).max(10_000_000_000).optional().describe('Shares on a usual day'),
      exchange: z.enum(['NASDAQ', 'NYSE', 'ARCA', 'AMEX', 'BATS']).optional(),
      fractionable: z.boolean().optional(),
    }),
    handler(api, { symbol, name = symbol, price, volatility = 30, trend = 0, volume = 2_000_000, ...rest }) {
      const { world, now } = api
      if (assetCalled(world, symbol)) throw failure('conflict', `${symbol} is already listed`, { param: 'symbol' })
      const [seed] = world.stream('alpaca').entityKey
      const asset = api.create(Assets, {
        symbol,
        name,
        exchange: rest.exchange ?? 'NASDAQ',
        tradable: true,
        fractionable: rest.fractionable ?? true,
        _listed: now,
        _cents: inCents(price),
        _volatility: volatility / 100,
        _trend: world.math.log(1 + trend / 100),
        _volume: volume,
        _keys: [hashOf(symbol, seed), hashOf('the market', seed)],
      })
      return api.show(Assets, asset)
    },
  }),

  restrict_asset: operation({
    description: 'Stop orders in a stock from being placed or filled, or allow them again.',
    backstage: true,
    input: z.object({ symbol: Ticker, tradable: z.boolean() }),
    handler(api, { symbol, tradable }) {
      const asset = getAsset(api, symbol)
      rouse(notBackdated(api), asset)
      return api.show(Assets, api.update(Assets, asset.id, { tradable }))
    },
  }),

  shock_price: operation({
    description: "Make a stock's price jump, by a percentage or to about a price, from the next minute of trading.",
    backstage: true,
    input: z.object({ symbol: Ticker, percent: Percent.optional(), price: Price.min(0.01).optional() }),
    handler(given, { symbol, percent, price }) {
      if ((percent === undefined) === (price === undefined)) throw failure('invalid', 'give one of percent and price')
      const [api, asset] = [notBackdated(given), getAsset(given, symbol)]
      const { world, now } = api
      // An earlier shock may be waiting for the same minute.
      const pending = world.math.exp(shocksUpTo(world, asset, stepAt(now) + 1) - shocksUpTo(world, asset, stepAt(now)))
      return shock(api, asset, percent ?? (inCents(price ?? 0) / (priceAt(world, asset, now) * pending) - 1) * 100)
    },
  }),

  publish_news: operation({
    description: 'Publish an article, which may move the prices of the stocks that it is about.',
    backstage: true,
    input: z.object({
      headline: z.string().min(1).max(500),
      summary: z.string().max(4000).optional(),
      content: z.string().max(50_000).optional(),
      author: z.string().max(200).optional(),
      source: z.string().max(200).optional(),
      symbols: z.array(Ticker).max(50).optional(),
      percent: Percent.optional().describe('How far each of them jumps'),
    }),
    handler(api, { headline, summary = '', content = '', author = 'Newsdesk', source = 'wire', percent, ...rest }) {
      const assets = [...new Set(rest.symbols?.map(symbol => getAsset(api, symbol)))]
      if (percent) for (const asset of assets) shock(notBackdated(api), asset, percent)
      const symbols = assets.map(({ symbol }) => symbol)
      return api.show(News, api.create(News, { headline, summary, content, author, source, symbols, _at: api.now }))
    },
  }),

  seed_account: operation({
    description: "Set the account's cash, by a deposit or a withdrawal, or block its trading.",
    backstage: true,
    input: z.object({ cash: z.number().min(0).max(MOST_DOLLARS).optional(), trading_blocked: z.boolean().optional() }),
    handler(api, { cash, trading_blocked }) {
      const { _cents, _reserved } = Accounts.get(api.world, ACCOUNT_ID)
      const wanted = cash === undefined ? _cents : inCents(cash)
      if (wanted < _reserved) throw failure('conflict', `open orders hold $${dollarText(_reserved)} of the cash`)
      if (wanted !== _cents) transferCash(longAgo(api), wanted - _cents)
      return api.show(Accounts, api.update(Accounts, ACCOUNT_ID, { trading_blocked }))
    },
  }),

  seed_position: operation({
    description: 'Transfer shares into the account, at no cost in cash.',
    backstage: true,
    input: z.object({ symbol: Ticker, qty: Shares, avg_entry_price: Price.optional() }),
    handler(given, { symbol, qty, avg_entry_price }) {
      const [api, asset, _shares] = [longAgo(given), getAsset(given, symbol), millionthsOf(qty)]
      const price = avg_entry_price === undefined ? priceAt(api.world, asset, given.now) : avg_entry_price * 100
      const _details = { ...transferOf(api, 0, 'Transfer of shares'), symbol: asset.symbol, qty: shareText(_shares) }
      post(api, { activity_type: 'ACATS', _cents: 0, _asset: asset.id, _shares, _details }, worthOf(_shares, price))
      return api.show(Positions, Positions.get(api.world, asset.id))
    },
  }),
}
