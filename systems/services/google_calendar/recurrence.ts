// The recurrence rules of RFC 5545 that calendars commonly use. A day here is its midnight in wall time.

import {
  DAY,
  dateOf,
  failure,
  midnightOf,
  momentAtWall,
  momentOf,
  weekdayOf,
  type Zone,
  zoneNamed,
} from '../kit/index.ts'
import { invalid } from './errors.ts'

export interface Rule {
  readonly frequency: 'DAILY' | 'WEEKLY' | 'MONTHLY' | 'YEARLY'
  readonly interval: number
  readonly weekStart: number
  /** An `nth` of 0 is every one. Here and below, a negative number counts from the end. */
  readonly weekdays: readonly { readonly weekday: number; readonly nth: number }[]
  readonly monthDays: readonly number[]
  readonly months: readonly number[]
  readonly positions: readonly number[]
}

interface Recurrence {
  readonly rule: Rule
  readonly count?: number
  readonly until?: number
  readonly except: readonly number[]
}

/** Nothing happens from the year 2200 on. */
export const END_OF_TIME = midnightOf(2200, 1, 1)
const MOST_COUNT = 730
/** A rule that finds no day among so many is taken to have no more. Eight years can pass between leap days. */
const LONGEST_SEARCH = 3000
const WEEKDAYS = ['MO', 'TU', 'WE', 'TH', 'FR', 'SA', 'SU']
const PARTS = ['FREQ', 'INTERVAL', 'COUNT', 'UNTIL', 'WKST', 'BYDAY', 'BYMONTHDAY', 'BYMONTH', 'BYSETPOS']
const UNSUPPORTED = [
  'BYHOUR',
  'BYMINUTE',
  'BYSECOND',
  'BYYEARDAY',
  'BYWEEKNO',
  'HOURLY',
  'MINUTELY',
  'SECONDLY',
  'RDATE',
  'EXRULE',
]

function badRule(fault: string): Error {
  return invalid(`Invalid recurrence rule: ${fault}.`, 'invalid', 'recurrence')
}

function checkSupported(word: string): void {
  if (UNSUPPORTED.includes(word)) throw failure('unsupported', `${word} is not supported in a recurrence`)
}

/** Such as 20300107T083000Z. A date alone takes the given time of day. */
export function stampMoment(text: string, zone: Zone, timeOfDay: number): number | undefined {
  const [, year, month, day, hour, minute, second, utc] =
    /^(\d{4})(\d\d)(\d\d)(?:T(\d\d)(\d\d)(\d\d)(Z?))?$/.exec(text) ?? []
  const wall = momentOf(`${year}-${month}-${day}${hour ? `T${hour}:${minute}:${second}` : ''}`)
  return wall === undefined || utc ? wall : momentAtWall(hour ? wall : wall + timeOfDay, zone)
}

function requiredStamp(text: string, zone: Zone, timeOfDay: number): number {
  const moment = stampMoment(text, zone, timeOfDay)
  if (moment !== undefined) return moment
  throw badRule(`${text} is not a date such as 20300107 or 20300107T083000Z`)
}

function ruleFrom(text: string, zone: Zone): Omit<Recurrence, 'except'> {
  const parts = new Map(
    text
      .toUpperCase()
      .split(';')
      .filter(Boolean)
      .map(part => part.split('=', 2) as [string, string]),
  )
  for (const [name, value] of parts) {
    checkSupported(name === 'FREQ' ? value : name)
    if (!PARTS.includes(name) || !value) throw badRule(`${name} is not a part with a value`)
  }
  const list = (name: string): string[] => [...new Set(parts.get(name)?.split(','))]
  const numbers = (name: string, least: number, most: number): number[] =>
    list(name)
      .map(Number)
      .map(number => {
        if (Number.isInteger(number) && number !== 0 && number >= least && number <= most) return number
        throw badRule(`${name} takes whole numbers from ${least} to ${most}, other than 0`)
      })
  const weekday = (word: string): Rule['weekdays'][number] => {
    const [, nth = 0, name] = /^([+-]?[1-9]\d?)?(..)$/.exec(word) ?? []
    if (WEEKDAYS.includes(name)) return { weekday: WEEKDAYS.indexOf(name) + 1, nth: Number(nth) }
    throw badRule(`${word} is not a day such as MO or -1FR`)
  }
  const frequency = (['DAILY', 'WEEKLY', 'MONTHLY', 'YEARLY'] as const).find(name => name === parts.get('FREQ'))
  if (!frequency) throw badRule('FREQ must be DAILY, WEEKLY, MONTHLY or YEARLY')
  const [weekdays, [count], until] = [list('BYDAY').map(weekday), numbers('COUNT', 1, MOST_COUNT), parts.get('UNTIL')]
  if (count && until) throw badRule('it cannot have both COUNT and UNTIL')
  if (weekdays.some(({ nth }) => nth) && (frequency === 'DAILY' || frequency === 'WEEKLY'))
    throw badRule('only a monthly or yearly rule can number its days')
  const rule = {
    frequency,
    interval: numbers('INTERVAL', 1, 999)[0] ?? 1,
    weekStart: weekday(parts.get('WKST') ?? 'MO').weekday,
    weekdays,
    monthDays: numbers('BYMONTHDAY', -31, 31),
    months: numbers('BYMONTH', 1, 12),
    positions: numbers('BYSETPOS', -366, 366),
  }
  return { rule, count, until: until === undefined ? undefined : requiredStamp(until, zone, DAY - 1) }
}

