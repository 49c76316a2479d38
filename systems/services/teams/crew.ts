// A team's file, with its defaults filled in and one entry for each actor.

import type { Actor, WorldView } from 'tickworld'
import { USUAL_DEADLINE } from './deadline.ts'
import type { DeliverableType } from './deliverable.ts'
import { type Member, namesOf, type Team } from './settings.ts'

export interface Mate extends Member {
  readonly name: string
}

export interface Crew {
  readonly mission: string
  readonly type: DeliverableType
  readonly channel: string
  readonly deadline: number
  readonly stops: boolean
  readonly yields: boolean
  readonly lead: Mate
  /** With the lead. */
  readonly mates: readonly Mate[]
}

export function crewOf(team: Team, type = team.deliverable ?? 'synthesis'): Crew {
  const { mission, channel = 'team', deadline = USUAL_DEADLINE, stop: stops = true, yields = false, agents } = team
  const mates = agents.flatMap(member => namesOf(member).map(name => ({ ...member, name })))
  return { mission, type, channel, deadline, stops, yields, mates, lead: mates.find(({ lead }) => lead) ?? mates[0] }
}

export function isMate({ mates }: Crew, name: string): boolean {
  return mates.some(mate => mate.name === name)
}

/** Those who are still in the world. */
export function present(world: WorldView, { mates }: Crew): { readonly mate: Mate; readonly actor: Actor }[] {
  return mates.flatMap(mate => {
    const actor = world.law.actor(mate.name)
    return actor ? [{ mate, actor }] : []
  })
}

export function mayRead({ law }: WorldView, actor: Actor, service: string): boolean {
  return law.actions(actor).some(action => action.service === service && action.access !== 'write')
}
