// What each keyword of Zendesk's search means for each type of record.

import type { Refusal } from 'tickworld'
import { own } from '../../common/data.ts'
import {
  type Api,
  DAY,
  type Field,
  failure,
  HOUR,
  hasTime,
  holdsWords,
  MINUTE,
  momentOf,
  type Records,
  type Term,
} from '../kit/index.ts'
import {
  Comments,
  type Dated,
  type Group,
  Groups,
  PRIORITIES,
  STATUSES,
  type Ticket,
  Tickets,
  TYPES,
  type User,
  Users,
} from './records.ts'

/** Written as methods are, so that one table can hold the keywords of several types. */
export type Test<Row> = { test(row: Row): boolean }['test']
type Keyword<Row> = (term: Term, api: Api) => Test<Row>

export interface Searchable<Row extends Dated = Dated> {
  readonly kind: Records<Row>
  readonly keywords: Readonly<Record<string, Keyword<Row>>>
  /** Where a word with no keyword is looked for. */
  textOf(row: Row, api: Api): string
  /** What a term reads, where that is not just the field with its keyword's name. A word has the keyword ''. */
  readonly reads: Readonly<Record<string, readonly Field[]>>
}

const UNITS = { minute: MINUTE, hour: HOUR, day: DAY, week: 7 * DAY, month: 30 * DAY, year: 365 * DAY }
const AGO = /^(\d{1,6})(minute|hour|day|week|month|year)s?$/

export function badQuery(problem: string): Refusal {
  return failure('invalid', `Invalid search: ${problem}`, { code: 'invalid', status: 422 })
}

/** The term's value stands for everything from `first` to `last`, as a date does for its day. */
function compares({ operator }: Term, value: number, first: number, last = first): boolean {
  if (operator === ':') return value >= first && value <= last
  return { '<': value < first, '<=': value <= last, '>': value > last, '>=': value >= first }[operator]
}

function ranked<Row>(order: readonly string[], read: (row: Row) => string | null): Keyword<Row> {
  return term => {
    const rank = order.indexOf(term.value)
    if (term.value === 'none') return row => read(row) === null
    if (rank < 0) throw badQuery(`${term.key} is one of ${order.join(', ')}`)
    return row => read(row) !== null && compares(term, order.indexOf(read(row) as string), rank)
  }
}

function dated<Row>(read: (row: Row) => number | null | undefined): Keyword<Row> {
  return (term, { now }) => {
    const [, count, unit] = AGO.exec(term.value) ?? []
    const first = unit ? now - Number(count) * UNITS[unit as keyof typeof UNITS] : momentOf(term.value.toUpperCase())
    if (first === undefined) throw badQuery(`${term.key} takes a date, a time, or an age such as 4hours`)
    const last = !unit && !hasTime(term.value) ? first + DAY - 1 : first
    return row => compares(term, read(row) ?? Number.NaN, first, last)
  }
}

function worded<Row>(read: (row: Row, api: Api) => string | null): Keyword<Row> {
  return ({ value }, api) => {
    const test = holdsWords(value)
    return row => test(read(row, api) ?? '')
  }
}

/** A `*` at the end of the value stands for anything. */
function exact<Row>(read: (row: Row) => string | null | readonly string[]): Keyword<Row> {
  return ({ value }) =>
    row => {
      const held = [read(row) ?? []].flat().map(text => text.toLowerCase())
      if (value === 'none') return held.length === 0
      return value.endsWith('*') ? held.some(text => text.startsWith(value.slice(0, -1))) : held.includes(value)
    }
}

/** In quotes there may be several, which must all be there. */
function tagged(term: Term, api: Api): Test<Pick<Ticket, 'tags'>> {
  const one = exact<Pick<Ticket, 'tags'>>(({ tags }) => tags)
  const tests = term.value
    .trim()
    .split(/\s+/)
    .map(value => one({ ...term, value }, api))
  return row => tests.every(test => test(row))
}

