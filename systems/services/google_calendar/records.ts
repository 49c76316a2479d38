// An event is one record, however many are invited. Each calendar on which it appears has a placement of it.

import type { WorldView } from 'tickworld'
import {
  codedIds,
  HEX,
  HOUSE,
  isoDate,
  isoMillis,
  only,
  People,
  type Person,
  type Records,
  records,
  toBase64Url,
  type Zone,
  zoned,
  zoneNamed,
} from '../kit/index.ts'
import type { Rule } from './recurrence.ts'

export interface Calendar {
  /** An address. A primary calendar's is its owner's. */
  readonly id: string
  readonly type: 'primary' | 'shared' | 'room'
  readonly owner: string
  readonly summary: string
  readonly description: string | null
  readonly timeZone: string
}

export const RESPONSES = ['needsAction', 'declined', 'tentative', 'accepted'] as const

export interface Attendee {
  readonly email: string
  readonly displayName?: string
  readonly optional?: boolean
  readonly comment?: string
  readonly resource?: boolean
  readonly responseStatus: (typeof RESPONSES)[number]
  /** Null for someone who has none here, or who has taken the event off it. */
  readonly calendar: string | null
}

export interface Series {
  readonly lines: readonly string[]
  readonly rule: Rule
  /** The wall time at which the first starts. */
  readonly wall: number
  /** No instance starts after it. Null if there is no end. */
  readonly last: number | null
  readonly except: readonly number[]
}

/** Of an all-day event, `start` and `end` are midnights in wall time, which each calendar reads in its own zone. */
export interface Timing {
  readonly start: number
  readonly end: number
  readonly allDay: boolean
  readonly timeZone: string | null
  readonly endZone: string | null
}

/** What passes from a caller to a record and back as it is. */
export interface Details {
  readonly summary: string | null
  readonly description: string | null
  readonly location: string | null
  readonly colorId: string | null
  readonly transparency: 'opaque' | 'transparent' | null
  readonly visibility: 'default' | 'public' | 'private' | 'confidential' | null
  readonly reminders: object | null
  readonly extendedProperties: object | null
}

export const NO_DETAILS: Details = {
  summary: null,
  description: null,
  location: null,
  colorId: null,
  transparency: null,
  visibility: null,
  reminders: null,
  extendedProperties: null,
}

export interface Event extends Timing, Details {
  readonly id: string
  readonly status: 'confirmed' | 'tentative' | 'cancelled'
  /** The organiser's. */
  readonly calendar: string
  readonly creator: string
  readonly attendees: readonly Attendee[]
  readonly series: Series | null
  /** An instance is a record only once it differs from its series. */
  readonly instanceOf: { readonly id: string; readonly start: number; readonly allDay: boolean } | null
  readonly sequence: number
  readonly version: number
  readonly created: number
  readonly updated: number
}

interface Placement {
  readonly id: number
  readonly calendar: string
  readonly event: string
  /** A series, or an event that lasts more than a day or so, is found by its end. Others are found by their start. */
  readonly long: boolean
  readonly at: number
}

export type Access = 'owner' | 'writer' | 'reader'

/** The staff read each other's calendars and the rooms', and write to those that one of them has made to share. */
export function accessTo(world: WorldView, { owner, type }: Calendar, person: Person): Access | undefined {
  if (person.id === owner || person.id === HOUSE) return 'owner'
  if (person.kind !== 'staff' || People.get(world, owner).kind !== 'staff') return undefined
  return type === 'shared' ? 'writer' : 'reader'
}

export const sharedCalendarId = codedIds('c_', 26, HEX, 'google_calendar.Calendar')

export const Calendars: Records<Calendar> = records<Calendar>('google_calendar.Calendar', {
  indexes: { owner: ({ owner, type }) => [owner, type], name: ({ type, summary }) => [type, summary.toLowerCase()] },
  visibleTo: (calendar, person, world) => accessTo(world, calendar, person) !== undefined,
  present: ({ id, summary, description, timeZone }) => ({
    kind: 'calendar#calendar',
    id,
    summary,
    ...(description !== null && { description }),
    timeZone,
  }),
})

/** A calendar in somebody's list. */
export interface Subscription {
  readonly id: number
  readonly person: string
  readonly calendar: string
}

export const Subscriptions = records<Subscription>('google_calendar.Subscription', {
  id: serial => serial,
  indexes: { person: ({ person }) => person, calendar: ({ calendar, person }) => [calendar, person] },
})

export const Placements = records<Placement>('google_calendar.Placement', {
  id: serial => serial,
  indexes: {
    time: ({ calendar, long, at, event }) => [calendar, long, at, event],
    event: ({ event, calendar }) => [event, calendar],
  },
})

export function zoneOf(world: WorldView, calendar: string): Zone {
  return zoneNamed(Calendars.get(world, calendar).timeZone)
}

export const Events: Records<Event> = records<Event>('google_calendar.Event', {
  id: codedIds('', 26, '0123456789abcdefghijklmnopqrstuv', 'google_calendar.Event'),
  indexes: { series: ({ instanceOf }) => instanceOf?.id ?? null },
  states: {
    field: 'status',
    moves: {
      confirmed: ['tentative', 'cancelled'],
      tentative: ['confirmed', 'cancelled'],
      cancelled: ['confirmed', 'tentative'],
    },
  },
  patchy: ['description', 'location'],
  present(event, world) {
    const { id, status, series, instanceOf } = event
    const organizer = Calendars.get(world, event.calendar)
    const time = (moment: number, allDay: boolean, timeZone: string | null): object =>
      allDay
        ? { date: isoDate(moment) }
        : {
            dateTime: zoned(moment, zoneNamed(timeZone ?? organizer.timeZone)),
            timeZone: timeZone ?? organizer.timeZone,
          }
    const attendees = event.attendees.map(({ calendar, ...attendee }) => ({
      ...attendee,
      ...(calendar === organizer.id && { organizer: true }),
    }))
    const optional = {
      ...only(event, Object.keys(NO_DETAILS)),
      recurrence: series?.lines,
      recurringEventId: instanceOf?.id,
      originalStartTime: instanceOf && time(instanceOf.start, instanceOf.allDay, event.timeZone),
      attendees: attendees.length > 0 ? attendees : null,
    }
    return {
      kind: 'calendar#event',
      etag: `"${event.updated}${event.version}"`,
      id,
      status,
      htmlLink: `https://calendar.example/event?eid=${toBase64Url(id)}`,
      created: isoMillis(event.created),
      updated: isoMillis(event.updated),
      creator: { email: People.get(world, event.creator).email },
      organizer: { email: organizer.id, ...(organizer.type !== 'primary' && { displayName: organizer.summary }) },
      start: time(event.start, event.allDay, event.timeZone),
      end: time(event.end, event.allDay, event.endZone),
      ...Object.fromEntries(Object.entries(optional).filter(([, value]) => value !== null && value !== undefined)),
      iCalUID: `${instanceOf?.id ?? id}@calendar.example`,
      sequence: event.sequence,
      reminders: event.reminders ?? { useDefault: true },
      eventType: 'default',
    }
  },
})
