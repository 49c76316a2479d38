// One WebSocket: its greeting, its heartbeat and its queue.

import type { Duplex } from 'node:stream'
import type { WebSocket } from 'ws'
import type * as z from 'zod'
import { GatewayError, Hello, PROTOCOL_VERSION, Request, type Welcome } from '../../client/protocol.ts'
import { unknownName } from '../../sim/validation.ts'
import { explain, type Gateway } from '../gateway/gateway.ts'
import { errorBody, parse } from '../requests.ts'
import { decode, type Encoded, encode } from './codec.ts'
import { keepAlive } from './heartbeat.ts'
import { CLOSE, type Link, type Wire } from './link.ts'
import type { Links } from './links.ts'

const TYPES: readonly string[] = Request.options.map(({ shape }) => shape.type.value)

/** A malformed request counts against the rate here, since the link charges only those that it performs. */
function requestFrom(message: unknown, { session }: Link): z.output<typeof Request> {
  try {
    const { type } = Object(message)
    if (typeof type === 'string' && !TYPES.includes(type))
      throw new GatewayError('bad-request', unknownName('type of request', type.slice(0, 40), TYPES).message)
    return parse(Request, message)
  } catch (error) {
    session.credential.allowance?.spend(1)
    throw error
  }
}

interface Hosting {
  readonly gateway: Gateway
  readonly links: Links
  report(error: unknown): void
}

export class Connection implements Wire {
  binary = false
  readonly #socket: WebSocket
  readonly #stream: Duplex
  readonly #hosting: Hosting
  readonly #token: string | undefined
  #link: Link | undefined
  #corked = false

  /** `token` is that of the `Authorization` header, which a browser cannot send. */
  constructor(socket: WebSocket, stream: Duplex, token: string | undefined, hosting: Hosting) {
    this.#socket = socket
    this.#stream = stream
    this.#token = token
    this.#hosting = hosting
    keepAlive(socket, hosting.gateway.limits, () => this.#link !== undefined)
    socket.on('message', (bytes: Buffer, binary) => this.#receive(bytes, binary))
    socket.on('ping', () => this.#checkQueue())
    socket.on('close', code => {
      // 1005 is a close with no code, which is what `socket.close()` sends.
      this.#link?.detach(this, code === CLOSE.normal || code === 1005)
    })
  }

  get isBehind(): boolean {
    return this.#stream.writableNeedDrain
  }

  send(message: Encoded): void {
    if (this.#socket.readyState !== this.#socket.OPEN || !this.#checkQueue()) return
    if (!this.#corked) {
      // A tick's replies then leave in one system call.
      this.#corked = true
      this.#stream.cork()
      process.nextTick(() => {
        this.#corked = false
        this.#stream.uncork()
      })
    }
    this.#socket.send(message)
  }

  close(code: number, reason: string): void {
    this.#socket.close(code, reason)
  }

  /** Drops a reader that has fallen too far behind. It may come back for its session. */
  #checkQueue(): boolean {
    const fits = this.#socket.bufferedAmount <= this.#hosting.gateway.limits.sendQueueBytes
    if (!fits) this.#socket.terminate()
    return fits
  }

  #receive(bytes: Buffer, binary: boolean): void {
    if (this.#socket.readyState !== this.#socket.OPEN) return
    const { gateway, report } = this.#hosting
    const link = this.#link
    let message: unknown
    if (!link) this.binary = binary
    try {
      message = decode(bytes, binary, gateway.limits.nesting)
      if (!link) {
        this.#greet(message)
        return
      }
      link.handle(requestFrom(message, link))
    } catch (error) {
      const fault = errorBody(explain(error, report)).error
      const { id } = Object(message)
      this.send(encode({ type: 'error', id: Number.isSafeInteger(id) ? id : undefined, ...fault }, this.binary))
      if (!link) this.close(CLOSE.policy, fault.code)
    }
  }

  #greet(message: unknown): void {
    const { gateway, links } = this.#hosting
    const { type, version } = Object(message)
    if (type !== 'hello')
      throw new GatewayError('bad-request', `the first message must be {"type":"hello","version":${PROTOCOL_VERSION}}`)
    if (version !== PROTOCOL_VERSION)
      throw new GatewayError('bad-request', `this server speaks version ${PROTOCOL_VERSION} of the protocol`)
    const hello = parse(Hello, message)
    const credential = gateway.credentials.check(hello.token ?? this.#token)
    credential.allowance?.spend(1)
    const link = hello.session === undefined ? links.open(credential) : links.resume(credential, hello.session)
    this.#link = link
    link.attach(this, hello.ticks ?? false)
    const welcome: Welcome = {
      type: 'welcome',
      version: PROTOCOL_VERSION,
      session: link.key,
      rights: credential.rights,
      actors: link.session.actors,
      status: gateway.status,
      limits: gateway.limits,
    }
    this.send(encode(welcome, this.binary))
    link.session.catchUp()
  }
}
