import { googleCalendar } from 'tickworld/services'
import type { Probe } from './probe.ts'

const at = (minutes: number) => ({ dateTime: new Date(Date.UTC(2024, 2, 5, 0, minutes)).toISOString() })

export const probe: Probe = {
  pack: googleCalendar,
  operations: 9,
  prepare: call => call('google_calendar_create_calendar', { summary: 'Team' }).id,
  kind: 'google_calendar.Event',
  create: (n, calendarId) => [
    'google_calendar_create_event',
    { calendarId, summary: `Event ${n}`, start: at(n * 30), end: at(n * 30 + 20) },
  ],
  idOf: ({ id }) => id,
  id: /^[a-v\d]{26}$/,
  get: (eventId, calendarId) => ['google_calendar_get_event', { calendarId, eventId }],
  absent: 'a'.repeat(26),
  list: (maxResults, pageToken, calendarId) => ['google_calendar_list_events', { calendarId, maxResults, pageToken }],
  pageOf: ({ items, nextPageToken }) => ({ ids: items.map(({ id }: { id: string }) => id), next: nextPageToken }),
  sift: ['summary', calendarId => ['google_calendar_list_events', { calendarId, q: 'Event' }]],
  path: (id, calendarId) => `/calendar/v3/calendars/${encodeURIComponent(calendarId)}/events/${id}`,
  unsupported: '/calendar/v3/colors',
  errorOf: body => body.error?.errors?.[0].reason,
}
