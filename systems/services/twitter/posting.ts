// Writing, liking and retweeting, alike for a caller and for the public. The rules for callers are with the operations.

import { draws } from '../../chance/index.ts'
import type { Api } from '../kit/index.ts'
import { isLive, offer, withdraw } from '../social/cascade.ts'
import { crowdOf } from '../social/members.ts'
import { userWithId, userWithName } from './accounts.ts'
import {
  Bookmarks,
  Follows,
  Likes,
  Mentions,
  type Metrics,
  markOf,
  type Reference,
  referenceOf,
  snowflake,
  type Tweet,
  Tweets,
  UNSEEN,
  type User,
} from './records.ts'
import { entitiesOf } from './text.ts'

export const SERVICE = 'twitter'
/** X lists only so many of those who liked a tweet, or retweeted it. */
const LISTED = 100
/** A tweet that is no reply is also put before strangers: so many, and this share of the crowd. */
const [STRANGERS, SHARE_OF_STRANGERS] = [20, 0.002]
const COUNTED: Readonly<Record<Reference, keyof Metrics>> = {
  replied_to: 'reply_count',
  quoted: 'quote_count',
  retweeted: 'retweet_count',
}

/** Adds to a tweet's metrics. `likers` and `retweeters` are entities, who go to the front of its lists. */
export function tally(
  api: Api,
  id: string,
  added: Partial<Metrics>,
  {
    likers = [],
    retweeters = [],
  }: { readonly likers?: readonly number[]; readonly retweeters?: readonly number[] } = {},
): Tweet {
  const { public_metrics, _likers, _retweeters } = Tweets.get(api.world, id)
  const sums = Object.entries(public_metrics).map(([key, count]) => [key, count + (added[key as keyof Metrics] ?? 0)])
  const latest = (fresh: readonly number[], old: readonly number[]): number[] =>
    [...new Set([...fresh.slice(0, LISTED), ...old])].slice(0, LISTED)
  return api.update(Tweets, id, {
    public_metrics: Object.fromEntries(sums),
    _likers: latest(likers, _likers),
    _retweeters: latest(retweeters, _retweeters),
  })
}

interface Draft extends Partial<Record<Reference, Tweet>> {
  readonly text: string
  readonly reply_settings?: Tweet['reply_settings']
}

/** Makes the record, and tells those whom it mentions. It counts towards nothing, and goes nowhere. */
export function write(api: Api, author: User, { text, reply_settings = 'everyone', ...about }: Draft): Tweet {
  const { world, now } = api
  const referenced_tweets = Object.entries(about).flatMap(([type, tweet]) =>
    tweet ? [{ type: type as Reference, id: tweet.id }] : [],
  )
  const entities = entitiesOf(text, username => userWithName(world, username)?.id)
  const tweet = api.create(Tweets, (_, serial) => ({
    id: snowflake(now, serial),
    text,
    author_id: author.id,
    conversation_id: about.replied_to?.conversation_id ?? snowflake(now, serial),
    ...(about.replied_to && { in_reply_to_user_id: about.replied_to.author_id }),
    ...(referenced_tweets.length > 0 && { referenced_tweets }),
    ...(entities && { entities }),
    reply_settings,
    public_metrics: UNSEEN,
    _at: now,
    _likers: [],
    _retweeters: [],
  }))
  for (const id of mentionedBy(tweet)) api.create(Mentions, markOf(id, tweet.id))
  return tweet
}

function mentionedBy(tweet: Tweet): string[] {
  if (referenceOf(tweet, 'retweeted')) return []
  return [...new Set([tweet.in_reply_to_user_id ?? [], tweet.entities?.mentions?.map(({ id }) => id) ?? []].flat())]
}

export function authorOf({ world }: Api, { author_id }: Tweet): User {
  return userWithId(world, author_id) as User
}

/** A reply starts with the name of whom it answers, unless it has that name already. */
export function addressed(api: Api, author: User, text: string, parent: Tweet | undefined): string {
  if (!parent || parent.author_id === author.id) return text
  const { id, username } = authorOf(api, parent)
  const named = entitiesOf(text, name => userWithName(api.world, name)?.id)?.mentions?.some(user => user.id === id)
  return named ? text : `@${username} ${text}`
}

/** Puts a tweet before the followers of these members, and before `others`. */
export function passOn(api: Api, tweet: Tweet, senders: readonly number[], others: readonly number[] = []): void {
  const audience = [...others]
  Follows.of(api.world).forEach(senders, (_, follower) => audience.push(follower), 'in')
  offer(api, { service: SERVICE, post: tweet.id }, authorOf(api, tweet)._node, audience)
}

/** Writes a tweet, counts it, and sets it spreading. */
export function publish(api: Api, author: User, draft: Draft): Tweet {
  const { world } = api
  const tweet = write(api, author, { ...draft, text: addressed(api, author, draft.text, draft.replied_to) })
  for (const { type, id } of tweet.referenced_tweets ?? []) tally(api, id, { [COUNTED[type]]: 1 })
  if (!isLive(api)) return tweet
  const crowd = crowdOf(world)
  const count = draft.replied_to ? 0 : Math.min(crowd.length, Math.floor(STRANGERS + SHARE_OF_STRANGERS * crowd.length))
  const strangers = draws(world, world.stream(SERVICE)).sample(crowd, count)
  const mentioned = mentionedBy(tweet).map(id => (userWithId(world, id) as User)._node)
  passOn(api, tweet, [author._node], [...mentioned, ...strangers])
  return tweet
}

export function retweetBy({ world }: Api, user: User, { id }: Tweet): Tweet | undefined {
  return Tweets.first(world, 'retweeted', [id, user.id])
}

export function writeRetweet(api: Api, user: User, retweeted: Tweet): Tweet {
  return write(api, user, { text: `RT @${authorOf(api, retweeted).username}: ${retweeted.text}`, retweeted })
}

/** Takes back one of a tweet's likes or retweets. */
export function discount(api: Api, id: string, { _node }: User, list: '_likers' | '_retweeters'): void {
  const tweet = tally(api, id, list === '_likers' ? { like_count: -1 } : { retweet_count: -1 })
  api.update(Tweets, id, { [list]: tweet[list].filter(node => node !== _node) })
}

/** Its retweets go with it. Replies and quotes stay, and refer to a tweet that cannot be found. */
export function erase(api: Api, tweet: Tweet): void {
  const { world } = api
  for (const { type, id } of tweet.referenced_tweets ?? []) {
    if (!Tweets.find(world, id)) continue
    if (type === 'retweeted') discount(api, id, authorOf(api, tweet), '_retweeters')
    else tally(api, id, { [COUNTED[type]]: -1 })
  }
  for (const kind of [Likes, Bookmarks, Mentions])
    for (const { id } of kind.list(world, { index: 'tweet', equals: tweet.id })) api.remove(kind, id)
  for (const { id } of [tweet, ...Tweets.list(world, { index: 'retweeted', equals: tweet.id })]) api.remove(Tweets, id)
  withdraw(world, { service: SERVICE, post: tweet.id })
}

export function mayReply({ world }: Api, user: User, root: Tweet | undefined): boolean {
  if (!root || root.reply_settings === 'everyone' || root.author_id === user.id) return true
  if (root.entities?.mentions?.some(({ id }) => id === user.id)) return true
  const { _node } = userWithId(world, root.author_id) as User
  return root.reply_settings === 'following' && Follows.of(world).linked(_node, user._node)
}
