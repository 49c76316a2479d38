// What only the world can do: make a crowd and its follower graph, and give tweets a past.

import type { Transaction } from 'tickworld'
import * as z from 'zod'
import { draws } from '../../chance/index.ts'
import { type Api, DAY, HOUR, HOUSE, operation, People } from '../kit/index.ts'
import { SMALL_TALK } from '../social/audience.ts'
import { authorCalled, CrowdSize, crowdOf, gather, Handle, nodeOf, USUAL_CROWD, voicesOf } from '../social/members.ts'
import { ownUser, userAt } from './accounts.ts'
import { SERVICE, tally, write } from './posting.ts'
import { Follows, type Tweet } from './records.ts'
import { create, created, NEW_TWEET } from './tweets.ts'

export const USUAL_FOLLOWING = 10
/** How far across and down the crowd's square a neighbour can be. */
const NEAR = 3
/** A prime above any crowd's size, by which the ranks of fame are scattered over the places. */
const SCATTER = 2_654_435_761
/** In a drawn history, the shares of the crowd that follow the organisation, and at most any other person. */
const [FOLLOW_HOUSE, FOLLOW_PERSON] = [0.5, 0.1]
/** So that a history costs in proportion to the people, however large the crowd. */
const MOST_DRAWN_FOLLOWERS = 15

/**
 * The crowd stands in rows, in a square. Each who follows nobody yet follows neighbours and the famous by turns: the
 * nth most famous is chosen in proportion to 1/n.
 */
function linkCrowd(world: Transaction, following: number): void {
  const [crowd, follows, random] = [crowdOf(world), Follows.of(world), world.stream(SERVICE)]
  const { length: size } = crowd
  const [width, logOfSize] = [Math.ceil(Math.sqrt(size)), world.math.log(size + 1)]
  const [from, to] = [new Int32Array(size * following), new Int32Array(size * following)]
  let count = 0
  for (let place = 0; place < size; place++) {
    if (follows.degree(crowd[place]) > 0) continue
    for (let made = 0; made < following; made++) {
      const spot =
        made % 2 === 0
          ? place + random.int(-NEAR, NEAR) + width * random.int(-NEAR, NEAR)
          : Math.floor(world.math.exp(random.next() * logOfSize)) * SCATTER
      const other = ((spot % size) + size) % size
      if (other === place) continue
      from[count] = crowd[place]
      to[count++] = crowd[other]
    }
  }
  follows.linkAll({ from: from.subarray(0, count), to: to.subarray(0, count) })
}

/** Makes the crowd at least so large, and has its newcomers follow others of it. */
export function growCrowd(world: Transaction, size: number, following = USUAL_FOLLOWING): void {
  gather(world, size)
  linkCrowd(world, following)
}

function drawn(world: Transaction, count: number): number[] {
  const crowd = crowdOf(world)
  return draws(world, world.stream(SERVICE)).sample(crowd, Math.min(count, crowd.length))
}

/** Counts that the tweet is said to have already. Some of the crowd stand for those who gave them. */
function credit(api: Api, { id }: Tweet, like_count: number, retweet_count: number): void {
  const counts = { like_count, retweet_count, impression_count: 20 * (like_count + retweet_count) }
  const [likers, retweeters] = [like_count, retweet_count].map(count => drawn(api.world, Math.min(count, 100)))
  tally(api, id, counts, { likers, retweeters })
}

export function populate(api: Api): void {
  const { world, now } = api
  const random = world.stream(SERVICE)
  growCrowd(world, USUAL_CROWD)
  const [from, to]: number[][] = [[], []]
  for (const { id, kind, actor } of People.list(world)) {
    const node = nodeOf(world, id)
    const most = kind === 'customer' ? MOST_DRAWN_FOLLOWERS : FOLLOW_PERSON * USUAL_CROWD
    const followers = drawn(world, id === HOUSE ? FOLLOW_HOUSE * USUAL_CROWD : random.int(most / 3, most))
    // Whom an actor follows is its own choice.
    const followed = id === HOUSE || actor !== null ? [] : [nodeOf(world, HOUSE), ...drawn(world, 2)]
    from.push(...followers, ...followed.map(() => node))
    to.push(...followers.map(() => node), ...followed)
  }
  Follows.of(world).linkAll({ from, to })
  const voices = voicesOf(world)
  for (const { tag, text } of SMALL_TALK) {
    const then = api.as({ id: HOUSE }, now - random.int(2 * HOUR, 6 * DAY))
    const tweet = write(then, userAt(world, random.pick(voices)), { text: `${text} #${tag}` })
    credit(then, tweet, random.int(0, 20), random.int(0, 3))
  }
}

const Count = z.int().min(0).max(100_000_000).default(0)
const Username = Handle.optional().describe('By default whoever does it. A new name becomes one of the public')

export const seedOperations = {
  seed_tweet: operation({
    description: 'Someone tweets, perhaps with likes and retweets already',
    input: z.object({
      ...NEW_TWEET,
      username: Username,
      name: z.string().trim().min(1).max(50).optional().describe('Of a new user'),
      like_count: Count,
      retweet_count: Count,
    }),
    backstage: true,
    handler(api, { username, name, like_count, retweet_count, ...draft }) {
      const author = api.as(authorCalled(api, username, name))
      const tweet = create(author, ownUser(author), draft)
      credit(author, tweet, like_count, retweet_count)
      return created(tweet)
    },
  }),

  seed_followers: operation({
    description: 'So many of the crowd follow someone. The crowd grows if it is smaller',
    input: z.object({ count: CrowdSize, username: Username }),
    backstage: true,
    handler(api, { count, username }) {
      const { world } = api
      const { _node } = ownUser(api.as(authorCalled(api, username)))
      if (crowdOf(world).length < count) growCrowd(world, count)
      const from = drawn(world, count)
      Follows.of(world).linkAll({ from, to: from.map(() => _node) })
      return { followers_count: Follows.of(world).degree(_node, 'in') }
    },
  }),

  seed_crowd: operation({
    description: 'The crowd grows to this size, and its newcomers follow others of it',
    input: z.object({
      size: CrowdSize,
      following: z.int().min(0).max(20).default(USUAL_FOLLOWING).describe('How many each follows, at most'),
    }),
    backstage: true,
    handler(api, { size, following }) {
      growCrowd(api.world, size, following)
      return { size: crowdOf(api.world).length }
    },
  }),
}
