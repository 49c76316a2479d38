// A post's tree of comments. What does not fit in an answer is left as a `more`, which can be opened.

import * as z from 'zod'
import { type Api, byRank, operation } from '../kit/index.ts'
import { listing } from './listing.ts'
import { rankedBy } from './ranking.ts'
import { type Comment, Comments, type Post, Posts } from './records.ts'
import { type Wrapped, wrapThing } from './things.ts'

const [DEEPEST, MOST_COMMENTS, MOST_OPENED] = [8, 500, 100]

const Id = z.string().max(20)
const Sort = z.enum(['confidence', 'best', 'top', 'new', 'old', 'controversial']).default('confidence')

interface Walk {
  readonly api: Api
  readonly sort: z.output<typeof Sort>
  readonly deepest: number
  /** How many more comments the answer has room for. */
  room: number
}

/** One that is gone stays only as a place for its replies. */
function isShown(api: Api, comment: Comment): boolean {
  const isAnswered = (): boolean => Comments.first(api.world, 'parent', comment.name) !== undefined
  return (comment._status === 'live' || isAnswered()) && api.sees(Comments, comment)
}

function repliesTo({ api, sort }: Walk, parent: string): Comment[] {
  const replies = Comments.list(api.world, { index: 'parent', equals: parent }).filter(reply => isShown(api, reply))
  if (sort === 'old') return byRank(replies, ({ created_utc }) => -created_utc)
  return byRank(replies.reverse(), ({ _ranks }) => _ranks[sort === 'best' ? 'confidence' : sort])
}

function more(rest: readonly Comment[], depth: number): Wrapped {
  const [{ id, name, parent_id }] = rest
  return { kind: 'more', data: { count: rest.length, name, id, parent_id, depth, children: rest.map(({ id }) => id) } }
}

/** Siblings get room before any of their replies do, so that one long thread cannot crowd out the rest. */
function branches(walk: Walk, comments: readonly Comment[], depth: number): Wrapped[] {
  const count = depth < walk.deepest ? Math.min(walk.room, comments.length) : 0
  walk.room -= count
  const shown = comments.slice(0, count).map(comment => {
    const { kind, data } = wrapThing(walk.api, comment)
    const replies = branches(walk, repliesTo(walk, comment.name), depth + 1)
    return { kind, data: { ...data, depth, replies: replies.length > 0 ? listing(replies) : '' } }
  })
  return count < comments.length ? [...shown, more(comments.slice(count), depth)] : shown
}

/** A comment and its replies, under a line of those that it answers, without their other replies. */
function inContext(walk: Walk, comment: Comment, context: number): Wrapped[] {
  const above: Comment[] = []
  for (let at = comment; above.length < context && at.parent_id !== at.link_id; ) {
    const parent = walk.api.find(Comments, at.parent_id.replace(/^t1_/, ''))
    if (!parent) break
    above.unshift(parent)
    at = parent
  }
  return above.reduceRight(
    (replies, parent, depth) => {
      const { kind, data } = wrapThing(walk.api, parent)
      return [{ kind, data: { ...data, depth, replies: listing(replies) } }]
    },
    branches({ ...walk, deepest: walk.deepest + above.length }, [comment], above.length),
  )
}

function flattened(things: readonly Wrapped[]): Wrapped[] {
  return things.flatMap(({ kind, data }) => {
    const replies = data.replies as '' | { data: { children: Wrapped[] } } | undefined
    return replies ? [{ kind, data: { ...data, replies: '' } }, ...flattened(replies.data.children)] : { kind, data }
  })
}

function getPost(api: Api, id: string): Post {
  return api.get(Posts, id.replace(/^t3_/, ''))
}

function commentOn(api: Api, post: Post, id: string): Comment {
  const comment = api.get(Comments, id.replace(/^t1_/, ''))
  if (comment.link_id === post.name) return comment
  throw Comments.missing(`${id} on ${post.name}`)
}

const THREADS = ['/comments/:article', '/comments/:article/:slug', '/comments/:article/:slug/:comment']

export const threadOperations = {
  get_comments: operation({
    description: 'Read a post and its tree of comments. It gives two listings: the post, and then the comments',
    input: z.object({
      article: Id.describe("The post's id or fullname"),
      comment: Id.optional().describe('Only this comment, and the replies to it'),
      context: z.int().min(0).default(0).describe('With so many of the comments above it, up to 8'),
      sort: Sort,
      depth: z.int().min(1).default(DEEPEST).describe('Up to 8'),
      limit: z.int().min(1).default(200).describe('Comments, up to 500'),
    }),
    http: {
      at: THREADS.flatMap(path => [`GET ${path}`, `GET /r/:subreddit${path}`]),
      input: ({ subreddit, slug, ...given }) => given,
    },
    sifts: { sort: order => Comments.fields(...rankedBy(order)) },
    handler(api, { article, comment, context, sort, depth, limit }) {
      const post = getPost(api, article)
      const walk = { api, sort, deepest: Math.min(depth, DEEPEST), room: Math.min(limit, MOST_COMMENTS) }
      const tree =
        comment === undefined
          ? branches(walk, repliesTo(walk, post.name), 0)
          : inContext(walk, commentOn(api, post, comment), Math.min(context, DEEPEST))
      return [listing([wrapThing(api, post)]), listing(tree)]
    },
  }),

  get_more_comments: operation({
    description: 'Open a `more` in a tree of comments. It gives them and their replies as one flat list',
    input: z.object({
      link_id: Id.describe("The post's fullname"),
      children: z.string().max(20_000).describe('Its `children`, with commas between'),
      sort: Sort,
    }),
    http: ['GET /api/morechildren', 'POST /api/morechildren'],
    sifts: { sort: order => Comments.fields(...rankedBy(order)) },
    handler(api, { link_id, children, sort }) {
      const post = getPost(api, link_id)
      const comments = [...new Set(children.split(','))].map(id => commentOn(api, post, id.trim()))
      const things = flattened(branches({ api, sort, deepest: DEEPEST, room: MOST_OPENED }, comments, 0))
      // Their depth in the whole tree is not known here.
      return {
        json: { errors: [], data: { things: things.map(({ kind, data: { depth, ...data } }) => ({ kind, data })) } },
      }
    },
  }),
}
