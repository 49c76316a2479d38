// What a world's team needs of a model.

import { CONCLUSION } from '../../../systems/services/teams/phases.ts'
import type { Team } from '../../../systems/services/teams/settings.ts'
import type { Room } from '../../mind/config/room.ts'
import { hasServices } from '../../node/load/service-flags.ts'
import { InputError, type WorldDefinition, type WorldView } from '../../sim/index.ts'

/** A member's prompt describes whole services, and a deliverable is a long reply. */
export function roomFor(thoughts: object): Room | undefined {
  return Object.hasOwn(thoughts, CONCLUSION) ? { prompt: 14_336, reply: 2048, seconds: 300 } : undefined
}

/** For each member of a world's team, the most thoughts that it could use in so many ticks. Call before they run. */
export function thoughtsAtMost({ law, tick }: WorldView, ticks: number): number[] {
  if (!law.sections.includes('team')) return []
  return law.actors().flatMap(actor => {
    const { deadline_tick: deadline } = Object(law.section(actor, 'team'))
    const { budget, sharedBudget } = law.status(actor)
    const calls = [budget, sharedBudget].map(balances => balances?.calls?.left ?? Infinity)
    return deadline === undefined || !actor.scripted ? [] : Math.max(0, Math.min(ticks, deadline - tick, ...calls))
  })
}

/** Call when a run has no model. */
export function refuseIdleTeam(world: WorldDefinition, assets: Readonly<Record<string, unknown>> = {}): void {
  const team = hasServices(world) ? (assets.team as Team | undefined) : undefined
  if (!team || team.agents.some(({ playbook }) => playbook)) return
  throw new InputError(
    'nothing would drive the team, since no model is named and no member has a playbook; add --model PROVIDER:NAME, such as ollama:llama3.2, or give the members playbooks',
  )
}
