// Counts the records that a goal chooses, and those that satisfy it. After the first count, it judges only those that changed.

import { messageOf, type WorldView } from 'tickworld'
import { type Id, RecordChanged, type Records, revisionOf, type Shown } from '../kit/records.ts'

export type RowTest = (row: Shown) => boolean

/** A condition that cannot be decided for a record does not hold for it. */
type Verdict = 'passed over' | 'unclear' | 'satisfies' | 'fails' | 'undecided'

export type Counts = Readonly<Record<Verdict, number>>

const READS = new Set<string | symbol>(['lookup', 'count'])

/** A cache: its counts are always those that a fresh one would give. */
export class Census {
  readonly #kind: Records
  readonly #kinds: ReadonlyMap<string, Records>
  readonly #verdicts = new Map<Id, Verdict>()
  #counts!: Record<Verdict, number>
  /** What the conditions read beside the row, as JSON. */
  #context: string | undefined
  #revision = 0
  /** The kinds that presenting a record has read, each at its revision then. */
  readonly #consulted = new Map<string, number>()
  /** Presenting a record has read something that has no revision, such as the clock. */
  #opaque = false

  constructor(kind: Records, kinds: ReadonlyMap<string, Records>) {
    this.#kind = kind
    this.#kinds = kinds
  }

  count(world: WorldView, where: RowTest, satisfy: RowTest, context: string): Counts {
    const kind = this.#kind
    const revision = revisionOf(world, kind.name)
    const changes = revision === this.#revision ? [] : world.events(RecordChanged)
    const changed = changes.flatMap(({ data }) => (data.kind === kind.name ? data.id : []))
    const isCurrent =
      context === this.#context &&
      !this.#opaque &&
      this.#revision + changed.length === revision &&
      [...this.#consulted].every(([name, then]) => revisionOf(world, name) === then)
    if (!isCurrent) this.#clear()
    const ids = isCurrent ? new Set(changed) : kind.list(world).map(({ id }) => id)
    const watched = this.#watching(world)
    for (const id of ids) {
      const [before, row] = [this.#verdicts.get(id), kind.find(world, id)]
      const verdict = row && judge(kind.present(watched, row), where, satisfy)
      if (before) this.#counts[before]--
      if (verdict) this.#counts[verdict]++
      if (verdict) this.#verdicts.set(id, verdict)
      else this.#verdicts.delete(id)
      world.countWork('records judged', 1)
    }
    this.#context = context
    this.#revision = revision
    return this.#counts
  }

  #clear(): void {
    this.#verdicts.clear()
    this.#consulted.clear()
    this.#opaque = false
    this.#counts = { 'passed over': 0, unclear: 0, satisfies: 0, fails: 0, undecided: 0 }
  }

  /** The world, noting what is read through it. */
  #watching(world: WorldView): WorldView {
    return new Proxy(world, {
      get: (_, key): unknown => {
        const member = Reflect.get(world, key)
        if (!READS.has(key) && key !== 'get') this.#opaque = true
        if (typeof member !== 'function') return member
        return (...given: unknown[]): unknown => {
          const { name = '' } = Object(given[key === 'get' ? 1 : 0])
          if (this.#kinds.has(name)) this.#consulted.set(name, revisionOf(world, name))
          else this.#opaque = true
          return member.apply(world, given)
        }
      },
    })
  }
}

function answerOf(test: RowTest, row: Shown): boolean | string {
  try {
    return test(row)
  } catch (error) {
    return messageOf(error)
  }
}

function judge(row: Shown, where: RowTest, satisfy: RowTest): Verdict {
  const chosen = answerOf(where, row)
  if (chosen !== true) return chosen === false ? 'passed over' : 'unclear'
  const satisfies = answerOf(satisfy, row)
  return satisfies === true ? 'satisfies' : satisfies === false ? 'fails' : 'undecided'
}
