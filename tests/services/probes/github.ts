import { github } from 'tickworld/services'
import type { Probe } from './probe.ts'

const repo = 'probe'

export const probe: Probe = {
  pack: github,
  operations: 15,
  prepare: call => call('github_create_repo', { name: repo, auto_init: true }),
  kind: 'github.Issue',
  create: n => ['github_create_issue', { repo, title: `Issue ${n}` }],
  idOf: ({ number }) => number,
  id: /^[1-9]\d*$/,
  get: issue_number => ['github_get_issue', { repo, issue_number }],
  absent: 999_999,
  list: (per_page, page) => ['github_list_issues', { repo, per_page, page }],
  pageOf: ({ items, next_page }) => ({
    ids: items.map(({ number }: { number: number }) => number),
    next: next_page ?? undefined,
  }),
  sift: ['user', () => ['github_list_issues', { repo, creator: 'ann' }]],
  path: (number, { full_name }) => `/repos/${full_name}/issues/${number}`,
  unsupported: '/repos/acme/probe/actions/runs',
  errorOf: body => (body.documentation_url ? body.message : undefined),
}
