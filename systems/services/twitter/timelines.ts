// Lists of tweets: the newest first, but for the feed, which is ranked.

import * as z from 'zod'
import {
  type Api,
  byRank,
  DAY,
  HOUR,
  momentOf,
  operation,
  type PageQuery,
  type Records,
  type Shown,
} from '../kit/index.ts'
import { pageOf } from '../kit/paging.ts'
import { getUser, userAt } from './accounts.ts'
import {
  badToken,
  checkOwn,
  type Fields,
  invalid,
  listOf,
  names,
  OwnId,
  pageSize,
  reading,
  sliced,
  Token,
  TWEET_FIELDS,
  TweetId,
  tweetsBody,
  UserId,
} from './answers.ts'
import {
  Follows,
  type Mark,
  Mentions,
  rankOf,
  referenceOf,
  snowflake,
  type Tweet,
  Tweets,
  type User,
} from './records.ts'

/** The feed ranks so many of the latest tweets of those whom one follows, and as many of everyone's. */
const [CANDIDATES, FEED_SPAN] = [300, 7 * DAY]
/** What it multiplies the worth of a tweet by, if one follows its author. */
const AFFINITY = 3
/** More than any serial number, as an id's last part. */
const SERIALS = 4_000_000_000

const Time = z.string().max(40).optional()
export const WINDOW = {
  start_time: Time.describe('Such as 2024-03-04T09:00:00Z'),
  end_time: Time,
  since_id: TweetId.optional().describe('Only tweets newer than this one'),
  until_id: TweetId.optional(),
}
export type Window = z.output<z.ZodObject<typeof WINDOW>>
export const IN_WINDOW = { start_time: Tweets.fields('created_at'), end_time: Tweets.fields('created_at') }
const TIMELINE = { max_results: pageSize(5, 100, 10), pagination_token: Token, ...WINDOW, ...TWEET_FIELDS }
const Exclude = names('').describe('replies, retweets, or both with a comma between')
type Asked = Window & Fields & { readonly max_results: number; readonly pagination_token?: string }
export type Selection<Row = Tweet> = Pick<PageQuery<Row>, 'index' | 'equals' | 'among' | 'from' | 'to' | 'where'>

export function timeOf(window: Window, param: 'start_time' | 'end_time'): number | undefined {
  const text = window[param]
  const moment = text === undefined ? undefined : momentOf(text)
  if (text === undefined || moment !== undefined) return moment
  throw invalid(param, `The \`${param}\` query parameter value [${text}] is not a valid RFC3339 date-time`)
}

/** Narrows a selection by an index that ends in a tweet's rank. */
export function within(window: Window, selection: Selection): Selection {
  const [start, end] = [timeOf(window, 'start_time'), timeOf(window, 'end_time')]
  const ranks = (...ids: (string | undefined)[]): string[] => ids.flatMap(id => (id ? rankOf(id) : [])).sort()
  const { since_id, until_id } = window
  const [from, to] = [
    ranks(since_id && String(BigInt(since_id) + 1n), start === undefined ? start : snowflake(start)).at(-1),
    ranks(until_id, end === undefined ? end : snowflake(end, SERIALS)).at(0),
  ]
  const where = (tweet: Tweet): boolean =>
    tweet.id !== until_id &&
    tweet._at >= (start ?? tweet._at) &&
    tweet._at < (end ?? Infinity) &&
    (selection.where?.(tweet) ?? true)
  return { ...selection, from, to, where }
}

/** A token is a cursor, after a letter for its direction. */
function paged<Row extends Tweet | Mark>(
  api: Api,
  kind: Records<Row>,
  selection: Selection<Row>,
  { max_results: limit, pagination_token: token }: Pick<Asked, 'max_results' | 'pagination_token'>,
): { rows: readonly Row[]; items: Shown[]; meta: Shown } {
  if (token !== undefined && !/^[np]./.test(token)) throw badToken(token)
  const isBack = token?.[0] === 'p'
  const cursor = { [isBack ? 'before' : 'after']: token?.slice(1) }
  const { rows, items, more, first, last } = api.page(kind, { ...selection, ...cursor, reverse: true, limit })
  const [hasNext, hasPrevious] = isBack ? [true, more] : [more, token !== undefined]
  const tokens = {
    ...(hasNext && last && { next_token: `n${last}` }),
    ...(hasPrevious && first && { previous_token: `p${first}` }),
  }
  return { rows, items, meta: { result_count: rows.length, ...tokens } }
}

function withEnds(meta: Shown, tweets: readonly Tweet[]): Shown {
  return tweets.length === 0 ? meta : { ...meta, newest_id: tweets[0].id, oldest_id: tweets[tweets.length - 1].id }
}

export function timeline(api: Api, asked: Asked, selection: Selection): Shown {
  const { rows, items, meta } = paged(api, Tweets, within(asked, selection), asked)
  return { ...tweetsBody(api, asked, rows, items), meta: withEnds(meta, rows) }
}

