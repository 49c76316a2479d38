// One page's WebSocket: its greeting, its questions, and the state that it is pushed.

import type { WebSocket } from 'ws'
import * as z from 'zod'
import { GatewayError } from '../../client/protocol.ts'
import { withBlame } from '../../runner/blame.ts'
import { pack } from '../../runs/packing.ts'
import { explain } from '../../server/gateway/gateway.ts'
import { Allowance, type Limits } from '../../server/limits.ts'
import { parse } from '../../server/requests.ts'
import { decode } from '../../server/socket/codec.ts'
import { keepAlive } from '../../server/socket/heartbeat.ts'
import { CLOSE } from '../../server/socket/link.ts'
import { InputError } from '../../sim/errors.ts'
import { ParamsError } from '../../sim/params.ts'
import type { Faults, HostMessage, Showing } from '../protocol.ts'
import { movers } from './controls.ts'
import type { Deck } from './deck.ts'
import type { Handler } from './handler.ts'
import { handlers } from './handlers.ts'
import { Pusher } from './pusher.ts'
import { spectatorHandlers } from './spectator.ts'
import { Teller } from './state.ts'
import { Visit } from './visit.ts'

const Hello = z.strictObject({ type: z.literal('hello'), token: z.string() })
const Ask = z.strictObject({ type: z.literal('ask'), id: z.int(), name: z.string().max(100), input: z.unknown() })

const ASKS_PER_SECOND = 1000
const MAX_UNANSWERED = 256
const LONGEST_ERROR = 2000

export interface Admission {
  readonly deck: Deck
  readonly rights: Showing['rights']
  /** Of its token, beside the page's own. */
  readonly allowance?: Allowance
  leave?(): Promise<void>
}

interface Door {
  readonly limits: Limits
  /** Throws for a token that may not view. */
  admit(token: string, onRevoked: () => void): Admission
  report(error: unknown): void
}

interface Guest extends Admission {
  readonly visit: Visit
  readonly pusher: Pusher
}

/** The first of each parameter's. */
function faultsIn(error: unknown): Faults {
  const refusal = error instanceof GatewayError ? error.cause : error
  const faults = new Map<string, string>()
  for (const { path, message } of refusal instanceof ParamsError ? refusal.issues : []) {
    const [name, ...within] = path.map(String)
    if (name !== undefined && !faults.has(name))
      faults.set(name, [...within, message].join(': ').slice(0, LONGEST_ERROR))
  }
  return [...faults]
}

export class Page {
  readonly #socket: WebSocket
  readonly #door: Door
  readonly #allowance: Allowance
  #guest: Guest | undefined
  #unanswered = 0
  #largestBytes = 0

  constructor(socket: WebSocket, door: Door) {
    this.#socket = socket
    this.#door = door
    this.#allowance = new Allowance(Math.min(ASKS_PER_SECOND, door.limits.requestsPerSecond))
    keepAlive(socket, door.limits, () => this.#guest !== undefined)
    socket.on('message', (bytes: Buffer, binary) => void this.#receive(bytes, binary).catch(door.report))
    socket.on('ping', () => this.#checkQueue())
  }

  async #receive(bytes: Buffer, binary: boolean): Promise<void> {
    if (this.#socket.readyState !== this.#socket.OPEN) return
    const guest = this.#guest
    let id: number | undefined
    try {
      const message = decode(bytes, binary, this.#door.limits.nesting)
      if (!guest) return this.#greet(parse(Hello, message, 'the first message').token)
      if (Number.isSafeInteger(Object(message).id)) id = Object(message).id
      this.#allowance.spend(1)
      guest.allowance?.spend(1)
      const ask = parse(Ask, message)
      this.#send(pack({ type: 'answer', id: ask.id, answer: await this.#answer(guest, ask) } satisfies HostMessage))
    } catch (error) {
      const { code, message } = this.#explain(error)
      const refusal = { code, message: message.slice(0, LONGEST_ERROR), faults: faultsIn(error) }
      this.#send(pack({ type: 'error', id, ...refusal } satisfies HostMessage))
      // No page sends what cannot even be answered.
      if (id === undefined) this.#socket.close(CLOSE.policy, code)
    }
  }

  #greet(token: string): void {
    const { admit, report } = this.#door
    const admission = admit(token, () => this.#socket.close(CLOSE.policy, 'the token has been revoked'))
    const { deck, rights } = admission
    const [visit, teller] = [new Visit(deck), new Teller(deck, rights)]
    const pusher = new Pusher({
      state: () => teller.state,
      isBehind: () => this.#socket.bufferedAmount > 0,
      send: bytes => this.#send(bytes),
      report,
    })
    const unfollow = deck.follow(pusher)
    this.#guest = { ...admission, visit, pusher }
    this.#socket.on('close', () => {
      unfollow()
      pusher.close()
      visit.end()
      admission.leave?.().catch(report)
    })
    pusher.stir()
  }

  async #answer({ visit, pusher, deck, rights }: Guest, { name, input }: z.output<typeof Ask>): Promise<unknown> {
    if (!Object.hasOwn(handlers, name)) throw new GatewayError('bad-request', `there is no question "${name}"`)
    const allowed: Partial<Record<string, Handler<z.ZodType, unknown, Visit>>> =
      rights === 'operator' ? handlers : spectatorHandlers
    const handler = allowed[name]
    if (!handler) throw new GatewayError('forbidden', "that needs the operator's token")
    if (this.#unanswered >= MAX_UNANSWERED)
      throw new GatewayError('too-many', `a page has ${MAX_UNANSWERED} questions waiting at most`)
    const parsed = parse(handler.input, input, name)
    this.#unanswered++
    try {
      if (deck.playhead && !deck.playhead.gauge) await deck.playhead.recovery
      return await handler.answer(visit, parsed)
    } finally {
      if (Object.hasOwn(movers, name)) await pusher.told()
      this.#unanswered--
    }
  }

  /** Whatever a world throws is the operator's to see. It may show what a spectator cannot. */
  #explain(error: unknown): GatewayError {
    if (error instanceof GatewayError || this.#guest?.rights !== 'operator') return explain(error, this.#door.report)
    return new GatewayError(error instanceof InputError ? 'bad-request' : 'internal', withBlame(error))
  }

  #send(bytes: Uint8Array): void {
    if (this.#socket.readyState !== this.#socket.OPEN || !this.#checkQueue()) return
    this.#largestBytes = Math.max(this.#largestBytes, bytes.length)
    this.#socket.send(bytes)
  }

  /** Drops a page that asks and does not read. One answer, such as a crowd's positions, may alone be over the limit. */
  #checkQueue(): boolean {
    const fits = this.#socket.bufferedAmount <= this.#door.limits.sendQueueBytes + 2 * this.#largestBytes
    if (!fits) this.#socket.terminate()
    return fits
  }
}
