// The changes to an issue or a pull request that many operations make, and the notices that follow from them.

import { type Api, HOUSE, Signals } from '../kit/index.ts'
import { canPush, canRead, fullName, type Repo, Repos } from './code-records.ts'
import { invalid } from './errors.ts'
import { baseShaOf, Comments, type Issue, Issues, Labels, Pulls, pullOf, Reviews } from './issue-records.ts'
import { holderOf } from './users.ts'

const MOST_MENTIONS = 50
/** Those who spoke before the last so many remarks are no longer told. */
const REMARKS_FOLLOWED = 100
const MENTION = /(?<![\w@/])@([a-z\d][\w-]{0,38})/gi
const CLOSING = /\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? {1,8}([\w-]{1,39}\/[\w.-]{1,100})?#(\d{1,9})\b/gi

export function mentionsIn(text: string | null | undefined): string[] {
  return Array.from((text ?? '').matchAll(MENTION), ([, login]) => login).slice(0, MOST_MENTIONS)
}

/** Tells each who can see the repository, but never the one who did it. */
export function notify(api: Api, issue: Issue, logins: readonly string[], deed: string): void {
  const { world, me } = api
  const repo = Repos.get(world, issue.repo)
  const subject = `[${fullName(repo)}] ${issue.title} (${pullOf(world, issue) ? 'PR' : 'Issue'} #${issue.number})`
  for (const person of new Set(logins.map(login => holderOf(world, login))))
    if (person && person.id !== me.id && person.id !== HOUSE && canRead(world, repo, person))
      api.announce(Signals.notice, { person: person.id, service: 'github', subject, text: `@${me.handle} ${deed}` })
}

/** Tells all who take part in it, and any whom `words` mention. */
export function notifyAll(api: Api, issue: Issue, deed: string, words = ''): void {
  const range = { index: 'number', equals: [issue.repo, issue.number], reverse: true, limit: REMARKS_FOLLOWED }
  const speakers = [...Comments.list(api.world, range), ...Reviews.list(api.world, range)].map(({ author }) => author)
  const { reviewers = [] } = pullOf(api.world, issue) ?? {}
  const logins = [issue.author, ...issue.assignees, ...reviewers, ...speakers, ...mentionsIn(words)]
  notify(api, issue, logins, words ? `${deed}:\n\n${words}` : `${deed}.`)
}

export function touch(api: Api, { id, updated: before }: Issue, changes: Partial<Issue> = {}): Issue {
  const updated = Math.max(before, api.now)
  const issue = api.update(Issues, id, { ...changes, updated })
  const pull = pullOf(api.world, issue)
  if (pull) api.update(Pulls, pull.id, { updated })
  return issue
}

function countOpen(api: Api, repo: number, change: number): void {
  api.update(Repos, repo, { openIssues: Repos.get(api.world, repo).openIssues + change })
}

export function openIssue(api: Api, repo: Repo, fields: Pick<Issue, 'title' | 'body'> & Partial<Issue>): Issue {
  const { now, me, world } = api
  const [last] = Issues.list(world, { index: 'number', equals: repo.id, reverse: true, limit: 1 })
  countOpen(api, repo.id, 1)
  return api.create(Issues, {
    repo: repo.id,
    number: (last?.number ?? 0) + 1,
    state: 'open',
    reason: null,
    author: me.handle,
    labels: [],
    assignees: [],
    created: now,
    updated: now,
    closed: null,
    closedBy: null,
    ...fields,
  })
}

/** A pull request that is given a `mergeSha` ends as merged. */
export function close(api: Api, issue: Issue, { reason = 'completed', mergeSha = '', cause = '' } = {}): Issue {
  const pull = pullOf(api.world, issue)
  if (pull) {
    const [state, baseSha] = [mergeSha ? 'merged' : 'closed', baseShaOf(api.world, pull)] as const
    api.update(Pulls, pull.id, { state, baseSha, mergeSha: mergeSha || null })
  }
  countOpen(api, issue.repo, -1)
  notifyAll(api, issue, `${mergeSha ? 'merged' : 'closed'} #${issue.number}${cause && ` through ${cause}`}`)
  return touch(api, issue, { state: 'closed', reason: pull ? null : reason, closed: api.now, closedBy: api.me.handle })
}

export function reopen(api: Api, issue: Issue): Issue {
  countOpen(api, issue.repo, 1)
  notifyAll(api, issue, `reopened #${issue.number}`)
  return touch(api, issue, { state: 'open', reason: 'reopened', closed: null, closedBy: null })
}

/** Closes the issues that a text says it fixes, in any repository to which the caller may push. */
export function closeFixed(api: Api, home: Repo, text: string, cause: string): void {
  const { world } = api
  for (const [, elsewhere, number] of text.matchAll(CLOSING)) {
    const repo = elsewhere ? Repos.first(world, 'name', elsewhere.toLowerCase().split('/')) : home
    const issue = repo && canPush(world, repo, api.me) && Issues.first(world, 'number', [repo.id, Number(number)])
    if (issue && issue.state === 'open' && !pullOf(world, issue)) close(api, issue, { cause })
  }
}

/** Any that the repository lacks are made. */
export function labelIds(api: Api, repo: Repo, names: readonly string[]): number[] {
  const ids = names.map(name => {
    const label = Labels.first(api.world, 'name', [repo.id, name.toLowerCase()])
    return (label ?? api.create(Labels, { repo: repo.id, name, color: 'ededed', description: null })).id
  })
  return [...new Set(ids)]
}

/** As the login is properly written. Undefined for someone who cannot push. */
export function collaborator({ world }: Api, repo: Repo, login: string): string | undefined {
  const person = holderOf(world, login)
  return canPush(world, repo, person) ? person?.handle : undefined
}

export function assignable(api: Api, repo: Repo, logins: readonly string[]): string[] {
  const found = logins.map(login => {
    const proper = collaborator(api, repo, login)
    if (proper) return proper
    throw invalid('assignees', `${login} cannot be assigned, as they have no access to ${fullName(repo)}`, 'invalid')
  })
  return [...new Set(found)]
}
