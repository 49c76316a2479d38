import { reddit } from 'tickworld/services'
import type { Probe, Result } from './probe.ts'

export const probe: Probe = {
  pack: reddit,
  operations: 18,
  prepare: call => call('reddit_create_subreddit', { name: 'probes' }),
  kind: 'reddit.Post',
  create: n => ['reddit_submit', { sr: 'probes', title: `Question ${n}`, text: 'How do I begin?' }],
  idOf: ({ json }) => json.data.id,
  id: /^[a-z\d]{7}$/,
  get: article => ['reddit_get_comments', { article }],
  absent: 'zzzzzzz',
  list: (limit, after) => ['reddit_list_posts', { subreddit: 'probes', sort: 'new', limit, after }],
  pageOf: ({ data }) => ({ ids: data.children.map(({ data }: Result) => data.id), next: data.after ?? undefined }),
  sift: ['selftext', () => ['reddit_search', { q: 'begin' }]],
  path: id => `/r/probes/comments/${id}.json`,
  unsupported: '/r/probes/wiki/index.json',
  errorOf: ({ message }) => message,
}
