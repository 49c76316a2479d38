// What is on a calendar, and when. Series are worked out as they are read, and cost nothing to keep.

import type { WorldView } from 'tickworld'
import { type Api, DAY, HOUR, iso, momentAtWall, timeOfDay, type Zone, zoneNamed } from '../kit/index.ts'
import { pageOf } from '../kit/paging.ts'
import { type Event, Events, Placements, type Series, type Timing, zoneOf } from './records.ts'
import { daysOf, END_OF_TIME, stampMoment } from './recurrence.ts'

interface Span {
  readonly start: number
  readonly end: number
}

/** An event, with its moments on one calendar. */
export interface Slot extends Span {
  readonly event: Event
}

/** What ends after `from` and starts before `to`. */
export interface Window {
  readonly from: number
  readonly to: number
  /** In place of `to`, for a series that has no end. */
  readonly horizon?: number
}

/** A day on which clocks go back. */
const LONGEST_SHORT = DAY + HOUR
const BATCH = 64

export function slotOf(event: Event, zone: Zone): Slot {
  const [start, end] = [event.start, event.end].map(time => (event.allDay ? momentAtWall(time, zone) : time))
  return { event, start, end }
}

/** The zone in which a series keeps its time of day. All-day events have none, which comes to the same as UTC. */
export function clockOf({ allDay, timeZone }: Timing): Zone {
  return zoneNamed(allDay ? 'UTC' : (timeZone ?? 'UTC'))
}

/** Each instance that starts from `from` to `to`, as the series alone would have it. */
function* plainInstances(event: Event, from: number, to: number): Generator<Event> {
  const { id, allDay } = event
  const { rule, wall, last, except } = event.series as Series
  const [zone, time, latest] = [clockOf(event), timeOfDay(wall), Math.min(to, last ?? Infinity, END_OF_TIME - 1)]
  const skipped = new Set(except)
  for (const day of daysOf(rule, wall - time, from - 2 * DAY, latest + DAY)) {
    const start = day + time === wall ? event.start : momentAtWall(day + time, zone)
    if (start < from || start > latest || skipped.has(start)) continue
    const stamp = iso(start)
      .replace(/[-:]/g, '')
      .slice(0, allDay ? 8 : undefined)
    yield {
      ...event,
      id: `${id}_${stamp}`,
      start,
      end: start + event.end - event.start,
      series: null,
      instanceOf: { id, start, allDay },
    }
  }
}

/** An event, or an instance of a series whether or not it is a record yet. */
export function eventCalled(world: WorldView, id: string): Event | undefined {
  const stored = Events.find(world, id)
  if (stored) return stored
  const [seriesId, stamp = ''] = id.split('_', 2)
  const [master, start] = [Events.find(world, seriesId), stampMoment(stamp, zoneNamed('UTC'), 0)]
  const [instance] = master?.series && start !== undefined ? plainInstances(master, start, start) : []
  return instance?.id === id ? instance : undefined
}

export function isWithin({ start, end }: Span, { from, to }: Window): boolean {
  return end > from && start < to
}

/** Those of a series' instances that are not records of their own. */
export function* instancesOf(world: WorldView, event: Event, zone: Zone, window: Window): Generator<Slot> {
  const to = event.series?.last === null ? Math.min(window.to, window.horizon ?? Infinity) : window.to
  for (const instance of plainInstances(event, window.from - (event.end - event.start) - DAY, to + DAY)) {
    const slot = slotOf(instance, zone)
    if (isWithin(slot, { ...window, to }) && !Events.find(world, instance.id)) yield slot
  }
}

export function exceptionsOf(world: WorldView, { id }: Event): Event[] {
  return Events.list(world, { index: 'series', equals: id })
}

export function bySlot(a: Pick<Slot, 'start'> & { event: { id: string } }, b: typeof a): number {
  return a.start - b.start || (a.event.id < b.event.id ? -1 : Number(a.event.id > b.event.id))
}

