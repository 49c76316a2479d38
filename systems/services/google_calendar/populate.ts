// An office's week: two rooms, a stand-up, and a few meetings among the staff.

import { type Api, DAY, HOUR, HOUSE, iso, People, timeOfDay, weekdayOf } from '../kit/index.ts'

const [MOST_STAFF, STAND_UP] = [40, 8]
const ROOMS = ['Boardroom', 'Small room']
const SUBJECTS = ['One-to-one', 'Planning', 'Design review', 'Customer call', 'Interview', 'Budget review']

export function populate(api: Api): void {
  const random = api.world.stream('google_calendar')
  const staff = People.list(api.world, { index: 'kind', equals: 'staff', limit: MOST_STAFF }).filter(
    ({ id }) => id !== HOUSE,
  )
  for (const summary of ROOMS) api.perform('google_calendar_seed_calendar', { summary, room: true })
  if (staff.length < 2) return
  const monday = api.now - timeOfDay(api.now) - (weekdayOf(api.now) - 1) * DAY
  const arranged = monday - 14 * DAY
  api.as(staff[0], arranged).perform('google_calendar_seed_event', {
    summary: 'Stand-up',
    start: iso(monday - 7 * DAY + 9.5 * HOUR),
    lasts: '15m',
    repeat: 'FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR',
    attendees: staff.slice(1, STAND_UP).map(({ id }) => id),
  })
  for (const organiser of staff) {
    const guest = random.pick(staff.filter(other => other !== organiser))
    api.as(organiser, arranged).perform('google_calendar_seed_event', {
      summary: random.pick(SUBJECTS),
      start: iso(monday + random.int(0, 4) * DAY + random.int(10, 16) * HOUR),
      lasts: random.pick(['30m', '1h']),
      attendees: [guest.id, ...(random.chance(0.3) ? [random.pick(ROOMS)] : [])],
    })
  }
}
