// Every change to a record passes here, so that each keeps its state machine and leaves an event.

import type { Attachment, Transaction } from 'tickworld'
import { own, same } from '../../common/data.ts'
import { failure } from './errors.ts'
import {
  type AnyRow,
  type Id,
  type RecordChange,
  RecordChanged,
  type Records,
  Revisions,
  revisionOf,
  type Stored,
} from './records.ts'

export interface Writer {
  readonly world: Transaction
  readonly now: number
  /** Asked only for an event, so set-up never pays for it. */
  by(): string
  /** Whether reads can be stale. */
  readonly keepsFormer: boolean
}

type Draft<Row extends AnyRow> = Omit<Row, 'id'> & { readonly id?: Row['id'] }

function attach<Row extends AnyRow>({ component }: Records<Row>, value: Stored<Row>): Attachment {
  return { component, value }
}

function stateOf<Row extends AnyRow>({ settings }: Records<Row>, row: Row): string | undefined {
  return settings.states && String(row[settings.states.field as keyof Row])
}

function tell({ world, by }: Writer, change: Omit<RecordChange, 'by'>): void {
  world.resource(Revisions)[change.kind] = revisionOf(world, change.kind) + 1
  if (world.tick > 0) world.emit(RecordChanged, { ...change, by: by() })
}

function entityOf(world: Transaction, kind: Records, id: Id): number {
  const entity = kind.entityOf(world, id)
  if (entity === undefined) throw kind.missing(id)
  return entity
}

/** A draft, or what makes one from the id and the serial number that are next. */
export type Drafting<Row extends AnyRow> = Draft<Row> | ((id: Row['id'], serial: number) => Draft<Row>)

/** For the kit's own bookkeeping, which is no news: it leaves no event. Such a record goes by `world.despawn`. */
export function createQuietly<Row extends AnyRow>(world: Transaction, kind: Records<Row>, draft: Drafting<Row>): Row {
  const { name, settings } = kind
  const serial = world.nextNumber(name)
  const next = settings.id?.(serial) as Row['id']
  const fields = typeof draft === 'function' ? draft(next, serial) : draft
  const { id = next } = fields
  if (id === undefined) throw new Error(`a new ${name} needs an id`)
  if (kind.entityOf(world, id) !== undefined)
    throw failure('conflict', `there is already a ${name} ${JSON.stringify(id)}`)
  const row = Object.assign({ id }, fields, { id }) as Row
  const state = stateOf(kind, row)
  if (state !== undefined && !own(settings.states?.moves, state))
    throw failure('invalid', `a ${name} cannot be ${state}`)
  return kind.stored(world, world.spawn(attach(kind, { serial, row }))).row
}

export function create<Row extends AnyRow>(writer: Writer, kind: Records<Row>, draft: Drafting<Row>): Row {
  const row = createQuietly(writer.world, kind, draft)
  tell(writer, { kind: kind.name, id: row.id, change: 'created', to: stateOf(kind, row) })
  return row
}

/** A change that is `undefined` is none, so optional arguments can be passed on as they are. */
export function update<Row extends AnyRow>(writer: Writer, kind: Records<Row>, id: Id, changes: Partial<Row>): Row {
  const { world, now, keepsFormer } = writer
  const entity = entityOf(world, kind, id)
  const { serial, row: before } = kind.stored(world, entity)
  const changed = Object.entries(changes).filter(
    ([key, value]) => value !== undefined && key !== 'id' && !same(value, before[key as keyof Row]),
  )
  if (changed.length === 0) return before
  const row = { ...before, ...Object.fromEntries(changed) }
  const [from, to] = [stateOf(kind, before), stateOf(kind, row)]
  const { field, moves } = kind.settings.states ?? {}
  if (from !== to && !own(moves, from as string)?.includes(to as string))
    throw failure('conflict', `${kind.name} ${id} is ${from}, and cannot become ${to}`, { param: field })
  const former = keepsFormer && world.tick > 0 ? { row: before, until: now } : undefined
  world.set(entity, attach(kind, { serial, row, former }))
  const fields = changed.map(([key]) => key)
  tell(writer, { kind: kind.name, id, change: 'updated', fields, ...(from !== to && { from, to }) })
  return kind.stored(world, entity).row
}

export function remove(writer: Writer, kind: Records, id: Id): void {
  writer.world.despawn(entityOf(writer.world, kind, id))
  tell(writer, { kind: kind.name, id, change: 'removed' })
}
