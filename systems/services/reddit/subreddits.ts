import * as z from 'zod'
import { type Api, allOf, failure, holdsWords, operation, type Shown, termsOf } from '../kit/index.ts'
import { highest, PAGING, type Paging, sliced } from './listing.ts'
import { type Subreddit, Subreddits, Subscriptions } from './records.ts'
import {
  entityOf,
  getSubreddit,
  moderates,
  ownAccount,
  rejected,
  SubredditName,
  subscribedTo,
  wrapSubreddit,
} from './things.ts'

export const NEW_SUBREDDIT = {
  name: SubredditName.describe('From 3 to 21 letters, digits or "_"'),
  title: z.string().max(100).optional(),
  public_description: z.string().max(500).default(''),
  description: z.string().max(10_240).default('').describe('The sidebar, with its rules'),
  type: z.enum(['public', 'restricted', 'private']).default('public').describe('If restricted, only moderators post'),
  link_type: z.enum(['any', 'link', 'self']).default('any').describe('The kinds of post that it takes'),
}
export const NewSubreddit = z.object(NEW_SUBREDDIT)

export function found(api: Api, input: z.output<typeof NewSubreddit>): Subreddit {
  const { name, title = name, public_description, description, type, link_type } = input
  if (!/^[a-z\d]\w{2,20}$/i.test(name) || /^(all|popular)$/i.test(name))
    throw rejected('BAD_SR_NAME', "that name isn't going to work", 'name')
  if (Subreddits.first(api.world, 'name', name.toLowerCase()))
    throw rejected('SUBREDDIT_EXISTS', 'that subreddit already exists', 'name')
  if (type === 'private') throw failure('unsupported', 'private subreddits are not simulated', { param: 'type' })
  const kinds = { subreddit_type: type, submission_type: link_type }
  const rest = { subscribers: 0, created_utc: api.now, _founder: api.me.id, _staff: false }
  return api.create(Subreddits, { display_name: name, title, public_description, description, ...kinds, ...rest })
}

function subscribe(api: Api, { id }: Subreddit, wanted: boolean): void {
  const { world } = api
  const [links, me, entity] = [Subscriptions.of(world), ownAccount(api)._node, entityOf(world, id)]
  if (links.linked(me, entity) === wanted) return
  if (wanted) links.link(me, entity)
  else links.unlink(me, entity)
  api.update(Subreddits, id, { subscribers: Subreddits.get(world, id).subscribers + (wanted ? 1 : -1) })
}

function listed(api: Api, all: readonly Subreddit[], paging: Paging): Shown {
  return sliced(
    all,
    paging,
    ({ id }) => `t5_${id}`,
    subreddit => wrapSubreddit(api, subreddit),
  )
}

export const subredditOperations = {
  get_subreddit: operation({
    description: "Get a subreddit's description, rules and number of subscribers, and whether you moderate it",
    input: z.object({ subreddit: SubredditName }),
    http: 'GET /r/:subreddit/about',
    handler: (api, { subreddit }) => wrapSubreddit(api, getSubreddit(api, subreddit)),
  }),

  list_subreddits: operation({
    description: 'List subreddits: the popular, the new, those you subscribe to, or those you moderate',
    input: z.object({ where: z.enum(['popular', 'new', 'subscriber', 'moderator']).default('popular'), ...PAGING }),
    http: ['GET /subreddits', 'GET /subreddits/:where{(?:popular|new)}', 'GET /subreddits/mine/:where'],
    handler(api, { where, ...paging }) {
      if (where === 'subscriber') return listed(api, subscribedTo(api), paging)
      const fits = (subreddit: Subreddit): boolean => where !== 'moderator' || moderates(api, subreddit)
      return listed(
        api,
        highest(api, Subreddits, { index: where === 'new' ? undefined : 'subscribers', where: fits }),
        paging,
      )
    },
  }),

  search_subreddits: operation({
    description: 'Find subreddits by their names and descriptions, the largest first',
    input: z.object({ q: z.string().min(1).max(512), ...PAGING }),
    http: 'GET /subreddits/search',
    sifts: { q: Subreddits.fields('display_name', 'title', 'public_description') },
    handler(api, { q, ...paging }) {
      const says = allOf(termsOf(q), ({ value }) => holdsWords(value))
      const where = ({ display_name, title, public_description }: Subreddit): boolean =>
        says(`${display_name} ${title} ${public_description}`)
      return listed(api, highest(api, Subreddits, { index: 'subscribers', where }), paging)
    },
  }),

  subscribe: operation({
    description: 'Subscribe to subreddits, which puts their posts on your front page, or leave them',
    input: z.object({
      sr_name: z.string().max(2000).describe('Names, with commas between'),
      action: z.enum(['sub', 'unsub']).default('sub'),
    }),
    http: { at: 'POST /api/subscribe', input: ({ sr, ...given }) => ({ sr_name: sr, ...given }) },
    handler(api, { sr_name, action }) {
      for (const name of sr_name.split(',')) subscribe(api, getSubreddit(api, name.trim()), action === 'sub')
      return {}
    },
  }),

  create_subreddit: operation({
    description: 'Make a subreddit, of which you are the moderator and the first subscriber',
    input: NewSubreddit,
    http: 'POST /api/site_admin',
    handler(api, input) {
      subscribe(api, found(api, input), true)
      return { json: { errors: [] } }
    },
  }),
}
