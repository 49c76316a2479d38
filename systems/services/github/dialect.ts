import type { Dialect, Failure } from '../kit/index.ts'
import { API } from './users.ts'

/** Clients such as PyGithub build their next request from a record's `url`, so it must lead back to the server. */
function linkedTo(base: string, value: unknown, key = ''): unknown {
  if (typeof value === 'string')
    return /(^|_)url$/.test(key) && value.startsWith(`${API}/`) ? base + value.slice(API.length) : value
  if (typeof value !== 'object' || value === null) return value
  if (Array.isArray(value)) return value.map(item => linkedTo(base, item))
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, linkedTo(base, item, name)]))
}

function wordsFor({ kind, code, message }: Failure): string {
  if (kind === 'unauthorized') return 'Bad credentials'
  return kind === 'not-found' ? (code ?? 'Not Found') : message
}

export const dialect: Dialect = {
  prefixes: [
    '/repos/',
    '/orgs/',
    '/gists',
    '/graphql',
    '/notifications',
    '/rate_limit',
    '/search/',
    '/user/',
    '/users/',
  ],
  claims: ({ headers }) => headers.accept?.includes('vnd.github') ?? false,
  /** No issue has a milestone, so to clear one asks for nothing. */
  input: ({ milestone, ...given }) => (milestone === null || milestone === undefined ? given : { ...given, milestone }),
  reply: (reply, { base }) => ({ ...reply, body: linkedTo(base, reply.body) }),
  failure(failure) {
    const { kind, param, code = 'invalid', message } = failure
    const isOfField = kind === 'invalid' && param !== undefined
    const status = isOfField ? 422 : failure.status
    const words = isOfField
      ? { message: 'Validation Failed', errors: [{ field: param, code, message }] }
      : { message: wordsFor(failure) }
    return { status, body: { ...words, documentation_url: 'https://docs.github.com/rest', status: String(status) } }
  },
}
