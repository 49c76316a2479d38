import { calendar } from '@googleapis/calendar'
import { googleCalendar, namedResult, People } from 'tickworld/services'
import { beforeAll, describe, expect, test } from 'vitest'
import { Notes, notes } from './notes.ts'
import type { Result } from './probes/probe.ts'
import { office, type Setting, servedOffice } from './support.ts'

const [ann, bob, cy] = ['ann', 'bob', 'cy'].map(name => `${name}@acme.example`)
const setting: Setting = {
  packs: [googleCalendar, notes],
  staff: { ann: 'agent', bob: 'agent', cy: 'agent' },
  history: false,
  people: [{ name: 'Eve', email: 'eve@mail.example' }],
  seed: [{ do: 'google_calendar_seed_calendar', name: 'room', input: { summary: 'Boardroom', room: true } }],
}

/** On a day of March 2024. */
function during(day: number, from: string, to: string, timeZone = 'UTC') {
  const at = (time: string) => ({ dateTime: `2024-03-${String(day).padStart(2, '0')}T${time}:00`, timeZone })
  return { start: at(from), end: at(to) }
}
const guests = (...emails: string[]) => ({ attendees: emails.map(email => ({ email })) })
const starts = (items: Result[]) => items.map(({ start }) => start.dateTime ?? start.date)
const answers = ({ attendees }: Result) => attendees.map(({ responseStatus }: Result) => responseStatus)

async function diary() {
  const desk = await office(setting)
  const run = (operation: string, input = {}, actor = 'ann') => desk.call(`google_calendar_${operation}`, input, actor)
  const refusal = (operation: string, input = {}, actor = 'ann') =>
    desk.act(`google_calendar_${operation}`, input, actor).reason
  const agenda = (input = {}, actor = 'ann') => run('list_events', { singleEvents: true, ...input }, actor).items
  const busy = (id: string) =>
    run('query_free_busy', {
      timeMin: '2024-03-04T00:00:00Z',
      timeMax: '2024-04-01T00:00:00Z',
      items: [{ id }],
    }).calendars[id].busy.map(({ start, end }: Result) => `${start.slice(8, 16)}-${end.slice(8, 16)}`)
  return { ...desk, run, refusal, agenda, busy, room: (namedResult(desk.world, 'room') as Result).id }
}

