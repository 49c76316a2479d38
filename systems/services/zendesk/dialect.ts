// How Zendesk speaks HTTP: `.json` suffixes, links between pages, and its several shapes of error.

import { type Arguments, type Dialect, type HttpReply, type HttpRequest, linkTo, type Shown } from '../kit/index.ts'
import { API } from './rules.ts'

const LINKED = ['ticket', 'request', 'user', 'group']
const NAMES: Readonly<Record<number, string>> = {
  404: 'RecordNotFound',
  409: 'UpdateConflict',
  429: 'TooManyRequests',
  503: 'ServiceUnavailable',
}
/** Zendesk's client takes a status that it does not know for a success. */
const NEAREST: Readonly<Record<number, number>> = { 402: 403, 413: 400, 415: 400, 504: 503 }

function pageLinks(body: Shown, request: HttpRequest): Shown {
  if ('next_page' in body) {
    const link = (page: unknown): string | null => (page === null ? null : linkTo(request, { page: Number(page) }))
    return { next_page: link(body.next_page), previous_page: link(body.previous_page) }
  }
  if (!('meta' in body)) return {}
  const meta = body.meta as { has_more: boolean; after_cursor: string | null; before_cursor: string | null }
  const { after, before } = request.query.page as Arguments
  const link = (exists: unknown, side: string, cursor: string | null): string | null =>
    exists && cursor ? linkTo(request, { 'page[after]': undefined, 'page[before]': undefined, [side]: cursor }) : null
  const next = link(before ?? meta.has_more, 'page[after]', meta.after_cursor)
  return { links: { next, prev: link(before ? meta.has_more : after, 'page[before]', meta.before_cursor) } }
}

function withUrls(body: Shown, { base }: HttpRequest): Shown {
  const entries = Object.entries(body).map(([key, value]) => {
    const noun = LINKED.find(noun => key === noun || key === `${noun}s`)
    const link = (row: Shown): Shown => ({ url: `${base}${API}/${noun ?? row.result_type}s/${row.id}.json`, ...row })
    if (!noun && key !== 'results') return [key, value]
    return [key, Array.isArray(value) ? value.map(link) : link(value as Shown)]
  })
  return Object.fromEntries(entries)
}

export const dialect: Dialect = {
  prefixes: [`${API}/`],
  path: path => path.replace(/\.json$/, ''),

  /** With cursors, Zendesk takes an order as `sort=-updated_at`. */
  input({ sort, ...given }, { path }): Arguments {
    if (typeof sort !== 'string') return given
    const sort_order = sort.startsWith('-') ? 'desc' : 'asc'
    return { ...given, sort_order, ...(/\/tickets(\.json)?$/.test(path) && { sort_by: sort.replace(/^-/, '') }) }
  },

  reply(reply, request): HttpReply {
    const body = reply.body as Shown
    return { ...reply, body: { ...withUrls(body, request), ...pageLinks(body, request) } }
  },

  failure({ kind, message, code, param, status: usual }, { method }): HttpReply {
    const status = NEAREST[usual] ?? usual
    if (kind === 'unauthorized') return { status, body: { error: "Couldn't authenticate you" } }
    if (status === 403) return { status, body: { error: { title: code ?? 'Forbidden', message } } }
    if (kind === 'invalid' && param !== undefined && method !== 'GET') {
      const details = { [param]: [{ description: message, error: code ?? 'InvalidValue' }] }
      return { status: 422, body: { error: 'RecordInvalid', description: 'Record validation errors', details } }
    }
    if (code === 'InvalidPaginationDepth') return { status, body: { errors: [{ code, title: message }] } }
    const paging = code === 'invalid_cursor' || /^(per_)?page/.test(param ?? '')
    const name = kind === 'unsupported' ? 'InvalidEndpoint' : paging ? 'InvalidPaginationParameter' : code
    return { status, body: { error: name ?? NAMES[status] ?? 'InvalidParameter', description: message } }
  },
}
