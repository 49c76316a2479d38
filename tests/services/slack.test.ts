import { slack } from 'tickworld/services'
import { describe, expect, it } from 'vitest'
import { People } from '../../systems/services/kit/people.ts'
import { Signals } from '../../systems/services/kit/signals.ts'
import type { Result } from './probes/probe.ts'
import { office, type Setting } from './support.ts'

async function workspace(setting: Partial<Setting> = {}) {
  const staff = { ann: 'agent', bob: 'agent', cy: 'agent', cleo: 'agent' }
  const people = [{ name: 'Cleo Marsh', actor: 'cleo' }]
  const made = await office({ packs: [slack], history: false, people, staff, ...setting })
  const { act, call, world, sim } = made
  let heard: Result
  sim.onTick(() => {
    for (const { data } of world.events(Signals.posted)) heard = data
  })
  const actors = (ids: string[]) => ids.flatMap(id => People.get(world, id).actor ?? [])
  return {
    ...made,
    post: (channel: string, text: string, who = 'ann', more = {}): string =>
      call('slack_post_message', { channel, text, ...more }, who).ts,
    /** Slack's code for a call that fails. */
    error: (action: string, input: object, who = 'ann') => (act(`slack_${action}`, input, who).details as Result)?.code,
    history: (channel: string, more = {}, who = 'ann'): Result[] =>
      call('slack_get_history', { channel, ...more }, who).messages,
    reached: () => ({ members: actors(heard.members), mentioned: actors(heard.mentioned) }),
  }
}

const texts = (messages: Result[]) => messages.map(({ text }) => text)

describe('channels', () => {
  it('lets anyone on the staff read a public channel, and only its members write in it', async () => {
    const { call, post, error, history } = await workspace()
    const channel = 'launch'
    call('slack_create_channel', { name: channel })
    post('#launch', 'Monday it is.')
    expect(texts(history(channel, {}, 'bob'))).toEqual(['Monday it is.'])
    expect(error('post_message', { channel, text: 'Hm' }, 'bob')).toBe('not_in_channel')
    expect(call('slack_join_channel', { channel }, 'bob').channel).toMatchObject({ is_member: true, num_members: 2 })
    call('slack_archive_channel', { channel }, 'bob')
    expect(error('post_message', { channel, text: 'Hm' })).toBe('is_archived')
    expect(call('slack_list_channels', { exclude_archived: true }).channels).toMatchObject([{ name: 'general' }])
    call('slack_unarchive_channel', { channel }, 'cy')
    post(channel, 'Back.', 'cy')
    call('slack_leave_channel', { channel }, 'cy')
    expect(call('slack_list_user_channels', { user: 'cy' }).channels).toHaveLength(1)
    expect(error('get_history', { channel }, 'cleo')).toBe('channel_not_found')
    expect(call('slack_list_users', {}, 'cleo').members).toEqual([])
  })

  it('gives no sign of a private channel or a direct message to those outside it', async () => {
    const { call, post, error } = await workspace()
    const channel = call('slack_create_channel', { name: 'pay', is_private: true }).channel.id
    const ts = post(channel, 'secret plans')
    post('@cy', 'secret doubts')
    const sight = () => [
      call('slack_list_channels', { types: 'private_channel,im' }, 'bob').channels.length,
      call('slack_list_user_channels', { types: 'private_channel,im', user: 'ann' }, 'bob').channels.length,
      call('slack_search_messages', { query: 'secret' }, 'bob').messages.total,
    ]
    expect(sight()).toEqual([0, 0, 0])
    for (const action of ['get_channel', 'get_history', 'join_channel', 'list_members', 'list_pins'])
      expect(error(action, { channel }, 'bob')).toBe('channel_not_found')
    expect(error('get_replies', { channel: 'general', ts }, 'bob')).toBe('thread_not_found')
    expect(error('leave_channel', { channel })).toBe('last_member')
    call('slack_invite_to_channel', { channel, users: 'bob' })
    expect(sight()).toEqual([1, 1, 1])
  })

  it('keeps one direct conversation for each set of people', async () => {
    const { call, error } = await workspace()
    const open = (users: string, who: string) =>
      call('slack_open_conversation', { users, return_im: true }, who).channel
    const [mine, theirs, group] = [open('bob', 'ann'), open('ann', 'bob'), open('bob, cy', 'ann')]
    expect(theirs).toMatchObject({ id: mine.id, is_im: true, user: call('slack_auth_test').user_id })
    expect(mine.id).toMatch(/^D/)
    expect(open('ann,bob,cy', 'cy')).toMatchObject({ id: group.id, is_mpim: true, num_members: 3 })
    expect(error('invite_to_channel', { channel: mine.id, users: 'cy' })).toBe('method_not_supported_for_channel_type')
  })

  it('refuses with the codes that Slack has', async () => {
    const { error } = await workspace()
    const channel = 'general'
    const cases = {
      name_taken: error('create_channel', { name: channel }),
      invalid_name_specials: error('create_channel', { name: 'Big News' }),
      invalid_name_maxlength: error('create_channel', { name: 'a'.repeat(81) }),
      cant_archive_general: error('archive_channel', { channel }),
      cant_leave_general: error('leave_channel', { channel }),
      cant_invite_self: error('invite_to_channel', { channel, users: 'ann' }),
      already_in_channel: error('invite_to_channel', { channel, users: 'bob' }),
      user_not_found: error('invite_to_channel', { channel, users: 'cleo' }),
      no_text: error('post_message', { channel, text: ' ' }),
      invalid_types: error('list_channels', { types: 'all' }),
      invalid_cursor: error('list_users', { cursor: 'x' }),
    }
    expect(Object.values(cases)).toEqual(Object.keys(cases))
  })

  it('puts those who come later in #general, and in the seeded channels that are for everyone', async () => {
    const seed = [
      { do: 'slack_seed_message', as: 'cleo', input: { channel: '#queue', text: 'Hello' } },
      { do: 'slack_seed_channel', input: { name: 'leads', members: ['ann'] } },
    ]
    const { call, send, history } = await workspace({ seed })
    send({ type: 'join', name: 'dot', role: 'agent' })
    expect(call('slack_list_user_channels', {}, 'dot').channels).toMatchObject([{ name: 'general' }, { name: 'queue' }])
    expect(call('slack_get_user', { user: history('queue')[0].user }).user).toMatchObject({ is_restricted: true })
  })
})

