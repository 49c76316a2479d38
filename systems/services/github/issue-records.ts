// Issues and pull requests, with what is said about them. A pull request is an issue too, with the same number.

import type { WorldView } from 'tickworld'
import { iso, type Key, type Records, records } from '../kit/index.ts'
import { Branches, fullName, linksTo, Repos, withinRepo } from './code-records.ts'
import { API, identity, mention } from './users.ts'

/** What lists select and sort by. */
export interface Listed {
  readonly id: number
  readonly repo: number
  readonly number: number
  readonly state: string
  readonly created: number
  readonly updated: number
}

export interface Issue extends Listed {
  readonly state: 'open' | 'closed'
  readonly reason: string | null
  readonly title: string
  readonly body: string | null
  readonly author: string
  readonly labels: readonly number[]
  readonly assignees: readonly string[]
  readonly closed: number | null
  readonly closedBy: string | null
}

export interface Pull extends Listed {
  readonly state: 'open' | 'closed' | 'merged'
  readonly issue: number
  readonly head: string
  readonly headSha: string
  readonly base: string
  /** Where the base was when it was last opened or closed. An open one follows the branch: see `baseShaOf`. */
  readonly baseSha: string
  readonly draft: boolean
  readonly reviewers: readonly string[]
  readonly mergeSha: string | null
}

interface Label {
  readonly id: number
  readonly repo: number
  readonly name: string
  readonly color: string
  readonly description: string | null
}

interface Remark {
  readonly id: number
  readonly repo: number
  readonly number: number
  readonly author: string
  readonly body: string
  readonly created: number
}

interface Review extends Remark {
  readonly state: 'APPROVED' | 'CHANGES_REQUESTED' | 'COMMENTED' | 'DISMISSED'
  readonly commit_id: string
}

interface ReviewComment extends Remark {
  readonly pull_request_review_id: number
  readonly commit_id: string
  readonly path: string
  readonly line: number
  readonly side: 'LEFT' | 'RIGHT'
}

const byNumber = { number: ({ repo, number }: Pick<Listed, 'repo' | 'number'>): Key => [repo, number] }
const LISTS: Record<string, (row: Listed) => Key> = {
  ...byNumber,
  created: ({ repo, created }) => [repo, created],
  updated: ({ repo, updated }) => [repo, updated],
  'open created': ({ repo, state, created }) => [repo, state === 'open', created],
  'open updated': ({ repo, state, updated }) => [repo, state === 'open', updated],
}

export const Labels: Records<Label> = records<Label>('github.Label', {
  id: serial => 3_000_000 + serial,
  indexes: { name: ({ repo, name }) => [repo, name.toLowerCase()] },
  visibleTo: withinRepo,
  present: ({ id, repo, ...label }, world) => ({
    ...identity('Label', id),
    url: linksTo(world, repo, `labels/${encodeURIComponent(label.name)}`).url,
    ...label,
    default: false,
  }),
})

function remark(world: WorldView, kind: string, { id, author, body }: Remark): object {
  return { ...identity(kind, id), user: mention(world, author), body }
}

export const Comments = records<Remark & { readonly updated: number }>('github.Comment', {
  id: serial => 4_000_000 + serial,
  indexes: byNumber,
  visibleTo: withinRepo,
  present: (row, world) => ({
    ...remark(world, 'IssueComment', row),
    ...linksTo(world, row.repo, `issues/comments/${row.id}`, `issues/${row.number}#issuecomment-${row.id}`),
    issue_url: linksTo(world, row.repo, `issues/${row.number}`).url,
    created_at: iso(row.created),
    updated_at: iso(row.updated),
  }),
})

export const Reviews = records<Review>('github.Review', {
  id: serial => 6_000_000 + serial,
  indexes: byNumber,
  states: {
    field: 'state',
    moves: { APPROVED: ['DISMISSED'], CHANGES_REQUESTED: ['DISMISSED'], COMMENTED: [], DISMISSED: [] },
  },
  visibleTo: withinRepo,
  present(row, world) {
    const { id, repo, number, state, commit_id, created } = row
    const { url, html_url } = linksTo(world, repo, `pulls/${number}`, `pull/${number}#pullrequestreview-${id}`)
    const verdict = { state, commit_id, submitted_at: iso(created) }
    return { ...remark(world, 'PullRequestReview', row), ...verdict, html_url, pull_request_url: url }
  },
})

