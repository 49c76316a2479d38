// Calls that fail through no fault of their caller's.

import { type Actor, derived, LawEvents, type World } from 'tickworld'
import type { Api } from './api.ts'
import { failure } from './errors.ts'
import { Fault, luck } from './reality.ts'
import { occasionOf } from './sight.ts'
import { iso, MINUTE } from './time.ts'

/** How long access to an operation lapses for. */
const LAPSE = 15 * MINUTE
/** The share of writes that time out, and go through all the same. */
const LANDING = 0.5

/** Set only while `landLateWrites` runs. */
const landing = derived(() => ({ active: false }))

export function checkReachable(backstage: Api, actor: Actor, service: string, action: string): void {
  const { world, now, platform } = backstage
  const { failures, timeouts, access_limits } = platform.reality
  if (failures + timeouts + access_limits === 0 || landing(world).active) return
  // One draw decides both, so that each has its own rate over all calls.
  const draw = luck(world, 'reliability', occasionOf(backstage, actor))
  if (draw < failures) throw failure('unavailable', `${service} is unavailable, and nothing was done; try again`)
  if (draw < failures + timeouts) throw failure('timeout', `${service} timed out; the call may yet have taken effect`)
  const spell = Math.floor(now / LAPSE)
  if (!backstage.suffers('access_limits', actor.name, action, spell)) return
  const advice = `wait until ${iso((spell + 1) * LAPSE)}, or ask a colleague`
  throw failure('forbidden', `your access to ${action} has lapsed; ${advice}`, { code: 'access_lapsed' })
}

/** Some of this tick's writes that timed out now go through, by the pipeline again, and nobody is told. */
export function landLateWrites(world: World): void {
  for (const { id, data } of world.events(LawEvents.action)) {
    const { actor, action, input, outcome, verdicts } = data
    if (outcome?.status !== 'refused' || outcome.step !== 'handler' || outcome.rule !== 'timeout') continue
    // One that was approved would only be held again.
    if (world.law.action(action)?.access !== 'write' || verdicts.some(({ effect }) => effect === 'hold')) continue
    if (!world.law.actor(actor) || luck(world, 'landing', id.tick, id.sequence) >= LANDING) continue
    const fault = world.emit(Fault, { attribute: 'timeouts', actor, about: action }, id)
    landing(world).active = true
    try {
      world.because([fault], () => world.law.act(actor, action, input))
    } finally {
      landing(world).active = false
    }
  }
}
