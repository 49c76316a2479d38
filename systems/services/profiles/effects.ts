// What an operation does beside changing its own record.

import { derived } from 'tickworld'
import type { Value } from '../../behaviour/machine.ts'
import { binding, evaluate, holds, Missing, type Scope } from '../../behaviour/values.ts'
import { same } from '../../common/data.ts'
import { type Api, failure, type Person, personCalled, Signals } from '../kit/index.ts'
import type { Effect } from './schema.ts'
import { lookUp, type Store, type Values } from './store.ts'
import { fieldsOf, type Row, type Table } from './tables.ts'
import { spaced } from './words.ts'

/** Of services that call each other, so that a circle of them ends. */
const MAX_DEPTH = 8
/** Above zero only within a call. */
const calls = derived(() => ({ depth: 0 }))

type Changes = Pick<Effect, 'set' | 'add' | 'subtract'>

/** What refers to something missing, such as an argument that was left out, is itself left out. */
export function valuesOf(written: Readonly<Record<string, Value>> = {}, scope: Scope): Record<string, unknown> {
  const entries = Object.entries(written).map(([key, value]) => [key, evaluate(value, scope)])
  return Object.fromEntries(entries.filter(([, value]) => !(value instanceof Missing)))
}

function needed(value: Value, scope: Scope): unknown {
  const found = evaluate(value, scope)
  if (found instanceof Missing) throw failure('invalid', found.reason)
  return found
}

function shifted(held: unknown, amount: unknown, sign: number, isList: boolean, param: string): unknown {
  if (isList) {
    const [items, given] = [(held ?? []) as unknown[], [amount].flat()]
    const without = items.filter(item => !given.some(other => same(item, other)))
    return sign > 0 ? [...without, ...given] : without
  }
  if (typeof amount !== 'number') throw failure('invalid', `${param} can change only by a number`, { param })
  const sum = ((held ?? 0) as number) + sign * amount
  // Sums of money must not drift, as 0.1 + 0.2 would.
  return Number.isInteger(sum) ? sum : Number(sum.toFixed(9))
}

/** The new values of the fields that `set`, `add` and `subtract` name. */
export function changesOf(table: Table, { set, add, subtract }: Changes, before: Values, scope: Scope): Values {
  const changes = valuesOf(set, scope)
  for (const [amounts, sign] of [[add, 1] as const, [subtract, -1] as const])
    for (const [field, amount] of Object.entries(valuesOf(amounts, scope))) {
      const isList = Boolean(table.columns.get(field)?.list)
      if (amount !== null) changes[field] = shifted(changes[field] ?? before[field], amount, sign, isList, field)
    }
  return changes
}

interface Occasion {
  readonly service: string
  readonly store: Store
  /** The operation's own record. */
  readonly table: Table
  readonly row: Row
}

function targetsOf(
  { world }: Api,
  effect: Effect,
  target: Table,
  { store, table, row }: Occasion,
  scope: Scope,
): Row[] {
  if (effect.whose !== undefined) return store.referringTo(world, target, effect.whose, row)
  const key = evaluate(effect.id as Value, scope)
  if (key === null || key instanceof Missing) return []
  const found = lookUp(world, target, key, fieldsOf(table, row))
  if (found) return [found]
  throw failure('not-found', `there is no ${spaced(target.noun)} ${JSON.stringify(key)}`)
}

function notify(api: Api, { notify, subject = '', text = subject }: Effect, service: string, scope: Scope): void {
  const whom = evaluate(notify as string, scope)
  if (whom === null || whom instanceof Missing) return
  const words = { subject: String(needed(subject, scope)), text: String(needed(text, scope)) }
  for (const called of [whom].flat()) {
    // An address that is nobody's in this world is outside it, where mail has no effect.
    const person = personCalled(api.world, String((called as Partial<Person>).id ?? called))
    if (person) api.announce(Signals.notice, { person: person.id, service, ...words })
  }
}

function perform(api: Api, action: string, input: unknown): unknown {
  const state = calls(api.world)
  if (state.depth >= MAX_DEPTH)
    throw failure('conflict', `services call each other more than ${MAX_DEPTH} deep, at ${action}`)
  if (!api.platform.operations.has(action))
    throw failure('unsupported', `it needs ${action}, which this world does not have`)
  state.depth++
  try {
    return api.perform(action, input)
  } finally {
    state.depth--
  }
}

function apply(api: Api, effect: Effect, occasion: Occasion, scope: Scope): unknown {
  const { store, service } = occasion
  if (effect.notify !== undefined) return notify(api, effect, service, scope)
  if (effect.do !== undefined) return perform(api, effect.do, valuesOf(effect.input, scope))
  const target = store.table((effect.create ?? effect.update ?? effect.delete) as string)
  if (effect.create) return fieldsOf(target, store.insert(api, target, valuesOf(effect.set, scope)))
  for (const row of targetsOf(api, effect, target, occasion, scope))
    if (effect.update) store.change(api, target, row, changesOf(target, effect, fieldsOf(target, row), scope))
    else if (target.kind.find(api.world, row.id)) store.remove(api, target, row)
  return undefined
}

/** The service does them, so they reach records that the caller cannot see. It gives the scope with their names added. */
export function applyEffects(api: Api, effects: readonly Effect[], occasion: Occasion, outer: Scope): Scope {
  let scope = outer
  for (const effect of effects) {
    const result = !effect.when || holds(effect.when, scope) ? apply(api.as(api.me), effect, occasion, scope) : null
    if (effect.name !== undefined) scope = binding(scope, effect.name, result ?? null)
  }
  return scope
}
