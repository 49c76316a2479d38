// A call to a profiled operation: find the record, test the guards, change it, have the effects, and reply.

import type { WorldView } from 'tickworld'
import { isConstant } from '../../behaviour/check-values.ts'
import { binding, evaluate, holds, type Scope } from '../../behaviour/values.ts'
import { type Api, type Arguments, failure, personCalled } from '../kit/index.ts'
import { scopeOf } from '../kit/steps.ts'
import { type Reading, readerOf } from './arguments.ts'
import { applyEffects, changesOf, valuesOf } from './effects.ts'
import type { Column, Columns } from './fields.ts'
import { listed } from './listing.ts'
import { argumentFor, type Plan } from './plans.ts'
import { filledIn } from './replies.ts'
import { handleOf, lookUp, type Store, type Values } from './store.ts'
import { fieldsOf, type Row, type Table } from './tables.ts'
import { spaced } from './words.ts'

const USUAL_PAGE = { data: '$items', next_cursor: '$next' }

/** By field: the record or the person that it refers to. */
function linkedOf(world: WorldView, store: Store, table: Table, record: Values): Values {
  const linked: Record<string, unknown> = {}
  for (const [field, { target, type, list }] of table.columns) {
    if (type === 'person' && !list)
      linked[field] = record[field] ? personCalled(world, String(record[field])) : undefined
    const row = target && lookUp(world, store.table(target), record[field], record)
    if (row) linked[field] = fieldsOf(store.table(target), row)
  }
  return linked
}

function located(world: WorldView, table: Table, where: Values): Row | undefined {
  const row = lookUp(world, table, where[table.key], where)
  return row && table.within.every(parent => row[parent] === where[parent]) ? row : undefined
}

function checkState({ table, from, name }: Plan, record: Values, to: unknown): void {
  if (!table.states) return
  const { field, moves } = table.states
  const state = record[field] as string
  const subject = `${spaced(table.noun)} ${record[table.key]} is ${state}`
  const details = { code: 'invalid_state', param: field }
  if (from && !from.includes(state))
    throw failure('conflict', `${subject}; ${name} needs it to be ${from.join(' or ')}`, details)
  // To be in the state already is a refusal too, or the effects would happen twice.
  if (to === undefined || moves[state].includes(to as string)) return
  const open = moves[state].length > 0 ? `it can become ${moves[state].join(' or ')}` : 'that is final'
  throw failure('conflict', `${subject}, and cannot become ${to}; ${open}`, details)
}

/** It holds no state, so simulations can share it. */
export class Handler {
  readonly #read: (input: Arguments) => Reading
  /** By argument. */
  readonly #named: readonly (readonly [string, Column])[]

  constructor(
    readonly service: string,
    readonly store: Store,
    readonly plan: Plan,
    /** Its further arguments. */
    readonly extras: Columns,
  ) {
    this.#read = readerOf(plan)
    const fields = Array.from(plan.table.columns, ([field, column]) => [argumentFor(plan, field), column] as const)
    this.#named = [...new Map([...fields, ...extras])]
  }

  /** A record that does not exist costs nothing, since the call will be refused. */
  dollars(world: WorldView, input: Arguments): number {
    const { verb, table, dollars, cents } = this.plan
    const { where, given } = this.#read(input)
    const row = verb === 'create' || verb === 'list' ? undefined : located(world, table, where)
    const record = row ? fieldsOf(table, row) : { ...where, ...given }
    const roots: Arguments = { input, record, linked: linkedOf(world, this.store, table, record) }
    const amount = evaluate(dollars ?? cents ?? 0, { read: root => roots[root], random: () => 0 })
    return typeof amount === 'number' ? Math.max(0, amount) / (dollars === undefined ? 100 : 1) : 0
  }

  handle(api: Api, sent: Arguments): unknown {
    const { verb, table, upsert } = this.plan
    const input = this.#understood(api, sent)
    const { where, given } = this.#read(input)
    for (const parent of table.within)
      if (table.columns.get(parent)?.target) this.store.follow(api, table, parent, where)
    if (verb === 'list') return this.#list(api, where, input)
    const row = verb === 'create' ? undefined : located(api.world, table, where)
    if (verb === 'create' || (upsert && !row)) return this.#create(api, { ...given, ...where }, input)
    if (!row || !api.sees(table.kind, row)) throw table.kind.missing(where[table.key] as string)
    return this.#actOn(api, row, given, input)
  }

