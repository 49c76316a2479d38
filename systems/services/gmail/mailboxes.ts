// Whose mailbox a call means, and how a message enters and leaves one.

import * as z from 'zod'
import { type Api, failure, HOUSE, People, type Person, personWithEmail, type Records } from '../kit/index.ts'
import { isOwnAddress } from '../kit/people.ts'
import {
  Drafts,
  type Letter,
  type Message,
  Messages,
  mayOpen,
  notFound,
  type Owned,
  snippetOf,
  Threads,
} from './records.ts'

export const USER = '/gmail/v1/users/:userId'

export const id = z.string().min(1).max(100)
export const userId = z
  .string()
  .max(254)
  .optional()
  .describe(`"me", or "shared" for the organisation's inbox, which customers write to`)
/** A record, and the mailbox that it is in. */
export const Which = z.object({ id, userId: userId.describe('By default, whichever of your mailboxes has it') })
export type Which = z.output<typeof Which>

/** Any address at the organisation's domain that is nobody's own, such as support@, is the shared inbox's. */
export function ownerOf({ world, organisation }: Api, email: string): Person | undefined {
  return personWithEmail(world, email) ?? (isOwnAddress(organisation, email) ? People.get(world, HOUSE) : undefined)
}

export function mailboxOf(api: Api, user = 'me'): string {
  const { me } = api
  const mailbox = user === 'me' ? me.id : user === 'shared' ? HOUSE : ownerOf(api, user)?.id
  if (mailbox && mayOpen(mailbox, me)) return mailbox
  throw failure('forbidden', `Delegation denied for ${me.email}`)
}

export function opened<Row extends Owned>(api: Api, kind: Records<Row>, { id, userId }: Which): Row {
  const mailbox = userId === undefined ? undefined : mailboxOf(api, userId)
  const row = api.get(kind, id)
  if (mailbox ? row._mailbox === mailbox : mayOpen(row._mailbox, api.me)) return row
  throw notFound()
}

function refreshThread(api: Api, id: string): void {
  const [latest] = Messages.list(api.world, { index: 'thread', equals: id, reverse: true, limit: 1 })
  if (latest) api.update(Threads, id, { snippet: snippetOf(latest), _at: latest._at })
  else api.remove(Threads, id)
}

export function file(api: Api, _mailbox: string, letter: Letter, labelIds: readonly string[]): Message {
  const { _conversation } = letter
  const _at = api.now
  const thread = Threads.first(api.world, 'conversation', [_mailbox, _conversation])
  const message = api.create(Messages, id => ({ threadId: thread?.id ?? id, labelIds, ...letter, _mailbox, _at }))
  if (thread) refreshThread(api, thread.id)
  else api.create(Threads, { id: message.id, snippet: snippetOf(letter), _mailbox, _conversation, _at })
  return message
}

/** Its draft goes with it, and so does a thread that it leaves empty. */
export function discard(api: Api, { id, threadId }: Message): void {
  const draft = Drafts.first(api.world, 'message', id)
  if (draft) api.remove(Drafts, draft.id)
  api.remove(Messages, id)
  refreshThread(api, threadId)
}