test("Google's client books a weekly meeting across a change of clocks, with paging and its own errors", async () => {
  const review = {
    summary: 'Review',
    start: '2024-03-05T09:00',
    lasts: '1h',
    timeZone: 'America/New_York',
    attendees: ['cy', 'Boardroom'],
  }
  const { url, token, server } = await servedOffice({
    ...setting,
    seed: [...(setting.seed ?? []), { do: 'google_calendar_seed_event', as: 'bob', input: review }],
  })
  const clientOf = (token: string) =>
    calendar({ version: 'v3', rootUrl: url, headers: { Authorization: `Bearer ${token}` } })
  const [client, bobs] = [clientOf(token), clientOf(server.invite({ name: 'bob' }))]
  const failed = (call: Promise<unknown>) =>
    call.then(
      () => 'it was done',
      ({ status, response }) => `${status} ${response.data.error.errors[0].reason}`,
    )
  const calendarId = 'primary'

  const room = (await client.calendarList.list()).data.items?.find(({ summary }) => summary === 'Boardroom')
    ?.id as string
  const day = {
    timeMin: '2024-03-05T00:00:00-05:00',
    timeMax: '2024-03-06T00:00:00-05:00',
    timeZone: 'America/New_York',
  }
  const { data: free } = await client.freebusy.query({
    requestBody: { ...day, items: [{ id: bob }, { id: 'eve@mail.example' }] },
  })
  expect(free.calendars).toEqual({
    [bob]: { busy: [{ start: '2024-03-05T09:00:00-05:00', end: '2024-03-05T10:00:00-05:00' }] },
    'eve@mail.example': { busy: [], errors: [{ domain: 'global', reason: 'notFound' }] },
  })

  const requestBody = {
    summary: 'Sync',
    ...during(5, '10:00', '10:30', day.timeZone),
    ...guests(bob, room),
    recurrence: ['RRULE:FREQ=WEEKLY;COUNT=3'],
  }
  const { data: made } = await client.events.insert({ calendarId, requestBody, sendUpdates: 'all' })
  expect(answers(made)).toEqual(['needsAction', 'accepted'])
  const eventId = made.id as string
  const { data: invitation } = await bobs.events.get({ calendarId, eventId })
  const attendees = invitation.attendees?.map(guest => (guest.self ? { ...guest, responseStatus: 'accepted' } : guest))
  await bobs.events.update({ calendarId, eventId, requestBody: { ...invitation, attendees } })
  expect(await failed(bobs.events.patch({ calendarId, eventId, requestBody: { summary: 'Mine' } }))).toBe(
    '403 forbiddenForNonOrganizer',
  )

  const items: Result[] = []
  for (let pageToken: string | undefined; items.length === 0 || pageToken; ) {
    const { data } = await client.events.list({
      calendarId: bob,
      singleEvents: true,
      orderBy: 'startTime',
      maxResults: 1,
      pageToken,
    })
    items.push(...(data.items ?? []))
    pageToken = data.nextPageToken ?? undefined
  }
  expect(starts(items)).toEqual([
    '2024-03-05T14:00:00Z',
    '2024-03-05T15:00:00Z',
    '2024-03-12T14:00:00Z',
    '2024-03-19T14:00:00Z',
  ])
  expect(answers(items[3])).toEqual(['accepted', 'accepted'])

  await client.events.delete({ calendarId, eventId: items[2].id })
  expect((await client.events.instances({ calendarId, eventId })).data.items).toHaveLength(2)
  expect(await failed(client.events.delete({ calendarId, eventId: items[2].id }))).toBe('410 deleted')
  expect(await failed(client.events.get({ calendarId, eventId: 'nothing' }))).toBe('404 notFound')
  expect(await failed(client.events.insert({ calendarId: bob, requestBody }))).toBe('403 requiredAccessLevel')
  expect(await failed(client.events.insert({ calendarId, requestBody: during(5, '10:00', '09:00') }))).toBe(
    '400 timeRangeEmpty',
  )
})

