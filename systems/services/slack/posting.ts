// Writing a message, and telling the world whom it calls on.

import { type Api, Signals } from '../kit/index.ts'
import { type Channel, isDirect, Memberships, type Message, Messages, slackError, Users } from './records.ts'
import { findUser, self } from './workspace.ts'

/** Slack's own `<@U…>` and `<!here>`, and the plain `@name` that people type. An email address is none. */
const MENTION = /<!(channel|here|everyone)\b|(?<![\w.])@([\w-]{1,40})/g
const EVERYONE = ['channel', 'here', 'everyone']

type Content = Partial<Pick<Message, 'text' | 'blocks' | 'attachments'>>

export function checkContent({ text = '', blocks = [], attachments = [] }: Content): void {
  if (text.trim() === '' && blocks.length + attachments.length === 0)
    throw slackError('invalid', 'no_text', 'a message needs text')
}

export function messageIn(api: Api, { id }: Channel, ts: string): Message {
  const message = api.get(Messages, ts)
  if (message.channel !== id) throw Messages.missing(ts)
  return message
}

/** The message that starts the thread which `ts` is in. */
export function rootOf(api: Api, { id }: Channel, ts: string): Message {
  const message = api.find(Messages, ts)
  if (message?.channel !== id) throw slackError('not-found', 'thread_not_found', `this channel has no message ${ts}`)
  return message.thread_ts ? Messages.get(api.world, message.thread_ts) : message
}

function announce(api: Api, channel: Channel, { id: ts, text, thread_ts: thread }: Message, root?: Message): void {
  const { world } = api
  const by = api.me.id
  const names = new Set(Array.from(text.matchAll(MENTION), ([, all, name]) => all ?? name))
  const toAll = isDirect(channel) || EVERYONE.some(word => names.has(word))
  // A mention reaches someone even if the writer's role does not see them.
  const backstage = api.as(api.me)
  const named = [...names].map(name => findUser(backstage, name))
  const inThread = root ? [root.user, ...root._repliers].map(id => Users.find(world, id)) : []
  const called = new Set([...named, ...inThread].map(user => user?._person))
  const memberships = Memberships.list(world, { index: 'channel', equals: channel.id })
  const members = memberships.map(({ _person }) => _person).filter(person => person !== by)
  const mentioned = members.filter(person => toAll || called.has(person))
  const name = isDirect(channel) ? undefined : channel.name
  api.announce(Signals.posted, {
    by,
    service: 'slack',
    channel: channel.id,
    name,
    ts,
    thread,
    text,
    members,
    mentioned,
  })
}

export function post(
  api: Api,
  channel: Channel,
  { thread_ts, reply_broadcast, ...content }: Content & { thread_ts?: string; reply_broadcast?: boolean },
): Message {
  checkContent(content)
  const user = self(api).id
  const root = thread_ts === undefined ? undefined : rootOf(api, channel, thread_ts)
  const message = api.create(Messages, (_, serial) => ({
    id: `${api.now}.${String(serial % 1_000_000).padStart(6, '0')}`,
    channel: channel.id,
    user,
    ...content,
    text: content.text ?? '',
    ...(root && { thread_ts: root.id, parent_user_id: root.user }),
    ...(root && reply_broadcast && { subtype: 'thread_broadcast' as const }),
    _reactions: [],
    _repliers: [],
    _pin: null,
  }))
  if (root) api.update(Messages, root.id, { _repliers: [...new Set([...root._repliers, user])] })
  announce(api, channel, message, root)
  return message
}

/** A message that has replies leaves a tombstone, until the last of them goes. */
export function erase(api: Api, { id, thread_ts, _repliers }: Message): void {
  if (_repliers.length > 0) {
    const blank = { blocks: [], attachments: [], _reactions: [], _pin: null }
    api.update(Messages, id, { subtype: 'tombstone', user: 'USLACKBOT', text: 'This message was deleted.', ...blank })
    return
  }
  api.remove(Messages, id)
  if (thread_ts === undefined) return
  const replies = Messages.list(api.world, { index: 'replies', equals: thread_ts })
  const root = api.update(Messages, thread_ts, { _repliers: [...new Set(replies.map(({ user }) => user))] })
  if (root.subtype === 'tombstone' && replies.length === 0) api.remove(Messages, root.id)
}
