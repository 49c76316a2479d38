// Lists of posts: a subreddit's, the front page, and what a search finds.

import * as z from 'zod'
import { own } from '../../common/data.ts'
import {
  type Api,
  byRank,
  DAY,
  failure,
  HOUR,
  holdsWholeWords,
  operation,
  type Shown,
  type Term,
  termsOf,
} from '../kit/index.ts'
import { parseQuery, type Test } from '../social/query.ts'
import { highest, listing, PAGING, type Paging, sizeOf, sliced } from './listing.ts'
import { paceOf, rankedBy } from './ranking.ts'
import { Comments, domainOf, LISTED, type Post, Posts, Subreddits } from './records.ts'
import { findSubreddit, findThing, getSubreddit, subscribedTo, wrapSubreddit, wrapThing } from './things.ts'

const SPANS = { hour: HOUR, day: DAY, week: 7 * DAY, month: 30 * DAY, year: 365 * DAY, all: Infinity }
const Span = z.enum(['hour', 'day', 'week', 'month', 'year', 'all'])
const Scope = z.string().max(2000).optional()
const SORTS = [...LISTED, 'rising', 'best'] as const
const SORT = `:sort{(?:${SORTS.join('|')})}`
const MOST_IDS = 100

const FIELDS: Readonly<Record<string, (post: Post) => string>> = {
  title: ({ title }) => title,
  selftext: ({ _text }) => _text,
  url: ({ url }) => url,
  site: domainOf,
}
const FLAGS: Readonly<Record<string, 'is_self' | 'over_18'>> = { self: 'is_self', nsfw: 'over_18' }

/** The ids of the subreddits that a name such as `a+b` or `all` means. */
function idsOf(api: Api, scope: string): string[] {
  if (!/^(all|popular)$/i.test(scope)) return scope.split('+').map(name => getSubreddit(api, name).id)
  return Subreddits.list(api.world).flatMap(subreddit => (api.sees(Subreddits, subreddit) ? subreddit.id : []))
}

function frontPageOf(api: Api): string[] {
  const subscribed = subscribedTo(api)
  return subscribed.length > 0 ? subscribed.map(({ id }) => id) : idsOf(api, 'all')
}

function slicedPosts(api: Api, posts: readonly Post[], paging: Paging): Shown {
  return sliced(
    posts,
    paging,
    ({ name }) => name,
    post => wrapThing(api, post),
  )
}

/** The latest posts since a moment. */
function latest(api: Api, among: readonly string[], since: number, where?: Test<Post>): readonly Post[] {
  return highest(api, Posts, { index: 'new', among, from: Number.isFinite(since) ? since : undefined, where })
}

function indexed(api: Api, among: readonly string[], index: (typeof LISTED)[number], paging: Paging): Shown {
  const [after, before] = [paging.after, paging.before].map(name =>
    name ? { id: name.replace(/^t3_/, '') } : undefined,
  )
  const { rows, items, more } = api.page(Posts, { index, among, reverse: true, limit: sizeOf(paging), after, before })
  const [hasNext, hasPrevious] = before ? [true, more] : [more, after !== undefined]
  const children = rows.map((post, at) => wrapThing(api, post, items[at]))
  return listing(children, hasNext ? rows.at(-1)?.name : undefined, hasPrevious ? rows[0]?.name : undefined)
}

/** An unknown field is only a word, as on Reddit. */
function testOf({ key = '', value }: Term): Test<Post> {
  const [field, flag] = [own(FIELDS, key), own(FLAGS, key)]
  if (key === 'author' || key === 'subreddit') return post => post[key].toLowerCase() === value
  if (flag) return post => post[flag] === ['yes', 'true', '1'].includes(value)
  if (key === 'flair') throw failure('unsupported', 'flair is not simulated', { param: 'q' })
  const says = holdsWholeWords(field || key === '' ? value : `${key} ${value}`)
  return field ? post => says(field(post)) : ({ title, _text }) => says(title) || says(_text)
}

/** Each word in the title counts for as much as ten times the score. */
function relevanceTo({ world }: Api, query: string): (post: Post) => number {
  const words = termsOf(query.replace(/\b(AND|OR)\b|[()]/g, ' ').replace(/\bNOT\s+/g, '-')).flatMap(
    ({ key, negated, value }) => (key || negated ? [] : holdsWholeWords(value)),
  )
  return ({ title, _ranks }) =>
    words.filter(says => says(title)).length + world.math.log(Math.max(1, _ranks.top)) / world.math.log(10)
}

