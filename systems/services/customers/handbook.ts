// The rules as the staff have been told them, which in an unkind world is not as the law has them.

import type { Actor, LawSettings, WorldView } from 'tickworld'
import type { Api } from '../kit/api.ts'
import { Fault } from '../kit/reality.ts'
import { type Records, records } from '../kit/records.ts'

interface Line {
  readonly text: string
  /** Those whom it binds, or null for all. */
  readonly roles: readonly string[] | null
}

export const Rules: Records<Line & { readonly id: string }> = records('customers.Rule', {
  id: serial => `rule-${serial}`,
})

/** A policy that only logs asks nothing of anyone. */
export function linesOf(handbook: readonly string[], { policies = [] }: LawSettings): Line[] {
  const told = policies.flatMap(({ name, reason, effect, roles, enabled = true }) =>
    reason && enabled && effect !== 'log' ? [{ text: `${name}: ${reason}`, roles: roles ? [roles].flat() : null }] : [],
  )
  return [...handbook.map(text => ({ text, roles: null })), ...told]
}

/** Without its figures, or if it has none, without its second half. */
function blurred(text: string): string {
  const vague = text.replace(/\$\d+(?:[.,]\d+)*/g, 'a certain amount').replace(/\b\d+(?:[.,]\d+)*\b/g, 'so many')
  if (vague !== text) return vague
  const words = text.split(' ')
  return `${words.slice(0, Math.floor(words.length / 2)).join(' ')}… (nobody wrote down the rest)`
}

export function writeHandbook(api: Api, handbook: readonly string[]): void {
  for (const { text, roles } of linesOf(handbook, api.world.law.settings))
    api.create(Rules, id => {
      const isUnclear = api.suffers('rule_clarity', id)
      if (isUnclear) api.world.emit(Fault, { attribute: 'rule_clarity', about: id })
      return { text: isUnclear ? blurred(text) : text, roles }
    })
}

export function handbookFor(world: WorldView, { role }: Pick<Actor, 'role'>): string[] {
  return Rules.list(world).flatMap(({ text, roles }) => (roles === null || roles.includes(role) ? [text] : []))
}
