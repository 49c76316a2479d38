import { slack } from 'tickworld/services'
import type { Probe } from './probe.ts'

export const probe: Probe = {
  pack: slack,
  operations: 16,
  kind: 'slack.Channel',
  create: n => ['slack_create_channel', { name: `project-${n}` }],
  idOf: ({ channel }) => channel.id,
  id: /^C[A-Z\d]{10}$/,
  get: channel => ['slack_get_channel', { channel }],
  absent: 'C0000000000',
  list: (limit, cursor) => ['slack_list_channels', { limit, cursor }],
  pageOf: ({ channels, response_metadata }) => ({
    ids: channels.map(({ id }: { id: string }) => id),
    next: response_metadata.next_cursor || undefined,
  }),
  sift: ['is_archived', () => ['slack_list_channels', { exclude_archived: true }]],
  path: channel => `/api/conversations.info?channel=${channel}`,
  unsupported: '/api/reminders.list',
  errorOf: ({ ok, error }) => (ok === false ? error : undefined),
}
