import type { Refusal, WorldView } from 'tickworld'
import { type Network, network } from '../../networks/index.ts'
import { failure, type Id, isoMillis, publicPart, type Records, records } from '../kit/index.ts'
import type { Entities } from './text.ts'

/** From a follower to whom they follow. */
export const Follows: Network = network('twitter.Follows', { directed: true })

export interface User {
  readonly id: string
  readonly name: string
  readonly username: string
  readonly description: string
  readonly verified: boolean
  readonly created_at: string
  /** Their entity among the members. */
  readonly _node: number
}

export type Reference = 'replied_to' | 'quoted' | 'retweeted'
export const UNSEEN = {
  retweet_count: 0,
  reply_count: 0,
  like_count: 0,
  quote_count: 0,
  bookmark_count: 0,
  impression_count: 0,
}
export type Metrics = Readonly<typeof UNSEEN>

export interface Tweet {
  readonly id: string
  readonly text: string
  readonly author_id: string
  readonly conversation_id: string
  readonly in_reply_to_user_id?: string
  readonly referenced_tweets?: readonly { readonly type: Reference; readonly id: string }[]
  readonly entities?: Entities
  readonly reply_settings: 'everyone' | 'following' | 'mentionedUsers'
  readonly public_metrics: Metrics
  readonly _at: number
  /** The entities of the last to like it and to retweet it, the latest first. */
  readonly _likers: readonly number[]
  readonly _retweeters: readonly number[]
}

/** Ties a user to a tweet. */
export interface Mark {
  readonly id: string
  readonly user_id: string
  readonly tweet_id: string
}

export function notFound(type: 'tweet' | 'user', value: Id, param = 'id'): Refusal {
  return failure('not-found', `Could not find ${type} with ${param}: [${value}].`, { code: type, param })
}

/** In milliseconds. An id holds the time since then, above 22 bits. */
const EPOCH = 1_288_834_974_657

/** As X's own, ids rise with time. A serial number has all of a second's ids to fit in. */
export function snowflake(moment: number, serial = 0): string {
  return String((BigInt(Math.max(0, moment * 1000 - EPOCH)) << 22n) + BigInt(serial))
}

/** Text that sorts as the id does. */
export function rankOf(id: string): string {
  return id.padStart(22, '0')
}

export function referenceOf({ referenced_tweets }: Tweet, type: Reference): string | undefined {
  return referenced_tweets?.find(reference => reference.type === type)?.id
}

export const Tweets: Records<Tweet> = records<Tweet>('twitter.Tweet', {
  indexes: {
    time: ({ id }) => rankOf(id),
    author: ({ author_id, id }) => [author_id, rankOf(id)],
    conversation: ({ conversation_id, id }) => [conversation_id, rankOf(id)],
    quoted: tweet => [referenceOf(tweet, 'quoted') ?? null, rankOf(tweet.id)],
    retweeted: tweet => [referenceOf(tweet, 'retweeted') ?? null, tweet.author_id],
    text: ({ author_id, text }) => [author_id, text],
  },
  present(tweet, world) {
    const { retweet_count } = (Tweets.find(world, referenceOf(tweet, 'retweeted')) ?? tweet).public_metrics
    return {
      ...publicPart(tweet),
      created_at: isoMillis(tweet._at),
      edit_history_tweet_ids: [tweet.id],
      public_metrics: { ...tweet.public_metrics, retweet_count },
      lang: 'en',
      possibly_sensitive: false,
    }
  },
  patchy: ['entities', 'lang'],
  missing: id => notFound('tweet', id),
})

function metricsOf(world: WorldView, { id, _node }: User): object {
  const follows = Follows.of(world)
  return {
    followers_count: follows.degree(_node, 'in'),
    following_count: follows.degree(_node),
    tweet_count: Tweets.count(world, { index: 'author', equals: id }),
    listed_count: 0,
    like_count: Likes.count(world, { index: 'user', equals: id }),
  }
}

/** Only people have a record. The crowd's users are worked out when they are asked for. */
export const Users: Records<User> = records<User>('twitter.User', {
  id: serial => String(1_000_000_000 + serial),
  indexes: { username: ({ username }) => username.toLowerCase(), node: ({ _node }) => _node },
  present: (user, world) => ({ ...publicPart(user), protected: false, public_metrics: metricsOf(world, user) }),
  patchy: ['description'],
  missing: id => notFound('user', id),
})

const BY_ENDS = { user: ({ user_id }: Mark): string => user_id, tweet: ({ tweet_id }: Mark): string => tweet_id }

export function markOf(user_id: string, tweet_id: string): Mark {
  return { id: `${user_id}-${tweet_id}`, user_id, tweet_id }
}

export const Likes: Records<Mark> = records<Mark>('twitter.Like', { indexes: BY_ENDS })
export const Bookmarks: Records<Mark> = records<Mark>('twitter.Bookmark', { indexes: BY_ENDS })
export const Mentions: Records<Mark> = records<Mark>('twitter.Mention', {
  indexes: { ...BY_ENDS, user: ({ user_id, tweet_id }) => [user_id, rankOf(tweet_id)] },
})
