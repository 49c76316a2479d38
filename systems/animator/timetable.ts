// In which ticks an event is due. A time falls in the first tick that reaches it.

import { Duration, InputError, secondsOf, type WorldView } from 'tickworld'
import * as z from 'zod'
import { iso, momentOf } from '../common/moments.ts'

const DAY_MS = 86_400_000
const TIME_OF_DAY = /^([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d))?$/
const ZONE = /(Z|[T ].*[+-].*)$/i

const Moment = z.union([z.int().min(0), z.string()]).describe('A tick, or a time such as 08:30 or 2030-01-07T08:30')

export const Timing = z.object({
  at: Moment.optional(),
  every: z
    .union([z.int().min(1), Duration])
    .optional()
    .describe('Ticks, or world time such as 90s, 30m, 2h or 1d'),
  until: Moment.optional(),
})
export type Timing = z.output<typeof Timing>

export class TimingError extends InputError {
  constructor(
    /** The key at fault, if one is. */
    readonly keys: readonly (keyof Timing)[],
    message: string,
  ) {
    super(message)
  }
}

/** Milliseconds since `start`, which is a moment. A time of day is its first from `after` on. */
function offsetOf(time: string, after: number, start: number, key: keyof Timing): number {
  const [, hour, minute, second = 0] = TIME_OF_DAY.exec(time) ?? []
  if (hour !== undefined) {
    const sinceMidnight = 3600 * Number(hour) + 60 * Number(minute) + Number(second)
    return after + ((((1000 * (sinceMidnight - start) - after) % DAY_MS) + DAY_MS) % DAY_MS)
  }
  const then = momentOf(time)
  const found = JSON.stringify(time.slice(0, 80))
  if (then === undefined || ZONE.test(time))
    throw new TimingError([key], `found ${found}; expected a tick, or a time such as 08:30 or 2030-01-07T08:30`)
  if (then < start) throw new TimingError([key], `${time} is before the clock starts, at ${iso(start).slice(0, -1)}`)
  return 1000 * (then - start)
}

export function timetableOf({ at, every, until }: Timing, clock: WorldView['clock']): (tick: number) => boolean {
  if ((at ?? every) === undefined) throw new TimingError([], 'expected `at` or `every`; for each tick, write every: 1')
  if (until !== undefined && every === undefined) throw new TimingError(['until'], 'it means nothing without `every`')
  // Where all are given in ticks they are counted in ticks, so that no rounding can move one.
  const inTicks = [at, every, until].every(given => typeof given !== 'string')
  const elapsed = (ticks: number): number => (inTicks ? ticks : Math.round(ticks * clock.secondsPerTick * 1000))
  const moment = (given: number | string, after: number, key: keyof Timing): number =>
    typeof given === 'number' ? elapsed(given) : offsetOf(given, after, momentOf(clock.start) as number, key)

  const period = typeof every === 'string' ? Math.round(1000 * secondsOf(every)) : elapsed(every ?? 1)
  if (period === 0) throw new TimingError(['every'], 'expected a time longer than 0')
  const first = at === undefined ? period : moment(at, 0, 'at')
  const last =
    every === undefined ? first : until === undefined ? Infinity : moment(until, at === undefined ? 0 : first, 'until')
  if (last < first) throw new TimingError(['until'], 'this is before the event first happens')
  const passedBy = (tick: number): number =>
    elapsed(tick) < first ? 0 : Math.floor((Math.min(elapsed(tick), last) - first) / period) + 1
  return tick => passedBy(tick) > passedBy(tick - 1)
}
