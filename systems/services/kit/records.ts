// A kind of record: a document component with public ids, indexes, a state machine and a vendor's shape.

import { type DocumentComponent, document, event, type Refusal, resource, type WorldView } from 'tickworld'
import * as z from 'zod'
import { own } from '../../common/data.ts'
import { failure } from './errors.ts'
import type { Person } from './people.ts'

export type Id = string | number
export type KeyPart = string | number | boolean | null
export type Key = KeyPart | readonly KeyPart[]
export interface AnyRow {
  readonly id: Id
}
/** A record as its vendor shows it. */
export type Shown = Record<string, unknown>

/** A key of a kind's shape, as a role's `sees` names them. */
export interface Field {
  readonly kind: string
  readonly field: string
}

export interface States {
  readonly field: string
  /** Each state, with those that may follow it. */
  readonly moves: Readonly<Record<string, readonly string[]>>
}

export interface RecordSettings<Row extends AnyRow> {
  /** Without it, whoever creates a record gives the id. */
  id?(serial: number): Row['id']
  /** Each gives a key from the record alone. Records with equal keys are in the order of their creation. */
  readonly indexes?: Readonly<Record<string, { keyOf(row: Row): Key }['keyOf']>>
  readonly states?: States
  /** The vendor's shape. By default the record, without its keys that start with `_`. */
  present?(row: Row, world: WorldView): object
  /** The service's own privacy, such as a private channel's. A role's `sees` narrows it further. */
  visibleTo?(row: Row, person: Person, world: WorldView): boolean
  /** Those from whom `visibleTo` hides nothing, and for whom a count therefore needs no visit. */
  openTo?(person: Person): boolean
  /** Keys of the vendor's shape that may be null, and so can go missing where information is incomplete. */
  readonly patchy?: readonly string[]
  /** The vendor's error for an id that does not exist. */
  missing?(id: Id): Refusal
}

/** The records whose keys start with `equals`, and whose next part lies from `from` to `to`, both included. */
export interface Range {
  /** By default, the order of creation. */
  readonly index?: string
  readonly equals?: Key
  readonly from?: KeyPart
  readonly to?: KeyPart
  readonly reverse?: boolean
  readonly limit?: number
}

export interface Stored<Row> {
  readonly serial: number
  readonly row: Row
  /** Where reads can be stale: the version before this, and when it was replaced. */
  readonly former?: { readonly row: Row; readonly until: number }
}

export interface RecordChange {
  readonly kind: string
  readonly id: Id
  readonly change: 'created' | 'updated' | 'removed'
  /** Whoever did it, by name. */
  readonly by: string
  /** The keys that an update changed. */
  readonly fields?: readonly string[]
  /** The state that it entered, and the one that it left. */
  readonly to?: string
  readonly from?: string
}

/** Emitted for each change after set-up. */
export const RecordChanged = event('services.record', z.custom<RecordChange>())

/** How many changes each kind has had, by which a reader can tell that it has missed none. */
export const Revisions = resource<Record<string, number>>('services.Revisions', {})

export function revisionOf(world: WorldView, kind: string): number {
  return own(world.resource(Revisions), kind) ?? 0
}

export const BY_CREATION = '#creation'
const BY_ID = '#id'

function partsOf(key: Key | undefined): readonly KeyPart[] {
  return key === undefined ? [] : Array.isArray(key) ? key : [key as KeyPart]
}

export function boundsOf({ equals, from, to }: Range): { from: KeyPart[]; to: KeyPart[] } {
  return { from: [...partsOf(equals), ...partsOf(from)], to: [...partsOf(equals), ...partsOf(to)] }
}

/** Reads records as they truly are, whoever asks. An operation reads and changes them through its `Api`. */
export class Records<Row extends AnyRow = AnyRow> {
  readonly component: DocumentComponent<Stored<Row>, string>

  constructor(
    /** Such as `stripe.Charge`. */
    readonly name: string,
    readonly settings: RecordSettings<Row>,
  ) {
    const names = [BY_CREATION, ...Object.keys(settings.indexes ?? {})]
    const indexes = Object.fromEntries(names.map(index => [index, (stored: Stored<Row>) => this.keyOf(index, stored)]))
    this.component = document(name, z.custom<Stored<Row>>(), {
      indexes: { ...indexes, [BY_ID]: ({ row }: Stored<Row>) => row.id } as never,
    })
  }

  /** @internal It ends in the serial number, so no two records share one. */
  keyOf(index: string, { row, serial }: Stored<Row>): KeyPart[] {
    return [...partsOf(this.settings.indexes?.[index]?.(row)), serial]
  }

  /** @internal */
  entityOf(world: WorldView, id: Id): number | undefined {
    return world.lookup(this.component, BY_ID, { equals: id, limit: 1 })[0]
  }

  /** @internal */
  stored(world: WorldView, entity: number): Stored<Row> {
    return world.get(entity, this.component) as Stored<Row>
  }

  find(world: WorldView, id: Id | null | undefined): Row | undefined {
    const entity = id === null || id === undefined ? undefined : this.entityOf(world, id)
    return entity === undefined ? undefined : this.stored(world, entity).row
  }

  get(world: WorldView, id: Id): Row {
    const row = this.find(world, id)
    if (row) return row
    throw this.missing(id)
  }

  missing(id: Id): Refusal {
    return this.settings.missing?.(id) ?? failure('not-found', `there is no ${this.name} ${JSON.stringify(id)}`)
  }

  list(world: WorldView, range: Range = {}): Row[] {
    const { index = BY_CREATION, reverse, limit } = range
    const entities = world.lookup(this.component, index, { ...boundsOf(range), reverse, limit })
    return entities.map(entity => this.stored(world, entity).row)
  }

  first(world: WorldView, index: string, equals: Key): Row | undefined {
    return this.list(world, { index, equals, limit: 1 })[0]
  }

  count(world: WorldView, range: Range = {}): number {
    return world.count(this.component, range.index ?? BY_CREATION, boundsOf(range))
  }

  /** For an operation's `sifts`. */
  fields(...keys: readonly string[]): Field[] {
    return keys.map(field => ({ kind: this.name, field }))
  }

  present(world: WorldView, row: Row): Shown {
    const { present } = this.settings
    return (present?.(row, world) as Shown) ?? publicPart(row)
  }
}

/** Without the keys that start with `_`. */
export function publicPart(row: object): Shown {
  return Object.fromEntries(Object.entries(row).filter(([key]) => key[0] !== '_'))
}

export function records<Row extends AnyRow>(name: string, settings: RecordSettings<Row> = {}): Records<Row> {
  return new Records(name, settings)
}
