import * as z from 'zod'
import { type Api, failure, operation, type Shown } from '../kit/index.ts'
import { Member } from '../social/members.ts'
import { getUser, ownUser, userAt, userCalled } from './accounts.ts'
import {
  checkOwn,
  type Fields,
  invalid,
  listOf,
  OwnId,
  pageSize,
  reading,
  sliced,
  Token,
  USER_FIELDS,
  UserId,
  userShape,
} from './answers.ts'
import { notFoundProblem } from './dialect.ts'
import { Follows, notFound, Users } from './records.ts'

const [MOST_FOLLOWED, MOST_AT_ONCE] = [5000, 100]

export const USER_PAGE = { max_results: pageSize(1, 1000, 100), pagination_token: Token, ...USER_FIELDS }
const Target = UserId.describe('An id or a username')
const Several = z.string().max(5000).optional().describe('With commas between')
const Anyone = UserId.optional().describe('An id or a username. By default, you')

/** A page of members. Those whom the caller may not see leave it short. */
export function usersBody(
  api: Api,
  nodes: readonly number[],
  asked: Fields & { readonly max_results: number; readonly pagination_token?: string },
): Shown {
  const { items, meta } = sliced(nodes, asked.max_results, asked.pagination_token)
  const users = items.map(node => userAt(api.world, node)).filter(user => api.sees(Users, user))
  const data = users.map(userShape(api, asked))
  return { ...(data.length > 0 && { data }), meta: { ...meta, result_count: data.length } }
}

export const userOperations = {
  get_me: operation({
    description: 'Get your own user, with your counts of followers and tweets',
    input: z.object(USER_FIELDS),
    http: reading('/2/users/me'),
    handler: (api, fields) => ({ data: userShape(api, fields)(ownUser(api)) }),
  }),

  get_user: operation({
    description: "Get a user by id, such as a tweet's author",
    input: z.object({ id: UserId, ...USER_FIELDS }),
    http: reading('/2/users/:id{[0-9]+}'),
    handler: (api, { id, ...fields }) => ({ data: userShape(api, fields)(getUser(api, id)) }),
  }),

  get_user_by_username: operation({
    description: 'Get a user by their @name',
    input: z.object({ username: UserId, ...USER_FIELDS }),
    http: reading('/2/users/by/username/:username'),
    handler: (api, { username, ...fields }) => ({ data: userShape(api, fields)(getUser(api, username, 'username')) }),
  }),

  get_users: operation({
    description: 'Get up to 100 users at once. Those who cannot be found are listed under `errors`',
    input: z.object({ ids: Several, usernames: Several, ...USER_FIELDS }),
    http: reading('/2/users', '/2/users/by'),
    handler(api, { ids, usernames, ...fields }) {
      const [param, names] = [ids === undefined ? 'usernames' : 'ids', [...new Set(listOf(ids ?? usernames ?? ''))]]
      if (names.length === 0 || names.length > MOST_AT_ONCE)
        throw invalid(param, `\`ids\` or \`usernames\` must hold from 1 to ${MOST_AT_ONCE} users`)
      const users = names.map(name => userCalled(api.world, name)).map(user => user && api.sees(Users, user) && user)
      const data = users.flatMap(user => user || []).map(userShape(api, fields))
      const errors = names
        .filter((_, at) => !users[at])
        .map(name => notFoundProblem({ message: notFound('user', name, param).message, code: 'user', param }))
      return { ...(data.length > 0 && { data }), ...(errors.length > 0 && { errors }) }
    },
  }),

  get_followers: operation({
    description: "List a user's followers",
    input: z.object({ id: Anyone, ...USER_PAGE }),
    http: reading('/2/users/:id/followers'),
    handler: (api, { id, ...asked }) =>
      usersBody(api, Follows.of(api.world).neighbours(getUser(api, id)._node, 'in'), asked),
  }),

  get_following: operation({
    description: 'List those whom a user follows',
    input: z.object({ id: Anyone, ...USER_PAGE }),
    http: reading('/2/users/:id/following'),
    handler: (api, { id, ...asked }) => usersBody(api, Follows.of(api.world).neighbours(getUser(api, id)._node), asked),
  }),

  follow: operation({
    description: 'Follow a user, whose tweets then come to your home timeline',
    input: z.object({ id: OwnId, target_user_id: Target }),
    http: 'POST /2/users/:id/following',
    handler(api, { id, target_user_id }) {
      const [me, target] = [checkOwn(api, id)._node, getUser(api, target_user_id, 'target_user_id')._node]
      const follows = Follows.of(api.world)
      if (me === target) throw invalid('target_user_id', 'You cannot follow yourself.')
      if (!follows.linked(me, target) && follows.degree(me) >= MOST_FOLLOWED)
        throw failure('forbidden', `You cannot follow more than ${MOST_FOLLOWED} users.`)
      follows.link(me, target)
      // From now on, someone is looking at what they do.
      api.world.set(target, Member({ known: 1 }))
      return { data: { following: true, pending_follow: false } }
    },
  }),

  unfollow: operation({
    description: 'Stop following a user',
    input: z.object({ id: OwnId, target_user_id: Target }),
    http: 'DELETE /2/users/:id/following/:target_user_id',
    handler(api, { id, target_user_id }) {
      Follows.of(api.world).unlink(checkOwn(api, id)._node, getUser(api, target_user_id, 'target_user_id')._node)
      return { data: { following: false } }
    },
  }),
}
