import type { WorldTime } from '../clock.ts'
import type { WorldDefinition } from '../definition.ts'
import type { EventId, EventType } from '../events.ts'
import type { Resource } from '../resources.ts'
import type { State } from '../state.ts'
import type { System } from '../system.ts'
import type { World } from '../world.ts'

/** What the core hands to a law as a simulation is assembled. */
export interface LawHost {
  readonly state: State
  readonly world: World
  readonly params: Readonly<Record<string, unknown>>
  readonly metrics: NonNullable<WorldDefinition['metrics']>
  readonly systems: readonly System[]
  readonly secondsPerTick: number
}

/** One simulation, as the parts of its law reach it. */
export class Realm {
  readonly world: World
  readonly params: LawHost['params']
  readonly #state: State
  #time: WorldTime | undefined
  #timeTick = -1

  constructor({ state, world, params }: LawHost) {
    this.#state = state
    this.world = world
    this.params = params
  }

  get time(): WorldTime {
    if (this.#timeTick !== this.#state.tick) [this.#time, this.#timeTick] = [this.world.time, this.#state.tick]
    return this.#time as WorldTime
  }

  get causes(): readonly EventId[] {
    return this.#state.events.causes
  }

  /** Runs a condition or an observer, which may neither write nor draw a random number. */
  watching<Result>(read: () => Result): Result {
    const { journal } = this.#state
    const { writable } = journal
    journal.writable = false
    try {
      return read()
    } finally {
      journal.writable = writable
    }
  }

  /** As `watching`, for what no recording holds, where a write to a resource would make the replay differ. */
  unrecorded<Result>(read: () => Result): Result {
    const { resources } = this.#state
    const { sealed } = resources
    resources.sealed = true
    try {
      return this.watching(read)
    } finally {
      resources.sealed = sealed
    }
  }

  /** Runs `work` with queries that are up to date, so that it sees the same world whether a system or an input asks. */
  live<Result>(work: () => Result): Result {
    const { entities } = this.#state
    const { holdQueries } = entities
    entities.holdQueries = false
    try {
      return work()
    } finally {
      entities.holdQueries = holdQueries
    }
  }

  /** Reads a resource without the copy that a transaction takes of one that may change. */
  peek<Value extends object>(resource: Resource<Value>): Readonly<Value> {
    return this.#state.resources.peek(resource)
  }

  /** Changes one value of a column that nothing watches, as `world.set` would at several times the cost. */
  write(column: Float64Array, id: number, value: number): void {
    const { journal } = this.#state
    const before = column[id]
    if (journal.beforeChange()) journal.record(() => column.fill(before, id, id + 1))
    column[id] = value
  }

  /** The law's own data needs no second check. */
  emit<Data>(type: EventType<never, Data>, data: NoInfer<Data>, causes?: readonly EventId[]): EventId {
    return this.#state.events.emit(type.name, data, causes)
  }
}
