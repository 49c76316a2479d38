// A world's own events: each is timed or triggered, may be left to chance, and is a list of steps.

import { derived, type EventId, InputError, Refusal, secondsOf, type World, type WorldView } from 'tickworld'
import { countAs, type Happening, isLucky, isSpent, timesSoFar } from '../../animator/happening.ts'
import { timetableOf } from '../../animator/timetable.ts'
import { apiOf, platformOf } from '../kit/actions.ts'
import type { Platform } from '../kit/api.ts'
import { type Records, records } from '../kit/records.ts'
import { atPath, checkStep, eachStep, runStep, StepError } from '../kit/steps.ts'
import { createQuietly } from '../kit/writing.ts'
import { fire, Misfired } from './firing.ts'
import type { ServiceEvent } from './settings.ts'
import { type Occasion, type Trigger, triggerOf } from './triggers.ts'

/** Events that set each other off could otherwise double in each tick. */
export const MOST_WAITING = 10_000

interface Wait extends Occasion {
  readonly id: number
  readonly name: string
  /** In seconds since tick 0. */
  readonly due: number
}

export const Waits: Records<Wait> = records<Wait>('services.Wait', {
  id: serial => serial,
  indexes: { due: ({ due }) => due },
})

interface Prepared extends Omit<ServiceEvent, keyof Happening>, Happening {
  readonly path: StepError['path']
  readonly isDue?: (tick: number) => boolean
  readonly trigger?: Trigger
  readonly holds?: (row: unknown) => boolean
}

function prepare(world: WorldView, event: ServiceEvent, index: number): Prepared {
  const { name = `services.events[${index}]`, on, when, steps } = event
  const [path, platform] = [['events', index], platformOf(world) as Platform]
  const foreign = on === undefined ? (['change', 'to', 'after'] as const) : (['at', 'every', 'until'] as const)
  const stray = foreign.find(key => event[key] !== undefined)
  if (stray) throw new StepError([...path, stray], on ? 'an event has a time or `on`, not both' : 'it needs `on`')
  if ((on ?? event.at ?? event.every) === undefined) throw new StepError(path, 'expected `at`, `every` or `on`')
  eachStep(steps, [...path, 'steps'], step => checkStep(platform, step))
  return {
    ...event,
    name,
    path,
    key: `service event ${name}`,
    isDue: on === undefined ? atPath(path, () => timetableOf(event, world.clock)) : undefined,
    trigger: on === undefined ? undefined : atPath([...path, 'on'], () => triggerOf(world, platform, { ...event, on })),
    holds: when === undefined ? undefined : atPath([...path, 'when'], () => world.law.condition(name, when)),
  }
}

// What sets an event off may be an agent's doing, and no agent may end the run by what it writes or leaves out. So a
// condition or a step that the record does not fit is a misfire, where any other fault is the world's own.

function isWanted(world: World, event: Prepared, record: unknown, causes: readonly EventId[]): boolean {
  const { name, path, holds, trigger } = event
  try {
    return !holds || atPath([...path, 'when'], () => holds(record))
  } catch (error) {
    if (!trigger) throw error
    world.emit(Misfired, { name, reason: 'its `when` could not be decided' }, ...causes)
    return false
  }
}

function attempt(world: World, event: Prepared, record: unknown = null, causes: readonly EventId[] = []): void {
  const { name, path, chance, steps, trigger } = event
  if (isSpent(world, event) || !isWanted(world, event, record, causes)) return
  if (chance !== undefined && !isLucky(world, event, chance)) return
  let at = 0
  const work = (): void => {
    for (; at < steps.length; at++) runStep(apiOf(world), steps[at], { record })
  }
  const excuses = (error: unknown): boolean =>
    error instanceof Refusal ||
    (error instanceof InputError && trigger !== undefined && JSON.stringify(steps[at]).includes('$record'))
  try {
    if (fire(world, name, work, causes, excuses)) countAs(world, event, timesSoFar(world, event) + 1)
  } catch (error) {
    throw error instanceof InputError ? new StepError([...path, 'steps', at], error.message) : error
  }
}

function answer(world: World, event: Prepared, { cause, about }: Occasion): void {
  const subject = event.trigger?.subject(world, about)
  if (subject !== undefined) attempt(world, event, subject, [cause])
}

function postpone(world: World, { name, after = '0s' }: Prepared, { cause, about }: Occasion): void {
  if (Waits.count(world) >= MOST_WAITING) {
    world.emit(Misfired, { name, reason: `${MOST_WAITING} events are waiting already` }, cause)
    return
  }
  createQuietly(world, Waits, { name, due: world.time.seconds + secondsOf(after), cause, about })
}

interface Events {
  /** Checks them all, and does those that are due at tick 0. */
  begin(world: World): void
  run(world: World): void
}

export function eventsOf(all: readonly ServiceEvent[], behaviour: Platform['behaviour']): Events {
  const [timed, triggered] = [behaviour === 'dynamic', behaviour !== 'static']
  const prepared = derived(world => {
    const byName = new Map<string, Prepared>()
    for (const event of all.map((event, index) => prepare(world, event, index))) {
      if (byName.has(event.name))
        throw new StepError([...event.path, 'name'], `two events are named ${JSON.stringify(event.name)}`)
      byName.set(event.name, event)
    }
    return byName
  })

  function runTimed(world: World): void {
    for (const event of prepared(world).values()) if (timed && event.isDue?.(world.tick)) attempt(world, event)
  }

  function run(world: World): void {
    const events = prepared(world)
    // What this system does sets others off only in the next tick, so that no chain of them can hold up a tick.
    const listening = triggered ? [...events.values()].filter(event => event.trigger && !isSpent(world, event)) : []
    const heard = listening.map(({ trigger }) => trigger?.occasions(world) ?? [])
    for (const wait of Waits.list(world, { index: 'due', to: world.time.seconds })) {
      world.despawn(Waits.entityOf(world, wait.id) as number)
      const event = events.get(wait.name)
      if (event) answer(world, event, wait)
    }
    runTimed(world)
    for (const [index, event] of listening.entries())
      for (const occasion of heard[index]) (event.after === undefined ? answer : postpone)(world, event, occasion)
    for (const [index, event] of listening.entries())
      for (const occasion of event.trigger?.occasions(world).slice(heard[index].length) ?? [])
        postpone(world, event, occasion)
  }

  return { begin: runTimed, run }
}
