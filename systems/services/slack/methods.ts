// What Slack's methods share: their routes, their usual arguments, paging by cursor, and the envelope of an error.

import * as z from 'zod'
import {
  type Api,
  type Arguments,
  type Dialect,
  type FailureKind,
  type HttpReply,
  type PageQuery,
  type Records,
  type Shown,
  without,
} from '../kit/index.ts'
import { slackError } from './records.ts'

const LARGEST_PAGE = 1000
const METHOD = /^\/api\/[a-z]+(\.[a-zA-Z]+)+$/
const CHANNEL_ID = /^[CDG][A-Z\d]+$/

/** They change only how a client draws a message, or ask for what is always given. */
const IGNORED =
  `token team_id pretty as_user username icon_emoji icon_url mrkdwn parse link_names unfurl_links unfurl_media
include_locale include_num_members include_all_metadata highlight`.split(/\s/)

const CODES: Readonly<Record<FailureKind, string>> = {
  invalid: 'invalid_arguments',
  unsupported: 'unknown_method',
  unauthorized: 'invalid_auth',
  budget: 'access_denied',
  forbidden: 'access_denied',
  held: 'approval_required',
  'not-found': 'not_found',
  conflict: 'restricted_action',
  'too-many': 'ratelimited',
  unavailable: 'service_unavailable',
  // Slack's word for a call that may have partly succeeded.
  timeout: 'fatal_error',
}

export const ChannelName = z.string().max(300).describe("A channel's id or name")
export const Ts = z.string().regex(/^\d{1,10}(\.\d{1,9})?$/, 'expected text such as "1709542800.000123"')
export const PAGING = {
  limit: z.int().min(0).optional().describe('100 by default, and at most 1000'),
  cursor: z.string().max(1000).optional().describe('The `response_metadata.next_cursor` of the page before'),
}

/** A method that reads answers to both verbs. */
export function reading(method: string): string[] {
  return [`GET /api/${method}`, `POST /api/${method}`]
}

export function writing(method: string): string {
  return `POST /api/${method}`
}

export function paged<Row extends { readonly id: string }>(
  api: Api,
  kind: Records<Row>,
  { limit, cursor }: z.output<z.ZodObject<typeof PAGING>>,
  selection: Omit<PageQuery<Row>, 'limit'> = {},
): { items: Shown[]; rows: readonly Row[]; has_more: boolean; response_metadata: Shown } {
  const query = { ...selection, limit: Math.min(limit || 100, LARGEST_PAGE), after: cursor || undefined }
  const { items, rows, more, last } = api.page(kind, query)
  return { items, rows, has_more: more, response_metadata: { next_cursor: more ? last : '' } }
}

export const dialect: Dialect = {
  prefixes: ['/api/'],
  claims: ({ path }) => METHOD.test(path) && !path.endsWith('.json'),
  token: ({ query: { token } }) => (typeof token === 'string' ? token : undefined),

  input(given, { path }): Arguments {
    const { channel } = given
    // A tool takes a name anywhere. A client that did so would fail against Slack, so it must fail here.
    if (typeof channel === 'string' && !CHANNEL_ID.test(channel) && !path.includes('chat.postMessage'))
      throw slackError('not-found', 'channel_not_found', 'this method takes the id of a channel, and not its name')
    return without(given, IGNORED)
  },

  failure({ kind, code, message }, { headers, query }): HttpReply {
    const anonymous = kind === 'unauthorized' && !headers.authorization && !query.token
    const error = anonymous ? 'not_authed' : (code ?? CODES[kind])
    const why =
      error === CODES.invalid ? { response_metadata: { messages: [`[ERROR] ${message}`] } } : { detail: message }
    return { status: kind === 'too-many' ? 429 : 200, body: { ok: false, error, ...why } }
  },
}
