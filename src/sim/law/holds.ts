import * as z from 'zod'
import { document } from '../ecs/component.ts'
import type { EventId } from '../events.ts'
import type { Actor, Roster } from './actors.ts'
import { LawEvents } from './events.ts'
import type { Inboxes } from './inbox.ts'
import type { Objection } from './outcome.ts'
import type { Realm } from './realm.ts'

/** So that one actor cannot fill the world with requests. */
const MAX_OPEN = 100

/** An action that waits for a decision. */
export interface Hold {
  readonly id: string
  readonly actor: string
  readonly action: string
  readonly input: unknown
  /** Each of these policies needs the approval of the role beside it. */
  readonly waiting: readonly { readonly policy: string; readonly to: string; readonly reason: string }[]
  /** In world seconds. */
  readonly expires: number
}

/** What lets a held action through the pipeline a second time. */
export interface Approval {
  /** The attempt that was first held. */
  readonly of: EventId
  readonly policies: readonly string[]
  readonly events: readonly EventId[]
}

export interface OpenHold extends Hold {
  /** The requester's handle, since its name may pass to another. */
  readonly requester: number
  readonly approved: Approval
}

/** The role that a hold waits for, or null if there are several. */
function deciderOf({ waiting: [{ to }, ...others] }: Hold): string | null {
  return others.every(other => other.to === to) ? to : null
}

export const HoldRecord = document('law.Hold', z.custom<OpenHold>(), {
  indexes: {
    id: hold => hold.id,
    requester: hold => hold.requester,
    decider: deciderOf,
    expires: hold => hold.expires,
  },
})

export class Holds {
  readonly #realm: Realm
  readonly #roster: Roster
  readonly #inboxes: Inboxes

  constructor(realm: Realm, roster: Roster, inboxes: Inboxes) {
    this.#realm = realm
    this.#roster = roster
    this.#inboxes = inboxes
  }

  /** Returns the hold's id. Throws if there is no room for it. */
  open(actor: Actor, request: Pick<OpenHold, 'action' | 'input' | 'waiting' | 'approved'>, timeout: number): string {
    const { world, time } = this.#realm
    if (this.#of(actor).length >= MAX_OPEN) throw new Error(`${actor.name} already has ${MAX_OPEN} actions on hold`)
    const id = `hold-${world.nextNumber('law.hold')}`
    world.spawn(
      HoldRecord({
        id,
        actor: actor.name,
        ...request,
        expires: time.seconds + timeout,
        requester: world.handle(actor.id),
      }),
    )
    return id
  }

  /** Soonest to expire first. With an actor, those that it asked for or may decide. */
  list(actor?: Actor): Hold[] {
    const { world } = this.#realm
    const expiry = (entity: number): number => world.get(entity, HoldRecord).expires
    // Every observation asks, and most worlds have none.
    if (world.count(HoldRecord, 'expires') === 0) return []
    const entities = actor
      ? [...new Set([...this.#of(actor), ...this.#awaiting(actor.role)])].sort((a, b) => expiry(a) - expiry(b) || a - b)
      : world.lookup(HoldRecord, 'expires')
    return entities
      .map(entity => world.get(entity, HoldRecord))
      .filter(hold => this.#requester(hold) !== undefined)
      .map(({ requester: _requester, approved: _approved, ...hold }) => hold)
  }

  awaits(role: string): boolean {
    const { world } = this.#realm
    return this.#awaiting(role).some(entity => this.#requester(world.get(entity, HoldRecord)) !== undefined)
  }

  objectionToDecider(actor: Actor, id: string): Objection | undefined {
    const hold = this.#find(id)?.hold
    if (!hold) return { step: 'capability', rule: 'holds', reason: `there is no open hold ${JSON.stringify(id)}` }
    const rule = hold.waiting[0].policy
    if (this.#requester(hold)?.id === actor.id)
      return { step: 'permission', rule, reason: 'nobody decides their own request' }
    if (hold.waiting.some(({ to }) => to === actor.role)) return undefined
    return {
      step: 'permission',
      rule,
      reason: `only role ${hold.waiting.map(({ to }) => to).join(' or ')} decides ${id}`,
    }
  }

  /** Once the last approval is in, closes the hold and returns it. */
  approve(actor: Actor, id: string): { requester: Actor; hold: OpenHold } | undefined {
    const { world } = this.#realm
    const { entity, hold: before, requester } = this.#get(id)
    const event = this.#realm.emit(LawEvents.approved, { actor: actor.name, hold: id })
    const granted = before.waiting.filter(({ to }) => to === actor.role).map(({ policy }) => policy)
    const { of, policies, events } = before.approved
    const hold = {
      ...before,
      waiting: before.waiting.filter(({ to }) => to !== actor.role),
      approved: { of, policies: [...policies, ...granted], events: [...events, event] },
    }
    if (hold.waiting.length === 0) {
      world.despawn(entity)
      return { requester, hold }
    }
    world.set(entity, HoldRecord(hold))
    return undefined
  }

  reject(actor: Actor, id: string, why: string | undefined): void {
    const { entity, hold } = this.#get(id)
    const event = this.#realm.emit(LawEvents.rejected, { actor: actor.name, hold: id, ...(why ? { reason: why } : {}) })
    this.#close(entity, 'rejected', `${actor.name} rejected it${why ? `: ${why}` : ''}`, [hold.approved.of, event])
  }

  expire(): void {
    const { world, time } = this.#realm
    for (const entity of world.lookup(HoldRecord, 'expires', { to: time.seconds }))
      this.#close(entity, 'expired', 'nobody decided in time', [world.get(entity, HoldRecord).approved.of])
  }

  withdraw(actor: Actor): void {
    const { world, causes } = this.#realm
    for (const entity of this.#of(actor))
      this.#close(entity, 'interrupted', `${actor.name} left`, [world.get(entity, HoldRecord).approved.of, ...causes])
  }

  #close(
    entity: number,
    status: 'rejected' | 'expired' | 'interrupted',
    reason: string,
    causes: readonly EventId[],
  ): void {
    const { world } = this.#realm
    const hold = world.get(entity, HoldRecord)
    const requester = this.#requester(hold)
    if (requester) this.#inboxes.end(requester, { action: hold.action, of: hold.approved.of, status, reason }, causes)
    world.despawn(entity)
  }

  #of({ id }: Actor): number[] {
    const { world } = this.#realm
    return world.lookup(HoldRecord, 'requester', { equals: world.handle(id) })
  }

  #awaiting(role: string): number[] {
    const { world } = this.#realm
    const shared = world
      .lookup(HoldRecord, 'decider', { equals: null })
      .filter(entity => world.get(entity, HoldRecord).waiting.some(({ to }) => to === role))
    return world.lookup(HoldRecord, 'decider', { equals: role }).concat(shared)
  }

  #requester({ requester }: OpenHold): Actor | undefined {
    return this.#roster.find(this.#realm.world.resolve(requester) ?? 0)
  }

  /** A hold is closed at the end of the tick that reaches its time, which may lie past it. */
  #find(id: string): { entity: number; hold: OpenHold; requester: Actor } | undefined {
    const { world, time } = this.#realm
    const [entity] = world.lookup(HoldRecord, 'id', { equals: id })
    if (entity === undefined) return undefined
    const hold = world.get(entity, HoldRecord)
    const requester = this.#requester(hold)
    return requester && time.seconds <= hold.expires ? { entity, hold, requester } : undefined
  }

  #get(id: string): { entity: number; hold: OpenHold; requester: Actor } {
    const found = this.#find(id)
    if (!found) throw new Error(`there is no open hold ${JSON.stringify(id)}`)
    return found
  }
}