  /** People become their handles, so that a guard compares like with like, and further references must exist. */
  #understood(api: Api, sent: Arguments): Arguments {
    const { plan, store, extras } = this
    const input = { ...sent }
    for (const [name, { type }] of this.#named)
      if (type === 'person' && typeof input[name] === 'string') input[name] = handleOf(api.world, input[name], name)
    const values = { ...this.#read(input).where, ...input }
    for (const [name, { target }] of extras)
      if (target && (input[name] ?? null) !== null) store.follow(api, { ...plan.table, columns: extras }, name, values)
    return input
  }

  #scope(api: Api, input: Arguments, record: Values, before = record): Scope {
    const { store, plan } = this
    const outer = scopeOf(api, { input, record, before })
    const read = (root: string): unknown =>
      root === 'linked' ? linkedOf(api.world, store, plan.table, record) : outer.read(root)
    return { ...outer, read }
  }

  #checkGuards(scope: Scope): void {
    for (const { that, else: message, status } of this.plan.require ?? [])
      if (!holds(that, scope)) {
        const filled = evaluate(message, scope)
        throw failure('conflict', typeof filled === 'string' ? filled : message, {
          code: 'precondition_failed',
          status,
        })
      }
  }

  #list(api: Api, parents: Values, input: Arguments): unknown {
    const scope = this.#scope(api, input, parents)
    this.#checkGuards(scope)
    const part = listed(api, this.plan, parents, input)
    const read = (root: string): unknown => {
      const found = part(root)
      return found === undefined ? scope.read(root) : found
    }
    return filledIn(this.plan.reply ?? USUAL_PAGE, { ...scope, read })
  }

  /** Its guards are tested on the record as it would be. A refusal undoes it. */
  #create(api: Api, given: Values, input: Arguments): unknown {
    const { table, set } = this.plan
    const row = this.store.insert(api, table, { ...given, ...valuesOf(set, this.#scope(api, input, given)) })
    const scope = this.#scope(api, input, fieldsOf(table, row))
    this.#checkGuards(scope)
    return this.#finish(api, row, scope)
  }

  #actOn(api: Api, row: Row, given: Values, input: Arguments): unknown {
    const { plan, store } = this
    const { verb, table, to } = plan
    const before = fieldsOf(table, row)
    const field = table.states?.field ?? ''
    const scope = this.#scope(api, input, before)
    const asked = { ...this.#resets(api, row), ...given, ...(typeof to === 'string' && { [field]: to }) }
    const changes = { ...asked, ...changesOf(table, plan, { ...before, ...asked }, scope) }
    checkState(plan, before, verb === 'transition' || changes[field] !== before[field] ? changes[field] : undefined)
    this.#checkGuards(scope)
    if (verb === 'get' || verb === 'delete') return this.#finish(api, row, scope)
    const after = store.change(api, table, row, changes)
    return this.#finish(api, after, this.#scope(api, input, fieldsOf(table, after), before))
  }

  #resets(api: Api, { id }: Row): Values {
    const { replace, fields, table } = this.plan
    const resets = (replace ? fields : []).flatMap(field => {
      const column = table.columns.get(field) as Column
      const stays =
        column.stamp || !isConstant(column.default ?? null) || (column.required && column.default === undefined)
      return stays || field === table.states?.field ? [] : [[field, this.store.initial(api, column, id, 0)]]
    })
    return Object.fromEntries(resets)
  }

  #finish(api: Api, row: Row, scope: Scope): unknown {
    const { service, store, plan } = this
    const { verb, table, effects = [], reply = '$record' } = plan
    const after = applyEffects(api, effects, { service, store, table, row }, scope)
    const current = table.kind.find(api.world, row.id)
    const shown = api.show(table.kind, current ?? row)
    if (verb === 'delete' && current) store.remove(api, table, current)
    return filledIn(reply, binding(after, 'record', shown))
  }
}
