// The server's door to the viewer, of which nothing is loaded until a page knocks.

import type { Gateway } from '../server/gateway/gateway.ts'
import type { SocketEndpoint } from '../server/socket/upgrade.ts'

/** `/view`. */
export function viewerEndpoint(gateway: Gateway, report: (error: unknown) => void): SocketEndpoint {
  let loading: Promise<SocketEndpoint> | undefined
  return {
    upgrade(request, stream, head): void {
      loading ??= import('../viewer/host/served.ts').then(({ servedEndpoint }) => servedEndpoint(gateway, report))
      loading.then(endpoint => endpoint.upgrade(request, stream, head)).catch(report)
    },
    close(): void {
      loading?.then(endpoint => endpoint.close()).catch(report)
    },
  }
}
