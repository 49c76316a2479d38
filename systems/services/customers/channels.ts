// Where customers write. Each function's `api` acts as the customer.

import { InputError, type WorldView } from 'tickworld'
import type { Api } from '../kit/api.ts'
import { HOUSE, People, personWithEmail } from '../kit/people.ts'
import { Signals } from '../kit/signals.ts'
import { HOUR } from '../kit/time.ts'
import { type Status, Tickets } from '../zendesk/records.ts'
import type { Case } from './cases.ts'
import { CHANNELS, type PRIORITIES } from './settings.ts'

type Channel = (typeof CHANNELS)[number]
type Priority = (typeof PRIORITIES)[number]

/** How soon a mail should be answered. A help desk has targets of its own. */
const MAIL_TARGETS = { urgent: HOUR, otherwise: 8 * HOUR }

export function channelFor(api: Api, wanted?: Channel): Channel | undefined {
  if (wanted && !api.has(wanted)) throw new InputError(`a case is written in ${wanted}, which this world lacks`)
  return wanted ?? CHANNELS.find(name => api.has(name))
}

/** Undefined with no ticket, or one that has been deleted. */
function statusOf(world: WorldView, { ticket }: Case): Status | undefined {
  return ticket === null ? undefined : Tickets.find(world, ticket)?.status
}

export function isSolved(world: WorldView, row: Case): boolean {
  return row.ticket !== null && ['solved', 'closed', undefined].includes(statusOf(world, row))
}

function request(api: Api, fields: object): number {
  return (api.perform('zendesk_create_request', fields) as { request: { id: number } }).request.id
}

/** Gives the thread. */
function mail(api: Api, matter: string, isUrgent: boolean, fields: object): string {
  const usual = `support@${api.organisation.domain}`
  // An address is the shared inbox's only while it is nobody's own.
  const to = personWithEmail(api.world, usual) ? People.get(api.world, HOUSE).email : usual
  const { threadId } = api.perform('gmail_send_message', { to, ...fields }) as { threadId: string }
  api.announce(Signals.waiting, { person: api.me.id, matter, within: MAIL_TARGETS[isUrgent ? 'urgent' : 'otherwise'] })
  return threadId
}

interface Message {
  readonly subject: string
  readonly text: string
  readonly priority: Priority
  /** They send it again, as a new ticket or thread. */
  readonly twice: boolean
}

export function writeFirst(
  api: Api,
  id: string,
  channel: Channel | null,
  { subject, text, priority, twice }: Message,
): Pick<Case, 'ticket' | 'duplicate' | '_thread'> {
  const nothing = { ticket: null, duplicate: null, _thread: null }
  if (channel === null) return nothing
  if (channel === 'zendesk') {
    const fields = { subject, comment: text, priority }
    return { ...nothing, ticket: request(api, fields), duplicate: twice ? request(api, fields) : null }
  }
  const send = (): string => mail(api, id, priority === 'urgent', { subject, body: text })
  const _thread = send()
  if (twice) send()
  return { ...nothing, _thread }
}

/** Gives what changes in the case. */
export function writeAgain(api: Api, row: Case, text: string, isUrgent: boolean): Partial<Case> {
  const { id, channel, subject, ticket, _thread } = row
  if (channel === 'gmail') mail(api, id, isUrgent, { subject: `Re: ${subject}`, body: text, threadId: _thread })
  if (channel !== 'zendesk') return { awaiting: true }
  const fields = { comment: text, ...(isUrgent && { priority: 'urgent' }) }
  const status = statusOf(api.world, row)
  if (status === undefined || status === 'closed') {
    const source = status && { via_followup_source_id: ticket }
    return { awaiting: true, ticket: request(api, { subject, ...fields, ...source }) }
  }
  api.perform('zendesk_update_request', { id: ticket, ...fields })
  return { awaiting: true }
}

export function closeTicket(api: Api, row: Case): void {
  if (row.ticket !== null && !isSolved(api.world, row))
    api.perform('zendesk_update_request', { id: row.ticket, solved: true })
}

/** Only a ticket that is solved can be rated. */
export function rate(api: Api, row: Case, score: 'good' | 'bad'): void {
  if (statusOf(api.world, row) === 'solved') api.perform('zendesk_rate_ticket', { ticket_id: row.ticket, score })
}
