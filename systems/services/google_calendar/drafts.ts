// An event as a caller writes it, and as it is kept.

import * as z from 'zod'
import {
  type Api,
  DAY,
  hasOffset,
  hasTime,
  momentAtWall,
  momentOf,
  personWithEmail,
  timeOfDay,
  wallAt,
  zoneNamed,
} from '../kit/index.ts'
import { clockOf } from './agenda.ts'
import { invalid } from './errors.ts'
import { type Attendee, Calendars, type Event, RESPONSES, type Series, type Timing } from './records.ts'
import { daysOf, END_OF_TIME, recurrenceFrom } from './recurrence.ts'

/** Longer ones would have ever more instances under way at once. */
const LONGEST_INSTANCE = 366 * DAY

export const ZoneName = z.string().max(64).describe('An IANA name, such as Europe/Berlin')
const Time = z.strictObject({
  dateTime: z
    .string()
    .max(40)
    .nullish()
    .describe('Such as 2030-01-07T09:30:00+01:00. With timeZone it needs no offset'),
  date: z.string().max(10).nullish().describe('For an all-day event, whose end is the day after its last'),
  timeZone: ZoneName.nullish(),
})
type Time = z.output<typeof Time>

/** It may be sent back as it was read, so what only a reply has is passed over. */
const Guest = z.object({
  email: z
    .string()
    .max(254)
    .regex(/^[^\s@]+@[^\s@]+$/, 'Invalid attendee email'),
  displayName: z.string().max(200).optional(),
  optional: z.boolean().optional(),
  responseStatus: z.enum(RESPONSES).optional(),
  comment: z.string().max(1000).optional(),
})
const Properties = z
  .record(z.string().max(44), z.string().max(1024))
  .refine(all => Object.keys(all).length <= 300, 'expected at most 300')

export const Draft = z.object({
  summary: z.string().max(1024).nullish().describe('The title'),
  start: Time.optional(),
  end: Time.optional(),
  attendees: z.array(Guest).max(200).nullish().describe('All the guests. A room is booked by inviting its calendar id'),
  recurrence: z
    .array(z.string().max(2000))
    .max(50)
    .nullish()
    .describe('Such as ["RRULE:FREQ=WEEKLY;BYDAY=MO;COUNT=10"]. It needs start.timeZone'),
  description: z.string().max(8192).nullish(),
  location: z.string().max(1024).nullish(),
  status: z.enum(['confirmed', 'tentative', 'cancelled']).optional(),
  transparency: z.enum(['opaque', 'transparent']).nullish().describe('transparent leaves the time free'),
  visibility: z.enum(['default', 'public', 'private', 'confidential']).nullish(),
  colorId: z.string().max(2).nullish(),
  reminders: z
    .strictObject({
      useDefault: z.boolean().optional(),
      overrides: z
        .array(z.strictObject({ method: z.enum(['email', 'popup']), minutes: z.int().min(0).max(40_320) }))
        .max(5)
        .optional(),
    })
    .nullish(),
  extendedProperties: z.strictObject({ private: Properties.optional(), shared: Properties.optional() }).nullish(),
})
export type Draft = z.output<typeof Draft>

function timeFrom(
  name: 'start' | 'end',
  given: Time | undefined,
  old: Timing | undefined,
): { time: number; allDay: boolean; zone: string | null } {
  const kept = old && { time: old[name], allDay: old.allDay, zone: name === 'start' ? old.timeZone : old.endZone }
  const { date, dateTime, timeZone = kept?.zone } = given ?? {}
  const zone = timeZone ? zoneNamed(timeZone) : undefined
  const text = dateTime ?? date
  if (!text && kept) return { ...kept, zone: kept.allDay ? null : (zone?.name ?? null) }
  if (!text) throw invalid(`Missing ${name} time.`, 'required', name)
  const written = momentOf(text)
  if (
    written === undefined ||
    (date && dateTime) ||
    hasTime(text) === Boolean(date) ||
    written < 0 ||
    written >= END_OF_TIME
  )
    throw invalid(`Invalid ${name} time: expected a date or a dateTime, from 1970 to 2199.`, 'invalid', name)
  if (date) return { time: written, allDay: true, zone: null }
  if (hasOffset(text)) return { time: written, allDay: false, zone: zone?.name ?? null }
  if (zone) return { time: momentAtWall(written, zone), allDay: false, zone: zone.name }
  throw invalid(`Missing time zone definition for ${name} time.`, 'required', name)
}

export function timingFrom(draft: Draft, old?: Timing): Timing {
  const [start, end] = [timeFrom('start', draft.start, old), timeFrom('end', draft.end, old)]
  if (start.allDay !== end.allDay) throw invalid('Start and end times must either both be date or both be dateTime.')
  if (end.time < start.time + Number(start.allDay))
    throw invalid('The specified time range is empty.', 'timeRangeEmpty')
  return { start: start.time, end: end.time, allDay: start.allDay, timeZone: start.zone, endZone: end.zone }
}

export function seriesFrom(lines: readonly string[] | null | undefined, timing: Timing): Series | null {
  if (!lines?.length) return null
  if (!timing.allDay && !timing.timeZone)
    throw invalid('Missing time zone definition for start time.', 'required', 'start')
  if (timing.end - timing.start > LONGEST_INSTANCE)
    throw invalid('An instance lasts at most 366 days. `end` ends the first, and UNTIL the series.', 'invalid', 'end')
  const zone = clockOf(timing)
  const wall = wallAt(timing.start, zone)
  const time = timeOfDay(wall)
  const { rule, count, until, except } = recurrenceFrom(lines, zone, time)
  let [last, counted] = [until ?? null, 0]
  for (const day of count ? daysOf(rule, wall - time, wall - time) : []) {
    last = momentAtWall(day + time, zone)
    if (++counted === count) break
  }
  return { lines, rule, wall, last: last === null ? null : Math.max(last, timing.start), except }
}

/** A person's own, or a room's or a shared one by its id. */
export function calendarAt({ world }: Api, address: string): string | undefined {
  const person = personWithEmail(world, address)
  return (
    person ? Calendars.first(world, 'owner', [person.id, 'primary']) : Calendars.find(world, address.toLowerCase())
  )?.id
}

/** Those who were already invited keep what the draft does not say. A room answers for itself. */
export function attendeesFrom(
  api: Api,
  guests: NonNullable<Draft['attendees']>,
  { calendar: home, attendees: old }: Pick<Event, 'calendar' | 'attendees'>,
): Attendee[] {
  const before = new Map(old.map(attendee => [attendee.email, attendee]))
  const all = guests.map(({ email: address, ...guest }): [string, Attendee] => {
    const calendar = calendarAt(api, address) ?? null
    const [email, own] = [calendar ?? address.toLowerCase(), Calendars.find(api.world, calendar)]
    const responseStatus = calendar === home ? 'accepted' : 'needsAction'
    const known: Attendee = before.get(email) ?? { email, calendar, responseStatus }
    return [
      email,
      own?.type === 'room' ? { ...known, displayName: own.summary, resource: true } : { ...known, ...guest },
    ]
  })
  return [...new Map(all).values()]
}
