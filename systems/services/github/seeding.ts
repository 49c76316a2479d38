// What a world does in one step that an agent would do in several. No protection stands in its way.

import * as z from 'zod'
import { type Api, operation } from '../kit/index.ts'
import { Approvals, Checks, createBranch } from './branches.ts'
import { Branches, type Commit, Commits, type Repo, Repos, Statuses } from './code-records.ts'
import { Content, Files, Message } from './contents.ts'
import { labelIds, touch } from './discussion.ts'
import { branchOf, commitOf, findBranch, InRepo, Ref, repoOf } from './finding.ts'
import { Issues } from './issue-records.ts'
import { LabelNames } from './labels.ts'
import { inFull, NewPull, openPull } from './pulls.ts'
import { commit, moveBranch } from './pushing.ts'
import { createRepo, NewRepo, readmeOf } from './repos.ts'
import { Reviewers, requestReviews } from './reviews.ts'
import type { Change } from './trees.ts'
import { organisationLogin } from './users.ts'

const Texts = z
  .record(z.string(), Content.nullable())
  .transform(texts => Object.entries(texts).map(([path, content]) => ({ path, content })))
  .pipe(Files)
  .describe('The text of each path, or null to delete it')

/** A branch that is not there yet starts from `from`. */
function commitOn(
  api: Api,
  repo: Repo,
  name: string,
  from: string | undefined,
  changes: Change[],
  message: string,
): Commit {
  const branch = findBranch(api, repo, name) ?? createBranch(api, repo, name, commitOf(api, repo, from).id)
  const made = commit(api, repo, { parents: [branch.sha], changes, message })
  moveBranch(api, repo, branch, made.id)
  return made
}

export const seedOperations = {
  seed_repo: operation({
    description:
      "Makes one of the organisation's repositories, with its files and the protection of its default branch.",
    backstage: true,
    input: NewRepo.extend({
      files: Texts.optional(),
      labels: LabelNames.default([]),
      required_approvals: Approvals.optional(),
      required_checks: Checks.optional(),
    }),
    handler(api, { files = [], labels, required_approvals: approvals = null, required_checks: checks = [], ...input }) {
      const repo = createRepo(api, organisationLogin(api), input, files.length > 0 ? files : [readmeOf(input)])
      labelIds(api, repo, labels)
      if (approvals !== null || checks.length > 0)
        api.update(Branches, branchOf(api, repo).id, {
          protection: { approvals, checks, dismissStale: false, strict: false },
        })
      return api.show(Repos, repo)
    },
  }),
  seed_commit: operation({
    description: 'Commits files to a branch, which is made from the default branch if need be.',
    backstage: true,
    input: InRepo.extend({ branch: Ref.optional(), message: Message, files: Texts }),
    handler(api, { branch, files, message, ...input }) {
      const repo = repoOf(api, input)
      return api.show(Commits, commitOn(api, repo, branch ?? repo.defaultBranch, undefined, files, message))
    },
  }),
  seed_pull_request: operation({
    description: 'Makes a branch, commits files to it and opens a pull request, with the results of its checks.',
    backstage: true,
    input: NewPull.extend({
      files: Texts,
      labels: LabelNames.default([]),
      reviewers: Reviewers.default([]),
      checks: z.record(Checks.element, z.enum(['error', 'failure', 'pending', 'success'])).default({}),
    }),
    handler(api, { files, labels, reviewers, checks, ...input }) {
      const repo = repoOf(api, input)
      const { id: sha } = commitOn(api, repo, input.head, input.base, files, input.title)
      const report = {
        repo: repo.id,
        sha,
        description: null,
        target_url: null,
        creator: organisationLogin(api),
        created: api.now,
      }
      for (const [context, state] of Object.entries(checks)) api.create(Statuses, { ...report, context, state })
      const pull = openPull(api, repo, input)
      touch(api, Issues.get(api.world, pull.issue), { labels: labelIds(api, repo, labels) })
      requestReviews(api, repo, pull, reviewers)
      return inFull(api, repo, pull.id)
    },
  }),
}
