// Join, observe, act and leave, for one caller. Every protocol calls these, and none of them knows any rule.

import {
  type Acting,
  type Answer,
  GatewayError,
  type Joining,
  type Notice,
  type Part,
  type Turn,
  type TurnResult,
} from '../../client/protocol.ts'
import { InputError } from '../../sim/errors.ts'
import type { Actor, Outcome } from '../../sim/index.ts'
import { Leavers } from '../../sim/law/budgets.ts'
import { checkPlain } from '../../sim/plain.ts'
import { bytesIn, type Limits } from '../limits.ts'
import type { Credential } from './credentials.ts'
import { type Holder, Seat } from './seat.ts'
import type { Stage } from './stage.ts'
import { partOf } from './tools.ts'

export interface Venue {
  readonly stage: Stage
  readonly limits: Limits
  readonly hasLaw: boolean
}

/** What a request holds as it waits, beyond its data. */
const REQUEST_BYTES = 512

export class Session implements Holder {
  listener: ((notice: Notice) => void) | undefined
  /** Called if the gateway ends it. */
  onClose: (() => void) | undefined
  arrangements = 0
  closed = false
  readonly #venue: Venue
  readonly #seats = new Map<string, Seat>()
  #waiting = 0
  /** Why its last agent is gone, until `reportLoss` has said so. */
  #loss: string | undefined
  #entering: Promise<Part> | undefined

  constructor(
    readonly credential: Credential,
    venue: Venue,
  ) {
    this.#venue = venue
  }

