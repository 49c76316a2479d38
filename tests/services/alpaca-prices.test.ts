import { describe, expect, it } from 'vitest'
import { normalAt, walkAt, walkFrom } from '../../systems/services/alpaca/walk.ts'
import { floor, step } from './alpaca-support.ts'
import type { Result } from './probes/probe.ts'
import { office } from './support.ts'

type Call = (action: string, input?: unknown) => Result

const barsOf = (call: Call, input: object, symbols = 'WILD'): Result[] =>
  call('alpaca_get_bars', { symbols, timeframe: '1Day', limit: 10_000, ...input }).bars[symbols] ?? []
const sum = (numbers: number[]) => numbers.reduce((total, number) => total + number, 0)

describe('the calendar', () => {
  it("has the exchange's holidays and half days", async () => {
    const { call } = await office(floor())
    const year = (number: number) => {
      const days: Result[] = call('alpaca_get_calendar', { start: `${number}-01-01`, end: `${number}-12-31` })
      const all = Array.from({ length: 366 }, (_, n) => new Date(Date.UTC(number, 0, n + 1)))
      const weekdays = all.filter(day => day.getUTCFullYear() === number && day.getUTCDay() % 6 !== 0)
      const dates = weekdays.map(day => day.toISOString().slice(0, 10))
      const short = (list: string[]) => list.map(date => date.slice(5)).join(' ')
      return {
        count: days.length,
        closed: short(dates.filter(date => !days.some(day => day.date === date))),
        early: short(days.filter(({ close }) => close === '13:00').map(({ date }) => date)),
      }
    }
    expect(year(2024)).toEqual({
      count: 252,
      closed: '01-01 01-15 02-19 03-29 05-27 06-19 07-04 09-02 11-28 12-25',
      early: '07-03 11-29 12-24',
    })
    // New Year's Day of 2022 was a Saturday, and was not made up.
    expect(year(2021)).toEqual({
      count: 252,
      closed: '01-01 01-18 02-15 04-02 05-31 07-05 09-06 11-25 12-24',
      early: '11-26',
    })
    expect(year(2022).closed).toBe('01-17 02-21 04-15 05-30 06-20 07-04 09-05 11-24 12-26')
  })

  it('closes at four in New York, and opens an hour earlier in UTC once the clocks go forward', async () => {
    const { call } = await office(floor({ start: '2024-03-08T20:58' }))
    expect(call('alpaca_get_clock')).toEqual({
      timestamp: '2024-03-08T15:59:00-05:00',
      is_open: true,
      next_open: '2024-03-11T09:30:00-04:00',
      next_close: '2024-03-08T16:00:00-05:00',
    })
    expect(call('alpaca_get_clock')).toMatchObject({ is_open: false, next_close: '2024-03-11T16:00:00-04:00' })
  })
})

