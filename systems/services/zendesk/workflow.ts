// A ticket's life. Agents, end users and the automation all change it here, so each change is audited and announced.

import { same } from '../../common/data.ts'
import { type Api, DAY, iso } from '../kit/index.ts'
import { announce, type Remark, roleOf } from './news.ts'
import {
  type Audit,
  type AuditEvent,
  Audits,
  Comments,
  FIRST_EVENT,
  Groups,
  isDone,
  type Status,
  type Ticket,
  Tickets,
  type User,
  userOf,
  type Via,
} from './records.ts'
import { datesOf, rejected } from './rules.ts'

const CLOSES_AFTER = 4 * DAY
const MOST_COMMENTS = 5000
/** The author of what an automation does. */
const SYSTEM_USER = -1
const AUDITED = ['subject', 'status', 'priority', 'type', 'tags', 'requester_id', 'assignee_id', 'group_id'] as const

export type Fields = Partial<Pick<Ticket, (typeof AUDITED)[number] | 'external_id' | '_requester'>>

interface Change {
  readonly fields: Fields
  readonly remark?: Remark
  readonly channel: Via['channel']
}

export interface Changed {
  readonly ticket: Ticket
  /** Absent if nothing changed. */
  readonly audit?: Audit
}

function via(channel: Via['channel'], source?: Ticket): Via {
  const from = source ? { ticket_id: source.id, subject: source.subject } : {}
  return { channel, source: { from, to: {}, rel: source ? 'follow_up' : null } }
}

/** Zendesk writes an id as text in an audit. */
function audited(value: unknown): unknown {
  return typeof value === 'number' ? String(value) : value
}

function writeAudit(api: Api, before: Ticket | undefined, ticket: Ticket, { remark, channel }: Change): Audit {
  const { world } = api
  const common = { ticket_id: ticket.id, via: via(channel), created_at: iso(api.now) }
  const changes = AUDITED.filter(field => !same(ticket[field], before?.[field] ?? null)).map(
    (field): AuditEvent => ({
      id: FIRST_EVENT + world.nextNumber('zendesk.Event'),
      type: before ? 'Change' : 'Create',
      field_name: field,
      value: audited(ticket[field]),
      ...(before && { previous_value: audited(before[field]) }),
    }),
  )
  return api.create(Audits, audit_id => {
    const author_id = channel === 'rule' ? SYSTEM_USER : userOf(world, api.me.id).id
    if (!remark) return { ...common, author_id, events: changes }
    const { author, ...words } = remark
    const { id } = api.create(Comments, { ...common, ...words, audit_id, author_id: author.id })
    return { ...common, author_id, events: [{ id, type: 'Comment' as const }, ...changes] }
  })
}

/** The status that a change leads to, where it asks for none. */
function drift({ status }: Ticket, { assignee_id }: Fields, role: ReturnType<typeof roleOf>): Status {
  if (status === 'new') return assignee_id || role === 'answer' ? 'open' : 'new'
  return role === 'question' ? 'open' : status
}

/** All that follows from a change, beside the fields that it names. */
function consequences(api: Api, before: Ticket, { fields, remark }: Change): Partial<Ticket> {
  const { world, now, me } = api
  const role = roleOf(remark, fields.requester_id ?? before.requester_id)
  const asked = fields.status === 'new' ? undefined : fields.status
  const status = asked ?? drift(before, fields, role)
  const [wasDone, done] = [isDone(before.status), isDone(status)]
  const named = fields.assignee_id === undefined ? before.assignee_id : fields.assignee_id
  const assignee_id = named ?? (done && !wasDone && me.kind === 'staff' ? userOf(world, me.id).id : null)
  const group = fields.group_id === undefined ? before.group_id : fields.group_id
  const offered = status === 'solved' && before.satisfaction_rating.score === 'unoffered'
  return {
    status,
    assignee_id,
    group_id: group ?? (assignee_id === null ? null : Groups.list(world, { limit: 1 })[0].id),
    is_public: before.is_public || role !== undefined,
    satisfaction_rating: offered ? { score: 'offered' } : before.satisfaction_rating,
    _answered: before._answered ?? (role === 'answer' ? now : null),
    _solved: done ? (before._solved ?? now) : null,
    _replies: before._replies + Number(role === 'answer'),
    _reopens: before._reopens + Number(wasDone && !done),
  }
}

function given(fields: Fields): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined))
}

/** `source` is the closed ticket that it follows up. */
export function openTicket(api: Api, requester: User, change: Required<Change>, source?: Ticket): Changed {
  const { fields, remark, channel } = change
  if (source && source.status !== 'closed')
    throw rejected('via_followup_source_id', `ticket ${source.id} is not closed, so update it instead`)
  const ticket = api.create(Tickets, id => {
    const blank: Ticket = {
      id,
      subject: null,
      description: remark.body,
      status: 'new',
      priority: null,
      type: null,
      tags: source?.tags ?? [],
      requester_id: requester.id,
      submitter_id: remark.author.id,
      assignee_id: null,
      group_id: null,
      external_id: null,
      is_public: false,
      followup_ids: [],
      satisfaction_rating: { score: 'unoffered' },
      via: via(channel, source),
      ...datesOf(api),
      _requester: requester._person,
      _answered: null,
      _solved: null,
      _replies: 0,
      _reopens: 0,
    }
    return { ...blank, ...given(fields), ...consequences(api, blank, change) }
  })
  if (source) api.update(Tickets, source.id, { followup_ids: [...source.followup_ids, ticket.id] })
  const audit = writeAudit(api, undefined, ticket, change)
  announce(api, undefined, ticket, remark)
  return { ticket, audit }
}

export function changeTicket(api: Api, before: Ticket, change: Change): Changed {
  const { id, status } = before
  const { fields, remark } = change
  if (status === 'closed') throw rejected('status', 'closed prevents ticket update')
  if (fields.status === 'new' && status !== 'new') throw rejected('status', `a ticket that is ${status} cannot be new`)
  if (remark && Comments.count(api.world, { index: 'ticket', equals: id }) >= MOST_COMMENTS)
    throw rejected('comment', `a ticket holds at most ${MOST_COMMENTS} comments`)
  const changes = { ...given(fields), ...consequences(api, before, change) }
  if (!remark && same({ ...before, ...changes }, before)) return { ticket: before }
  const ticket = api.update(Tickets, id, { ...changes, updated_at: iso(api.now) })
  const audit = writeAudit(api, before, ticket, change)
  announce(api, before, ticket, remark)
  return { ticket, audit }
}

/** The automation that a new account has. Each ticket closes as of the moment when it fell due. */
export function closeSolvedTickets(api: Api): void {
  for (const ticket of Tickets.list(api.world, { index: 'solved', equals: true, to: api.now - CLOSES_AFTER })) {
    const then = api.as(api.me, (ticket._solved as number) + CLOSES_AFTER)
    changeTicket(then, ticket, { fields: { status: 'closed' }, channel: 'rule' })
  }
}
