// Bars of every length are sums of the same whole minutes, so they agree with each other and with the fills.

import type { WorldView } from 'tickworld'
import { DAY, dateOf, failure, HOUR, iso, MINUTE, midnightOf, monthsAfter, weekdayOf } from '../kit/index.ts'
import type { Asset } from './listings.ts'
import { firstStepOf, pricesIn } from './prices.ts'
import { dayOf, minutesInto, type Session, sessionsBetween, startOf } from './sessions.ts'
import { bitsAt } from './walk.ts'

/** Prices are in cents. */
interface Bar {
  readonly start: number
  readonly open: number
  readonly high: number
  readonly low: number
  readonly close: number
  readonly volume: number
  readonly trades: number
  readonly turnover: number
  readonly minutes: number
}

export interface Timeframe {
  /** The most seconds that a bar can span. */
  readonly longest: number
  /** The start of the bar that holds a moment of a session, and when that bar ends at the earliest. */
  around(session: Session, moment: number): readonly [start: number, end: number]
}

const MONTHS_OF_HISTORY = 60
const FULL_SESSION = 390
const SHARES_A_TRADE = 120
/** A move of 1% in a minute doubles its volume. */
const EXCITEMENT = 100

function ofSeconds(longest: number): Timeframe {
  return {
    longest,
    around(_, moment) {
      const start = Math.floor(moment / longest) * longest
      return [start, start + longest]
    },
  }
}

function ofDays(days: number, firstDay: (day: number) => number): Timeframe {
  return { longest: days * DAY, around: ({ day, close }) => [startOf(firstDay(day)), close] }
}

export const MINUTELY: Timeframe = ofSeconds(MINUTE)
export const DAILY: Timeframe = ofDays(1, day => day)

export function timeframeOf(text: string): Timeframe {
  const [, digits, unit] = /^([1-9]\d?)(Min|T|Hour|H|Day|D|Week|W|Month|M)$/.exec(text) ?? []
  const count = Number(digits)
  const is = (...units: string[]): boolean => units.includes(unit)
  if (is('Min', 'T') && count < 60) return ofSeconds(count * MINUTE)
  if (is('Hour', 'H') && count < 24) return ofSeconds(count * HOUR)
  if (is('Day', 'D') && count === 1) return DAILY
  if (is('Week', 'W') && count === 1) return ofDays(7, day => day - (weekdayOf(day) - 1) * DAY)
  if (is('Month', 'M') && 12 % count === 0)
    return ofDays(31 * count, day => {
      const [year, month] = dateOf(day)
      return midnightOf(year, month - ((month - 1) % count), 1)
    })
  const expected = '1Min to 59Min, 1Hour to 23Hour, 1Day, 1Week, or 1, 2, 3, 4, 6 or 12Month'
  throw failure('invalid', `invalid timeframe ${JSON.stringify(text)}; expected ${expected}`, { param: 'timeframe' })
}

/** From 0.5 to 1.5. */
function swing({ _keys: [key] }: Asset, step: number): number {
  return 0.5 + bitsAt(~key, step) / 4_294_967_296
}

/** Of the minutes from `first` up to `last`. Trading is heaviest at a session's two ends. */
function barOf(asset: Asset, session: Session, prices: number[], start: number, first: number, last: number): Bar {
  const step = firstStepOf(session)
  const usual = (asset._volume / FULL_SESSION) * swing(asset, step - 1)
  let [high, low, volume, trades, turnover] = [prices[first], prices[first], 0, 0, 0]
  for (let minute = first; minute < last; minute++) {
    const from = prices[minute]
    const to = prices[minute + 1]
    const lateness = (2 * minute) / FULL_SESSION - 1
    const interest = (0.6 + 1.2 * lateness * lateness) * (1 + (EXCITEMENT * Math.abs(to - from)) / Math.max(from, to))
    const shares = Math.ceil(usual * interest * swing(asset, step + minute))
    high = Math.max(high, to)
    low = Math.min(low, to)
    volume += shares
    trades += Math.ceil(shares / SHARES_A_TRADE)
    turnover += (shares * (from + to)) / 2
  }
  return { start, open: prices[first], high, low, close: prices[last], volume, trades, turnover, minutes: last - first }
}

function joined(early: Bar, late: Bar): Bar {
  return {
    ...early,
    high: Math.max(early.high, late.high),
    low: Math.min(early.low, late.low),
    close: late.close,
    volume: early.volume + late.volume,
    trades: early.trades + late.trades,
    turnover: early.turnover + late.turnover,
    minutes: early.minutes + late.minutes,
  }
}

/** The bars that start from `from` to `to`, as they stand at `now`. */
interface BarQuery {
  readonly timeframe: Timeframe
  readonly from: number
  readonly to: number
  readonly now: number
  readonly reverse?: boolean
}

/** A session's share of each. */
function barsIn(world: WorldView, asset: Asset, session: Session, { timeframe, from, to, now }: BarQuery): Bar[] {
  const bars: Bar[] = []
  let prices: number[] | undefined
  for (let first = 0, passed = minutesInto(session, now); first < passed; ) {
    const [start, end] = timeframe.around(session, session.open + first * MINUTE)
    const last = Math.min(passed, minutesInto(session, end))
    if (start >= from && start <= to) {
      prices ??= pricesIn(world, asset, session)
      bars.push(barOf(asset, session, prices, start, first, last))
    }
    first = last
  }
  return bars
}

/** Each is worked out only when it is asked for. */
export function* barsOf(world: WorldView, asset: Asset, query: BarQuery): Generator<Bar> {
  const { timeframe, from, to, now, reverse } = query
  const first = dayOf(Math.max(from, monthsAfter(asset._listed, -MONTHS_OF_HISTORY)))
  let growing: Bar | undefined
  for (const session of sessionsBetween(first, dayOf(Math.min(now, to + timeframe.longest)), reverse)) {
    const bars = barsIn(world, asset, session, query)
    for (const bar of reverse ? bars.reverse() : bars) {
      if (growing && growing.start !== bar.start) yield growing
      growing = growing?.start !== bar.start ? bar : reverse ? joined(bar, growing) : joined(growing, bar)
    }
  }
  if (growing) yield growing
}

export function presentBar({ start, open, high, low, close, volume, trades, turnover }: Bar): object {
  const vw = Math.round((turnover / volume) * 100) / 10_000
  return { t: iso(start), o: open / 100, h: high / 100, l: low / 100, c: close / 100, v: volume, n: trades, vw }
}
