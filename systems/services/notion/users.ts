import * as z from 'zod'
import { type Api, failure, HOUSE, operation, type Person, records, Signals, uuids } from '../kit/index.ts'
import { NotionId } from './arguments.ts'
import { listed, PAGING } from './lists.ts'

interface User {
  readonly id: string
  readonly name: string
  readonly email: string
  readonly person: string
  readonly guest: boolean
}

const WORKSPACE = { workspace_id: uuids('notion.Workspace')(1), workspace_limits: { max_file_upload_size_in_bytes: 0 } }

export const Users = records<User>('notion.User', {
  id: uuids('notion.User'),
  indexes: { person: ({ person }) => person, guest: ({ guest }) => guest },
  missing: id => failure('not-found', `Could not find user with ID: ${id}.`),
  present: ({ id, name, email, person }) => ({
    object: 'user',
    id,
    name,
    avatar_url: null,
    ...(person === HOUSE
      ? { type: 'bot', bot: { owner: { type: 'workspace', workspace: true }, workspace_name: name, ...WORKSPACE } }
      : { type: 'person', person: { email } }),
  }),
})

/** The staff are members from the start. Anyone else becomes a guest when they first take part. */
export function userOf(api: Api, { id: person, name, email, kind }: Person = api.me): string {
  return (
    Users.first(api.world, 'person', person) ?? api.create(Users, { name, email, person, guest: kind !== 'staff' })
  ).id
}

export function notify(api: Api, users: readonly string[], deed: string, text: string): void {
  for (const id of new Set(users)) {
    const { person } = Users.get(api.world, id)
    if (person !== api.me.id && person !== HOUSE)
      api.announce(Signals.notice, { person, service: 'notion', subject: `${api.me.name} ${deed}`, text })
  }
}

export const userOperations = {
  list_users: operation({
    description: "Lists the workspace's members, with the ids that people properties and mentions take.",
    input: z.object(PAGING),
    http: 'GET /v1/users',
    handler: (api, paging) => listed(api, 'user', Users, paging, { index: 'guest', equals: false }),
  }),
  get_me: operation({
    description: 'Gives your own Notion user.',
    http: 'GET /v1/users/me',
    handler: api => api.show(Users, Users.get(api.world, userOf(api))),
  }),
  get_user: operation({
    description: 'Gives a Notion user by id.',
    input: z.object({ user_id: NotionId }),
    http: 'GET /v1/users/:user_id',
    handler: (api, { user_id }) => api.show(Users, api.get(Users, user_id)),
  }),
}
