// A session as a socket's client knows it. It outlives the socket for a while, so that the client can come back.

import type * as z from 'zod'
import { GatewayError, type Region, type Reply, type Request, type ServerMessage } from '../../client/protocol.ts'
import { secret } from '../gateway/credentials.ts'
import { frameOf, regionOf } from '../gateway/frames.ts'
import { explain, type Gateway } from '../gateway/gateway.ts'
import { Replies } from '../gateway/replies.ts'
import type { Session } from '../gateway/session.ts'
import { type Encoded, encode } from './codec.ts'

/** The socket of the moment. */
export interface Wire {
  readonly binary: boolean
  /** Earlier messages are still waiting to go out. */
  readonly isBehind: boolean
  send(message: Encoded): void
  close(code: number, reason: string): void
}

type Parsed = z.output<typeof Request>

export const CLOSE = { normal: 1000, goingAway: 1001, policy: 1008, replaced: 4000 } as const
/** These change nothing, so one that is sent again is simply answered again. */
const READS: readonly Parsed['type'][] = ['observe', 'describe', 'status', 'watch']

export class Link {
  readonly key = secret()
  readonly session: Session
  readonly #gateway: Gateway
  readonly #report: (error: unknown) => void
  readonly #replies: Replies<number, Encoded>
  #wire: Wire | undefined
  #binary = false
  #highestId = -1
  #ticks = false
  #watch: { readonly region: Region; readonly every: number } | undefined
  #stopHearingTicks: (() => void) | undefined
  #expiry: NodeJS.Timeout | undefined

  constructor(gateway: Gateway, session: Session, report: (error: unknown) => void, onClose: () => void) {
    this.session = session
    this.#gateway = gateway
    this.#report = report
    this.#replies = new Replies(gateway.limits.replyBytes)
    session.onClose = (): void => {
      this.#wire?.close(CLOSE.policy, 'the session has been closed')
      this.#unplug()
      onClose()
    }
  }

  attach(wire: Wire, ticks: boolean): void {
    this.#wire?.close(CLOSE.replaced, 'the session has moved to another connection')
    this.#unplug()
    this.#wire = wire
    this.#binary = wire.binary
    this.#ticks = ticks
    this.session.listener = notice => this.#send(notice)
    this.#hearTicks()
  }

  /** After a goodbye its agents leave at once. After a fault they wait for it. */
  detach(wire: Wire, goodbye: boolean): void {
    if (this.#wire !== wire) return
    this.#unplug()
    if (goodbye) this.session.close()
    else this.#expiry = setTimeout(() => this.session.close(), this.#gateway.limits.lingerMs).unref()
  }

  get isAttached(): boolean {
    return this.#wire !== undefined
  }

  handle(request: Parsed): void {
    const { id } = request
    const wire = this.#wire
    let reply: Encoded | Promise<Encoded>
    if (id === undefined || READS.includes(request.type)) reply = this.#answer(request)
    else if (id > this.#highestId) {
      this.#highestId = id
      reply = this.#replies.keep(id, this.#answer(request))
    } else {
      const message = `ids must rise; if request ${id} was sent before, it was handled then, and its reply is no longer kept`
      reply = this.#replies.find(id) ?? encode({ type: 'error', id, code: 'forgotten', message }, this.#binary)
    }
    // On a later connection the client asks again, and would otherwise be answered twice.
    Promise.resolve(reply).then(encoded => wire?.send(encoded), this.#report)
  }

  async #answer(request: Parsed): Promise<Encoded> {
    const { id } = request
    try {
      return encode(
        { type: 'result', id, result: (await this.#perform(request)) ?? null } satisfies Reply,
        this.#binary,
      )
    } catch (error) {
      const { code, message } = explain(error, this.#report)
      return encode({ type: 'error', id, code, message } satisfies Reply, this.#binary)
    }
  }

  #perform(request: Parsed): unknown {
    const { session } = this
    // Charged here, so that a request which is sent again gets its first reply, whichever that was.
    session.credential.allowance?.spend(request.type === 'turn' ? Math.max(1, request.acts.length) : 1)
    switch (request.type) {
      case 'act':
        return session.act(request)
      case 'turn':
        return session.turn(request)
      case 'observe':
        return session.observe(request.actor, request.input)
      case 'join':
        return session.join(request)
      case 'leave':
        return session.leave(request.actor)
      case 'describe':
        return session.describe(request.actor)
      case 'status':
        return this.#gateway.status
      case 'operate':
        return this.#gateway.operate(session.credential, request.do)
      case 'watch':
        return this.#startWatching(request.region, request.every)
    }
  }

  #startWatching(region: Region | null | undefined, every: number): unknown {
    if (this.session.credential.rights === 'agent')
      throw new GatewayError('forbidden', "an agent knows only its observation; watching needs a spectator's token")
    this.#watch =
      region === null ? undefined : { region: regionOf(this.#gateway.stage.simulation.world, region), every }
    this.#hearTicks()
    if (this.#watch) this.#sendFrame(this.#watch.region)
    return { region: this.#watch?.region ?? null }
  }

  #hearTicks(): void {
    if (!this.#ticks && !this.#watch) return
    this.#stopHearingTicks ??= this.#gateway.afterTicks(() => {
      const { tick } = this.#gateway.stage.simulation
      if (this.#ticks) this.#send({ type: 'tick', tick })
      if (this.#watch && tick % this.#watch.every === 0) this.#sendFrame(this.#watch.region)
    })
  }

  /** A frame is soon out of date, so a slow spectator misses some and is never sent a backlog. */
  #sendFrame(region: Region): void {
    if (!this.#wire || this.#wire.isBehind) return
    const frame = frameOf(this.#gateway.stage.simulation.world, region)
    const [ids, x, y] = [frame.ids, frame.x, frame.y].map(column =>
      this.#binary ? new Uint8Array(column.buffer, 0, column.byteLength) : Array.from(column),
    )
    this.#send({ ...frame, ids, x, y })
  }

  #send(message: ServerMessage): void {
    this.#wire?.send(encode(message, this.#binary))
  }

  #unplug(): void {
    clearTimeout(this.#expiry)
    this.#stopHearingTicks?.()
    this.#stopHearingTicks = undefined
    this.#wire = undefined
    this.session.listener = undefined
  }
}
