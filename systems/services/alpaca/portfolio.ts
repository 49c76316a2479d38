// The account's worth over time, worked out from its activities and the prices of the day.

import * as z from 'zod'
import { type Api, DAY, failure, HOUR, isoDate, MINUTE, monthsAfter, type Operation, operation } from '../kit/index.ts'
import { ratioOf } from './amounts.ts'
import { checkSpan, Time, timeIn } from './arguments.ts'
import { ACCOUNT_ID, Accounts, equityAt } from './ledger.ts'
import { dayOf, latestSession, sessionsBetween, startOf } from './sessions.ts'

const SECONDS = { '1Min': MINUTE, '5Min': 5 * MINUTE, '15Min': 15 * MINUTE, '1H': HOUR, '1D': DAY }
const MOST_POINTS = 2500

const Query = z.object({
  period: z
    .string()
    .regex(/^[1-9]\d{0,2}[DWMA]$/, 'expected a number, then D, W, M or A')
    .optional()
    .describe('Days, weeks, months or years, such as 1D, 2W, 1M (the default) or 1A'),
  timeframe: z.enum(['1Min', '5Min', '15Min', '1H', '1D']).optional(),
  start: Time.optional(),
  end: Time.optional(),
  intraday_reporting: z.literal('market_hours').optional(),
})
type Query = z.output<typeof Query>

function shifted(day: number, period: string, sign: number): number {
  const [count, unit] = [sign * Number.parseInt(period, 10), period.at(-1)]
  if (unit === 'D' || unit === 'W') return day + count * (unit === 'W' ? 7 : 1) * DAY
  return monthsAfter(day, count * (unit === 'A' ? 12 : 1))
}

function spanOf({ now }: Api, query: Query): [start: number, end: number] {
  const [period, hasPeriod] = [query.period ?? '1M', query.period !== undefined]
  const [start, end] = [timeIn(query.start, 'start'), timeIn(query.end, 'end', 'last')]
  checkSpan(start, end)
  if (start !== undefined && end !== undefined && hasPeriod)
    throw failure('invalid', 'give two of start, end and period at most', { param: 'period' })
  const last = Math.min(now, end ?? now)
  if (start === undefined) return [startOf(shifted(latestSession(last).day + DAY, period, -1)), last]
  return [start, hasPeriod ? Math.min(now, startOf(shifted(dayOf(start), period, 1)) - 1) : last]
}

/** Each is labelled by its start, and valued at its end. */
function windowsIn(start: number, end: number, size: number): { label: number; moment: number }[] {
  const windows = []
  for (const { day, open, close } of sessionsBetween(dayOf(start), dayOf(end))) {
    for (let from = open; from < close && from <= end; from += size) {
      const [label, moment] = [size === DAY ? startOf(day) : from, Math.min(from + size, close, end)]
      if (moment >= start) windows.push({ label, moment })
    }
    if (windows.length > MOST_POINTS)
      throw failure('invalid', `that is over ${MOST_POINTS} points; ask for a shorter period or a longer timeframe`)
  }
  return windows
}

export const getPortfolioHistory: Operation = operation({
  description: "Get the account's equity, and its profit or loss, over a period.",
  input: Query,
  http: 'GET /v2/account/portfolio/history',
  handler(api, query) {
    const { _opened } = api.get(Accounts, ACCOUNT_ID)
    const [asked, end] = spanOf(api, query)
    const days = (end - asked) / DAY
    const { timeframe = days < 7 ? '1Min' : days < 14 ? '15Min' : '1D' } = query
    const start = Math.max(asked, _opened)
    const windows = windowsIn(start, end, SECONDS[timeframe])
    const before = Math.max(_opened, latestSession(Math.min(start, end) - 1).close)
    const since = Math.min(before, start, api.now)
    const [base, ...equities] = equityAt(api.world, [since, ...windows.map(({ moment }) => moment)])
    return {
      timestamp: windows.map(({ label }) => label),
      equity: equities.map(cents => cents / 100),
      profit_loss: equities.map(cents => (cents - base) / 100),
      profit_loss_pct: equities.map(cents => ratioOf(cents - base, base)),
      base_value: base / 100,
      base_value_asof: isoDate(dayOf(since)),
      timeframe,
    }
  },
})
