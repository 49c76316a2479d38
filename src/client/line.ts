// A session, over as many sockets as it takes. Each request is sent until it is answered, and always with the same id.

import { type Encoded, encode, encodeWithin, type Format } from './codec.ts'
import { ClientError } from './error.ts'
import type { Frame, Notice, PROTOCOL_VERSION, Reply, Request, ServerMessage, Welcome } from './protocol.ts'
import { CLOSE, Wire } from './wire.ts'

/** Only types come from protocol.ts, whose schemas would bring zod and the core into a bundle. */
const VERSION: typeof PROTOCOL_VERSION = 1
const FIRST_RETRY_MS = 50
const LONGEST_RETRY_MS = 5000
/** A proxy that restarts closes with the same code, and is worth waiting for. */
const SHUT_DOWN = 'the server has shut down'

export interface LineSettings {
  readonly url: string
  readonly token: string
  readonly format: Format
  readonly ticks: boolean
  readonly timeoutMs: number
  readonly reconnectMs: number
}

interface LineListener {
  welcomed(welcome: Welcome): void
  heard(message: Notice | Frame): void
  dropped(reason: string): void
  /** For good. */
  closed(error: ClientError): void
}

interface Pending {
  readonly message: Encoded
  resolve(result: unknown): void
  reject(error: ClientError): void
}

export class Line {
  readonly #settings: LineSettings
  readonly #listener: LineListener
  /** In the order of their ids, which is the order in which the server must first see them. */
  readonly #pending = new Map<number, Pending>()
  #wire: Wire
  #welcome: Welcome | undefined
  /** The wire has been welcomed. */
  #up = false
  #nextId = 0
  #failure: ClientError | undefined
  #outage: { readonly since: number; attempts: number } | undefined
  #retry: ReturnType<typeof setTimeout> | undefined

  constructor(settings: LineSettings, listener: LineListener) {
    this.#settings = settings
    this.#listener = listener
    this.#wire = this.#dial()
  }

  /** Only after the first welcome. */
  request<Result>(request: Request): Promise<Result> {
    return new Promise((resolve, reject) => {
      if (this.#failure) throw this.#failure
      const id = this.#nextId++
      const message = encodeWithin({ ...request, id }, this.#settings.format, (this.#welcome as Welcome).limits)
      this.#pending.set(id, { message, resolve: resolve as Pending['resolve'], reject })
      if (this.#up) this.#wire.send(message)
    })
  }

  close(): Promise<void> {
    this.#fail(new ClientError('closed', 'the client has been closed'))
    return this.#wire.closed
  }

  #dial(): Wire {
    const { url, token, format, ticks, timeoutMs } = this.#settings
    const hello = encode({ type: 'hello', version: VERSION, token, ticks, session: this.#welcome?.session }, format)
    return new Wire(url, hello, timeoutMs, {
      message: message => this.#receive(message),
      // A page cannot ping. Any answer will do, even a refusal.
      quiet: () => void (this.#up && this.request({ type: 'status' }).catch(() => {})),
      lost: (reason, code) => this.#lose(reason, code),
    })
  }

  #receive(message: ServerMessage | undefined): void {
    if (message?.type === 'error' && message.id === undefined) this.#turnedAway(message)
    else if (message?.type === 'welcome') this.#resume(message)
    else if (!message || !this.#up)
      this.#fail(new ClientError('unreachable', `what answers at ${this.#settings.url} is no Tickworld server`))
    else if (message.type === 'result' || message.type === 'error') this.#settle(message)
    else this.#listener.heard(message)
  }

  #settle(reply: Reply): void {
    const pending = this.#pending.get(reply.id as number)
    this.#pending.delete(reply.id as number)
    if (reply.type === 'result') pending?.resolve(reply.result)
    else pending?.reject(new ClientError(reply.code, reply.message))
  }

  #resume(welcome: Welcome): void {
    this.#welcome = welcome
    this.#up = true
    this.#outage = undefined
    for (const { message } of this.#pending.values()) this.#wire.send(message)
    this.#listener.welcomed(welcome)
  }

  /** The server's own words tell how to mend a raw message, which is no help to a caller of this client. */
  #turnedAway({ code, message }: Extract<Reply, { type: 'error' }>): void {
    if (code === 'too-many' && this.#outage) {
      this.#wire.close(CLOSE.broken)
      this.#lose(message)
    } else if (code === 'expired')
      this.#fail(new ClientError(code, 'the session expired while the connection was down, and its agents have left'))
    else if (code === 'unauthorized') {
      const advice = this.#welcome ? 'it was revoked, or the server was restarted' : 'use the one that it printed'
      this.#fail(new ClientError(code, `the server does not know this token; ${advice}`))
    } else this.#fail(new ClientError(code, message))
  }

  #lose(reason: string, code?: number): void {
    const { url, reconnectMs } = this.#settings
    const wasUp = this.#up
    this.#up = false
    this.#outage ??= { since: performance.now(), attempts: 0 }
    const left = this.#outage.since + reconnectMs - performance.now()
    if (!this.#welcome) this.#fail(new ClientError('unreachable', `cannot connect to ${url}: ${explained(reason)}`))
    else if (code === CLOSE.policy || (code === CLOSE.goingAway && reason === SHUT_DOWN))
      this.#fail(new ClientError('closed', reason))
    else if (left <= 0) this.#fail(new ClientError('unreachable', `lost ${url}, and gave up reconnecting: ${reason}`))
    else {
      // The jitter keeps clients that were dropped together from coming back together.
      const delay = Math.min(LONGEST_RETRY_MS, FIRST_RETRY_MS * 2 ** this.#outage.attempts++) * (1 - Math.random() / 2)
      this.#retry = setTimeout(
        () => {
          this.#wire = this.#dial()
        },
        Math.min(delay, left),
      )
      if (wasUp) this.#listener.dropped(reason)
    }
  }

  #fail(error: ClientError): void {
    if (this.#failure) return
    this.#failure = error
    this.#up = false
    clearTimeout(this.#retry)
    this.#wire.close(CLOSE.goodbye)
    for (const { reject } of this.#pending.values()) reject(error)
    this.#pending.clear()
    this.#listener.closed(error)
  }
}

function explained(reason: string): string {
  if (reason.includes('ECONNREFUSED')) return 'nothing is listening there; is "tickworld serve" running?'
  return reason.endsWith(': 403') ? 'the server does not answer to that name; see its --allow-host' : reason
}
