// What a change to a ticket means to its requester, told to the rest of the world as signals.

import { type Api, DAY, HOUR, People, Signals } from '../kit/index.ts'
import { isDone, type Priority, type Ticket, type User } from './records.ts'

/** How soon a requester expects an answer. */
const TARGETS: Readonly<Record<Priority, number>> = { urgent: HOUR, high: 4 * HOUR, normal: 8 * HOUR, low: DAY }

export interface Remark {
  readonly author: User
  readonly body: string
  readonly public: boolean
}

/** What a remark is to the requester. A private note is nothing. */
export function roleOf(remark: Remark | undefined, requester: number | undefined): 'question' | 'answer' | undefined {
  return remark?.public ? (remark.author.id === requester ? 'question' : 'answer') : undefined
}

export function announce(api: Api, before: Ticket | undefined, ticket: Ticket, remark?: Remark): void {
  const { id, status, _requester: person } = ticket
  // A ticket that the staff raise for themselves keeps nobody outside waiting.
  if (!ticket.is_public || People.get(api.world, person).kind === 'staff') return
  const [matter, service, by] = [`ticket:${id}`, 'zendesk', api.me.id]
  const notify = (news: string, text: string): void =>
    api.announce(Signals.notice, { person, service, subject: `[${news}] ${ticket.subject ?? ''} (#${id})`, text })
  const role = roleOf(remark, ticket.requester_id)
  const ended = isDone(status) && before !== undefined && !isDone(before.status)
  if (role === 'question' && !isDone(status) && status !== 'pending') {
    // Words that an agent puts in the requester's mouth keep nobody waiting, or it could earn marks by answering them.
    if (by === person || api.isWorld)
      api.announce(Signals.waiting, { person, matter, within: TARGETS[ticket.priority ?? 'normal'] })
    if (!before) notify('Request received', `We have your request (#${id}), and will answer it as soon as we can.`)
  }
  if (remark && role === 'answer') {
    api.announce(Signals.responded, { person, by, service, text: remark.body, about: id })
    notify(ended ? 'Request solved' : 'Request updated', `${remark.body}\n\n${remark.author.name}`)
  } else if (ended && by !== person) notify('Request solved', `Your request (#${id}) has been marked as solved.`)
  if (ended) api.announce(Signals.settled, { person, matter, outcome: by === person ? 'withdrawn' : 'resolved' })
}
