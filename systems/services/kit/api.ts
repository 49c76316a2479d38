// What an operation works through. It holds who is calling, so that every read meets their sight and their luck.

import { type Actor, type Transaction, unknownName, validate } from 'tickworld'
import { failure } from './errors.ts'
import { randomName } from './names.ts'
import type { Operation, Pack } from './pack.ts'
import { type Page, type PageQuery, pageOf } from './paging.ts'
import { freeHandle, freeKey, HOUSE, outdated, People, type Person, type PersonSettings, TRAITS } from './people.ts'
import { type Attribute, luck, type Reality } from './reality.ts'
import type { AnyRow, Id, Records, Shown } from './records.ts'
import { Sight } from './sight.ts'
import type { Listener, Signal } from './signals.ts'
import { nowOf } from './time.ts'
import { create, type Drafting, remove, update, type Writer } from './writing.ts'

export interface Organisation {
  readonly name: string
  readonly domain: string
}

/** A world's services, joined. It holds no state, so simulations can share it. */
export interface Platform {
  readonly packs: readonly Pack[]
  /** By their actions' names. */
  readonly operations: ReadonlyMap<string, Operation>
  readonly kinds: ReadonlyMap<string, Records>
  readonly listeners: ReadonlyMap<string, readonly Listener[]>
  readonly organisation: Organisation
  readonly reality: Reality
  /** What moves beside the agents. */
  readonly behaviour: 'static' | 'reactive' | 'dynamic'
}

interface Caller {
  /** A person's id. By default, the organisation. */
  readonly person?: string
  /** By default, the world's time. */
  readonly now?: number
  /** Absent when the world itself acts, which sees everything as it is. */
  readonly sight?: Sight
}

export class Api {
  readonly now: number
  readonly #person: string
  readonly #sight: Sight | undefined

  constructor(
    readonly world: Transaction,
    /** @internal */
    readonly platform: Platform,
    { person = HOUSE, now = nowOf(world), sight }: Caller = {},
  ) {
    this.now = now
    this.#person = person
    this.#sight = sight
  }

  /** @internal For an actor's call. */
  static of(world: Transaction, platform: Platform, actor: Actor, access: Operation['access']): Api {
    const backstage = new Api(world, platform)
    const person = backstage.personOf(actor)
    const sight = new Sight(backstage, actor, person, access === 'read')
    return new Api(world, platform, { person: person.id, now: backstage.now, sight })
  }

