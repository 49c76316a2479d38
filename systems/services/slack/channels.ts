// Channels and direct conversations, and who is in them.

import * as z from 'zod'
import { type Api, type Operation, operation, type Shown } from '../kit/index.ts'
import { ChannelName, PAGING, paged, reading, writing } from './methods.ts'
import { CHANNEL_TYPES, type Channel, Channels, isMember, Memberships, membershipId, slackError } from './records.ts'
import {
  addChannel,
  channelCalled,
  checkMember,
  checkNotDirect,
  checkUnarchived,
  directWith,
  findChannel,
  heading,
  join,
  liveChannel,
  openToAll,
  self,
  showChannel,
  userCalled,
  usersCalled,
} from './workspace.ts'

const InChannel = z.object({ channel: ChannelName })
const UserList = z.string().max(12_000).describe('User ids or names, with commas between')
const Heading = z.string().max(250)

const Listing = z.object({
  types: z
    .string()
    .max(100)
    .default('public_channel')
    .describe(`With commas between: ${CHANNEL_TYPES.join(', ')}`),
  exclude_archived: z.boolean().optional(),
  ...PAGING,
})

const SIFTS = {
  types: Channels.fields('is_private', 'is_im', 'is_mpim'),
  exclude_archived: Channels.fields('is_archived'),
}

function list(api: Api, { types, exclude_archived, ...paging }: z.output<typeof Listing>, member?: string): Shown {
  const wanted = types.split(',').map(type => type.trim())
  if (!wanted.every(type => CHANNEL_TYPES.includes(type as never)))
    throw slackError('invalid', 'invalid_types', `the types are ${CHANNEL_TYPES.join(', ')}`)
  const range = wanted.every(type => type.endsWith('_channel')) ? { index: 'direct', equals: false } : {}
  const where = ({ id, _type, is_archived }: Channel): boolean =>
    wanted.includes(_type) && !(exclude_archived && is_archived) && (!member || isMember(api.world, id, member))
  const { items, rows, response_metadata } = paged(api, Channels, paging, { ...range, where })
  return { ok: true, channels: rows.map((row, at) => showChannel(api, row, items[at])), response_metadata }
}

function bodyOf(api: Api, channel: Channel): Shown {
  return { ok: true, channel: showChannel(api, channel) }
}

function setting(field: 'topic' | 'purpose', method: string, description: string): Operation {
  return operation({
    description,
    input: InChannel.extend({ [field]: Heading } as Record<typeof field, typeof Heading>),
    http: writing(method),
    handler(api, input) {
      const { id } = liveChannel(api, input.channel)
      return bodyOf(api, api.update(Channels, id, { [field]: heading(api, input[field]) }))
    },
  })
}

