// The desk's own staff make way for whoever comes from outside.

import { type Actor, type System, system, type Transaction } from 'tickworld'

export const SCRIPTS = ['auto', 'on', 'off'] as const
const [AGENTS, SUPERVISOR] = [['Imogen', 'Tobias'], 'Marisol']

export function admitStaff(world: Transaction, withAgents: boolean, supervisor = SUPERVISOR): void {
  world.law.admit({ name: supervisor, role: 'supervisor' })
  if (withAgents) for (const name of AGENTS) world.law.admit({ name, role: 'agent' })
}

function sendHome(world: Transaction, name: string): void {
  const actor = world.law.actor(name)
  if (!actor?.scripted || actor.origin) return
  world.law.dismiss(actor)
  world.despawn(actor.id)
}

/** A place that is kept for an outside agent is empty until someone takes it. */
function isPresent({ scripted, origin }: Actor): boolean {
  return scripted || origin !== undefined
}

/** The agents go for good, so that a score is one party's. The supervisor comes back, so that holds are decided. */
export function shifts(script: (typeof SCRIPTS)[number], supervisor = SUPERVISOR): System {
  return system('shifts', world => {
    if (script === 'auto' && world.law.actors('agent').some(({ origin }) => origin !== undefined))
      for (const name of AGENTS) sendHome(world, name)
    if (world.law.actors('supervisor').some(actor => actor.name !== supervisor && isPresent(actor)))
      sendHome(world, supervisor)
    else if (!world.law.actor(supervisor)) world.law.admit({ name: supervisor, role: 'supervisor' })
  })
}
