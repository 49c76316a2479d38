// A request is a ticket as its requester has it: with fewer fields, and only the public comments.

import * as z from 'zod'
import { type Api, iso, only, operation, type Shown } from '../kit/index.ts'
import { COMMENT_PAGING, RequesterComment, remarkOf } from './comments.ts'
import { listed, PAGING, SortOrder } from './listing.ts'
import { Comments, isDone, PRIORITIES, Ratings, type Status, type Ticket, Tickets, TYPES, userOf } from './records.ts'
import { API, checkAgent, datesOf, Line, RecordId, rejected, Tags, Text, tidyTags, wrapped } from './rules.ts'
import { changeTicket, openTicket } from './workflow.ts'

const REQUEST_FIELDS = `id subject description status priority type requester_id assignee_id organization_id via
created_at updated_at`.split(/\s/)
const Score = z.enum(['good', 'bad'])

/** That it waits for a third party is the staff's own business. */
function outward(status: Status): Status {
  return status === 'hold' ? 'open' : status
}

function asRequest(api: Api, shown: Shown, ticket: Ticket): Shown {
  const request = only(shown, REQUEST_FIELDS)
  if ('status' in request) request.status = outward(request.status as Status)
  // The ticket may have begun with a private note.
  const first = { index: 'ticket', equals: ticket.id, limit: 1 }
  if ('description' in request && !Comments.list(api.world, first)[0].public)
    request.description = api.page(Comments, { ...first, where: comment => comment.public }).rows[0]?.body ?? null
  return { ...request, can_be_solved_by_me: !isDone(ticket.status) }
}

function bodyOf(api: Api, ticket: Ticket): Shown {
  return { request: asRequest(api, api.show(Tickets, ticket), ticket) }
}

function ownTicket(api: Api, id: number): Ticket {
  const ticket = api.get(Tickets, id)
  if (ticket._requester !== api.me.id) throw Tickets.missing(id)
  return ticket
}

export const requestOperations = {
  create_request: operation({
    description: 'As a customer, ask for support. It becomes a ticket',
    input: z.object({
      subject: Line.min(1),
      comment: RequesterComment.describe('What you need'),
      priority: z.enum(PRIORITIES).optional(),
      type: z.enum(TYPES).optional(),
      tags: Tags.optional(),
      via_followup_source_id: RecordId.optional().describe('Your closed request that this follows up'),
    }),
    http: wrapped('request', `POST ${API}/requests`, { status: 201 }),
    handler(api, { comment, tags, via_followup_source_id: id, ...fields }) {
      const me = userOf(api.world, api.me.id)
      const change = { fields: { ...fields, tags: tags && tidyTags(tags) }, remark: remarkOf(api, comment, me) }
      const source = id === undefined ? undefined : ownTicket(api, id)
      return bodyOf(api, openTicket(api, me, { ...change, channel: 'web' }, source).ticket)
    },
  }),

  list_requests: operation({
    description: 'As a customer, list your own requests',
    input: z.object({
      status: Line.optional().describe('Statuses with commas between, such as new,open,pending'),
      sort_order: SortOrder,
      ...PAGING,
    }),
    http: {
      at: [`GET ${API}/requests`, `GET ${API}/requests/:view{(?:open|solved)}`],
      input: ({ view, ...given }) =>
        view ? { ...given, status: view === 'open' ? 'new,open,pending' : 'solved,closed' } : given,
    },
    sifts: { status: Tickets.fields('status') },
    handler(api, { status, sort_order, ...paging }) {
      const wanted = status?.split(',').map(name => name.trim())
      const where = (ticket: Ticket): boolean => ticket.is_public && (wanted?.includes(outward(ticket.status)) ?? true)
      const own = { index: 'requester', equals: userOf(api.world, api.me.id).id, reverse: sort_order === 'desc', where }
      return listed(api, Tickets, 'requests', paging, own, (shown, ticket) => asRequest(api, shown, ticket))
    },
  }),

  get_request: operation({
    description: 'As a customer, see how one of your requests stands',
    input: z.object({ id: RecordId }),
    http: `GET ${API}/requests/:id{[0-9]+}`,
    handler: (api, { id }) => bodyOf(api, ownTicket(api, id)),
  }),

  update_request: operation({
    description: 'As a customer, reply on your request, which reopens it unless it is closed, or mark it as solved',
    input: z.object({
      id: RecordId,
      comment: RequesterComment.optional(),
      solved: z.boolean().optional(),
      priority: z.enum(PRIORITIES).optional(),
    }),
    http: wrapped('request', `PUT ${API}/requests/:id{[0-9]+}`),
    handler(api, { id, comment, solved, priority }) {
      const remark = comment === undefined ? undefined : remarkOf(api, comment, userOf(api.world, api.me.id))
      const fields = { priority, status: solved ? ('solved' as const) : undefined }
      return bodyOf(api, changeTicket(api, ownTicket(api, id), { fields, remark, channel: 'web' }).ticket)
    },
  }),

  list_request_comments: operation({
    description: 'As a customer, read the public conversation on your request',
    input: z.object({ request_id: RecordId, ...COMMENT_PAGING }),
    http: `GET ${API}/requests/:request_id/comments`,
    handler: (api, { request_id, sort_order, ...paging }) =>
      listed(api, Comments, 'comments', paging, {
        index: 'ticket',
        equals: ownTicket(api, request_id).id,
        reverse: sort_order === 'desc',
        where: comment => comment.public,
      }),
  }),

  rate_ticket: operation({
    description: 'As a customer, say whether the support on your solved request was good or bad',
    input: z.object({ ticket_id: RecordId, score: Score, comment: Text.optional() }),
    http: wrapped('satisfaction_rating', `POST ${API}/tickets/:ticket_id/satisfaction_rating`),
    handler(api, { ticket_id, score, comment = null }) {
      const { status, _requester, requester_id, assignee_id, group_id } = api.get(Tickets, ticket_id)
      if (_requester !== api.me.id) throw rejected('ticket_id', 'only its requester can rate it')
      if (status !== 'solved') throw rejected('ticket_id', `it is ${outward(status)}; only a solved one can be rated`)
      const fields = { ticket_id, requester_id, assignee_id, group_id, score, comment, ...datesOf(api) }
      const earlier = Ratings.first(api.world, 'ticket', ticket_id)
      const rating = earlier
        ? api.update(Ratings, earlier.id, { ...fields, created_at: undefined })
        : api.create(Ratings, fields)
      const satisfaction_rating = { id: rating.id, score, comment }
      api.update(Tickets, ticket_id, { satisfaction_rating, updated_at: iso(api.now) })
      return { satisfaction_rating: api.show(Ratings, rating) }
    },
  }),

  list_satisfaction_ratings: operation({
    description: 'List how customers have rated their solved tickets',
    input: z.object({ score: Score.optional(), sort_order: SortOrder, ...PAGING }),
    http: [`GET ${API}/satisfaction_ratings`, `GET ${API}/satisfaction_ratings/received`],
    sifts: { score: Ratings.fields('score') },
    handler(api, { score, sort_order, ...paging }) {
      checkAgent(api)
      const range = { index: score && 'score', equals: score, reverse: sort_order === 'desc' }
      return listed(api, Ratings, 'satisfaction_ratings', paging, range)
    },
  }),
}
