import { zendesk } from 'tickworld/services'
import type { Probe } from './probe.ts'

export const probe: Probe = {
  pack: zendesk,
  operations: 12,
  kind: 'zendesk.Ticket',
  create: n => ['zendesk_create_ticket', { subject: `Question ${n}`, comment: 'How do I begin?' }],
  idOf: ({ ticket }) => ticket.id,
  id: /^[1-9]\d*$/,
  get: id => ['zendesk_get_ticket', { id }],
  absent: 987_654,
  list: (size, after) => ['zendesk_list_tickets', { page: { size, after } }],
  pageOf: ({ tickets, meta }) => ({
    ids: tickets.map(({ id }: { id: number }) => id),
    next: meta.has_more ? meta.after_cursor : undefined,
  }),
  sift: ['status', () => ['zendesk_search', { query: 'type:ticket order_by:status' }]],
  path: id => `/api/v2/tickets/${id}.json`,
  unsupported: '/api/v2/macros.json',
  errorOf: ({ error }) => error?.title ?? (typeof error === 'string' ? error : undefined),
}
