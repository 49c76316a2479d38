// What can be found wrong in an operation without calling it. Each fault has the path of its key.

import { checkGuard, checkValue, isConstant, type Names } from '../../behaviour/check-values.ts'
import type { Value } from '../../behaviour/machine.ts'
import { checkKnown, MachineError, type Path } from '../../behaviour/machine-error.ts'
import { COMMON, type Column, faultIn, isNumber } from './fields.ts'
import { PAGE_NAMES } from './listing.ts'
import { kindIn, type Plan } from './plans.ts'
import type { Effect, Verb } from './schema.ts'
import { checkFields, namesOf, type Table, type Tables } from './tables.ts'

const CHANGES = 'fields required ignore set add subtract effects body'
/** The keys that only some operations can have. */
const OF_VERB: Readonly<Record<Verb, string>> = {
  create: 'fields required ignore set effects body',
  get: 'from ignore',
  list: 'filters required paging order ignore',
  update: `${CHANGES} from replace upsert`,
  delete: 'from ignore effects body',
  transition: `${CHANGES} from to`,
}
const OF_EFFECT = {
  create: 'set name',
  update: 'id whose set add subtract',
  delete: 'id whose',
  notify: 'subject text',
  do: 'input name',
} as const

function checkApplies(written: object, kind: string, keys: Readonly<Record<string, string>>, path: Path): void {
  const particular = Object.values(keys).join(' ').split(' ')
  for (const [key, value] of Object.entries(written))
    if (value !== undefined && particular.includes(key) && !keys[kind].split(' ').includes(key))
      throw new MachineError([...path, key], `it does not go with \`${kind}\``)
}

function checkChanges({ columns }: Table, written: Effect, names: Names, path: Path): void {
  for (const key of ['set', 'add', 'subtract'] as const)
    for (const [field, value] of Object.entries(written[key] ?? {})) {
      const at = [...path, key, field]
      checkKnown(at, 'field', field, [...columns.keys()])
      checkValue(value, names, at)
      const column = columns.get(field) as Column
      if (key !== 'set' && !column.list && !isNumber(column))
        throw new MachineError(at, 'it is neither a number nor a list')
      const fault = key === 'set' && value !== null && isConstant(value) && faultIn(column, value)
      if (fault) throw new MachineError(at, fault)
    }
}

/** A record that could never be made is better found now than at each call. */
export function checkComplete({ name, columns, idField }: Table, given: readonly string[], path: Path): void {
  for (const [field, { required, nullable, default: initial, stamp }] of columns)
    if (required && !nullable && initial === undefined && !stamp && field !== idField && !given.includes(field))
      throw new MachineError(path, `${name} requires ${field}, and nothing here gives it`)
}

function checkEffect(effect: Effect, owner: Table, tables: Tables, names: Names, path: Path): void {
  const kind = kindIn(effect, Object.keys(OF_EFFECT) as (keyof typeof OF_EFFECT)[], path)
  checkApplies(effect, kind, OF_EFFECT, path)
  if (effect.when) checkGuard(effect.when, names, [...path, 'when'])
  for (const key of ['id', 'notify', 'subject', 'text', 'input'] as const)
    if (effect[key] !== undefined) checkValue(effect[key], names, [...path, key])
  if (kind === 'notify' && effect.subject === undefined) throw new MachineError(path, 'a notice needs a subject')
  if (kind === 'notify' || kind === 'do') return
  checkKnown([...path, kind], 'entity', effect[kind] as string, [...tables.keys()])
  const target = tables.get(effect[kind] as string) as Table
  checkChanges(target, effect, names, path)
  if (kind === 'create') checkComplete(target, Object.keys(effect.set ?? {}), path)
  else if (kindIn(effect, ['id', 'whose'], path) === 'whose') {
    const referring = [...target.columns].flatMap(([field, column]) => (column.target === owner.name ? field : []))
    checkKnown(
      [...path, 'whose'],
      `field of ${target.name} that refers to ${owner.name}:`,
      effect.whose as string,
      referring,
    )
  }
}

function checkStates({ verb, table, to, from, path }: Plan): void {
  if (verb === 'transition' && to === undefined) throw new MachineError(path, 'a transition needs `to`')
  const { name, states } = table
  for (const [key, named] of Object.entries({ to, from }))
    for (const state of [named ?? []].flat()) {
      if (!states) throw new MachineError([...path, key], `${name} has no states`)
      checkKnown([...path, key], 'state', state, Object.keys(states.moves))
      if (key === 'to' && !(from ?? Object.keys(states.moves)).some(start => states.moves[start]?.includes(state)))
        throw new MachineError(
          [...path, key],
          `no move of ${name} leads to ${state}${from ? ` from ${from.join(' or ')}` : ''}`,
        )
    }
}

function linkedNames({ columns }: Table, tables: Tables): Names {
  const entries = [...columns].flatMap(([field, { target, type, list }]): [string, Names | null][] =>
    target ? [[field, namesOf(tables.get(target) as Table)]] : type === 'person' && !list ? [[field, null]] : [],
  )
  return Object.fromEntries(entries)
}

/** What its arguments are made from. */
export function checkShape(plan: Plan): void {
  const { verb, table, path, fields, set = {} } = plan
  checkApplies({ ...plan, fields: fields.length > 0 ? fields : undefined }, verb, OF_VERB, path)
  for (const key of ['fields', 'required', 'filters'] as const) checkFields(table.columns, plan[key], [...path, key])
  for (const field of Object.keys(plan.names ?? {}))
    checkKnown([...path, 'names', field], 'field', field, [...table.columns.keys()])
  checkStates(plan)
  if (verb === 'create') checkComplete(table, [...table.within, ...fields, ...Object.keys(set)], path)
}

/** Its references, which may name any of `parameters` under `$input`. */
export function checkRules(plan: Plan, parameters: readonly string[], tables: Tables): void {
  const { verb, table, path, effects = [] } = plan
  const record = namesOf(table)
  const priced = {
    input: Object.fromEntries(parameters.map(name => [name, null])),
    record,
    linked: linkedNames(table, tables),
  }
  if (plan.dollars !== undefined && plan.cents !== undefined)
    throw new MachineError([...path, 'cents'], 'expected dollars or cents, not both')
  for (const key of ['dollars', 'cents'] as const) checkValue(plan[key] ?? 0, priced, [...path, key])
  const names: Record<string, Names | null> = { ...COMMON, ...priced, before: record }
  for (const [at, guard] of (plan.require ?? []).entries()) {
    checkGuard(guard.that, names, [...path, 'require', at, 'that'])
    checkValue(guard.else, names, [...path, 'require', at, 'else'])
  }
  checkChanges(table, plan as Effect, names, path)
  for (const [at, effect] of effects.entries()) {
    checkEffect(effect, table, tables, names, [...path, 'effects', at])
    if (effect.name === undefined) continue
    if (Object.hasOwn(names, effect.name))
      throw new MachineError([...path, 'effects', at, 'name'], `$${effect.name} is taken`)
    names[effect.name] = effect.create ? namesOf(tables.get(effect.create) as Table) : null
  }
  checkValue((plan.reply ?? null) as Value, verb === 'list' ? { ...names, ...PAGE_NAMES } : names, [...path, 'reply'])
}
