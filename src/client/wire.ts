// One WebSocket, watched for silence.

import WebSocket from '#websocket'
import { decode, type Encoded } from './codec.ts'
import type { ServerMessage } from './protocol.ts'

/** After a goodbye the session's agents leave. After any other code they wait for it to come back. */
export const CLOSE = { goodbye: 1000, goingAway: 1001, policy: 1008, broken: 4001 } as const

/** Makes `ws` give each message a task of its own, as browsers do, and not wait long on a dead peer's farewell. */
const IN_NODE = { allowSynchronousEvents: false, closeTimeout: 1000, perMessageDeflate: false }

interface WireListener {
  /** Undefined if it could not be read. */
  message(message: ServerMessage | undefined): void
  /** Nothing has come for a while. Unless something now does, the wire is lost. */
  quiet(): void
  lost(reason: string, code?: number): void
}

export class Wire {
  /** Settles once the socket has closed. */
  readonly closed: Promise<void>
  readonly #socket: WebSocket
  readonly #watch: ReturnType<typeof setInterval>
  #listener: WireListener | undefined
  /** Half timeouts that have passed with no message. */
  #silence = 0

  constructor(url: string, hello: Encoded, timeoutMs: number, listener: WireListener) {
    const socket = new WebSocket(url, [], IN_NODE)
    let fault: string | undefined
    this.#socket = socket
    this.#listener = listener
    socket.binaryType = 'arraybuffer'
    socket.onopen = (): void => socket.send(hello)
    socket.onmessage = ({ data }): void => {
      this.#silence = -1
      this.#listener?.message(decode(data))
    }
    // Browsers give no reason. Node gives only a code if it tried several addresses.
    socket.onerror = ({ message, error }): void => {
      fault = message || error?.code
    }
    this.closed = new Promise(resolve => {
      socket.onclose = ({ code, reason }): void => {
        this.#lose(reason || fault || 'the connection broke', code)
        resolve()
      }
    })
    this.#watch = setInterval(() => {
      if (++this.#silence === 1) this.#listener?.quiet()
      else if (this.#silence > 1) this.#lose(`no answer came in ${timeoutMs} ms`)
    }, timeoutMs / 2)
  }

  send(message: Encoded): void {
    if (this.#socket.readyState === this.#socket.OPEN) this.#socket.send(message)
  }

  /** The listener hears no more. */
  close(code: number): void {
    this.#listener = undefined
    clearInterval(this.#watch)
    this.#socket.close(code)
  }

  #lose(reason: string, code?: number): void {
    const listener = this.#listener
    this.close(CLOSE.broken)
    listener?.lost(reason, code)
  }
}
