// Listens, and keeps other sites' pages from the WebSockets.

import { once } from 'node:events'
import { createServer, type Server as HttpServer, type IncomingMessage, type RequestListener } from 'node:http'
import type { AddressInfo, Socket } from 'node:net'
import * as z from 'zod'
import { InputError } from '../sim/errors.ts'
import { Token } from './gateway/credentials.ts'
import type { Limits } from './limits.ts'
import { type Allowed, objectionTo } from './origins.ts'
import { PlainUnlessWebSocket, type SocketEndpoint } from './socket/upgrade.ts'

export const Network = z
  .object({
    host: z.string().min(1).default('127.0.0.1'),
    /** 0 picks a free one. */
    port: z.int().min(0).max(65_535).default(0),
    allowHosts: z.array(z.string().toLowerCase()).readonly().default([]),
    allowOrigins: z
      .array(z.url({ protocol: /^https?$/ }).transform(url => new URL(url).origin))
      .readonly()
      .default([]),
    /** In place of random ones. */
    token: Token.optional(),
    operatorToken: Token.optional(),
  })
  .refine(
    ({ token, operatorToken }) => token === undefined || token !== operatorToken,
    'the agents and the operator need different tokens',
  )

interface Service {
  readonly requests: RequestListener
  /** By path, with no slash. Whoever asks for another is told of the first. */
  readonly sockets: Readonly<Record<string, SocketEndpoint>>
  readonly limits: Limits
  report(error: unknown): void
}

interface Port {
  readonly url: string
  readonly allowed: Allowed
  /** Until this is called, every request is told to come back. */
  offer(service: Service): void
  /** Says goodbye to every client. */
  close(): Promise<void>
}

/** How long clients have to hear the goodbye. */
const FAREWELL_MS = 1000

async function listen(server: HttpServer, port: number, address: string): Promise<string> {
  try {
    await once(server.listen(port, address), 'listening')
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException
    const advice = code === 'EADDRINUSE' ? 'it is in use; choose another with --port, or --port 0 for any' : code
    throw new InputError(`cannot listen on port ${port} of ${address}: ${advice}`)
  }
  const bound = server.address() as AddressInfo
  const reachable = { '0.0.0.0': '127.0.0.1', '::': '::1' }[bound.address] ?? bound.address
  return `http://${bound.family === 'IPv6' ? `[${reachable}]` : reachable}:${bound.port}`
}

function turnAway(socket: Socket, status: string, reason: string): void {
  const head = [
    `HTTP/1.1 ${status}`,
    'Connection: close',
    'Content-Type: text/plain',
    `Content-Length: ${reason.length}`,
  ]
  socket.end(`${head.join('\r\n')}\r\n\r\n${reason}`, () => socket.destroy())
}

export async function openPort(network: z.output<typeof Network>): Promise<Port> {
  const allowed = { hosts: [network.host.toLowerCase(), ...network.allowHosts], origins: network.allowOrigins }
  const http = createServer({ IncomingMessage: PlainUnlessWebSocket })
  const open = new Set<Socket>()
  http.on('connection', socket => {
    open.add(socket)
    socket.on('close', () => open.delete(socket))
  })
  const url = await listen(http, network.port, network.host)
  const starting: RequestListener = (_request, response) => response.writeHead(503, { 'Retry-After': '1' }).end()
  http.on('request', starting)
  let endpoints = new Map<string, SocketEndpoint>()
  return {
    url,
    allowed,
    offer({ requests, sockets, limits, report }): void {
      endpoints = new Map(Object.entries(sockets))
      http.maxConnections = limits.connections
      http.on('error', report)
      http.off('request', starting).on('request', requests)
      http.on('upgrade', (request: IncomingMessage, socket: Socket, head: Buffer) => {
        socket.on('error', () => socket.destroy())
        const objection = objectionTo(request.headers, allowed)
        const endpoint = endpoints.get(/^\/(\w+)\/?(\?|$)/.exec(request.url ?? '')?.[1] ?? '')
        if (objection) turnAway(socket, '403 Forbidden', objection)
        else if (endpoint) endpoint.upgrade(request, socket, head)
        else turnAway(socket, '404 Not Found', `the WebSocket is at /${Object.keys(sockets)[0]}`)
      })
    },
    async close(): Promise<void> {
      for (const endpoint of endpoints.values()) endpoint.close()
      const closed = new Promise(resolve => http.close(resolve))
      const force = setTimeout(() => open.forEach(socket => void socket.destroy()), FAREWELL_MS)
      await closed
      clearTimeout(force)
    },
  }
}
