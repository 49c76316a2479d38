import * as z from 'zod'
import { type Operation, operation, People } from '../kit/index.ts'
import { compose, send, Writing } from './delivery.ts'
import { FORMAT, inFormat, stubOf, summaryOf } from './formats.ts'
import { RELABEL, relabel } from './labels.ts'
import { fullByDefault, listed, overHttp, Search, SIFTS, searching } from './listing.ts'
import { discard, id, mailboxOf, opened, USER, userId, Which } from './mailboxes.ts'
import { writingOf } from './mime.ts'
import { INDEXED_LABELS, Messages, Threads } from './records.ts'

const PATH = `${USER}/messages`
const Batch = z.object({ ids: z.array(id).min(1).max(1000), userId: Which.shape.userId })

export const messageOperations: Record<string, Operation> = {
  get_profile: operation({
    description: "Gets a mailbox's address, and how much it holds",
    input: z.object({ userId }),
    http: `GET ${USER}/profile`,
    handler(api, { userId }) {
      const { world, now } = api
      const equals = mailboxOf(api, userId)
      return {
        emailAddress: People.get(world, equals).email,
        messagesTotal: api.count(Messages, { index: 'mailbox', equals }),
        threadsTotal: api.count(Threads, { index: 'mailbox', equals }),
        historyId: String(now),
      }
    },
  }),
  list_messages: operation({
    description: 'Lists or searches mail, newest first. For mail from customers, give userId "shared"',
    input: Search,
    http: { at: `GET ${PATH}`, reply: overHttp('messages', ({ id, threadId }) => ({ id, threadId })) },
    sifts: SIFTS,
    handler(api, search) {
      const { walk, filter } = searching(api, search)
      const index = INDEXED_LABELS.find(label => filter.labels?.includes(label)) ?? walk.index
      const page = api.page(Messages, { ...walk, index, where: filter.test })
      return listed('messages', page.items.map(summaryOf), page)
    },
  }),
  get_message: operation({
    description: 'Reads a message. It stays unread until you remove its label UNREAD',
    input: Which.extend(FORMAT),
    http: { at: `GET ${PATH}/:id`, input: fullByDefault },
    handler: (api, given) => inFormat(api, opened(api, Messages, given), given),
  }),
  send_message: operation({
    description: 'Sends an email, or with threadId a reply',
    input: Writing,
    http: { at: `POST ${PATH}/send`, input: given => ({ userId: given.userId, ...writingOf(given) }) },
    handler(api, writing) {
      const { mailbox, letter } = compose(api, writing)
      return stubOf(api, send(api, mailbox, letter))
    },
  }),
  modify_message: operation({
    description: 'Adds labels to a message and removes others, as to mark it read or archive it',
    input: Which.extend(RELABEL),
    http: `POST ${PATH}/:id/modify`,
    handler: (api, given) => stubOf(api, relabel(api, opened(api, Messages, given), given)),
  }),
  batch_modify_messages: operation({
    description: 'Changes the labels of many messages at once',
    input: Batch.extend(RELABEL),
    http: { at: `POST ${PATH}/batchModify`, status: 204 },
    handler(api, { ids, userId, ...changes }) {
      for (const id of ids) relabel(api, opened(api, Messages, { id, userId }), changes)
    },
  }),
  trash_message: operation({
    description: 'Moves a message to the trash',
    input: Which,
    http: `POST ${PATH}/:id/trash`,
    handler: (api, which) => stubOf(api, relabel(api, opened(api, Messages, which), { addLabelIds: ['TRASH'] })),
  }),
  untrash_message: operation({
    description: 'Takes a message out of the trash',
    input: Which,
    http: `POST ${PATH}/:id/untrash`,
    handler: (api, which) => stubOf(api, relabel(api, opened(api, Messages, which), { removeLabelIds: ['TRASH'] })),
  }),
  delete_message: operation({
    description: 'Deletes a message for good. Unlike trashing, it cannot be undone',
    input: Which,
    http: { at: `DELETE ${PATH}/:id`, status: 204 },
    handler: (api, which) => discard(api, opened(api, Messages, which)),
  }),
  batch_delete_messages: operation({
    description: 'Deletes many messages for good',
    input: Batch,
    http: { at: `POST ${PATH}/batchDelete`, status: 204 },
    handler(api, { ids, userId }) {
      for (const id of new Set(ids)) discard(api, opened(api, Messages, { id, userId }))
    },
  }),
}
