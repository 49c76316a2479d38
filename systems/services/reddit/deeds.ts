// What an account does: submit, comment, vote, edit, delete and save, and what a moderator does beside.

import * as z from 'zod'
import { type Api, DAY, failure, type Operation, operation, type Shown } from '../kit/index.ts'
import { withdraw } from '../social/cascade.ts'
import { isLocked, publish, tally, writeComment, writePost } from './posting.ts'
import { type Comment, markOf, type Post, Posts, Saves, SERVICE, SITE, type Thing, Votes } from './records.ts'
import {
  change,
  Fullname,
  findSubreddit,
  getThing,
  isPost,
  moderates,
  moderatesThing,
  ownAccount,
  postOf,
  rejected,
  SubredditName,
  wrapThing,
} from './things.ts'

const [LONGEST_TITLE, LONGEST_COMMENT, LONGEST_POST] = [300, 10_000, 40_000]
const ARCHIVED_AFTER = 180 * DAY

export const Text = z
  .string()
  .max(2 * LONGEST_POST)
  .describe('Markdown')
export const NEW_POST = {
  sr: SubredditName.describe("The subreddit's name"),
  title: z
    .string()
    .max(10 * LONGEST_TITLE)
    .describe('Up to 300 characters'),
  kind: z.enum(['self', 'link']).optional().describe('By default link if there is a url, and otherwise self'),
  text: Text.optional(),
  url: z.string().max(2000).optional(),
  resubmit: z.boolean().default(false).describe('Post a link even if the subreddit has it already'),
  nsfw: z.boolean().optional(),
  spoiler: z.boolean().optional(),
}
const OfThing = z.object({ id: Fullname })

function checked(text: string, param: string, longest: number, { optional = false } = {}): string {
  if (!optional && text.trim() === '') throw rejected('NO_TEXT', 'we need something here', param)
  if (text.length > longest) throw rejected('TOO_LONG', `this is too long (max: ${longest})`, param)
  return text.trim()
}

export function submit(api: Api, input: z.output<z.ZodObject<typeof NEW_POST>>): Post {
  const { sr, url, kind = url ? 'link' : 'self', text = '', nsfw: over_18, spoiler } = input
  const subreddit = findSubreddit(api, sr)
  if (!subreddit) throw rejected('SUBREDDIT_NOEXIST', "that subreddit doesn't exist", 'sr')
  if (subreddit.subreddit_type === 'restricted' && !moderates(api, subreddit))
    throw rejected('SUBREDDIT_NOTALLOWED', "you aren't allowed to post there.", 'sr')
  if (subreddit.submission_type !== 'any' && subreddit.submission_type !== kind)
    throw kind === 'self'
      ? rejected('NO_SELFS', "that subreddit doesn't allow text posts", 'sr')
      : rejected('NO_LINKS', 'that subreddit only allows text posts', 'sr')
  const title = checked(input.title, 'title', LONGEST_TITLE)
  if (kind === 'link') {
    if (!url) throw rejected('NO_URL', 'a url is required', 'url')
    if (!/^https?:\/\/[^\s/.]+\.[^\s/]\S*$/i.test(url)) throw rejected('BAD_URL', 'you should check that url', 'url')
    if (text !== '') throw failure('unsupported', 'a link post with text is not simulated; add the text as a comment')
    if (!input.resubmit && Posts.first(api.world, 'url', [subreddit.id, url]))
      throw rejected('ALREADY_SUB', 'that link has already been submitted', 'url')
  }
  const body = kind === 'link' ? { url } : { text: checked(text, 'text', LONGEST_POST, { optional: true }) }
  const post = writePost(api, ownAccount(api), subreddit, { title, ...body, over_18, spoiler })
  publish(api, post)
  return post
}

function checkCurrent(api: Api, thing: Thing, param: string): void {
  if (api.now - postOf(api.world, thing).created_utc > ARCHIVED_AFTER)
    throw rejected('TOO_OLD', "that's a piece of history now; it's too late to reply to it or vote on it", param)
}

export function reply(api: Api, fullname: string, text: string): Comment {
  const parent = getThing(api, fullname)
  if (parent._status === 'deleted')
    throw isPost(parent)
      ? rejected('DELETED_LINK', 'the link you are commenting on has been deleted', 'parent')
      : rejected('DELETED_COMMENT', 'that comment has been deleted', 'parent')
  if (isLocked(api, parent) && !moderatesThing(api, parent))
    throw rejected('THREAD_LOCKED', 'Comments are locked.', 'parent')
  checkCurrent(api, parent, 'parent')
  const comment = writeComment(api, ownAccount(api), parent, checked(text, 'text', LONGEST_COMMENT))
  publish(api, comment)
  return comment
}

function answer(api: Api, thing: Thing): Shown {
  return { json: { errors: [], data: { things: [wrapThing(api, thing)] } } }
}

