import type { LawSettings, Role } from 'tickworld'
import { withRoles } from '../world/roles.ts'
import { CUSTOMER } from './deeds.ts'

/** Only customers get their deeds, even where a role may write `all`, and no policy on all that is done binds them. */
export function withCustomerRole(own: LawSettings): LawSettings {
  const settings = withRoles(own, { [CUSTOMER]: { description: 'Presses a case', write: [] } })
  const writes = settings.actions.filter(({ access, service }) => access === 'write' && service !== CUSTOMER)
  const allElse = [...new Set(writes.map(({ name, service = name }) => service))]
  const roles = Object.entries(settings.roles ?? {}).map(([name, role]): [string, Role] => {
    const { write = [] } = role
    if (name === CUSTOMER) return [name, write === 'all' ? role : { ...role, write: [...write, CUSTOMER] }]
    return [name, write === 'all' ? { ...role, write: allElse } : role]
  })
  const others = roles.map(([name]) => name).filter(name => name !== CUSTOMER)
  const isSweeping = ({ on, roles }: NonNullable<LawSettings['policies']>[number]): boolean =>
    on === undefined && roles === undefined && others.length > 0
  return {
    ...settings,
    roles: Object.fromEntries(roles),
    policies: settings.policies?.map(policy => (isSweeping(policy) ? { ...policy, roles: others } : policy)),
  }
}
