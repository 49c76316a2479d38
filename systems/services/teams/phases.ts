// Where a team is in its work.

import { event, type InputType, input, resource, type Transaction, type WorldView } from 'tickworld'
import * as z from 'zod'
import type { Crew } from './crew.ts'

const PHASES = ['delegate', 'monitor', 'gather', 'conclude', 'done', 'failed', 'yielded'] as const
export type Phase = (typeof PHASES)[number]

const PhaseEntered = event('team.phase', z.object({ phase: z.enum(PHASES), reason: z.string() }))

export const Standing = resource('team.Standing', {
  phase: 'delegate' as Phase,
  since: 0,
  /** Why it entered that phase. Empty in a world with no team. */
  reason: '',
  /** The run's last tick, if its host has said. */
  horizon: null as number | null,
  /** For how many ticks nobody has had anything to do. */
  quiet: 0,
  /** Whether the lead has been set to write the deliverable. */
  asked: false,
  /** Who wrote what the lead is handing in. */
  author: 'scripted' as 'model' | 'scripted',
  stops: false,
})

/** The name of the lead's last thought, by which a host knows that a world has a team. */
export const CONCLUSION = 'team_conclusion'

const Horizon = z.object({ tick: z.int().min(0) })
/** A host that drives a model says when the run will end, so that the lead can conclude in time. */
export const horizon: InputType<typeof Horizon> = input(Horizon, (world, { tick }) => {
  world.resource(Standing).horizon = tick
})

export function deadlineOf(world: WorldView, { deadline }: Crew): number {
  return Math.min(deadline, world.resource(Standing).horizon ?? deadline)
}

export function hasReached(world: WorldView, phase: Phase): boolean {
  return PHASES.indexOf(world.resource(Standing).phase) >= PHASES.indexOf(phase)
}

/** A team never goes back, but one that has failed may yet be done. Says whether it moved. */
export function enter(world: Transaction, crew: Crew, phase: Phase, reason: string): boolean {
  if (phase !== 'done' && hasReached(world, phase)) return false
  const stops = crew.stops && (phase === 'done' || phase === 'failed')
  Object.assign(world.resource(Standing), { phase, reason, since: world.tick, quiet: 0, stops })
  world.emit(PhaseEntered, { phase, reason })
  return true
}

/** A world's `stop`: its team has handed in its deliverable, or no longer can. */
export function isTeamDone(world: WorldView): boolean {
  return world.resource(Standing).stops
}
