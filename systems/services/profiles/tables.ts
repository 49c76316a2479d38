// Each entity of a profile, as a kind of record.

import * as z from 'zod'
import { checkGuard, checkValue, type Names } from '../../behaviour/check-values.ts'
import { checkKnown, MachineError, type Path } from '../../behaviour/machine-error.ts'
import { holds, verbatim } from '../../behaviour/values.ts'
import { own } from '../../common/data.ts'
import { codedIds, failure, type Id, type Records, records, type Shown, uuids } from '../kit/index.ts'
import type { KeyPart, RecordSettings, States } from '../kit/records.ts'
import {
  COMMON,
  type Column,
  type Columns,
  columnsOf,
  type FieldContext,
  isScalar,
  itemSchema,
  settingsOf,
} from './fields.ts'
import type { Entity, Field, Profile } from './schema.ts'
import { pluralOf, snake, spaced } from './words.ts'

/** The id is under `id`, whatever the profile calls it. A field with no value is null. */
export type Row = { readonly id: Id } & Readonly<Record<string, unknown>>

/** Selects by the parents alone. No field can have this name. */
export const BY_PARENTS = '#parents'

export interface Table {
  readonly name: string
  readonly entity: Entity
  /** In snake case. */
  readonly noun: string
  readonly plural: string
  /** The id comes first. */
  readonly columns: Columns
  readonly idField: string
  /** What finds a record among those with the same parents. */
  readonly key: string
  readonly within: readonly string[]
  readonly filters: readonly string[]
  readonly states?: States
  /** It has an index for each field that is the key, unique, a filter or a reference: by the parents, then the value. */
  readonly kind: Records<Row>
}
export type Tables = ReadonlyMap<string, Table>

function idOf({ id = {} }: Entity): Exclude<Entity['id'], string | undefined> {
  return typeof id === 'string' ? { style: id } : id
}

function idMaker(kind: string, style: string): (serial: number) => Id {
  if (style === 'number') return serial => serial
  if (style === 'digits') return String
  return style === 'uuid' ? uuids(kind) : codedIds(style, 10, undefined, kind)
}

function keySchema(entity: Entity): z.ZodType {
  const field = entity.key === undefined ? undefined : own(entity.fields, entity.key)
  if (field) return itemSchema(settingsOf(field))
  return idOf(entity).style === 'number' ? z.int() : z.string().min(1).max(200)
}

export function contextOf({ entities, nulls = true }: Profile): FieldContext {
  return { nulls, targets: new Map(Object.entries(entities).map(([name, entity]) => [name, keySchema(entity)])) }
}

export function valueIn({ idField }: Pick<Table, 'idField'>, row: Row, field: string): unknown {
  return row[field === idField ? 'id' : field]
}

/** All its fields by their own names, the hidden ones too. */
export function fieldsOf(table: Pick<Table, 'idField' | 'columns'>, row: Row): Shown {
  return Object.fromEntries(Array.from(table.columns.keys(), field => [field, valueIn(table, row, field)]))
}

/** What a reference to one of its records can go on to name. */
export function namesOf({ columns }: Pick<Table, 'columns'>): Names {
  return Object.fromEntries(Array.from(columns, ([field, column]) => [field, isScalar(column) ? {} : null]))
}

export function checkFields(columns: Columns, fields: readonly string[] = [], path: Path): void {
  for (const [at, field] of fields.entries()) checkKnown([...path, at], 'field', field, [...columns.keys()])
}

function statesOf({ states }: Entity, path: Path): States | undefined {
  if (!states) return undefined
  const { field = 'status', moves } = states
  const names = Object.keys(moves)
  if (names.length === 0) throw new MachineError([...path, 'moves'], 'expected at least one state')
  for (const [from, next] of Object.entries(moves))
    for (const [at, to] of next.entries()) checkKnown([...path, 'moves', from, at], 'state', to, names)
  return { field, moves }
}

/** Those that it writes out, and those that its other settings imply. */
function allFields(entity: Entity, states: States | undefined, path: Path): Record<string, Field> {
  const { field: idField = 'id', style, hidden } = idOf(entity)
  const fixed = { readonly: true, required: true }
  const id = { [idField]: { type: style === 'number' ? 'integer' : 'text', ...fixed, hidden } }
  const values = Object.keys(states?.moves ?? {})
  const state = states && { [states.field]: { values, default: verbatim(values[0]), ...fixed } }
  const stamps: Record<string, Field> = entity.timestamps
    ? { created_at: { type: 'datetime', stamp: 'created' }, updated_at: { type: 'datetime', stamp: 'updated' } }
    : {}
  for (const [setting, implied] of Object.entries({ id: { id: 0, ...id }, states: state, timestamps: stamps })) {
    const twice = Object.keys(implied ?? {}).find(field => Object.hasOwn(entity.fields, field))
    if (twice)
      throw new MachineError([...path, 'fields', twice], `\`${setting}\` already gives this field; remove it here`)
  }
  if (states && [idField, 'id'].includes(states.field))
    throw new MachineError([...path, 'states', 'field'], 'the id cannot be the state')
  return { ...id, ...entity.fields, ...state, ...stamps }
}

