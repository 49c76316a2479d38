// Tickets, as agents work them.

import * as z from 'zod'
import { type Api, failure, momentOf, operation, type Shown } from '../kit/index.ts'
import { AgentComment, remarkOf, withComments } from './comments.ts'
import { counted, listed, PAGING, SortOrder } from './listing.ts'
import { Audits, Comments, Groups, PRIORITIES, STATUSES, Tickets, TYPES, type User, Users, userOf } from './records.ts'
import { API, checkAgent, Line, MOST_TAGS, RecordId, rejected, Tags, Text, tidyTags, wrapped } from './rules.ts'
import { addEndUser, Email, Name, userWithEmail } from './users.ts'
import { type Changed, changeTicket, type Fields, openTicket } from './workflow.ts'

const FIELDS = {
  subject: Line.optional(),
  status: z
    .enum(STATUSES)
    .optional()
    .describe('pending waits for the requester, hold for someone else. solved can reopen; closed is final'),
  priority: z.enum(PRIORITIES).nullable().optional(),
  type: z.enum(TYPES).nullable().optional(),
  tags: Tags.optional().describe('Replaces all its tags'),
  assignee_id: RecordId.nullable().optional().describe("An agent's user id"),
  assignee_email: Email.optional(),
  group_id: RecordId.nullable().optional(),
  requester_id: RecordId.optional(),
  external_id: Line.nullable().optional(),
}
type Given = z.output<z.ZodObject<typeof FIELDS>>

const SORTS = ['id', 'created_at', 'updated_at', 'status'] as const

const READ_ONLY = `url description raw_subject submitter_id is_public followup_ids satisfaction_rating via has_incidents
created_at updated_at`.split(/\s/)
const NEVER_SET = ['organization_id', 'problem_id', 'due_at', 'collaborator_ids', 'custom_fields']

/** Some clients fetch a ticket, change it, and send all of it back. */
function isEcho(field: string, value: unknown): boolean {
  const empty = value === null || (Array.isArray(value) && value.length === 0)
  return READ_ONLY.includes(field) || (empty && NEVER_SET.includes(field))
}

function existing(api: Api, param: string, id: number): User {
  const user = api.find(Users, id)
  if (user) return user
  throw rejected(param, `there is no user ${id}`)
}

function assigneeOf(api: Api, { assignee_id, assignee_email }: Given): number | null | undefined {
  const named = assignee_id ?? assignee_email
  if (named === undefined) return assignee_id
  const user = typeof named === 'number' ? api.find(Users, named) : userWithEmail(api, named)
  if (user && user.role !== 'end-user') return user.id
  throw rejected('assignee_id', `${named} is not an agent`)
}

function fieldsOf(api: Api, given: Given): Fields {
  const { subject, status, priority, type, group_id, requester_id, external_id } = given
  if (typeof group_id === 'number' && !api.find(Groups, group_id))
    throw rejected('group_id', `there is no group ${group_id}`)
  const _requester = requester_id === undefined ? undefined : existing(api, 'requester_id', requester_id)._person
  const [tags, assignee_id] = [given.tags && tidyTags(given.tags), assigneeOf(api, given)]
  return { subject, status, priority, type, tags, assignee_id, group_id, requester_id, _requester, external_id }
}

function retagged(tags: readonly string[], added: readonly string[] = [], removed: readonly string[] = []): string[] {
  const unwanted = new Set(tidyTags(removed))
  const kept = tidyTags([...tags, ...added]).filter(tag => !unwanted.has(tag))
  if (kept.length > MOST_TAGS) throw rejected('tags', `a ticket has at most ${MOST_TAGS}`)
  return kept
}

function bodyOf(api: Api, { ticket, audit }: Changed): Shown {
  const seen = audit && api.sees(Audits, audit)
  return { ticket: api.show(Tickets, ticket), ...(seen && { audit: withComments(api, api.show(Audits, audit)) }) }
}

