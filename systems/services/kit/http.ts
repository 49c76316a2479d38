// How a service speaks HTTP, as plain data and pure functions. The server does the listening.

import type { Failure } from './errors.ts'

export type Arguments = Record<string, unknown>

export interface HttpRequest {
  readonly method: string
  /** Where the caller finds this service, with no slash at the end: for links to further pages. */
  readonly base: string
  /** After `base`, as it was sent. */
  readonly path: string
  /** With its `?`, or empty. */
  readonly search: string
  /** By lower-case name. */
  readonly headers: Readonly<Record<string, string | undefined>>
  readonly query: Readonly<Arguments>
  /** Parsed from JSON or a form. Anything else is text. */
  readonly body: unknown
}

export interface HttpReply {
  readonly status?: number
  readonly headers?: Readonly<Record<string, string>>
  /** Sent as JSON, unless `headers` has a `Content-Type` and this is text. */
  readonly body?: unknown
}

export interface Route<Result = unknown> {
  /** Such as `GET /v1/charges/:id`. `:path{.+}` takes a pattern. The first of a service's routes that matches wins. */
  readonly at: string | readonly string[]
  /** 200 by default. With 204 no body is sent. */
  readonly status?: number
  /** From the query, the body and the path together, to the operation's arguments. Text is then made to fit their types. */
  input?(given: Arguments, request: HttpRequest): Arguments
  /** By default the result is the body. */
  reply?(result: Result, request: HttpRequest): HttpReply
}

/** What all of a service's routes share. */
export interface Dialect {
  /** A path that starts so, and that no route has, is refused as unsupported in this service's words. */
  readonly prefixes: readonly string[]
  /** It answers only under `/services/NAME`, since at the root its paths would hide the server's own. */
  readonly apart?: boolean
  /** Tells its requests from those of another service with the same prefix, by their path and headers. */
  claims?(request: HttpRequest): boolean
  /** The path to match, such as one without `.json`. */
  path?(path: string): string
  /** Where it takes a token, beside the `Authorization` header. The body has not been read yet. */
  token?(request: HttpRequest): string | undefined
  /** Runs before a route's own `input`. */
  input?(given: Arguments, request: HttpRequest): Arguments
  /** Runs after a route's own `reply`. */
  reply?(reply: HttpReply, request: HttpRequest): HttpReply
  /** `status` is the usual one for the kind, unless the operation gave its own. */
  failure(failure: Failure & { readonly status: number }, request: HttpRequest): HttpReply
}

/** For a service that has no words of its own. */
export const PLAIN: Dialect = {
  prefixes: [],
  failure: ({ status, kind, code = kind, message, param }) => ({ status, body: { error: { code, message, param } } }),
}

/** The address of a request, with some of its query replaced, or left out where the value is undefined. */
export function linkTo(
  { base, path, search }: HttpRequest,
  changes: Record<string, string | number | undefined>,
): string {
  const query = new URLSearchParams(search)
  for (const [key, value] of Object.entries(changes))
    if (value === undefined) query.delete(key)
    else query.set(key, String(value))
  return `${base}${path}?${query}`
}

const TITLES: Readonly<Record<number, string>> = {
  400: 'Bad Request',
  401: 'Unauthorized',
  402: 'Payment Required',
  403: 'Forbidden',
  404: 'Not Found',
  409: 'Conflict',
  429: 'Too Many Requests',
  503: 'Service Unavailable',
  504: 'Gateway Timeout',
}

/** HTTP's own phrase for the status of a failure. */
export function statusTitle(status: number): string {
  return TITLES[status] ?? 'Error'
}
