import { twitter } from 'tickworld/services'
import type { Probe } from './probe.ts'

export const probe: Probe = {
  pack: twitter,
  operations: 16,
  kind: 'twitter.Tweet',
  create: n => ['twitter_create_tweet', { text: `Thought number ${n} #thoughts` }],
  idOf: ({ data }) => data.id,
  id: /^\d{19}$/,
  get: id => ['twitter_get_tweet', { id }],
  absent: '1234567890123456789',
  list: (size, pagination_token) => [
    'twitter_get_user_tweets',
    { id: 'ann', max_results: Math.max(5, size), pagination_token },
  ],
  smallestPage: 5,
  pageOf: ({ data = [], meta }) => ({ ids: data.map(({ id }: { id: string }) => id), next: meta.next_token }),
  sift: ['entities', () => ['twitter_search_recent', { query: '#thoughts' }]],
  path: id => `/2/tweets/${id}?tweet.fields=public_metrics`,
  unsupported: '/2/spaces/search',
  errorOf: ({ title, errors }) => title ?? errors?.[0].title,
}
