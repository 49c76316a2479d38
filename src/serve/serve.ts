// Puts a world on the network. It joins the server and the viewer, so that the server need know nothing of the viewer.

import type * as z from 'zod'
import { Command, type Invitation, type Status } from '../client/protocol.ts'
import type { Gateway } from '../server/gateway/gateway.ts'
import { type HostOptions, HostSettings, host } from '../server/host.ts'
import { Network, openPort } from '../server/port.ts'
import { socketEndpoint } from '../server/socket/endpoint.ts'
import type { WorldDefinition } from '../sim/definition.ts'
import type { Simulation } from '../sim/simulation.ts'
import { checkKeys, validate } from '../sim/validation.ts'
import { viewerLink } from '../viewer/protocol.ts'
import { viewerEndpoint } from './viewer-door.ts'

const OPTION_KEYS = [
  'seed params assets capacity memory threads record resume asker onCall onEnd onError',
  ...Object.keys({ ...HostSettings.shape, ...Network.shape }),
].join(' ')

export interface ServeOptions extends HostOptions, z.input<typeof Network> {}

export interface Server {
  /** Such as `http://127.0.0.1:7717`. */
  readonly url: string
  /** For agents. */
  readonly token: string
  readonly operatorToken: string
  /** Opens the viewer as the operator. */
  readonly viewer: string
  /** Read it between ticks, and change it only through `operate`. A reset replaces it. */
  readonly simulation: Simulation
  readonly status: Status
  /** Makes another token. */
  invite(invitation: Invitation, token?: string): string
  /** Does what the operator can. */
  operate(command: Command): Promise<unknown>
  /** Ends the run at a tick, and any recording with it. */
  close(): Promise<void>
}

/** Serves a world over WebSocket, MCP and HTTP, and to the viewer. */
export async function serve(world: WorldDefinition, options: ServeOptions = {}): Promise<Server> {
  checkKeys("serve's options", options, OPTION_KEYS)
  const network = validate(Network, options, 'bad option')
  const report = options.onError ?? console.error
  const { httpEndpoint } = await import('../server/http/endpoint.ts')
  // The port comes first, so that a busy one leaves no recording behind.
  const port = await openPort(network)
  let gateway: Gateway | undefined
  try {
    const started = await host(world, options)
    gateway = started
    const token = started.invite({}, network.token)
    const operatorToken = started.invite({ rights: 'operator' }, network.operatorToken)
    port.offer({
      requests: httpEndpoint(started, port.allowed, report),
      sockets: { ws: socketEndpoint(started, report), view: viewerEndpoint(started, report) },
      limits: started.limits,
      report,
    })
    let closing: Promise<void> | undefined
    const close = async (): Promise<void> => {
      try {
        await started.close()
      } finally {
        await port.close()
      }
    }
    return {
      url: port.url,
      token,
      operatorToken,
      viewer: viewerLink(port.url, operatorToken),
      get simulation(): Simulation {
        return started.stage.simulation
      },
      get status(): Status {
        return started.status
      },
      invite: (invitation, given) => started.invite(invitation, given),
      operate: async command =>
        started.operate({ rights: 'operator', revoked: false }, validate(Command, command, 'bad command')),
      close: () => (closing ??= close()),
    }
  } catch (error) {
    await gateway?.close()
    await port.close()
    throw error
  }
}
