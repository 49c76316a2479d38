import * as z from 'zod'
import { own, same } from '../../common/data.ts'
import {
  type Api,
  type Arguments,
  failure,
  operation,
  type Route,
  type Shown,
  without,
  zoneNamed,
} from '../kit/index.ts'
import { CALENDAR, calendarOf, eventOn, InCalendar, InEvent, shownOn } from './access.ts'
import { type Audience, save, tell, tellGuests, withGuest } from './changes.ts'
import { clashesOf } from './clashes.ts'
import { attendeesFrom, Draft, seriesFrom, timingFrom, ZoneName } from './drafts.ts'
import { invalid } from './errors.ts'
import {
  type Attendee,
  accessTo,
  type Calendar,
  Calendars,
  type Event,
  Events,
  NO_DETAILS,
  RESPONSES,
} from './records.ts'

const EVENT = `${CALENDAR}/events/:eventId`
const SEND = {
  sendUpdates: z.enum(['all', 'externalOnly', 'none']).default('none').describe('Which guests are sent mail about it'),
}
const Change = InEvent.extend({ ...Draft.shape, ...SEND })
/** What an event has when it is read, and so when it is sent back. */
const READ_ONLY =
  'kind etag htmlLink created updated creator organizer iCalUID sequence eventType recurringEventId originalStartTime'.split(
    ' ',
  )
const ANSWERS = {
  accepted: 'Accepted',
  declined: 'Declined',
  tentative: 'Tentatively Accepted',
  needsAction: 'Undecided',
}

/** They say only what the client can handle. */
const IDLE = ['conferenceDataVersion', 'supportsAttachments', 'alwaysIncludeEmail']
/** What guests may do here. To ask for anything else is to ask for what is not modelled. */
const GUESTS_MAY = { guestsCanModify: false, guestsCanInviteOthers: false, guestsCanSeeOtherGuests: true }

/** `sendNotifications` is the earlier name of `sendUpdates`. */
function withSendUpdates({ sendNotifications, ...given }: Arguments): Arguments {
  return /^true$/i.test(String(sendNotifications)) ? { sendUpdates: 'all', ...given } : given
}

/** Google's own reply has no `clashes`. */
function writeRoute(at: string, ...ignored: string[]): Route<Shown> {
  return {
    at,
    input(given) {
      const entries = Object.entries(without(withSendUpdates(given), [...READ_ONLY, ...IDLE, ...ignored]))
      return Object.fromEntries(entries.filter(([key, value]) => own(GUESTS_MAY, key) !== value))
    },
    reply: ({ clashes: _, ...body }) => ({ body }),
  }
}

function written(api: Api, calendar: Calendar, event: Event): Shown {
  const clashes = clashesOf(api, event)
  return { ...shownOn(api, calendar, event), ...(clashes.length > 0 && { clashes }) }
}

export function createEvent(
  api: Api,
  { id: calendar }: Calendar,
  draft: Draft,
  audience: Audience,
  id?: string,
): Event {
  if (Events.find(api.world, id))
    throw failure('conflict', 'The requested identifier already exists.', { code: 'duplicate' })
  const { start: _start, end: _end, attendees: guests, recurrence, status = 'confirmed', ...details } = draft
  const timing = timingFrom(draft)
  const made = api.create(Events, {
    ...NO_DETAILS,
    ...details,
    ...timing,
    id,
    status,
    calendar,
    creator: api.me.id,
    attendees: attendeesFrom(api, guests ?? [], { calendar, attendees: [] }),
    series: seriesFrom(recurrence, timing),
    instanceOf: null,
    sequence: 0,
    version: 0,
    created: api.now,
    updated: api.now,
  })
  const event = save(api, undefined, made)
  tellGuests(api, undefined, event, audience)
  return event
}

function revised(api: Api, before: Event, draft: Draft): Event {
  const { start: _start, end: _end, attendees: guests, recurrence = before.series?.lines, ...details } = draft
  if (before.instanceOf && recurrence?.length)
    throw invalid('An instance of a series cannot have a recurrence of its own.')
  const timing = timingFrom(draft, before)
  const attendees = guests === undefined ? before.attendees : attendeesFrom(api, guests ?? [], before)
  return { ...before, ...details, ...timing, attendees, series: seriesFrom(recurrence, timing) }
}

function answer(
  api: Api,
  calendar: Calendar,
  event: Event,
  changes: Partial<Attendee> & Pick<Attendee, 'responseStatus'>,
): Event {
  const guest = event.attendees.find(guest => guest.calendar === calendar.id)
  if (!guest) throw invalid(`${calendar.id} is not among the attendees of this event.`)
  if (guest.responseStatus !== changes.responseStatus) {
    const text = `${api.me.name}: ${changes.comment ?? ANSWERS[changes.responseStatus]}`
    tell(api, event, [event.calendar], ANSWERS[changes.responseStatus], text)
  }
  return save(api, event, withGuest(event, calendar.id, changes))
}

