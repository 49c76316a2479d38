// What the public do with a tweet that they read.

import type { Api } from '../kit/index.ts'
import { type Audience, usualReply } from '../social/audience.ts'
import { actingAs, Member } from '../social/members.ts'
import { userAt } from './accounts.ts'
import { addressed, authorOf, mayReply, passOn, retweetBy, SERVICE, tally, write, writeRetweet } from './posting.ts'
import { Follows, Likes, markOf, Tweets } from './records.ts'

/** The chances for a reader who is delighted. They fall with the appeal, and a retweet's with its square. */
const [LIKES, RETWEETS, FOLLOWS] = [0.3, 0.15, 0.02]
/** The same for one who is delighted or appalled. */
const REPLIES = 0.04
/** Of the crowd's replies to a tweet and its retweets of it, only the first are written. */
const [SAMPLE_REPLIES, SAMPLE_RETWEETS] = [5, 2]

export function react(api: Api, audience: Audience, id: string, readers: readonly number[]): void {
  const { world } = api
  const tweet = Tweets.get(world, id)
  const [root, author] = [Tweets.find(world, tweet.conversation_id), authorOf(api, tweet)._node]
  const appeals = audience.read(world, tweet, readers)
  const random = world.stream(SERVICE)
  const { known } = world.columns(Member)
  const [likers, retweeters, followers]: number[][] = [[], [], []]
  let replies = 0

  function like(node: number): void {
    if (known[node]) {
      const mark = markOf(userAt(world, node).id, id)
      if (Likes.find(world, mark.id)) return
      actingAs(api, node).create(Likes, mark)
    }
    likers.push(node)
  }

  function retweet(node: number): void {
    if (known[node] || tweet.public_metrics.retweet_count + retweeters.length < SAMPLE_RETWEETS) {
      const user = userAt(world, node)
      if (retweetBy(api, user, tweet)) return
      writeRetweet(actingAs(api, node), user, tweet)
    }
    retweeters.push(node)
  }

  function reply(node: number, appeal: number): void {
    const user = userAt(world, node)
    if (!mayReply(api, user, root)) return
    if (tweet.public_metrics.reply_count + replies++ >= SAMPLE_REPLIES && !known[node]) return
    const words = audience.reply?.(world, node, appeal) ?? usualReply(random, appeal)
    write(actingAs(api, node), user, { text: addressed(api, user, words, tweet), replied_to: tweet })
  }

  for (const [at, node] of readers.entries()) {
    const appeal = appeals[at]
    if (random.next() < REPLIES * Math.abs(appeal)) reply(node, appeal)
    if (appeal <= 0) continue
    // One draw, so that whoever retweets or follows mostly likes too.
    const draw = random.next()
    if (draw < LIKES * appeal) like(node)
    if (draw < RETWEETS * appeal * appeal) retweet(node)
    if (draw < FOLLOWS * appeal && !Follows.of(world).linked(node, author)) followers.push(node)
  }
  const counts = { like_count: likers.length, retweet_count: retweeters.length, reply_count: replies }
  tally(api, id, { ...counts, impression_count: readers.length }, { likers, retweeters })
  if (followers.length > 0) Follows.of(world).linkAll({ from: followers, to: followers.map(() => author) })
  if (retweeters.length > 0) passOn(api, tweet, retweeters)
}
