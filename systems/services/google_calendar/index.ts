import { googleDialect } from '../google/dialect.ts'
import { type Pack, pack } from '../kit/index.ts'
import { V3 } from './access.ts'
import { calendarOperations, createPrimary } from './calendars.ts'
import { eventOperations } from './events.ts'
import { listingOperations } from './listing.ts'
import { populate } from './populate.ts'
import { Calendars, Events, Placements, Subscriptions } from './records.ts'
import { seedOperations, subscribeToCommon } from './seeding.ts'

export const googleCalendar: Pack = pack({
  name: 'google_calendar',
  description:
    'Calendars with time zones, recurring events, invitations, free and busy times, and rooms that decline a clash',
  fidelity: 'verified',
  records: [Calendars, Subscriptions, Events, Placements],
  operations: { ...listingOperations, ...eventOperations, ...calendarOperations, ...seedOperations },
  http: googleDialect([`${V3}/`]),
  enrol(api, person): void {
    createPrimary(api, person)
    subscribeToCommon(api, person)
  },
  populate,
})
