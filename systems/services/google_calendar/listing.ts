// Reading a calendar over a span of time.

import * as z from 'zod'
import {
  type Api,
  DAY,
  failure,
  fromCursor,
  hasOffset,
  holdsWords,
  isoMillis,
  momentOf,
  operation,
  type Shown,
  toCursor,
  zoned,
  zoneNamed,
} from '../kit/index.ts'
import {
  CALENDAR,
  CalendarId,
  calendarOf,
  eventOn,
  findCalendar,
  InCalendar,
  InEvent,
  isVeiled,
  shownOn,
  V3,
} from './access.ts'
import {
  agendaOf,
  busySlots,
  bySlot,
  calendarsOf,
  exceptionsOf,
  instancesOf,
  isWithin,
  joined,
  merged,
  type Slot,
  slotOf,
  type Window,
} from './agenda.ts'
import { ZoneName } from './drafts.ts'
import { invalid } from './errors.ts'
import { accessTo, type Calendar, type Event, Events } from './records.ts'
import { END_OF_TIME } from './recurrence.ts'

/** With no `timeMax`, a series that has no end is listed so far ahead. */
const HORIZON = 730 * DAY
const LONGEST_FREE_BUSY = 93 * DAY

const Moment = z
  .string()
  .max(40)
  .refine(
    text => hasOffset(text) && momentOf(text) !== undefined,
    'expected a time with its offset, such as 2030-01-07T09:30:00Z',
  )

export const PageToken = z.string().max(2000).optional().describe('The nextPageToken of the page before')
const Listing = z.object({
  timeMin: Moment.optional().describe('Only those that end after it'),
  timeMax: Moment.optional().describe('Only those that start before it'),
  timeZone: ZoneName.optional().describe("For the times in the result. By default the calendar's"),
  showDeleted: z.boolean().default(false),
  maxResults: z.int().min(1).max(2500).default(250),
  pageToken: PageToken,
})
type Listing = z.output<typeof Listing>
type Mark = Parameters<typeof bySlot>[0]

function windowOf({ now }: Api, { timeMin = '', timeMax = '' }: Pick<Listing, 'timeMin' | 'timeMax'>): Window {
  const [from = -END_OF_TIME, to = END_OF_TIME] = [momentOf(timeMin), momentOf(timeMax)]
  if (to <= from) throw invalid('The specified time range is empty.', 'timeRangeEmpty', 'timeMax')
  return { from, to, horizon: timeMax ? undefined : Math.max(now, from) + HORIZON }
}

/** The start and the id of the last event that was given. */
const Place = z.tuple([z.int().min(-END_OF_TIME).max(END_OF_TIME), z.string()])

function markOf(token: string | undefined): Mark | undefined {
  if (!token) return undefined
  const place = fromCursor(token, Place)
  if (place) return { start: place[0], event: { id: place[1] } }
  throw invalid('Invalid page token value.', 'invalid', 'pageToken')
}

function pageFrom(
  api: Api,
  calendar: Calendar,
  input: Listing,
  slots: Iterable<Slot>,
  wanted: (event: Event) => boolean,
): Shown {
  const [mark, zone] = [markOf(input.pageToken), zoneNamed(input.timeZone ?? calendar.timeZone)]
  const found: Slot[] = []
  for (const slot of slots)
    if (
      (!mark || bySlot(slot, mark) > 0) &&
      wanted(slot.event) &&
      api.sees(Events, slot.event) &&
      found.push(slot) > input.maxResults
    )
      break
  const last = found.length > input.maxResults ? found[input.maxResults - 1] : undefined
  return {
    kind: 'calendar#events',
    summary: calendar.summary,
    timeZone: zone.name,
    accessRole: accessTo(api.world, calendar, api.me),
    defaultReminders: [],
    ...(last && { nextPageToken: toCursor([last.start, last.event.id]) }),
    items: found.slice(0, input.maxResults).map(({ event }) => shownOn(api, calendar, event, zone)),
  }
}

function mentions(api: Api, query: string): (event: Event) => boolean {
  const words = query.split(/\s+/).filter(Boolean).map(holdsWords)
  return event => {
    if (words.length === 0) return true
    const { summary, description, location, calendar, attendees } = event
    const text = [
      summary,
      description,
      location,
      calendar,
      ...attendees.flatMap(({ email, displayName }) => [email, displayName]),
    ].join(' ')
    return words.every(holds => holds(text)) && !isVeiled(api, event)
  }
}

const SPAN = { timeMin: Events.fields('end'), timeMax: Events.fields('start') }