describe('prices', () => {
  it('are the same read one at a time as a day at a time', () => {
    const noise = (at: number) => normalAt(7, at)
    for (const first of [0, -512, 512 * 14_000])
      expect([...walkFrom(noise, first, 512)]).toEqual(
        Array.from({ length: 513 }, (_, at) => walkAt(noise, first + at)),
      )
  })

  it('have the volatility that was asked for, and one day does not foretell the next', async () => {
    const { call } = await office(floor())
    const closes = barsOf(call, { start: '2000-01-01', end: '2024-03-01' }).map(({ c }) => c)
    expect(closes.length).toBeGreaterThan(1250)
    const moves = closes.slice(1).map((close, at) => Math.log(close / closes[at]))
    const squares = sum(moves.map(move => move * move))
    expect(Math.sqrt(squares / 5)).toBeCloseTo(0.8, 1)
    expect(Math.abs(sum(moves.slice(1).map((move, at) => move * moves[at])) / squares)).toBeLessThan(0.08)
  })

  it('follow from the seed, whatever was read, traded or listed before', async () => {
    const [quiet, other] = [await office(floor()), await office(floor(), 2)]
    const busy = await office({ ...floor(), history: true })
    busy.call('alpaca_get_snapshots', { symbols: 'BRQL,WILD' })
    busy.call('alpaca_create_order', { symbol: 'WILD', side: 'buy', qty: 500 })
    const [first, same, different] = [quiet, busy, other].map(({ sim, call }) => {
      sim.step(20 - sim.tick)
      return barsOf(call, { timeframe: '1Min', start: '2024-03-01T20:50:00Z' })
    })
    expect(first).toHaveLength(31)
    expect(first[10]).toMatchObject({ t: '2024-03-04T14:30:00Z', o: 50 })
    expect(same).toEqual(first)
    expect(different).not.toEqual(first)
  })

  it('end now, whatever is asked for', async () => {
    const { sim, call } = await office(floor())
    sim.step(9)
    const { latestTrade, dailyBar, minuteBar, prevDailyBar } = call('alpaca_get_snapshots', { symbols: 'wild' }).WILD
    expect([dailyBar.c, minuteBar.c, minuteBar.t]).toEqual([latestTrade.p, latestTrade.p, '2024-03-04T14:39:00Z'])
    expect(prevDailyBar.t).toBe('2024-03-01T05:00:00Z')
    const ahead = { start: '2024-03-04', end: '2030-01-01' }
    expect(barsOf(call, { ...ahead, timeframe: '1Min' }).at(-1).t).toBe('2024-03-04T14:40:00Z')
    const [week] = barsOf(call, { ...ahead, timeframe: '1Week', sort: 'desc' })
    expect(week.v).toBe(sum(barsOf(call, { timeframe: '1Min', end: '2024-03-04T14:41:00Z' }).map(({ v }) => v)))
    expect(barsOf(call, { start: '2024-03-05' })).toEqual([])
    const history = call('alpaca_get_portfolio_history', { ...ahead, timeframe: '1Min' })
    expect(history.timestamp.at(-1)).toBe(Date.parse('2024-03-04T14:45Z') / 1000)
  })

  it('make bars of every length that agree', async () => {
    const { call } = await office(floor())
    const whole = (timeframe: string) => {
      const bars = barsOf(call, { timeframe, start: '2024-02-01', end: '2024-02-29' })
      const [high, low] = [Math.max(...bars.map(({ h }) => h)), Math.min(...bars.map(({ l }) => l))]
      return [bars.length, bars[0].o, high, low, bars.at(-1).c, sum(bars.map(({ v }) => v))]
    }
    const [, ...month] = whole('1Month')
    for (const [timeframe, count] of Object.entries({ '1Day': 20, '1Hour': 140, '5Min': 1560 }))
      expect(whole(timeframe)).toEqual([count, ...month])
  })

  it.each(['asc', 'desc'])('page %s across symbols', async sort => {
    const { call } = await office(floor())
    const query = { symbols: 'WILD,NONE,FLAT', timeframe: '1Week', start: '2024-01-01', end: '2024-02-29', sort }
    const flat = ({ bars }: Result) => Object.values(bars).flat()
    const paged = []
    for (let page_token: string | undefined, pages = 0; pages === 0 || page_token; pages++) {
      const page = call('alpaca_get_bars', { ...query, limit: 4, page_token })
      paged.push(...flat(page))
      page_token = page.next_page_token
    }
    expect(paged).toHaveLength(18)
    expect(paged).toEqual(flat(call('alpaca_get_bars', query)))
  })

  it('jump after news, and their past stays as it was', async () => {
    const news = step('publish_news', { headline: 'Recall', content: 'All of them.', symbols: ['FLAT'], percent: -20 })
    const events = [{ at: 3, steps: [{ ...news, ago: '2m' }] }]
    const { sim, call } = await office(
      floor({ events, seed: [step('shock_price', { symbol: 'FLAT', percent: 25 }, '4d')] }),
    )
    expect(call('alpaca_get_news').news).toEqual([])
    sim.step(3)
    expect(barsOf(call, { timeframe: '1Min' }, 'FLAT').map(({ c }) => c)).toEqual([100, 100, 100, 80, 80])
    expect(barsOf(call, { start: '2024-02-28' }, 'FLAT').map(({ c }) => c)).toEqual([80, 100, 100, 80])
    expect(call('alpaca_get_movers').losers[0]).toEqual({ symbol: 'FLAT', price: 80, change: -20, percent_change: -20 })
    expect(call('alpaca_get_news', { symbols: 'FLAT' }).news).toMatchObject([{ headline: 'Recall', content: '' }])
    expect(call('alpaca_get_news', { include_content: true }).news[0].content).toBe('All of them.')
    expect(call('alpaca_get_news', { symbols: 'WILD' }).news).toEqual([])
  })
})
