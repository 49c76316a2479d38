// Every write to a profiled record passes here, so that its types, its references and its uniqueness always hold.

import type { WorldView } from 'tickworld'
import { same } from '../../common/data.ts'
import { type Api, failure, type Id, iso, isoDate, personCalled } from '../kit/index.ts'
import type { KeyPart } from '../kit/records.ts'
import { resolved, scopeOf } from '../kit/steps.ts'
import { type Column, faultIn } from './fields.ts'
import { fieldsOf, type Row, referring, type Table, type Tables } from './tables.ts'
import { one, spaced } from './words.ts'

/** By field. */
export type Values = Readonly<Record<string, unknown>>

function partsFor({ within }: Table, values: Values, last: unknown): KeyPart[] {
  return [...within.map(parent => values[parent]), last] as KeyPart[]
}

/** Whoever asks. `parents` tell apart the records that share a key. */
export function lookUp(world: WorldView, table: Table, key: unknown, parents: Values): Row | undefined {
  if (key === undefined || (typeof key === 'object' && table.key !== table.idField)) return undefined
  if (table.key === table.idField) return typeof key === 'object' ? undefined : table.kind.find(world, key as Id)
  const parts = partsFor(table, parents, key)
  return parts.some(part => part === undefined) ? undefined : table.kind.first(world, table.key, parts)
}

/** As people are kept and shown. */
export function handleOf(world: WorldView, called: unknown, param: string): string {
  const person = personCalled(world, String(called))
  if (person) return person.handle
  throw failure('invalid', `${param}: there is no person ${JSON.stringify(called)}`, { param })
}

function stampOf({ type }: Column, now: number): unknown {
  return type === 'datetime' ? iso(now) : type === 'date' ? isoDate(now) : now
}

export class Store {
  /** By entity: the fields that refer to it. */
  readonly #referrers = new Map<string, (readonly [Table, string, Column])[]>()

  constructor(readonly tables: Tables) {
    for (const name of tables.keys()) this.#referrers.set(name, [])
    for (const table of tables.values())
      for (const [field, column] of table.columns)
        this.#referrers.get(column.target ?? '')?.push([table, field, column])
  }

  table(name: string): Table {
    return this.tables.get(name) as Table
  }

  /** The record that a field refers to, which must exist for the caller. */
  follow(api: Api, table: Table, field: string, values: Values): Row {
    const target = this.table(table.columns.get(field)?.target as string)
    const row = lookUp(api.world, target, values[field], values)
    const isParent = table.within.includes(field)
    const agrees = (parent: string): boolean => !table.within.includes(parent) || row?.[parent] === values[parent]
    if (row && api.sees(target.kind, row) && (!isParent || target.within.every(agrees))) return row
    const message = `there is no ${spaced(target.noun)} ${JSON.stringify(values[field])}`
    throw isParent ? failure('not-found', message) : failure('invalid', `${field}: ${message}`, { param: field })
  }

  /** What a field holds until it is given a value. */
  initial(api: Api, column: Column, id: Id, serial: number): unknown {
    if (column.stamp) return stampOf(column, api.now)
    if (column.default !== undefined) return resolved(column.default, scopeOf(api, { id, serial }))
    return column.list && column.nullable ? [] : null
  }

  insert(api: Api, table: Table, given: Values): Row {
    const { kind, columns, idField } = table
    return api.create(kind, (next, serial) => {
      let id = (given[idField] ?? next) as Id
      // A caller may have chosen the id that comes next.
      while (given[idField] === undefined && kind.find(api.world, id))
        id = kind.settings.id?.(api.world.nextNumber(kind.name)) as Id
      const entries = Array.from(columns, ([field, column]) => [
        field,
        field === idField ? id : given[field] === undefined ? this.initial(api, column, id, serial) : given[field],
      ])
      const values = Object.fromEntries(entries)
      const { [idField]: _id, ...fields } = this.#checked(api, table, values, values)
      return { ...fields, id }
    })
  }

