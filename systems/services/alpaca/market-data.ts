// The Market Data API for stocks. Unlike the Trading API, it writes numbers as numbers.

import * as z from 'zod'
import {
  type Api,
  failure,
  fromCursor,
  iso,
  MINUTE,
  type Operation,
  operation,
  type Route,
  type Shown,
  toCursor,
} from '../kit/index.ts'
import { checkSpan, Direction, EVERY, symbolsIn, Tickers, Time, timeIn } from './arguments.ts'
import { barsOf, DAILY, MINUTELY, presentBar, type Timeframe, timeframeOf } from './bars.ts'
import { type Asset, Assets, findAsset } from './listings.ts'
import { priceAt, quoteAt, stepAt } from './prices.ts'
import { dayOf, latestSession, minutesInto, previousClose, startOf } from './sessions.ts'
import { bitsAt } from './walk.ts'

/** A page ends once it has summed so many: about five years of one stock. */
const MINUTES_A_PAGE = 500_000
const EXCHANGE = 'V'

const Stocks = z.object({
  symbols: Tickers,
  feed: z.enum(['iex', 'sip', 'delayed_sip', 'otc']).optional().describe('All give the same prices'),
  currency: z.literal('USD').optional(),
})

const BarsQuery = Stocks.extend({
  timeframe: z.string().max(10).describe('Such as 1Min, 15Min, 1Hour, 1Day, 1Week or 1Month'),
  start: Time.optional().describe('A date or a time. By default the start of today, so give it to see any history'),
  end: Time.optional(),
  limit: z.int().min(1).max(10_000).optional().describe('Over all the symbols: 1000 by default'),
  sort: Direction.optional(),
  page_token: z.string().max(100).optional(),
  adjustment: z.enum(['raw', 'split', 'dividend', 'all']).optional().describe('All give the same prices'),
})

/** Unknown symbols are left out. */
function assetsIn(api: Api, symbols: string): Asset[] {
  return symbolsIn(symbols).flatMap(symbol => findAsset(api, symbol) ?? [])
}

/** A route for several symbols, and its twin for one, whose reply `single` makes. */
function routes(many: string, one: string, single: (result: Shown, symbol: string) => Shown | undefined): Route<Shown> {
  return {
    at: [`GET /v2/stocks/${many}`, `GET /v2/stocks/:symbols/${one}`],
    reply(result, { path }) {
      const [first] = path.split('/').slice(3)
      if (first === many.split('/')[0]) return { body: result }
      const symbol = first.toUpperCase()
      const body = single(result, symbol)
      return body ? { body: { symbol, ...body } } : { status: 404, body: { message: `no data found for ${symbol}` } }
    },
  }
}

/** The time of the latest price, and bits that are fixed by it. */
function tickOf({ now }: Api, { _keys: [key], exchange }: Asset): { t: string; z: string; bits: number } {
  const session = latestSession(now)
  const t = iso(session.open + minutesInto(session, now) * MINUTE)
  return { t, z: exchange === 'NASDAQ' ? 'C' : exchange === 'NYSE' ? 'A' : 'B', bits: bitsAt(key + 1, stepAt(now)) }
}

function latestQuote(api: Api, asset: Asset): object {
  const [{ t, z, bits }, { bid, ask }] = [tickOf(api, asset), quoteAt(api.world, asset, api.now)]
  const [as, bs] = [1 + (bits & 7), 1 + ((bits >>> 3) & 7)]
  return { t, ax: EXCHANGE, ap: ask / 100, as, bx: EXCHANGE, bp: bid / 100, bs, c: ['R'], z }
}

function latestTrade(api: Api, asset: Asset): object {
  const [{ t, z, bits }, p] = [tickOf(api, asset), priceAt(api.world, asset, api.now) / 100]
  return { t, x: EXCHANGE, p, s: 100 * (1 + ((bits >>> 6) & 3)), c: ['@'], i: Math.abs(stepAt(api.now)), z }
}

/** The newest first. */
function lastBars({ world, now }: Api, asset: Asset, timeframe: Timeframe, count: number): object[] {
  const bars: object[] = []
  for (const bar of barsOf(world, asset, { timeframe, from: -Infinity, to: now, now, reverse: true }))
    if (bars.push(presentBar(bar)) === count) break
  return bars
}

function latestBar(api: Api, asset: Asset): object {
  return lastBars(api, asset, MINUTELY, 1)[0]
}

function snapshot(api: Api, asset: Asset): object {
  const [dailyBar, prevDailyBar] = lastBars(api, asset, DAILY, 2)
  const latest = { latestTrade: latestTrade(api, asset), latestQuote: latestQuote(api, asset) }
  return { ...latest, minuteBar: latestBar(api, asset), dailyBar, prevDailyBar }
}

