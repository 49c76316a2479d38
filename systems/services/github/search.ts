// Search of issues, repositories and code, in GitHub's query syntax.

import type { WorldView } from 'tickworld'
import * as z from 'zod'
import { own } from '../../common/data.ts'
import {
  type Api,
  allOf,
  DAY,
  failure,
  holdsWords,
  momentOf,
  operation,
  type Route,
  type Term,
  termsOf,
} from '../kit/index.ts'
import { fullName, linksTo, type Repo, Repos } from './code-records.ts'
import { invalid } from './errors.ts'
import { findCommit } from './finding.ts'
import { Comments, type Issue, Issues, Labels, pullOf } from './issue-records.ts'
import { type Listing, PAGING, pageLinks, sliced } from './lists.ts'
import { descendants, type Entry, textOf } from './trees.ts'

type Test<Row> = (row: Row) => boolean
type Qualifiers<Row> = Readonly<Record<string, (value: string, api: Api) => Test<Row>>>
type Found = Listing & { readonly total_count: number; readonly incomplete_results: false }

const MOST_RESULTS = 1000
const Query = z.string().trim().min(1).max(256)
const SORT = /(?<!\S)sort:(created|updated|comments)(?:-(asc|desc))?(?!\S)/
const Order = z.enum(['asc', 'desc']).default('desc')

const SCOPES: Qualifiers<Repo> = {
  repo: name => repo => [fullName(repo), repo.name].some(own => own.toLowerCase() === name),
  org: login => repo => repo.owner.toLowerCase() === login,
  user: login => repo => repo.owner.toLowerCase() === login,
}

function oneOf<Row>(
  qualifier: string,
  tests: Readonly<Record<string, (row: Row, world: WorldView) => unknown>>,
): Qualifiers<Row>[string] {
  return (value, { world }) => {
    const test = own(tests, value)
    if (test) return row => Boolean(test(row, world))
    throw failure('unsupported', `${qualifier}:${value} is not supported; it takes ${Object.keys(tests).join(', ')}`)
  }
}

function person(loginsOf: (issue: Issue, world: WorldView) => readonly string[]): Qualifiers<Issue>[string] {
  return (value, { world, me }) => {
    const wanted = value === '@me' ? me.handle.toLowerCase() : value
    return issue => loginsOf(issue, world).some(login => login.toLowerCase() === wanted)
  }
}

/** Such as `2030-01-07`, `>=2030-01-07` or `2030-01-01..2030-01-31`. A date stands for its whole day. */
function during(key: 'created' | 'updated' | 'closed'): Qualifiers<Issue>[string] {
  return value => {
    const [, operator, first, last = first] = /^([<>]=?)?(.*?)(?:\.\.(.*))?$/s.exec(value) ?? []
    const [start, end] = [first, last].map((text, isEnd) => {
      const moment = text === '*' ? (isEnd ? Infinity : -Infinity) : momentOf(text)
      if (moment === undefined) throw invalid('q', `"${text}" is not a recognized date/time format`, 'invalid')
      return isEnd ? moment + (text.length > 10 ? 1 : DAY) : moment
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

function commentsOn(world: WorldView, { repo, number }: Issue): { author: string; body: string }[] {
  return Comments.list(world, { index: 'number', equals: [repo, number] })
}

const OF_ISSUES: Qualifiers<Issue> = {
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
  commenter: person((issue, world) => commentsOn(world, issue).map(({ author }) => author)),
  'review-requested': person((issue, world) => pullOf(world, issue)?.reviewers ?? []),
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

const OF_FILES: Qualifiers<Entry> = {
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
function compiled<Row>(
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
      () => false,
    ),
  ]
}

function found<Row>(rows: readonly Row[], paging: Parameters<typeof sliced>[1], show: (row: Row) => unknown): Found {
  return { total_count: rows.length, incomplete_results: false, ...sliced(rows.slice(0, MOST_RESULTS), paging, show) }
}

function searchRoute(what: string): Route<Found> {
  return {
    at: `GET /search/${what}`,
    input: ({ advanced_search: _, ...given }) => given,
    reply: ({ next_page, ...body }, request) => ({ body, headers: pageLinks(next_page, request) }),
  }
}

export const searchOperations = {
  search_issues: operation({
    description: 'Searches issues and pull requests in all repositories.',
    input: z.object({
      q: Query.describe('Such as: timeout repo:acme/api is:issue is:open label:bug -assignee:@me created:>2030-01-07'),
      sort: z.enum(['created', 'updated', 'comments']).default('created'),
      order: Order,
      ...PAGING,
    }),
    http: searchRoute('issues'),
    handler(api, { q, ...input }) {
      const { world } = api
      const [term = '', sort = input.sort, order = term ? 'desc' : input.order] = SORT.exec(q) ?? []
      const [repos, holds] = compiled(api, q.replace(SORT, ''), OF_ISSUES, {
        title: ({ title }) => [title],
        body: ({ body }) => [body],
        comments: issue => commentsOn(world, issue).map(({ body }) => body),
      })
      const hits = repos
        .flatMap(({ id }) => Issues.list(world, { index: 'number', equals: id }))
        .filter(issue => holds(issue) && api.sees(Issues, issue))
        .map(issue => ({
          issue,
          key: sort === 'comments' ? commentsOn(world, issue).length : issue[sort as 'created' | 'updated'],
        }))
        .sort((a, b) => (a.key - b.key || a.issue.id - b.issue.id) * (order === 'asc' ? 1 : -1))
      return found(hits, input, ({ issue }) => ({ ...api.show(Issues, issue), score: 1 }))
    },
  }),
  search_repos: operation({
    description: 'Searches repositories by name and description.',
    input: z.object({ q: Query, ...PAGING }),
    http: searchRoute('repositories'),
    handler(api, { q, ...paging }) {
      const is = oneOf<Repo>('is', { private: repo => repo.private, public: repo => !repo.private })
      const [repos, holds] = compiled(
        api,
        q,
        { is },
        { name: ({ name }) => [name], description: ({ description }) => [description] },
      )
      return found(repos.filter(holds), paging, repo => ({ ...api.show(Repos, repo), score: 1 }))
    },
  }),
  search_code: operation({
    description: "Finds the files on repositories' default branches that hold some words.",
    input: z.object({ q: Query.describe('Such as: "pool size" repo:acme/api path:src extension:js'), ...PAGING }),
    http: searchRoute('code'),
    handler(api, { q, ...paging }) {
      const { world } = api
      const [repos, holds] = compiled(api, q, OF_FILES, {
        path: ({ name }) => [name],
        file: ({ sha }) => [textOf(world, sha)],
      })
      const hits = repos.flatMap(repo => {
        const tip = findCommit(api, repo, 'HEAD')
        const files = tip ? [...descendants(world, tip.tree)] : []
        return files.filter(file => file.type === 'blob' && holds(file)).map(file => ({ repo, file }))
      })
      return found(hits, paging, ({ repo, file: { name: path, sha } }) => ({
        name: path.slice(path.lastIndexOf('/') + 1),
        path,
        sha,
        ...linksTo(world, repo.id, `contents/${encodeURI(path)}`, encodeURI(`blob/${repo.defaultBranch}/${path}`)),
        repository: api.show(Repos, repo),
        score: 1,
      }))
    },
  }),
}
