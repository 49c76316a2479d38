// Recent search, which reaches seven days back, and what is counted from the same tweets.

import * as z from 'zod'
import { own } from '../../common/data.ts'
import {
  type Api,
  DAY,
  failure,
  HOUR,
  holdsWholeWords,
  iso,
  isoMillis,
  MINUTE,
  operation,
  type Term,
  termsOf,
} from '../kit/index.ts'
import { pageOf } from '../kit/paging.ts'
import { badQuery, parseQuery, type Test } from '../social/query.ts'
import { userCalled, userWithId } from './accounts.ts'
import { invalid, pageSize, reading, sliced, Token, TWEET_FIELDS, tweetsBody } from './answers.ts'
import { type Reference, referenceOf, type Tweet, Tweets, Users } from './records.ts'
import { IN_WINDOW, ranked, type Selection, timeline, timeOf, WINDOW, type Window, within } from './timelines.ts'

const RECENT = 7 * DAY
/** Relevancy and trends weigh so many of the latest tweets. */
const [MOST_RANKED, MOST_TRENDING] = [1000, 5000]
const SPANS = { minute: MINUTE, hour: HOUR, day: DAY }
const IS: Readonly<Record<string, Reference>> = { retweet: 'retweeted', reply: 'replied_to', quote: 'quoted' }
const HAS = { hashtags: 'hashtags', cashtags: 'cashtags', mentions: 'mentions', links: 'urls' } as const
const REFERS: Readonly<Record<string, Reference>> = {
  in_reply_to_tweet_id: 'replied_to',
  retweets_of_tweet_id: 'retweeted',
  quotes_of_tweet_id: 'quoted',
}
/** They narrow a query, and cannot be all of it. */
const DEPENDENT = ['is', 'has', 'lang']
const LACKING = ['context', 'entity', 'list', 'place', 'place_country', 'point_radius', 'bounding_box', 'bio', 'sample']

