// A little talk in #general from the last two weeks. It calls on nobody, and asks nothing that is left unanswered.

import { type Api, DAY, HOUR, HOUSE, MINUTE, People } from '../kit/index.ts'

const TALK = [
  ['The office will be closed for cleaning on Saturday.', 'Thanks for the warning.'],
  ['Does anyone know where the expenses form has gone?', 'It is in the shared drive now, under Finance.'],
  ['The notes from the all-hands meeting are in the shared drive.', 'The part on the roadmap is worth a read.'],
  ['Please lock your screen when you step away.', 'And please install the update that came this morning.'],
  ['Who has the adapter from the big meeting room?', 'Sorry, that was me. It is back.'],
  ['A customer wrote in only to say thank you. Well done, all.', 'That has made my day.'],
  ['Is the calendar slow for anyone else?', 'It was, but it has recovered.'],
  ['Holiday plans for next quarter are due at the end of the month.', 'Mine are in.'],
] as const

export function populate(api: Api): void {
  const { world, now } = api
  const random = world.stream('slack')
  // An actor's words are its own.
  const staff = People.list(world, { index: 'kind', equals: 'staff' }).filter(p => p.actor === null && p.id !== HOUSE)
  const channel = 'general'
  const welcome = `Welcome to ${api.organisation.name}. This channel is for news that concerns everyone.`
  api.as({ id: HOUSE }, now - 15 * DAY).perform('slack_post_message', { channel, text: welcome })
  for (const [text, reply] of random.shuffled([...TALK]).slice(0, staff.length)) {
    const [writer, other] = [random.pick(staff), random.pick(staff)]
    const when = now - random.int(2 * HOUR, 14 * DAY)
    const { ts } = api.as(writer, when).perform('slack_post_message', { channel, text }) as { ts: string }
    const replier = api.as(other.id === writer.id ? { id: HOUSE } : other, when + random.int(MINUTE, HOUR))
    replier.perform('slack_post_message', { channel, text: reply, thread_ts: ts })
  }
}