describe('messages', () => {
  it('announces who can read a message, and whom it calls on', async () => {
    const { call, post, reached } = await workspace()
    const called = (...message: Parameters<typeof post>) => post(...message) && reached().mentioned
    const ts = post('general', 'Write to help@bob or a.b@cy')
    expect(reached()).toEqual({ members: ['bob', 'cy'], mentioned: [] })
    expect(called('general', `<@${call('slack_auth_test', {}, 'cy').user_id}> look`)).toEqual(['cy'])
    expect(called('general', 'Thanks, @Bob. And @ann.')).toEqual(['bob'])
    expect(called('general', '<!here>')).toEqual(['bob', 'cy'])
    expect(called('general', 'Why?', 'bob', { thread_ts: ts })).toEqual(['ann'])
    expect(called('general', 'Because.', 'cy', { thread_ts: ts })).toEqual(['ann', 'bob'])
    post('@bob', 'Do not tell @cy')
    expect(reached()).toEqual({ members: ['bob'], mentioned: ['bob'] })
  })

  it('orders the messages of one second, and cuts history at a ts', async () => {
    const seed = ['a', 'b', 'c', 'd'].map(text => ({ do: 'slack_post_message', input: { channel: 'general', text } }))
    const { history } = await workspace({ seed })
    const [latest, , , oldest] = history('general').map(({ ts }) => ts)
    expect([oldest, latest]).toEqual(['1709542800.000001', '1709542800.000004'])
    expect(texts(history('general', { oldest, latest }))).toEqual(['c', 'b'])
    expect(texts(history('general', { oldest, latest, inclusive: true }))).toEqual(['d', 'c', 'b', 'a'])
    expect(history('general', { oldest: latest, latest: oldest })).toEqual([])
    expect(history('general', { oldest: 1_709_542_801 })).toEqual([])
  })

  it('keeps replies out of history, and a deleted parent as a tombstone while it has any', async () => {
    const { call, post, error, history } = await workspace()
    const channel = 'general'
    const ts = post(channel, 'Lunch?')
    const first = post(channel, 'Yes', 'bob', { thread_ts: ts })
    const second = post(channel, 'All come', 'cy', { thread_ts: first, reply_broadcast: true })
    expect(history(channel)).toMatchObject([{ thread_ts: ts }, { ts, reply_count: 2, latest_reply: second }])
    expect(texts(call('slack_get_replies', { channel, ts: first }).messages)).toEqual(['Lunch?', 'Yes', 'All come'])
    expect(error('update_message', { channel, ts, text: 'No' }, 'bob')).toBe('cant_update_message')
    expect(error('delete_message', { channel, ts }, 'bob')).toBe('cant_delete_message')
    call('slack_delete_message', { channel, ts: second }, 'cy')
    call('slack_delete_message', { channel, ts })
    expect(history(channel)).toMatchObject([{ subtype: 'tombstone', reply_count: 1, reply_users_count: 1 }])
    call('slack_delete_message', { channel, ts: first }, 'bob')
    expect(history(channel)).toEqual([])
  })

  it('counts reactions by person, and pins a message once', async () => {
    const { call, post, error, history } = await workspace()
    const target = { channel: 'general', timestamp: post('general', 'Shipped') }
    const eyes = { ...target, name: 'eyes' }
    for (const who of ['ann', 'bob']) call('slack_add_reaction', eyes, who)
    expect([error('add_reaction', eyes), error('remove_reaction', eyes, 'cy')]).toEqual([
      'already_reacted',
      'no_reaction',
    ])
    call('slack_remove_reaction', eyes)
    expect(history('general')[0].reactions).toMatchObject([{ name: 'eyes', count: 1 }])
    call('slack_add_pin', target)
    expect(error('add_pin', target, 'bob')).toBe('already_pinned')
    call('slack_remove_pin', target, 'bob')
    expect(call('slack_list_pins', { channel: 'general' }).items).toEqual([])
  })
})

