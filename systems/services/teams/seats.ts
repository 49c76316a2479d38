// Gives the members of a team, and outside agents, their roles in a law and their places in a world.

import type { LawSettings, Role } from 'tickworld'
import { own } from '../../common/data.ts'
import type { Api } from '../kit/api.ts'
import type { Pack } from '../kit/pack.ts'
import { freeHandle, People } from '../kit/people.ts'
import { withRoles } from '../kit/roles.ts'
import { atPath } from '../kit/steps.ts'
import { budgetOf, roleOf } from './rights.ts'
import { type Agent, namesOf } from './settings.ts'

const HANDLE = /^[a-z][a-z\d_-]{0,38}$/

export function granting(grant: Role['read'] = [], more: readonly string[]): Role['read'] {
  return grant === 'all' ? grant : [...grant, ...more]
}

/** A role that the world has keeps what it sees, and whatever else the file does not give. */
function merged(base: Role, given: Role): Role {
  const limits = Object.entries(given.limits ?? {}).map(([name, fields]) => [
    name,
    { ...own(base.limits ?? {}, name), ...fields },
  ])
  return { ...base, ...given, limits: { ...base.limits, ...Object.fromEntries(limits) } }
}

/** `file` is the setting that lists them. */
export function withSeats(
  settings: LawSettings,
  agents: readonly Agent[],
  packs: readonly Pack[],
  file: 'team' | 'agents',
): LawSettings {
  const joined = withRoles(
    settings,
    Object.fromEntries(agents.map(({ role }) => [role, { read: 'all', write: 'all' }])),
  )
  const roles = new Map(Object.entries(joined.roles ?? {}))
  // Permissions are about services. Without these an agent could not hear how a hold ended.
  const having = (name: string): string[] => (settings.actions.some(action => action.name === name) ? [name] : [])
  for (const [at, { role, permissions, budget }] of agents.entries()) {
    if (agents.findIndex(other => other.role === role) < at) continue
    // Any number may join in an outside agent's role, so its budget must be the role's too.
    const rights = { permissions, budget: file === 'agents' ? budget : undefined }
    const given = atPath([file, 'agents', at], () => roleOf(rights, packs, settings.actions))
    const whole = merged(roles.get(role) as Role, given)
    roles.set(role, {
      ...whole,
      read: granting(whole.read, having('observe')),
      write: granting(whole.write, having('wait')),
    })
  }
  return { ...joined, roles: Object.fromEntries(roles) }
}

/** A joiner has the role that is listed for its name. A stranger has the first, so that none escapes the file. */
export function assigning(agents: readonly Agent[], { assignRole }: LawSettings): LawSettings['assignRole'] {
  const listed = new Map(agents.flatMap(agent => namesOf(agent).map(name => [name, agent.role])))
  return (world, joiner) =>
    listed.get(joiner.name) ?? (joiner.master ? assignRole?.(world, joiner) : undefined) ?? agents[0].role
}

/** One who has the name of an actor of the world's takes its place, and is the same person. */
export function seat(api: Api, name: string, { role, budget, metadata }: Agent, scripted: boolean): void {
  const { world } = api
  const before = world.law.actor(name)
  if (before) world.law.dismiss(before)
  if (!People.first(world, 'actor', name)) {
    const wanted = name.toLowerCase()
    const handle = HANDLE.test(wanted) && !People.first(world, 'handle', wanted) ? wanted : freeHandle(world, name)
    api.addPerson({ name, handle, kind: 'staff', title: role, actor: name })
  }
  const profile = { ...before?.profile, ...metadata }
  world.law.admit({ name, role, scripted, profile, budget: budget && budgetOf(budget), entity: before?.id })
}
