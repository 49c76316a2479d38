import type { RequestListener } from 'node:http'
import { getRequestListener } from '@hono/node-server'
import { Hono } from 'hono'
import { cors } from 'hono/cors'
import { GatewayError } from '../../client/protocol.ts'
import { nearestName } from '../../sim/validation.ts'
import { explain } from '../gateway/gateway.ts'
import { type Allowed, objectionTo } from '../origins.ts'
import type { App } from './desk.ts'
import { failure, HttpError, responseOf } from './replies.ts'

/** Answers whatever the routes so far do not, with the methods or the path that would have worked. */
function mountMisses(app: App): void {
  const methods = new Map<string, string[]>()
  for (const { path, method } of app.routes)
    if (method !== 'ALL') methods.set(path, [...(methods.get(path) ?? []), method])
  for (const [path, allowed] of methods)
    app.all(path, ({ req }) => {
      throw new HttpError(405, `${req.path} takes ${allowed.join(' or ')}, not ${req.method}`, {
        Allow: allowed.join(', '),
      })
    })
  app.all('*', ({ req }) => {
    const nearest = nearestName(req.path, [...methods.keys()])
    const hint = nearest ? `did you mean ${nearest}?` : 'the page at / tells what there is'
    throw new HttpError(404, `there is nothing at ${req.path.slice(0, 200)}; ${hint}`)
  })
}

/** Serves the routes that `mount` adds, to the hosts and origins that are allowed. */
export function listenerFor(
  mount: (app: App) => void,
  allowed: Allowed,
  report: (error: unknown) => void,
): RequestListener {
  const app: App = new Hono({ strict: false })
  if (allowed.origins.length > 0)
    app.use(
      cors({
        origin: [...allowed.origins],
        allowMethods: ['GET', 'POST', 'PUT', 'PATCH', 'DELETE'],
        exposeHeaders: ['Idempotent-Replayed', 'Link', 'Retry-After', 'Tickworld-Hold', 'WWW-Authenticate'],
        maxAge: 600,
      }),
    )
  mount(app)
  mountMisses(app)
  app.onError(error => responseOf(failure(explain(error, report))))
  // By default it replaces the global Request and Response of the program that embeds the server.
  const listener = getRequestListener(app.fetch, { overrideGlobalObjects: false })

  return (request, response) => {
    response.setHeader('Cache-Control', 'no-store').setHeader('X-Content-Type-Options', 'nosniff')
    const objection = objectionTo(request.headers, allowed)
    if (objection === undefined) {
      listener(request, response).catch(report)
      return
    }
    const { status, headers, text } = failure(new GatewayError('forbidden', objection))
    response.writeHead(status, { ...headers, Connection: 'close' }).end(text)
  }
}
