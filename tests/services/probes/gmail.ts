import { gmail } from 'tickworld/services'
import type { Probe, Result } from './probe.ts'

export const probe: Probe = {
  pack: gmail,
  operations: 14,
  kind: 'gmail.Message',
  create: n => [
    'gmail_send_message',
    { userId: 'shared', to: 'hello@acme.example', subject: `Note ${n}`, body: 'Hello' },
  ],
  idOf: ({ id }) => id,
  id: /^[\da-f]{16}$/,
  get: id => ['gmail_get_message', { userId: 'shared', id, format: 'full' }],
  absent: '0000000000000000',
  list: (maxResults, pageToken) => ['gmail_list_messages', { userId: 'shared', maxResults, pageToken }],
  pageOf: ({ messages, nextPageToken }) => ({ ids: messages.map(({ id }: Result) => id), next: nextPageToken }),
  sift: ['body', () => ['gmail_list_messages', { userId: 'shared', q: 'hello' }]],
  path: id => `/gmail/v1/users/hello@acme.example/messages/${id}`,
  unsupported: '/gmail/v1/users/me/settings/filters',
  errorOf: ({ error }) => error?.errors?.[0].reason,
}