export const ReviewComments = records<ReviewComment>('github.ReviewComment', {
  id: serial => 7_000_000 + serial,
  indexes: byNumber,
  visibleTo: withinRepo,
  present(row, world) {
    const { id, repo, number, author: _, created, ...rest } = row
    return {
      ...remark(world, 'PullRequestReviewComment', row),
      ...linksTo(world, repo, `pulls/comments/${id}`, `pull/${number}#discussion_r${id}`),
      ...rest,
      created_at: iso(created),
      updated_at: iso(created),
    }
  },
})

/** What an issue and a pull request both show. */
function discussion(world: WorldView, issue: Issue): object {
  const { repo, number, title, body, closed } = issue
  const assignees = issue.assignees.map(login => mention(world, login))
  return {
    number,
    title,
    body,
    user: mention(world, issue.author),
    labels: issue.labels.map(id => Labels.present(world, Labels.get(world, id))),
    assignee: assignees[0] ?? null,
    assignees,
    milestone: null,
    locked: false,
    comments: Comments.count(world, { index: 'number', equals: [repo, number] }),
    created_at: iso(issue.created),
    updated_at: iso(issue.updated),
    closed_at: closed === null ? null : iso(closed),
  }
}

export const Issues: Records<Issue> = records<Issue>('github.Issue', {
  id: serial => 2_000_000 + serial,
  indexes: LISTS,
  states: { field: 'state', moves: { open: ['closed'], closed: ['open'] } },
  visibleTo: withinRepo,
  patchy: ['body'],
  present(issue, world) {
    const { id, repo, number, state, reason } = issue
    const pull = pullOf(world, issue)
    return {
      ...identity('Issue', id),
      ...linksTo(world, repo, `issues/${number}`, `${pull ? 'pull' : 'issues'}/${number}`),
      repository_url: `${API}/repos/${fullName(Repos.get(world, repo))}`,
      ...discussion(world, issue),
      state,
      state_reason: reason,
      closed_by: mention(world, issue.closedBy),
      ...(pull && {
        draft: pull.draft,
        pull_request: { ...pullLinks(world, pull), merged_at: mergedAt(pull, issue) },
      }),
    }
  },
})

export const Pulls: Records<Pull> = records<Pull>('github.PullRequest', {
  id: serial => 5_000_000 + serial,
  indexes: {
    ...LISTS,
    head: ({ repo, state, head, base }) => [repo, state, head, base],
    base: ({ repo, state, base, headSha }) => [repo, state, base, headSha],
  },
  states: { field: 'state', moves: { open: ['closed', 'merged'], closed: ['open'], merged: [] } },
  visibleTo: withinRepo,
  patchy: ['body'],
  present(pull, world) {
    const [issue, repo] = [Issues.get(world, pull.issue), Repos.get(world, pull.repo)]
    const home = { id: repo.id, name: repo.name, full_name: fullName(repo), owner: { login: repo.owner } }
    const end = (ref: string, sha: string): object => ({ label: `${repo.owner}:${ref}`, ref, sha, repo: home })
    return {
      ...identity('PullRequest', pull.id),
      ...pullLinks(world, pull),
      issue_url: `${API}/repos/${fullName(repo)}/issues/${pull.number}`,
      ...discussion(world, issue),
      state: pull.state === 'open' ? 'open' : 'closed',
      draft: pull.draft,
      head: end(pull.head, pull.headSha),
      base: end(pull.base, baseShaOf(world, pull)),
      requested_reviewers: pull.reviewers.map(login => mention(world, login)),
      merged: pull.state === 'merged',
      merged_at: mergedAt(pull, issue),
      merged_by: pull.state === 'merged' ? mention(world, issue.closedBy) : null,
      merge_commit_sha: pull.mergeSha,
    }
  },
})

function pullLinks(world: WorldView, { repo, number }: Pull): object {
  return linksTo(world, repo, `pulls/${number}`, `pull/${number}`)
}

function mergedAt({ state }: Pull, { closed }: Issue): string | null {
  return state === 'merged' && closed !== null ? iso(closed) : null
}

export function pullOf(world: WorldView, { repo, number }: Issue): Pull | undefined {
  return Pulls.first(world, 'number', [repo, number])
}

export function baseShaOf(world: WorldView, { repo, state, base, baseSha }: Pull): string {
  return (state === 'open' && Branches.first(world, 'name', [repo, base])?.sha) || baseSha
}
