// Each service on its vendor's own paths. A request becomes an action, and so meets the law as any other caller's does.

import type { Context } from 'hono'
import { platformOf } from '../../../../systems/services/kit/actions.ts'
import { FAILURES, type Failure } from '../../../../systems/services/kit/errors.ts'
import type { HttpReply, HttpRequest } from '../../../../systems/services/kit/http.ts'
import { Refusal } from '../../../sim/index.ts'
import { explain } from '../../gateway/gateway.ts'
import type { Session } from '../../gateway/session.ts'
import { toolOf } from '../../gateway/tools.ts'
import { bytesIn } from '../../limits.ts'
import { seated } from '../../requests.ts'
import type { App, Desk, Env } from '../desk.ts'
import { type Destination, destinationOf } from './directory.ts'
import { failureOfError, failureOfOutcome, thrownFailure } from './failures.ts'
import { fitted } from './fitting.ts'
import { bodyOf, decoded, fieldsOf, tokenIn } from './reading.ts'

const LONGEST_PATH_NOTED = 120
const WITHOUT_BODY = [204, 205, 304]

function refusing({ dialect, request }: Destination, failure: Failure, headers?: HttpReply['headers']): HttpReply {
  const status = failure.status ?? FAILURES[failure.kind]
  const reply = dialect.failure({ ...failure, status }, request)
  const retry = failure.kind === 'too-many' ? { 'Retry-After': '1' } : undefined
  return { status, ...reply, headers: { ...retry, ...headers, ...reply.headers } }
}

/** Tries it as an action that the world does not have, so that the run keeps it as a capability gap. */
async function noteGap(session: Session, { service, request }: Destination): Promise<string> {
  const route = `${request.method} ${request.path.slice(0, LONGEST_PATH_NOTED)}`
  await session.act({ action: `${service} ${route}`, input: {} }, bytesIn(request.body))
  return route
}

async function answer(session: Session, destination: Destination, nesting: number): Promise<HttpReply> {
  const { service, dialect, request, action, params } = destination
  const route = action?.operation.http
  if (!route) {
    const message = `${await noteGap(session, destination)} is not supported by this simulation of ${service}`
    return refusing(destination, { kind: 'unsupported', message, status: 404 })
  }
  const { query, body, headers } = request
  const fields = typeof body === 'object' && !Array.isArray(body) ? body : undefined
  const sent = { ...query, ...fields, ...decoded(params) }
  const given = dialect.input?.(sent, request) ?? sent
  const keyed = action.pack.idempotent && action.access === 'write' && headers['idempotency-key'] !== undefined
  const input = fitted(
    { ...(route.input?.(given, request) ?? given), ...(keyed && { idempotency_key: headers['idempotency-key'] }) },
    toolOf(action).input,
    nesting,
  )
  const outcome = await session.act({ action: action.name, input }, bytesIn(body))
  if (outcome.status === 'held' || outcome.status === 'refused') {
    const hold = outcome.status === 'held' ? { 'Tickworld-Hold': outcome.hold } : undefined
    return refusing(destination, failureOfOutcome(outcome, action, input), hold)
  }
  const reply = { status: route.status, ...(route.reply?.(outcome.result, request) ?? { body: outcome.result }) }
  return dialect.reply?.(reply, request) ?? reply
}

/** No body is read before its sender is known. */
async function serve({ gateway, report }: Desk, found: Destination, { env }: Context<Env>): Promise<HttpReply> {
  let destination = found
  let session: Session | undefined
  const learn = (parts: Partial<HttpRequest>): void => {
    destination = { ...destination, request: { ...destination.request, ...parts } }
  }
  try {
    learn({ query: fieldsOf(found.request.search, 'the query') })
    const { request, dialect } = destination
    const credential = gateway.credentials.check(tokenIn(request.headers.authorization) ?? dialect.token?.(request))
    credential.allowance?.spend(1)
    if (request.method !== 'GET') learn({ body: await bodyOf(env.incoming, gateway.limits) })
    session = await seated(gateway.sessionOf(credential), undefined)
    return await answer(session, destination, gateway.limits.nesting)
  } catch (error) {
    // A route may turn a request down while it reads it.
    const thrown = error instanceof Refusal ? thrownFailure({ ...error, reason: error.message }) : undefined
    if (session && thrown?.kind === 'unsupported') await noteGap(session, destination)
    return refusing(destination, thrown ?? failureOfError(explain(error, report)))
  }
}

function responseOf({ status = 200, headers: given, body }: HttpReply): Response {
  const headers = new Headers(given)
  if (WITHOUT_BODY.includes(status) || body === undefined) return new Response(null, { status, headers })
  const isText = typeof body === 'string' && headers.has('Content-Type')
  if (!headers.has('Content-Type')) headers.set('Content-Type', 'application/json; charset=utf-8')
  // What agents and models wrote must not run as a page of this origin, where the viewer keeps its token.
  headers.set('Content-Security-Policy', "sandbox; default-src 'none'")
  return new Response(isText ? body : JSON.stringify(body), { status, headers })
}

export function mountServices(app: App, desk: Desk): void {
  const { gateway } = desk
  if (!gateway.hasLaw) return
  app.all('*', async (context, next) => {
    const { world } = gateway.stage.simulation
    if (!platformOf(world)) return next()
    const { req } = context
    const { origin: base, pathname: path, search } = new URL(req.url)
    const method = req.method === 'HEAD' ? 'GET' : req.method
    const destination = destinationOf(world, { method, base, path, search, headers: req.header(), query: {}, body: {} })
    return destination ? responseOf(await serve(desk, destination, context)) : next()
  })
}
