// The server's door to the viewer, of which nothing is loaded until a page knocks.

import type { Gateway } from './gateway/gateway.ts'
import type { SocketEndpoint } from './socket/upgrade.ts'

/** A fragment is never sent, so the token reaches no proxy's log. */
export function viewerLink(url: string, token: string): string {
  return `${url}/#token=${encodeURIComponent(token)}`
}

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
