import { type Pack, pack } from '../kit/index.ts'
import { type Audience, usualAudience } from '../social/audience.ts'
import { advance, socialMemory } from '../social/cascade.ts'
import { enrol } from './accounts.ts'
import { dialect } from './dialect.ts'
import { engagementOperations } from './engagement.ts'
import { SERVICE } from './posting.ts'
import { react } from './public.ts'
import { Bookmarks, Likes, Mentions, Tweets, Users } from './records.ts'
import { searchOperations } from './search.ts'
import { populate, seedOperations, USUAL_FOLLOWING } from './seeding.ts'
import { timelineOperations } from './timelines.ts'
import { tweetOperations } from './tweets.ts'
import { userOperations } from './users.ts'

/** X, with a public that takes tweets as `audience` says. */
export function twitterFor(audience: Audience): Pack {
  return pack({
    name: SERVICE,
    description: 'X: tweets, timelines, search, likes and follows, with a public through whom posts spread',
    fidelity: 'verified',
    records: [Users, Tweets, Likes, Bookmarks, Mentions],
    operations: {
      ...tweetOperations,
      ...searchOperations,
      ...userOperations,
      ...timelineOperations,
      ...engagementOperations,
      ...seedOperations,
    },
    http: dialect,
    enrol,
    populate,
    upkeep: api => advance(api, SERVICE, (id, readers) => react(api, audience, id, readers)),
    memory: capacity => socialMemory(capacity, USUAL_FOLLOWING),
  })
}

export const twitter: Pack = twitterFor(usualAudience)
