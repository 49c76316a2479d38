// Stripe's search language: clauses such as `name~"ada"` and `amount>500`, joined all by AND or all by OR.

import * as z from 'zod'
import { own } from '../../common/data.ts'
import type { Operation, Records, Shown } from '../kit/index.ts'
import { refused } from './arguments.ts'
import { endpoint, limit } from './endpoints.ts'
import { listOf, type StripeObject } from './objects.ts'

/** Only text can be matched in part, and only numbers compared. An `indexed` text is found without a scan. */
type Fields = Readonly<Record<string, 'text' | 'indexed' | 'token' | 'number'>>

interface Clause {
  readonly negated: boolean
  readonly path: readonly string[]
  readonly operator: string
  /** Null asks for a field that is empty. */
  readonly value: string | null
}

const MOST_CLAUSES = 10
const LEAST_SUBSTRING = 3
const QUOTED = String.raw`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`
const CLAUSE = String.raw`\s*(?:(AND|OR)\s+)?(-?)([\w.]+)(?:\[(${QUOTED})\])?\s*([<>]=?|[:~=])\s*(${QUOTED}|[^\s"']+)`

function unquoted(text: string): string {
  return /^["']/.test(text) ? text.slice(1, -1).replace(/\\(.)/g, '$1') : text
}

function badQuery(reason: string): Error {
  return refused(reason, undefined, 'query')
}

function clauseOf([written, , minus, field, key, operator, text]: RegExpExecArray, fields: Fields): Clause {
  const type = key === undefined ? own(fields, field) : field === 'metadata' ? 'token' : undefined
  const value = /^null$/i.test(text) ? null : unquoted(text)
  if (!type) throw badQuery(`${field} cannot be searched. Use ${Object.keys(fields).join(', ')} or metadata["key"].`)
  const allowed = { number: [':', '=', '<', '>', '<=', '>='], token: [':'], text: [':', '~'], indexed: [':', '~'] }[
    type
  ]
  if (!allowed.includes(operator)) throw badQuery(`${field} takes only ${allowed.join(' ')} (${written.trim()}).`)
  if (type === 'number' && !/^-?\d+$/.test(value ?? '')) throw badQuery(`${field} must be compared with a number.`)
  if (operator === '~' && (value ?? '').length < LEAST_SUBSTRING)
    throw badQuery(`A substring must have at least ${LEAST_SUBSTRING} characters.`)
  return {
    negated: minus === '-',
    path: key === undefined ? field.split('.') : [field, unquoted(key)],
    operator,
    value,
  }
}

function parse(query: string, fields: Fields): { clauses: Clause[]; any: boolean } {
  const matches = [...query.matchAll(new RegExp(CLAUSE, 'giy'))]
  const rest = query.slice(matches.reduce((length, [written]) => length + written.length, 0)).trim()
  if (rest) throw badQuery(`The query cannot be read from ${JSON.stringify(rest)}. A clause is like name:"Ada".`)
  if (matches.length > MOST_CLAUSES) throw badQuery(`A query can have up to ${MOST_CLAUSES} clauses.`)
  const joins = new Set(matches.slice(1).map(([, join = 'AND']) => join.toUpperCase()))
  if (joins.size > 1) throw badQuery('A query cannot mix AND with OR.')
  return { clauses: matches.map(match => clauseOf(match, fields)), any: joins.has('OR') }
}

function holds({ path, operator, value }: Clause, fields: Fields, shown: Shown): boolean {
  const found = path.reduce<unknown>((owner, key) => own(owner as Shown | undefined, key), shown) ?? null
  if (value === null || found === null) return value === found
  const [actual, wanted] = [String(found).toLowerCase(), value.toLowerCase()]
  if (operator === '~') return actual.includes(wanted)
  // As at Stripe, name:"Ada" also finds Ada Lin.
  if (operator === ':')
    return own(fields, path[0]) === 'text' ? ` ${actual} `.includes(` ${wanted} `) : actual === wanted
  const difference = Number(found) - Number(value)
  return operator.includes(difference === 0 ? '=' : difference < 0 ? '<' : '>')
}

export function searcher<Row extends StripeObject>(
  kind: Records<Row>,
  path: string,
  { description, fields }: { readonly description: string; readonly fields: Fields },
): Operation {
  const syntax = `Clauses joined by AND or OR, on ${Object.keys(fields).join(', ')} or metadata["key"]`
  return endpoint({
    description,
    http: `GET ${path}/search`,
    input: {
      query: z.string().trim().min(1).max(2000).describe(`${syntax}. ":" is exact, "~" is part, and "-" negates`),
      limit,
      page: z.string().max(1000).optional().describe('The next_page of the result before'),
    },
    sifts: { query: query => kind.fields(...parse(query, fields).clauses.map(({ path }) => path[0])) },
    handler(api, { query, limit, page }) {
      const { clauses, any } = parse(query, fields)
      const exact = any
        ? undefined
        : clauses.find(
            ({ path, operator, negated }) => own(fields, path[0]) === 'indexed' && operator === ':' && !negated,
          )
      const [index = 'created'] = exact?.path ?? []
      const { items, more, last } = api.page(kind, {
        index,
        equals: index === 'email' ? (exact?.value?.toLowerCase() ?? null) : exact?.value,
        reverse: true,
        limit,
        after: page,
        where(row) {
          const shown = kind.present(api.world, row)
          return clauses[any ? 'some' : 'every'](clause => holds(clause, fields, shown) !== clause.negated)
        },
      })
      return { ...listOf(`${path}/search`, items, more), object: 'search_result', next_page: more ? last : null }
    },
  })
}
