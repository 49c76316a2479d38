// Residents keep time in minutes since the midnight before tick 0.

import { event, type WorldTime } from 'tickworld'
import * as z from 'zod'

export const DAY = 1440
const WEEKDAYS = ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday']

/** With no `\d`, which some servers' grammars lack. */
export const TimeOfDay = z.string().regex(/^([01][0-9]|2[0-3]):[0-5][0-9]$/, 'expected a time such as 08:30')

/** Emitted at tick 1, so that whoever reads a run with no world at hand can tell its time. */
export const Clocked = event('resident.clocked', z.object({ time: z.string(), secondsPerTick: z.number() }))

export function minuteOf({ day, hour, minute, second }: WorldTime): number {
  return day * DAY + hour * 60 + minute + second / 60
}

/** Minutes after midnight, from a `TimeOfDay`. */
export function minutesIn(text: string): number {
  return Number(text.slice(0, 2)) * 60 + Number(text.slice(3))
}

export function ofDay(minute: number): number {
  return ((minute % DAY) + DAY) % DAY
}

/** The first minute from `from` on at which the clock shows `timeOfDay`. */
export function next(from: number, timeOfDay: number): number {
  const whole = Math.ceil(from)
  return whole + ofDay(timeOfDay - whole)
}

export function timeText(minute: number): string {
  const whole = Math.floor(ofDay(minute))
  return [Math.floor(whole / 60), whole % 60].map(part => String(part).padStart(2, '0')).join(':')
}

/** Such as `Monday 2023-02-13, 08:30`. */
export function dateText({ weekday, text }: WorldTime): string {
  return `${WEEKDAYS[weekday - 1]} ${text.slice(0, 10)}, ${text.slice(11, 16)}`
}
