// Every change to an event passes here, so that its placements, rooms, exceptions and guests keep up with it.

import { same } from '../../common/data.ts'
import { type Api, HOUSE, isoDate, People, Signals, zoned } from '../kit/index.ts'
import { exceptionsOf, place } from './agenda.ts'
import { roomAnswer } from './clashes.ts'
import { type Attendee, Calendars, type Event, Events, NO_DETAILS, Placements, zoneOf } from './records.ts'

export type Audience = 'all' | 'externalOnly' | 'none'

export function store(api: Api, event: Event): Event {
  const old = Events.find(api.world, event.id)
  const row = { ...event, version: (old ?? event).version + 1, updated: Math.max(event.updated, api.now) }
  const stored = old ? api.update(Events, event.id, row) : api.create(Events, row)
  place(api, stored)
  return stored
}

export function erase(api: Api, { id }: Event): void {
  for (const placement of Placements.list(api.world, { index: 'event', equals: id }))
    api.remove(Placements, placement.id)
  api.remove(Events, id)
}

export function withGuest(event: Event, calendar: string, changes: Partial<Attendee>): Event {
  return {
    ...event,
    attendees: event.attendees.map(guest => (guest.calendar === calendar ? { ...guest, ...changes } : guest)),
  }
}

/** Each room that has not answered does so. */
function askRooms(api: Api, asked: Event): Event {
  let event = asked
  for (const { calendar: room, resource, responseStatus } of asked.status === 'cancelled' ? [] : asked.attendees) {
    if (!room || !resource || responseStatus !== 'needsAction') continue
    const { accepts, except } = roomAnswer(api, event, room)
    event = withGuest(event, room, { responseStatus: accepts ? 'accepted' : 'declined' })
    for (const instance of except) store(api, withGuest(instance, room, { responseStatus: 'declined' }))
  }
  return store(api, event)
}

/** An exception follows its series in all that it had not changed. */
function followed(exception: Event, before: Event, after: Event): Event {
  const keys = [...Object.keys(NO_DETAILS), 'status'] as (keyof Event)[]
  const inherited = keys.filter(key => same(exception[key], before[key]))
  const [own, old, now] = [exception, before, after].map(
    ({ attendees }) => new Map(attendees.map(guest => [guest.email, guest])),
  )
  const attendees = [...new Set([...own.keys(), ...now.keys()])].flatMap(email => {
    const [mine, theirs] = [own.get(email), now.get(email)]
    if (old.has(email) && !theirs) return []
    return (same(mine, old.get(email)) ? theirs : mine) ?? []
  })
  const status = after.status === 'cancelled' ? { status: after.status } : {}
  return { ...exception, ...Object.fromEntries(inherited.map(key => [key, after[key]])), attendees, ...status }
}

function isMoved(before: Event, after: Event): boolean {
  const times = ({ start, end, allDay, series, timeZone }: Event): unknown[] => [
    start,
    end,
    allDay,
    series?.rule,
    series && timeZone,
  ]
  return !same(times(before), times(after))
}

/** When an event moves, all but its organiser are asked again, and its exceptions are forgotten. */
export function save(api: Api, before: Event | undefined, wanted: Event): Event {
  if (!before) return settle(api, wanted)
  const moved = isMoved(before, wanted)
  // A room gave its answer for the times that it was then to be held.
  const holding = ({ status, transparency, series }: Event): unknown[] => [
    status === 'cancelled',
    transparency,
    series?.last,
    series?.except,
  ]
  const asksRooms = !same(holding(before), holding(wanted))
  const attendees = wanted.attendees.map(guest =>
    guest.calendar !== wanted.calendar && (moved || (asksRooms && guest.resource && wanted.status !== 'cancelled'))
      ? { ...guest, responseStatus: 'needsAction' as const }
      : guest,
  )
  const after = { ...wanted, attendees, sequence: before.sequence + Number(moved) }
  for (const exception of exceptionsOf(api.world, before)) {
    const { start = 0 } = exception.instanceOf ?? {}
    const isCut = start > (after.series?.last ?? Infinity) || after.series?.except.includes(start)
    if (moved || isCut) erase(api, exception)
    else store(api, followed(exception, before, after))
  }
  return settle(api, after)
}

function settle(api: Api, event: Event): Event {
  const settled = askRooms(api, event)
  for (const exception of exceptionsOf(api.world, settled))
    if (exception.attendees.some(({ resource, responseStatus }) => resource && responseStatus === 'needsAction'))
      askRooms(api, exception)
  return settled
}

/** Writes to the owners of some calendars, each in their own time zone, but never to the one who did it. */
export function tell(
  api: Api,
  event: Event,
  calendars: readonly (string | null)[],
  what: string,
  text = event.description ?? '',
): void {
  for (const calendar of calendars.flatMap(id => Calendars.find(api.world, id) ?? [])) {
    if (calendar.type === 'room' || calendar.owner === api.me.id || calendar.owner === HOUSE) continue
    const when = event.allDay ? isoDate(event.start) : zoned(event.start, zoneOf(api.world, calendar.id))
    const subject = `${what}: ${event.summary ?? '(No title)'} @ ${when}`
    api.announce(Signals.notice, { person: calendar.owner, service: 'google_calendar', subject, text: text || subject })
  }
}

/** Guests hear that they are invited, that the event has changed, or that it is off for them. */
export function tellGuests(api: Api, before: Event | undefined, after: Event, audience: Audience): void {
  if (audience === 'none') return
  const isOutside = (id: string): boolean => People.get(api.world, Calendars.get(api.world, id).owner).kind !== 'staff'
  const [old, now] = [before, after].map(event =>
    (event && event.status !== 'cancelled' ? event.attendees : []).flatMap(({ calendar }) =>
      calendar && (audience === 'all' || isOutside(calendar)) ? calendar : [],
    ),
  )
  tell(
    api,
    after,
    now.filter(id => !old.includes(id)),
    'Invitation',
  )
  tell(
    api,
    after,
    old.filter(id => !now.includes(id)),
    'Canceled event',
  )
  const gist = ({ summary, description, location, series }: Event): unknown[] => [
    summary,
    description,
    location,
    series?.lines,
  ]
  if (before && (isMoved(before, after) || !same(gist(before), gist(after))))
    tell(
      api,
      after,
      now.filter(id => old.includes(id)),
      'Updated invitation',
    )
}
