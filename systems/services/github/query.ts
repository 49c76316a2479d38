// GitHub's query syntax: the qualifiers of issues and files, and the test that a query makes of them.

import type { WorldView } from 'tickworld'
import { own } from '../../common/data.ts'
import { type Api, allOf, DAY, failure, hasTime, holdsWords, momentOf, type Term, termsOf } from '../kit/index.ts'
import { fullName, type Repo, Repos } from './code-records.ts'
import { invalid } from './errors.ts'
import { Comments, type Issue, Labels, pullOf } from './issue-records.ts'
import type { Entry } from './trees.ts'

type Test<Row> = (row: Row) => boolean
type Qualifiers<Row> = Readonly<Record<string, (value: string, api: Api) => Test<Row>>>

const SCOPES: Qualifiers<Repo> = {
  repo: name => repo => [fullName(repo), repo.name].some(own => own.toLowerCase() === name),
  org: login => repo => repo.owner.toLowerCase() === login,
  user: login => repo => repo.owner.toLowerCase() === login,
}

export function oneOf<Row>(
  qualifier: string,
  tests: Readonly<Record<string, (row: Row, world: WorldView) => unknown>>,
): Qualifiers<Row>[string] {
  return (value, { world }) => {
    const test = own(tests, value)
    if (test) return row => Boolean(test(row, world))
    throw failure('unsupported', `${qualifier}:${value} is not supported; it takes ${Object.keys(tests).join(', ')}`)
  }
}

function person(loginsOf: (issue: Issue, api: Api) => readonly string[]): Qualifiers<Issue>[string] {
  return (value, api) => {
    const wanted = value === '@me' ? api.me.handle.toLowerCase() : value
    return issue => loginsOf(issue, api).some(login => login.toLowerCase() === wanted)
  }
}

/** Such as `2030-01-07`, `>=2030-01-07` or `2030-01-01..2030-01-31`. A date stands for its whole day. */
function during(key: 'created' | 'updated' | 'closed'): Qualifiers<Issue>[string] {
  return value => {
    const [, operator, first, last = first] = /^([<>]=?)?(.*?)(?:\.\.(.*))?$/s.exec(value) ?? []
    const [start, end] = [first, last].map((text, isEnd) => {
      const moment = text === '*' ? (isEnd ? Infinity : -Infinity) : momentOf(text)
      if (moment === undefined) throw invalid('q', `"${text}" is not a recognized date/time format`, 'invalid')
      return isEnd ? moment + (hasTime(text) ? 1 : DAY) : moment
    })
    const spans: Record<string, number[]> = {
      '>': [end, Infinity],
      '>=': [start, Infinity],
      '<': [-Infinity, start],
      '<=': [-Infinity, end],
    }
    const [from, to] = operator ? spans[operator] : [start, end]
    return ({ [key]: moment }) => moment !== null && moment >= from && moment < to
  }
}

const is = oneOf<Issue>('is', {
  open: ({ state }) => state === 'open',
  closed: ({ state }) => state === 'closed',
  issue: (issue, world) => !pullOf(world, issue),
  pr: (issue, world) => pullOf(world, issue),
  'pull-request': (issue, world) => pullOf(world, issue),
  draft: (issue, world) => pullOf(world, issue)?.draft,
  merged: (issue, world) => pullOf(world, issue)?.state === 'merged',
  unmerged: (issue, world) => (pullOf(world, issue)?.state ?? 'merged') !== 'merged',
})

/** Those that the caller sees. */
export function commentsOn(api: Api, { repo, number }: Issue): { author: string; body: string }[] {
  return Comments.list(api.world, { index: 'number', equals: [repo, number] }).filter(row => api.sees(Comments, row))
}

export const OF_ISSUES: Qualifiers<Issue> = {
  is,
  type: is,
  state: is,
  draft: oneOf('draft', {
    true: (issue, world) => pullOf(world, issue)?.draft,
    false: (issue, world) => pullOf(world, issue)?.draft === false,
  }),
  no: oneOf('no', { label: ({ labels }) => labels.length === 0, assignee: ({ assignees }) => assignees.length === 0 }),
  label:
    (names, { world }) =>
    issue =>
      issue.labels.some(id => names.split(',').includes(Labels.get(world, id).name.toLowerCase())),
  author: person(({ author }) => [author]),
  assignee: person(({ assignees }) => assignees),
  commenter: person((issue, api) => commentsOn(api, issue).map(({ author }) => author)),
  'review-requested': person((issue, { world }) => pullOf(world, issue)?.reviewers ?? []),
  head:
    (name, { world }) =>
    issue =>
      pullOf(world, issue)?.head.toLowerCase() === name,
  base:
    (name, { world }) =>
    issue =>
      pullOf(world, issue)?.base.toLowerCase() === name,
  created: during('created'),
  updated: during('updated'),
  closed: during('closed'),
}

export const OF_FILES: Qualifiers<Entry> = {
  path:
    start =>
    ({ name }) =>
      name.toLowerCase().startsWith(start.replace(/^\//, '')),
  filename:
    end =>
    ({ name }) =>
      `/${name.toLowerCase()}`.endsWith(`/${end}`),
  extension:
    end =>
    ({ name }) =>
      name.toLowerCase().endsWith(`.${end}`),
}

/** The repositories that a query names, and its test of what is in them. `texts` are what `in:` chooses from. */
export function compiled<Row>(
  api: Api,
  query: string,
  qualifiers: Qualifiers<Row>,
  texts: Readonly<Record<string, (row: Row) => readonly (string | null)[]>>,
): [Repo[], Test<Row>] {
  if (/\s(OR|NOT)\s/.test(query)) throw failure('unsupported', 'OR and NOT are not supported; negate a term with "-"')
  const terms = termsOf(query.replace(/\sAND\s/g, ' ').replaceAll('review-requested:', 'review_requested:'))
  const isScope = ({ key = '' }: Term): boolean => Object.hasOwn(SCOPES, key)
  const chosen = terms.flatMap(({ key, value }) => (key === 'in' ? value.split(',') : []))
  const fields = (chosen.length > 0 ? chosen : Object.keys(texts)).map(field => {
    if (Object.hasOwn(texts, field)) return texts[field]
    throw failure('unsupported', `in:${field} is not supported; it takes ${Object.keys(texts).join(', ')}`)
  })
  const testOf = ({ key, value }: Term): Test<Row> => {
    const holds = holdsWords(value)
    if (!key) return row => fields.some(field => field(row).some(text => holds(text ?? '')))
    const qualifier = own(qualifiers, key.replace('_', '-'))
    if (qualifier) return qualifier(value, api)
    throw failure('unsupported', `the qualifier ${key} is not supported; put plain text in quotes`)
  }
  const inScope = allOf(
    terms.filter(isScope),
    ({ key = '', value }) => SCOPES[key](value, api),
    () => true,
  )
  const repos = Repos.list(api.world).filter(repo => inScope(repo) && api.sees(Repos, repo))
  return [
    repos,
    allOf(
      terms.filter(term => !isScope(term) && term.key !== 'in'),
      testOf,
    ),
  ]
}
