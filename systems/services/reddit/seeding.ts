// What only the world can do: give subreddits their subscribers, and posts their past.

import * as z from 'zod'
import { draws } from '../../chance/index.ts'
import { type Api, DAY, HOUR, HOUSE, MINUTE, operation, People, type Shown } from '../kit/index.ts'
import { SMALL_TALK, usualReply } from '../social/audience.ts'
import { authorCalled, gather, Handle, nodeOf, USUAL_CROWD, voicesOf } from '../social/members.ts'
import { NEW_POST, reply, submit, Text } from './deeds.ts'
import { tally, writeComment, writePost } from './posting.ts'
import { SERVICE, type Subreddit, Subreddits, Subscriptions, type Thing } from './records.ts'
import { found, NEW_SUBREDDIT, NewSubreddit } from './subreddits.ts'
import { accountAt, entityOf, Fullname, findSubreddit } from './things.ts'

const USUAL_SUBSCRIBERS = 200
/** The chance that one of the public who is a person subscribes to a seeded subreddit, and how many of them can. */
const [INTEREST, MOST_PEOPLE] = [0.5, 1000]

/** The number is the one shown. As many of them as the crowd can supply are real, and read it. */
function attract(api: Api, { id }: Subreddit, subscribers: number): Subreddit {
  const { world } = api
  const random = world.stream(SERVICE)
  const people = ['public', 'customer']
    .flatMap(kind => People.list(world, { index: 'kind', equals: kind, limit: MOST_PEOPLE }))
    .filter(({ actor }) => actor === null && random.chance(INTEREST))
    .slice(0, subscribers)
  const crowd = gather(world, Math.min(subscribers, USUAL_CROWD))
  const drawn = draws(world, random).sample(crowd, Math.min(subscribers - people.length, crowd.length))
  const [from, links, entity] = [
    [...people.map(({ id }) => nodeOf(world, id)), ...drawn],
    Subscriptions.of(world),
    entityOf(world, id),
  ]
  links.linkAll({ from, to: from.map(() => entity) })
  return api.update(Subreddits, id, { subscribers: Math.max(subscribers, links.degree(entity, 'in')) })
}

function subredditCalled(api: Api, name: string): Subreddit {
  const plain = NewSubreddit.parse({ name: name.replace(/^\/?r\//, '') })
  return findSubreddit(api, name) ?? attract(api, found(api.as({ id: HOUSE }), plain), USUAL_SUBSCRIBERS)
}

export function populate(api: Api): void {
  const { world, now } = api
  const random = world.stream(SERVICE)
  for (const { tag, text } of SMALL_TALK) {
    const subreddit = subredditCalled(api.as({ id: HOUSE }, now - 365 * DAY), tag)
    const voices = voicesOf(world)
    let then = api.as({ id: HOUSE }, now - random.int(4 * HOUR, 6 * DAY))
    let thing: Thing = writePost(then, accountAt(then, random.pick(voices)), subreddit, { title: text })
    tally(then, thing, random.int(2, 60), random.int(0, 8))
    for (let left = random.below(3); left > 0; left--) {
      then = api.as({ id: HOUSE }, then.now + random.int(5 * MINUTE, HOUR))
      thing = writeComment(then, accountAt(then, random.pick(voices)), thing, usualReply(random, random.between(-1, 2)))
      tally(then, thing, random.int(0, 9), random.int(0, 2))
    }
  }
}

const Count = z.int().min(0).max(1_000_000_000)
const PAST = {
  author: Handle.optional().describe('By default whoever does it. A new name becomes one of the public'),
  ups: Count.default(0).describe("Upvotes that it has already, beside its author's"),
  downs: Count.default(0),
}

function credited(api: Api, thing: Thing, ups: number, downs: number): Shown {
  tally(api, thing, ups, downs)
  return { id: thing.id, name: thing.name }
}

export const seedOperations = {
  seed_subreddit: operation({
    description: 'A subreddit is there, with subscribers. One of the drawn history is taken over',
    input: z.object({
      ...NEW_SUBREDDIT,
      subscribers: Count.default(USUAL_SUBSCRIBERS),
      staff_moderate: z.boolean().default(false).describe('Whether all the staff are its moderators'),
    }),
    backstage: true,
    handler(api, { subscribers, staff_moderate, ...input }) {
      const { name, title, public_description, description, type, link_type } = input
      const known = type === 'private' ? undefined : findSubreddit(api, name)
      const kinds = { subreddit_type: type as Subreddit['subreddit_type'], submission_type: link_type }
      const settings = { title, public_description, description, ...kinds, _founder: api.me.id, _staff: staff_moderate }
      const subreddit = api.update(Subreddits, (known ?? found(api, input)).id, settings)
      return api.show(Subreddits, attract(api, subreddit, subscribers))
    },
  }),

  seed_post: operation({
    description: 'Someone posts, perhaps with votes already. The subreddit is made if it is new',
    input: z.object({ ...NEW_POST, ...PAST }),
    backstage: true,
    handler(api, { author, ups, downs, ...input }) {
      subredditCalled(api, input.sr)
      return credited(api, submit(api.as(authorCalled(api, author)), input), ups, downs)
    },
  }),

  seed_comment: operation({
    description: 'Someone comments, perhaps with votes already',
    input: z.object({ thing_id: Fullname, text: Text, ...PAST }),
    backstage: true,
    handler: (api, { thing_id, text, author, ups, downs }) =>
      credited(api, reply(api.as(authorCalled(api, author)), thing_id, text), ups, downs),
  }),
}
