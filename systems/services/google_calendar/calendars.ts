import * as z from 'zod'
import { type Api, failure, HOUSE, operation, type Person, type Shown, zoneNamed } from '../kit/index.ts'
import { CALENDAR, CalendarId, calendarOf, findCalendar, InCalendar, V3 } from './access.ts'
import { place } from './agenda.ts'
import { erase, store, withGuest } from './changes.ts'
import { ZoneName } from './drafts.ts'
import { invalid, notFound } from './errors.ts'
import { PageToken } from './listing.ts'
import {
  accessTo,
  type Calendar,
  Calendars,
  type Event,
  Events,
  Placements,
  type Subscription,
  Subscriptions,
  sharedCalendarId,
} from './records.ts'

const LIST = `${V3}/users/me/calendarList`
const Summary = z.string().trim().min(1).max(255)
export const NewCalendar = z.object({
  summary: Summary,
  description: z.string().max(8192).optional(),
  timeZone: ZoneName.optional(),
})

export function subscribe(api: Api, calendar: string, person: string): void {
  if (!Subscriptions.first(api.world, 'calendar', [calendar, person])) api.create(Subscriptions, { calendar, person })
}

/** The zone of the organisation's own calendar, in which others start. */
function homeZone({ world }: Api): string {
  return Calendars.first(world, 'owner', [HOUSE, 'primary'])?.timeZone ?? 'UTC'
}

export function createPrimary(api: Api, { id: owner, email }: Person): void {
  const id = email.toLowerCase()
  api.create(Calendars, { id, type: 'primary', owner, summary: email, description: null, timeZone: homeZone(api) })
  api.create(Subscriptions, { calendar: id, person: owner })
}

export function createCalendar(
  api: Api,
  type: 'shared' | 'room',
  { summary, description, timeZone }: z.output<typeof NewCalendar>,
): Calendar {
  const domain = `${type === 'room' ? 'resource' : 'group'}.calendar.example`
  const fields = {
    type,
    summary,
    description: description ?? null,
    timeZone: zoneNamed(timeZone ?? homeZone(api)).name,
  }
  return api.create(Calendars, (_, serial) => ({
    id: `${sharedCalendarId(serial)}@${domain}`,
    owner: type === 'room' ? HOUSE : api.me.id,
    ...fields,
  }))
}

function eventsOn({ world }: Api, { id }: Calendar): Event[] {
  return Placements.list(world, { index: 'time', equals: id }).map(({ event }) => Events.get(world, event))
}

/** Its all-day events then begin at other moments. */
export function setZone(api: Api, calendar: Calendar, name: string): void {
  api.update(Calendars, calendar.id, { timeZone: zoneNamed(name).name })
  for (const event of eventsOn(api, calendar)) if (event.allDay) place(api, event)
}

function entryOf(api: Api, calendar: Calendar): Shown {
  const { world, me } = api
  const primary = calendar.type === 'primary' && calendar.owner === me.id
  const accessRole = accessTo(world, calendar, me)
  return {
    ...api.show(Calendars, calendar),
    kind: 'calendar#calendarListEntry',
    accessRole,
    defaultReminders: [],
    ...(primary && { primary }),
  }
}

function subscriptionTo(api: Api, calendar: Calendar): number {
  const subscription = Subscriptions.first(api.world, 'calendar', [calendar.id, api.me.id])
  if (subscription) return subscription.id
  throw notFound(`calendar ${calendar.id} in your list`)
}

export const calendarOperations = {
  list_calendars: operation({
    description:
      "Lists the calendars in your list: your own, the rooms and the shared ones. A colleague's is read by their address.",
    input: z.object({ maxResults: z.int().min(1).max(250).default(100), pageToken: PageToken }),
    http: `GET ${LIST}`,
    handler(api, { maxResults: limit, pageToken }) {
      const where = ({ calendar }: Subscription): boolean => findCalendar(api, calendar) !== undefined
      const { rows, more, last } = api.page(Subscriptions, {
        index: 'person',
        equals: api.me.id,
        limit,
        after: pageToken || undefined,
        where,
      })
      const items = rows.map(({ calendar }) => entryOf(api, Calendars.get(api.world, calendar)))
      return { kind: 'calendar#calendarList', ...(more && { nextPageToken: last }), items }
    },
  }),
  get_calendar_list_entry: operation({
    description: 'Gives a calendar of your list, with your access to it.',
    input: InCalendar,
    http: `GET ${LIST}/:calendarId`,
    handler(api, { calendarId }) {
      const calendar = calendarOf(api, calendarId)
      subscriptionTo(api, calendar)
      return entryOf(api, calendar)
    },
  }),
  subscribe: operation({
    description: 'Adds a calendar that you can read to your list.',
    input: z.object({ id: CalendarId }),
    http: `POST ${LIST}`,
    handler(api, { id }) {
      const calendar = calendarOf(api, id)
      subscribe(api, calendar.id, api.me.id)
      return entryOf(api, calendar)
    },
  }),
  unsubscribe: operation({
    description: 'Takes a calendar off your list. The calendar itself stays.',
    input: z.object({ calendarId: CalendarId }),
    http: { at: `DELETE ${LIST}/:calendarId`, status: 204 },
    handler(api, { calendarId }) {
      const calendar = calendarOf(api, calendarId)
      if (calendar.type === 'primary' && calendar.owner === api.me.id)
        throw failure('forbidden', 'Cannot remove your primary calendar from your list.', {
          code: 'cannotChangeOwnPrimarySubscription',
        })
      api.remove(Subscriptions, subscriptionTo(api, calendar))
    },
  }),
  get_calendar: operation({
    description: "Gives a calendar's name and time zone.",
    input: InCalendar,
    http: `GET ${CALENDAR}`,
    handler: (api, { calendarId }) => api.show(Calendars, calendarOf(api, calendarId)),
  }),
  create_calendar: operation({
    description: 'Creates a calendar, to which your colleagues can write too.',
    input: NewCalendar,
    http: `POST ${V3}/calendars`,
    handler(api, input) {
      const calendar = createCalendar(api, 'shared', input)
      subscribe(api, calendar.id, api.me.id)
      return api.show(Calendars, calendar)
    },
  }),
  patch_calendar: operation({
    description: 'Changes the name, description or time zone of a calendar that you own.',
    input: InCalendar.extend(NewCalendar.partial().shape),
    http: { at: `PATCH ${CALENDAR}`, input: ({ kind: _kind, id: _id, ...given }) => given },
    handler(api, { calendarId, timeZone, ...changes }) {
      const calendar = calendarOf(api, calendarId, 'owner')
      if (timeZone !== undefined) setZone(api, calendar, timeZone)
      return api.show(Calendars, api.update(Calendars, calendar.id, changes))
    },
  }),
  delete_calendar: operation({
    description: 'Deletes a calendar that you made, with all its events.',
    input: z.object({ calendarId: CalendarId }),
    http: { at: `DELETE ${CALENDAR}`, status: 204 },
    handler(api, { calendarId }) {
      const calendar = calendarOf(api, calendarId, 'owner')
      const { id } = calendar
      if (calendar.type === 'primary') throw invalid('Cannot delete primary calendar.', 'cannotDeletePrimaryCalendar')
      for (const event of eventsOn(api, calendar))
        if (event.calendar === id) erase(api, event)
        else store(api, withGuest(event, id, { responseStatus: 'declined', calendar: null }))
      for (const subscription of Subscriptions.list(api.world, { index: 'calendar', equals: id }))
        api.remove(Subscriptions, subscription.id)
      api.remove(Calendars, id)
    },
  }),
}