describe('a series', () => {
  let desk: Awaited<ReturnType<typeof diary>>
  beforeAll(async () => {
    desk = await diary()
  })
  const series = (first: string, ...recurrence: string[]) => {
    const start = { dateTime: `${first}T09:00:00`, timeZone: 'America/New_York' }
    return { start, end: { ...start, dateTime: `${first}T10:00:00` }, recurrence }
  }

  // Those from 1997 are examples of RFC 5545.
  test.each([
    ['FREQ=DAILY;INTERVAL=10;COUNT=3', '1997-09-02 1997-09-12 1997-09-22'],
    ['FREQ=WEEKLY;UNTIL=19970912T000000Z;WKST=SU;BYDAY=TU,TH', '1997-09-02 1997-09-04 1997-09-09 1997-09-11'],
    ['FREQ=WEEKLY;INTERVAL=2;COUNT=4;BYDAY=TU,SU;WKST=MO', '1997-08-05 1997-08-10 1997-08-19 1997-08-24'],
    ['FREQ=WEEKLY;INTERVAL=2;COUNT=4;BYDAY=TU,SU;WKST=SU', '1997-08-05 1997-08-17 1997-08-19 1997-08-31'],
    ['FREQ=MONTHLY;INTERVAL=2;COUNT=4;BYDAY=1SU,-1SU', '1997-09-07 1997-09-28 1997-11-02 1997-11-30'],
    ['FREQ=MONTHLY;COUNT=3;BYMONTHDAY=-3', '1997-09-28 1997-10-29 1997-11-28'],
    ['FREQ=MONTHLY;COUNT=3;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-2', '1997-09-29 1997-10-30 1997-11-27'],
    ['FREQ=YEARLY;COUNT=3;BYDAY=20MO', '1997-05-19 1998-05-18 1999-05-17'],
    ['FREQ=MONTHLY;COUNT=3', '2024-01-31 2024-03-31 2024-05-31'],
    ['FREQ=YEARLY;COUNT=2', '2024-02-29 2028-02-29'],
    ['FREQ=YEARLY;COUNT=2;BYMONTH=11;BYDAY=4TH', '2024-11-28 2025-11-27'],
    ['FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30', '2024-01-01'],
  ])('by %s falls on %s', (rule, days) => {
    const eventId = desk.run('create_event', series(days.slice(0, 10), `RRULE:${rule}`)).id
    const { items } = desk.run('list_instances', { eventId, timeZone: 'America/New_York' })
    expect(starts(items).map(start => start.slice(0, 16))).toEqual(days.split(' ').map(day => `${day}T09:00`))
  })

  test('with no end can be read in any year, and skips its EXDATEs', () => {
    const eventId = desk.run(
      'create_event',
      series('2024-03-04', 'RRULE:FREQ=WEEKLY;INTERVAL=2', 'EXDATE;TZID=America/New_York:20240318T090000'),
    ).id
    const from = (timeMin: string) => starts(desk.run('list_instances', { eventId, timeMin, maxResults: 2 }).items)
    expect(from('2024-03-01T00:00:00Z')).toEqual(['2024-03-04T14:00:00Z', '2024-04-01T13:00:00Z'])
    const far = from('2124-01-01T00:00:00Z').map(
      start => (Date.parse(start) - Date.parse('2024-03-04T14:00:00Z')) / (14 * 86_400_000),
    )
    expect(far).toEqual([2605, 2606])
  })

  test.each([
    ['RRULE:FREQ=HOURLY', 'HOURLY is not supported'],
    ['RRULE:FREQ=DAILY;COUNT=0', 'COUNT takes whole numbers from 1 to 730'],
    ['RRULE:FREQ=WEEKLY;BYDAY=XX', 'XX is not a day'],
    ['FREQ=DAILY', 'each line starts with RRULE:'],
  ])('by %s is refused', (line, reason) => {
    expect(desk.refusal('create_event', series('2024-03-04', line))).toMatch(reason)
  })

  test('hands its changes down to an instance that was moved, and forgets that when it moves itself', async () => {
    const { run, agenda } = await diary()
    const eventId = run('create_event', {
      summary: 'Daily',
      ...during(5, '09:00', '09:15'),
      recurrence: ['RRULE:FREQ=DAILY;COUNT=3'],
    }).id
    run('patch_event', { eventId: `${eventId}_20240305T090000Z`, ...during(6, '12:00', '12:15'), location: 'Cafe' })
    run('patch_event', { eventId, summary: 'Huddle', location: 'Hall', ...guests(bob) })
    const brief = (items: Result[]) =>
      items.map(({ start, summary, location }) => `${start.dateTime.slice(8, 16)} ${summary} ${location}`)
    expect(brief(agenda({}, 'bob'))).toEqual(['06T09:00 Huddle Hall', '06T12:00 Huddle Cafe', '07T09:00 Huddle Hall'])
    expect(agenda({ singleEvents: false }).map(({ recurringEventId }: Result) => recurringEventId)).toEqual([
      undefined,
      eventId,
    ])
    run('patch_event', { eventId, ...during(5, '08:00', '08:15') })
    expect(brief(agenda())).toEqual(['05T08:00 Huddle Hall', '06T08:00 Huddle Hall', '07T08:00 Huddle Hall'])
    run('delete_event', { eventId })
    expect(agenda({}, 'bob')).toEqual([])
  })
})

