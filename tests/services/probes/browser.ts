import { browser } from 'tickworld/services'
import type { Probe } from './probe.ts'

const form = { name: 'x', fields: [{ name: 'count', type: 'number' }] }
const page = { url: 'x', title: 'x', text: 'x', links: [{ text: 'x', url: '/' }], forms: [form] }

export const probe: Probe = {
  pack: browser,
  operations: 11,
  setting: { seed: [{ do: 'browser_seed_page', input: page }] },
  kind: 'browser.Submission',
  create: count => ['browser_submit_form', { url: 'x', values: { count } }],
  idOf: ({ submission }) => submission.id,
  id: /^[1-9]\d*$/,
  get: id => ['browser_get_submission', { id }],
  absent: 987_654,
  list: (limit, cursor) => ['browser_list_submissions', { limit, cursor }],
  pageOf: ({ submissions, next_cursor }) => ({
    ids: submissions.map(({ id }: { id: number }) => id),
    next: next_cursor ?? undefined,
  }),
  path: id => `/browser/submissions/${id}`,
  unsupported: '/browser/screenshot',
  errorOf: ({ error }) => error?.code,
}
