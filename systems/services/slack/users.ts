import * as z from 'zod'
import { type Api, operation, personWithEmail } from '../kit/index.ts'
import { PAGING, paged, reading } from './methods.ts'
import { slackError, TEAM, Users } from './records.ts'
import { findUser, self, userCalled } from './workspace.ts'

export function siteOf({ organisation }: Api): string {
  return `https://${organisation.domain.split('.')[0]}.slack.example/`
}

export const userOperations = {
  auth_test: operation({
    description: 'Find out who you are in Slack',
    http: reading('auth.test'),
    handler(api) {
      const { id: user_id, name: user } = self(api)
      return { ok: true, url: siteOf(api), team: api.organisation.name, user, team_id: TEAM, user_id }
    },
  }),

  list_users: operation({
    description: 'List your colleagues, with their ids, titles and email addresses',
    input: z.object(PAGING),
    http: reading('users.list'),
    handler(api, paging) {
      const { items, response_metadata } = paged(api, Users, paging)
      return { ok: true, members: items, response_metadata }
    },
  }),

  get_user: operation({
    description: 'Get a colleague, such as the `user` of a message',
    input: z.object({ user: z.string().max(254).describe('An id or a user name') }),
    http: reading('users.info'),
    handler: (api, { user }) => ({ ok: true, user: api.show(Users, userCalled(api, user)) }),
  }),

  find_user_by_email: operation({
    description: 'Get the colleague who has an email address',
    input: z.object({ email: z.string().max(254) }),
    http: reading('users.lookupByEmail'),
    sifts: { email: Users.fields('profile') },
    handler(api, { email }) {
      const person = personWithEmail(api.world, email)
      const user = person && findUser(api, person.id)
      if (!user) throw slackError('not-found', 'users_not_found', `no user has the address ${email}`)
      return { ok: true, user: api.show(Users, user) }
    },
  }),
}
