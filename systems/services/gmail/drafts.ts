// A draft keeps its id, while each change gives it a new message.

import { type Api, type Arguments, failure, type Operation, operation, type Shown } from '../kit/index.ts'
import { compose, send, Writing } from './delivery.ts'
import { FORMAT, inFormat, stubOf, summaryOf } from './formats.ts'
import { fullByDefault, listed, overHttp, Search, SIFTS, searching } from './listing.ts'
import { discard, file, opened, USER, Which } from './mailboxes.ts'
import { writingOf } from './mime.ts'
import { type Draft, Drafts, type Letter, type Message, Messages } from './records.ts'

const PATH = `${USER}/drafts`

function messageOf(api: Api, { message }: Draft): Message {
  return api.get(Messages, message.id)
}

function letterOf(message: Message): Letter {
  const { id: _id, threadId: _thread, labelIds: _labels, _mailbox, _at, ...letter } = message
  return letter
}

function saved(api: Api, draft: Draft): Shown {
  return { id: draft.id, message: stubOf(api, messageOf(api, draft)) }
}

function withMessage({ message, ...given }: Arguments): Arguments {
  return { ...given, ...writingOf(message) }
}

function brief({ id, message }: Shown): Shown {
  const { id: own, threadId } = message as Shown
  return { id, message: { id: own, threadId } }
}

export const draftOperations: Record<string, Operation> = {
  list_drafts: operation({
    description: 'Lists drafts, newest first',
    input: Search.omit({ labelIds: true }),
    http: { at: `GET ${PATH}`, reply: overHttp('drafts', brief) },
    sifts: { q: SIFTS.q },
    handler(api, search) {
      const { walk, filter } = searching(api, search)
      const page = api.page(Drafts, {
        ...walk,
        where: ({ message: { id } }) => [api.find(Messages, id)].some(message => message && filter.test(message)),
      })
      const drafts = page.rows.map(row => ({ id: row.id, message: summaryOf(api.show(Messages, messageOf(api, row))) }))
      return listed('drafts', drafts, page)
    },
  }),
  get_draft: operation({
    description: 'Reads a draft',
    input: Which.extend(FORMAT),
    http: { at: `GET ${PATH}/:id`, input: fullByDefault },
    handler: (api, given) => ({
      id: given.id,
      message: inFormat(api, messageOf(api, opened(api, Drafts, given)), given),
    }),
  }),
  create_draft: operation({
    description: 'Saves an email without sending it',
    input: Writing,
    http: { at: `POST ${PATH}`, input: withMessage },
    handler(api, writing) {
      const { mailbox, letter } = compose(api, writing)
      const { id, threadId } = file(api, mailbox, letter, ['DRAFT'])
      return saved(api, api.create(Drafts, { message: { id, threadId }, _mailbox: mailbox }))
    },
  }),
  update_draft: operation({
    description: 'Replaces the whole of a draft',
    input: Writing.extend(Which.shape),
    http: { at: `PUT ${PATH}/:id`, input: withMessage },
    handler(api, given) {
      const draft = opened(api, Drafts, given)
      const before = messageOf(api, draft)
      const { mailbox, letter } = compose(api, { ...given, userId: draft._mailbox === api.me.id ? 'me' : 'shared' })
      const { id, threadId } = file(api, mailbox, letter, ['DRAFT'])
      const after = api.update(Drafts, draft.id, { message: { id, threadId } })
      discard(api, before)
      return saved(api, after)
    },
  }),
  send_draft: operation({
    description: 'Sends a draft',
    input: Which,
    http: {
      at: `POST ${PATH}/send`,
      input({ message, ...given }) {
        if (Object(message).raw) throw failure('unsupported', 'Update a draft first, and then send it by its id')
        return given
      },
    },
    handler(api, which) {
      const message = messageOf(api, opened(api, Drafts, which))
      const sent = send(api, message._mailbox, letterOf(message))
      discard(api, message)
      return stubOf(api, sent)
    },
  }),
  delete_draft: operation({
    description: 'Deletes a draft for good',
    input: Which,
    http: { at: `DELETE ${PATH}/:id`, status: 204 },
    handler: (api, which) => discard(api, messageOf(api, opened(api, Drafts, which))),
  }),
}
