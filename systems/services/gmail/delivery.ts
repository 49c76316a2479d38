// From what a caller writes to the copies in its recipients' mailboxes.

import * as z from 'zod'
import { type Api, codedIds, failure, LOWER, on, People, Signals } from '../kit/index.ts'
import type { Listener } from '../kit/signals.ts'
import { addressesIn, checkedAddresses, oneLine, written } from './addresses.ts'
import { file, id, mailboxOf, opened, ownerOf, userId } from './mailboxes.ts'
import { type Letter, type Message, Messages, messagesOf, Threads } from './records.ts'

export const [LONGEST_HEADER, LONGEST_BODY] = [8000, 200_000]
const MOST_RECIPIENTS = 500

const header = z
  .string()
  .max(LONGEST_HEADER)
  .refine(text => oneLine(text) === text.trim(), 'a header cannot hold a line break or a control character')
  .optional()

export const Writing = z.object({
  to: header.describe('Addresses, with commas between them'),
  cc: header,
  bcc: header,
  subject: header.describe("In a reply, by default the thread's"),
  body: z.string().max(LONGEST_BODY).optional().describe('Plain text'),
  html: z.string().max(LONGEST_BODY).optional(),
  threadId: id.optional().describe('To reply in a thread'),
  inReplyTo: header.describe('The messageId of the message that it answers'),
  userId: userId.describe(
    `"me", or "shared" to write as the organisation. In a reply, by default the thread's mailbox`,
  ),
})
export type Writing = z.output<typeof Writing>

const localPart = codedIds('', 24, LOWER, 'Message-ID')

function newMessageId({ world }: Api): string {
  return `<${localPart(world.nextNumber('gmail.Message-ID'))}@mail.example>`
}

/** Gmail, too, replaces any other From with the mailbox's own address. */
export function compose(api: Api, writing: Writing): { mailbox: string; letter: Letter } {
  const { world } = api
  const { threadId, userId, to = '', cc = '', bcc = '', html = null, body = html ? textOf(html) : '' } = writing
  const thread = threadId === undefined ? undefined : opened(api, Threads, { id: threadId, userId })
  const mailbox = thread?._mailbox ?? mailboxOf(api, userId)
  const parent =
    (writing.inReplyTo ? Messages.first(world, 'messageId', [mailbox, writing.inReplyTo]) : undefined) ??
    (thread && messagesOf(world, thread.id).findLast(({ labelIds }) => !labelIds.includes('DRAFT')))
  const messageId = newMessageId(api)
  const letter = {
    from: written(People.get(world, mailbox)),
    to: written(...checkedAddresses(to, 'To')),
    cc: written(...checkedAddresses(cc, 'Cc')),
    bcc: written(...checkedAddresses(bcc, 'Bcc')),
    subject: oneLine(writing.subject ?? (parent ? `Re: ${parent.subject.replace(/^re: */i, '')}` : '')),
    body,
    html,
    messageId,
    inReplyTo: parent?.messageId ?? (writing.inReplyTo?.trim() || null),
    _conversation: (thread ?? parent)?._conversation ?? messageId,
  }
  return { mailbox, letter }
}

const ENTITIES: Readonly<Record<string, string>> = { nbsp: ' ', lt: '<', gt: '>', quot: '"', '#39': "'", amp: '&' }

/** Enough of it for a snippet, a search and a customer to read. */
function textOf(html: string): string {
  return html
    .replace(/<(style|script)\b.*?(?:<\/\1\s*>|$)/gis, '')
    .replace(/<(?:br|\/p|\/div|\/li)\b[^<>]*>/gi, '\n')
    .replace(/<[^<>]*>/g, '')
    .replace(/&(nbsp|lt|gt|quot|#39|amp);/g, (_, name: string) => ENTITIES[name])
    .trim()
}

/** Mail from a machine, which has no mailbox of its own. With `about`, it joins that letter's thread. */
function receive(api: Api, mailbox: string, text: Pick<Letter, 'from' | 'subject' | 'body'>, about?: Letter): void {
  const messageId = newMessageId(api)
  const links = { messageId, inReplyTo: about?.messageId ?? null, _conversation: about?._conversation ?? messageId }
  const to = written(People.get(api.world, mailbox))
  file(api, mailbox, { ...text, to, cc: '', bcc: '', html: null, ...links }, ['UNREAD', 'INBOX'])
}

function bounce(api: Api, mailbox: string, letter: Letter, lost: readonly string[]): void {
  const from = 'Mail Delivery Subsystem <mailer-daemon@googlemail.com>'
  const body = `Address not found. Your message was not delivered to ${lost.join(', ')}.`
  receive(api, mailbox, { from, subject: 'Delivery Status Notification (Failure)', body }, letter)
}

/** Returns the sender's copy. */
export function send(api: Api, mailbox: string, letter: Letter): Message {
  const emails = [letter.to, letter.cc, letter.bcc].flatMap(list => addressesIn(list)).map(({ email }) => email)
  if (emails.length === 0) throw failure('invalid', 'Recipient address required', { param: 'to' })
  if (emails.length > MOST_RECIPIENTS)
    throw failure('invalid', `A message can have up to ${MOST_RECIPIENTS} recipients`, { param: 'to' })
  const owners = emails.map(email => ownerOf(api, email))
  const recipients = new Map(owners.flatMap(person => (person ? [[person.id, person] as const] : [])))
  const sent = file(api, mailbox, letter, recipients.delete(mailbox) ? ['UNREAD', 'SENT', 'INBOX'] : ['SENT'])
  const { me } = api
  for (const { id: person, kind } of recipients.values()) {
    file(api, person, { ...letter, bcc: '' }, ['UNREAD', 'INBOX'])
    if (me.kind === 'staff' && kind !== 'staff')
      api.announce(Signals.responded, { person, by: me.id, service: 'gmail', text: letter.body })
  }
  const lost = emails.filter((_, at) => !owners[at])
  if (lost.length > 0) bounce(api, mailbox, letter, lost)
  return sent
}

export const deliverNotices: Listener = on(Signals.notice, (api, { person, service, subject, text }) => {
  const from = written({ name: service[0].toUpperCase() + service.slice(1), email: `notifications@${service}.example` })
  receive(api, person, { from, subject: oneLine(subject), body: text })
})