export const postOperations = {
  list_posts: operation({
    description:
      "List a subreddit's posts, or your front page, which has those of the subreddits that you subscribe to",
    input: z.object({
      subreddit: Scope.describe('A name, several with + between, or all. By default, your front page'),
      sort: z.enum(SORTS).default('hot'),
      t: Span.default('day').describe('How far back top and controversial look'),
      ...PAGING,
    }),
    http: ['GET /r/:subreddit', `GET /r/:subreddit/${SORT}`, 'GET /', `GET /${SORT}`],
    sifts: { sort: order => Posts.fields(...rankedBy(order)), t: Posts.fields('created_utc') },
    handler(api, { subreddit, sort, t, ...paging }) {
      const among = subreddit === undefined ? frontPageOf(api) : idsOf(api, subreddit)
      if (sort === 'rising') {
        const rising = byRank(latest(api, among, api.now - DAY), post =>
          paceOf(post._ranks, post.num_comments, api.now),
        )
        return slicedPosts(api, rising, paging)
      }
      if ((sort !== 'top' && sort !== 'controversial') || t === 'all')
        return indexed(api, among, sort === 'best' ? 'hot' : sort, paging)
      return slicedPosts(
        api,
        byRank(latest(api, among, api.now - SPANS[t]), ({ _ranks }) => _ranks[sort]),
        paging,
      )
    },
  }),

  list_new_comments: operation({
    description: "List the latest comments on all of a subreddit's posts, the newest first",
    input: z.object({ subreddit: Scope.unwrap().describe('A name, several with + between, or all'), ...PAGING }),
    http: 'GET /r/:subreddit/comments',
    handler(api, { subreddit, ...paging }) {
      const among = idsOf(api, subreddit)
      return sliced(
        highest(api, Comments, { index: 'new', among, where: ({ _status }) => _status === 'live' }),
        paging,
        ({ name }) => name,
        comment => wrapThing(api, comment),
      )
    },
  }),

  search: operation({
    description: 'Search the titles and text of posts',
    input: z.object({
      q: z
        .string()
        .min(1)
        .max(512)
        .describe('Words, "phrases", author:, subreddit:, title:, site:, self:yes, OR, NOT, (…)'),
      subreddit: Scope.describe('Only within this one'),
      restrict_sr: z.boolean().default(true).describe('If false, `subreddit` limits nothing'),
      sort: z.enum(['relevance', 'hot', 'top', 'new', 'comments']).default('relevance'),
      t: Span.default('all'),
      type: z.literal('link').optional(),
      ...PAGING,
    }),
    http: { at: ['GET /search', 'GET /r/:subreddit/search'], input: given => ({ restrict_sr: false, ...given }) },
    sifts: {
      q: Posts.fields('title', 'selftext', 'url', 'domain', 'author', 'subreddit', 'is_self', 'over_18'),
      sort: order => Posts.fields(...rankedBy(order)),
      t: Posts.fields('created_utc'),
    },
    handler(api, { q, subreddit = 'all', restrict_sr, sort, t, ...paging }) {
      const where = parseQuery(q, testOf, { param: 'q', words: ['AND', 'NOT'] })
      const found = latest(api, idsOf(api, restrict_sr ? subreddit : 'all'), api.now - SPANS[t], where)
      const relevance = relevanceTo(api, q)
      const rankOf = (post: Post): number =>
        sort === 'relevance' ? relevance(post) : sort === 'comments' ? post.num_comments : post._ranks[sort]
      return slicedPosts(api, byRank(found, rankOf), paging)
    },
  }),

  get_info: operation({
    description: 'Get up to 100 posts, comments or subreddits by their fullnames. Unknown ones are left out',
    input: z.object({ id: z.string().max(2000).describe('Such as t3_1b2cd4e,t1_ko0x1ab') }),
    http: 'GET /api/info',
    handler(api, { id }) {
      const children = id.split(',', MOST_IDS).flatMap(name => {
        const [thing, subreddit] = [findThing(api, name), name.startsWith('t5_') && findSubreddit(api, name)]
        return thing ? wrapThing(api, thing) : subreddit ? wrapSubreddit(api, subreddit) : []
      })
      return listing(children)
    },
  }),
}