export const channelOperations = {
  list_channels: operation({
    description: 'List the public channels. With `types`, also the private and direct ones that you are in',
    input: Listing,
    http: reading('conversations.list'),
    sifts: SIFTS,
    handler: (api, input) => list(api, input),
  }),

  list_user_channels: operation({
    description: 'List the channels that you are in, or that a colleague is in',
    input: Listing.extend({ user: z.string().max(254).optional() }),
    http: reading('users.conversations'),
    sifts: { ...SIFTS, user: Memberships.fields('user') },
    handler: (api, { user, ...input }) => list(api, input, (user ? userCalled(api, user) : self(api))._person),
  }),

  get_channel: operation({
    description: "Get a channel's topic, purpose and number of members",
    input: InChannel,
    http: reading('conversations.info'),
    handler: (api, { channel }) => bodyOf(api, channelCalled(api, channel)),
  }),

  list_members: operation({
    description: "List the user ids of a channel's members",
    input: InChannel.extend(PAGING),
    http: reading('conversations.members'),
    handler(api, { channel, ...paging }) {
      const range = { index: 'channel', equals: channelCalled(api, channel).id }
      const { items, response_metadata } = paged(api, Memberships, paging, range)
      return { ok: true, members: items.flatMap(({ user }) => user ?? []), response_metadata }
    },
  }),

  create_channel: operation({
    description: 'Make a channel, with yourself as its only member',
    input: z.object({
      name: z.string().max(300).describe('Small letters, digits, "-" and "_"'),
      is_private: z.boolean().default(false),
    }),
    http: writing('conversations.create'),
    handler: (api, { name, is_private }) => bodyOf(api, addChannel(api, name, is_private, [self(api)])),
  }),

  open_conversation: operation({
    description: 'Start or resume a direct conversation with up to 8 colleagues, to get a channel id to post in',
    input: z.object({ users: UserList, return_im: z.boolean().optional().describe('Gives more than its id') }),
    http: writing('conversations.open'),
    handler(api, { users, return_im }) {
      const { channel, existed } = directWith(api, usersCalled(api, users))
      const shown = return_im ? showChannel(api, channel) : { id: channel.id }
      return { ok: true, ...(existed && { no_op: true, already_open: true }), channel: shown }
    },
  }),

  join_channel: operation({
    description: 'Join a public channel, so that you can post in it',
    input: InChannel,
    http: writing('conversations.join'),
    handler(api, input) {
      const channel = channelCalled(api, input.channel)
      checkNotDirect(channel)
      checkUnarchived(channel)
      if (join(api, channel, self(api))) return bodyOf(api, channel)
      const warning = 'already_in_channel'
      return { ...bodyOf(api, channel), warning, response_metadata: { warnings: [warning] } }
    },
  }),

  invite_to_channel: operation({
    description: 'Add colleagues to a channel that you are in',
    input: InChannel.extend({ users: UserList }),
    http: writing('conversations.invite'),
    handler(api, input) {
      const channel = liveChannel(api, input.channel)
      checkNotDirect(channel)
      const users = usersCalled(api, input.users)
      if (users.some(({ _person }) => _person === api.me.id))
        throw slackError('invalid', 'cant_invite_self', 'you cannot invite yourself')
      if (users.filter(user => join(api, channel, user)).length === 0)
        throw slackError('conflict', 'already_in_channel', `they are already in #${channel.name}`)
      return bodyOf(api, channel)
    },
  }),

  leave_channel: operation({
    description: 'Leave a channel. To return to a private one you must be invited',
    input: InChannel,
    http: writing('conversations.leave'),
    handler(api, input) {
      const channel = channelCalled(api, input.channel)
      checkNotDirect(channel)
      checkUnarchived(channel)
      if (channel.is_general) throw slackError('conflict', 'cant_leave_general', 'everyone is in #general')
      if (!isMember(api.world, channel.id, api.me.id)) return { ok: true, not_in_channel: true }
      if (
        channel._type === 'private_channel' &&
        Memberships.count(api.world, { index: 'channel', equals: channel.id }) === 1
      )
        throw slackError('conflict', 'last_member', 'the last member of a private channel cannot leave; archive it')
      api.remove(Memberships, membershipId(channel.id, api.me.id))
      return { ok: true }
    },
  }),

  archive_channel: operation({
    description: 'Archive a channel that you are in. It can still be read, but not written in',
    input: InChannel,
    http: writing('conversations.archive'),
    handler(api, input) {
      const channel = channelCalled(api, input.channel)
      checkNotDirect(channel)
      checkMember(api, channel)
      if (channel.is_general) throw slackError('conflict', 'cant_archive_general', '#general cannot be archived')
      if (channel.is_archived) throw slackError('conflict', 'already_archived', `#${channel.name} is archived`)
      api.update(Channels, channel.id, { is_archived: true })
      return { ok: true }
    },
  }),

  unarchive_channel: operation({
    description: 'Bring back an archived channel, and join it',
    input: InChannel,
    http: writing('conversations.unarchive'),
    handler(api, input) {
      const channel = channelCalled(api, input.channel)
      if (!channel.is_archived) throw slackError('conflict', 'not_archived', 'the channel is not archived')
      join(api, api.update(Channels, channel.id, { is_archived: false }), self(api))
      return { ok: true }
    },
  }),

  set_topic: setting('topic', 'conversations.setTopic', "Set a channel's topic: what is going on in it now"),
  set_purpose: setting('purpose', 'conversations.setPurpose', "Set a channel's purpose: what it is for"),

  seed_channel: operation({
    description: 'Make a channel unless it exists, and put people in it',
    backstage: true,
    input: z.object({
      name: z.string().max(300),
      topic: Heading.optional(),
      is_private: z.boolean().default(false),
      members: z.array(z.string().max(254)).max(1000).optional().describe('By default all staff, now and later'),
    }),
    handler(api, { name, topic, is_private, members }) {
      const channel = findChannel(api, name) ?? addChannel(api, name.replace(/^#/, ''), is_private, [])
      checkNotDirect(channel)
      if (members) for (const member of members) join(api, channel, userCalled(api, member))
      else openToAll(api, channel)
      return bodyOf(api, api.update(Channels, channel.id, topic === undefined ? {} : { topic: heading(api, topic) }))
    },
  }),
}
