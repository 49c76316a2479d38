// Users and groups. Each user is one of the world's people, and every agent belongs to every group.

import * as z from 'zod'
import { type Api, HOUSE, iso, operation, type Person, personWithEmail } from '../kit/index.ts'
import { isOwnAddress } from '../kit/people.ts'
import { listed, PAGING } from './listing.ts'
import { type Group, Groups, type User, Users, userOf } from './records.ts'
import { API, checkAgent, datesOf, Line, RecordId, rejected, Tags, Text, tidyTags, wrapped } from './rules.ts'

export const Name = z.string().trim().min(1).max(200)
export const Email = z.email().max(254)
const Role = z.enum(['end-user', 'agent', 'admin'])

const PROFILE = {
  phone: Line.nullable().optional(),
  notes: Text.nullable().optional().describe('For the staff alone'),
  details: Text.nullable().optional(),
  external_id: Line.nullable().optional(),
  tags: Tags.transform(tidyTags).optional(),
}

export function enrol(api: Api, { id, name, email, kind, vip }: Person): User {
  const role = id === HOUSE ? 'admin' : kind === 'staff' ? 'agent' : 'end-user'
  const blank = { phone: null, notes: null, details: null, external_id: null }
  return api.create(Users, { name, email, role, ...blank, tags: vip ? ['vip'] : [], ...datesOf(api), _person: id })
}

/** Also by a person's present address, where Zendesk has an old one. */
export function userWithEmail({ world }: Api, email: string): User | undefined {
  const person = personWithEmail(world, email)
  return person && userOf(world, person.id)
}

export function addEndUser(api: Api, { name, email }: { readonly name?: string; readonly email: string }): User {
  if (userWithEmail(api, email)) throw rejected('email', `${email} is already used by another user`, 'DuplicateValue')
  if (isOwnAddress(api.organisation, email)) throw rejected('email', `${email} is in use as a support address`)
  if (name === undefined) throw rejected('requester', 'a new user needs a name', 'BlankValue')
  return enrol(api, api.addPerson({ name, email }, 'zendesk'))
}

export function addGroup(api: Api, name: string, description = ''): Group {
  if (Groups.first(api.world, 'name', name.toLowerCase())) throw rejected('name', 'is already taken', 'DuplicateValue')
  return api.create(Groups, { name, description, default: Groups.count(api.world) === 0, ...datesOf(api) })
}

export const userOperations = {
  get_current_user: operation({
    description: 'Get your own user, whose id assigns a ticket to you',
    http: `GET ${API}/users/me`,
    handler(api) {
      const user = api.show(Users, userOf(api.world, api.me.id))
      const { notes, details, tags, ...outward } = user
      return { user: api.me.kind === 'staff' ? user : outward }
    },
  }),

  get_user: operation({
    description: "Get a user, such as a ticket's requester. Their email finds them in other services",
    input: z.object({ id: RecordId }),
    http: `GET ${API}/users/:id{[0-9]+}`,
    handler(api, { id }) {
      checkAgent(api)
      return { user: api.show(Users, api.get(Users, id)) }
    },
  }),

  list_users: operation({
    description: 'List users, or those of one role: agent for the staff, end-user for customers',
    input: z.object({ role: Role.optional(), ...PAGING }),
    http: `GET ${API}/users`,
    sifts: { role: Users.fields('role') },
    handler(api, { role, ...paging }) {
      checkAgent(api)
      return listed(api, Users, 'users', paging, { index: role && 'role', equals: role })
    },
  }),

  create_user: operation({
    description: 'Add a customer as an end user',
    input: z.object({ name: Name, email: Email, role: z.literal('end-user').optional(), ...PROFILE }),
    http: wrapped('user', `POST ${API}/users`, { status: 201 }),
    handler(api, { name, email, ...profile }) {
      checkAgent(api)
      return { user: api.show(Users, api.update(Users, addEndUser(api, { name, email }).id, profile)) }
    },
  }),

  update_user: operation({
    description: "Change a user's name, phone, notes or tags",
    input: z.object({ id: RecordId, name: Name.optional(), ...PROFILE }),
    http: wrapped('user', `PUT ${API}/users/:id{[0-9]+}`),
    handler(api, { id, ...profile }) {
      checkAgent(api)
      const user = api.update(Users, api.get(Users, id).id, { ...profile, updated_at: iso(api.now) })
      return { user: api.show(Users, user) }
    },
  }),

  list_groups: operation({
    description: 'List the groups of agents that a ticket can be given to',
    input: z.object(PAGING),
    http: [`GET ${API}/groups`, `GET ${API}/groups/assignable`],
    handler(api, paging) {
      checkAgent(api)
      return listed(api, Groups, 'groups', paging)
    },
  }),

  get_group: operation({
    description: 'Get a group of agents',
    input: z.object({ id: RecordId }),
    http: `GET ${API}/groups/:id{[0-9]+}`,
    handler(api, { id }) {
      checkAgent(api)
      return { group: api.show(Groups, api.get(Groups, id)) }
    },
  }),

  create_group: operation({
    description: 'Add a group of agents',
    input: z.object({ name: Name, description: Line.optional() }),
    http: wrapped('group', `POST ${API}/groups`, { status: 201 }),
    handler(api, { name, description }) {
      checkAgent(api)
      return { group: api.show(Groups, addGroup(api, name, description)) }
    },
  }),
}
