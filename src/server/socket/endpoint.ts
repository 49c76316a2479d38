import type { IncomingMessage } from 'node:http'
import type { Duplex } from 'node:stream'
import { type WebSocket, WebSocketServer } from 'ws'
import { bearer } from '../gateway/credentials.ts'
import type { Gateway } from '../gateway/gateway.ts'
import type { Limits } from '../limits.ts'
import { Connection } from './connection.ts'
import { CLOSE } from './link.ts'
import { Links } from './links.ts'
import type { SocketEndpoint } from './upgrade.ts'

/** Hands each WebSocket to `accept`. */
export function acceptSockets(
  limits: Limits,
  accept: (socket: WebSocket, stream: Duplex, request: IncomingMessage) => void,
): SocketEndpoint {
  const server = new WebSocketServer({ noServer: true, maxPayload: limits.messageBytes, perMessageDeflate: false })
  return {
    upgrade(request, stream, head): void {
      server.handleUpgrade(request, stream, head, socket => accept(socket, stream, request))
    },
    close(): void {
      for (const socket of server.clients) socket.close(CLOSE.goingAway, 'the server has shut down')
    },
  }
}

/** `/ws`. */
export function socketEndpoint(gateway: Gateway, report: (error: unknown) => void): SocketEndpoint {
  const hosting = { gateway, links: new Links(gateway, report), report }
  return acceptSockets(
    gateway.limits,
    (socket, stream, { headers }) => new Connection(socket, stream, bearer(headers.authorization), hosting),
  )
}