/** From one RRULE line and any EXDATE lines. */
export function recurrenceFrom(lines: readonly string[], zone: Zone, timeOfDay: number): Recurrence {
  const [rules, except]: [string[], number[]] = [[], []]
  for (const line of lines) {
    const [, name = '', settings, value] = /^([A-Z]+)((?:;[^:]*)?):(.*)$/.exec(line) ?? []
    checkSupported(name)
    if (name !== 'RRULE' && name !== 'EXDATE') throw badRule('each line starts with RRULE: or EXDATE')
    const [, own = zone.name] = /;TZID=([^;]*)/.exec(settings) ?? []
    if (name === 'RRULE') rules.push(value)
    else except.push(...value.split(',').map(stamp => requiredStamp(stamp, zoneNamed(own), timeOfDay)))
  }
  if (rules.length !== 1) throw badRule('there must be exactly one RRULE')
  return { ...ruleFrom(rules[0], zone), except }
}

/** The day, week, month or year that is so many after the one with the first day, from its start to the next's. */
function periodOf({ frequency, weekStart }: Rule, first: number, after: number): [number, number] {
  const [year, month] = dateOf(first)
  if (frequency === 'YEARLY') return [midnightOf(year + after, 1, 1), midnightOf(year + after + 1, 1, 1)]
  if (frequency === 'MONTHLY') return [midnightOf(year, month + after, 1), midnightOf(year, month + after + 1, 1)]
  const [back, days] = frequency === 'WEEKLY' ? [(weekdayOf(first) - weekStart + 7) % 7, 7] : [0, 1]
  const start = first + (after * days - back) * DAY
  return [start, start + days * DAY]
}

/** What a rule leaves unsaid is as on its first day. */
function completed(rule: Rule, first: number): Rule {
  const { frequency, weekdays, monthDays, months } = rule
  const [, month, day] = dateOf(first)
  if (frequency === 'DAILY' || weekdays.length > 0 || monthDays.length > 0) return rule
  if (frequency === 'WEEKLY') return { ...rule, weekdays: [{ weekday: weekdayOf(first), nth: 0 }] }
  return { ...rule, monthDays: [day], months: frequency === 'YEARLY' && months.length === 0 ? [month] : months }
}

function suits({ frequency, weekdays, monthDays, months }: Rule, day: number, period: readonly number[]): boolean {
  const [year, month] = dateOf(day)
  if (months.length > 0 && !months.includes(month)) return false
  const ownMonth = [midnightOf(year, month, 1), midnightOf(year, month + 1, 1)]
  const isAt = (place: number, [start, end]: readonly number[], unit: number): boolean =>
    place === Math.floor((day - (place > 0 ? start : end)) / unit) + Number(place > 0)
  if (monthDays.length > 0 && !monthDays.some(place => isAt(place, ownMonth, DAY))) return false
  const [span, own] = [frequency === 'YEARLY' && months.length === 0 ? period : ownMonth, weekdayOf(day)]
  return (
    weekdays.length === 0 || weekdays.some(({ weekday, nth }) => weekday === own && (!nth || isAt(nth, span, 7 * DAY)))
  )
}

/** In order, from `from` up to `to`. The first day is always one of them. Those before `from` cost nothing. */
export function* daysOf(given: Rule, first: number, from: number, to = END_OF_TIME): Generator<number> {
  const rule = completed(given, first)
  const { frequency, interval, positions } = rule
  if (first >= from && first <= to) yield first
  const longest = { DAILY: 1, WEEKLY: 7, MONTHLY: 31, YEARLY: 366 }[frequency] * DAY
  let searched = 0
  for (let turn = Math.max(0, Math.floor((from - first) / longest / interval)); searched < LONGEST_SEARCH; turn++) {
    const period = periodOf(rule, first, turn * interval)
    if (period[0] > to) return
    if (period[1] <= from) continue
    const all: number[] = []
    for (let day = period[0]; day < period[1]; day += DAY, searched++) if (suits(rule, day, period)) all.push(day)
    const days = all.filter(
      (_, at) => positions.length === 0 || positions.includes(at + 1) || positions.includes(at - all.length),
    )
    if (days.length > 0) searched = 0
    yield* days.filter(day => day > first && day >= from && day <= to)
  }
}