/** A user or a group: by id, name or address, or as `me` or `none`. */
function linked(kind: Records<User> | Records<Group>, read: (ticket: Ticket) => number | null): Keyword<Ticket> {
  return ({ value }, api) => {
    const [named, me] = [holdsWords(value), api.me.id]
    return ticket => {
      if (value === 'none' || /^\d+$/.test(value)) return String(read(ticket) ?? 'none') === value
      const other = api.find(kind as Records<Dated & Partial<User>>, read(ticket))
      if (value === 'me') return other?._person === me
      return value.includes('@') ? other?.email?.toLowerCase() === value : named(other?.name ?? '')
    }
  }
}

function conversation({ id }: Ticket, api: Api): string {
  const comments = Comments.list(api.world, { index: 'ticket', equals: id })
  return comments.flatMap(comment => (api.sees(Comments, comment) ? comment.body : [])).join('\n')
}

/** A ticket's description is its first comment. */
const CONVERSATION = [...Tickets.fields('description'), ...Comments.fields('body')]

const DATES = {
  created: dated<Dated>(({ created_at }) => momentOf(created_at)),
  updated: dated<Dated>(({ updated_at }) => momentOf(updated_at)),
}

const tickets: Searchable<Ticket> = {
  kind: Tickets,
  textOf: (ticket, api) => [ticket.id, ticket.subject, ...ticket.tags, conversation(ticket, api)].join('\n'),
  keywords: {
    ...DATES,
    solved: dated(({ _solved }) => _solved),
    status: ranked(STATUSES, ({ status }) => status),
    priority: ranked(PRIORITIES, ({ priority }) => priority),
    ticket_type: ranked(TYPES, ({ type }) => type),
    tags: tagged,
    external_id: exact(({ external_id }) => external_id),
    via: exact(({ via }) => via.channel),
    requester: linked(Users, ({ requester_id }) => requester_id),
    submitter: linked(Users, ({ submitter_id }) => submitter_id),
    assignee: linked(Users, ({ assignee_id }) => assignee_id),
    group: linked(Groups, ({ group_id }) => group_id),
    subject: worded(({ subject }) => subject),
    description: worded(conversation),
    comment: worded(conversation),
  },
  reads: {
    '': [...Tickets.fields('subject', 'tags'), ...CONVERSATION],
    solved: Tickets.fields('status'),
    ticket_type: Tickets.fields('type'),
    requester: Tickets.fields('requester_id'),
    submitter: Tickets.fields('submitter_id'),
    assignee: Tickets.fields('assignee_id'),
    group: Tickets.fields('group_id'),
    description: CONVERSATION,
    comment: CONVERSATION,
  },
}

const users: Searchable<User> = {
  kind: Users,
  textOf: ({ name, email, phone, notes, details }) => [name, email, phone, notes, details].join('\n'),
  keywords: {
    ...DATES,
    name: worded(({ name }) => name),
    email: exact(({ email }) => email),
    phone: exact(({ phone }) => phone),
    role: exact(({ role }) => role),
    tags: tagged,
    external_id: exact(({ external_id }) => external_id),
    notes: worded(({ notes }) => notes),
    details: worded(({ details }) => details),
  },
  reads: { '': Users.fields('name', 'email', 'phone', 'notes', 'details') },
}

const groups: Searchable<Group> = {
  kind: Groups,
  textOf: ({ name }) => name,
  keywords: { ...DATES, name: worded(({ name }) => name) },
  reads: { '': Groups.fields('name') },
}

export const SEARCHABLE: Readonly<Record<string, Searchable>> = { ticket: tickets, user: users, group: groups }

/** The fields that a term tests, in a type's records and in the user or group that they name. */
export function fieldsIn({ kind, reads }: Searchable, { key = '', value }: Pick<Term, 'key' | 'value'>): Field[] {
  const fields = own(reads, key) ?? kind.fields(Object.hasOwn(DATES, key) ? `${key}_at` : key)
  const named = ['requester', 'submitter', 'assignee'].includes(key) ? Users : key === 'group' && Groups
  if (!named || /^(\d+|me|none)$/.test(value)) return [...fields]
  return [...fields, ...named.fields(value.includes('@') ? 'email' : 'name')]
}
