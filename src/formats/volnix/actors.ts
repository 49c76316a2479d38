// `actors`: seats for outside agents, staff whom a model drives, and customers.

import * as z from 'zod'
import { hashOf } from '../../../systems/services/kit/hash.ts'
import { randomName } from '../../../systems/services/kit/names.ts'
import type { PersonSettings } from '../../../systems/services/kit/people.ts'
import { budgetOf, Permissions, roleOf } from '../../../systems/services/teams/rights.ts'
import type { Role } from '../../sim/index.ts'
import type { Path } from '../world-file/issues.ts'
import type { WorldFile } from '../world-file/schema.ts'
import type { Reading } from './reading.ts'
import { type Actor, MAX_COUNT } from './schema.ts'
import type { Services } from './services.ts'

/** The last word of a role. A `customer-success-manager` is staff. */
const CUSTOMER = /(^|[^a-z])(customer|client)s?$/i
export const UNLIMITED = { read: 'all', write: 'all' } as const
const USUAL_ROLE = 'agent'

interface Cast extends Required<Pick<WorldFile, 'actors' | 'joiners'>>, Pick<WorldFile, 'deciders'> {
  readonly roles: Map<string, Role>
  readonly customers: PersonSettings[]
}

function customersOf({ role, count = 1, personality: about }: Actor): PersonSettings[] {
  return Array.from({ length: count }, (_, nth) => ({
    name: randomName({ pick: names => names[hashOf(`${role} ${nth} ${names[0]}`) % names.length] }),
    title: role,
    about,
    vip: /(^|[^a-z])vip([^a-z]|$)/i.test(role) || undefined,
  }))
}

function roleFor({ permissions = {} }: Actor, path: Path, reading: Reading, services: Services): Role {
  const { approve, ...limits } = permissions.actions ?? {}
  if (approve !== undefined)
    reading.remark(
      [...path, 'permissions', 'actions', 'approve'],
      "it is left out, since a hold is decided by the role that its policy's hold_config names",
    )
  const renamed = (grant: Permissions['read']): Permissions['read'] =>
    typeof grant === 'object' ? grant.map(services.nameFor) : grant
  const given = {
    read: renamed(permissions.read),
    write: renamed(permissions.write),
    actions: Object.keys(limits).length > 0 ? limits : undefined,
  }
  const checked = reading.validate(Permissions, given, [...path, 'permissions'])
  const unread = services.packs.map(({ name }) => ({ name, service: name, input: z.object({}) }))
  const others = unread.filter((_, at) => typeof services.list[at] !== 'string')
  const role = { ...UNLIMITED, ...reading.at(path, () => roleOf({ permissions: checked }, services.packs, others)) }
  const also = (grant: Role['read'], action: string): Role['read'] =>
    typeof grant === 'object' ? [...grant, action] : grant
  return { ...role, read: also(role.read, 'observe'), write: also(role.write, 'wait') }
}

/** A joiner has the role of the seat whose name it gives, and a stranger the first seat's. */
function joinersOf(seats: Cast['actors']): Cast['joiners'] {
  const { role: first = USUAL_ROLE } = seats[0] ?? {}
  const named = seats
    .filter(({ role }) => role !== first)
    .map(({ role, name, count }) => ({
      role: role as string,
      when: count === undefined ? `actor.name == '${name}'` : `actor.name.startsWith('${name}-')`,
    }))
  return { roles: [...named, { role: first }] }
}

export function castOf(reading: Reading, services: Services): Cast {
  const { actors: listed = [], description, mission } = reading.world
  const welcome = [description, mission && `Your mission: ${mission}`].filter(Boolean).join('\n') || undefined
  const { roles, actors, customers }: Omit<Cast, 'joiners'> = { roles: new Map(), actors: [], customers: [] }
  const goals = new Map<string, { goal?: string }>()
  const firsts = new Map<string, Actor>()
  for (const [index, actor] of listed.entries()) {
    const path = ['actors', index]
    const { id, count = 1, personality, permissions, metadata } = actor
    const isOutside = actor.type === 'external'
    if (!isOutside && CUSTOMER.test(actor.role)) {
      for (const key of ['id', 'permissions', 'budget', 'metadata'] as const)
        if (actor[key])
          reading.remark([...path, key], 'it is left out, since customers are people who press their own cases')
      if (customers.push(...customersOf(actor)) > MAX_COUNT)
        reading.refuse([...path, 'count'], `a file may have at most ${MAX_COUNT} customers`)
      continue
    }
    const role = reading.name(actor.role, [...path, 'role'])
    const name = id === undefined ? role : reading.name(id, [...path, 'id'])
    const budget = actor.budget && budgetOf(actor.budget)
    const first = firsts.get(role)
    if (first && permissions && JSON.stringify(permissions) !== JSON.stringify(first.permissions))
      reading.refuse([...path, 'permissions'], `permissions are the role's, and an earlier ${role} has others`)
    if (!first) {
      firsts.set(role, actor)
      roles.set(role, { ...roleFor(actor, path, reading, services), budget, welcome })
      reading.came(['roles', role], path)
    }
    reading.came(['actors', actors.length], path)
    const profile = isOutside && personality ? { ...metadata, personality } : metadata
    const own = { count: count === 1 ? undefined : count, budget: first && budget, profile }
    actors.push({ name, role, ...own, scripted: isOutside ? false : undefined })
    if (!isOutside && count > 0) goals.set(name, { goal: personality })
  }
  const seats = actors.filter(({ scripted }) => scripted === false)
  if (seats.length === 0 && !roles.has(USUAL_ROLE)) roles.set(USUAL_ROLE, { ...UNLIMITED, welcome })
  const deciders = goals.size > 0 ? { actors: Object.fromEntries(goals) } : undefined
  return { roles, actors, joiners: joinersOf(seats), deciders, customers }
}
