import type { Refusal } from 'tickworld'
import { type Network, network } from '../../networks/index.ts'
import { failure, type Id, publicPart, type Records, records } from '../kit/index.ts'
import type { States } from '../kit/records.ts'
import type { Ranks } from './ranking.ts'

export const SERVICE = 'reddit'
/** Links in records lead to no real host. */
export const SITE = 'https://reddit.example'
/** From a member to a subreddit's entity. */
export const Subscriptions: Network = network('reddit.Subscriptions', { directed: true })

export interface Account {
  readonly id: string
  readonly name: string
  readonly link_karma: number
  readonly comment_karma: number
  readonly created_utc: number
  /** Their entity among the members. */
  readonly _node: number
}

export interface Subreddit {
  readonly id: string
  readonly display_name: string
  readonly title: string
  readonly public_description: string
  readonly description: string
  readonly subreddit_type: 'public' | 'restricted'
  readonly submission_type: 'any' | 'link' | 'self'
  readonly subscribers: number
  readonly created_utc: number
  /** The person who made it, and whether all the staff moderate it with them. */
  readonly _founder: string
  readonly _staff: boolean
}

/** What posts and comments share. */
export interface Thing {
  readonly id: string
  /** Its fullname. */
  readonly name: string
  readonly author: string
  readonly subreddit: string
  readonly permalink: string
  readonly created_utc: number
  readonly edited: number | false
  readonly locked: boolean
  readonly _status: 'live' | 'removed' | 'deleted'
  readonly _text: string
  /** An account's id, and a subreddit's. */
  readonly _author: string
  readonly _subreddit: string
  readonly _ups: number
  readonly _downs: number
  readonly _ranks: Ranks
}

export interface Post extends Thing {
  readonly title: string
  readonly is_self: boolean
  readonly url: string
  readonly over_18: boolean
  readonly spoiler: boolean
  readonly num_comments: number
}

export interface Comment extends Thing {
  readonly link_id: string
  readonly parent_id: string
  /** The account in whose inbox it is. */
  readonly _to: string | null
}

/** An account's vote on a thing, or its saving of one. */
export interface Mark {
  readonly id: string
  readonly account: string
  readonly thing: string
}

export function missing(noun: string): (id: Id) => Refusal {
  return id => failure('not-found', `there is no ${noun} ${id}`)
}

/** In base 36. Each kind counts from a number of its own. */
function idsFrom(start: number): (serial: number) => string {
  return serial => (start + serial).toString(36)
}

export const Accounts: Records<Account> = records<Account>('reddit.Account', {
  id: idsFrom(900_000_000),
  indexes: { name: ({ name }) => name.toLowerCase(), node: ({ _node }) => _node },
  present: account => ({
    ...publicPart(account),
    total_karma: account.link_karma + account.comment_karma,
    created: account.created_utc,
    has_verified_email: true,
    is_gold: false,
  }),
  missing: missing('user'),
})

export const Subreddits: Records<Subreddit> = records<Subreddit>('reddit.Subreddit', {
  id: idsFrom(4_600_000),
  indexes: { name: ({ display_name }) => display_name.toLowerCase(), subscribers: ({ subscribers }) => subscribers },
  present: subreddit => ({
    ...publicPart(subreddit),
    name: `t5_${subreddit.id}`,
    display_name_prefixed: `r/${subreddit.display_name}`,
    url: `/r/${subreddit.display_name}/`,
    created: subreddit.created_utc,
    over18: false,
  }),
  patchy: ['public_description'],
  missing: missing('subreddit'),
})

const STATES: States = {
  field: '_status',
  moves: { live: ['removed', 'deleted'], removed: ['live', 'deleted'], deleted: [] },
}

/** Reddit tells nobody the true votes: `ups` is the score, and `downs` is 0. */
function presentThing(thing: Thing, score: number): object {
  const { _status, _author, _subreddit, subreddit, created_utc } = thing
  return {
    ...publicPart(thing),
    ...(_status === 'deleted' ? { author: '[deleted]' } : { author_fullname: `t2_${_author}` }),
    subreddit_id: `t5_${_subreddit}`,
    subreddit_name_prefixed: `r/${subreddit}`,
    score,
    ups: score,
    downs: 0,
    created: created_utc,
    stickied: false,
    distinguished: null,
  }
}

function textOf({ _status, _text }: Thing): string {
  return _status === 'live' ? _text : `[${_status}]`
}

export function domainOf({ is_self, subreddit, url }: Post): string {
  return is_self ? `self.${subreddit}` : (/\/\/(?:www\.)?([^/:?#]+)/i.exec(url)?.[1].toLowerCase() ?? '')
}

export const LISTED = ['hot', 'new', 'top', 'controversial'] as const

/** One that has been taken down is in no subreddit's list. */
function listedBy(order: keyof Ranks): (post: Post) => (string | number | null)[] {
  return ({ _status, _subreddit, _ranks }) => [_status === 'live' ? _subreddit : null, _ranks[order]]
}

const byAuthor = ({ _author, created_utc }: Thing): (string | number)[] => [_author, created_utc]

export const Posts: Records<Post> = records<Post>('reddit.Post', {
  id: idsFrom(2_846_000_000),
  indexes: {
    ...Object.fromEntries(LISTED.map(order => [order, listedBy(order)])),
    author: byAuthor,
    url: ({ _status, _subreddit, url }) => [_status === 'live' ? _subreddit : null, url],
  },
  states: STATES,
  present: post => ({
    ...presentThing(post, Math.max(0, post._ranks.top)),
    selftext: post.is_self ? textOf(post) : '',
    domain: domainOf(post),
    upvote_ratio: Math.round((100 * post._ups) / Math.max(1, post._ups + post._downs)) / 100,
    removed_by_category: { live: null, removed: 'moderator', deleted: 'deleted' }[post._status],
    link_flair_text: null,
  }),
  patchy: ['upvote_ratio', 'domain'],
  missing: missing('post'),
})

export const Comments: Records<Comment> = records<Comment>('reddit.Comment', {
  id: idsFrom(45_000_000_000),
  indexes: {
    parent: ({ parent_id }) => parent_id,
    author: byAuthor,
    new: ({ _subreddit, created_utc }) => [_subreddit, created_utc],
    to: ({ _to, created_utc }) => [_to, created_utc],
  },
  states: STATES,
  present: comment => ({ ...presentThing(comment, comment._ranks.top), body: textOf(comment) }),
  missing: missing('comment'),
})

export function markOf({ id }: Account, { name }: Thing): Mark {
  return { id: `${id}-${name}`, account: id, thing: name }
}

export const Votes: Records<Mark & { readonly dir: number }> = records('reddit.Vote', {
  indexes: { account: ({ account, dir }) => [account, dir] },
})
export const Saves: Records<Mark> = records<Mark>('reddit.Save', { indexes: { account: ({ account }) => account } })