function isOrganiser({ world, me }: Api, event: Event): boolean {
  return (accessTo(world, Calendars.get(world, event.calendar), me) ?? 'reader') !== 'reader'
}

/** A guest may change their own answer, and nothing else. */
function changeEvent(api: Api, { calendarId, eventId, sendUpdates, ...draft }: z.output<typeof Change>): Shown {
  const calendar = calendarOf(api, calendarId, 'writer')
  const before = eventOn(api, calendar, eventId)
  const wanted = revised(api, before, draft)
  if (isOrganiser(api, before)) {
    const after = save(api, before, wanted)
    tellGuests(api, before, after, sendUpdates)
    return written(api, calendar, after)
  }
  const shared = (event: Event): Shown => Events.present(api.world, { ...event, attendees: [], reminders: null })
  const invited = new Set(before.attendees.map(({ email }) => email))
  if (!same(shared(before), shared(wanted)) || wanted.attendees.some(({ email }) => !invited.has(email)))
    throw failure('forbidden', 'Shared properties can only be changed by the organizer of the event.', {
      code: 'forbiddenForNonOrganizer',
    })
  const self = wanted.attendees.find(guest => guest.calendar === calendar.id)
  return shownOn(api, calendar, self ? answer(api, calendar, before, self) : before)
}

export const eventOperations = {
  create_event: operation({
    description:
      "Creates an event and puts it on its guests' calendars. A room that is taken declines. `clashes` in the result says who is busy with something else.",
    input: InCalendar.extend({
      ...Draft.shape,
      ...SEND,
      id: z
        .string()
        .regex(/^[a-v\d]{5,1024}$/, 'expected 5 to 1024 digits and letters from a to v')
        .optional(),
    }),
    http: writeRoute(`POST ${CALENDAR}/events`),
    handler(api, { calendarId, sendUpdates, id, ...draft }) {
      const calendar = calendarOf(api, calendarId, 'writer')
      return written(api, calendar, createEvent(api, calendar, draft, sendUpdates, id))
    },
  }),
  get_event: operation({
    description: "Gives an event, with each guest's answer.",
    input: InEvent.extend({ timeZone: ZoneName.optional() }),
    http: `GET ${EVENT}`,
    handler(api, { calendarId, eventId, timeZone }) {
      const calendar = calendarOf(api, calendarId)
      return shownOn(api, calendar, eventOn(api, calendar, eventId), zoneNamed(timeZone ?? calendar.timeZone))
    },
  }),
  patch_event: operation({
    description:
      'Changes only the given fields of an event, a series or one instance. If it moves, its guests are asked again.',
    input: Change,
    http: writeRoute(`PATCH ${EVENT}`, 'id'),
    handler: changeEvent,
  }),
  update_event: operation({
    description:
      'Replaces an event whole, clearing the fields that are left out. To change a few, use google_calendar_patch_event.',
    input: Change.required({ start: true, end: true }),
    http: writeRoute(`PUT ${EVENT}`, 'id'),
    handler: (api, input) =>
      changeEvent(api, { ...(NO_DETAILS as Draft), attendees: null, recurrence: null, status: 'confirmed', ...input }),
  }),
  respond_to_event: operation({
    description: 'Answers an invitation to an event, a series or one instance. The organiser is told.',
    input: InEvent.extend({ responseStatus: z.enum(RESPONSES), comment: z.string().max(1000).optional() }),
    handler(api, { calendarId, eventId, ...response }) {
      const calendar = calendarOf(api, calendarId, 'writer')
      return shownOn(api, calendar, answer(api, calendar, eventOn(api, calendar, eventId), response))
    },
  }),
  delete_event: operation({
    description:
      'Cancels an event, a series or one instance for everyone. If you are only a guest, it declines and leaves your calendar.',
    input: InEvent.extend(SEND),
    http: { at: `DELETE ${EVENT}`, status: 204, input: withSendUpdates },
    handler(api, { calendarId, eventId, sendUpdates }) {
      const calendar = calendarOf(api, calendarId, 'writer')
      const event = eventOn(api, calendar, eventId)
      if (event.status === 'cancelled')
        throw failure('not-found', 'Resource has been deleted', { code: 'deleted', status: 410 })
      if (isOrganiser(api, event))
        tellGuests(api, event, save(api, event, { ...event, status: 'cancelled' }), sendUpdates)
      else answer(api, calendar, event, { responseStatus: 'declined', calendar: null })
    },
  }),
}
