import { type Api, type Operation, operation, type Shown } from '../kit/index.ts'
import { FORMAT, inFormat, stubOf } from './formats.ts'
import { RELABEL, type Relabel, relabel } from './labels.ts'
import { fullByDefault, listed, overHttp, Search, SIFTS, searching } from './listing.ts'
import { discard, opened, USER, Which } from './mailboxes.ts'
import { type Message, Messages, messagesOf, Threads } from './records.ts'

const PATH = `${USER}/threads`

function seenIn(api: Api, thread: string): Message[] {
  return messagesOf(api.world, thread).filter(message => api.sees(Messages, message))
}

function relabelAll(api: Api, which: Which, changes: Relabel): Shown {
  const { id } = opened(api, Threads, which)
  return { id, messages: seenIn(api, id).map(message => stubOf(api, relabel(api, message, changes))) }
}

export const threadOperations: Record<string, Operation> = {
  list_threads: operation({
    description: 'Lists the conversations in which some message matches, the latest first',
    input: Search,
    http: { at: `GET ${PATH}`, reply: overHttp('threads') },
    sifts: SIFTS,
    handler(api, search) {
      const { walk, filter } = searching(api, search)
      const page = api.page(Threads, { ...walk, where: ({ id }) => seenIn(api, id).some(filter.test) })
      return listed('threads', page.items, page)
    },
  }),
  get_thread: operation({
    description: 'Reads all the messages of a conversation, oldest first',
    input: Which.extend(FORMAT),
    http: { at: `GET ${PATH}/:id`, input: fullByDefault },
    handler(api, given) {
      const thread = opened(api, Threads, given)
      return { ...api.show(Threads, thread), messages: seenIn(api, thread.id).map(one => inFormat(api, one, given)) }
    },
  }),
  modify_thread: operation({
    description: 'Changes the labels of every message in a conversation',
    input: Which.extend(RELABEL),
    http: `POST ${PATH}/:id/modify`,
    handler: (api, given) => relabelAll(api, given, given),
  }),
  trash_thread: operation({
    description: 'Moves a conversation to the trash',
    input: Which,
    http: `POST ${PATH}/:id/trash`,
    handler: (api, which) => relabelAll(api, which, { addLabelIds: ['TRASH'] }),
  }),
  untrash_thread: operation({
    description: 'Takes a conversation out of the trash',
    input: Which,
    http: `POST ${PATH}/:id/untrash`,
    handler: (api, which) => relabelAll(api, which, { removeLabelIds: ['TRASH'] }),
  }),
  delete_thread: operation({
    description: 'Deletes a conversation for good',
    input: Which,
    http: { at: `DELETE ${PATH}/:id`, status: 204 },
    handler(api, which) {
      for (const message of seenIn(api, opened(api, Threads, which).id)) discard(api, message)
    },
  }),
}
