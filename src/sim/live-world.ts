import { kernel } from '../../assembly/generated/math.ts'
import { type ClockSettings, createClock, type WorldTime } from './clock.ts'
import type { ArenaStore, Lists } from './ecs/arena-store.ts'
import type { ColumnStore } from './ecs/column-store.ts'
import type {
  Arena,
  Columns,
  Component,
  DocumentComponent,
  Fields,
  NumericComponent,
  Part,
  Relation,
} from './ecs/component.ts'
import type { DocumentStore } from './ecs/document-store.ts'
import type { Entities } from './ecs/entities.ts'
import type { IndexRange } from './ecs/ordered-index.ts'
import type { Ids, Term } from './ecs/queries.ts'
import type { RelationStore } from './ecs/relation-store.ts'
import { InputError } from './errors.ts'
import type { EventId, EventType, WorldEvent } from './events.ts'
import type { ArrayOf, NumberType } from './kernel/arrays.ts'
import type { Layer } from './layers.ts'
import { Loans } from './loans.ts'
import type { Random } from './random.ts'
import type { Resource } from './resources.ts'
import type { State } from './state.ts'
import type { Transaction, World } from './world.ts'

function missing(kind: string, key = 'space'): never {
  throw new InputError(`this world has no ${kind}; give its definition \`${key}: ${kind}(...)\``)
}

/** Joins the parts of the state into the `World` that users see. A class, so that calls on it stay monomorphic. */
export class LiveWorld implements World {
  readonly clock: World['clock']
  readonly #state: State
  readonly #entities: Entities
  readonly #timeAt: (tick: number) => WorldTime
  /** Present during `readOnly`. */
  #loans: Loans | undefined