test('a room declines a clash, and is asked again when the event moves; a person is booked twice, and it shows', async () => {
  const { run, busy, room } = await diary()
  run('create_event', { ...during(5, '09:00', '10:00'), ...guests(room, cy) }, 'bob')
  const second = run('create_event', { ...during(5, '09:30', '10:30'), ...guests(room, cy) })
  expect(answers(second)).toEqual(['declined', 'needsAction'])
  expect(second.clashes.map(({ email }: Result) => email)).toEqual([room, cy])
  expect([busy(room), busy(cy)]).toEqual([['05T09:00-05T10:00'], ['05T09:00-05T10:30']])
  run('respond_to_event', { eventId: second.id, responseStatus: 'declined' }, 'cy')
  expect(busy(cy)).toEqual(['05T09:00-05T10:00'])
  const moved = run('patch_event', { eventId: second.id, ...during(5, '10:00', '11:00') })
  expect([answers(moved), moved.sequence, moved.clashes]).toEqual([['accepted', 'needsAction'], 1, undefined])
})

test('a room takes a series but for the days on which it is booked, unless those are most', async () => {
  const { run, agenda, room } = await diary()
  run('create_event', { ...during(6, '09:00', '10:00'), ...guests(room) }, 'bob')
  const daily = { ...during(5, '09:00', '09:15'), ...guests(room), recurrence: ['RRULE:FREQ=DAILY;COUNT=3'] }
  run('create_event', daily)
  expect(agenda().flatMap(answers)).toEqual(['accepted', 'declined', 'accepted'])
  expect(answers(run('create_event', daily, 'cy'))).toEqual(['declined'])
})

test("an all-day event covers each calendar's own day, and a free one takes no time", async () => {
  const { run, busy, agenda } = await diary()
  run('create_event', { start: { date: '2024-03-10' }, end: { date: '2024-03-11' }, ...guests(bob) })
  run('create_event', { start: { date: '2024-03-12' }, end: { date: '2024-03-20' }, transparency: 'transparent' })
  run('patch_calendar', { timeZone: 'America/Los_Angeles' }, 'bob')
  expect([busy(ann), busy(bob)]).toEqual([['10T00:00-11T00:00'], ['10T08:00-11T07:00']])
  expect(starts(agenda({ timeMin: '2024-03-11T06:00:00Z' }, 'bob'))).toEqual(['2024-03-10'])
  expect(starts(agenda({ timeMin: '2024-03-15T00:00:00Z', timeMax: '2024-03-16T00:00:00Z' }))).toEqual(['2024-03-12'])
})

test('a time needs a zone that is known', async () => {
  const { refusal } = await diary()
  expect(refusal('create_event', during(5, '09:00', '10:00', 'Mars/Olympus'))).toMatch(
    'Invalid time zone "Mars/Olympus"',
  )
  expect(refusal('create_event', during(5, '09:00', '10:00', ''))).toMatch(
    'Missing time zone definition for start time',
  )
  expect(refusal('create_event', { ...during(5, '09:00', '10:00'), end: { date: '2024-03-06' } })).toMatch(
    'both be date or both be dateTime',
  )
})

test('a colleague sees only when a private event is, and cannot search it', async () => {
  const { run, agenda } = await diary()
  run('create_event', { summary: 'Interview', visibility: 'private', ...during(5, '09:00', '10:00'), ...guests(bob) })
  const [seen] = agenda({ calendarId: ann }, 'cy')
  expect([seen.start.dateTime, seen.summary, seen.attendees]).toEqual(['2024-03-05T09:00:00Z', undefined, undefined])
  expect(['bob', 'cy'].map(actor => agenda({ calendarId: ann, q: 'interview' }, actor).length)).toEqual([1, 0])
})

