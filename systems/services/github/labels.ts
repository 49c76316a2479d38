import * as z from 'zod'
import { type Api, operation, type Route } from '../kit/index.ts'
import { labelIds, touch } from './discussion.ts'
import { invalid, notFound } from './errors.ts'
import { checkMayPush, InIssue, InRepo, ISSUE, issueIn, REPO, repoOf, writableRepo } from './finding.ts'
import { type Issue, Labels } from './issue-records.ts'
import { type Listing, listed, listRoute, PAGING, sliced } from './lists.ts'

const MOST_LABELS = 100
const LabelName = z.string().trim().min(1).max(50)
export const LabelNames = z.array(LabelName).max(MOST_LABELS)

function shown(api: Api, labels: readonly number[]): Listing {
  return { items: labels.map(id => api.show(Labels, Labels.get(api.world, id))), next_page: null }
}

/** The body may be a bare list of names. */
function namesRoute(method: string): Route<Listing> {
  return {
    ...listRoute(`${method} ${ISSUE}/labels`),
    input: (given, { body }) => (Array.isArray(body) ? { ...given, labels: body } : given),
  }
}

function relabel(api: Api, issue: Issue, labels: readonly number[]): Listing {
  if (labels.length > MOST_LABELS) throw invalid('labels', `an issue has at most ${MOST_LABELS} labels`)
  touch(api, issue, { labels })
  return shown(api, labels)
}

export const labelOperations = {
  list_labels: operation({
    description: "Lists a repository's labels by name.",
    input: InRepo.extend(PAGING),
    http: listRoute(`GET ${REPO}/labels`),
    handler: (api, input) => listed(api, Labels, input, { index: 'name', equals: repoOf(api, input).id }),
  }),
  create_label: operation({
    description: 'Creates a label in a repository.',
    input: InRepo.extend({
      name: LabelName,
      color: z
        .string()
        .regex(/^[\da-f]{6}$/i, 'expected six hexadecimal digits')
        .default('ededed'),
      description: z.string().max(100).nullable().default(null),
    }),
    http: { at: `POST ${REPO}/labels`, status: 201 },
    handler(api, { name, color, description, ...input }) {
      const { id: repo } = writableRepo(api, input)
      if (Labels.first(api.world, 'name', [repo, name.toLowerCase()]))
        throw invalid('name', `there is already a label ${name}`, 'already_exists')
      return api.show(Labels, api.create(Labels, { repo, name, color, description }))
    },
  }),
  add_labels: operation({
    description: 'Adds labels to an issue or a pull request, and gives all that it then has.',
    input: InIssue.extend({ labels: LabelNames.min(1) }),
    http: namesRoute('POST'),
    handler(api, input) {
      const { repo, issue } = issueIn(api, input)
      checkMayPush(api, repo)
      return relabel(api, issue, [...new Set([...issue.labels, ...labelIds(api, repo, input.labels)])])
    },
  }),
  list_issue_labels: operation({
    description: 'Lists the labels of an issue or a pull request.',
    input: InIssue.extend(PAGING),
    http: listRoute(`GET ${ISSUE}/labels`),
    handler: (api, input) => sliced(shown(api, issueIn(api, input).issue.labels).items, input, label => label),
  }),
  set_labels: operation({
    description: 'Replaces all the labels of an issue or a pull request.',
    input: InIssue.extend({ labels: LabelNames }),
    http: namesRoute('PUT'),
    handler(api, input) {
      const { repo, issue } = issueIn(api, input)
      checkMayPush(api, repo)
      return relabel(api, issue, labelIds(api, repo, input.labels))
    },
  }),
  remove_label: operation({
    description: 'Takes a label off an issue or a pull request, and gives those that are left.',
    input: InIssue.extend({ name: LabelName }),
    http: listRoute(`DELETE ${ISSUE}/labels/:name`),
    handler(api, input) {
      const { repo, issue } = issueIn(api, input)
      checkMayPush(api, repo)
      const label = Labels.first(api.world, 'name', [repo.id, input.name.toLowerCase()])
      const labels = issue.labels.filter(id => id !== label?.id)
      if (labels.length < issue.labels.length) return relabel(api, issue, labels)
      throw notFound(`label ${input.name} on #${issue.number}`, 'Label does not exist')
    },
  }),
}
