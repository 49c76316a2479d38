// Repositories, and the commits, branches and statuses in them. Times are moments, and users are logins.

import type { WorldView } from 'tickworld'
import { HOUSE, iso, type Person, type Records, records } from '../kit/index.ts'
import { API, holderOf, identity, mention, SITE } from './users.ts'

export interface Repo {
  readonly id: number
  readonly owner: string
  readonly name: string
  readonly description: string | null
  readonly private: boolean
  readonly defaultBranch: string
  readonly openIssues: number
  readonly created: number
  readonly pushed: number
}

export interface Commit {
  readonly id: string
  readonly repo: number
  /** Greater than that of any ancestor. */
  readonly serial: number
  readonly tree: string
  readonly parents: readonly string[]
  readonly message: string
  readonly author: string
  readonly created: number
}

export interface Protection {
  /** Null if changes need no pull request. */
  readonly approvals: number | null
  readonly dismissStale: boolean
  readonly checks: readonly string[]
  /** The head must hold all of the base. */
  readonly strict: boolean
}

export interface Branch {
  readonly id: number
  readonly repo: number
  readonly name: string
  readonly sha: string
  readonly protection: Protection | null
}

interface Status {
  readonly id: number
  readonly repo: number
  readonly sha: string
  readonly context: string
  readonly state: 'error' | 'failure' | 'pending' | 'success'
  readonly description: string | null
  readonly target_url: string | null
  readonly creator: string
  readonly created: number
}

export function fullName({ owner, name }: Pick<Repo, 'owner' | 'name'>): string {
  return `${owner}/${name}`
}

/** The staff may write to the organisation's repositories, and anyone to their own. */
export function canPush(world: WorldView, { owner }: Repo, person: Person | undefined): boolean {
  if (!person) return false
  if (person.handle === owner || person.id === HOUSE) return true
  return person.kind === 'staff' && holderOf(world, owner)?.id === HOUSE
}

export function canRead(world: WorldView, repo: Repo, person: Person): boolean {
  return !repo.private || canPush(world, repo, person)
}

export const Repos: Records<Repo> = records<Repo>('github.Repository', {
  id: serial => 500_000 + serial,
  indexes: { name: ({ owner, name }) => [owner.toLowerCase(), name.toLowerCase()] },
  visibleTo: (repo, person, world) => canRead(world, repo, person),
  patchy: ['description'],
  present: (repo, world) => ({
    ...identity('Repository', repo.id),
    name: repo.name,
    full_name: fullName(repo),
    owner: mention(world, repo.owner),
    private: repo.private,
    visibility: repo.private ? 'private' : 'public',
    description: repo.description,
    url: `${API}/repos/${fullName(repo)}`,
    html_url: `${SITE}/${fullName(repo)}`,
    fork: false,
    archived: false,
    default_branch: repo.defaultBranch,
    open_issues_count: repo.openIssues,
    created_at: iso(repo.created),
    updated_at: iso(repo.pushed),
    pushed_at: iso(repo.pushed),
  }),
})

/** What lies in a repository is as private as it is. */
export function withinRepo({ repo }: { readonly repo: number }, person: Person, world: WorldView): boolean {
  return canRead(world, Repos.get(world, repo), person)
}

/** A file's path or a branch's name, as a part of an address. */
export function escaped(path: string): string {
  return path.split('/').map(encodeURIComponent).join('/')
}

export function linksTo(world: WorldView, repo: number, path: string, page = path): { url: string; html_url: string } {
  const name = fullName(Repos.get(world, repo))
  return { url: `${API}/repos/${name}/${path}`, html_url: `${SITE}/${name}/${page}` }
}

function commitLink(world: WorldView, repo: number, sha: string): object {
  return { sha, ...linksTo(world, repo, `commits/${sha}`, `commit/${sha}`) }
}

export const Commits: Records<Commit> = records<Commit>('github.Commit', {
  indexes: { sha: ({ repo, id }) => [repo, id] },
  visibleTo: withinRepo,
  present({ id, repo, tree, parents, message, author, created }, world) {
    const person = holderOf(world, author)
    const signature = { name: person?.name, email: person?.email, date: iso(created) }
    const user = mention(world, author)
    return {
      ...commitLink(world, repo, id),
      node_id: identity('Commit', id).node_id,
      commit: { author: signature, committer: signature, message, tree: { sha: tree } },
      author: user,
      committer: user,
      parents: parents.map(parent => commitLink(world, repo, parent)),
    }
  },
})

export const Branches: Records<Branch> = records<Branch>('github.Branch', {
  id: serial => serial,
  indexes: { name: ({ repo, name }) => [repo, name] },
  visibleTo: withinRepo,
  present: ({ repo, name, sha, protection }, world) => ({
    name,
    commit: commitLink(world, repo, sha),
    protected: protection !== null,
  }),
})

export const Statuses: Records<Status> = records<Status>('github.Status', {
  id: serial => 8_000_000 + serial,
  indexes: { sha: ({ sha }) => sha },
  visibleTo: withinRepo,
  patchy: ['description'],
  present: ({ id, repo, sha, creator, created, ...rest }, world) => ({
    ...identity('StatusContext', id),
    url: linksTo(world, repo, `statuses/${sha}`).url,
    ...rest,
    creator: mention(world, creator),
    created_at: iso(created),
    updated_at: iso(created),
  }),
})

/** The last word of each context. */
export function latestStatuses(world: WorldView, sha: string): Status[] {
  const all = Statuses.list(world, { index: 'sha', equals: sha })
  return [...new Map(all.map(status => [status.context, status])).values()]
}
