// Who is in the workspace and in its channels, and how an argument finds them.

import { type Api, codedIds, HOUSE, People, type Person, personCalled, type Shown, UPPER } from '../kit/index.ts'
import {
  type Channel,
  Channels,
  type ChannelType,
  type Heading,
  isDirect,
  isMember,
  Memberships,
  membershipId,
  slackError,
  type User,
  Users,
} from './records.ts'

const LONGEST_NAME = 80
const MOST_IN_DIRECT = 9
const NO_HEADING: Heading = { value: '', creator: '', last_set: 0 }
const directIds = codedIds('D0', 9, UPPER)

function addUser(api: Api, { id, handle, name, email, title, kind }: Person): User {
  const standing = { is_admin: id === HOUSE, is_restricted: kind !== 'staff' }
  const own = { _email: email, _title: title, _person: id }
  return api.create(Users, { name: handle, real_name: name, ...standing, updated: api.now, ...own })
}

/** The caller. Where the world acts for someone outside the staff, they become a guest. */
export function self(api: Api): User {
  const { me } = api
  if (me.kind !== 'staff' && !api.isWorld) throw slackError('forbidden', 'access_denied', 'only the staff use Slack')
  return Users.first(api.world, 'person', me.id) ?? addUser(api, me)
}

/** By id, or by anything that names the person. */
export function findUser(api: Api, called: string): User | undefined {
  const person = Users.find(api.world, called)?._person ?? personCalled(api.world, called.replace(/^@/, ''))?.id
  return api.find(Users, person && Users.first(api.world, 'person', person)?.id)
}

export function userCalled(api: Api, called: string): User {
  const user = findUser(api, called)
  if (user) return user
  throw Users.missing(called)
}

/** From a list with commas between, each once. */
export function usersCalled(api: Api, list: string): User[] {
  const names = list.split(',').flatMap(name => name.trim() || [])
  if (names.length === 0) throw slackError('invalid', 'no_user', 'name at least one user')
  return [...new Map(names.map(name => userCalled(api, name)).map(user => [user.id, user])).values()]
}

export function findChannel(api: Api, called: string): Channel | undefined {
  const { world } = api
  const channel = Channels.find(world, called) ?? Channels.first(world, 'name', called.replace(/^#/, '').toLowerCase())
  return api.find(Channels, channel?.id)
}

export function channelCalled(api: Api, called: string): Channel {
  const channel = findChannel(api, called)
  if (channel) return channel
  throw Channels.missing(called)
}

export function checkUnarchived({ is_archived, name }: Channel): void {
  if (is_archived) throw slackError('conflict', 'is_archived', `#${name} is archived`)
}

/** The world need not join a channel to act in it. */
export function checkMember(api: Api, { id, name }: Channel): void {
  if (api.isWorld || isMember(api.world, id, api.me.id)) return
  throw slackError('conflict', 'not_in_channel', `you are not in #${name}; join it first`)
}

/** One that the caller can write in. */
export function liveChannel(api: Api, called: string): Channel {
  const channel = channelCalled(api, called)
  checkUnarchived(channel)
  checkMember(api, channel)
  return channel
}

export function showChannel(api: Api, channel: Channel, shown = api.show(Channels, channel)): Shown {
  if (channel._type !== 'im') return { ...shown, is_member: isMember(api.world, channel.id, api.me.id) }
  const [first, second = first] = (channel._between as string).split(',')
  return { ...shown, user: first === self(api).id ? second : first }
}

/** False if they were a member already. */
export function join(api: Api, { id: channel }: Channel, { id: user, _person }: User): boolean {
  if (isMember(api.world, channel, _person)) return false
  api.create(Memberships, { id: membershipId(channel, _person), channel, user, _person })
  return true
}

export function heading(api: Api, value: string): Heading {
  return { value, creator: self(api).id, last_set: api.now }
}

function addConversation(api: Api, _type: ChannelType, members: readonly User[], own: Partial<Channel>): Channel {
  const creator = self(api).id
  const channel = api.create(Channels, (id, serial) => ({
    id: _type === 'im' ? directIds(serial) : id,
    created: api.now,
    creator,
    is_archived: false,
    is_general: false,
    topic: NO_HEADING,
    purpose: NO_HEADING,
    _type,
    _everyone: false,
    _between: null,
    ...own,
  }))
  for (const member of members) join(api, channel, member)
  return channel
}

export function addChannel(api: Api, name: string, isPrivate: boolean, members: readonly User[]): Channel {
  const refuse = (code: string, reason: string): never => {
    throw slackError('invalid', code, reason)
  }
  if (name === '') refuse('invalid_name_required', 'a channel needs a name')
  if (name.length > LONGEST_NAME) refuse('invalid_name_maxlength', `a name has at most ${LONGEST_NAME} characters`)
  if (/[^\p{Ll}\p{Lo}\d_-]/u.test(name)) refuse('invalid_name_specials', 'use small letters, digits, "-" and "_"')
  if (!/[^_-]/.test(name)) refuse('invalid_name_punctuation', 'a name needs a letter or a digit')
  if (Channels.first(api.world, 'name', name)) throw slackError('conflict', 'name_taken', `#${name} already exists`)
  return addConversation(api, isPrivate ? 'private_channel' : 'public_channel', members, { name })
}

/** All the staff join it, and so will those who come later. */
export function openToAll(api: Api, channel: Channel): Channel {
  for (const { id } of People.list(api.world, { index: 'kind', equals: 'staff' }))
    join(api, channel, Users.first(api.world, 'person', id) as User)
  return api.update(Channels, channel.id, { _everyone: true })
}

/** The one conversation between the caller and these others. */
export function directWith(api: Api, others: readonly User[]): { channel: Channel; existed: boolean } {
  const me = self(api)
  const members = [me, ...others.filter(({ id }) => id !== me.id)]
  if (members.length > MOST_IN_DIRECT)
    throw slackError('invalid', 'too_many_users', `a direct conversation holds at most ${MOST_IN_DIRECT} people`)
  const _between = String(members.map(({ id }) => id).sort())
  const channel = Channels.first(api.world, 'between', _between)
  if (channel) return { channel, existed: true }
  if (members.length <= 2) return { channel: addConversation(api, 'im', members, { _between }), existed: false }
  const name = `mpdm-${members.map(({ name }) => name).join('--')}-1`
  return { channel: addConversation(api, 'mpim', members, { name, _between }), existed: false }
}

export function checkNotDirect(channel: Channel): void {
  if (!isDirect(channel)) return
  throw slackError('invalid', 'method_not_supported_for_channel_type', 'a direct conversation does not allow this')
}

/** The organisation is the first to be enrolled, and it makes #general. */
export function enrol(api: Api, person: Person): void {
  if (person.kind !== 'staff') return
  const user = addUser(api, person)
  if (person.id === HOUSE) {
    const purpose = heading(api, 'News and questions for everyone')
    addConversation(api, 'public_channel', [], { name: 'general', is_general: true, purpose, _everyone: true })
  }
  for (const channel of Channels.list(api.world, { index: 'everyone', equals: true })) join(api, channel, user)
}