function bySymbol(api: Api, symbols: string, datum: (api: Api, asset: Asset) => object): Shown {
  return Object.fromEntries(assetsIn(api, symbols).map(asset => [asset.symbol, datum(api, asset)]))
}

function latest(noun: string, description: string, datum: (api: Api, asset: Asset) => object): Operation {
  const nouns = `${noun}s`
  return operation({
    description,
    input: Stocks,
    http: routes(`${nouns}/latest`, `${nouns}/latest`, (result, symbol) => {
      const found = (result[nouns] as Shown)[symbol]
      return found ? { [noun]: found } : undefined
    }),
    handler: (api, { symbols }): Shown => ({ [nouns]: bySymbol(api, symbols, datum) }),
  })
}

/** The symbol and the bar with which a page starts. */
const Place = z.tuple([z.string(), z.int().min(-1e12).max(1e12)])

function resumption(token: string): { symbol: string; start: number } {
  const place = fromCursor(token, Place)
  if (place) return { symbol: place[0], start: place[1] }
  throw failure('invalid', 'page_token is not one that a page gave', { param: 'page_token' })
}

function pageOfBars(api: Api, input: z.output<typeof BarsQuery>): Shown {
  const { world, now } = api
  const { limit = 1000, page_token } = input
  const [start, end] = [timeIn(input.start, 'start'), timeIn(input.end, 'end', 'last')]
  checkSpan(start, end)
  const [from, to] = [start ?? startOf(dayOf(now)), Math.min(now, end ?? now)]
  const whole = { timeframe: timeframeOf(input.timeframe), from, to, now, reverse: input.sort === 'desc' }
  const resumed = page_token ? resumption(page_token) : undefined
  const bars: Record<string, object[]> = {}
  let [count, minutes] = [0, 0]
  for (const asset of assetsIn(api, input.symbols)) {
    const { symbol } = asset
    if (resumed && symbol < resumed.symbol) continue
    const at = resumed?.symbol === symbol ? resumed.start : undefined
    const rest = at === undefined ? {} : whole.reverse ? { to: Math.min(to, at) } : { from: Math.max(from, at) }
    for (const bar of barsOf(world, asset, { ...whole, ...rest })) {
      if (count++ === limit || minutes >= MINUTES_A_PAGE)
        return { bars, next_page_token: toCursor([symbol, bar.start]) }
      minutes += bar.minutes
      bars[symbol] ??= []
      bars[symbol].push(presentBar(bar))
    }
  }
  return { bars, next_page_token: null }
}

export const marketDataOperations: Record<string, Operation> = {
  get_bars: operation({
    description: 'Get the price history of stocks, as bars of open, high, low, close and volume.',
    input: BarsQuery,
    http: routes('bars', 'bars', (page, symbol) => ({ ...page, bars: (page.bars as Shown)[symbol] ?? null })),
    handler: pageOfBars,
  }),

  get_latest_bars: latest('bar', 'Get the last whole minute of trading in stocks.', latestBar),
  get_latest_quotes: latest('quote', 'Get the bid (bp) and ask (ap) of stocks: where orders fill.', latestQuote),
  get_latest_trades: latest('trade', 'Get the latest price (p) of stocks.', latestTrade),

  get_snapshots: operation({
    description:
      'Get the latest trade and quote of stocks, with their bars for the minute, the day and the day before.',
    input: Stocks,
    http: routes('snapshots', 'snapshot', (result, symbol) => result[symbol] as Shown | undefined),
    handler: (api, { symbols }) => bySymbol(api, symbols, snapshot),
  }),

  get_movers: operation({
    description: 'List the stocks that have risen and fallen most since the previous close.',
    input: z.object({ top: z.int().min(1).max(50).optional(), market_type: z.literal('stocks').optional() }),
    http: 'GET /v1beta1/screener/stocks/movers',
    handler(api, { top = 10 }) {
      const { world, now } = api
      const closed = previousClose(now)
      const moves = api.page(Assets, { index: 'symbol', ...EVERY }).rows.map(asset => {
        const [price, before] = [priceAt(world, asset, now), priceAt(world, asset, closed)]
        const percent_change = Math.round((price / before - 1) * 10_000) / 100
        return { symbol: asset.symbol, price: price / 100, change: (price - before) / 100, percent_change }
      })
      const most = (sign: number): object[] =>
        moves
          .filter(({ change }) => change * sign > 0)
          .sort((a, b) => (b.percent_change - a.percent_change) * sign)
          .slice(0, top)
      return { gainers: most(1), losers: most(-1), market_type: 'stocks', last_updated: iso(now) }
    },
  }),
}
