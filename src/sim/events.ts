import type * as z from 'zod'
import { type Columns, checkNumberType, type Fields } from './ecs/component.ts'
import { InputError } from './errors.ts'
import type { Journal } from './journal.ts'
import { ARRAY_TYPES } from './kernel/arrays.ts'
import { frozen } from './plain.ts'
import { type AnySchema, checkName, validate } from './validation.ts'

export interface EventId {
  readonly tick: number
  /** From 0 in each tick. */
  readonly sequence: number
}

export interface WorldEvent<Data = unknown> {
  readonly id: EventId
  readonly type: string
  readonly data: Data
  /** The system that was running, or `input` or `setup`. */
  readonly source: string
  /** The events that led to this one. None for an input, or for what a system did of its own accord. */
  readonly causes: readonly EventId[]
}

/** `Given` is what `emit` takes, and `Data` what readers get. */
export interface EventType<Given = never, Data = unknown> {
  readonly name: string
  /** What to add to the systems to get such events. Reading them is then an error unless a system `emits` them. */
  readonly drivenBy?: string
  accept(given: Given): Data
}

/** The core's and the law's. Every other built-in event has a dot in its name. */
const RESERVED = [
  ...['input', 'refused', 'spawned', 'action', 'ended', 'approved', 'rejected', 'escalated'],
  ...['budget-warning', 'message', 'joined', 'left', 'role-changed'],
]

/** Events are read by name, so a reader of the built-in one would be handed the other's data. */
function checkEventName(name: string): string {
  if (RESERVED.includes(name)) throw new InputError(`${name} is a built-in event; give the world's own another name`)
  return checkName('an event', name)
}

/** Something that happens, with JSON data. Name entities by handle, since events outlive ids. */
export function event<Schema extends AnySchema>(
  name: string,
  schema: Schema,
): EventType<z.input<Schema>, z.output<Schema>> {
  return { name: checkEventName(name), accept: given => frozen(validate(schema, given, `event ${name}`), name) }
}

/** Something that happens to many at once. One event carries them all, as columns of equal length. */
export function eventBatch<const Of extends Fields>(
  name: string,
  fields: Of,
): EventType<{ readonly [Name in keyof Of]: ArrayLike<number> }, Columns<Of>> {
  for (const type of Object.values(fields)) checkNumberType(type, name)
  return {
    name: checkEventName(name),
    accept(given): Columns<Of> {
      const columns = Object.keys(fields).map(field => {
        // A typed array would take a lone number for its length.
        if (typeof given[field] !== 'object') throw new InputError(`${field} of event ${name} takes a list of numbers`)
        return [field, new ARRAY_TYPES[fields[field]](given[field])] as const
      })
      if (columns.some(([, values]) => values.length !== columns[0][1].length)) {
        throw new InputError(`the columns of event ${name} differ in length`)
      }
      return Object.fromEntries(columns) as Columns<Of>
    },
  }
}

/** The events of the current tick. They are handed to listeners, and are no part of the state. */
export class Events {
  all: WorldEvent[] = []
  source = 'setup'
  /** The names of those that systems declare in `emits`. */
  readonly enabled = new Set<string>()
  #causes: readonly EventId[] = Object.freeze([])
  readonly #journal: Journal
  readonly #clock: { readonly tick: number }

  constructor(journal: Journal, clock: { readonly tick: number }) {
    this.#journal = journal
    this.#clock = clock
  }

  /** What `read` gives when there are no events, as just after a restore. */
  hidden<Result>(read: () => Result): Result {
    const { all } = this
    this.all = []
    try {
      return read()
    } finally {
      this.all = all
    }
  }

  /** Whatever `work` emits has these causes, unless it names its own. */
  because<Result>(causes: readonly EventId[], work: () => Result): Result {
    const outer = this.#causes
    this.#causes = causes
    try {
      return work()
    } finally {
      this.#causes = outer
    }
  }

  /** What an event emitted now would name as its causes. */
  get causes(): readonly EventId[] {
    return this.#causes
  }

  emit(type: string, data: unknown, causes: readonly EventId[] = this.#causes): EventId {
    if (this.#journal.beforeChange()) this.#journal.record(() => this.all.pop())
    const id = { tick: this.#clock.tick, sequence: this.all.length }
    this.all.push({ id, type, data, source: this.source, causes })
    return id
  }
}
