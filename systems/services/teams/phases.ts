// Where a team is in its work.

import { resource, type WorldView } from 'tickworld'

export const Standing = resource('team.Standing', { stops: false })

/** A world's `stop`: its team has handed in its deliverable, or no longer can. */
export function isTeamDone(world: WorldView): boolean {
  return world.resource(Standing).stops
}