export const listingOperations = {
  list_events: operation({
    description: "Lists a calendar's events by their start. Give singleEvents: true to get each instance of a series.",
    input: InCalendar.extend({
      ...Listing.shape,
      singleEvents: z.boolean().default(false),
      orderBy: z.enum(['startTime', 'updated']).optional(),
      q: z.string().max(200).default('').describe('Words in the title, description, location or guests'),
      updatedMin: Moment.optional(),
    }),
    http: `GET ${CALENDAR}/events`,
    sifts: {
      ...SPAN,
      q: Events.fields('summary', 'description', 'location', 'organizer', 'attendees'),
      updatedMin: Events.fields('updated'),
    },
    handler(api, { calendarId, singleEvents: expanded, orderBy, q, updatedMin = '', ...input }) {
      if (orderBy === 'updated') throw failure('unsupported', 'orderBy=updated is not supported; use updatedMin')
      if (orderBy && !expanded)
        throw invalid('The requested ordering is not available for the particular query.', 'badRequest')
      const calendar = calendarOf(api, calendarId)
      const [since, matches] = [momentOf(updatedMin), mentions(api, q)]
      // Whoever keeps a copy must learn what has gone, and whoever expands a series must learn of its gaps.
      const isShown = ({ status, instanceOf }: Event): boolean =>
        status !== 'cancelled' ||
        input.showDeleted ||
        since !== undefined ||
        (!expanded && instanceOf !== null && Events.get(api.world, instanceOf.id).status !== 'cancelled')
      const wanted = (event: Event): boolean =>
        isShown(event) && event.updated >= (since ?? -Infinity) && matches(event)
      const slots = agendaOf(api.world, calendar.id, windowOf(api, input), {
        expanded,
        wanted,
        earliest: markOf(input.pageToken)?.start,
      })
      return pageFrom(api, calendar, input, slots, wanted)
    },
  }),
  list_instances: operation({
    description: 'Lists the instances of a recurring event. Each has an id by which it alone can be changed.',
    input: InEvent.extend(Listing.shape),
    http: `GET ${CALENDAR}/events/:eventId/instances`,
    sifts: SPAN,
    handler(api, { calendarId, eventId, ...input }) {
      const calendar = calendarOf(api, calendarId)
      const [event, zone, window] = [
        eventOn(api, calendar, eventId),
        zoneNamed(calendar.timeZone),
        windowOf(api, input),
      ]
      const exceptions = exceptionsOf(api.world, event).filter(exception =>
        calendarsOf(exception).includes(calendar.id),
      )
      const own = exceptions.map(exception => slotOf(exception, zone)).filter(slot => isWithin(slot, window))
      const ahead = { ...window, from: Math.max(window.from, (markOf(input.pageToken)?.start ?? -Infinity) - 1) }
      const wanted = ({ status }: Event): boolean => status !== 'cancelled' || input.showDeleted
      const plain = event.series && wanted(event) ? instancesOf(api.world, event, zone, ahead) : []
      return pageFrom(api, calendar, input, merged([own.sort(bySlot), plain]), wanted)
    },
  }),
  query_free_busy: operation({
    description: 'Gives the times at which people and rooms are busy. Ask it before you choose a time to meet.',
    input: z.object({
      timeMin: Moment,
      timeMax: Moment,
      timeZone: ZoneName.default('UTC'),
      items: z
        .array(
          z.strictObject({ id: CalendarId.refine(id => id !== '__proto__').describe("An address, or a room's id") }),
        )
        .max(50),
    }),
    access: 'read',
    http: `POST ${V3}/freeBusy`,
    sifts: SPAN,
    handler(api, { items, timeZone, ...input }) {
      const [{ from, to }, zone] = [windowOf(api, input), zoneNamed(timeZone)]
      if (to - from > LONGEST_FREE_BUSY)
        throw invalid('The requested time range is too long.', 'timeRangeTooLong', 'timeMax')
      const calendars = [...new Set(items.map(({ id }) => id))].map(id => {
        const calendar = findCalendar(api, id)
        if (!calendar) return [id, { errors: [{ domain: 'global', reason: 'notFound' }], busy: [] }]
        const spans = joined(busySlots(api.world, calendar.id, { from, to }))
        return [
          id,
          {
            busy: spans.map(({ start, end }) => ({
              start: zoned(Math.max(start, from), zone),
              end: zoned(Math.min(end, to), zone),
            })),
          },
        ]
      })
      return {
        kind: 'calendar#freeBusy',
        timeMin: isoMillis(from),
        timeMax: isoMillis(to),
        calendars: Object.fromEntries(calendars),
      }
    },
  }),
}