  change(api: Api, table: Table, row: Row, given: Values): Row {
    const before = fieldsOf(table, row)
    const differing = (values: Values): Values =>
      Object.fromEntries(
        Object.entries(values).filter(([field, value]) => value !== undefined && !same(value, before[field])),
      )
    const asked = differing(given)
    const changes = differing(this.#checked(api, table, asked, { ...before, ...asked }, row.id))
    if (Object.keys(changes).length === 0) return row
    if (table.idField in changes)
      throw failure('invalid', `${table.idField} cannot be changed`, { param: table.idField })
    if ([table.key, ...table.within].some(field => field in changes))
      for (const [other, field] of this.#referrers.get(table.name) ?? [])
        if (this.referringTo(api.world, other, field, row).length > 0) throw this.#inUse(table, row, other)
    const stamps = [...table.columns].filter(([, { stamp }]) => stamp === 'updated')
    const stamped = Object.fromEntries(stamps.map(([field, column]) => [field, stampOf(column, api.now)]))
    return api.update(table.kind, row.id, { ...stamped, ...changes })
  }

  /** With all that goes with it. The list grows as it is walked, so a long chain needs no deep stack. */
  remove(api: Api, first: Table, firstRow: Row): void {
    const doomed = new Map<string, readonly [Table, Row]>([[`${first.name} ${firstRow.id}`, [first, firstRow]]])
    const others: { table: Table; row: Row; other: Table; field: string; id: Id; clears: boolean }[] = []
    for (const [table, row] of doomed.values())
      for (const [other, field, column] of this.#referrers.get(table.name) ?? []) {
        const { onDelete = other.within.includes(field) ? 'cascade' : 'refuse' } = column
        for (const found of this.referringTo(api.world, other, field, row))
          if (onDelete === 'cascade') doomed.set(`${other.name} ${found.id}`, [other, found])
          else others.push({ table, row, other, field, id: found.id, clears: onDelete === 'clear' })
      }
    for (const { table, row, other, field, id, clears } of others) {
      if (doomed.has(`${other.name} ${id}`)) continue
      if (!clears) throw this.#inUse(table, row, other)
      api.update(other.kind, id, { [field]: null })
    }
    for (const [{ kind }, { id }] of doomed.values()) api.remove(kind, id)
  }

  /** The records of `table` whose `field` refers to `row`. */
  referringTo(world: WorldView, table: Table, field: string, row: Row): Row[] {
    const target = this.table(table.columns.get(field)?.target as string)
    const equals = fieldsOf(target, row)[target.key] as KeyPart
    const all = table.kind.list(world, { index: referring(field), equals })
    return target.key === target.idField
      ? all
      : all.filter(found => target.within.every(parent => found[parent] === row[parent]))
  }

  #inUse(table: Table, row: Row, other: Table): Error {
    const which = `${spaced(table.noun)} ${JSON.stringify(fieldsOf(table, row)[table.key])}`
    return failure('conflict', `${one(other.noun)} still refers to ${which}`, { code: 'in_use' })
  }

  /** `changes` as they are kept. `all` is the whole record with them. */
  #checked(api: Api, table: Table, changes: Values, all: Values, id?: Id): Values {
    const { world } = api
    const kept: Record<string, unknown> = {}
    for (const [param, value] of Object.entries(changes)) {
      const column = table.columns.get(param) as Column
      const { required, nullable, type } = column
      if (value === null && required && !nullable) throw failure('invalid', `${param} is required`, { param })
      const fault = value !== null && faultIn(column, value)
      if (fault) throw failure('invalid', `${param}: ${fault}`, { param })
      const handle = (called: unknown): string => handleOf(world, called, param)
      kept[param] =
        type !== 'person' || value === null ? value : Array.isArray(value) ? value.map(handle) : handle(value)
    }
    const whole = { ...all, ...kept }
    const moved = table.within.some(parent => parent in kept)
    for (const [param, { target, unique }] of table.columns) {
      if (whole[param] === null || !(moved || param in kept)) continue
      if (target) this.follow(api, table, param, whole)
      if (param === table.idField || !(unique || param === table.key)) continue
      const rival = table.kind.first(world, param, partsFor(table, whole, whole[param]))
      if (rival && rival.id !== id)
        throw failure('conflict', `${one(table.noun)} already has the ${param} ${JSON.stringify(whole[param])}`, {
          code: 'already_exists',
          param,
        })
    }
    return kept
  }
}
