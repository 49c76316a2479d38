// What the commands that run a world say of its team.

import { setTimeout as sleep } from 'node:timers/promises'
import { type Deliverable, deliverableOf } from '../../../systems/services/teams/deliverable.ts'
import { CONCLUSION, type Phase, Standing } from '../../../systems/services/teams/phases.ts'
import { bylineOf, sectionsOf } from '../../../systems/services/teams/sections.ts'
import type { Team } from '../../../systems/services/teams/settings.ts'
import { printable } from '../../formats/problems.ts'
import type { Room } from '../../mind/config/room.ts'
import { hasServices } from '../../node/load/service-flags.ts'
import type { Server } from '../../serve/serve.ts'
import { InputError, type WorldDefinition, type WorldView } from '../../sim/index.ts'

interface TeamOutcome {
  readonly team?: { readonly phase: Phase; readonly reason: string }
  readonly deliverable?: Deliverable | null
}

/** Between the ticks of a served team, so that it can be watched and joined. */
const BREATH_MS = 100
const ENDS: readonly Phase[] = ['done', 'failed', 'yielded']
const MORE_TIME = 'Give it more --ticks, or have it deliver by tick N with --set teamDeadline=N'

/** Empty for a world with no team. */
export function teamOutcome(world: WorldView): TeamOutcome {
  const { phase, reason } = world.resource(Standing)
  return reason === '' ? {} : { team: { phase, reason }, deliverable: deliverableOf(world) ?? null }
}

function indented(text: string, first: string): string[] {
  return text.split('\n').map((line, at) => (at === 0 ? first : ' '.repeat(first.length)) + printable(line))
}

export function teamLines({ team, deliverable }: TeamOutcome): string[] {
  if (!team) return []
  if (!deliverable) {
    const why = ENDS.includes(team.phase)
      ? team.reason
      : `the run ended with the team in its phase "${team.phase}". ${MORE_TIME}`
    return ['', `No deliverable: ${printable(why)}`]
  }
  const sections = sectionsOf(deliverable).flatMap(({ heading, items }) => [
    `  ${heading}`,
    ...items.flatMap(item => indented(item, items.length > 1 ? '  - ' : '    ')),
  ])
  return ['', bylineOf(deliverable), ...indented(deliverable.content.title, '  '), '', ...sections]
}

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

/** Ticks that run on demand would never come for a team, which is no caller. This asks for them until it has finished. */
export async function keepTeamGoing(server: Server, signal: AbortSignal, awaitsPlayers: boolean): Promise<void> {
  const isOver = (): boolean => ENDS.includes(server.simulation.world.resource(Standing).phase)
  while (!signal.aborted && !server.status.ended && !isOver()) {
    const { paused, pace, tick } = server.status
    if (!paused && pace === 'on-demand' && !(awaitsPlayers && tick === 0))
      // The run may end, or fail, meanwhile, which the server reports by itself.
      await server.operate({ command: 'step', ticks: 1 }).catch(() => {})
    await sleep(BREATH_MS)
  }
}
