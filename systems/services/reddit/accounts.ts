import * as z from 'zod'
import { type Api, byRank, failure, fromBase64, operation, type Records, type Route } from '../kit/index.ts'
import { highest, PAGING, sliced } from './listing.ts'
import { rankedBy } from './ranking.ts'
import { type Account, Accounts, Comments, type Mark, Posts, Saves, type Thing, Votes } from './records.ts'
import { findThing, getAccount, ownAccount, postOf, wrapThing } from './things.ts'

const Username = z.string().min(1).max(60)
const WHERE = ['overview', 'submitted', 'comments', 'saved', 'upvoted', 'downvoted'] as const
type Where = (typeof WHERE)[number]

const SIGN_IN = 'POST /api/v1/access_token'

/** A client trades its secret for a token before all else. Here they are the same, and the server has checked it. */
const ME: Route = {
  at: ['GET /api/v1/me', SIGN_IN],
  input: (given, { method }) => (method === 'GET' ? given : {}),
  reply(body, { method, headers }) {
    if (method === 'GET') return { body }
    const [scheme, credential = ''] = (headers.authorization ?? '').split(/ +/)
    const [id, ...secret] = (/^basic$/i.test(scheme) ? (fromBase64(credential) ?? '') : credential).split(':')
    return { body: { access_token: secret.join(':') || id, token_type: 'bearer', expires_in: 86_400, scope: '*' } }
  },
}

function marked(api: Api, account: Account, where: Where): Thing[] {
  if (account.id !== ownAccount(api).id)
    throw failure('forbidden', `only ${account.name} can see what they have ${where}`)
  const equals = where === 'saved' ? account.id : [account.id, where === 'upvoted' ? 1 : -1]
  const marks = highest(api, (where === 'saved' ? Saves : Votes) as Records<Mark>, { index: 'account', equals })
  return marks.flatMap(({ thing }) =>
    where === 'saved' || thing.startsWith('t3_') ? (findThing(api, thing) ?? []) : [],
  )
}

function written(api: Api, { id }: Account, where: Where): Thing[] {
  const kinds = [
    ...(where === 'comments' ? [] : [Posts]),
    ...(where === 'submitted' ? [] : [Comments]),
  ] as Records<Thing>[]
  const isOwn = id === ownAccount(api).id
  const fits = ({ _status }: Thing): boolean => _status === 'live' || (isOwn && _status === 'removed')
  return kinds.flatMap(kind => highest(api, kind, { index: 'author', equals: id, where: fits }))
}

export const accountOperations = {
  get_me: operation({
    description: 'Get your own account, with its karma',
    http: ME,
    handler: api => api.show(Accounts, ownAccount(api)),
  }),

  get_user: operation({
    description: "Get a user's account, with its karma",
    input: z.object({ username: Username }),
    http: 'GET /user/:username/about',
    handler: (api, { username }) => ({ kind: 't2', data: api.show(Accounts, getAccount(api, username)) }),
  }),

  get_history: operation({
    description: "List a user's posts and comments, or what you have saved or voted on",
    input: z.object({
      username: Username.optional().describe('By default, you'),
      where: z.enum(WHERE).default('overview'),
      sort: z.enum(['new', 'hot', 'top', 'controversial']).default('new'),
      t: z.literal('all').optional(),
      ...PAGING,
    }),
    http: ['GET /user/:username', `GET /user/:username/:where{(?:${WHERE.join('|')})}`],
    sifts: {
      username: [...Posts.fields('author'), ...Comments.fields('author')],
      sort: order => [Posts, Comments].flatMap(kind => kind.fields(...rankedBy(order))),
    },
    handler(api, { username, where, sort, ...paging }) {
      const account = getAccount(api, username)
      const things = ['saved', 'upvoted', 'downvoted'].includes(where)
        ? marked(api, account, where)
        : byRank(written(api, account, where), ({ _ranks }) => _ranks[sort])
      return sliced(
        things,
        paging,
        ({ name }) => name,
        thing => wrapThing(api, thing),
      )
    },
  }),

  get_inbox: operation({
    description: 'List the replies to your posts and comments, the newest first',
    input: z.object(PAGING),
    http: 'GET /message/inbox',
    handler(api, paging) {
      const replies = highest(api, Comments, {
        index: 'to',
        equals: ownAccount(api).id,
        where: ({ _status }) => _status === 'live',
      })
      return sliced(
        replies,
        paging,
        ({ name }) => name,
        comment => {
          const { kind, data } = wrapThing(api, comment)
          const to = comment.parent_id === comment.link_id ? 'post' : 'comment'
          const post = api.find(Posts, postOf(api.world, comment).id)
          const about = { subject: `${to} reply`, type: `${to}_reply`, link_title: post && api.show(Posts, post).title }
          return { kind, data: { ...data, ...about, was_comment: true, context: `${comment.permalink}?context=3` } }
        },
      )
    },
  }),
}
