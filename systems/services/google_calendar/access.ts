// Which calendar a call means, what the caller may do with it, and how an event looks from there.

import * as z from 'zod'
import { type Api, failure, momentOf, only, type Shown, type Zone, zoned, zoneNamed } from '../kit/index.ts'
import { calendarsOf, eventCalled } from './agenda.ts'
import { calendarAt } from './drafts.ts'
import { notFound } from './errors.ts'
import { type Access, accessTo, type Calendar, Calendars, type Event, Events } from './records.ts'

export const V3 = '/calendar/v3'
export const CALENDAR = `${V3}/calendars/:calendarId`

export const CalendarId = z.string().min(1).max(254)
export const InCalendar = z.object({
  calendarId: CalendarId.default('primary').describe(
    "`primary` for your own, a colleague's address, or a calendar's id",
  ),
})
export const InEvent = InCalendar.extend({
  eventId: z.string().min(1).max(1100).describe('An event, or one instance of a series'),
})

export function findCalendar(api: Api, id: string): Calendar | undefined {
  const calendar = api.find(Calendars, calendarAt(api, id === 'primary' ? api.me.email : id))
  return calendar && accessTo(api.world, calendar, api.me) ? calendar : undefined
}

export function calendarOf(api: Api, id: string, needed: Access = 'reader'): Calendar {
  const calendar = findCalendar(api, id)
  if (!calendar) throw notFound(`calendar ${id}`)
  const access = accessTo(api.world, calendar, api.me)
  if (needed === 'reader' || access === needed || access === 'owner') return calendar
  throw failure('forbidden', `You need to have ${needed} access to this calendar.`, { code: 'requiredAccessLevel' })
}

export function eventOn(api: Api, calendar: Calendar, id: string): Event {
  const event = eventCalled(api.world, id)
  if (event && calendarsOf(event).includes(calendar.id) && api.sees(Events, event)) return event
  throw notFound(`event ${id} on the calendar ${calendar.id}`)
}

/** Of a private event, a reader who has no part in it learns only when it is. */
export function isVeiled({ world, me }: Api, event: Event): boolean {
  if (event.visibility !== 'private' && event.visibility !== 'confidential') return false
  return calendarsOf(event).every(id => (accessTo(world, Calendars.get(world, id), me) ?? 'reader') === 'reader')
}

const UNVEILED = [
  'kind',
  'etag',
  'id',
  'status',
  'updated',
  'start',
  'end',
  'visibility',
  'recurrence',
  'recurringEventId',
  'originalStartTime',
]

/** With its times in a zone, and with `self` on whoever's calendar it is. */
export function shownOn(api: Api, calendar: Calendar, event: Event, zone: Zone = zoneNamed(calendar.timeZone)): Shown {
  const marked = (party: Shown): Shown => (party.email === calendar.id ? { ...party, self: true } : party)
  const local = (time: Shown): Shown =>
    time.dateTime ? { ...time, dateTime: zoned(momentOf(time.dateTime as string) as number, zone) } : time
  const shown = api.show(Events, event)
  const entries = Object.entries(isVeiled(api, event) ? only(shown, UNVEILED) : shown)
  return Object.fromEntries(
    entries.map(([key, value]) => {
      if (key === 'attendees') return [key, (value as Shown[]).map(marked)]
      if (key === 'creator' || key === 'organizer') return [key, marked(value as Shown)]
      return [key, key === 'start' || key === 'end' || key === 'originalStartTime' ? local(value as Shown) : value]
    }),
  )
}
