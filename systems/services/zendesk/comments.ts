// What is said on a ticket, and the record of what was done to it.

import * as z from 'zod'
import { type Api, iso, MINUTE, momentOf, operation, type Shown } from '../kit/index.ts'
import { listed, PAGING, SortOrder } from './listing.ts'
import type { Remark } from './news.ts'
import { type Audit, Audits, Comments, Tickets, type User, Users } from './records.ts'
import { API, checkAgent, RecordId, rejected, Text } from './rules.ts'

const WORDS = { body: Text.optional(), html_body: Text.optional().describe('In place of body. Only its text is kept') }
const ENTITIES: Readonly<Record<string, string>> = { amp: '&', lt: '<', gt: '>', quot: '"', '#39': "'", nbsp: ' ' }

export const RequesterComment = z.union([Text, z.strictObject({ ...WORDS, public: z.literal(true).optional() })])
export const AgentComment = z
  .union([Text, z.strictObject({ ...WORDS, public: z.boolean().optional(), author_id: RecordId.optional() })])
  .describe('Text is a public reply, which the requester is sent. {body, public: false} is a note for the staff alone')

function plain(html: string): string {
  return html
    .replace(/<br ?\/?>|<\/(?:p|div|li)>/gi, '\n')
    .replace(/<[^<>]*>/g, '')
    .replace(/&(amp|lt|gt|quot|#39|nbsp);/g, (_, name: string) => ENTITIES[name])
}

export function remarkOf(api: Api, comment: z.output<typeof AgentComment>, usualAuthor: User): Remark {
  const { body, html_body = '', author_id, ...rest } = typeof comment === 'string' ? { body: comment } : comment
  const text = (body ?? plain(html_body)).trim()
  if (text === '') throw rejected('comment', 'cannot be blank', 'BlankValue')
  const author = author_id === undefined ? usualAuthor : api.find(Users, author_id)
  if (!author) throw rejected('author_id', `there is no user ${author_id}`)
  return { author, body: text, public: !('public' in rest) || rest.public !== false }
}

/** Each comment in it is shown as far as the caller may see that comment. */
export function withComments(api: Api, shown: Shown): Shown {
  const events = (shown.events as Audit['events'] | undefined)?.flatMap<object>(event => {
    if (event.type !== 'Comment') return event
    const comment = api.find(Comments, event.id)
    return comment ? { ...event, ...api.show(Comments, comment) } : []
  })
  return events ? { ...shown, events } : shown
}

export const COMMENT_PAGING = { sort_order: SortOrder.describe('asc by default, the oldest first'), ...PAGING }

export const commentOperations = {
  list_comments: operation({
    description: "Read a ticket's whole conversation: public replies, and the staff's private notes",
    input: z.object({ ticket_id: RecordId, ...COMMENT_PAGING }),
    http: `GET ${API}/tickets/:ticket_id/comments`,
    handler(api, { ticket_id, sort_order, ...paging }) {
      checkAgent(api)
      const { id } = api.get(Tickets, ticket_id)
      return listed(api, Comments, 'comments', paging, { index: 'ticket', equals: id, reverse: sort_order === 'desc' })
    },
  }),

  list_audits: operation({
    description: 'List every change to a ticket, with who made it and the values before and after',
    input: z.object({ ticket_id: RecordId, ...COMMENT_PAGING }),
    http: `GET ${API}/tickets/:ticket_id/audits`,
    handler(api, { ticket_id, sort_order, ...paging }) {
      checkAgent(api)
      const range = { index: 'ticket', equals: api.get(Tickets, ticket_id).id, reverse: sort_order === 'desc' }
      return listed(api, Audits, 'audits', paging, range, shown => withComments(api, shown))
    },
  }),

  get_ticket_metrics: operation({
    description: 'Get how long a ticket waited for its first reply and its solution, and how often it was reopened',
    input: z.object({ ticket_id: RecordId }),
    http: `GET ${API}/tickets/:ticket_id/metrics`,
    handler(api, { ticket_id }) {
      checkAgent(api)
      const ticket = api.get(Tickets, ticket_id)
      const { id, _answered, _solved, _replies, _reopens } = ticket
      const { created_at, updated_at } = api.show(Tickets, ticket)
      const until = (moment: number | null): Shown => {
        const minutes = moment && Math.floor((moment - (momentOf(ticket.created_at) as number)) / MINUTE)
        return { calendar: minutes, business: minutes }
      }
      const [latest] = Comments.list(api.world, { index: 'ticket', equals: id, reverse: true, limit: 1 })
      return {
        ticket_metric: {
          id,
          ticket_id,
          created_at,
          updated_at,
          replies: _replies,
          reopens: _reopens,
          solved_at: _solved && iso(_solved),
          latest_comment_added_at: latest.created_at,
          reply_time_in_minutes: until(_answered),
          full_resolution_time_in_minutes: until(_solved),
        },
      }
    },
  }),
}
