import type { WorldView } from 'tickworld'
import * as z from 'zod'
import { type Api, HOUSE, operation, People, type Person, records, toBase64 } from '../kit/index.ts'
import { notFound } from './errors.ts'

/** Links in records lead to no real host. */
export const [SITE, API] = ['https://github.example', 'https://api.github.example']

interface User {
  readonly id: number
  /** The person's handle, by which other records name them. */
  readonly login: string
  readonly name: string
  readonly email: string
  readonly person: string
  readonly created: string
}

export const Login = z.string().min(1).max(39)

export function identity(kind: string, id: number | string): { id: number | string; node_id: string } {
  return { id, node_id: toBase64(`0${kind.length}:${kind}${id}`) }
}

function brief({ id, login, person }: User): object {
  const type = person === HOUSE ? 'Organization' : 'User'
  const links = { avatar_url: `${SITE}/${login}.png`, url: `${API}/users/${login}`, html_url: `${SITE}/${login}` }
  return { login, ...identity(type, id), ...links, type, site_admin: false }
}

export const Users = records<User>('github.User', {
  id: serial => 1_000_000 + serial,
  indexes: { login: ({ login }) => login.toLowerCase() },
  present: user => ({ ...brief(user), name: user.name, email: user.email, created_at: user.created }),
  patchy: ['email', 'name'],
})

export function userCalled(world: WorldView, login: string): User | undefined {
  return Users.first(world, 'login', login.toLowerCase())
}

/** As a user appears within another record. */
export function mention(world: WorldView, login: string | null): object | null {
  const user = login === null ? undefined : userCalled(world, login)
  return user ? brief(user) : null
}

export function holderOf(world: WorldView, login: string): Person | undefined {
  return People.first(world, 'handle', login.toLowerCase())
}

export function organisationLogin({ world }: Pick<Api, 'world'>): string {
  return People.get(world, HOUSE).handle
}

function profile(api: Api, login: string): object {
  const user = userCalled(api.world, login)
  if (user && api.sees(Users, user)) return api.show(Users, user)
  throw notFound(`user ${login}`)
}

export const userOperations = {
  get_me: operation({
    description: 'Gives your own GitHub user, with your login.',
    http: 'GET /user',
    handler: api => profile(api, api.me.handle),
  }),
  get_user: operation({
    description: "Gives a GitHub user's profile.",
    input: z.object({ username: Login }),
    http: 'GET /users/:username',
    handler: (api, { username }) => profile(api, username),
  }),
}
