// `animator.scheduled_events`: actions that the world takes at set times.

import * as z from 'zod'
import { verbatim } from '../../../systems/behaviour/values.ts'
import type { ServiceEvent } from '../../../systems/services/animator/settings.ts'
import type { PersonSettings } from '../../../systems/services/kit/people.ts'
import type { Step } from '../../../systems/services/kit/steps.ts'
import { callablesOf } from '../../../systems/services/teams/rights.ts'
import { actionsCalled } from '../../../systems/services/teams/volnix-names.ts'
import { Duration, secondsOf } from '../../sim/law/policies.ts'
import { quote } from '../problems.ts'
import { examine, type Path } from '../world-file/issues.ts'
import { SERVICE_HEADING } from '../world-file/serving.ts'
import type { Reading } from './reading.ts'
import type { Scheduled } from './schema.ts'
import type { Services } from './services.ts'

/** Why an event has no counterpart. */
class Unfit extends Error {
  constructor(
    readonly path: Path,
    reason: string,
  ) {
    super(reason)
  }
}

/** Volnix counts a bare number in seconds. */
function ticksIn(time: string | number, key: keyof Scheduled): number {
  const text = String(time).trim()
  const duration = Duration.safeParse(/^[\d.]+$/.test(text) ? `${text}s` : text)
  if (!duration.success) throw new Unfit([key], `${quote(time)} is no time from the start, such as 90s or 2h`)
  return Math.max(1, Math.ceil(secondsOf(duration.data) / SERVICE_HEADING.clock.secondsPerTick))
}

function timingOf({ interval, trigger, at_time }: Scheduled): Pick<ServiceEvent, 'at' | 'every'> {
  if (interval !== undefined) return { every: ticksIn(interval, 'interval') }
  if (trigger !== undefined) throw new Unfit(['trigger'], "its condition reads Volnix's own state")
  if (at_time !== undefined) return { at: ticksIn(at_time, 'at_time') }
  throw new Unfit([], 'it has neither `interval` nor `at_time`')
}

/** Volnix's own arguments, where they are not the vendor's. */
const RENAMED: Readonly<Record<string, string>> = { channel_id: 'channel', description: 'comment' }

function stepOf({ service_id, action, input_data = {} }: Scheduled, services: Services): Step {
  const packs = services.packs.filter(({ name }) => service_id === undefined || name === services.nameFor(service_id))
  const meant = actionsCalled(packs, action)
  const found = callablesOf(packs).find(({ name }) => name === meant[0])
  if (!found || meant.length > 1)
    throw new Unfit(['action'], `${quote(action)} is not one operation of this world's built-in services`)
  const { shape } = found.input
  const isRenamed = (key: string): boolean =>
    !Object.hasOwn(shape, key) && Object.hasOwn(RENAMED, key) && Object.hasOwn(shape, RENAMED[key])
  const given = Object.entries(input_data).map(([key, value]) => [isRenamed(key) ? RENAMED[key] : key, value])
  const input = Object.fromEntries(given)
  const checked = examine(z.strictObject(shape), input)
  if ('faults' in checked) {
    const [{ path, problem }] = checked.faults
    throw new Unfit(['input_data', ...path], `it does not fit ${found.name}: ${problem}`)
  }
  // Volnix's model makes the channels that a world speaks of. Here the first post does.
  const isPost = found.name === 'slack_post_message' && given.length === 2 && 'text' in input
  return { do: isPost ? 'slack_seed_message' : found.name, input: verbatim(input) as Step['input'] }
}

export function scheduleOf(
  reading: Reading,
  services: Services,
  cast: {
    readonly actors: readonly { name: string; count?: unknown }[]
    readonly customers: readonly PersonSettings[]
  },
): ServiceEvent[] {
  const { animator, behavior = 'dynamic' } = reading.world
  const doer = (id: string | undefined): string | undefined =>
    cast.actors.find(({ name, count }) => name === id && count === undefined)?.name ??
    cast.customers.find(({ title }) => title === id)?.name
  const events: ServiceEvent[] = []
  for (const [index, event] of (animator?.scheduled_events ?? []).entries()) {
    const path = ['animator', 'scheduled_events', index]
    try {
      const steps = [{ ...stepOf(event, services), as: doer(event.actor_id) }]
      const translated = { name: event.name ?? event.action, ...timingOf(event), steps }
      reading.came(['services', 'events', events.length], path)
      events.push(translated)
    } catch (error) {
      if (!(error instanceof Unfit)) throw error
      reading.remark([...path, ...error.path], `the event is left out, since ${error.message}`)
    }
  }
  if (events.length > 0 && behavior === 'reactive')
    reading.remark(['animator', 'scheduled_events'], 'these happen only with --behavior dynamic')
  return events
}
