// A run's ticks as the world's own times, and times that people type as ticks.

import { quote } from '../formats/problems.ts'
import { firstRow, type RunStore } from '../runs/store.ts'
import { InputError } from '../sim/errors.ts'
import { type Axis, countAxis, multiples } from './axes.ts'

const DAY = 86_400
/** Seconds between an axis's marks. */
const STEPS = [1, 5, 15, 60, 300, 900, 1800, 3600, 2 * 3600, 3 * 3600, 6 * 3600, 12 * 3600, DAY]
const WEEKDAYS = ['Sun', 'Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat']
const MOMENT = /^(?:(\d{4}-\d\d-\d\d)[t ]+|day ?(\d{1,6}),? +)?(\d\d?)(?::([0-5]\d)(?::([0-5]\d))?)? ?([ap]m)?$/
const FORMS = 'a tick, or a time such as 17:00, "day 2 17:00" or 2023-02-14T17:00'

/** Seconds are counted from the midnight before tick 0. */
export class RunClock {
  readonly #midnightMs: number
  readonly #start: number
  readonly #secondsPerTick: number

  /** From the time of tick 1. */
  constructor(time: string, secondsPerTick: number) {
    const start = Date.parse(`${time}Z`) / 1000 - Math.floor(secondsPerTick)
    this.#midnightMs = Math.floor(start / DAY) * DAY * 1000
    this.#start = start - this.#midnightMs / 1000
    this.#secondsPerTick = secondsPerTick
  }

  /** Such as `2023-02-14T17:00:00`. */
  time(tick: number): string {
    return this.#date(tick).toISOString().slice(0, -5)
  }

  /** Such as `Tue 17:00`, and after the first week `Day 9 17:00`. */
  brief(tick: number): string {
    return `${this.#day(tick)} ${this.time(tick).slice(11, 16)}`
  }

  days(ticks: number): number {
    return (ticks * this.#secondsPerTick) / DAY
  }

  /** The first tick at or after a second. */
  tickAt(second: number): number {
    return Math.ceil((second - this.#start) / this.#secondsPerTick - 1e-6) + 0
  }

  /** With no date or day, it is the first such time of the run. NaN if the date is not real. */
  tickOf(ofDay: number, date?: string, day?: string): number {
    if (day !== undefined) return this.tickAt((Number(day) - 1) * DAY + ofDay)
    if (date === undefined) return this.tickAt(ofDay < this.#start ? ofDay + DAY : ofDay)
    const midnight = new Date(date)
    if (midnight.getUTCDate() !== Number(date.slice(8))) return Number.NaN
    return this.tickAt((midnight.getTime() - this.#midnightMs) / 1000 + ofDay)
  }

  axis(last: number): Axis {
    const span = Math.max(1, last) * this.#secondsPerTick
    const step = STEPS.find(step => span / step <= 4.5) ?? Math.ceil(span / 4.5 / DAY) * DAY
    const marks = multiples(step, this.#start, this.#start + span).map(second => {
      const at = (second - this.#start) / this.#secondsPerTick
      return { at, label: second % DAY === 0 ? this.#day(at) : this.time(at).slice(11, step < 60 ? 19 : 16) }
    })
    return { from: 0, to: Math.max(1, last), marks }
  }

  #date(tick: number): Date {
    return new Date(this.#midnightMs + this.#start * 1000 + Math.round(tick * this.#secondsPerTick * 1000))
  }

  #day(tick: number): string {
    const date = this.#date(tick)
    const day = Math.floor((date.getTime() - this.#midnightMs) / DAY / 1000)
    return day < WEEKDAYS.length ? WEEKDAYS[date.getUTCDay()] : `Day ${day + 1}`
  }
}

/** Only a run with residents says what time it is. */
export async function clockOf(store: RunStore): Promise<RunClock | undefined> {
  const event = await firstRow(store, 'events', { type: 'resident.clocked', from: 1, to: 1 })
  const { time, secondsPerTick } = Object(event?.data)
  return secondsPerTick > 0 && !Number.isNaN(Date.parse(`${time}Z`)) ? new RunClock(time, secondsPerTick) : undefined
}

export function timeAxis(clock: RunClock | undefined, last: number): Axis {
  return clock?.axis(last) ?? countAxis(last)
}

export function momentText(clock: RunClock | undefined, tick: number): string {
  return clock?.brief(tick) ?? `tick ${tick.toLocaleString('en-US')}`
}

function timeToTick(text: string, clock: RunClock | undefined): number {
  const [, date, day, hours, minute, second, half] = MOMENT.exec(text) ?? []
  const hour = half ? (Number(hours) % 12) + (half === 'pm' ? 12 : 0) : Number(hours)
  const ofDay = hour * 3600 + Number(minute ?? 0) * 60 + Number(second ?? 0)
  if ((minute ?? half) === undefined || ofDay > DAY || (half && Number(hours) > 12)) return Number.NaN
  if (!clock)
    throw new InputError(`found the time ${quote(text)}, but this run has no residents' clock; expected a tick`)
  return clock.tickOf(ofDay, date, day)
}

/** The tick that a text means, in a run that goes to `last`. */
export function readMoment(given: string, clock: RunClock | undefined, last: number): number {
  const text = given.trim().toLowerCase()
  const tick =
    text === 'end' ? last : /^\d[\d_]*$/.test(text) ? Number(text.replaceAll('_', '')) : timeToTick(text, clock)
  if (Number.isNaN(tick)) throw new InputError(`found ${quote(given)}; expected ${FORMS}`)
  if (tick >= 0 && tick <= last) return tick
  const times = clock ? ` (${clock.time(0)} to ${clock.time(last)})` : ''
  throw new InputError(`${quote(given)} is outside the run, which has the ticks 0 to ${last}${times}`)
}
