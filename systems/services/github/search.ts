// Search of issues, repositories and code.

import * as z from 'zod'
import { operation, type Route } from '../kit/index.ts'
import { escaped, linksTo, type Repo, Repos } from './code-records.ts'
import { findCommit } from './finding.ts'
import { Comments, Issues, Pulls } from './issue-records.ts'
import { type Listing, PAGING, pageLinks, sliced } from './lists.ts'
import { commentsOn, compiled, OF_FILES, OF_ISSUES, oneOf } from './query.ts'
import { Blobs, descendants, textOf } from './trees.ts'

type Found = Listing & { readonly total_count: number; readonly incomplete_results: false }

const MOST_RESULTS = 1000
const Query = z.string().trim().min(1).max(256)
const SORT = /(?<!\S)sort:(created|updated|comments)(?:-(asc|desc))?(?!\S)/
const Order = z.enum(['asc', 'desc']).default('desc')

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
    sifts: {
      q: [
        ...Issues.fields(
          'title',
          'body',
          'state',
          'labels',
          'user',
          'assignees',
          'comments',
          'created_at',
          'updated_at',
          'closed_at',
        ),
        ...Pulls.fields('draft', 'merged', 'head', 'base', 'requested_reviewers'),
        ...Comments.fields('body', 'user'),
      ],
      sort: Issues.fields('updated_at', 'comments'),
    },
    handler(api, { q, ...input }) {
      const { world } = api
      const [term = '', sort = input.sort, order = term ? 'desc' : input.order] = SORT.exec(q) ?? []
      const [repos, holds] = compiled(api, q.replace(SORT, ''), OF_ISSUES, {
        title: ({ title }) => [title],
        body: ({ body }) => [body],
        comments: issue => commentsOn(api, issue).map(({ body }) => body),
      })
      const hits = repos
        .flatMap(({ id }) => Issues.list(world, { index: 'number', equals: id }))
        .filter(issue => holds(issue) && api.sees(Issues, issue))
        .map(issue => ({
          issue,
          key: sort === 'comments' ? commentsOn(api, issue).length : issue[sort as 'created' | 'updated'],
        }))
        .sort((a, b) => (a.key - b.key || a.issue.id - b.issue.id) * (order === 'asc' ? 1 : -1))
      return found(hits, input, ({ issue }) => ({ ...api.show(Issues, issue), score: 1 }))
    },
  }),
  search_repos: operation({
    description: 'Searches repositories by name and description.',
    input: z.object({ q: Query, ...PAGING }),
    http: searchRoute('repositories'),
    sifts: { q: Repos.fields('name', 'description', 'private') },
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
    sifts: { q: Blobs.fields('text') },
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
        ...linksTo(world, repo.id, `contents/${escaped(path)}`, escaped(`blob/${repo.defaultBranch}/${path}`)),
        repository: api.show(Repos, repo),
        score: 1,
      }))
    },
  }),
}
