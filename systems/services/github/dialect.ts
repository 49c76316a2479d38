import type { Dialect, Failure } from '../kit/index.ts'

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
