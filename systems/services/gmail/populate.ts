// Old mail in the shared inbox. It asks for nothing, so it sets no task that a world's author did not.

import { type Api, DAY, HOUSE, People } from '../kit/index.ts'
import { Messages } from './records.ts'

const NOTES = [
  ['Thank you', 'Everything is working well now. Thanks for the quick help.'],
  ['An idea', 'A weekly summary by email would be handy one day. No need to reply.'],
  ['Never mind', 'I found the setting that I was looking for, so please ignore my question.'],
  ['Out of office', 'I am away this week, and will read your message when I am back.'],
] as const
/** The share of customers who have written. */
const WRITERS = 0.3

export function populate(api: Api): void {
  const { world, now } = api
  const random = world.stream('gmail')
  const to = People.get(world, HOUSE).email
  for (const person of People.list(world, { index: 'kind', equals: 'customer' })) {
    if (random.next() >= WRITERS) continue
    const [subject, text] = random.pick(NOTES)
    const then = api.as(person, now - random.int(7 * DAY, 60 * DAY))
    then.perform('gmail_send_message', { to, subject, body: `${text}\n\n${person.name}` })
  }
  const old = Messages.list(world, { index: 'UNREAD', equals: HOUSE, to: now - 7 * DAY })
  for (const { id } of old) api.perform('gmail_modify_message', { id, removeLabelIds: ['UNREAD'] })
}
