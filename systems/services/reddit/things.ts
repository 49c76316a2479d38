// Finding accounts, subreddits, posts and comments, and showing each as it is for the caller.

import type { WorldView } from 'tickworld'
import * as z from 'zod'
import { type Api, failure, type Person, type Records, type Shown } from '../kit/index.ts'
import { actingAs, join, Member, namesAt, nodeOf } from '../social/members.ts'
import {
  type Account,
  Accounts,
  type Comment,
  Comments,
  markOf,
  missing,
  type Post,
  Posts,
  Saves,
  type Subreddit,
  Subreddits,
  Subscriptions,
  type Thing,
  Votes,
} from './records.ts'

export const Fullname = z.string().max(20).describe("A post's or a comment's `name`, such as t3_1b2cd4e")
export const SubredditName = z.string().min(1).max(60)

/** One of the errors that Reddit gives a form, with a status of 200. */
export function rejected(code: string, message: string, param?: string): Error {
  return failure('invalid', message, { code, param })
}

function open(api: Api, name: string, _node: number): Account {
  return api.create(Accounts, { name, link_karma: 0, comment_karma: 0, created_utc: api.now, _node })
}

export function enrol(api: Api, person: Person): void {
  open(api, person.handle, join(api.world, person))
}

/** One of the crowd has an account from when they first write. */
export function accountAt(api: Api, node: number): Account {
  const { world } = api
  return (
    Accounts.first(world, 'node', node) ??
    open(actingAs(api, node), namesAt(world.columns(Member).place[node]).handle, node)
  )
}

export function ownAccount(api: Api): Account {
  return accountAt(api, nodeOf(api.world, api.me.id))
}

function called<Row extends Account | Subreddit>(api: Api, kind: Records<Row>, name: string): Row | undefined {
  return api.find(kind, kind.first(api.world, 'name', name.replace(/^\/?[ru]\//, '').toLowerCase())?.id)
}

export function getAccount(api: Api, name: string | undefined): Account {
  const account = name === undefined ? ownAccount(api) : called(api, Accounts, name)
  if (account) return account
  throw Accounts.missing(name as string)
}

/** By its name, with or without `r/`, or by its fullname. */
export function findSubreddit(api: Api, name: string): Subreddit | undefined {
  return called(api, Subreddits, name) ?? (name.startsWith('t5_') ? api.find(Subreddits, name.slice(3)) : undefined)
}

export function getSubreddit(api: Api, name: string): Subreddit {
  const subreddit = findSubreddit(api, name)
  if (subreddit) return subreddit
  throw Subreddits.missing(name)
}

export function entityOf(world: WorldView, subreddit: string): number {
  return Subreddits.entityOf(world, subreddit) as number
}

export function subscribedTo(api: Api): Subreddit[] {
  const { world } = api
  const entities = Subscriptions.of(world).neighbours(ownAccount(api)._node)
  return entities.map(entity => Subreddits.stored(world, entity).row).filter(row => api.sees(Subreddits, row))
}

export function moderates({ me }: Api, { _founder, _staff }: Subreddit): boolean {
  return me.id === _founder || (_staff && me.kind === 'staff')
}

export function moderatesThing(api: Api, { _subreddit }: Thing): boolean {
  return moderates(api, Subreddits.get(api.world, _subreddit))
}

export function isPost(thing: Thing): thing is Post {
  return thing.name.startsWith('t3_')
}

function kindOf(fullname: string): Records<Thing> {
  return (fullname.startsWith('t3_') ? Posts : Comments) as Records<Thing>
}

export function findThing(api: Api, fullname: string): Thing | undefined {
  return /^t[13]_/.test(fullname) ? api.find(kindOf(fullname), fullname.slice(3)) : undefined
}

export function getThing(api: Api, fullname: string): Thing {
  const thing = findThing(api, fullname)
  if (thing) return thing
  throw missing('post or comment with the fullname')(fullname)
}

/** As it now is, though `thing` may be older. */
export function postOf(world: WorldView, thing: Thing): Post {
  return Posts.get(world, isPost(thing) ? thing.id : (thing as Comment).link_id.slice(3))
}

export function change(api: Api, { id, name }: Thing, changes: Partial<Thing>): Thing {
  return api.update(kindOf(name), id, changes)
}

export interface Wrapped {
  readonly kind: string
  readonly data: Shown
}

/** With the caller's own vote. What has been removed is still read by its author and the moderators. */
export function wrapThing(api: Api, thing: Thing, shown = api.show(kindOf(thing.name), thing)): Wrapped {
  const { world } = api
  const me = ownAccount(api)
  const { id } = markOf(me, thing)
  const vote = Votes.find(world, id)
  const field = isPost(thing) ? 'selftext' : 'body'
  const isPrivy =
    thing._status === 'removed' && field in shown && (thing._author === me.id || moderatesThing(api, thing))
  const privy = isPrivy ? { [field]: thing._text, removed: true } : undefined
  const data = { ...shown, ...privy, likes: vote ? vote.dir > 0 : null, saved: Saves.find(world, id) !== undefined }
  return { kind: thing.name.slice(0, 2), data }
}

export function wrapSubreddit(api: Api, subreddit: Subreddit): Wrapped {
  const { world } = api
  const user_is_subscriber = Subscriptions.of(world).linked(ownAccount(api)._node, entityOf(world, subreddit.id))
  const data = { ...api.show(Subreddits, subreddit), user_is_subscriber, user_is_moderator: moderates(api, subreddit) }
  return { kind: 't5', data }
}
