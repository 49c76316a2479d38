import { type Pack, pack } from '../kit/index.ts'
import { advance, socialMemory } from '../social/cascade.ts'
import { accountOperations } from './accounts.ts'
import { deedOperations } from './deeds.ts'
import { dialect } from './dialect.ts'
import { postOperations } from './posts.ts'
import { react } from './public.ts'
import { Accounts, Comments, Posts, Saves, SERVICE, Subreddits, Votes } from './records.ts'
import { populate, seedOperations } from './seeding.ts'
import { subredditOperations } from './subreddits.ts'
import { enrol } from './things.ts'
import { threadOperations } from './threads.ts'

/** For each member. */
const SUBSCRIPTIONS = 5

export const reddit: Pack = pack({
  name: SERVICE,
  description: 'Subreddits, ranked posts, comment trees, karma and moderation, with a public that votes and comments',
  fidelity: 'verified',
  records: [Accounts, Subreddits, Posts, Comments, Votes, Saves],
  operations: {
    ...postOperations,
    ...threadOperations,
    ...deedOperations,
    ...subredditOperations,
    ...accountOperations,
    ...seedOperations,
  },
  http: dialect,
  enrol,
  populate,
  upkeep: api => advance(api, SERVICE, (name, readers) => react(api, name, readers)),
  memory: capacity => socialMemory(capacity, SUBSCRIPTIONS),
})
