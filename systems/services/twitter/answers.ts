// The arguments that choose fields and expansions, and the bodies that follow from them.

import * as z from 'zod'
import { type Api, type Arguments, failure, only, type Route, type Shown } from '../kit/index.ts'
import { ownUser, userCalled, userWithId } from './accounts.ts'
import { type Tweet, Tweets, type User, Users } from './records.ts'

/** All that X knows. One that a record lacks is left out, as X leaves out what is empty. */
const KNOWN = {
  tweet_fields: `article attachments author_id card_uri community_id context_annotations conversation_id created_at
    display_text_range edit_controls edit_history_tweet_ids entities geo id in_reply_to_user_id lang media_metadata
    note_tweet possibly_sensitive public_metrics referenced_tweets reply_settings scopes source text withheld`,
  user_fields: `affiliation connection_status created_at description entities id location most_recent_tweet_id name
    pinned_tweet_id profile_banner_url profile_image_url protected public_metrics url username verified verified_type withheld`,
  expansions: `attachments.media_keys attachments.poll_ids author_id edit_history_tweet_ids entities.mentions.username
    geo.place_id in_reply_to_user_id pinned_tweet_id referenced_tweets.id referenced_tweets.id.author_id`,
}
const OWNERS_METRICS = ['non_public_metrics', 'organic_metrics', 'promoted_metrics']

/** X's have up to 19 digits, which last until 2086. A world may be set later. */
export const TweetId = z.string().regex(/^\d{1,22}$/, 'expected up to 22 digits, as text')
export const UserId = z.string().min(1).max(60)
export const OwnId = UserId.optional().describe('Your own id, which may be left out')
export const Token = z.string().max(400).optional().describe('The `meta.next_token` of the page before')
const Names = z.union([z.string().max(2100), z.array(z.string().max(60)).max(100)])

export function names(usual: string): z.ZodDefault<typeof Names> {
  return Names.default(usual)
}

export function listOf(given: z.output<typeof Names>): string[] {
  return [given].flat().flatMap(text => text.split(',').flatMap(name => name.trim() || []))
}

/** A tool gives what a reader would want. Over HTTP the defaults are X's own, which are bare. */
export const TWEET_FIELDS = {
  tweet_fields: names('author_id,created_at,conversation_id,referenced_tweets,public_metrics').describe(
    'With commas between. Others are entities, in_reply_to_user_id and reply_settings',
  ),
  expansions: names('author_id').describe('What to add under `includes`, such as referenced_tweets.id'),
  user_fields: names('').describe('Of the included users, such as public_metrics'),
}
export const USER_FIELDS = {
  ...TWEET_FIELDS,
  tweet_fields: names(''),
  expansions: names(''),
  user_fields: names('description,verified,created_at,public_metrics').describe('With commas between'),
}
export type Fields = z.output<z.ZodObject<typeof TWEET_FIELDS>>

export function reading(...paths: string[]): Route {
  return {
    at: paths.map(path => `GET ${path}`),
    input: (given): Arguments => ({ tweet_fields: '', expansions: '', user_fields: '', ...given }),
  }
}

export function invalid(param: string, message: string): Error {
  return failure('invalid', message, { param })
}

/** The caller, whose id a path must hold if it has one. */
export function checkOwn(api: Api, id: string | undefined): User {
  const me = ownUser(api)
  if (id === undefined || userCalled(api.world, id)?.id === me.id) return me
  throw invalid('id', `The \`id\` query parameter value [${id}] must be the same as the authenticating user [${me.id}]`)
}

function chosen(fields: Fields, param: keyof Fields): string[] {
  const [asked, known] = [listOf(fields[param]), KNOWN[param].split(/\s+/)]
  const stray = asked.find(name => !known.includes(name))
  if (stray === undefined) return asked
  if (OWNERS_METRICS.includes(stray)) throw failure('unsupported', `${stray} is not simulated; use public_metrics`)
  throw invalid(param, `The \`${param.replace('_', '.')}\` query parameter value [${stray}] is not one of [${known}]`)
}

/** Checks the fields, and gives a user as the caller asked for them. */
export function userShape(api: Api, fields: Fields): (user: User) => Shown {
  const keys = ['id', 'name', 'username', ...chosen(fields, 'user_fields')]
  return user => only(api.show(Users, user), keys)
}

/** `data` and `includes`, each left out if it is empty. `shown` are the tweets, if a page has shown them already. */
export function tweetsBody(
  api: Api,
  fields: Fields,
  tweets: readonly Tweet[],
  shown = tweets.map(tweet => api.show(Tweets, tweet)),
): { data?: Shown[]; includes?: Shown } {
  const [expansions, shapeOf] = [chosen(fields, 'expansions'), userShape(api, fields)]
  const wants = (name: string): boolean => expansions.includes(name)
  const withAuthors = wants('referenced_tweets.id.author_id')
  // An expansion brings the field that it starts from.
  const roots = [...expansions.map(name => name.split('.')[0]), ...(withAuthors ? ['author_id'] : [])]
  const keys = ['id', 'text', 'edit_history_tweet_ids', ...chosen(fields, 'tweet_fields'), ...roots]
  if (tweets.length === 0) return {}
  // From what is shown, so that an expansion tells nothing of a field that the role may not see.
  const seen = shown as Partial<Tweet>[]
  const references = roots.includes('referenced_tweets') ? seen.flatMap(tweet => tweet.referenced_tweets ?? []) : []
  const others = [...new Set(references.map(({ id }) => id))]
    .flatMap(id => api.find(Tweets, id) ?? [])
    .map(tweet => api.show(Tweets, tweet))
  const ids = [
    ...seen.flatMap(({ author_id, in_reply_to_user_id, entities }) => [
      wants('author_id') && author_id,
      wants('in_reply_to_user_id') && in_reply_to_user_id,
      ...((wants('entities.mentions.username') && entities?.mentions) || []).map(({ id }) => id),
    ]),
    ...others.map(({ author_id }) => withAuthors && author_id),
  ]
  const users = [...new Set(ids)]
    .flatMap(id => (typeof id === 'string' && userWithId(api.world, id)) || [])
    .filter(user => api.sees(Users, user))
  const parts = { users: users.map(shapeOf), tweets: others.map(tweet => only(tweet, keys)) }
  const includes = Object.entries(parts).filter(([, { length }]) => length > 0)
  return {
    data: shown.map(tweet => only(tweet, keys)),
    ...(includes.length > 0 && { includes: Object.fromEntries(includes) }),
  }
}

export function pageSize(least: number, most: number, usual: number): z.ZodDefault<z.ZodInt> {
  return z.int().min(least).max(most).default(usual)
}

export function badToken(token: string): Error {
  return invalid('pagination_token', `The \`pagination_token\` query parameter value [${token}] is not valid`)
}

/** A page of a list that is worked out whole, with its `meta`. */
export function sliced<Item>(all: readonly Item[], size: number, token = 'o0'): { items: Item[]; meta: Shown } {
  if (!/^o\d{1,9}$/.test(token)) throw badToken(token)
  const start = Number(token.slice(1))
  const items = all.slice(start, start + size)
  const next_token = start + size < all.length ? `o${start + size}` : undefined
  const previous_token = start > 0 ? `o${Math.max(0, start - size)}` : undefined
  return {
    items,
    meta: { result_count: items.length, ...(next_token && { next_token }), ...(previous_token && { previous_token }) },
  }
}
