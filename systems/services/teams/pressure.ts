// How near the lead is to the point where it could no longer hand anything in.

import { type Actor, resource, type Transaction } from 'tickworld'
import { USUAL } from '../../deciders/settings.ts'
import type { Crew } from './crew.ts'
import { deadlineOf } from './phases.ts'

interface Pressure {
  readonly phase: 'gather' | 'conclude'
  readonly reason: string
}

/** Something that runs out, with what is left when each phase must begin. */
interface Gauge {
  readonly what: string
  readonly left: number
  readonly gather: number
  readonly conclude: number
}

/** Of the lead's own budget for models, and of the shared one: what is used, and the most that one tick has cost. */
export const Spending = resource('team.Spending', { used: [0, 0], dearest: [0, 0] })

/** In ticks: to write the deliverable, and at most to ask for findings and hear them. */
export const [WRITING, GATHERING] = [2, 12]

function timeGauge(what: string, left: number, all: number): Gauge {
  return { what, left, gather: WRITING + Math.min(GATHERING, Math.floor(all / 3)), conclude: WRITING }
}

function gaugesOf(world: Transaction, crew: Crew, lead: Actor, modelled: boolean): Gauge[] {
  const { budget, sharedBudget = {} } = world.law.status(lead)
  const { used, dearest } = world.resource(Spending)
  const { secondsPerTick } = world.clock
  const deadline = deadlineOf(world, crew)
  const gauges = [timeGauge('time', deadline - world.tick, deadline)]
  for (const [at, { calls, actions, modelSpend, seconds }] of [budget, sharedBudget].entries()) {
    const whose = at === 0 ? "the lead's budget" : 'the shared budget'
    // The most that one tick can take, which must still leave one call to hand in with.
    const burst = (modelled ? USUAL.steps : 1) * (at === 0 ? 1 : crew.mates.length)
    for (const [name, balance] of Object.entries({ calls, actions }))
      if (balance) gauges.push({ what: `${whose} of ${name}`, left: balance.left, gather: 2 * burst, conclude: burst })
    if (seconds)
      gauges.push(timeGauge(`${whose} of time`, seconds.left / secondsPerTick, seconds.limit / secondsPerTick))
    if (!modelSpend) continue
    dearest[at] = Math.max(dearest[at], modelSpend.used - used[at])
    used[at] = modelSpend.used
    // The deliverable's prompt and reply are the longest of the run.
    if (modelled)
      gauges.push({
        what: `${whose} for models`,
        left: modelSpend.left,
        gather: 7 * dearest[at],
        conclude: 4 * dearest[at],
      })
  }
  return gauges
}

/** Call once a tick. */
export function pressureOn(world: Transaction, crew: Crew, lead: Actor, modelled: boolean): Pressure | undefined {
  const gauges = gaugesOf(world, crew, lead, modelled)
  for (const phase of ['conclude', 'gather'] as const) {
    const low = gauges.find(gauge => gauge.left <= gauge[phase])
    if (low) return { phase, reason: `${low.what} is running out` }
  }
  return undefined
}