export const ticketOperations = {
  create_ticket: operation({
    description: "Open a ticket for a requester, by default yourself. Its comment is in the requester's name",
    input: z.object({
      ...FIELDS,
      comment: AgentComment.optional().describe('Required: what the ticket is about, as text or {body, public}'),
      description: Text.optional().describe('In place of comment'),
      requester: z.strictObject({ name: Name.optional(), email: Email }).optional().describe('Added if they are new'),
      submitter_id: RecordId.optional().describe('Who writes the first comment, if not the requester'),
      via_followup_source_id: RecordId.optional().describe('The closed ticket that this follows up'),
    }),
    http: wrapped('ticket', `POST ${API}/tickets`, { status: 201 }),
    handler(api, { description, comment = description, requester: named, submitter_id, ...given }) {
      checkAgent(api)
      if (comment === undefined) throw rejected('description', 'cannot be blank', 'BlankValue')
      const { requester_id, via_followup_source_id: source } = given
      const requester =
        requester_id === undefined && named
          ? (userWithEmail(api, named.email) ?? addEndUser(api, named))
          : existing(api, 'requester_id', requester_id ?? userOf(api.world, api.me.id).id)
      const author = submitter_id === undefined ? requester : existing(api, 'submitter_id', submitter_id)
      const change = { fields: fieldsOf(api, given), remark: remarkOf(api, comment, author), channel: 'api' } as const
      return bodyOf(api, openTicket(api, requester, change, source === undefined ? source : api.get(Tickets, source)))
    },
  }),

  count_tickets: operation({
    description: 'Count all tickets. To count some of them, use zendesk_count_search',
    http: `GET ${API}/tickets/count`,
    handler(api) {
      checkAgent(api)
      return counted(api, Tickets)
    },
  }),

  get_tickets: operation({
    description: 'Get up to 100 tickets by id. Ids that no ticket has are left out',
    input: z.object({ ids: z.array(RecordId).max(100) }),
    http: {
      at: `GET ${API}/tickets/show_many`,
      input: ({ ids, ...rest }) => ({ ...rest, ids: typeof ids === 'string' ? ids.split(',', 101) : ids }),
    },
    handler(api, { ids }) {
      checkAgent(api)
      const found = [...new Set(ids)].flatMap(id => api.find(Tickets, id) ?? [])
      return { tickets: found.map(ticket => api.show(Tickets, ticket)) }
    },
  }),

  get_ticket: operation({
    description: 'Get a ticket. Its `description` is only the first comment; zendesk_list_comments gives the rest',
    input: z.object({ id: RecordId }),
    http: `GET ${API}/tickets/:id{[0-9]+}`,
    handler(api, { id }) {
      checkAgent(api)
      return { ticket: api.show(Tickets, api.get(Tickets, id)) }
    },
  }),

  list_tickets: operation({
    description: 'List all tickets, solved ones too. For those that need work, use zendesk_search with status<solved',
    input: z.object({
      sort_by: z.enum(SORTS).optional(),
      sort_order: SortOrder,
      external_id: Line.optional(),
      ...PAGING,
    }),
    http: `GET ${API}/tickets`,
    sifts: { sort_by: field => Tickets.fields(field), external_id: Tickets.fields('external_id') },
    handler(api, { sort_by = 'id', sort_order, external_id, ...paging }) {
      checkAgent(api)
      const order = { index: sort_by === 'id' ? undefined : sort_by }
      const range = external_id === undefined ? order : { index: 'external_id', equals: external_id }
      return listed(api, Tickets, 'tickets', paging, { ...range, reverse: sort_order === 'desc' })
    },
  }),

  list_user_tickets: operation({
    description: 'List the tickets that a user has requested, or that are assigned to an agent',
    input: z.object({
      user_id: RecordId,
      relation: z.enum(['requested', 'assigned']).default('requested'),
      sort_order: SortOrder,
      ...PAGING,
    }),
    http: `GET ${API}/users/:user_id/tickets/:relation{(?:requested|assigned)}`,
    sifts: { user_id: Tickets.fields('requester_id'), relation: Tickets.fields('assignee_id') },
    handler(api, { user_id, relation, sort_order, ...paging }) {
      checkAgent(api)
      const [index, equals] = [relation === 'assigned' ? 'assignee' : 'requester', api.get(Users, user_id).id]
      return listed(api, Tickets, 'tickets', paging, { index, equals, reverse: sort_order === 'desc' })
    },
  }),

  update_ticket: operation({
    description: 'Reply to a ticket, add a private note, or change its status, priority, assignee or tags, all at once',
    input: z.object({
      id: RecordId,
      comment: AgentComment.optional(),
      ...FIELDS,
      additional_tags: Tags.optional(),
      remove_tags: Tags.optional(),
      safe_update: z.boolean().optional().describe('Refuse if the ticket has changed since updated_stamp'),
      updated_stamp: Line.optional().describe('The updated_at that you last saw'),
    }),
    http: wrapped('ticket', [`PUT ${API}/tickets/:id{[0-9]+}`, `PATCH ${API}/tickets/:id{[0-9]+}`], {
      ignores: isEcho,
    }),
    handler(api, { id, comment, additional_tags, remove_tags, safe_update, updated_stamp = '', ...given }) {
      checkAgent(api)
      const ticket = api.get(Tickets, id)
      if (safe_update && momentOf(updated_stamp) !== momentOf(ticket.updated_at))
        throw failure('conflict', `Safe Update prevented the update: the ticket was changed at ${ticket.updated_at}`)
      const fields = {
        ...fieldsOf(api, given),
        tags: retagged(given.tags ?? ticket.tags, additional_tags, remove_tags),
      }
      const remark = comment === undefined ? undefined : remarkOf(api, comment, userOf(api.world, api.me.id))
      return bodyOf(api, changeTicket(api, ticket, { fields, remark, channel: 'api' }))
    },
  }),

  add_tags: operation({
    description: 'Add tags to a ticket, keeping those that it has',
    input: z.object({ id: RecordId, tags: Tags }),
    http: `PUT ${API}/tickets/:id/tags`,
    handler(api, { id, tags }) {
      checkAgent(api)
      const before = api.get(Tickets, id)
      const { ticket } = changeTicket(api, before, { fields: { tags: retagged(before.tags, tags) }, channel: 'api' })
      return { tags: api.show(Tickets, ticket).tags ?? [] }
    },
  }),

  delete_ticket: operation({
    description: 'Delete a ticket and its comments for good. Its requester is not told. To finish a ticket, solve it',
    input: z.object({ id: RecordId }),
    http: { at: `DELETE ${API}/tickets/:id{[0-9]+}`, status: 204 },
    handler(api, { id }) {
      checkAgent(api)
      api.remove(Tickets, api.get(Tickets, id).id)
      for (const kind of [Comments, Audits])
        for (const part of kind.list(api.world, { index: 'ticket', equals: id })) api.remove(kind, part.id)
      return {}
    },
  }),
}