  get me(): Person {
    return People.get(this.world, this.#person)
  }

  get organisation(): Organisation {
    return this.platform.organisation
  }

  /** What moves beside the agents. */
  get behaviour(): Platform['behaviour'] {
    return this.platform.behaviour
  }

  /** Whether the world itself acts, as in a seed or an event, and not an actor. */
  get isWorld(): boolean {
    return !this.#sight
  }

  /** The world acting in someone's name, and perhaps at an earlier time. */
  as(person: Pick<Person, 'id'>, now = this.now): Api {
    return new Api(this.world, this.platform, { person: person.id, now })
  }

  has(service: string): boolean {
    return this.platform.packs.some(({ name }) => name === service)
  }

  /** Whether a fault occurs. The same occasion always has the same answer. */
  suffers(attribute: Attribute, ...occasion: readonly (string | number)[]): boolean {
    const chance = this.platform.reality[attribute]
    return chance > 0 && luck(this.world, attribute, ...occasion) < chance
  }

  sees<Row extends AnyRow>(kind: Records<Row>, row: Row): boolean {
    return this.#sight?.sees(kind, row) ?? true
  }

  /** The true record, unless it is hidden from the caller. Give it to a caller only through `show`. */
  find<Row extends AnyRow>(kind: Records<Row>, id: Id | null | undefined): Row | undefined {
    const row = kind.find(this.world, id)
    return row && this.sees(kind, row) ? row : undefined
  }

  /** As `find`, but a hidden record is the same error as one that does not exist. */
  get<Row extends AnyRow>(kind: Records<Row>, id: Id): Row {
    const row = this.find(kind, id)
    if (row) return row
    throw kind.missing(id)
  }

  /** The vendor's shape, with only the fields that the caller's role sees. In a read it may be stale or incomplete. */
  show<Row extends AnyRow>(kind: Records<Row>, row: Row): Shown {
    return this.#sight?.show(kind, row) ?? kind.present(this.world, row)
  }

  /** Of the records that the caller sees. `items` are its `rows`, shown. */
  page<Row extends AnyRow>(kind: Records<Row>, query: PageQuery<Row>): Page<Row> & { readonly items: Shown[] } {
    const { after, before, offset, where } = query
    for (const cursor of [after, before]) if (typeof cursor === 'object') this.get(kind, cursor.id)
    // A numbered page that fell short would lose records for good.
    const limit = offset === undefined ? (this.#sight?.pageSize(kind, query.limit) ?? query.limit) : query.limit
    const page = pageOf(this.world, kind, {
      ...query,
      limit,
      where: row => (!where || where(row)) && this.sees(kind, row),
    })
    return { ...page, items: page.rows.map(row => this.show(kind, row)) }
  }

  /** Of the records that the caller sees. It costs a visit to each only where some may be left out. */
  count<Row extends AnyRow>(kind: Records<Row>, { where, ...range }: Omit<PageQuery<Row>, 'limit' | 'among'>): number {
    if (!where && !this.#sight?.mayHide(kind)) return kind.count(this.world, range)
    return kind.list(this.world, range).filter(row => (!where || where(row)) && this.sees(kind, row)).length
  }

  create<Row extends AnyRow>(kind: Records<Row>, draft: NoInfer<Drafting<Row>>): Row {
    return create(this.#writer, kind, draft)
  }

  update<Row extends AnyRow>(kind: Records<Row>, id: Id, changes: NoInfer<Partial<Row>>): Row {
    return update(this.#writer, kind, id, changes)
  }

  remove(kind: Records, id: Id): void {
    remove(this.#writer, kind, id)
  }

  announce<Data>(signal: Signal<Data>, data: NoInfer<Data>): void {
    const { world, platform } = this
    const backstage = this.as({ id: this.#person })
    world.because([world.emit(signal, data)], () => {
      for (const { hear } of platform.listeners.get(signal.name) ?? []) hear(backstage, data)
    })
  }

  /** Does an operation by its action's name, whole or not at all, and outside the law. */
  perform(name: string, input: unknown = {}): unknown {
    const { operations } = this.platform
    const operation = operations.get(name)
    if (!operation) throw unknownName('operation', name, [...operations.keys()])
    return this.world.transaction(() => operation.handler(this, validate(operation.input, input, name)))
  }

  /** Enrols them in every service, but for one that is `except`ed because it is making its own record. */
  addPerson(settings: Partial<PersonSettings> = {}, except?: string): Person {
    const { world, platform } = this
    const { kind = 'customer', name = randomName(world.stream('names')), actor = null } = settings
    const { handle = freeHandle(world, name), title = '', about = '', vip = false, mood = 0 } = settings
    const domain = kind === 'staff' ? platform.organisation.domain : 'mail.example'
    const { email = freeKey(world, 'email', handle, `@${domain}`) } = settings
    for (const [index, key] of Object.entries({ handle, email }))
      if (People.first(world, index, key.toLowerCase()))
        throw failure('conflict', `someone already has the ${index} ${key}`, { param: index })
    const person = this.create(People, id => {
      const { traits = kind === 'staff' ? [] : TRAITS.filter(trait => this.suffers(trait, id)) } = settings
      return { name, kind, email, handle, title, about, vip, mood, traits, actor }
    })
    if (person.id !== HOUSE) this.enrol(person, except)
    return person
  }

  /** @internal */
  enrol(person: Person, except?: string): void {
    const backstage = this.as({ id: HOUSE })
    for (const { name, enrol } of this.platform.packs) {
      const isOutdated = person.kind === 'customer' && this.suffers('inconsistency', name, person.id)
      if (name !== except) enrol?.(backstage, isOutdated ? outdated(person) : person)
    }
  }

  /** An actor who is nobody yet becomes one of the staff. */
  personOf({ name, role }: Actor): Person {
    return People.first(this.world, 'actor', name) ?? this.addPerson({ name, kind: 'staff', title: role, actor: name })
  }

  get #writer(): Writer {
    const { world, now, platform } = this
    return { world, now, by: () => this.#name, keepsFormer: platform.reality.staleness > 0 }
  }

  /** One of a crowd is no person, and goes by the id that they were given. */
  get #name(): string {
    const person = People.find(this.world, this.#person)
    return person?.actor ?? person?.name ?? this.#person
  }
}
