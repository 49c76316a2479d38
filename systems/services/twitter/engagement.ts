// Likes, retweets and bookmarks. To do one twice, or to undo one that was never done, changes nothing.

import * as z from 'zod'
import { type Api, operation, type Records } from '../kit/index.ts'
import { isLive } from '../social/cascade.ts'
import { getUser } from './accounts.ts'
import { checkOwn, OwnId, pageSize, reading, Token, TWEET_FIELDS, TweetId, UserId } from './answers.ts'
import { discount, erase, passOn, retweetBy, tally, writeRetweet } from './posting.ts'
import { Bookmarks, Likes, type Mark, markOf, type Tweet, type User } from './records.ts'
import { marked } from './timelines.ts'
import { original } from './tweets.ts'
import { USER_PAGE, usersBody } from './users.ts'

const Deed = z.object({ id: OwnId, tweet_id: TweetId })
const TWEET_PAGE = { max_results: pageSize(1, 100, 20), pagination_token: Token, ...TWEET_FIELDS }
const Engaged = z.object({ id: TweetId, ...USER_PAGE, max_results: pageSize(1, 100, 100) })

function partiesTo(api: Api, { id, tweet_id }: z.output<typeof Deed>): [User, Tweet] {
  return [checkOwn(api, id), original(api, tweet_id)]
}

/** Makes or removes a mark, and says whether that changed anything. */
function setMark(api: Api, kind: Records<Mark>, user: User, tweet: Tweet, wanted: boolean): boolean {
  const mark = markOf(user.id, tweet.id)
  if (Boolean(kind.find(api.world, mark.id)) === wanted) return false
  if (wanted) api.create(kind, mark)
  else api.remove(kind, mark.id)
  return true
}

export const engagementOperations = {
  like: operation({
    description: 'Like a tweet',
    input: Deed,
    http: 'POST /2/users/:id/likes',
    handler(api, deed) {
      const [me, tweet] = partiesTo(api, deed)
      if (setMark(api, Likes, me, tweet, true)) tally(api, tweet.id, { like_count: 1 }, { likers: [me._node] })
      return { data: { liked: true } }
    },
  }),

  unlike: operation({
    description: 'Take back your like of a tweet',
    input: Deed,
    http: 'DELETE /2/users/:id/likes/:tweet_id',
    handler(api, deed) {
      const [me, tweet] = partiesTo(api, deed)
      if (setMark(api, Likes, me, tweet, false)) discount(api, tweet.id, me, '_likers')
      return { data: { liked: false } }
    },
  }),

  get_liking_users: operation({
    description: 'List the last 100 users who liked a tweet',
    input: Engaged,
    http: reading('/2/tweets/:id/liking_users'),
    handler: (api, { id, ...asked }) => usersBody(api, original(api, id)._likers, asked),
  }),

  get_liked_tweets: operation({
    description: 'List the tweets that a user has liked, the latest first',
    input: z.object({ id: UserId.optional().describe('An id or a username. By default, you'), ...TWEET_PAGE }),
    http: reading('/2/users/:id/liked_tweets'),
    handler: (api, { id, ...asked }) => marked(api, Likes, getUser(api, id), asked),
  }),

  retweet: operation({
    description: 'Retweet a tweet, which puts it before your own followers',
    input: Deed,
    http: 'POST /2/users/:id/retweets',
    handler(api, deed) {
      const [me, tweet] = partiesTo(api, deed)
      if (!retweetBy(api, me, tweet)) {
        writeRetweet(api, me, tweet)
        tally(api, tweet.id, { retweet_count: 1 }, { retweeters: [me._node] })
        if (isLive(api)) passOn(api, tweet, [me._node])
      }
      return { data: { retweeted: true } }
    },
  }),

  unretweet: operation({
    description: 'Take back your retweet of a tweet',
    input: Deed,
    http: 'DELETE /2/users/:id/retweets/:tweet_id',
    handler(api, deed) {
      const retweet = retweetBy(api, ...partiesTo(api, deed))
      if (retweet) erase(api, retweet)
      return { data: { retweeted: false } }
    },
  }),

  get_retweeted_by: operation({
    description: 'List the last 100 users who retweeted a tweet',
    input: Engaged,
    http: reading('/2/tweets/:id/retweeted_by'),
    handler: (api, { id, ...asked }) => usersBody(api, original(api, id)._retweeters, asked),
  }),

  bookmark: operation({
    description: 'Bookmark a tweet, for your eyes alone',
    input: Deed,
    http: 'POST /2/users/:id/bookmarks',
    handler(api, deed) {
      const [me, tweet] = partiesTo(api, deed)
      if (setMark(api, Bookmarks, me, tweet, true)) tally(api, tweet.id, { bookmark_count: 1 })
      return { data: { bookmarked: true } }
    },
  }),

  remove_bookmark: operation({
    description: 'Remove your bookmark of a tweet',
    input: Deed,
    http: 'DELETE /2/users/:id/bookmarks/:tweet_id',
    handler(api, deed) {
      const [me, tweet] = partiesTo(api, deed)
      if (setMark(api, Bookmarks, me, tweet, false)) tally(api, tweet.id, { bookmark_count: -1 })
      return { data: { bookmarked: false } }
    },
  }),

  get_bookmarks: operation({
    description: 'List your bookmarks, the latest first',
    input: z.object({ id: OwnId, ...TWEET_PAGE }),
    http: reading('/2/users/:id/bookmarks'),
    handler: (api, { id, ...asked }) => marked(api, Bookmarks, checkOwn(api, id), asked),
  }),
}
