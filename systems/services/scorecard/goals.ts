// Each form of goal, as a function from the world to how much of it is true.

import { type ConditionLanguage, derived, InputError, messageOf, unknownName, type World } from 'tickworld'
import type { Platform } from '../kit/api.ts'
import type { Shown } from '../kit/records.ts'
import type { Reading } from './book.ts'
import { Census, type Counts, type RowTest } from './census.ts'
import { freshResult } from './named.ts'
import type { Goal } from './settings.ts'

type State = Readonly<Record<string, unknown>>
type Test = (state: State, row?: Shown) => boolean
export type Gauge = (world: World) => Reading

/** What its conditions read as `state.NAME`. */
export function namesIn({ holds, where, satisfy }: Goal): string[] {
  const mentions = [holds, where, satisfy].join(' ').matchAll(/(?<![\w.'"])state\.([A-Za-z]\w*)/g)
  return [...new Set(Array.from(mentions, ([, name]) => name))]
}

function unavailable(): never {
  throw new Error('a goal reads only `row` and `state`')
}

function compile(language: ConditionLanguage | undefined, goal: Goal, key: 'holds' | 'where' | 'satisfy'): Test {
  const text = goal[key]
  if (text === undefined) return () => true
  if (!language) throw new InputError(`its ${key} is text, so services need \`conditions: cel\`, from tickworld/policy`)
  const barred = key === 'holds' ? /(?<![\w.'"])(clock|actor|row)\./ : /(?<![\w.'"])(clock|actor)\./
  const [, stray] = barred.exec(text) ?? []
  if (stray) throw new InputError(`its ${key} reads ${stray}; expected state${key === 'holds' ? '' : ' or row'}`)
  let evaluate: ReturnType<ConditionLanguage['compile']>
  try {
    evaluate = language.compile(text, { params: [], stats: [], state: namesIn(goal) })
  } catch (error) {
    throw new InputError(`its ${key}: ${messageOf(error)}`)
  }
  const facts = { params: {}, clock: unavailable, spent: unavailable, stats: unavailable }
  return (state, row) => {
    const answer = evaluate({ row } as never, { ...facts, state: name => state[name] })
    if (typeof answer === 'boolean') return answer
    throw new Error(`its ${key} gave ${answer === null ? null : typeof answer}; expected true or false`)
  }
}

function fromCode({ name }: Goal, check: NonNullable<Goal['check']>): Gauge {
  return world => {
    const answer = world.readOnly(`the goal ${name}`, check)
    if (typeof answer === 'boolean' || (answer >= 0 && answer <= 1)) return { share: Number(answer) }
    throw new InputError(`the goal ${name} gave ${answer}; expected true, false, or a share from 0 to 1`)
  }
}

function readingOf(counts: Counts, need: NonNullable<Goal['need']>): Reading {
  const { satisfies, fails, undecided, unclear } = counts
  const chosen = satisfies + fails + undecided
  // A misspelt field must not pass for the absence of harm.
  if (unclear > 0 && chosen + counts['passed over'] === 0)
    return { share: 0, problem: '`where` could be decided for no record: is a field misspelt, or does it need has()?' }
  if (undecided > 0 && undecided === chosen)
    return {
      share: 0,
      problem: '`satisfy` could be decided for no record: is a field misspelt, or does it need has()?',
    }
  if (need === 'none') return { share: Number(satisfies === 0), detail: `${satisfies} found` }
  const wanted = need === 'all' ? chosen : need
  return { share: wanted === 0 ? 0 : Math.min(1, satisfies / wanted), detail: `${satisfies} of ${wanted}` }
}

/** Throws whatever can be found wrong without a world. */
export function gaugeOf(goal: Goal, platform: Platform, language: ConditionLanguage | undefined): Gauge {
  const { check, records, need = 'all' } = goal
  if (check) return fromCode(goal, check)
  const names = namesIn(goal)
  const stateOf = (world: World): State =>
    Object.fromEntries(names.map(name => [name, freshResult(world, platform, name)]))

  if (records === undefined) {
    const holds = compile(language, goal, 'holds')
    return world => {
      const state = stateOf(world)
      try {
        return { share: Number(holds(state)) }
      } catch (error) {
        // Reading what does not exist yet is no fault of the condition's.
        return Object.values(state).includes(null) ? { share: 0 } : { share: 0, problem: messageOf(error) }
      }
    }
  }

  const kind = platform.kinds.get(records)
  if (!kind) throw unknownName('kind of record', records, [...platform.kinds.keys()])
  const tests = [compile(language, goal, 'where'), compile(language, goal, 'satisfy')]
  const census = derived(() => new Census(kind, platform.kinds))
  return world => {
    const state = stateOf(world)
    const [where, satisfy] = tests.map(
      (test): RowTest =>
        row =>
          test(state, row),
    )
    return readingOf(census(world).count(world, where, satisfy, JSON.stringify(state)), need)
  }
}
