import * as z from 'zod'
import { type Api, failure, HOUSE, operation, People } from '../kit/index.ts'
import { Branches, canPush, type Repo, Repos } from './code-records.ts'
import { invalid, notFound } from './errors.ts'
import { BranchName, InRepo, REPO, RepoName, repoOf } from './finding.ts'
import { listed, listRoute, PAGING, sliced } from './lists.ts'
import { commit } from './pushing.ts'
import type { Change } from './trees.ts'
import { holderOf, Login, mention, organisationLogin, Users, userCalled } from './users.ts'

export const NewRepo = z.object({
  name: RepoName,
  description: z.string().max(350).optional(),
  private: z.boolean().default(false),
  default_branch: BranchName.default('main'),
})

/** With no `files` it is empty, and has no branch until its first commit. */
export function createRepo(api: Api, owner: string, input: z.output<typeof NewRepo>, files: readonly Change[]): Repo {
  const { name, description = null, default_branch: defaultBranch } = input
  if (Repos.first(api.world, 'name', [owner.toLowerCase(), name.toLowerCase()]))
    throw invalid('name', 'name already exists on this account')
  const times = { created: api.now, pushed: api.now }
  const repo = api.create(Repos, {
    owner,
    name,
    description,
    private: input.private,
    defaultBranch,
    openIssues: 0,
    ...times,
  })
  if (files.length > 0) firstCommit(api, repo, files, 'Initial commit')
  return repo
}

export function isEmpty({ world }: Api, repo: Repo): boolean {
  return !Branches.first(world, 'name', [repo.id, repo.defaultBranch])
}

export function firstCommit(api: Api, repo: Repo, changes: readonly Change[], message: string): string {
  const { id: sha } = commit(api, repo, { parents: [], changes, message })
  api.create(Branches, { repo: repo.id, name: repo.defaultBranch, sha, protection: null })
  return sha
}

export function readmeOf({ name, description }: z.output<typeof NewRepo>): Change {
  return { path: 'README.md', content: `# ${name}\n${description ? `${description}\n` : ''}` }
}

export const repoOperations = {
  list_repos: operation({
    description: "Lists an owner's repositories by name. With no owner, it lists all to which you can push.",
    input: z.object({ owner: Login.optional(), ...PAGING }),
    http: listRoute('GET /user/repos', 'GET /orgs/:owner/repos', 'GET /users/:owner/repos'),
    handler(api, { owner, ...paging }) {
      const { world, me } = api
      if (owner === undefined)
        return listed(api, Repos, paging, { index: 'name', where: repo => canPush(world, repo, me) })
      if (!holderOf(world, owner)) throw notFound(`user or organisation ${owner}`)
      return listed(api, Repos, paging, { index: 'name', equals: owner.toLowerCase() })
    },
  }),
  get_repo: operation({
    description: 'Gives a repository, with its default branch and its count of open issues.',
    input: InRepo,
    http: `GET ${REPO}`,
    handler: (api, input) => api.show(Repos, repoOf(api, input)),
  }),
  list_collaborators: operation({
    description: 'Lists those who can push to a repository, and so can be assigned or asked for a review.',
    input: InRepo.extend(PAGING),
    http: listRoute(`GET ${REPO}/collaborators`, `GET ${REPO}/assignees`),
    handler(api, input) {
      const [{ world }, repo] = [api, repoOf(api, input)]
      const staff = People.list(world, { index: 'kind', equals: 'staff' }).map(({ handle }) => handle)
      const logins = repo.owner === organisationLogin(api) ? staff.filter(login => login !== repo.owner) : [repo.owner]
      const users = logins.flatMap(login => userCalled(world, login) ?? []).filter(user => api.sees(Users, user))
      return sliced(users, input, ({ login }) => mention(world, login))
    },
  }),
  create_repo: operation({
    description: "Creates a repository: the organisation's, or with `personal` your own.",
    input: NewRepo.extend({
      org: Login.optional(),
      personal: z.boolean().default(false),
      auto_init: z.boolean().default(false).describe('Starts it with a README'),
    }),
    http: {
      at: ['POST /orgs/:org/repos', 'POST /user/repos'],
      status: 201,
      input: (given, { path }) => ({ ...given, personal: path.startsWith('/user/') }),
    },
    handler(api, { org = organisationLogin(api), personal, auto_init, ...input }) {
      if (holderOf(api.world, org)?.id !== HOUSE) throw notFound(`organisation ${org}`)
      if (!personal && api.me.kind !== 'staff')
        throw failure('forbidden', 'You need admin access to the organization before adding a repository to it.')
      const owner = personal ? api.me.handle : organisationLogin(api)
      return api.show(Repos, createRepo(api, owner, input, auto_init ? [readmeOf(input)] : []))
    },
  }),
}
