// Each mailbox has its own copy of a message, with its own id, thread and labels.

import type { WorldView } from 'tickworld'
import {
  codedIds,
  DIGITS,
  failure,
  HEX,
  HOUSE,
  People,
  type Person,
  publicPart,
  type Records,
  records,
} from '../kit/index.ts'

export interface Owned {
  readonly id: string
  /** The id of the person whose it is. The organisation's is the shared one. */
  readonly _mailbox: string
}

/** What a sender writes. Addresses are in the form of their headers, and empty where there are none. */
export interface Letter {
  readonly from: string
  readonly to: string
  readonly cc: string
  readonly bcc: string
  readonly subject: string
  readonly body: string
  readonly html: string | null
  readonly messageId: string
  readonly inReplyTo: string | null
  /** The Message-ID of the first message of its conversation, by which every mailbox finds its own thread. */
  readonly _conversation: string
}

export interface Message extends Owned, Letter {
  readonly threadId: string
  readonly labelIds: readonly string[]
  readonly _at: number
}

interface Thread extends Owned {
  readonly snippet: string
  readonly _conversation: string
  /** When its latest message came. */
  readonly _at: number
}

export interface Draft extends Owned {
  readonly message: { readonly id: string; readonly threadId: string }
}

export interface Label extends Owned {
  readonly name: string
  readonly type: 'user'
  readonly labelListVisibility: string
  readonly messageListVisibility: string
  readonly color?: { readonly textColor: string; readonly backgroundColor: string }
}

const SNIPPET = 200
/** A list with one of these labels need not pass over the rest of the mailbox. */
export const INDEXED_LABELS = ['UNREAD', 'INBOX']

export function mayOpen(mailbox: string, { id, kind }: Person): boolean {
  return mailbox === id || (mailbox === HOUSE && kind === 'staff')
}

export function notFound(): ReturnType<typeof failure> {
  return failure('not-found', 'Requested entity was not found.')
}

export function snippetOf({ body }: Pick<Letter, 'body'>): string {
  const opening = body.slice(0, SNIPPET * 10).replace(/\s+/g, ' ')
  return [...opening.trim()].slice(0, SNIPPET).join('')
}

const PRIVATE = { visibleTo: (row: Owned, person: Person): boolean => mayOpen(row._mailbox, person), missing: notFound }

function shownMessage(message: Message, world: WorldView): object {
  const { _mailbox, _at, from, to, cc, subject, body, html } = message
  return {
    ...publicPart(message),
    mailbox: People.get(world, _mailbox).email,
    snippet: snippetOf(message),
    internalDate: String(_at * 1000),
    historyId: String(_at),
    sizeEstimate: [from, to, cc, subject, body, html ?? ''].reduce((size, { length }) => size + length, 0),
  }
}

export const Messages: Records<Message> = records<Message>('gmail.Message', {
  ...PRIVATE,
  id: codedIds('', 16, HEX, 'gmail'),
  indexes: {
    mailbox: ({ _mailbox, _at }) => [_mailbox, _at],
    thread: ({ threadId, _at }) => [threadId, _at],
    messageId: ({ _mailbox, messageId }) => [_mailbox, messageId],
    ...Object.fromEntries(
      INDEXED_LABELS.map(label => [
        label,
        ({ _mailbox, labelIds, _at }: Message) => [labelIds.includes(label) ? _mailbox : null, _at],
      ]),
    ),
  },
  patchy: ['snippet'],
  present: shownMessage,
})

/** A thread has the id of its first message. */
export const Threads: Records<Thread> = records<Thread>('gmail.Thread', {
  ...PRIVATE,
  indexes: {
    mailbox: ({ _mailbox, _at }) => [_mailbox, _at],
    conversation: ({ _mailbox, _conversation }) => [_mailbox, _conversation],
  },
  patchy: ['snippet'],
  present: thread => ({ ...publicPart(thread), historyId: String(thread._at) }),
})

export const Drafts: Records<Draft> = records<Draft>('gmail.Draft', {
  ...PRIVATE,
  id: codedIds('r', 19, DIGITS),
  indexes: { mailbox: ({ _mailbox }) => _mailbox, message: ({ message }) => message.id },
})

export const Labels: Records<Label> = records<Label>('gmail.Label', {
  ...PRIVATE,
  id: serial => `Label_${serial}`,
  indexes: { mailbox: ({ _mailbox }) => _mailbox, name: ({ _mailbox, name }) => [_mailbox, name.toLowerCase()] },
})

/** Oldest first. */
export function messagesOf(world: WorldView, thread: string): Message[] {
  return Messages.list(world, { index: 'thread', equals: thread })
}
