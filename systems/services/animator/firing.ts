import { type EventId, event, Refusal, type Transaction } from 'tickworld'
import * as z from 'zod'
import { happen } from '../../animator/happening.ts'

/** A service turned an event down, as it would the refund of a charge that an agent has refunded already. */
export const Misfired = event('animator.misfired', z.object({ name: z.string(), reason: z.string() }))

/** Does an event whole or not at all, and says which. Any error that `excuses` does not is the world's own fault. */
export function fire(
  world: Transaction,
  name: string,
  work: () => void,
  causes: readonly EventId[] = [],
  excuses = (error: unknown): boolean => error instanceof Refusal,
): boolean {
  try {
    world.transaction(() => happen(world, { name }, work, ...causes))
    return true
  } catch (error) {
    if (!excuses(error)) throw error
    // The draws were undone too, and would pick the same person to fail with again.
    world.random.next()
    // zod's own words differ between its versions, and a recorded event must not.
    const reason = error instanceof Refusal ? error.message : 'its arguments do not fit'
    world.emit(Misfired, { name, reason }, ...causes)
    return false
  }
}
