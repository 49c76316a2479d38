// The desk's law, with the town's residents in it.

import type { LawSettings } from 'tickworld'
import { builtInActions, directory, type Township } from 'tickworld/systems'
import { rulesWith } from '../support/rules.ts'

export const RESIDENT = 'resident'

const PACE = [
  'Your customers live in a town, and the queue is empty until one of them finds a fault.',
  'A tick is 10 seconds: whenever there is nothing to do, wait 90 ticks and look again.',
].join(' ')

export function rulesFor(town: Township): Partial<LawSettings> {
  const { roles = {}, assignRole, ...desk } = rulesWith({ calls: 10_000, money: 5000 })
  return {
    ...desk,
    actions: builtInActions(['observe', 'move', 'go_to', 'say', 'wait']),
    observation: {
      places: (world, { role }) => (role === RESIDENT ? directory.places(world) : undefined),
      actors: (world, actor) => (actor.role === RESIDENT ? directory.actors(world, actor) : undefined),
    },
    roles: {
      ...roles,
      agent: { ...roles.agent, welcome: `${roles.agent.welcome} ${PACE}` },
      [RESIDENT]: { description: 'Lives in the town', read: ['observe'], write: ['movement', 'speech', 'wait'] },
    },
    // So that a joiner can take a resident over.
    assignRole: (world, joiner) =>
      world.law.actor(joiner.name)?.role === RESIDENT ? RESIDENT : assignRole?.(world, joiner),
    // The desk is not in the town, so its staff have no bodies.
    onJoin(world, actor): void {
      if (actor.role === RESIDENT) town.law.onJoin(world, actor)
    },
  }
}
