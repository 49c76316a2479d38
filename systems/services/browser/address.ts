// An address is only a key among the world's pages. It is parsed here, as hosts' own parsers differ at the edges.

import * as z from 'zod'
import { failure } from '../kit/index.ts'

export interface Address {
  readonly host: string
  /** The one way to write it: https, with no `www.`, fragment, or slash at the end of a path. */
  readonly url: string
  readonly withoutQuery: string
}

export const Url = z.string().trim().min(1).max(2000)

const SCHEME = /^([a-z][a-z\d+-]*):(?!\d+(?:[/?]|$))/i
const WHOLE = /^(?:(?:https?:)?\/\/)?([a-z\d][a-z\d.-]{0,252}(?::\d{1,5})?)(\/[^?]*)?(\?.*)?$/is
const RELATIVE = /^(\/(?!\/)|\.\.?(\/|$)|\?|$)/

function tidied(path: string): string {
  const kept: string[] = []
  for (const segment of path.split('/'))
    if (segment === '..') kept.pop()
    else if (segment !== '' && segment !== '.') kept.push(segment)
  return `/${kept.join('/')}`
}

function joined(relative: string, base: string): string {
  const [, host, path] = WHOLE.exec(base) ?? []
  if (relative.startsWith('/')) return host + relative
  return host + (relative.startsWith('.') ? `${path}/../` : path) + relative
}

/** One that starts with `/`, `./`, `../` or `?` is taken from `base`. Any other starts with its host. */
export function addressOf(written: string, base?: string): Address {
  const [text] = written.split('#')
  const invalid = (why: string): Error =>
    failure('invalid', `${JSON.stringify(written)} ${why}`, { code: 'bad_address' })
  const [, scheme] = SCHEME.exec(text) ?? []
  if (scheme && !/^https?$/i.test(scheme))
    throw invalid("is not a web address; only this world's own pages can be opened")
  const isRelative = RELATIVE.test(text)
  if (isRelative && base === undefined) throw invalid('needs a host, as there is no page for it to be relative to')
  const [, name, path = '/', query = ''] = WHOLE.exec(isRelative ? joined(text, base as string) : text) ?? []
  if (!name) throw invalid('is not an address such as https://example.com/page')
  const host = name.toLowerCase().replace(/^(www\.)+(?=[a-z\d])/, '')
  const withoutQuery = `https://${host}${tidied(path)}`
  return { host, withoutQuery, url: query.length > 1 ? withoutQuery + query : withoutQuery }
}
