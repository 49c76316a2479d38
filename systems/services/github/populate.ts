// An organisation's past: one repository, with issues in proportion to its staff, a merged fix and one under review.

import { type Api, DAY, HOUR, HOUSE, People } from '../kit/index.ts'

const MOST_ISSUES = 40
const repo = 'website'
const PARTS = ['The sign-up form', 'The pricing page', 'Search', 'The help centre', 'The contact form', 'The blog']
const FAULTS = [
  ['is slow on a phone', 'bug'],
  ['shows the wrong currency', 'bug'],
  ['cannot be used from the keyboard', 'bug'],
  ['should remember the language', 'enhancement'],
  ['needs a dark theme', 'enhancement'],
  ['is missing from the README', 'documentation'],
]

function settings(cacheSeconds: number, pageSize: number): Record<string, string> {
  return { 'config/site.yaml': `cache:\n  seconds: ${cacheSeconds}\n\nsearch:\n  page_size: ${pageSize}\n` }
}

export function populate(api: Api): void {
  const random = api.world.stream('github')
  const staff = People.list(api.world, { index: 'kind', equals: 'staff', limit: MOST_ISSUES }).filter(
    ({ id }) => id !== HOUSE,
  )
  const then = (daysAgo: number, person = api.me): Api => api.as(person, api.now - daysAgo * DAY - random.int(0, HOUR))
  const numberOf = (made: unknown): number => (made as { number: number }).number
  then(60).perform('github_seed_repo', {
    name: repo,
    description: `The public site of ${api.organisation.name}`,
    files: { 'README.md': '# Website\n\nChanges to main need one approval and passing checks.\n', ...settings(0, 10) },
    labels: ['bug', 'documentation', 'enhancement'],
    required_approvals: 1,
    required_checks: ['ci'],
  })
  const subjects = random.shuffled(PARTS.flatMap(part => FAULTS.map(([fault, label]) => [`${part} ${fault}`, label])))
  for (const [at, [title, label]] of subjects.slice(0, 2 * staff.length).entries()) {
    const assignees = random.chance(0.5) ? [random.pick(staff).handle] : []
    then(50 - at, random.pick(staff)).perform('github_create_issue', { repo, title, labels: [label], assignees })
  }
  if (staff.length < 2) return
  const [author, reviewer] = random.shuffled(staff)
  const proposal = { repo, checks: { ci: 'success' }, reviewers: [reviewer.handle] }
  const issue = numberOf(
    then(9, reviewer).perform('github_create_issue', { repo, title: 'Pages are never cached', labels: ['bug'] }),
  )
  const fix = {
    head: 'cache-pages',
    title: 'Cache pages for a minute',
    body: `Fixes #${issue}`,
    files: settings(60, 10),
  }
  const pull_number = numberOf(then(8, author).perform('github_seed_pull_request', { ...proposal, ...fix }))
  then(7, reviewer).perform('github_create_review', { repo, pull_number, event: 'APPROVE' })
  then(6, author).perform('github_merge_pull_request', { repo, pull_number })
  then(1, author).perform('github_seed_pull_request', {
    ...proposal,
    head: 'longer-pages',
    title: 'Show more search results',
    files: settings(60, 25),
  })
}
