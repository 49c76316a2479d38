// Arguments that several operations take.

import * as z from 'zod'
import { DAY, failure, hasTime, momentOf } from '../kit/index.ts'
import { startOf } from './sessions.ts'

const MOST_SYMBOLS = 100

export const Id = z.string().min(1).max(128)
export const Ticker = z.string().min(1).max(36).describe("A symbol, or an asset's id")
export const Tickers = z.string().min(1).max(1200).describe('Symbols, with commas between them')
export const Time = z.string().max(40).describe('A time such as 2024-03-04T14:30:00Z, or a date in New York')
export const Direction = z.enum(['asc', 'desc'])

/** Each once, in capitals and in alphabetical order. */
export function symbolsIn(list: string): string[] {
  const symbols = new Set(list.toUpperCase().match(/[^\s,]+/g))
  if (symbols.size <= MOST_SYMBOLS) return [...symbols].sort()
  throw failure('invalid', `${symbols.size} symbols were given, and ${MOST_SYMBOLS} is the most`, { param: 'symbols' })
}

/** A date alone is its first second in New York, or its last. */
export function timeIn(text: string | undefined, param: string, edge: 'first' | 'last' = 'first'): number | undefined {
  if (text === undefined) return undefined
  const moment = momentOf(text)
  if (moment === undefined)
    throw failure('invalid', `${param} must be a date or an RFC 3339 time, and is ${JSON.stringify(text)}`, { param })
  if (hasTime(text)) return moment
  return edge === 'first' ? startOf(moment) : startOf(moment + DAY) - 1
}

export function checkSpan(start: number | undefined, end: number | undefined): void {
  if (start !== undefined && end !== undefined && end < start)
    throw failure('invalid', 'end should not be before start', { param: 'end' })
}

/** The range of an index that lies strictly between `after` and `until`. */
export function between({ after, until }: { after?: string; until?: string }): { from?: number; to?: number } {
  const [from, to] = [timeIn(after, 'after'), timeIn(until, 'until')]
  return { from: from === undefined ? from : from + 1, to: to === undefined ? to : to - 1 }
}

/** For a list that has no way to say that there is more, and so must never be cut short. */
export const IN_FULL = { offset: 0 } as const
export const EVERY = { ...IN_FULL, limit: 100_000 } as const
