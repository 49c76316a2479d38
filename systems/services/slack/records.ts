import type { Refusal, WorldView } from 'tickworld'
import {
  codedIds,
  type FailureKind,
  failure,
  type Person,
  publicPart,
  type Records,
  records,
  UPPER,
} from '../kit/index.ts'

export const TEAM = 'T024W0RLD01'
export const CHANNEL_TYPES = ['public_channel', 'private_channel', 'mpim', 'im'] as const
export type ChannelType = (typeof CHANNEL_TYPES)[number]

export interface User {
  readonly id: string
  readonly name: string
  readonly real_name: string
  readonly is_admin: boolean
  /** A guest: someone outside the staff, in whose name the world has written. */
  readonly is_restricted: boolean
  readonly updated: number
  readonly _email: string
  readonly _title: string
  readonly _person: string
}

export interface Heading {
  readonly value: string
  readonly creator: string
  readonly last_set: number
}

export interface Channel {
  readonly id: string
  /** An `im` has none. */
  readonly name?: string
  readonly created: number
  readonly creator: string
  readonly is_archived: boolean
  readonly is_general: boolean
  readonly topic: Heading
  readonly purpose: Heading
  readonly _type: ChannelType
  /** Whether each newcomer to the staff joins it. */
  readonly _everyone: boolean
  /** Of a direct conversation: its users' ids, in order and with commas between. */
  readonly _between: string | null
}

interface Membership {
  readonly id: string
  readonly channel: string
  readonly user: string
  readonly _person: string
}

export interface Reaction {
  readonly name: string
  readonly users: readonly string[]
  readonly count: number
}

export interface Message {
  /** Its `ts`, which no other message in the workspace has. */
  readonly id: string
  readonly channel: string
  readonly user: string
  readonly text: string
  readonly subtype?: 'thread_broadcast' | 'tombstone'
  readonly blocks?: readonly object[]
  readonly attachments?: readonly object[]
  readonly edited?: { readonly user: string; readonly ts: string }
  /** Of a reply. */
  readonly thread_ts?: string
  readonly parent_user_id?: string
  readonly _reactions: readonly Reaction[]
  /** Those who have replied to it. */
  readonly _repliers: readonly string[]
  readonly _pin: { readonly created: number; readonly created_by: string } | null
}

/** `code` is the `error` of Slack's reply. */
export function slackError(kind: FailureKind, code: string, reason: string): Refusal {
  return failure(kind, `${code}: ${reason}`, { code })
}

/** A `ts` as whole microseconds, which a number holds exactly. */
export function microsOf(ts: string): number {
  const [seconds, fraction = ''] = ts.split('.')
  return Number(seconds) * 1_000_000 + Number(fraction.padEnd(6, '0').slice(0, 6))
}

export function isDirect({ _type }: Pick<Channel, '_type'>): boolean {
  return _type === 'im' || _type === 'mpim'
}

export function membershipId(channel: string, person: string): string {
  return `${channel} ${person}`
}

export function isMember(world: WorldView, channel: string, person: string): boolean {
  return Memberships.entityOf(world, membershipId(channel, person)) !== undefined
}

function canRead({ id, _type }: Channel, person: Person, world: WorldView): boolean {
  return person.kind === 'staff' && (_type === 'public_channel' || isMember(world, id, person.id))
}

function inReadableChannel({ channel }: { readonly channel: string }, person: Person, world: WorldView): boolean {
  return canRead(Channels.get(world, channel), person, world)
}

export const Users: Records<User> = records<User>('slack.User', {
  id: codedIds('U0', 9, UPPER),
  indexes: { person: ({ _person }) => _person },
  present(user): object {
    const { name: display_name, real_name, _email: email, _title: title } = user
    const profile = { real_name, display_name, email, title, status_text: '', status_emoji: '', team: TEAM }
    return { ...publicPart(user), team_id: TEAM, deleted: false, is_bot: false, tz: 'UTC', tz_offset: 0, profile }
  },
  visibleTo: (_, { kind }) => kind === 'staff',
  patchy: ['tz'],
  missing: id => slackError('not-found', 'user_not_found', `there is no user ${id}`),
})

export const Channels: Records<Channel> = records<Channel>('slack.Channel', {
  id: codedIds('C0', 9, UPPER),
  indexes: {
    name: ({ name }) => name ?? null,
    direct: isDirect,
    everyone: ({ _everyone }) => _everyone,
    between: ({ _between }) => _between,
  },
  present(channel, world): object {
    const { id, name, created, is_archived, _type } = channel
    if (_type === 'im') return { id, created, is_archived, is_im: true, is_user_deleted: false }
    return {
      ...publicPart(channel),
      name_normalized: name,
      is_channel: true,
      is_group: false,
      is_im: false,
      is_mpim: _type === 'mpim',
      is_private: _type !== 'public_channel',
      is_shared: false,
      context_team_id: TEAM,
      num_members: Memberships.count(world, { index: 'channel', equals: id }),
    }
  },
  visibleTo: canRead,
  patchy: ['topic', 'purpose', 'num_members'],
  missing: id => slackError('not-found', 'channel_not_found', `there is no channel ${id}`),
})

export const Memberships: Records<Membership> = records<Membership>('slack.Membership', {
  indexes: { channel: ({ channel }) => channel },
  visibleTo: inReadableChannel,
})

function threadOf({ id, _repliers }: Message, world: WorldView): object {
  const replies = { index: 'replies', equals: id }
  return {
    thread_ts: id,
    reply_count: Messages.count(world, replies),
    reply_users: _repliers.slice(0, 5),
    reply_users_count: _repliers.length,
    latest_reply: Messages.list(world, { ...replies, reverse: true, limit: 1 })[0]?.id,
  }
}

export const Messages: Records<Message> = records<Message>('slack.Message', {
  indexes: {
    history: ({ id, channel, thread_ts, subtype }) => [channel, !thread_ts || subtype !== undefined, microsOf(id)],
    thread: ({ id, thread_ts = id }) => [thread_ts, microsOf(id)],
    replies: ({ id, thread_ts = null }) => [thread_ts, microsOf(id)],
    pinned: ({ channel, _pin }) => _pin && channel,
  },
  present(message, world): object {
    const { id: ts, ...rest } = publicPart(message)
    const { _reactions, _repliers, _pin, channel } = message
    return {
      type: 'message',
      ts,
      ...rest,
      team: TEAM,
      ...(_repliers.length > 0 && threadOf(message, world)),
      ...(_reactions.length > 0 && { reactions: _reactions }),
      ...(_pin && { pinned_to: [channel] }),
    }
  },
  visibleTo: inReadableChannel,
  patchy: ['reactions', 'reply_users'],
  missing: ts => slackError('not-found', 'message_not_found', `this channel has no message ${ts}`),
})
