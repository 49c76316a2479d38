// A room turns down what clashes with a booking that it has. People may be booked twice, and the caller is told.

import type { WorldView } from 'tickworld'
import { type Api, DAY, iso } from '../kit/index.ts'
import { busySlots, calendarsOf, instancesOf, joined, type Slot, slotOf } from './agenda.ts'
import { Calendars, type Event, zoneOf } from './records.ts'

/** How far into a series each looks. Into one long event, both look as far as rooms do. */
const [ROOMS_LOOK, PEOPLE_LOOK] = [730 * DAY, 28 * DAY]
/** A room takes a series if it is free for half of it, and no more than so many instances clash. */
const MOST_CLASHES = 8
const MOST_TOLD = 20

function slotsOf(world: WorldView, event: Event, calendar: string, now: number, length: number): Slot[] {
  const [zone, from] = [zoneOf(world, calendar), Math.max(now, event.start - DAY)]
  return event.series ? [...instancesOf(world, event, zone, { from, to: from + length })] : [slotOf(event, zone)]
}

/** Those of an event's slots for which a calendar is busy with something else. */
function clashing(world: WorldView, event: Event, calendar: string, slots: readonly Slot[]): Slot[] {
  if (slots.length === 0) return []
  const [{ start: from }, last] = [slots[0], slots[slots.length - 1]]
  const others = busySlots(world, calendar, { from, to: Math.min(last.end, last.start + ROOMS_LOOK) })
  const busy = joined(others.filter(({ event: other }) => other.id !== event.id && other.instanceOf?.id !== event.id))
  let at = 0
  return slots.filter(({ start, end }) => {
    while (at < busy.length && busy[at].end <= start) at++
    return at < busy.length && busy[at].start < end
  })
}

/** Whether a room takes an event, and if it does, the instances that it still turns down. */
export function roomAnswer({ world, now }: Api, event: Event, room: string): { accepts: boolean; except: Event[] } {
  const slots = slotsOf(world, event, room, now, ROOMS_LOOK)
  const clashes = clashing(world, event, room, slots)
  const accepts = clashes.length <= Math.min(MOST_CLASHES, slots.length / 2)
  return { accepts, except: accepts ? clashes.map(slot => slot.event) : [] }
}

/** Who is busy with something else, and when, among those whose calendars the caller may see. */
export function clashesOf(api: Api, event: Event): { email: string; start: string; end: string }[] {
  const { world, now } = api
  if (event.status === 'cancelled' || event.transparency === 'transparent') return []
  const clashes = calendarsOf(event).flatMap(id => {
    const calendar = api.find(Calendars, id)
    if (!calendar || calendar.type === 'shared') return []
    const slots = clashing(world, event, id, slotsOf(world, event, id, now, PEOPLE_LOOK))
    return slots.map(({ start, end }) => ({ email: id, start: iso(start), end: iso(end) }))
  })
  return clashes.slice(0, MOST_TOLD)
}
