import { type Dialect, type FailureKind, failure } from '../kit/index.ts'

/** The first in which a database has data sources. */
const VERSION = '2025-09-03'

/** The official client knows only Notion's own codes, so the law's refusals take the nearest. */
const CODES: Readonly<Record<FailureKind, string>> = {
  invalid: 'validation_error',
  unsupported: 'invalid_request',
  unauthorized: 'unauthorized',
  budget: 'restricted_resource',
  forbidden: 'restricted_resource',
  held: 'restricted_resource',
  'not-found': 'object_not_found',
  conflict: 'conflict_error',
  'too-many': 'rate_limited',
  unavailable: 'service_unavailable',
  timeout: 'gateway_timeout',
}

export const dialect: Dialect = {
  prefixes: ['/v1/'],
  claims: ({ headers }) => headers['notion-version'] !== undefined,
  input(given, { headers: { 'notion-version': version } }) {
    if (version === undefined)
      throw failure('invalid', 'Notion-Version header failed validation: it should be defined.', {
        code: 'missing_version',
      })
    if (version < VERSION)
      throw failure('unsupported', `Notion-Version ${version.slice(0, 40)} is not supported; use ${VERSION}`)
    return given
  },
  failure({ kind, message, code: own, status: usual }) {
    const isUnknownPath = kind === 'unsupported' && usual === 404
    const status = isUnknownPath ? 400 : kind === 'budget' ? 403 : usual
    const code = isUnknownPath ? 'invalid_request_url' : own === 'missing_version' ? own : CODES[kind]
    return {
      status,
      body: { object: 'error', status, code, message, ...(kind === 'held' && { additional_data: { reason: own } }) },
    }
  },
}
