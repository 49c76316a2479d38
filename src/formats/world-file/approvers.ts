// Finds the holds of a world of services that nobody would decide. A file has no code, so it names all who could.

import type { Agents, Team } from '../../../systems/services/teams/settings.ts'
import type { Company } from './lacks.ts'
import type { WorldFile } from './schema.ts'
import type { Source } from './source.ts'

const FILL = 'fill the role by --internal, --agents or an invitation'

function deciderOf(role: string, file: WorldFile, assets: Company['assets']): 'someone' | 'model' | 'nobody' {
  const { team, agents }: { team?: Team; agents?: Agents } = { ...Object(file.services), ...assets }
  const inRole = <Seat extends { role?: string }>(seats: readonly Seat[] = []): Seat[] =>
    seats.filter(seat => seat.role === role)
  const [actors, members] = [inRole(file.actors), inRole(team?.agents)]
  const isAttended =
    Object.keys(file.roles ?? {}).length < 2 ||
    Object.hasOwn(file.behaviours ?? {}, role) ||
    inRole(file.joiners?.roles).length + inRole(agents?.agents).length > 0 ||
    actors.some(({ scripted }) => scripted === false) ||
    members.some(({ approves }) => approves !== undefined)
  if (isAttended) return 'someone'
  const { roles = {}, actors: named = {} } = file.deciders ?? {}
  const isDriven = actors.some(({ name }) => Object.hasOwn(roles, role) || Object.hasOwn(named, name))
  return isDriven || members.length > 0 ? 'model' : 'nobody'
}

/** A warning for each set of roles that holds go to in vain. */
export function unattendedHolds(file: WorldFile, source: Source, { assets, hasModel }: Company): string[] {
  const warnings = new Map<string, string>()
  for (const [index, { effect, to = [] }] of (file.governed === false ? [] : (file.policies ?? [])).entries()) {
    const roles = [to].flat()
    const deciders = roles.map(role => deciderOf(role, file, assets))
    const needsModel = deciders.includes('model')
    if (effect !== 'hold' || deciders.includes('someone') || (needsModel && hasModel)) continue
    const who = roles.join(' or ')
    const why = needsModel
      ? `whose staff do nothing without a model; add --model, or ${FILL}`
      : `which nobody has; ${FILL}`
    if (!warnings.has(who))
      warnings.set(
        who,
        source.describe(['policies', index], `held calls will not be decided: they go to the role ${who}, ${why}`),
      )
  }
  return [...warnings.values()]
}
