import {
  type ConversationsHistoryResponse,
  type Logger,
  WebAPIPlatformError,
  WebAPIRateLimitedError,
  WebClient,
} from '@slack/web-api'
import type { ServeOptions } from 'tickworld/node'
import { slack } from 'tickworld/services'
import { expect, it } from 'vitest'
import { failureOf } from '../support/errors.ts'
import { type Setting, servedOffice } from './support.ts'

const logger = new Proxy({} as Logger, { get: () => () => undefined })

async function served(setting: Partial<Setting> = {}, options: ServeOptions = {}) {
  const staff = { ann: 'agent', bob: 'agent' }
  const { url, token, server } = await servedOffice({ packs: [slack], history: false, staff, ...setting }, options)
  const settings = { slackApiUrl: `${url}/api/`, logger, retryConfig: { retries: 0 }, rejectRateLimitedCalls: true }
  const clientOf = (token?: string) => new WebClient(token, settings)
  return { ann: clientOf(token), bob: clientOf(server.invite({ name: 'bob' })), clientOf }
}

async function codeOf(call: Promise<unknown>) {
  const error = await failureOf(call)
  expect(error).toBeInstanceOf(WebAPIPlatformError)
  return (error as WebAPIPlatformError).data.error
}

it("talks a case over through Slack's client", async () => {
  const { ann, bob } = await served()
  const [me, other] = [await ann.auth.test(), await ann.users.lookupByEmail({ email: 'bob@acme.example' })]
  const users = other.user?.id as string
  expect((await ann.users.info({ user: users })).user?.profile).toMatchObject({ real_name: 'bob', title: 'agent' })
  const channel = (await ann.conversations.create({ name: 'refunds', is_private: true })).channel?.id as string
  await ann.conversations.invite({ channel, users })
  expect((await bob.conversations.setTopic({ channel, topic: '2024' })).channel?.topic?.value).toBe('2024')
  await bob.conversations.setPurpose({ channel, purpose: 'Large refunds' })
  expect((await bob.conversations.members({ channel })).members).toEqual([me.user_id, users])

  const blocks = [{ type: 'section', text: { type: 'mrkdwn', text: '*$900*' } }]
  const asked = await ann.chat.postMessage({ channel: '#refunds', text: 'May I refund?', blocks, unfurl_links: false })
  expect(asked).toMatchObject({ channel, message: { type: 'message', user: me.user_id, blocks } })
  const ts = asked.ts as string
  const reply = await bob.chat.postMessage({ channel, thread_ts: ts, text: '[1]' })
  expect((await bob.chat.update({ channel, ts: reply.ts as string, text: 'Yes' })).text).toBe('Yes')
  await bob.reactions.add({ channel, timestamp: ts, name: '+1' })
  await bob.pins.add({ channel, timestamp: ts })

  expect((await ann.conversations.replies({ channel, ts, oldest: '0' })).messages).toMatchObject([
    { reply_users: [users], reactions: [{ name: '+1', users: [users] }], pinned_to: [channel] },
    { text: 'Yes', parent_user_id: me.user_id, edited: { user: users } },
  ])
  expect((await ann.pins.list({ channel })).items).toMatchObject([{ created_by: users, message: { ts } }])
  expect((await bob.search.messages({ query: 'refund from:@ann' })).messages?.matches).toMatchObject([
    { ts, username: 'ann', channel: { id: channel, name: 'refunds' } },
  ])
  const direct = await ann.conversations.open({ users })
  expect((await ann.chat.postMessage({ channel: users, text: 'Thanks' })).channel).toBe(direct.channel?.id)
})

it('pages by cursor, and by number in a search', async () => {
  const texts = ['m1', 'm2', 'm3', 'm4', 'm5']
  const { ann } = await served({
    seed: texts.map(text => ({ do: 'slack_seed_message', input: { channel: 'general', text } })),
  })
  const channel = (await ann.conversations.list()).channels?.[0].id
  const pages: unknown[] = []
  for await (const page of ann.paginate('conversations.history', { channel, limit: 2 }))
    pages.push((page as ConversationsHistoryResponse).messages?.map(({ text }) => text))
  expect(pages).toEqual([['m5', 'm4'], ['m3', 'm2'], ['m1']])
  expect((await ann.search.messages({ query: 'm', count: 2, page: 3, sort_dir: 'asc' })).messages).toMatchObject({
    matches: [{ text: 'm5' }],
    paging: { total: 5, pages: 3 },
  })
})

it("fails with Slack's codes, as the client's own errors", async () => {
  const { ann, clientOf } = await served()
  expect(await codeOf(clientOf().auth.test())).toBe('not_authed')
  expect(await codeOf(clientOf('xoxb-wrong').auth.test())).toBe('invalid_auth')
  expect(await codeOf(ann.conversations.history({ channel: 'general' }))).toBe('channel_not_found')
  expect(await codeOf(ann.users.lookupByEmail({ email: 'nobody@acme.example' }))).toBe('users_not_found')
  expect(await codeOf(ann.apiCall('chat.postMessage', { text: 'Where?' }))).toBe('invalid_arguments')
  expect(await codeOf(ann.emoji.list())).toBe('unknown_method')
  const down = await served({ reality: { reliability: { failures: 100 } } })
  expect(await codeOf(down.ann.auth.test())).toBe('service_unavailable')
})

it('answers a flood with 429, and says when to try again', async () => {
  const { ann } = await served({}, { limits: { requestsPerSecond: 1 } })
  const errors = await Promise.all(Array.from({ length: 12 }, () => ann.auth.test().catch(error => error)))
  expect(errors.find(error => error instanceof WebAPIRateLimitedError)).toMatchObject({ retryAfter: 1 })
})