/** Sources that are each in order, as one. */
export function* merged(sources: readonly Iterable<Slot>[]): Generator<Slot> {
  const queue: { slot: Slot; rest: Iterator<Slot> }[] = []
  // The earliest is last.
  const advance = (rest: Iterator<Slot>): void => {
    const { done, value: slot } = rest.next()
    if (done) return
    let [low, high] = [0, queue.length]
    while (low < high) {
      const middle = (low + high) >> 1
      if (bySlot(queue[middle].slot, slot) > 0) low = middle + 1
      else high = middle
    }
    queue.splice(low, 0, { slot, rest })
  }
  for (const source of sources) advance(source[Symbol.iterator]())
  for (let next = queue.pop(); next; next = queue.pop()) {
    yield next.slot
    advance(next.rest)
  }
}

function* shortSlots(
  world: WorldView,
  calendar: string,
  zone: Zone,
  window: Window,
  earliest: number,
): Generator<Slot> {
  const from = Math.max(window.from - LONGEST_SHORT, earliest)
  const range = { index: 'time', equals: [calendar, false], from, to: window.to, limit: BATCH }
  for (
    let page = pageOf(world, Placements, range);
    ;
    page = pageOf(world, Placements, { ...range, after: page.last })
  ) {
    yield* page.rows.map(({ event }) => slotOf(Events.get(world, event), zone)).filter(slot => isWithin(slot, window))
    if (!page.more) return
  }
}

/**
 * By start, with the cancelled among them. A series that is not `expanded` comes once, at its own start. What starts
 * before `earliest` may be left out, and so may a series that is not `wanted`.
 */
export function agendaOf(
  world: WorldView,
  calendar: string,
  window: Window,
  { expanded = true, earliest = -END_OF_TIME, wanted = (_: Event): boolean => true } = {},
): Iterable<Slot> {
  const zone = zoneOf(world, calendar)
  const ahead = { ...window, from: Math.max(window.from, earliest - 1) }
  const long = Placements.list(world, { index: 'time', equals: [calendar, true], from: ahead.from }).map(
    ({ event: id }) => {
      const event = Events.get(world, id)
      if (!wanted(event)) return []
      const slot = slotOf(event, zone)
      if (event.series && expanded) return instancesOf(world, event, zone, ahead)
      const occurs = event.series ? hasInstance(event, zone, window) : isWithin(slot, window)
      return occurs ? [slot] : []
    },
  )
  return merged([shortSlots(world, calendar, zone, window, earliest), ...long])
}

function hasInstance(event: Event, zone: Zone, window: Window): boolean {
  for (const instance of plainInstances(event, window.from - (event.end - event.start) - DAY, window.to + DAY))
    if (isWithin(slotOf(instance, zone), window)) return true
  return false
}

/** What takes up a calendar's time: all that is not cancelled, declined or marked as free. */
export function busySlots(world: WorldView, calendar: string, window: Window): Slot[] {
  const wanted = ({ status, transparency, attendees }: Event): boolean =>
    status !== 'cancelled' &&
    transparency !== 'transparent' &&
    !attendees.some(attendee => attendee.calendar === calendar && attendee.responseStatus === 'declined')
  return [...agendaOf(world, calendar, window, { wanted })].filter(
    ({ event, start, end }) => end > start && wanted(event),
  )
}

/** Spans in order of their start, with those that overlap or touch made one. */
export function joined(spans: readonly Span[]): Span[] {
  const all: { start: number; end: number }[] = []
  for (const { start, end } of spans) {
    const last = all.at(-1)
    if (last && start <= last.end) last.end = Math.max(last.end, end)
    else all.push({ start, end })
  }
  return all
}

export function calendarsOf({ calendar, attendees }: Event): string[] {
  return [...new Set([calendar, ...attendees.flatMap(attendee => attendee.calendar ?? [])])]
}

/** Brings an event's placements into line with its times and its guests. */
export function place(api: Api, event: Event): void {
  const { world } = api
  const old = new Map(
    Placements.list(world, { index: 'event', equals: event.id }).map(({ calendar, id }) => [calendar, id]),
  )
  for (const calendar of calendarsOf(event)) {
    const { start, end } = slotOf(event, zoneOf(world, calendar))
    const long = event.series !== null || end - start > LONGEST_SHORT
    const at = event.series ? (event.series.last ?? END_OF_TIME) + end - start + DAY : long ? end : start
    const id = old.get(calendar)
    if (id === undefined) api.create(Placements, { calendar, event: event.id, long, at })
    else api.update(Placements, id, { long, at })
    old.delete(calendar)
  }
  for (const id of old.values()) api.remove(Placements, id)
}