function checkTable({ entity, columns, key, within }: Omit<Table, 'kind'>, path: Path): void {
  for (const setting of ['within', 'filters', 'search'] as const)
    checkFields(columns, entity[setting], [...path, setting])
  checkKnown([...path, 'key'], 'field', key, [...columns.keys()])
  for (const field of [key, ...within]) {
    const column = columns.get(field) as Column
    if (isScalar(column) && (column.required || column.default !== undefined) && !(field === key && column.target))
      continue
    const fault = 'a field that finds a record must hold one value, and be required or have a default'
    throw new MachineError(
      [...path, 'fields', field],
      `${fault}${field === key ? '; a key cannot be a reference' : ''}`,
    )
  }
  if (entity.visible) checkGuard(entity.visible, { me: null, record: namesOf({ columns }) }, [...path, 'visible'])
  for (const [field, value] of Object.entries(entity.enrol?.set ?? {})) {
    checkKnown([...path, 'enrol', 'set', field], 'field', field, [...columns.keys()])
    checkValue(value, { ...COMMON, person: null }, [...path, 'enrol', 'set', field])
  }
}

function indexesOf(table: Omit<Table, 'kind'>, listed: readonly string[]): RecordSettings<Row>['indexes'] {
  const { columns, within, key, idField, filters } = table
  const keyOf = (fields: readonly string[]) => (row: Row) => fields.map(field => valueIn(table, row, field) as KeyPart)
  const indexes: Record<string, (row: Row) => KeyPart[]> = within.length > 0 ? { [BY_PARENTS]: keyOf(within) } : {}
  for (const [field, column] of columns) {
    const selects = column.unique || field === key || filters.includes(field) || listed.includes(field)
    if (selects && field !== idField && isScalar(column)) indexes[field] = keyOf([...within, field])
    if (column.target) indexes[referring(field)] = keyOf([field])
  }
  return indexes
}

/** The index of a reference, whatever the record's parents. */
export function referring(field: string): string {
  return `#refers ${field}`
}

function kindOf(profile: Profile, table: Omit<Table, 'kind'>): Records<Row> {
  const { name, entity, noun, columns, states, key, within } = table
  const { visible } = entity
  const kind = `${profile.service}.${name}`
  const shown = [...columns].filter(([, { hidden }]) => !hidden)
  const listed = Object.values(profile.operations ?? {}).flatMap(({ list, filters = [] }) =>
    list === name ? filters : [],
  )
  return records<Row>(kind, {
    id: idMaker(kind, idOf(entity).style ?? `${noun}_`),
    indexes: indexesOf(table, listed),
    states,
    present: row =>
      Object.fromEntries(
        shown.flatMap(([field, { nullable }]) => {
          const value = valueIn(table, row, field)
          return value === null && !nullable ? [] : [[field, value]]
        }),
      ),
    visibleTo: visible
      ? (row, me) => holds(visible, { read: root => (root === 'me' ? me : fieldsOf(table, row)), random: () => 0 })
      : undefined,
    patchy: shown.flatMap(([field, { nullable, stamp }]) =>
      nullable && !stamp && field !== key && !within.includes(field) ? field : [],
    ),
    missing: id => failure('not-found', `there is no ${spaced(noun)} ${JSON.stringify(id)}`),
  })
}

function tableOf(profile: Profile, name: string, context: FieldContext): Table {
  const [entity, path] = [profile.entities[name], ['entities', name]]
  const states = statesOf(entity, [...path, 'states'])
  const columns = columnsOf(allFields(entity, states, path), context, [...path, 'fields'])
  const { field: idField = 'id' } = idOf(entity)
  const { key = idField, within = [], plural = pluralOf(snake(name)) } = entity
  const references = [...columns].flatMap(([field, { target, type }]) => (target || type === 'person' ? field : []))
  const selecting = new Set([...(entity.filters ?? []), ...references, ...(states ? [states.field] : [])])
  const filters = [...selecting].filter(field => !within.includes(field) && !columns.get(field)?.hidden)
  const table = { name, entity, noun: snake(name), plural, columns, idField, key, within, filters, states }
  checkTable(table, path)
  return { ...table, kind: kindOf(profile, table) }
}

export function isIdGiven({ entity }: Table): boolean {
  return idOf(entity).given === true
}

export function tablesOf(profile: Profile, context: FieldContext): Tables {
  const tables = new Map(Object.keys(profile.entities).map(name => [name, tableOf(profile, name, context)]))
  for (const { name, columns } of tables.values())
    for (const [field, { target }] of columns) {
      const { key, idField, within = [] } = tables.get(target ?? '') ?? {}
      const lacking = key === idField ? undefined : within.find(parent => !columns.has(parent))
      if (lacking)
        throw new MachineError(
          ['entities', name, 'fields', field],
          `${target} is found by its ${key} within its ${lacking}, so ${name} needs a field ${lacking} too`,
        )
    }
  return tables
}