function ownThing(api: Api, fullname: string): Thing {
  const thing = getThing(api, fullname)
  if (thing._author === ownAccount(api).id) return thing
  throw failure('forbidden', `only its author can change ${fullname}`, { code: 'NOT_AUTHOR' })
}

function alter(api: Api, thing: Thing, changes: Partial<Thing>): Shown {
  if (change(api, thing, changes)._status !== 'live') withdraw(api.world, { service: SERVICE, post: thing.name })
  return {}
}

function moderation(path: string, description: string, changes: Partial<Thing>, input = OfThing): Operation {
  return operation({
    description: `${description}, as a moderator of its subreddit`,
    input,
    http: `POST /api/${path}`,
    handler(api, { id }) {
      const thing = getThing(api, id)
      if (!moderatesThing(api, thing))
        throw failure('forbidden', `You must be a moderator of r/${thing.subreddit} to do that.`, {
          code: 'MOD_REQUIRED',
        })
      return thing._status === 'deleted' ? {} : alter(api, thing, changes)
    },
  })
}

export const deedOperations = {
  submit: operation({
    description: 'Submit a text post or a link to a subreddit',
    input: z.object(NEW_POST),
    http: 'POST /api/submit',
    handler(api, input) {
      const { id, name, permalink } = submit(api, input)
      return { json: { errors: [], data: { url: SITE + permalink, drafts_count: 0, id, name } } }
    },
  }),

  comment: operation({
    description: 'Comment on a post, or reply to a comment',
    input: z.object({ thing_id: Fullname, text: Text }),
    http: { at: 'POST /api/comment', input: ({ parent, ...given }) => ({ thing_id: parent, ...given }) },
    handler: (api, { thing_id, text }) => answer(api, reply(api, thing_id, text)),
  }),

  vote: operation({
    description: 'Vote on a post or a comment. A later vote replaces your last',
    input: z.object({ id: Fullname, dir: z.int().min(-1).max(1).describe('1 for up, -1 for down, 0 for neither') }),
    http: 'POST /api/vote',
    handler(api, { id, dir }) {
      const [thing, me] = [getThing(api, id), ownAccount(api)]
      checkCurrent(api, thing, 'id')
      const mark = markOf(me, thing)
      const before = Votes.find(api.world, mark.id)?.dir ?? 0
      if (dir === before) return {}
      if (before !== 0) api.remove(Votes, mark.id)
      if (dir !== 0) api.create(Votes, { ...mark, dir })
      const [ups, downs] = [1, -1].map(way => Number(dir === way) - Number(before === way))
      tally(api, thing, ups, downs, thing._author === me.id ? 0 : ups - downs)
      return {}
    },
  }),

  edit: operation({
    description: 'Replace the text of your own comment or text post. A title cannot change',
    input: z.object({ thing_id: Fullname, text: Text }),
    http: 'POST /api/editusertext',
    handler(api, { thing_id, text }) {
      const thing = ownThing(api, thing_id)
      if (thing._status === 'deleted') throw rejected('DELETED_THING', 'that element has been deleted', 'thing_id')
      if (isPost(thing) && !thing.is_self) throw rejected('NO_CHANGE_KIND', 'a link has no text to edit', 'thing_id')
      const _text = checked(text, 'text', isPost(thing) ? LONGEST_POST : LONGEST_COMMENT, { optional: isPost(thing) })
      return answer(api, change(api, thing, { _text, edited: api.now }))
    },
  }),

  delete: operation({
    description: 'Delete your own post or comment, for good. Replies to it stay',
    input: OfThing,
    http: 'POST /api/del',
    handler: (api, { id }) => alter(api, ownThing(api, id), { _status: 'deleted', _text: '' }),
  }),

  save: operation({
    description: 'Save a post or a comment, to find it again in your history',
    input: OfThing,
    http: 'POST /api/save',
    handler(api, { id }) {
      const mark = markOf(ownAccount(api), getThing(api, id))
      if (!Saves.find(api.world, mark.id)) api.create(Saves, mark)
      return {}
    },
  }),

  unsave: operation({
    description: 'Forget a post or a comment that you saved',
    input: OfThing,
    http: 'POST /api/unsave',
    handler(api, { id }) {
      const mark = markOf(ownAccount(api), getThing(api, id))
      if (Saves.find(api.world, mark.id)) api.remove(Saves, mark.id)
      return {}
    },
  }),

  remove: moderation(
    'remove',
    'Take down a post or a comment',
    { _status: 'removed' },
    OfThing.extend({ spam: z.boolean().optional() }),
  ),
  approve: moderation('approve', 'Restore a post or a comment that was removed', { _status: 'live' }),
  lock: moderation('lock', 'Close a post or a comment to replies', { locked: true }),
  unlock: moderation('unlock', 'Open a locked post or comment again', { locked: false }),
}
