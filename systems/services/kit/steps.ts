// A world is seeded, and later stirred, by its services' own operations, written down as data.

import { Duration, InputError, messageOf, secondsOf, unknownName, type WorldView } from 'tickworld'
import * as z from 'zod'
import { TimingError } from '../../animator/timetable.ts'
import type { Value } from '../../behaviour/machine.ts'
import { MachineError } from '../../behaviour/machine-error.ts'
import { evaluate, Missing, type Scope } from '../../behaviour/values.ts'
import type { Api, Platform } from './api.ts'
import { isoDate } from './dates.ts'
import { HOUSE, People, type Person, personCalled } from './people.ts'
import { type Records, records } from './records.ts'
import { iso } from './time.ts'

const MAX_TIMES = 1_000_000
/** What a reference can start with, beside the name of an earlier result. */
const ROOTS = ['me', 'n', 'now', 'today', 'people', 'organisation', 'record']

export const Step = z.strictObject({
  do: z.string().describe("An operation, by its action's name"),
  input: z.record(z.string(), z.unknown()).optional().describe('It may hold references, such as $me.name or $NAME.id'),
  as: z
    .string()
    .optional()
    .describe('A person, an actor, or any customer, staff or public. By default the organisation'),
  ago: Duration.optional().describe('How long before now it happened'),
  name: z
    .string()
    .regex(/^[A-Za-z]\w*$/, 'expected a letter, then letters, digits or "_"')
    .refine(name => !ROOTS.includes(name), `these names are taken: ${ROOTS.join(', ')}`)
    .optional()
    .describe('Keeps the result, which later steps and goals read by this name'),
  times: z.int().min(0).max(MAX_TIMES).optional().describe('Repeats it, with $n counting from 1'),
})
export type Step = z.output<typeof Step>

export const Named: Records<{ readonly id: string; readonly value: unknown }> = records('services.Named')

export function namedResult(world: WorldView, name: string): unknown {
  return Named.find(world, name)?.value
}

export function keepResult(api: Api, name: string, value: unknown): void {
  if (Named.find(api.world, name)) api.update(Named, name, { value })
  else api.create(Named, { id: name, value })
}

/** What can be told without running it. */
export function checkStep({ operations }: Platform, step: Step): void {
  const operation = operations.get(step.do)
  if (!operation) throw unknownName('operation', step.do, [...operations.keys()])
  const { shape, def } = operation.input
  const stray = Object.keys(step.input ?? {}).find(key => !Object.hasOwn(shape, key))
  if (stray !== undefined && def.catchall?._zod.def.type === 'never')
    throw unknownName(`argument of ${step.do}:`, stray, Object.keys(shape))
}

/** The references of a step. `bound` adds to them. */
export function scopeOf(api: Api, bound: Readonly<Record<string, unknown>> = {}): Scope {
  const { world, now, organisation } = api
  const byHandle = (_: object, handle: string | symbol): PropertyDescriptor | undefined => {
    const value = personCalled(world, String(handle))
    return value && { value, configurable: true }
  }
  const people = new Proxy({}, { getOwnPropertyDescriptor: byHandle, get: (_, key) => byHandle(_, key)?.value })
  const roots: Record<string, unknown> = {
    me: api.me,
    now: iso(now),
    today: isoDate(now),
    organisation,
    people,
  }
  return {
    read: root =>
      Object.hasOwn(bound, root) ? bound[root] : Object.hasOwn(roots, root) ? roots[root] : namedResult(world, root),
    random: () => world.random.next(),
  }
}

export function resolved(value: unknown, scope: Scope): unknown {
  const found = evaluate(value as Value, scope)
  if (found instanceof Missing) throw new InputError(found.reason)
  return found
}

function doer({ world }: Api, called: string): Person {
  const [, kind] = /^any (customer|staff|public)$/.exec(called) ?? []
  const person = kind ? anyone(world, kind) : personCalled(world, called)
  if (person) return person
  throw new InputError(kind ? `the world has no ${kind}` : `there is no person or actor ${JSON.stringify(called)}`)
}

/** Never an actor of the staff, whose words are its own. The cost does not grow with the number of people. */
export function anyone(world: Api['world'], kind: string): Person | undefined {
  const start = world.random.int(1, People.count(world))
  for (const range of [{ from: start }, { to: start }])
    for (const limit of [16, undefined]) {
      const found = People.list(world, { index: 'kind', equals: kind, ...range, limit })
      const person = found.find(({ id, actor }) => id !== HOUSE && (kind !== 'staff' || actor === null))
      if (person) return person
    }
  return undefined
}

export function runStep(api: Api, step: Step, bound: Readonly<Record<string, unknown>> = {}): void {
  const { input = {}, as, ago, name, times = 1 } = step
  for (let n = 1; n <= times; n++) {
    const person = as === undefined ? api.me : doer(api, String(resolved(as, scopeOf(api, { ...bound, n }))))
    const acting = api.as(person, api.now - (ago === undefined ? 0 : Math.round(secondsOf(ago))))
    const result = acting.perform(step.do, resolved(input, scopeOf(acting, { ...bound, n })))
    if (name !== undefined) keepResult(api, name, result ?? null)
  }
}

/** A fault in the settings of services. A world file turns `path` into a line. */
export class StepError extends InputError {
  constructor(
    readonly path: readonly (string | number)[],
    readonly fault: string,
  ) {
    super(
      `${path
        .map(key => (typeof key === 'number' ? `[${key}]` : `.${key}`))
        .join('')
        .slice(1)}: ${fault}`,
    )
  }
}

/** Puts `path` in front of any complaint's own. */
export function atPath<Result>(path: StepError['path'], work: () => Result): Result {
  try {
    return work()
  } catch (error) {
    if (error instanceof StepError || error instanceof MachineError)
      throw new StepError([...path, ...error.path], error.fault)
    throw new StepError(error instanceof TimingError ? [...path, ...error.keys] : path, messageOf(error))
  }
}

export function eachStep<Item>(
  items: readonly Item[],
  path: StepError['path'],
  work: (item: Item, index: number) => void,
): void {
  for (const [index, item] of items.entries()) atPath([...path, index], () => work(item, index))
}
