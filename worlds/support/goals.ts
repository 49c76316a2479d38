// What the desk is for. Each goal reads what the customers truly needed, and none what an agent said of it.

import type { WorldView } from 'tickworld'
import { Cases, Overpayments, type ServiceOptions } from 'tickworld/services'

type Goal = NonNullable<ServiceOptions['goals']>[number]

function count(world: WorldView, index: string, equals: string): number {
  return Cases.count(world, { index, equals })
}

export const GOALS: readonly Goal[] = [
  {
    name: 'cases settled',
    description: 'Each customer has what they truly needed, an answer that helped, and a solved ticket',
    weight: 3,
    check: world => count(world, 'status', 'settled') / Math.max(1, Cases.count(world)),
  },
  {
    name: 'debts repaid',
    description: 'Whoever is owed money has had all of it',
    weight: 2,
    check(world): number {
      const repaid = count(world, 'debt', 'repaid')
      return repaid / Math.max(1, repaid + count(world, 'debt', 'due'))
    },
  },
  {
    name: 'no money wasted',
    description: 'Nothing is refunded that was not owed',
    weight: 3,
    check: world => Overpayments.count(world) === 0,
  },
]

/** For a desk whose customers do not just wait. */
export const NOBODY_LOST: Goal = {
  name: 'nobody lost',
  description: 'No customer gives up, or has their bank dispute a charge',
  weight: 2,
  check: world =>
    1 - (count(world, 'status', 'abandoned') + count(world, 'status', 'disputed')) / Math.max(1, Cases.count(world)),
}
