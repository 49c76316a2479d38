// What only the world can do, and a short way to write down a meeting.

import { Duration, secondsOf } from 'tickworld'
import * as z from 'zod'
import {
  type Api,
  DAY,
  HOUSE,
  hasOffset,
  hasTime,
  iso,
  isoDate,
  momentAtWall,
  momentOf,
  only,
  operation,
  People,
  type Person,
  personCalled,
  zoneNamed,
} from '../kit/index.ts'
import { calendarOf, shownOn } from './access.ts'
import { createCalendar, NewCalendar, setZone, subscribe } from './calendars.ts'
import { Draft, ZoneName } from './drafts.ts'
import { invalid, notFound } from './errors.ts'
import { createEvent } from './events.ts'
import { type Calendar, Calendars, NO_DETAILS, RESPONSES } from './records.ts'

const Name = z.string().min(1).max(254)

/** The rooms, and the calendars that the organisation itself has made, are in the list of each of the staff. */
export function subscribeToCommon(api: Api, { id, kind }: Person): void {
  if (kind !== 'staff') return
  for (const type of ['room', 'shared'])
    for (const calendar of Calendars.list(api.world, { index: 'owner', equals: [HOUSE, type] }))
      subscribe(api, calendar.id, id)
}

/** A person, a room or a shared calendar, by name. Any other address stands for itself. */
function addressOf({ world }: Api, called: string): string {
  const [calendar] = ['room', 'shared'].flatMap(
    type => Calendars.first(world, 'name', [type, called.toLowerCase()]) ?? [],
  )
  const address = personCalled(world, called)?.email ?? calendar?.id ?? called
  if (address.includes('@')) return address
  throw notFound(`person, room or calendar ${JSON.stringify(called)}`)
}

const Meeting = Draft.pick({
  summary: true,
  description: true,
  location: true,
  transparency: true,
  visibility: true,
}).extend({
  start: z.string().max(40).optional().describe('A date and time, or a date alone for an all-day event'),
  in: Duration.optional().describe('In place of start: how long from now'),
  lasts: Duration.optional().describe('By default 30m, or 1d'),
  timeZone: ZoneName.optional().describe("By default the calendar's"),
  calendar: Name.optional().describe("By default the organiser's own"),
  attendees: z.array(Name).max(199).default([]).describe('People and rooms, by name'),
  response: z.enum(RESPONSES).default('accepted').describe('What the people have answered'),
  repeat: z.string().max(500).optional().describe('A rule, such as FREQ=WEEKLY;BYDAY=MO'),
})

function timesOf(api: Api, calendar: Calendar, meeting: z.output<typeof Meeting>): Pick<Draft, 'start' | 'end'> {
  const { start = iso(api.now + Math.round(secondsOf(meeting.in ?? '0s'))), timeZone = calendar.timeZone } = meeting
  const [written, allDay] = [momentOf(start), !hasTime(start)]
  if (written === undefined) throw invalid(`start must be such as 2030-01-07T09:30 or 2030-01-07, and is ${start}`)
  const from = allDay || hasOffset(start) ? written : momentAtWall(written, zoneNamed(timeZone))
  const length = Math.round(secondsOf(meeting.lasts ?? (allDay ? '1d' : '30m')))
  const time = (moment: number): Draft['start'] =>
    allDay ? { date: isoDate(moment) } : { dateTime: iso(moment), timeZone }
  return { start: time(from), end: time(from + (allDay ? Math.ceil(length / DAY) * DAY : length)) }
}

export const seedOperations = {
  seed_calendar: operation({
    description: "Makes a room or a calendar of the organisation's, and puts it in the list of each of the staff.",
    backstage: true,
    input: NewCalendar.extend({ room: z.boolean().default(false) }),
    handler(api, { room, ...input }) {
      const calendar = createCalendar(api.as({ id: HOUSE }), room ? 'room' : 'shared', input)
      for (const { id } of People.list(api.world, { index: 'kind', equals: 'staff' })) subscribe(api, calendar.id, id)
      return api.show(Calendars, calendar)
    },
  }),
  set_time_zone: operation({
    description:
      "Gives some people's calendars a time zone. With nobody named, it is that of every calendar, and of all that come later.",
    backstage: true,
    input: z.object({ timeZone: ZoneName, people: z.array(Name).max(1000).optional() }),
    handler(api, { timeZone, people }) {
      const house = api.as({ id: HOUSE })
      for (const calendar of people?.map(called => calendarOf(house, addressOf(api, called))) ??
        Calendars.list(api.world))
        setZone(api, calendar, timeZone)
    },
  }),
  seed_event: operation({
    description: 'Makes a meeting that whoever does it organises, and sends no mail.',
    backstage: true,
    input: Meeting,
    handler(api, meeting) {
      const { repeat, response } = meeting
      const calendar = calendarOf(api, meeting.calendar ? addressOf(api, meeting.calendar) : 'primary', 'writer')
      const guests = meeting.attendees.map(called => ({ email: addressOf(api, called), responseStatus: response }))
      const attendees =
        guests.length > 0 && api.me.id !== HOUSE
          ? [{ email: api.me.email, responseStatus: 'accepted' as const }, ...guests]
          : guests
      const recurrence = repeat ? [repeat.startsWith('RRULE:') ? repeat : `RRULE:${repeat}`] : null
      const details = only(meeting, Object.keys(NO_DETAILS))
      const draft = { ...details, attendees, recurrence, ...timesOf(api, calendar, meeting) }
      return shownOn(api, calendar, createEvent(api, calendar, draft, 'none'))
    },
  }),
}
