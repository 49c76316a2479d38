// What can be traded, and when.

import * as z from 'zod'
import {
  DAY,
  datePart,
  failure,
  iso,
  isoDate,
  momentOf,
  type Operation,
  operation,
  wallAt,
  zoned,
} from '../kit/index.ts'
import { checkSpan, EVERY, Ticker, Time, timeIn } from './arguments.ts'
import { Assets, getAsset } from './listings.ts'
import { comingSession, dayOf, NEW_YORK, type Session, sessionsBetween } from './sessions.ts'

const [USUAL_DAYS, MOST_DAYS] = [30, 3660]

/** The date as it is written, whatever the time and zone after it. */
function dayIn(text: string | undefined, param: string): number | undefined {
  return timeIn(text, param) === undefined ? undefined : momentOf(datePart(text ?? ''))
}

function calendarDay({ day, open, close }: Session): object {
  const timeOf = (moment: number): string => iso(wallAt(moment, NEW_YORK)).slice(11, 16)
  const [opens, closes] = [timeOf(open), timeOf(close)]
  return {
    date: isoDate(day),
    open: opens,
    close: closes,
    session_open: opens.replace(':', ''),
    session_close: closes.replace(':', ''),
    settlement_date: isoDate(comingSession(close).day),
  }
}

export const referenceOperations: Record<string, Operation> = {
  get_clock: operation({
    description: 'Learn whether the market is open, and when it next opens and closes.',
    http: 'GET /v2/clock',
    handler({ now }) {
      const { open, close } = comingSession(now)
      return {
        timestamp: zoned(now, NEW_YORK),
        is_open: open <= now,
        next_open: zoned(open <= now ? comingSession(close).open : open, NEW_YORK),
        next_close: zoned(close, NEW_YORK),
      }
    },
  }),

  get_calendar: operation({
    description: 'List the days on which the market trades, with its hours in New York. By default, the next 30.',
    input: z.object({ start: Time.optional(), end: Time.optional() }),
    http: 'GET /v2/calendar',
    handler({ now }, { start, end }) {
      const until = dayIn(end, 'end')
      const first = dayIn(start, 'start') ?? Math.min(dayOf(now), until ?? now)
      const last = until ?? first + USUAL_DAYS * DAY
      checkSpan(first, last)
      if (last - first > MOST_DAYS * DAY)
        throw failure('invalid', 'a calendar spans ten years at most', { param: 'end' })
      return Array.from(sessionsBetween(first, last), calendarDay)
    },
  }),

  list_assets: operation({
    description: 'List the stocks that the market has, with their symbols.',
    input: z.object({
      status: z.enum(['active', 'inactive']).optional(),
      asset_class: z.enum(['us_equity', 'us_option', 'crypto']).optional(),
      exchange: z.string().max(20).optional(),
    }),
    http: 'GET /v2/assets',
    sifts: { exchange: Assets.fields('exchange') },
    handler(api, { status, asset_class = 'us_equity', exchange }) {
      if (asset_class !== 'us_equity') throw failure('unsupported', 'this simulation of Alpaca has only us_equity')
      if (status === 'inactive') return []
      return api.page(Assets, { index: 'symbol', ...EVERY, where: row => !exchange || row.exchange === exchange }).items
    },
  }),

  get_asset: operation({
    description: 'Get a stock, with whether it can be traded, and in fractions.',
    input: z.object({ symbol: Ticker }),
    http: 'GET /v2/assets/:symbol',
    handler: (api, { symbol }) => api.show(Assets, getAsset(api, symbol)),
  }),
}