test('guests and organisers are written to in their own zones, and a guest who deletes an event declines it', async () => {
  const { run, agenda, world } = await diary()
  run('patch_calendar', { timeZone: 'Asia/Kolkata' }, 'bob')
  const eventId = run('create_event', {
    summary: 'Demo',
    ...during(5, '09:00', '10:00'),
    ...guests(bob, 'eve@mail.example'),
    sendUpdates: 'all',
  }).id
  run('delete_event', { eventId }, 'bob')
  expect([agenda({}, 'bob'), answers(run('get_event', { eventId }))]).toEqual([[], ['declined', 'needsAction']])
  run('delete_event', { eventId, sendUpdates: 'externalOnly' })
  expect(Notes.list(world).map(({ author, text }) => `${People.get(world, author).handle}: ${text}`)).toEqual([
    'bob: Invitation: Demo @ 2024-03-05T14:30:00+05:30',
    'eve: Invitation: Demo @ 2024-03-05T09:00:00Z',
    'ann: bob: Declined',
    'eve: Canceled event: Demo @ 2024-03-05T09:00:00Z',
  ])
})

test('a shared calendar is written by colleagues, and goes with its events', async () => {
  const { run, refusal, agenda } = await diary()
  const calendarId = run('create_calendar', { summary: 'On call' }).id
  expect(run('subscribe', { id: calendarId }, 'bob').accessRole).toBe('writer')
  run('create_event', { calendarId, ...during(5, '09:00', '10:00'), ...guests(cy) }, 'bob')
  expect(agenda({}, 'cy')).toMatchObject([{ organizer: { displayName: 'On call' }, creator: { email: bob } }])
  expect(refusal('delete_calendar', { calendarId }, 'bob')).toMatch('owner access')
  run('delete_calendar', { calendarId })
  expect(agenda({}, 'cy')).toEqual([])
  expect(run('list_calendars', {}, 'bob').items.map(({ summary }: Result) => summary)).toEqual([bob, 'Boardroom'])
})

test('a world is given rooms and a stand-up on each working day', async () => {
  const { call } = await office({ packs: [googleCalendar], population: { staff: 3 } })
  const week = { timeMin: '2024-03-04T00:00:00Z', timeMax: '2024-03-11T00:00:00Z', singleEvents: true, q: 'stand-up' }
  expect(call('google_calendar_list_events', week).items).toHaveLength(5)
  expect(call('google_calendar_list_calendars').items).toHaveLength(3)
})

test('a series ends with the year 2199, and its instances last a year at most', async () => {
  const { run, refusal, agenda } = await diary()
  const { start, end } = during(5, '10:00', '11:00')
  const endless = { start, end: { ...end, dateTime: '2190-03-05T11:00:00' }, recurrence: ['RRULE:FREQ=DAILY'] }
  expect(refusal('create_event', endless)).toMatch('at most 366 days')
  run('create_event', { start, end, recurrence: ['RRULE:FREQ=YEARLY;UNTIL=99990101'] })
  const last = agenda({ timeMin: '2199-01-01T00:00:00Z', timeMax: '9999-01-01T00:00:00Z' })
  expect(starts(last)).toEqual(['2199-03-05T10:00:00Z'])
})

test('a search finds a renamed instance of a series that it does not find', async () => {
  const { run, agenda } = await diary()
  const { id } = run('create_event', {
    summary: 'Sync',
    ...during(5, '10:00', '11:00'),
    recurrence: ['RRULE:FREQ=DAILY'],
  })
  run('patch_event', { eventId: `${id}_20240307T100000Z`, summary: 'Retro' })
  expect(starts(agenda({ q: 'retro', timeMax: '2199-01-01T00:00:00Z' }))).toEqual(['2024-03-07T10:00:00Z'])
})

test('over HTTP, settings that ask for nothing more are taken, and the others are refused', async () => {
  const { url, token, world } = await servedOffice(setting)
  const { events } = calendar({ version: 'v3', rootUrl: url, headers: { Authorization: `Bearer ${token}` } })
  const insert = (guestsCanModify: boolean) =>
    events.insert({
      calendarId: 'primary',
      sendNotifications: true,
      conferenceDataVersion: 1,
      requestBody: { ...during(5, '10:00', '11:00'), ...guests(bob), guestsCanModify },
    })
  await insert(false)
  expect(Notes.list(world)).toHaveLength(1)
  await expect(insert(true)).rejects.toThrow('guestsCanModify')
})
