import type { LawSettings } from 'tickworld'

type Roles = NonNullable<LawSettings['roles']>

const EVERYTHING = { read: 'all', write: 'all' } as const

/**
 * Adds roles after a law's own, which win where the names are the same. One role with permissions leaves a role that
 * has none able to do nothing, so in a law that had no permissions, each of its own is first granted everything.
 * Joiners still get the law's only role, if it had only one.
 */
export function withRoles(settings: LawSettings, added: Roles): LawSettings {
  const own = Object.entries(settings.roles ?? { agent: {} })
  const isOpen = own.every(([, { read, write }]) => read === undefined && write === undefined)
  const kept = own.map(([name, role]) => [name, isOpen ? { ...role, ...EVERYTHING } : role] as const)
  const others = Object.entries(added).filter(([name]) => !own.some(([taken]) => taken === name))
  const { assignRole = own.length === 1 ? (): string => own[0][0] : undefined } = settings
  return { ...settings, assignRole, roles: Object.fromEntries([...kept, ...others]) }
}
