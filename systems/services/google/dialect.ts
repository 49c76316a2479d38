// What Google's APIs share: their errors, and the parameters that every method takes.

import { type Arguments, type Dialect, type FailureKind, failure, without } from '../kit/index.ts'

const REASONS: Readonly<Record<FailureKind, string>> = {
  invalid: 'invalidArgument',
  unsupported: 'unsupported',
  unauthorized: 'authError',
  budget: 'quotaExceeded',
  forbidden: 'forbidden',
  held: 'forbidden',
  'not-found': 'notFound',
  conflict: 'aborted',
  'too-many': 'rateLimitExceeded',
  unavailable: 'backendError',
  timeout: 'backendError',
}

const STATUS_NAMES: Readonly<Record<number, string>> = {
  401: 'UNAUTHENTICATED',
  403: 'PERMISSION_DENIED',
  404: 'NOT_FOUND',
  409: 'ABORTED',
  410: 'NOT_FOUND',
  412: 'FAILED_PRECONDITION',
  429: 'RESOURCE_EXHAUSTED',
  500: 'INTERNAL',
  503: 'UNAVAILABLE',
  504: 'DEADLINE_EXCEEDED',
}

/** `fields` only asks for less, so a caller that gets the whole resource loses nothing. */
const STANDARD_PARAMETERS = ['access_token', 'oauth_token', 'key', 'alt', 'fields', 'prettyPrint', 'quotaUser']

function ownArguments(given: Arguments): Arguments {
  if (given.alt !== undefined && given.alt !== 'json') throw failure('unsupported', 'only alt=json is supported')
  return without(given, STANDARD_PARAMETERS)
}

/** A failure's `code` is its `reason`. */
export function googleDialect(prefixes: readonly string[]): Dialect {
  return {
    prefixes,
    token: ({ query, headers }) =>
      [query.access_token, query.oauth_token, query.key, headers['x-goog-api-key']].find(
        token => typeof token === 'string',
      ),
    input: ownArguments,
    failure({ kind, message, param, code: reason = REASONS[kind], status: usual }) {
      const code = kind === 'budget' ? 403 : usual
      const domain = kind === 'budget' || kind === 'too-many' ? 'usageLimits' : 'global'
      const errors = [{ message, domain, reason, ...(param && { location: param, locationType: 'parameter' }) }]
      const status =
        reason === 'failedPrecondition' ? 'FAILED_PRECONDITION' : (STATUS_NAMES[code] ?? 'INVALID_ARGUMENT')
      return { status: code, body: { error: { code, message, errors, status } } }
    },
  }
}
