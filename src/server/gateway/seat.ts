import { endingOf } from '../../../systems/common/endings.ts'
import type { Notice } from '../../client/protocol.ts'
import type { Actor, Ending, EventId, Inbox, WorldView } from '../../sim/index.ts'

interface Waiter {
  readonly of: EventId
  /** The tick at which it gives up. */
  readonly until: number
  resolve(ending: Ending | undefined): void
}

/** Whoever holds seats. */
export interface Holder {
  /** Absent while nobody listens. */
  readonly listener: ((notice: Notice) => void) | undefined
  /** Its joins and leaves that await a tick. */
  readonly arrangements: number
  unseat(seat: Seat, reason: string): void
}

const LISTS = ['messages', 'alerts', 'endings'] as const

/** One session's hold on one actor. */
export class Seat {
  /** In lockstep, what it has sent and no tick has yet taken. Each submits one turn's inputs. */
  readonly turns: (() => void)[] = []
  /** The role that its holder was last told of. */
  role: string
  /** In lockstep, the deadlines that it has missed in a row. */
  missed = 0
  /** Its `leave` is on the way. */
  leaving = false
  #waiters: Waiter[] = []
  /** The number of the last item of each list that its holder was told of. */
  readonly #told = { messages: 0, alerts: 0, endings: 0 }
  readonly name: string
  /** A name can pass to another entity. A handle cannot. */
  readonly #handle: number
  readonly #world: WorldView

  constructor(
    readonly holder: Holder,
    world: WorldView,
    actor: Actor,
  ) {
    this.name = actor.name
    this.role = actor.role
    this.#world = world
    this.#handle = world.handle(actor.id)
    // What an actor heard before it was taken over is in its observation, and is no news.
    const inbox = world.law.inbox(actor)
    for (const list of LISTS) this.#told[list] = inbox[list].findLast(({ tick }) => tick < world.tick)?.number ?? 0
  }

  /** Undefined once the world has removed it, or handed it back. */
  get actor(): Actor | undefined {
    const actor = this.#world.law.actor(this.#world.resolve(this.#handle) ?? 0)
    return actor?.name === this.name && actor.origin ? actor : undefined
  }

  get isWaiting(): boolean {
    return this.#waiters.length > 0
  }

  /** The ending of an action, or undefined if it has not come within `ticks`. */
  ending(of: EventId, ticks: number): Promise<Ending | undefined> {
    return new Promise(resolve => {
      this.#waiters.push({ of, until: this.#world.tick + ticks, resolve })
      const { actor } = this
      if (actor) this.wake(actor)
      else this.stopWaiting()
    })
  }

  /** Answers those whose wait is over. */
  wake(actor: Actor): void {
    const { endings } = this.#world.law.inbox(actor)
    this.#waiters = this.#waiters.filter(({ of, until, resolve }) => {
      const ending = endingOf(endings, of)
      // An ending may have been pushed out of a short inbox by later ones.
      const over =
        ending !== undefined || this.#world.tick >= until || (endings.length > 0 && !this.#isDoing(actor, of))
      if (over) resolve(ending)
      return !over
    })
  }

  stopWaiting(): void {
    for (const { resolve } of this.#waiters.splice(0)) resolve(undefined)
  }

  /** What has reached the actor since this was last called, if anything has. */
  news(actor: Actor): Inbox | undefined {
    const inbox = this.#world.law.inbox(actor)
    if (LISTS.every(list => (inbox[list].at(-1)?.number ?? 0) <= this.#told[list])) return undefined
    const fresh = LISTS.map(list => {
      const items = inbox[list].filter(({ number }) => number > this.#told[list])
      this.#told[list] = items.at(-1)?.number ?? this.#told[list]
      return [list, items]
    })
    return Object.fromEntries(fresh)
  }

  #isDoing(actor: Actor, { tick, sequence }: EventId): boolean {
    const of = this.#world.law.status(actor).doing?.of
    return of?.tick === tick && of.sequence === sequence
  }
}
