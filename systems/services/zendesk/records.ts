import type { WorldView } from 'tickworld'
import { failure, type Person, publicPart, type Records, records } from '../kit/index.ts'
import type { RecordSettings } from '../kit/records.ts'

/** Both are in the order by which Zendesk sorts and compares them. */
export const STATUSES = ['new', 'open', 'pending', 'hold', 'solved', 'closed'] as const
export const PRIORITIES = ['low', 'normal', 'high', 'urgent'] as const
export const TYPES = ['problem', 'incident', 'question', 'task'] as const
export type Status = (typeof STATUSES)[number]
export type Priority = (typeof PRIORITIES)[number]

export function isDone(status: Status): boolean {
  return status === 'solved' || status === 'closed'
}

export interface Dated {
  readonly id: number
  readonly created_at: string
  readonly updated_at: string
}

export interface User extends Dated {
  readonly name: string
  readonly email: string
  readonly role: 'end-user' | 'agent' | 'admin'
  readonly phone: string | null
  readonly notes: string | null
  readonly details: string | null
  readonly external_id: string | null
  readonly tags: readonly string[]
  readonly _person: string
}

export interface Group extends Dated {
  readonly name: string
  readonly description: string
  readonly default: boolean
}

export interface Via {
  readonly channel: 'api' | 'web' | 'rule'
  readonly source: { readonly from: object; readonly to: object; readonly rel: string | null }
}

export interface Ticket extends Dated {
  readonly subject: string | null
  readonly description: string
  readonly status: Status
  readonly priority: Priority | null
  readonly type: (typeof TYPES)[number] | null
  readonly tags: readonly string[]
  readonly requester_id: number
  readonly submitter_id: number
  readonly assignee_id: number | null
  readonly group_id: number | null
  readonly external_id: string | null
  /** Whether it has a public comment. Until then its requester cannot see it. */
  readonly is_public: boolean
  readonly followup_ids: readonly number[]
  readonly satisfaction_rating: { readonly score: string; readonly id?: number; readonly comment?: string | null }
  readonly via: Via
  /** The requester's id as a person. */
  readonly _requester: string
  /** Moments: of the staff's first public reply, and since which it has been solved. */
  readonly _answered: number | null
  readonly _solved: number | null
  readonly _replies: number
  readonly _reopens: number
}

interface Comment {
  readonly id: number
  readonly ticket_id: number
  readonly audit_id: number
  readonly author_id: number
  readonly body: string
  readonly public: boolean
  readonly via: Via
  readonly created_at: string
}

export interface AuditEvent {
  /** A comment's event has the comment's id, and keeps nothing else of it. */
  readonly id: number
  readonly type: 'Comment' | 'Create' | 'Change'
  readonly field_name?: string
  readonly value?: unknown
  readonly previous_value?: unknown
}

export interface Audit {
  readonly id: number
  readonly ticket_id: number
  readonly author_id: number
  readonly events: readonly AuditEvent[]
  readonly via: Via
  readonly created_at: string
}

interface Rating extends Dated {
  readonly ticket_id: number
  readonly requester_id: number
  readonly assignee_id: number | null
  readonly group_id: number | null
  readonly score: 'good' | 'bad'
  readonly comment: string | null
}

function isStaff({ kind }: Person): boolean {
  return kind === 'staff'
}

/**
 * Each kind counts from a number of its own, so that an id of the wrong kind finds nothing. The staff see all of it,
 * and anyone else only what `isTheirs`.
 */
function common<Row extends { readonly id: number }>(
  noun: string,
  start: number,
  isTheirs?: RecordSettings<Row>['visibleTo'],
): RecordSettings<Row> {
  return {
    id: serial => start + serial,
    missing: id => failure('not-found', `Not found: there is no ${noun} ${id}`),
    openTo: isStaff,
    visibleTo: (row, person, world) => isStaff(person) || Boolean(isTheirs?.(row, person, world)),
  }
}

export const FIRST_EVENT = 90_000_000_000

export const Users: Records<User> = records<User>('zendesk.User', {
  ...common<User>('user', 10_000_000, ({ _person }, { id }) => _person === id),
  indexes: {
    person: ({ _person }) => _person,
    email: ({ email }) => email.toLowerCase(),
    role: ({ role }) => role,
  },
  present: user => ({
    ...publicPart(user),
    active: true,
    verified: true,
    suspended: false,
    organization_id: null,
    locale: 'en-US',
    time_zone: 'UTC',
    user_fields: {},
  }),
  patchy: ['phone', 'notes', 'details'],
})

export const Groups: Records<Group> = records<Group>('zendesk.Group', {
  ...common<Group>('group', 20_000_000),
  indexes: { name: ({ name }) => name.toLowerCase() },
  present: group => ({ ...group, deleted: false, is_public: true }),
})

export const Tickets: Records<Ticket> = records<Ticket>('zendesk.Ticket', {
  ...common<Ticket>('ticket', 0, ({ _requester, is_public }, { id }) => _requester === id && is_public),
  indexes: {
    created_at: ({ created_at }) => created_at,
    updated_at: ({ updated_at }) => updated_at,
    status: ({ status }) => STATUSES.indexOf(status),
    requester: ({ requester_id }) => requester_id,
    assignee: ({ assignee_id }) => assignee_id,
    external_id: ({ external_id }) => external_id,
    solved: ({ status, _solved }) => [status === 'solved', _solved],
  },
  states: {
    field: 'status',
    moves: Object.fromEntries(
      STATUSES.map(from => [from, from === 'closed' ? [] : STATUSES.filter(to => to !== 'new' && to !== from)]),
    ),
  },
  present: ticket => ({
    ...publicPart(ticket),
    raw_subject: ticket.subject,
    organization_id: null,
    problem_id: null,
    has_incidents: false,
    due_at: null,
    collaborator_ids: [],
    custom_fields: [],
  }),
  patchy: ['priority', 'type', 'assignee_id', 'group_id'],
})

function asHtml(text: string): string {
  const escaped = text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;')
  return `<div class="zd-comment" dir="auto">${escaped.replaceAll('\n', '<br>')}</div>`
}

function isRequester({ ticket_id }: { readonly ticket_id: number }, person: Person, world: WorldView): boolean {
  return Tickets.find(world, ticket_id)?._requester === person.id
}

const BY_TICKET = { ticket: ({ ticket_id }: { readonly ticket_id: number }): number => ticket_id }

export const Comments: Records<Comment> = records<Comment>('zendesk.Comment', {
  ...common<Comment>(
    'comment',
    30_000_000,
    (comment, person, world) => comment.public && isRequester(comment, person, world),
  ),
  indexes: BY_TICKET,
  present: comment => ({
    ...comment,
    type: 'Comment',
    html_body: asHtml(comment.body),
    plain_body: comment.body,
    attachments: [],
  }),
})

export const Audits: Records<Audit> = records<Audit>('zendesk.Audit', {
  ...common<Audit>('audit', 40_000_000),
  indexes: BY_TICKET,
})

export const Ratings: Records<Rating> = records<Rating>('zendesk.SatisfactionRating', {
  ...common<Rating>('satisfaction rating', 50_000_000, isRequester),
  indexes: { ...BY_TICKET, score: ({ score }) => score },
  patchy: ['comment'],
})

/** Every person has one. */
export function userOf(world: WorldView, person: string): User {
  return Users.first(world, 'person', person) as User
}
