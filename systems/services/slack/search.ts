// Search, with Slack's modifiers.

import * as z from 'zod'
import { own } from '../../common/data.ts'
import {
  type Api,
  allOf,
  DAY,
  failure,
  holdsWords,
  momentOf,
  operation,
  type Shown,
  type Term,
  termsOf,
} from '../kit/index.ts'
import { reading } from './methods.ts'
import { Channels, type Message, Messages, microsOf, slackError, Users } from './records.ts'
import { siteOf } from './users.ts'
import { findChannel, findUser, self } from './workspace.ts'

type Test = (message: Message) => boolean
type Modifier = (value: string, api: Api) => Test

const MOST_TERMS = 50
const LARGEST_PAGE = 100
const LACKED = ['to', 'with', 'during', 'hasmy', 'creator']

/** From `<#C…|name>` or `<@U…>`. Terms are in lower case, and ids are not. */
function idIn(value: string): string {
  return value.replace(/^<?[#@]?([^|>]*).*$/, '$1').toUpperCase()
}

function dated(holds: (days: number) => boolean): Modifier {
  return (value, { now }) => {
    const moment = own({ today: now, yesterday: now - DAY }, value) ?? momentOf(value)
    if (moment === undefined) throw slackError('invalid', 'invalid_arguments', `${value} is not a date like 2024-03-04`)
    return ({ id }) => holds(Math.floor(Number(id) / DAY) - Math.floor(moment / DAY))
  }
}

function traits(key: string, tests: Readonly<Record<string, Test>>): Modifier {
  return value => {
    const [, emoji] = (key === 'has' && /^:(.+):$/.exec(value)) || []
    const test: Test | undefined = emoji ? m => m._reactions.some(({ name }) => name === emoji) : own(tests, value)
    if (test) return test
    throw failure('unsupported', `the search modifier ${key}:${value} is not supported`, { code: 'invalid_arguments' })
  }
}

const MODIFIERS: Readonly<Record<string, Modifier>> = {
  in(value, api) {
    const channel = findChannel(api, value) ?? findChannel(api, idIn(value))
    const other = channel ? undefined : (findUser(api, value) ?? findUser(api, idIn(value)))
    const direct = other && Channels.first(api.world, 'between', String([...new Set([other.id, self(api).id])].sort()))
    return message => message.channel === (channel ?? direct)?.id
  },
  from(value, api) {
    const writer = value === 'me' ? self(api) : (findUser(api, value) ?? findUser(api, idIn(value)))
    return ({ user }) => user === writer?.id
  },
  before: dated(days => days < 0),
  on: dated(days => days === 0),
  after: dated(days => days > 0),
  has: traits('has', {
    pin: ({ _pin }) => _pin !== null,
    reaction: ({ _reactions }) => _reactions.length > 0,
    link: ({ text }) => /https?:\/\//.test(text),
  }),
  is: traits('is', { thread: ({ thread_ts, _repliers }) => thread_ts !== undefined || _repliers.length > 0 }),
}

function testOf(api: Api, { key = '', value }: Term): Test {
  if (LACKED.includes(key))
    throw failure('unsupported', `the search modifier ${key}: is not supported`, { code: 'invalid_arguments' })
  const holds = holdsWords(`${key} ${value}`)
  return own(MODIFIERS, key)?.(value, api) ?? (({ text }) => holds(text))
}

/** Several of `in:`, or of `from:`, are alternatives. Everything else must hold. */
function found(api: Api, query: string): Message[] {
  const terms = termsOf(query)
  if (terms.length === 0) throw slackError('invalid', 'no_query', 'a search needs a query')
  if (terms.length > MOST_TERMS) throw slackError('invalid', 'query_too_long', `the most is ${MOST_TERMS} terms`)
  const matches = allOf(
    terms,
    term => testOf(api, term),
    ({ key }) => key === 'in' || key === 'from',
  )
  return Messages.list(api.world).filter(
    message =>
      message.subtype !== 'tombstone' &&
      matches(message) &&
      api.sees(Messages, message) &&
      api.find(Channels, message.channel),
  )
}

function matchOf(api: Api, message: Message): Shown {
  const shown = api.show(Messages, message)
  const { id, name, is_channel, is_private, is_im, is_mpim } = api.show(Channels, api.get(Channels, message.channel))
  return {
    ...shown,
    channel: { id, name, is_channel, is_private, is_im, is_mpim },
    username: api.find(Users, shown.user as string | undefined)?.name,
    permalink: `${siteOf(api)}archives/${message.channel}/p${message.id.replace('.', '')}`,
  }
}

export const searchOperations = {
  search_messages: operation({
    description: 'Find messages in all the channels that you can read, replies too, the newest first',
    input: z.object({
      query: z
        .string()
        .max(2000)
        .describe('Words, "a phrase", -word, in:#channel, from:@name, after:2024-03-01, has:pin, is:thread'),
      count: z.int().min(1).default(20).describe('Up to 100 a page'),
      page: z.int().min(1).max(100).default(1),
      sort: z.enum(['timestamp', 'score']).optional().describe('Both sort by time'),
      sort_dir: z.enum(['asc', 'desc']).optional(),
    }),
    http: reading('search.messages'),
    sifts: { query: Messages.fields('text', 'user', 'channel', 'thread_ts', 'reactions', 'pinned_to') },
    handler(api, { query, count: asked, page, sort_dir }) {
      const sign = sort_dir === 'asc' ? 1 : -1
      const all = found(api, query).sort((a, b) => sign * (microsOf(a.id) - microsOf(b.id)))
      const [count, total] = [Math.min(asked, LARGEST_PAGE), all.length]
      const [skipped, pages] = [(page - 1) * count, Math.ceil(total / count)]
      const matches = all.slice(skipped, skipped + count).map(message => matchOf(api, message))
      const [first, last] = [skipped + 1, skipped + matches.length]
      const pagination = { total_count: total, page, per_page: count, page_count: pages, first, last }
      return { ok: true, query, messages: { total, matches, pagination, paging: { count, total, page, pages } } }
    },
  }),
}
