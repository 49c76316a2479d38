// Searches with OR and brackets, around the terms that all search boxes share. Terms side by side bind tighter than OR.

import { failure, type Term, termsOf } from '../kit/index.ts'

export type Test<Row> = (row: Row) => boolean

const DEEPEST = 10
const TOKEN = /-?\(|\)|(?:"[^"]*"?|[^\s()"])+/g

export function badQuery(param: string, fault: string): Error {
  return failure('invalid', `the query is not valid: ${fault}`, { param })
}

/** `words` are the operators that the service has beside OR. `param` names the query in an error. */
export function parseQuery<Row>(
  query: string,
  testOf: (term: Term) => Test<Row>,
  { param, words = [] }: { readonly param: string; readonly words?: readonly ('AND' | 'NOT')[] },
): Test<Row> {
  const tokens = (query.match(TOKEN) ?? []).filter(token => token !== 'AND' || !words.includes(token))
  let at = 0

  function single(depth: number): Test<Row> {
    if (depth > DEEPEST) throw badQuery(param, `it is nested more than ${DEEPEST} deep`)
    const token = tokens[at++]
    if (token === undefined || token === 'OR' || token === ')')
      throw badQuery(param, `expected a term ${token ? `before '${token}'` : 'at its end'}`)
    const negating = (test: Test<Row>, negated: boolean): Test<Row> => (negated ? row => !test(row) : test)
    if (token === 'NOT' && words.includes(token)) return negating(single(depth + 1), true)
    if (token !== '(' && token !== '-(') {
      const tests = termsOf(token).map(term => negating(testOf(term), term.negated))
      return row => tests.every(test => test(row))
    }
    const group = choice(depth + 1)
    if (tokens[at++] !== ')') throw badQuery(param, "missing ')'")
    return negating(group, token === '-(')
  }

  function choice(depth: number): Test<Row> {
    const options = [[single(depth)]]
    while (at < tokens.length && tokens[at] !== ')') {
      if (tokens[at] === 'OR') {
        at++
        options.push([])
      }
      options[options.length - 1].push(single(depth))
    }
    return row => options.some(tests => tests.every(test => test(row)))
  }

  const test = choice(0)
  if (at < tokens.length) throw badQuery(param, "extraneous ')'")
  return test
}