  constructor(state: State, clock: ClockSettings) {
    this.#state = state
    this.#entities = state.entities
    this.#timeAt = createClock(clock)
    this.clock = Object.freeze({ start: this.#timeAt(0).text, secondsPerTick: clock.secondsPerTick ?? 1 })
  }

  get tick(): World['tick'] {
    return this.#state.tick
  }

  get time(): World['time'] {
    return this.#timeAt(this.tick)
  }

  get capacity(): World['capacity'] {
    return this.#state.capacity
  }

  get grid(): World['grid'] {
    return this.#state.grid ?? missing('grid')
  }

  get graph(): World['graph'] {
    return this.#state.graph ?? missing('graph')
  }

  get law(): World['law'] {
    return this.#state.law ?? missing('law', 'law')
  }

  get space(): World['space'] {
    if (this.#state.grid) return 'grid'
    return this.#state.graph ? 'graph' : 'none'
  }

  get math(): World['math'] {
    return this.memory.load(kernel)
  }

  get memory(): World['memory'] {
    return this.#state.memory
  }

  get bitecs(): World['bitecs'] {
    return { world: this.#entities.bitecs(), component: component => this.#entities.stores.of(component) }
  }

  get random(): World['random'] {
    return this.#state.random
  }

  stream(name: string): Random {
    return this.#state.streams.get(`named ${name}`)
  }

  query(...terms: Term[]): Ids {
    return this.#entities.query(terms)
  }

  alive(id: number): boolean {
    return this.#entities.ids.alive.has(id)
  }

  has(id: number, component: Component): boolean {
    return this.#entities.stores.of(component).members.has(id)
  }

  get<Value>(id: number, component: Component): Value {
    return this.#entities.holding(id, component).read(id) as Value
  }

  columns<Of extends Fields>(component: NumericComponent<Of>): Columns<Of> {
    const { name, columns } = this.#entities.stores.ofKind<ColumnStore>(component, 'numeric')
    this.#loans?.lend(name, columns)
    return columns as Columns<Of>
  }

  lists<Type extends NumberType>(component: Arena<Type>): Lists<Type> {
    return this.#entities.stores.ofKind<ArenaStore>(component, 'arena') as Lists<NumberType> as Lists<Type>
  }

  lookup(component: DocumentComponent, index: string, range: IndexRange = {}): number[] {
    return this.#entities.stores.ofKind<DocumentStore>(component, 'document').indexFor(index, range).lookup(range)
  }

  count(component: DocumentComponent, index: string, range: IndexRange = {}): number {
    return this.#entities.stores.ofKind<DocumentStore>(component, 'document').indexFor(index, range).count(range)
  }

  targets(subject: number, relation: Relation): number[] {
    return this.#entities.stores.ofKind<RelationStore>(relation, 'relation').targets(subject)
  }

  subjects(relation: Relation, target: number): number[] {
    return this.#entities.stores.ofKind<RelationStore>(relation, 'relation').subjects(target)
  }

  handle(id: number): number {
    this.#entities.checkExists(id)
    return this.#entities.ids.handle(id)
  }

  handles(ids: ArrayLike<number>): Float64Array {
    const handles = new Float64Array(ids.length)
    for (let index = 0; index < ids.length; index++) handles[index] = this.handle(ids[index])
    return handles
  }

  resolve(handle: number): number | undefined {
    return this.#entities.ids.resolve(handle)
  }

  spawn(...parts: Part[]): number {
    return this.#entities.spawn(parts)
  }

  despawn(id: number): void {
    this.#entities.despawn(id)
  }

  set(id: number, ...parts: Part[]): void {
    this.#entities.set(id, parts)
  }

  remove(id: number, component: Component): void {
    this.#entities.remove(id, component)
  }

  relate(subject: number, relation: Relation, target: number): void {
    this.#entities.relate(subject, relation, target)
  }

  unrelate(subject: number, relation: Relation, target: number): void {
    this.#entities.unrelate(subject, relation, target)
  }

  resource<Value extends object>(resource: Resource<Value>): Value {
    const value = this.#state.resources.get(resource)
    this.#loans?.lend(resource.name, value)
    return value
  }

  layer<Type extends NumberType>(layer: Layer<Type>): ArrayOf<Type> {
    const values = this.#state.layers.get(layer)
    this.#loans?.lend(layer.name, values)
    return values as ArrayOf<Type>
  }

  setLayer(layer: Layer, x: number, y: number, value: number): void {
    this.#state.layers.set(layer, this.grid.cell(x, y), value)
  }

  nextNumber(counter: string): number {
    const number = (this.#state.counters.get(counter) ?? 0) + 1
    this.#state.assign(this.#state.counters, counter, number)
    return number
  }

  emit<Given>(type: EventType<Given>, data: Given, ...causes: EventId[]): EventId {
    return this.#state.events.emit(type.name, type.accept(data), causes.length > 0 ? causes : undefined)
  }

  because<Result>(causes: readonly EventId[], work: () => Result): Result {
    return this.#state.events.because(causes, work)
  }

  events<Data>({ name, drivenBy }: EventType<never, Data>): WorldEvent<Data>[] {
    const { all, enabled } = this.#state.events
    if (drivenBy && !enabled.has(name))
      throw new InputError(`${name} events are read, but ${drivenBy} is not among the systems`)
    return all.filter(event => event.type === name) as WorldEvent<Data>[]
  }

  transaction<Result>(work: (transaction: Transaction) => Result): Result {
    return this.#state.journal.atomically(() => work(this))
  }

  countWork(name: string, operations: number): void {
    if (!(operations >= 0)) throw new InputError(`the work ${name} was given ${operations}; expected 0 or more`)
    if (this.#state.journal.writable) this.#state.tally(name).operations += operations
  }

  readOnly<Result>(reader: string, work: (world: World) => Result): Result {
    const { journal, memory } = this.#state
    if (this.#loans) return work(this)
    journal.reader = reader
    this.#loans = new Loans(memory)
    try {
      const result = work(this)
      this.#loans.verify(reader)
      return result
    } finally {
      journal.reader = undefined
      this.#loans = undefined
    }
  }
}
