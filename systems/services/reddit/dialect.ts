// How Reddit speaks HTTP: `.json` suffixes, and errors that a form gets with a status of 200.

import { type Arguments, type Dialect, type HttpReply, statusTitle, without } from '../kit/index.ts'

/** What clients send as a matter of course, and which changes nothing here. The misspelling is PRAW's. */
const IDLE =
  `api_type raw_json count show sr_detail include_over_18 syntax unique mark rank sendreplies validate_on_submit
  skip_initial_defaults skip_inital_defaults wikimode`.split(/\s+/)
const FORMS = /^\/api\/(submit|comment|editusertext|site_admin)\b/

export const dialect: Dialect = {
  prefixes: [],
  apart: true,
  path: path => path.replace(/\/?\.json$/, '') || '/',

  input(given): Arguments {
    // A checkbox.
    return { ...without(given, IDLE), ...(given.restrict_sr === 'on' && { restrict_sr: true }) }
  },

  failure({ kind, message, code, param, status: usual }, { path }): HttpReply {
    if (kind === 'invalid' && usual === 400 && FORMS.test(path))
      return { status: 200, body: { json: { errors: [[code ?? 'INVALID_OPTION', message, param ?? null]] } } }
    // Reddit's clients know no 402.
    const status = usual === 402 ? 403 : usual
    const reason = code ?? (status === 400 ? 'INVALID_OPTION' : undefined)
    const why = kind === 'unauthorized' ? undefined : { explanation: message, reason, fields: param && [param] }
    return { status, body: { message: statusTitle(status), error: status, ...why } }
  },
}
