// Which service, and which of its operations, a request is for.

import { TrieRouter } from 'hono/router/trie-router'
import { isServiceAction, type ServiceAction } from '../../../../systems/services/kit/actions.ts'
import { type Dialect, type HttpRequest, PLAIN } from '../../../../systems/services/kit/http.ts'
import { derived, type WorldView } from '../../../sim/index.ts'
import { API } from '../routes.ts'

export interface Destination {
  readonly service: string
  readonly dialect: Dialect
  readonly request: HttpRequest
  /** Absent if the service has no such route. */
  readonly action?: ServiceAction
  /** From the path, still encoded. */
  readonly params?: Readonly<Record<string, string>>
}

interface Listing {
  readonly service: string
  readonly dialect: Dialect
  readonly router: TrieRouter<ServiceAction>
}

const NAMED = /^\/services\/([^/]+)(.*)$/

const listingsOf: (world: WorldView) => readonly Listing[] = derived(world => {
  const listings = new Map<string, Listing>()
  for (const action of world.law.actions().filter(isServiceAction)) {
    const { name: service, http: dialect = PLAIN } = action.pack
    const listing = listings.get(service) ?? { service, dialect, router: new TrieRouter() }
    listings.set(service, listing)
    for (const route of action.operation.http?.at ?? []) {
      const [method, path] = route.split(' ')
      listing.router.add(method, path, action)
    }
  }
  return [...listings.values()]
})

function within({ service, dialect, router }: Listing, request: HttpRequest): Destination {
  const path = request.path.replace(/(?<=.)\/$/, '') || '/'
  const [[action, params] = []] = router.match(request.method, dialect.path?.(path) ?? path)[0]
  return { service, dialect, request, action, params: params as Destination['params'] }
}

/** A service answers under `/services/NAME`, and at the root unless an earlier one has the same path. */
export function destinationOf(world: WorldView, request: HttpRequest): Destination | undefined {
  const listings = listingsOf(world)
  const [, name, path] = NAMED.exec(request.path) ?? []
  const named = listings.find(({ service }) => service === name)
  if (named) return within(named, { ...request, base: `${request.base}/services/${name}`, path })

  const all = listings.filter(({ dialect }) => !dialect.apart).map(listing => within(listing, request))
  const ours = request.path.startsWith(`${API}/`)
  const near = all.filter(
    ({ action, dialect }) => action || (!ours && dialect.prefixes.some(prefix => request.path.startsWith(prefix))),
  )
  return (
    near.find(({ dialect }) => dialect.claims?.(request)) ??
    near.find(({ action }) => action) ??
    near.find(({ dialect }) => !dialect.claims) ??
    near[0]
  )
}
