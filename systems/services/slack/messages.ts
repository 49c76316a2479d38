// Posting, editing and reading messages.

import * as z from 'zod'
import { type Api, operation, type PageQuery, type Shown } from '../kit/index.ts'
import { ChannelName, PAGING, paged, reading, Ts, writing } from './methods.ts'
import { checkContent, erase, messageIn, post, rootOf } from './posting.ts'
import { type Channel, type Message, Messages, microsOf, slackError } from './records.ts'
import {
  addChannel,
  channelCalled,
  checkUnarchived,
  directWith,
  findChannel,
  findUser,
  join,
  liveChannel,
  openToAll,
  self,
} from './workspace.ts'

const LONGEST_TEXT = 40_000

const Text = z.string().max(LONGEST_TEXT)
const Layout = z
  .array(z.record(z.string(), z.unknown()))
  .max(50)
  .refine(parts => JSON.stringify(parts).length <= LONGEST_TEXT, `expected at most ${LONGEST_TEXT} characters of JSON`)
  .optional()

const CONTENT = {
  text: Text.optional().describe('@name or <@USER_ID> calls on a colleague, and @channel on all its members'),
  blocks: Layout,
  attachments: Layout,
}

const Bound = z.union([Ts, z.number().min(0).max(9e9)]).optional()
const Span = z.object({
  channel: ChannelName,
  oldest: Bound.describe('Only messages after this `ts`'),
  latest: Bound.describe('Only messages before this `ts`'),
  inclusive: z.boolean().optional().describe('Also those at `oldest` and `latest`'),
  ...PAGING,
})

function within(api: Api, span: z.output<typeof Span>, range: Omit<PageQuery<Message>, 'limit'>): Shown {
  const edge = (bound: string | number | undefined, inwards: number): number | undefined => {
    const micros = microsOf(typeof bound === 'number' ? bound.toFixed(6) : (bound ?? '0'))
    return micros === 0 ? undefined : micros + (span.inclusive ? 0 : inwards)
  }
  const selection = { ...range, from: edge(span.oldest, 1), to: edge(span.latest, -1) }
  const { items, has_more, response_metadata } = paged(api, Messages, span, selection)
  return { ok: true, messages: items, has_more, response_metadata }
}

/** Posting to a user is posting in one's direct conversation with them. */
function destination(api: Api, called: string): Channel {
  const user = findChannel(api, called) ? undefined : findUser(api, called)
  return user ? directWith(api, [user]).channel : liveChannel(api, called)
}

function ownMessage(api: Api, called: string, ts: string, code: string): Message {
  const channel = channelCalled(api, called)
  checkUnarchived(channel)
  const message = messageIn(api, channel, ts)
  if (message.user === self(api).id || api.isWorld) return message
  throw slackError('conflict', code, 'only its writer can change a message')
}

function bodyOf(api: Api, message: Message): Shown {
  return { ok: true, channel: message.channel, ts: message.id, message: api.show(Messages, message) }
}

export const messageOperations = {
  post_message: operation({
    description: 'Post in a channel that you are in, reply in a thread, or write directly to a colleague',
    input: z.object({
      channel: ChannelName.describe("A channel's id or name, or a colleague's user id or @name"),
      ...CONTENT,
      thread_ts: Ts.optional().describe('The `ts` of the message to reply to'),
      reply_broadcast: z.boolean().optional().describe('Shows the reply in the channel too'),
    }),
    http: writing('chat.postMessage'),
    handler: (api, { channel, ...draft }) => bodyOf(api, post(api, destination(api, channel), draft)),
  }),

  get_history: operation({
    description: "Read a channel's messages, the newest first. Replies in threads need slack_get_replies",
    input: Span,
    http: reading('conversations.history'),
    handler: (api, span) =>
      within(api, span, { index: 'history', equals: [channelCalled(api, span.channel).id, true], reverse: true }),
  }),

  get_replies: operation({
    description: 'Read a thread: its first message, and then the replies in order',
    input: Span.extend({ ts: Ts.describe('Of any message in the thread') }),
    http: reading('conversations.replies'),
    handler: (api, span) =>
      within(api, span, { index: 'thread', equals: rootOf(api, channelCalled(api, span.channel), span.ts).id }),
  }),

  update_message: operation({
    description: 'Edit a message of your own. Nobody is told',
    input: z.object({ channel: ChannelName, ts: Ts, ...CONTENT }),
    http: writing('chat.update'),
    handler(api, { channel, ts, ...content }) {
      const { id, blocks } = ownMessage(api, channel, ts, 'cant_update_message')
      checkContent(content)
      const edited = { user: self(api).id, ts: `${api.now}.000000` }
      // New text with no blocks takes the place of the old blocks.
      const kept = blocks && content.text !== undefined ? [] : undefined
      const message = api.update(Messages, id, { ...content, blocks: content.blocks ?? kept, edited })
      const body = bodyOf(api, message)
      return { ...body, text: (body.message as Shown).text }
    },
  }),

  delete_message: operation({
    description: 'Delete a message of your own',
    input: z.object({ channel: ChannelName, ts: Ts }),
    http: writing('chat.delete'),
    handler(api, { channel, ts }) {
      const message = ownMessage(api, channel, ts, 'cant_delete_message')
      erase(api, message)
      return { ok: true, channel: message.channel, ts }
    },
  }),

  seed_message: operation({
    description: 'Post in a channel, joining it first. One that does not exist is made, with all the staff in it',
    backstage: true,
    input: z.object({ channel: ChannelName, text: Text, thread_ts: Ts.optional() }),
    handler(api, { channel: name, ...draft }) {
      const channel = findChannel(api, name) ?? openToAll(api, addChannel(api, name.replace(/^#/, ''), false, []))
      checkUnarchived(channel)
      if (channel._between === null) join(api, channel, self(api))
      return bodyOf(api, post(api, channel, draft))
    },
  }),
}
