import type { RequestListener } from 'node:http'
import type { Gateway } from '../gateway/gateway.ts'
import type { Allowed } from '../origins.ts'
import { mountApi } from './api.ts'
import { type App, Desk, type Mount } from './desk.ts'
import { mountHome } from './home.ts'
import { listenerFor } from './listener.ts'
import { mountMcp } from './mcp.ts'
import { mountPage } from './page.ts'
import { mountServices } from './services/mount.ts'
import { mountVendors } from './vendors.ts'

const MOUNTS: readonly Mount[] = [mountPage, mountHome, mountApi, mountVendors, mountMcp, mountServices]

export function mountAll(app: App, desk: Desk): void {
  for (const mount of MOUNTS) mount(app, desk)
}

/** Every request that is not a WebSocket's. */
export function httpEndpoint(gateway: Gateway, allowed: Allowed, report: (error: unknown) => void): RequestListener {
  const desk = new Desk(gateway, report)
  return listenerFor(app => mountAll(app, desk), allowed, report)
}
