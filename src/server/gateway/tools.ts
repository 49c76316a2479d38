import { isBehaviours } from '../../../systems/behaviour/behaviours.ts'
import { own } from '../../../systems/common/data.ts'
import { isDeciders, partFor } from '../../../systems/deciders/deciders.ts'
import type { Part } from '../../client/protocol.ts'
import type { Actor, Simulation } from '../../sim/index.ts'

export { toolOf } from '../../../systems/actions/tools.ts'

export function partOf({ world, systems }: Simulation, actor: Actor): Part {
  const behaviour = own(systems.find(isBehaviours)?.machines, actor.role)
  const decider = systems.find(isDeciders)?.deciderOf(actor)
  return {
    ...partFor(world, actor),
    ...(behaviour && { behaviour }),
    ...(decider && { decider }),
  }
}