it('lists and finds pins only for a role that sees what is pinned', async () => {
  const fields = ['ts', 'text', 'user', 'channel', 'thread_ts', 'reactions']
  const seeing = (fields: string[]) => ({ sees: { 'slack.Message': { fields } } })
  const { act, call, post, history } = await workspace({
    people: [],
    staff: { ann: 'agent', bob: 'clerk' },
    law: { roles: { agent: seeing([...fields, 'pinned_to']), clerk: seeing(fields) } },
  })
  const channel = 'general'
  call('slack_add_pin', { channel, timestamp: post(channel, 'Shipped') })
  expect(call('slack_list_pins', { channel }).items).toMatchObject([{ message: { text: 'Shipped' } }])
  expect(call('slack_search_messages', { query: 'has:pin' }).messages.total).toBe(1)
  const refusal = { rule: 'forbidden', reason: expect.stringContaining('the pinned_to of slack.Message') }
  expect(act('slack_list_pins', { channel }, 'bob')).toMatchObject(refusal)
  expect(act('slack_search_messages', { query: 'has:pin' }, 'bob')).toMatchObject(refusal)
  expect(texts(history(channel, {}, 'bob'))).toEqual(['Shipped'])
})

describe('search', async () => {
  const { act, call, post } = await workspace({
    seed: [{ do: 'slack_seed_message', as: 'bob', ago: '2d', input: { channel: 'ops', text: 'disk full' } }],
  })
  const timestamp = post('general', 'full refunds: https://acme.example')
  post('general', 'refund the disk', 'bob', { thread_ts: timestamp })
  post('@bob', 'psst')
  call('slack_add_reaction', { channel: 'general', timestamp, name: 'tada' })
  const [disk, refunds, reply] = ['disk full', 'full refunds: https://acme.example', 'refund the disk']

  it.each([
    ['FULL', [refunds, disk]],
    ['refund -disk', [refunds]],
    ['"disk full"', [disk]],
    ['disk in:#ops', [disk]],
    ['in:ops in:@bob', ['psst', disk]],
    [`from:<@${call('slack_auth_test', {}, 'bob').user_id}>`, [reply, disk]],
    ['from:me has:link has::tada:', [refunds]],
    ['https://acme.example', [refunds]],
    ['is:thread', [reply, refunds]],
    ['before:yesterday', [disk]],
    ['disk after:2024-03-02', [reply]],
    ['in:nowhere', []],
  ])('finds %s', (query, found) => {
    expect(texts(call('slack_search_messages', { query }).messages.matches)).toEqual(found)
  })

  it('refuses a modifier that it lacks', () => {
    expect(act('slack_search_messages', { query: 'during:march' }).rule).toBe('unsupported')
  })
})

it('draws a past in #general, in which no actor speaks', async () => {
  const { call, history } = await workspace({ history: true, population: { staff: 3 } })
  expect(history('general').map(({ reply_count }) => reply_count)).toEqual([1, 1, 1, undefined])
  expect(call('slack_search_messages', { query: 'from:ann from:bob from:cy' }).messages.total).toBe(0)
})
