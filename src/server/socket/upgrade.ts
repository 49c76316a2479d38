// What a port knows of WebSockets. The published types reach this file, so it must not name `ws`, which has none.

import { IncomingMessage } from 'node:http'
import type { Duplex } from 'node:stream'

export interface SocketEndpoint {
  upgrade(request: IncomingMessage, stream: Duplex, head: Buffer): void
  /** Says goodbye to every client. */
  close(): void
}

/** Node hands over every request that offers an upgrade. One that offers HTTP/2, as Java's client does, wants an answer. */
export class PlainUnlessWebSocket extends IncomingMessage {
  // Declared only, since Node's constructor sets it before a field would exist.
  declare private offersUpgrade: boolean

  get upgrade(): boolean {
    return this.offersUpgrade && this.headers.upgrade?.toLowerCase() === 'websocket'
  }

  set upgrade(offered: boolean) {
    this.offersUpgrade = offered
  }
}
