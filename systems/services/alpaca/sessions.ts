// When New York's exchanges trade. A day is a date there, given as its midnight in UTC.

import {
  DAY,
  dateOf,
  HOUR,
  MINUTE,
  midnightOf,
  momentAtWall,
  wallAt,
  weekdayOf,
  type Zone,
  zoneNamed,
} from '../kit/index.ts'

export interface Session {
  readonly day: number
  readonly open: number
  readonly close: number
}

export const NEW_YORK: Zone = zoneNamed('America/New_York')
const [MONDAY, THURSDAY, FRIDAY] = [1, 4, 5]
const [OPEN, EARLY_CLOSE, CLOSE] = [9 * HOUR + 30 * MINUTE, 13 * HOUR, 16 * HOUR]
const FIRST_JUNETEENTH = 2022

/** The first such weekday on or after a date: Martin Luther King Day, Washington's Birthday, Memorial Day, and so on. */
const MOVABLE = [
  [1, 15, MONDAY],
  [2, 15, MONDAY],
  [5, 25, MONDAY],
  [9, 1, MONDAY],
  [11, 22, THURSDAY],
]
/** Kept on the nearest weekday, if that is in the same month. */
const FIXED = [
  [1, 1],
  [6, 19],
  [7, 4],
  [12, 25],
]

/** By Gauss's rule, as Lichtenberg amended it. */
function easterOf(year: number): number {
  const century = Math.floor(year / 100)
  const skipped = Math.floor((3 * century + 3) / 4)
  const cycle = year % 19
  const age = (19 * cycle + 15 + skipped - Math.floor((8 * century + 13) / 25)) % 30
  const fullMoon = midnightOf(year, 3, 21 + age - Math.floor((age + Math.floor(cycle / 11)) / 29))
  return fullMoon + (7 - (weekdayOf(fullMoon) % 7)) * DAY
}

/** The time of day at which trading ends, if there is any. */
function closeOn(day: number): number | undefined {
  const [[year, month, date], weekday] = [dateOf(day), weekdayOf(day)]
  const isFirstFrom = ([m, d, w]: readonly number[]): boolean =>
    month === m && weekday === w && date >= d && date < d + 7
  const keeps = ([m, d]: readonly number[]): boolean =>
    month === m && (date === d || (weekday === MONDAY && date === d + 1) || (weekday === FRIDAY && date === d - 1))
  if (weekday > FRIDAY || MOVABLE.some(isFirstFrom)) return undefined
  if (FIXED.some(keeps) && (month !== 6 || year >= FIRST_JUNETEENTH)) return undefined
  if (weekday === FRIDAY && day + 2 * DAY === easterOf(year)) return undefined
  const isEve = (month === 7 && date === 3) || (month === 12 && date === 24)
  return isEve || isFirstFrom([11, 23, FRIDAY]) ? EARLY_CLOSE : CLOSE
}

export function dayOf(moment: number): number {
  return Math.floor(wallAt(moment, NEW_YORK) / DAY) * DAY
}

/** The moment at which a day begins in New York. */
export function startOf(day: number): number {
  return momentAtWall(day, NEW_YORK)
}

function sessionOn(day: number): Session | undefined {
  const close = closeOn(day)
  if (close === undefined) return undefined
  const open = momentAtWall(day + OPEN, NEW_YORK)
  return { day, open, close: open + close - OPEN }
}

/** Those from one day to another, both included. */
export function* sessionsBetween(first: number, last: number, reverse = false): Generator<Session> {
  for (let day = reverse ? last : first; day >= first && day <= last; day += reverse ? -DAY : DAY) {
    const session = sessionOn(day)
    if (session) yield session
  }
}

function nearest(moment: number, step: number, fits: (session: Session) => boolean): Session {
  for (let day = dayOf(moment); ; day += step) {
    const session = sessionOn(day)
    if (session && fits(session)) return session
  }
}

/** The one that is open, or else the next. */
export function comingSession(moment: number): Session {
  return nearest(moment, DAY, ({ close }) => close > moment)
}

/** The one that is open, or else the last. */
export function latestSession(moment: number): Session {
  return nearest(moment, -DAY, ({ open }) => open <= moment)
}

export function isOpen(moment: number): boolean {
  return comingSession(moment).open <= moment
}

/** The close of the session before the latest, against which a day's change is measured. */
export function previousClose(moment: number): number {
  return latestSession(latestSession(moment).open - 1).close
}

/** How many whole minutes of a session have passed. */
export function minutesInto({ open, close }: Session, moment: number): number {
  return Math.floor((Math.min(moment, close) - open) / MINUTE)
}
