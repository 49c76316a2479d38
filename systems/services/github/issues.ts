import * as z from 'zod'
import { type Api, MomentText, momentOf, operation } from '../kit/index.ts'
import type { Repo } from './code-records.ts'
import {
  assignable,
  close,
  collaborator,
  labelIds,
  mentionsIn,
  notify,
  openIssue,
  reopen,
  touch,
} from './discussion.ts'
import { invalid } from './errors.ts'
import { checkMayPush, InIssue, InRepo, ISSUE, issueIn, mayPush, REPO, repoOf, Text, Title } from './finding.ts'
import { type Issue, Issues, Labels, pullOf } from './issue-records.ts'
import { LabelNames } from './labels.ts'
import { listed, listRoute, ORDER, ordered, PAGING } from './lists.ts'
import { reopenPull } from './pulls.ts'
import { Login } from './users.ts'

const MOST_ASSIGNEES = 10
const Logins = z.array(Login).max(MOST_ASSIGNEES)
const TRIAGE = {
  labels: LabelNames.optional().describe('All that it should have. New names make new labels'),
  assignees: Logins.optional().describe('The logins of all who should be assigned'),
  assignee: Login.nullish(),
}

/** As on GitHub, it is dropped without a word if the caller cannot push. */
function triage(api: Api, repo: Repo, input: z.output<z.ZodObject<typeof TRIAGE>>): Partial<Issue> {
  if (!mayPush(api, repo)) return {}
  const { labels, assignee, assignees = assignee === null ? [] : assignee && [assignee] } = input
  return {
    ...(labels && { labels: labelIds(api, repo, labels) }),
    ...(assignees && { assignees: assignable(api, repo, assignees) }),
  }
}

function revise(api: Api, before: Issue, changes: Partial<Issue>): Issue {
  const issue = touch(api, before, changes)
  notify(
    api,
    issue,
    issue.assignees.filter(login => !before.assignees.includes(login)),
    `assigned you to #${issue.number}.`,
  )
  return issue
}

const ListIssues = InRepo.extend({
  ...ORDER,
  labels: z.string().max(1000).optional().describe('Names with commas between. An issue must have them all'),
  assignee: Login.optional().describe('A login, `none`, or `*` for any'),
  creator: Login.optional(),
  since: MomentText.optional().describe('Only those updated since'),
  ...PAGING,
})

function selects({ world }: Api, repo: Repo, input: z.output<typeof ListIssues>): (issue: Issue) => boolean {
  const names = input.labels?.split(',').map(name => name.trim().toLowerCase()) ?? []
  const labels = names.filter(Boolean).map(name => Labels.first(world, 'name', [repo.id, name])?.id ?? 0)
  const [assignee, creator] = [input.assignee?.toLowerCase(), input.creator?.toLowerCase()]
  const since = momentOf(input.since ?? '') ?? -Infinity
  const isAssigned = ({ assignees }: Issue): boolean =>
    assignee === 'none'
      ? assignees.length === 0
      : assignees.some(login => assignee === '*' || login.toLowerCase() === assignee)
  return issue =>
    issue.updated >= since &&
    labels.every(id => issue.labels.includes(id)) &&
    (!creator || issue.author.toLowerCase() === creator) &&
    (!assignee || isAssigned(issue))
}

export const issueOperations = {
  list_issues: operation({
    description: "Lists a repository's issues. Pull requests are among them, and have a `pull_request` key.",
    input: ListIssues,
    http: listRoute(`GET ${REPO}/issues`),
    sifts: {
      state: Issues.fields('state'),
      sort: Issues.fields('updated_at'),
      labels: Issues.fields('labels'),
      assignee: Issues.fields('assignees'),
      creator: Issues.fields('user'),
      since: Issues.fields('updated_at'),
    },
    handler(api, input) {
      const repo = repoOf(api, input)
      return listed(api, Issues, input, { ...ordered(repo.id, input), where: selects(api, repo, input) })
    },
  }),
  get_issue: operation({
    description: 'Gives an issue by its number.',
    input: InIssue,
    http: `GET ${ISSUE}`,
    handler: (api, input) => api.show(Issues, issueIn(api, input).issue),
  }),
  create_issue: operation({
    description: 'Opens an issue. Those whom it assigns or @mentions are told.',
    input: InRepo.extend({ title: Title, body: Text.nullable().default(null), ...TRIAGE }),
    http: { at: `POST ${REPO}/issues`, status: 201 },
    handler(api, { title, body, ...input }) {
      const repo = repoOf(api, input)
      const issue = openIssue(api, repo, { title, body, ...triage(api, repo, input) })
      notify(api, issue, [...issue.assignees, ...mentionsIn(body)], `opened #${issue.number}:\n\n${body ?? title}`)
      return api.show(Issues, issue)
    },
  }),
  update_issue: operation({
    description: 'Edits, closes or reopens an issue, or replaces its labels or assignees.',
    input: InIssue.extend({
      title: Title.optional(),
      body: Text.nullish(),
      state: z.enum(['open', 'closed']).optional(),
      state_reason: z.enum(['completed', 'not_planned', 'duplicate', 'reopened']).nullish(),
      ...TRIAGE,
    }),
    http: `PATCH ${ISSUE}`,
    handler(api, { title, body, state, state_reason, ...input }) {
      const { repo, issue: before } = issueIn(api, input)
      if (before.author !== api.me.handle) checkMayPush(api, repo)
      const issue = revise(api, before, { title, body, ...triage(api, repo, input) })
      const [pull, reason] = [pullOf(api.world, issue), state_reason ?? undefined]
      if (state === 'closed' && issue.state === 'open') close(api, issue, { reason })
      else if (state === 'closed' && !pull) api.update(Issues, issue.id, { reason })
      if (state === 'open' && issue.state === 'closed') pull ? reopenPull(api, repo, pull) : reopen(api, issue)
      return api.show(Issues, Issues.get(api.world, issue.id))
    },
  }),
  add_assignees: operation({
    description: 'Assigns more people to an issue or a pull request. Any who cannot push are passed over.',
    input: InIssue.extend({ assignees: Logins }),
    http: { at: `POST ${ISSUE}/assignees`, status: 201 },
    handler(api, input) {
      const { repo, issue } = issueIn(api, input)
      checkMayPush(api, repo)
      const added = input.assignees.flatMap(login => collaborator(api, repo, login) ?? [])
      const assignees = [...new Set([...issue.assignees, ...added])]
      if (assignees.length > MOST_ASSIGNEES)
        throw invalid('assignees', `an issue has at most ${MOST_ASSIGNEES} assignees`)
      return api.show(Issues, revise(api, issue, { assignees }))
    },
  }),
  remove_assignees: operation({
    description: 'Takes people off an issue or a pull request.',
    input: InIssue.extend({ assignees: Logins }),
    http: `DELETE ${ISSUE}/assignees`,
    handler(api, input) {
      const { repo, issue } = issueIn(api, input)
      checkMayPush(api, repo)
      const gone = input.assignees.map(login => login.toLowerCase())
      return api.show(
        Issues,
        touch(api, issue, { assignees: issue.assignees.filter(login => !gone.includes(login.toLowerCase())) }),
      )
    },
  }),
}
