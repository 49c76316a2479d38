import { type LawSettings, type Role, unknownName } from 'tickworld'
import { withRoles } from '../kit/roles.ts'
import { CUSTOMER } from './deeds.ts'

export function withCustomerRole(settings: LawSettings): LawSettings {
  return withRoles(settings, { [CUSTOMER]: { description: 'Presses a case', write: [] } })
}

/**
 * Only customers and the roles in `also` get their deeds, even where a role may write `all`. No policy on all that is done
 * binds a mere customer.
 */
export function withCustomersApart(settings: LawSettings, also: readonly string[]): LawSettings {
  const names = Object.keys(settings.roles ?? {})
  for (const name of also) if (!names.includes(name)) throw unknownName("role among the customers'", name, names)
  const writes = settings.actions.filter(({ access, service }) => access === 'write' && service !== CUSTOMER)
  const allElse = [...new Set(writes.map(({ name, service = name }) => service))]
  const roles = Object.entries(settings.roles ?? {}).map(([name, role]): [string, Role] => {
    const { write = [] } = role
    if (name === CUSTOMER || also.includes(name))
      return [name, write === 'all' ? role : { ...role, write: [...write, CUSTOMER] }]
    return [name, write === 'all' ? { ...role, write: allElse } : role]
  })
  const others = names.filter(name => name !== CUSTOMER)
  const isSweeping = ({ on, roles }: NonNullable<LawSettings['policies']>[number]): boolean =>
    on === undefined && roles === undefined && others.length > 0
  return {
    ...settings,
    roles: Object.fromEntries(roles),
    policies: settings.policies?.map(policy => (isSweeping(policy) ? { ...policy, roles: others } : policy)),
  }
}
