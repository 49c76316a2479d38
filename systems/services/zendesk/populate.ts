// A desk's recent past. It is all questions and faults, so that it claims no money that another service must back.

import { type Api, DAY, HOUR, HOUSE, MINUTE, People } from '../kit/index.ts'
import type { Ticket } from './records.ts'
import { closeSolvedTickets } from './workflow.ts'

const TICKETS_A_CUSTOMER = 0.3
const MOST_TICKETS = 200
const [UNANSWERED, RATED, PLEASED] = [0.2, 0.5, 0.85]

const CASES = [
  {
    ticket: { subject: 'Cannot sign in', priority: 'high', type: 'incident', tags: ['login'] },
    comment: 'The link to reset my password says that it has expired, even when I open it at once.',
    answer: 'Only the newest link works. I have sent a fresh one; please delete the others first.',
  },
  {
    ticket: { subject: 'Where are my invoices?', priority: 'low', type: 'question', tags: ['billing'] },
    comment: 'Our accountant wants all of last quarter. Where can I download them?',
    answer: 'They are under Settings, then Billing, then History. Each has a link to a PDF.',
  },
  {
    ticket: { subject: 'Changing my email address', priority: 'normal', type: 'question', tags: ['account'] },
    comment: 'I am leaving my old provider. How do I move my account to a new address?',
    answer: 'Open Settings, then Profile, and enter the new address. We will write to it to confirm.',
  },
  {
    ticket: { subject: 'Export stops halfway', priority: 'normal', type: 'problem', tags: ['bug', 'export'] },
    comment: 'Exporting to CSV stalls at about half, in two different browsers.',
    answer: 'Thank you for the report. Large exports were timing out, and that is now mended. Please try again.',
  },
  {
    ticket: { subject: 'Adding a colleague', priority: 'low', type: 'question', tags: ['account'] },
    comment: 'Can a second person use our account with a password of their own?',
    answer: 'Yes. Invite them under Settings, then Team, and they will choose their own password.',
  },
  {
    ticket: { subject: 'Too many notifications', priority: 'low', type: 'question', tags: ['notifications'] },
    comment: 'I get an email for every small change. Could I have one a day instead?',
    answer: 'You can: choose "Daily summary" under Settings, then Notifications.',
  },
] as const

export function populate(api: Api): void {
  const { world, now } = api
  const random = world.stream('zendesk')
  const customers = People.list(world, { index: 'kind', equals: 'customer' })
  // An actor's words are its own, and so is the credit for them.
  const staff = People.list(world, { index: 'kind', equals: 'staff' }).filter(p => p.actor === null && p.id !== HOUSE)
  const count = Math.min(MOST_TICKETS, Math.ceil(customers.length * TICKETS_A_CUSTOMER))
  const ages = Array.from({ length: count }, () =>
    random.chance(UNANSWERED) ? random.int(5 * MINUTE, HOUR) : random.int(DAY, 30 * DAY),
  )
  for (const age of ages.sort((a, b) => b - a)) {
    const [customer, { ticket, comment, answer }] = [random.pick(customers), random.pick(CASES)]
    const asked = api.as(customer, now - age).perform('zendesk_create_request', { ...ticket, comment })
    if (age < DAY) continue
    const { id } = (asked as { request: Ticket }).request
    const answered = now - age + random.int(10 * MINUTE, 6 * HOUR)
    const agent = api.as(staff.length > 0 ? random.pick(staff) : { id: HOUSE }, answered)
    agent.perform('zendesk_update_ticket', { id, status: 'solved', comment: answer })
    if (!random.chance(RATED)) continue
    const score = random.chance(PLEASED) ? 'good' : 'bad'
    api.as(customer, answered + HOUR).perform('zendesk_rate_ticket', { ticket_id: id, score })
  }
  closeSolvedTickets(api)
}