function wordTest(api: Api, word: string): Test<Tweet> {
  const [, sign, name] = /^([#$@])([\p{L}\p{M}\p{N}_]+)$/u.exec(word) ?? []
  if (sign === '@') {
    const user = userCalled(api.world, name)
    return ({ entities }) => Boolean(entities?.mentions?.some(({ id }) => id === user?.id))
  }
  const list = sign === '#' ? 'hashtags' : 'cashtags'
  if (sign) return ({ entities }) => Boolean(entities?.[list]?.some(({ tag }) => tag.toLowerCase() === name))
  const says = holdsWholeWords(word)
  return ({ text }) => says(text)
}

function testOf(api: Api, { key, value, operator }: Term): Test<Tweet> {
  const { world } = api
  if (key === undefined || operator !== ':') return wordTest(api, key ? `${key} ${value}` : value)
  const [is, has, refers] = [own(IS, value), own(HAS, value), own(REFERS, key)]
  if (key === 'is' && is) return tweet => referenceOf(tweet, is) !== undefined
  if (key === 'is' && value === 'verified') return ({ author_id }) => Boolean(userWithId(world, author_id)?.verified)
  if (key === 'has' && has) return ({ entities }) => entities?.[has] !== undefined
  if (key === 'has' && ['media', 'images', 'videos', 'geo'].includes(value)) return () => false
  if (key === 'lang') return () => value === 'en'
  if (key === 'conversation_id') return ({ conversation_id }) => conversation_id === value
  if (key === 'url')
    return ({ entities }) => Boolean(entities?.urls?.some(({ url }) => url.toLowerCase().includes(value)))
  if (refers) return tweet => referenceOf(tweet, refers) === value
  const { id = '' } = userCalled(world, value) ?? {}
  if (key === 'from') return ({ author_id }) => author_id === id
  if (key === 'to') return ({ in_reply_to_user_id }) => in_reply_to_user_id === id
  if (key === 'retweets_of') return tweet => Tweets.find(world, referenceOf(tweet, 'retweeted'))?.author_id === id
  if (LACKING.includes(key)) throw failure('unsupported', `the operator ${key}: is not simulated`, { param: 'query' })
  throw badQuery('query', `there is no operator '${DEPENDENT.includes(key) ? `${key}:${value}` : key}'`)
}

/** By the narrowest index that the query allows. */
function selectionOf(api: Api, query: string): Selection {
  const where = parseQuery(query, term => testOf(api, term), { param: 'query' })
  const terms = termsOf(query.replace(/-?\(|\)|\bOR\b/g, ' '))
  if (terms.every(({ key = '', negated }) => negated || DEPENDENT.includes(key)))
    throw badQuery('query', 'it needs a term that is neither negated nor one of is:, has: and lang:')
  const needed = /[()]|\bOR\b/.test(query) ? [] : terms.filter(({ negated, operator }) => !negated && operator === ':')
  const [conversation, from] = ['conversation_id', 'from'].map(name => needed.find(({ key }) => key === name)?.value)
  if (conversation) return { index: 'conversation', equals: conversation, where }
  return from ? { index: 'author', equals: userCalled(api.world, from)?.id ?? '', where } : { index: 'time', where }
}

function recently<Given extends Window>({ now }: Api, given: Given): Given {
  const start_time = iso(now - RECENT)
  if ((timeOf(given, 'start_time') ?? now) >= now - RECENT)
    return { ...given, start_time: given.start_time ?? start_time }
  throw invalid(
    'start_time',
    `Invalid 'start_time':'${given.start_time}'. 'start_time' must be on or after ${start_time}`,
  )
}

/** The latest that the caller sees. */
function latest(api: Api, window: Window, selection: Selection, limit: number): readonly Tweet[] {
  const { where: fits, ...range } = within(window, selection)
  const where = (tweet: Tweet): boolean => Boolean(fits?.(tweet)) && api.sees(Tweets, tweet)
  return pageOf(api.world, Tweets, { ...range, where, reverse: true, limit }).rows
}

const Query = z
  .string()
  .min(1)
  .max(512)
  .describe(
    'Words, "phrases", #tags, $TAGS, @names, from:, to:, conversation_id:, is:retweet|reply|quote, has:links, OR, (…), -',
  )

const SIFTS = {
  ...IN_WINDOW,
  query: [
    ...Tweets.fields('text', 'author_id', 'conversation_id', 'entities', 'referenced_tweets', 'in_reply_to_user_id'),
    ...Users.fields('verified'),
  ],
}

export const searchOperations = {
  search_recent: operation({
    description: 'Search the tweets of the last seven days. With no match there is no `data`',
    input: z.object({
      query: Query,
      sort_order: z.enum(['recency', 'relevancy']).default('recency'),
      max_results: pageSize(10, 100, 10),
      next_token: Token,
      pagination_token: Token.describe('The same as next_token'),
      ...WINDOW,
      ...TWEET_FIELDS,
    }),
    http: reading('/2/tweets/search/recent'),
    sifts: { ...SIFTS, sort_order: Tweets.fields('public_metrics') },
    handler(api, { query, sort_order, next_token, pagination_token = next_token, ...given }) {
      const [asked, selection] = [recently(api, given), selectionOf(api, query)]
      if (sort_order === 'recency') return timeline(api, { ...asked, pagination_token }, selection)
      const all = ranked(api, latest(api, asked, selection, MOST_RANKED))
      const { items, meta } = sliced(all, asked.max_results, pagination_token)
      return { ...tweetsBody(api, asked, items), meta }
    },
  }),

  count_recent: operation({
    description: 'Count the tweets of the last seven days that match a query, by the day, hour or minute',
    input: z.object({ query: Query, granularity: z.enum(['minute', 'hour', 'day']).default('hour'), ...WINDOW }),
    http: 'GET /2/tweets/counts/recent',
    sifts: SIFTS,
    handler(api, { query, granularity, ...given }) {
      const [window, span] = [recently(api, given), SPANS[granularity]]
      const start = timeOf(window, 'start_time') as number
      const end = Math.min(timeOf(window, 'end_time') ?? Infinity, api.now + 1)
      const first = Math.floor(start / span)
      const data = Array.from({ length: start < end ? Math.ceil(end / span) - first : 0 }, (_, at) => ({
        start: isoMillis(Math.max(start, (first + at) * span)),
        end: isoMillis(Math.min(end, (first + at + 1) * span)),
        tweet_count: 0,
      }))
      const found = latest(api, { ...window, end_time: iso(end) }, selectionOf(api, query), Tweets.count(api.world))
      for (const { _at } of found) data[Math.floor(_at / span) - first].tweet_count++
      return { data, meta: { total_tweet_count: found.length } }
    },
  }),

  get_trends: operation({
    description: 'List the hashtags and cashtags that were tweeted and retweeted most in the last day',
    input: z.object({
      woeid: z.int().min(1).optional().describe('A place. All have the same trends'),
      max_trends: pageSize(1, 50, 20),
      trend_fields: z.string().max(100).optional().describe('Both fields are always given'),
    }),
    http: 'GET /2/trends/by/woeid/:woeid',
    handler(api, { max_trends }) {
      const trends = new Map<string, { trend_name: string; tweet_count: number }>()
      const where = (tweet: Tweet): boolean => tweet.entities !== undefined && !referenceOf(tweet, 'retweeted')
      for (const tweet of latest(api, { start_time: iso(api.now - DAY) }, { index: 'time', where }, MOST_TRENDING)) {
        const { entities, public_metrics } = api.show(Tweets, tweet) as Partial<Tweet>
        const { hashtags = [], cashtags = [] } = entities ?? {}
        const names = [...hashtags.map(({ tag }) => `#${tag}`), ...cashtags.map(({ tag }) => `$${tag}`)]
        for (const [key, trend_name] of new Map(names.map(name => [name.toLowerCase(), name]))) {
          const tweet_count = (trends.get(key)?.tweet_count ?? 0) + 1 + (public_metrics?.retweet_count ?? 0)
          trends.set(key, { trend_name, tweet_count })
        }
      }
      return { data: [...trends.values()].sort((a, b) => b.tweet_count - a.tweet_count).slice(0, max_trends) }
    },
  }),
}
