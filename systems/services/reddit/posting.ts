// Writing and voting, alike for a caller and for the public. The rules for callers are with the operations.

import { draws } from '../../chance/index.ts'
import type { Api } from '../kit/index.ts'
import { isLive, offer } from '../social/cascade.ts'
import { ranksOf } from './ranking.ts'
import {
  type Account,
  Accounts,
  type Comment,
  Comments,
  markOf,
  type Post,
  Posts,
  SERVICE,
  SITE,
  type Subreddit,
  Subscriptions,
  type Thing,
  Votes,
} from './records.ts'
import { change, entityOf, isPost, postOf } from './things.ts'

/** A new thing is put before so many subscribers, and a share of them all. */
const FIRST_READERS = 10
const [SHARE_FOR_POST, SHARE_FOR_COMMENT] = [0.25, 0.05]

function slugOf(title: string): string {
  const words = title
    .toLowerCase()
    .replace(/['’]/g, '')
    .match(/[a-z\d]+/g)
  return words?.join('_').slice(0, 50) ?? '_'
}

/** It starts with its author's upvote, which earns no karma. */
function begun(
  { world, now }: Api,
  author: Account,
  _text: string,
): Omit<Thing, 'id' | 'name' | 'permalink' | 'subreddit' | '_subreddit'> {
  const votes = { _ups: 1, _downs: 0, _ranks: ranksOf(world, 1, 0, now) }
  return {
    author: author.name,
    created_utc: now,
    edited: false,
    locked: false,
    _status: 'live',
    _text,
    _author: author.id,
    ...votes,
  }
}

interface PostDraft extends Partial<Pick<Post, 'url' | 'over_18' | 'spoiler'>> {
  readonly title: string
  readonly text?: string
}

export function writePost(
  api: Api,
  author: Account,
  { id: _subreddit, display_name: subreddit }: Subreddit,
  draft: PostDraft,
): Post {
  const { title, text = '', url, over_18 = false, spoiler = false } = draft
  const post = api.create(Posts, id => {
    const permalink = `/r/${subreddit}/comments/${id}/${slugOf(title)}/`
    const own = { title, is_self: url === undefined, url: url ?? SITE + permalink, over_18, spoiler, num_comments: 0 }
    return { name: `t3_${id}`, subreddit, ...own, permalink, _subreddit, ...begun(api, author, text) }
  })
  api.create(Votes, { ...markOf(author, post), dir: 1 })
  return post
}

export function writeComment(api: Api, author: Account, parent: Thing, text: string): Comment {
  const { id, name: link_id, subreddit, _subreddit, permalink, num_comments } = postOf(api.world, parent)
  const comment = api.create(Comments, id => ({
    name: `t1_${id}`,
    subreddit,
    link_id,
    parent_id: parent.name,
    permalink: `${permalink}${id}/`,
    _subreddit,
    _to: parent._author === author.id ? null : parent._author,
    ...begun(api, author, text),
  }))
  api.create(Votes, { ...markOf(author, comment), dir: 1 })
  api.update(Posts, id, { num_comments: num_comments + 1 })
  return comment
}

/** Adds to a thing's votes, and to its author's karma. `thing` must be as it now is. */
export function tally(api: Api, thing: Thing, ups: number, downs: number, karma = ups - downs): void {
  const { world } = api
  const [_ups, _downs] = [thing._ups + ups, thing._downs + downs]
  change(api, thing, { _ups, _downs, _ranks: ranksOf(world, _ups, _downs, thing.created_utc) })
  const field = isPost(thing) ? 'link_karma' : 'comment_karma'
  api.update(Accounts, thing._author, { [field]: Accounts.get(world, thing._author)[field] + karma })
}

/** Puts a thing before subscribers, drawn at random, and before `others`. */
export function show(
  api: Api,
  thing: Thing,
  countOf: (subscribers: number) => number,
  others: readonly number[] = [],
): void {
  const { world } = api
  const subscribers = Subscriptions.of(world).neighbours(entityOf(world, thing._subreddit), 'in')
  const count = Math.min(subscribers.length, Math.floor(countOf(subscribers.length)))
  const audience = [...others, ...draws(world, world.stream(SERVICE)).sample(subscribers, count)]
  offer(api, { service: SERVICE, post: thing.name }, Accounts.get(world, thing._author)._node, audience)
}

/** Sets a new post or comment spreading. */
export function publish(api: Api, thing: Thing): void {
  if (!isLive(api)) return
  const share = isPost(thing) ? SHARE_FOR_POST : SHARE_FOR_COMMENT
  const answered = Accounts.find(api.world, (thing as Partial<Comment>)._to)
  show(api, thing, subscribers => FIRST_READERS + share * subscribers, answered && [answered._node])
}

export function isLocked({ world }: Api, thing: Thing): boolean {
  return thing.locked || postOf(world, thing).locked
}
