// The three faces of a world: what anyone may read, what a transaction may change, and what a system may.

import type { World as BitecsWorld } from 'bitecs'
import type { Calls } from '../../assembly/generated/math.ts'
import type { ClockSettings, WorldTime } from './clock.ts'
import type { Lists } from './ecs/arena-store.ts'
import type {
  Arena,
  Columns,
  Component,
  DocumentComponent,
  Fields,
  NumericComponent,
  Part,
  Relation,
  Values,
} from './ecs/component.ts'
import type { IndexRange } from './ecs/ordered-index.ts'
import type { Ids, Term } from './ecs/queries.ts'
import type { EventId, EventType, WorldEvent } from './events.ts'
import type { ArrayOf, Frozen, NumberType } from './kernel/arrays.ts'
import type { Memory } from './kernel/memory.ts'
import type { Law } from './law/law.ts'
import type { Layer } from './layers.ts'
import type { Immutable } from './plain.ts'
import type { Random } from './random.ts'
import type { Resource } from './resources.ts'
import type { Graph } from './space/graph.ts'
import type { Grid } from './space/grid.ts'

export type PortableMath = Omit<Calls, 'xxh64' | 'threefry' | 'packCellBits' | 'countEqualBytes'>

/** What metrics, listeners and the host see. */
export interface WorldView {
  /** 0 during set-up; then the tick that is running, or that last ran. */
  readonly tick: number
  readonly time: WorldTime
  /** `start` is the `text` of the time at tick 0. */
  readonly clock: Required<ClockSettings>
  /** Ids run from 1 to this. */
  readonly capacity: number
  /** An error in a world with another kind of space. */
  readonly grid: Grid
  readonly graph: Graph
  /** An error in a world with no law. */
  readonly law: Law
  readonly space: 'grid' | 'graph' | 'none'
  /** `Math`'s engine-dependent functions, with the same results everywhere. */
  readonly math: PortableMath
  /** Where kernels and their arrays live. */
  readonly memory: Memory
  /** The bitECS world beneath, for its observers and a game's own components. Change ours only through this world. */
  readonly bitecs: { readonly world: BitecsWorld; component(component: Component): object }

  /** The entities that match every term; with none, all. While a system runs, it lists them as they were at its start. */
  query(...terms: Term[]): Ids
  alive(id: number): boolean
  has(id: number, component: Component): boolean
  /** An entity's value. It is an error if it has none. */
  get<Of extends Fields>(id: number, component: NumericComponent<Of>): Values<Of>
  get<Value>(id: number, component: DocumentComponent<Value>): Immutable<Value>
  get<Type extends NumberType>(id: number, component: Arena<Type>): ArrayOf<Type>
  /** A typed array for each field, indexed by id. The arrays last as long as the simulation. */
  columns<Of extends Fields>(
    component: NumericComponent<Of>,
  ): { readonly [Name in keyof Of]: Frozen<ArrayOf<Of[Name]>> }
  /** An arena as kernels read it. */
  lists<Type extends NumberType>(component: Arena<Type>): Lists<Type>
  /** Entities in the order of one of a document's indexes. */
  lookup<Index extends string>(
    component: DocumentComponent<unknown, Index>,
    index: NoInfer<Index>,
    range?: IndexRange,
  ): number[]
  /** How many `lookup` would give, without listing them. */
  count<Index extends string>(
    component: DocumentComponent<unknown, Index>,
    index: NoInfer<Index>,
    range?: IndexRange,
  ): number
  /** Ascending. */
  targets(subject: number, relation: Relation): number[]
  /** Ascending. */
  subjects(relation: Relation, target: number): number[]

  /** A number that means this entity and no later one with its id. Use it across ticks, in events and outside. */
  handle(id: number): number
  handles(ids: ArrayLike<number>): Float64Array
  /** The id, or undefined once the entity is gone. */
  resolve(handle: number): number | undefined

  resource<Value extends object>(resource: Resource<Value>): Readonly<Value>
  /** Indexed by `grid.cell(x, y)`. */
  layer<Type extends NumberType>(layer: Layer<Type>): Frozen<ArrayOf<Type>>
  /** This tick's events of one type, so far. */
  events<Data>(type: EventType<never, Data>): WorldEvent<Data>[]
  /** Adds to a named count of operations, which measures cost with no noise. It is not state, and a watcher's is dropped. */
  countWork(name: string, operations: number): void
}

/** Every change made through a transaction is undone if it throws. */
export interface Transaction extends WorldView {
  /** The stream of the running system or input, so that one's draws never shift another's. */
  readonly random: Random
  stream(name: string): Random

  spawn(...parts: Part[]): number
  /** The entity is no longer `alive`, but its values stay readable, and its id unused, until the system ends. */
  despawn(id: number): void
  /** Adds components, or changes the given fields of those that the entity has. */
  set(id: number, ...parts: Part[]): void
  remove(id: number, component: Component): void
  relate(subject: number, relation: Relation, target: number): void
  unrelate(subject: number, relation: Relation, target: number): void

  resource<Value extends object>(resource: Resource<Value>): Value
  setLayer(layer: Layer, x: number, y: number, value: number): void
  /** 1, 2, 3 and so on for each name: the source of public ids, such as ticket numbers. */
  nextNumber(counter: string): number
  emit<Given>(type: EventType<Given>, data: NoInfer<Given>, ...causes: EventId[]): EventId
  /** Whatever `work` emits has these causes, unless it names its own. Work that spans ticks stores its cause for this. */
  because<Result>(causes: readonly EventId[], work: () => Result): Result
  transaction<Result>(work: (transaction: Transaction) => Result): Result
}

/** What set-up and systems get. They also write columns and layers directly, which no transaction can undo. */
export interface World extends Transaction {
  columns<Of extends Fields>(component: NumericComponent<Of>): Columns<Of>
  layer<Type extends NumberType>(layer: Layer<Type>): ArrayOf<Type>
  /**
   * Runs `work`, which may read and draw random numbers. A change is an error that names `reader`: at once, or as `work`
   * ends if it wrote into a column, layer or resource that it asked for.
   */
  readOnly<Result>(reader: string, work: (world: WorldView & { readonly random: Random }) => Result): Result
}
