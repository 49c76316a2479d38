// `events`: what happens at set times.

import { countAs, type Happening, happen, isLucky, isSpent, timesSoFar } from '../../../systems/animator/happening.ts'
import { TimingError, timetableOf } from '../../../systems/animator/timetable.ts'
import { createClock } from '../../sim/clock.ts'
import { type Action, type Actor, type System, system, unknownName, type World } from '../../sim/index.ts'
import type { Bound } from './actions.ts'
import type { Context } from './context.ts'
import { audienceOf, type Effect, effectsOf } from './effects.ts'
import { type Formula, NOBODY, type Params, type Setting } from './expressions.ts'
import { examine, type Path } from './issues.ts'
import type { EventEntry } from './schema.ts'
import { RuleFailure } from './source.ts'

type Run = (world: World, params: Params) => void

interface Schedule {
  /** What is due at tick 0 ends the set-up. */
  readonly begin: Run
  readonly systems: Bound<System[]>
}

function acting(
  { action: name, input = {} }: NonNullable<EventEntry['act']>,
  actions: readonly Action[],
  path: Path,
  context: Context,
): Effect {
  const { source, expressions } = context
  const action = actions.find(other => other.name === name)
  if (!action)
    return source.refuse(
      [...path, 'action'],
      unknownName(
        'action',
        name,
        actions.map(other => other.name),
      ).message,
    )
  const checked = examine(action.input, input)
  // What a reference gives is known only when the event happens.
  const isKnown = (key: string | number | undefined): boolean =>
    !JSON.stringify(key === undefined ? input : (input[key] ?? null)).includes('"$')
  const fault = 'faults' in checked ? checked.faults.find(({ path, stray }) => stray || isKnown(path[0])) : undefined
  if (fault) source.refuse([...path, 'input', ...fault.path], fault.problem)
  const inputOf = expressions.data(input, { subject: 'actor' }, [...path, 'input'])
  return occasion => occasion.world.law.act(occasion.actor as Actor, name, inputOf(occasion))
}

function oddsOf(chance: number | string, setting: Setting, path: Path, { expressions }: Context): Formula<number> {
  const formula = expressions.value(chance, 'a number', setting, path)
  return occasion => {
    const odds = formula(occasion)
    if (odds >= 0 && odds <= 1) return odds
    throw new RuleFailure(path, `it gave ${odds}; expected a probability from 0 to 1`)
  }
}

function timesOf(entry: EventEntry, path: Path, { file: { clock = {} }, source }: Context): (tick: number) => boolean {
  try {
    return timetableOf(entry, { secondsPerTick: 1, ...clock, start: createClock(clock)(0).text })
  } catch (error) {
    if (error instanceof TimingError) source.refuse([...path, ...error.keys], error.message)
    throw error
  }
}

function eventOf(entry: EventEntry, name: string, actions: readonly Action[], path: Path, context: Context): Run {
  const { source, expressions } = context
  const { when = true, chance, times, act } = entry
  const setting: Setting = entry.for === undefined ? NOBODY : { subject: 'actor' }
  if (act && entry.for === undefined) source.refuse([...path, 'act'], 'the event needs `for`, to say who acts')
  const isDue = timesOf(entry, path, context)
  const audience =
    entry.for === undefined ? () => [undefined] : audienceOf(entry.for, NOBODY, [...path, 'for'], context)
  const holds = expressions.value(when, 'true or false', setting, [...path, 'when'])
  const odds = chance === undefined ? undefined : oddsOf(chance, setting, [...path, 'chance'], context)
  const effects = [
    ...effectsOf(entry, setting, path, context),
    ...(act ? [acting(act, actions, [...path, 'act'], context)] : []),
  ]
  const happening: Happening = { name, key: `event ${name}`, times }

  return (world, params) => {
    if (!isDue(world.tick) || isSpent(world, happening)) return
    const before = timesSoFar(world, happening)
    for (const actor of audience({ world, params })) {
      const occasion = { world, params, actor }
      if (!holds(occasion) || (odds && !isLucky(world, happening, odds(occasion)))) continue
      countAs(world, happening, before + 1)
      happen(world, { name, actor: actor?.name }, () => {
        for (const effect of effects) effect(occasion)
      })
    }
  }
}

export function scheduleOf(context: Context, actions: readonly Action[]): Schedule {
  const names = new Set<string>()
  const events = (context.file.events ?? []).map((entry, index) => {
    const { name = `events[${index}]` } = entry
    if (names.has(name))
      context.source.refuse(['events', index, 'name'], `two events are named ${JSON.stringify(name)}`)
    names.add(name)
    return eventOf(entry, name, actions, ['events', index], context)
  })
  const begin: Run = (world, params) => {
    for (const [index, run] of events.entries()) context.source.at(['events', index], () => run(world, params))
  }
  return { begin, systems: params => (events.length > 0 ? [system('events', world => begin(world, params))] : []) }
}