/** The tweets that a user has liked, bookmarked or been mentioned in. */
export function marked(api: Api, kind: Records<Mark>, user: User, asked: Asked): Shown {
  const { from, to, where: fits } = within(asked, {})
  const where = ({ tweet_id }: Mark): boolean => {
    const tweet = api.find(Tweets, tweet_id)
    return Boolean(tweet && fits?.(tweet))
  }
  const { rows, meta } = paged(api, kind, { index: 'user', equals: user.id, from, to, where }, asked)
  const tweets = rows.map(({ tweet_id }) => api.get(Tweets, tweet_id))
  return { ...tweetsBody(api, asked, tweets), meta: kind === Mentions ? withEnds(meta, tweets) : meta }
}

function without(exclude: z.output<typeof Exclude>): (tweet: Tweet) => boolean {
  const types = listOf(exclude).map(name => {
    if (name === 'replies' || name === 'retweets') return name === 'replies' ? 'replied_to' : 'retweeted'
    throw invalid('exclude', `The \`exclude\` query parameter value [${name}] is not one of [replies,retweets]`)
  })
  return tweet => !types.some(type => referenceOf(tweet, type))
}

const isOwnWords = without('replies,retweets')

function followedBy({ world }: Api, { _node }: User): string[] {
  return Follows.of(world)
    .neighbours(_node)
    .map(node => userAt(world, node).id)
}

/** The best first: engagement counts for a tweet, and age against it. Of equals, the order stays. */
export function ranked(api: Api, tweets: readonly Tweet[], favourites = new Set<string>()): Tweet[] {
  const worthOf = ({ public_metrics: counts, author_id, _at }: Tweet): number => {
    const engagement = 1 + counts.like_count + 2 * (counts.retweet_count + counts.quote_count) + 3 * counts.reply_count
    const age = 2 + Math.max(0, api.now - _at) / HOUR
    return (engagement * (favourites.has(author_id) ? AFFINITY : 1)) / (age * Math.sqrt(age))
  }
  return byRank(tweets, worthOf)
}

export const timelineOperations = {
  get_user_tweets: operation({
    description: "List a user's tweets, replies and retweets, the newest first",
    input: z.object({
      id: UserId.optional().describe('An id or a username. By default, you'),
      exclude: Exclude,
      ...TIMELINE,
    }),
    http: reading('/2/users/:id/tweets'),
    sifts: { ...IN_WINDOW, id: Tweets.fields('author_id'), exclude: Tweets.fields('referenced_tweets') },
    handler: (api, { id, exclude, ...asked }) =>
      timeline(api, asked, { index: 'author', equals: getUser(api, id).id, where: without(exclude) }),
  }),

  get_mentions: operation({
    description: 'List the tweets that mention a user or reply to them, the newest first',
    input: z.object({ id: UserId.optional().describe('An id or a username. By default, you'), ...TIMELINE }),
    http: reading('/2/users/:id/mentions'),
    sifts: IN_WINDOW,
    handler: (api, { id, ...asked }) => marked(api, Mentions, getUser(api, id), asked),
  }),

  get_home_timeline: operation({
    description: 'List your own tweets and those of everyone you follow, the newest first',
    input: z.object({ id: OwnId, exclude: Exclude, ...TIMELINE, max_results: pageSize(1, 100, 20) }),
    http: reading('/2/users/:id/timelines/reverse_chronological'),
    sifts: { ...IN_WINDOW, exclude: Tweets.fields('referenced_tweets') },
    handler(api, { id, exclude, ...asked }) {
      const me = checkOwn(api, id)
      return timeline(api, asked, { index: 'author', among: [me.id, ...followedBy(api, me)], where: without(exclude) })
    },
  }),

  get_feed: operation({
    description: 'Read your ranked feed: what is popular and recent, from anyone, favouring those you follow',
    input: z.object({ max_results: pageSize(1, 100, 20), pagination_token: Token, ...TWEET_FIELDS }),
    access: 'read',
    handler(api, { max_results, pagination_token, ...fields }) {
      const me = checkOwn(api, undefined)
      const followed = followedBy(api, me)
      const recent = { from: rankOf(snowflake(api.now - FEED_SPAN)), reverse: true, limit: CANDIDATES }
      const where = (tweet: Tweet): boolean => tweet.author_id !== me.id && isOwnWords(tweet) && api.sees(Tweets, tweet)
      const [near, far] = [{ index: 'author', among: followed }, { index: 'time' }].map(
        range => pageOf(api.world, Tweets, { ...range, ...recent, where }).rows,
      )
      const candidates = new Map([...near, ...far].map(tweet => [tweet.id, tweet]))
      const { items, meta } = sliced(
        ranked(api, [...candidates.values()], new Set(followed)),
        max_results,
        pagination_token,
      )
      return { ...tweetsBody(api, fields, items), meta }
    },
  }),

  get_quotes: operation({
    description: 'List the tweets that quote a tweet. For its replies, search for conversation_id:ID',
    input: z.object({
      id: TweetId,
      exclude: Exclude,
      max_results: pageSize(10, 100, 10),
      pagination_token: Token,
      ...TWEET_FIELDS,
    }),
    http: reading('/2/tweets/:id/quote_tweets'),
    sifts: { id: Tweets.fields('referenced_tweets'), exclude: Tweets.fields('referenced_tweets') },
    handler: (api, { id, exclude, ...asked }) =>
      timeline(api, asked, { index: 'quoted', equals: api.get(Tweets, id).id, where: without(exclude) }),
  }),
}