  get actors(): string[] {
    return [...this.#seats.keys()]
  }

  async join({ name: asked, profile, takeOver }: Joining): Promise<Part> {
    const { stage, limits, hasLaw } = this.#venue
    const { credential } = this
    this.#checkRights()
    if (!hasLaw) throw new GatewayError('refused', 'this world has no law, and so no actions; it can only be watched')
    if (credential.name !== undefined && (asked ?? credential.name) !== credential.name)
      throw new GatewayError('forbidden', `this token is for ${credential.name} alone`)
    if (this.#seats.size + this.arrangements >= limits.agents)
      throw new GatewayError('too-many', `a session drives ${limits.agents} agents at most`)
    if (JSON.stringify(checked(profile, 'profile')).length > limits.profileChars)
      throw new GatewayError('too-large', `a profile is ${limits.profileChars} characters of JSON at most`)
    if (stage.broken) throw new GatewayError('ended', stage.ended as string)
    const { world } = stage.simulation
    const name = credential.name ?? asked ?? this.#freeName()
    if (stage.seats.has(name)) throw new GatewayError('refused', `${name} is already driven from outside`)
    // An invitation by name is the operator's word that its bearer may be that actor.
    const invited = credential.name === undefined ? undefined : world.law.actor(name)
    const { role = invited?.role, master = invited?.master } = credential
    const returning = stage.absentees?.claim({ name, role, master: master ?? false, profile: profile ?? {} })
    if (returning) return this.#sit(stage, returning)

    const bytes = this.#reserve(0, bytesIn(profile))
    stage.seats.set(name, undefined)
    this.arrangements++
    try {
      const { refusal } = await stage.submit({
        type: 'join',
        name,
        profile,
        role,
        master,
        takeOver: invited ? true : takeOver,
      })
      if (refusal !== undefined) throw new GatewayError('refused', refusal)
      const actor = world.law.actor(name)
      if (!actor) throw new GatewayError('refused', `${name} did not outlast its first tick`)
      return this.#sit(stage, actor)
    } catch (error) {
      stage.seats.delete(name)
      throw error
    } finally {
      this.arrangements--
      this.#release(0, bytes)
    }
  }

  /** Joins, unless the session has an agent. It is how a caller with no connection gets the actor of its credential. */
  async enter(): Promise<void> {
    if (this.#seats.size > 0) return
    this.#entering ??= this.join({}).finally(() => {
      this.#entering = undefined
    })
    await this.#entering
  }

  /** Throws once after the world has removed its agent, so that no call meant for that one is made by its successor. */
  reportLoss(): void {
    const loss = this.#loss
    this.#loss = undefined
    if (loss !== undefined) throw new GatewayError('no-agent', loss)
  }

  forgetLoss(): void {
    this.#loss = undefined
  }

  /** Tells the listener what happened while there was none. */
  catchUp(): void {
    const { stage } = this.#venue
    if (stage.broken) return
    for (const seat of this.#seats.values()) if (seat.actor) stage.inform(seat, seat.actor)
  }

  describe(actor?: string): Part {
    return partOf(this.#venue.stage.simulation, this.#actor(this.#seat(actor)))
  }

  /** The outcome of the world's `observe` action. */
  observe(actor?: string, input?: unknown): Promise<Answer> {
    return this.act({ actor, action: 'observe', input })
  }

  /** `heldBytes` is the weight of the request, where that may hold much more than the input, such as keys that are ignored. */
  async act({ actor, action, input, wait }: Acting, heldBytes = 0): Promise<Answer> {
    const { stage, limits } = this.#venue
    const seat = this.#seat(actor)
    const { law } = stage.simulation.world
    const data = checked(input)
    if (law.action(action)?.access === 'free') return law.act(this.#actor(seat), action, data)
    const bytes = this.#reserve(1, Math.max(bytesIn(data), heldBytes))
    try {
      const { outcome } = await stage.takeTurn(seat, () => this.#submit(seat, action, input))
      if (!wait || outcome?.status !== 'started') return outcome as Outcome
      const ending = await seat.ending(outcome.id, limits.waitTicks)
      return ending ? { ...outcome, ending } : outcome
    } finally {
      this.#release(1, bytes)
    }
  }

  /** Any number of agents' actions, in one tick. If one of them is malformed, none is sent. */
  async turn({ acts, observe }: Turn): Promise<TurnResult> {
    const { stage } = this.#venue
    this.#checkRights()
    const bySeat = new Map<Seat, number[]>()
    for (const [index, { actor, input }] of acts.entries()) {
      const seat = this.#seat(actor)
      checked(input)
      if (!bySeat.get(seat)?.push(index)) bySeat.set(seat, [index])
    }
    const looking = observe && checked(observe === true ? {} : observe)
    const outcomes: (Outcome | null)[] = acts.map(() => null)
    const play = async (seat: Seat, index: number): Promise<void> => {
      const { action, input } = acts[index]
      if (action === undefined) await stage.nextTick()
      else if (stage.seats.get(seat.name) === seat)
        outcomes[index] = (await this.#submit(seat, action, input)).outcome as Outcome
    }
    const bytes = this.#reserve(acts.length, bytesIn([acts, looking]))
    try {
      await Promise.all(
        Array.from(bySeat, ([seat, indexes]) =>
          stage.takeTurn(seat, () => Promise.all(indexes.map(index => play(seat, index)))),
        ),
      )
    } finally {
      this.#release(acts.length, bytes)
    }
    const { tick, world } = stage.simulation
    if (!looking) return { tick, outcomes }
    const observations = Array.from(bySeat.keys(), ({ name, actor }) => {
      const free = actor && world.law.action('observe')?.access === 'free'
      const outcome = free ? world.law.act(actor, 'observe', looking) : undefined
      return [name, outcome?.status === 'done' ? outcome.result : null]
    })
    return { tick, outcomes, observations: Object.fromEntries(observations) }
  }

  async leave(actor?: string): Promise<void> {
    await this.#leave(this.#seat(actor))
  }

  /** Its agents leave the world. */
  close(): void {
    if (this.closed) return
    this.closed = true
    this.listener = undefined
    for (const seat of this.#seats.values()) this.#abandon(seat)
    this.onClose?.()
  }

  unseat(seat: Seat, reason: string): void {
    this.#seats.delete(seat.name)
    if (seat.leaving) return
    this.listener?.({ type: 'gone', actor: seat.name, reason })
    if (this.#seats.size === 0) this.#loss = `${seat.name} is gone: ${reason}. From your next call you are a new agent`
  }

  #sit(stage: Stage, actor: Actor): Part {
    const seat = new Seat(this, stage.simulation.world, actor)
    stage.seats.set(actor.name, seat)
    this.#seats.set(actor.name, seat)
    // It may be the last of the players that the first tick waits for.
    stage.pace.wake()
    if (this.closed) this.#abandon(seat)
    return partOf(stage.simulation, actor)
  }

  #abandon(seat: Seat): void {
    // It can fail only if the run has ended, and nobody is left to tell.
    if (!seat.leaving) this.#leave(seat).catch(() => {})
  }

  /** What it has already sent comes first. */
  async #leave(seat: Seat): Promise<void> {
    const { stage } = this.#venue
    seat.leaving = true
    this.arrangements++
    try {
      const leave = async (): Promise<unknown> =>
        stage.seats.get(seat.name) === seat && stage.submit({ type: 'leave', actor: seat.name })
      await (seat.turns.length > 0 ? stage.takeTurn(seat, leave) : leave())
    } finally {
      this.arrangements--
      stage.vacate(seat, 'it has left')
    }
  }

  #submit(seat: Seat, action: string, input: unknown): ReturnType<Stage['submit']> {
    const { stage } = this.#venue
    if (stage.seats.get(seat.name) !== seat) return Promise.reject(gone(seat))
    return stage.submit({ type: 'act', actor: seat.name, action, input })
  }

  /** Makes room for a request to wait, and gives the bytes to release. */
  #reserve(actions: number, dataBytes: number): number {
    const { waiting, waitingBytes } = this.#venue.limits
    const { credential } = this
    const bytes = REQUEST_BYTES + dataBytes
    if (this.#waiting + actions > waiting)
      throw new GatewayError('too-many', `a session has ${waiting} actions waiting at most`)
    if (credential.waitingBytes > 0 && credential.waitingBytes + bytes > waitingBytes)
      throw new GatewayError('too-many', `a token has ${waitingBytes} bytes of requests waiting at most`)
    this.#waiting += actions
    credential.waitingBytes += bytes
    return bytes
  }

  #release(actions: number, bytes: number): void {
    this.#waiting -= actions
    this.credential.waitingBytes -= bytes
  }

  #checkRights(): void {
    const { rights, revoked } = this.credential
    if (revoked) throw new GatewayError('unauthorized', 'the token has been revoked')
    if (rights !== 'agent')
      throw new GatewayError('forbidden', `a token for ${rights === 'operator' ? 'an' : 'a'} ${rights} drives no agent`)
  }

  /** The answer is the same for another's agent as for none, so that asking reveals nothing. */
  #seat(name: string | undefined): Seat {
    const { stage } = this.#venue
    this.#checkRights()
    if (stage.broken) throw new GatewayError('ended', stage.ended as string)
    if (name === undefined && this.#seats.size > 1) {
      const [first, second] = this.#seats.keys()
      const some = `${JSON.stringify(first)} and ${JSON.stringify(second)}`
      throw new GatewayError('bad-request', `you have several agents, among them ${some}; say which, as "actor"`)
    }
    const seat = name === undefined ? this.#seats.values().next().value : this.#seats.get(name)
    if (!seat || seat.leaving)
      throw new GatewayError(
        'no-agent',
        name === undefined ? 'you have no agent; join first' : `you have no agent ${JSON.stringify(name)}`,
      )
    this.#actor(seat)
    return seat
  }

  #actor(seat: Seat): Actor {
    const { actor } = seat
    if (!actor) throw gone(seat)
    return actor
  }

  /** Never a leaver's, whose spending it would take on. The count starts again when a run is served again. */
  #freeName(): string {
    const { stage } = this.#venue
    const { world } = stage.simulation
    const leavers = [...world.resource(Leavers).list]
    for (;;) {
      const name = `agent-${++stage.namesGiven}`
      if (!stage.seats.has(name) && !world.law.actor(name) && !leavers.some(left => left.name === name)) return name
    }
  }
}

function gone({ name }: Seat): GatewayError {
  return new GatewayError('no-agent', `${name} is no longer in the world`)
}

/** Refuses what is not JSON data before it can call for a tick. The simulation makes the one copy. */
function checked(value: unknown = {}, name = 'input'): unknown {
  try {
    checkPlain(value, name)
    return value
  } catch (error) {
    throw error instanceof InputError ? new GatewayError('bad-request', error.message) : error
  }
}
