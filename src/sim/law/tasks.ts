// Actions that take time. An actor has one at most: starting another interrupts it.

import * as z from 'zod'
import { document } from '../ecs/component.ts'
import { messageOf } from '../errors.ts'
import type { EventId } from '../events.ts'
import { frozen } from '../plain.ts'
import type { Task } from './action.ts'
import type { Actor, Roster } from './actors.ts'
import type { Catalogue } from './catalogue.ts'
import type { Inboxes } from './inbox.ts'
import type { Ending } from './outcome.ts'
import type { Realm } from './realm.ts'
import type { Visibility } from './visibility.ts'

interface Running {
  readonly action: string
  readonly input: Readonly<Record<string, unknown>>
  readonly begun: unknown
  readonly since: number
  /** The attempt that the caller knows, and the one that began the work. They differ after a hold. */
  readonly of: EventId
  readonly cause: EventId
}

export const TaskRecord = document('law.Task', z.custom<Running>())

type Close = Pick<Ending, 'status' | 'result' | 'reason'>

export class Tasks {
  readonly #realm: Realm
  readonly #parts: {
    readonly roster: Roster
    readonly catalogue: Catalogue
    readonly inboxes: Inboxes
    readonly visibility: Visibility
  }

  constructor(
    realm: Realm,
    parts: {
      readonly roster: Roster
      readonly catalogue: Catalogue
      readonly inboxes: Inboxes
      readonly visibility: Visibility
    },
  ) {
    this.#realm = realm
    this.#parts = parts
  }

  of({ id }: Actor): Running | undefined {
    const { world } = this.#realm
    return world.has(id, TaskRecord) ? world.get(id, TaskRecord) : undefined
  }

  begin({ id }: Actor, task: Omit<Running, 'since'>): void {
    const { world } = this.#realm
    world.set(id, TaskRecord({ ...task, since: world.tick }))
  }

  interrupt(actor: Actor, reason: string): void {
    const running = this.of(actor)
    if (running)
      this.#realm.world.because([running.cause, ...this.#realm.causes], () =>
        this.#end(actor, running, { status: 'interrupted', reason }),
      )
  }

  advanceAll(): void {
    const { world } = this.#realm
    for (const id of world.query(TaskRecord)) {
      const actor = this.#parts.roster.find(id)
      const running = actor && this.of(actor)
      if (!running) continue
      world.because([running.cause], () => {
        const close = this.#advance(actor, running)
        // Its progress may have interrupted it, or started another action, and so have ended it already.
        if (close && (this.of(actor) === running || !world.alive(id))) this.#end(actor, running, close)
      })
    }
  }

  #advance(actor: Actor, running: Running): Close | undefined {
    const { catalogue, visibility } = this.#parts
    try {
      return this.#realm.world.transaction(world => {
        const action = catalogue.find(running.action)
        if (!action?.progress) throw new Error(`the world no longer has a lasting action ${running.action}`)
        const progress = action.progress(world, this.#view(actor, running))
        if (progress === 'again') return undefined
        if (typeof progress !== 'object' || progress === null || !('result' in progress))
          throw new Error(`the progress of ${action.name} gave neither 'again' nor { result }`)
        const result = visibility.reveal(actor, action, frozen(progress.result ?? null, 'the result')) ?? null
        return { status: 'done', result }
      })
    } catch (error) {
      return { status: 'failed', reason: messageOf(error) }
    }
  }

  #end(actor: Actor, running: Running, close: Close): void {
    const { world } = this.#realm
    const { action, of } = running
    let ending = close
    // First, or a `stop` that starts another action would end this one again, without end.
    world.remove(actor.id, TaskRecord)
    try {
      if (world.alive(actor.id))
        world.transaction(transaction =>
          this.#parts.catalogue.find(action)?.stop?.(transaction, this.#view(actor, running)),
        )
    } catch (error) {
      ending = { status: 'failed', reason: messageOf(error) }
    }
    this.#parts.inboxes.end(actor, { action, of, ...ending })
  }

  #view(actor: Actor, { action, input, begun, since }: Running): Task {
    return { action, actor, input, begun, ticks: this.#realm.world.tick - since + 1 }
  }
}
