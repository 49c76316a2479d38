// The rooms, the machines and the jobs, and what happens to them with nobody's help.

import { document, type EventId, event, graph, relation, resource, type System, system } from 'tickworld'
import * as z from 'zod'

/** Each stands in a room of its name. `ticks` is how long a job takes, and `price` is that of a spare part. */
export const MACHINES = {
  lathe: { capacity: 2, ticks: 20, price: 40 },
  press: { capacity: 1, ticks: 12, price: 250 },
  booth: { capacity: 1, ticks: 15, price: 90 },
}
export const MachineName = z.enum(['lathe', 'press', 'booth'])
const MAX_BACKLOG = 20
/** The ticks between reminders of a machine that is still broken. */
export const REMINDER = 120

export const rooms = graph({
  places: {
    hall: {},
    office: { capacity: 2 },
    store: { capacity: 1 },
    ...Object.fromEntries(MachineName.options.map(name => [name, { capacity: MACHINES[name].capacity }])),
  },
  routes: ['office', 'store', ...MachineName.options].map(to => ({ from: 'hall', to, ticks: 2 })),
})

export const Job = document('Job', z.object({ id: z.int(), machine: MachineName, ordered: z.int() }), {
  indexes: { id: job => job.id },
})
/** From a worker to its job. */
export const Claim = relation('Claim', { exclusive: true })

const working = { breakdown: null as EventId | null, spare: false }
export const Machines = resource('Machines', { lathe: working, press: working, booth: working })
export const Books = resource('Books', { finished: 0, leadTime: 0, turnedAway: 0, breakdowns: 0, spent: 0 })

const Breakdown = event('breakdown', z.object({ machine: MachineName }))

export function orders(params: { readonly orderRate: number }): System {
  return system('orders', world => {
    if (!world.random.chance(params.orderRate)) return
    const machine = world.random.pick(MachineName.options)
    if (world.query(Job).length >= MAX_BACKLOG) world.resource(Books).turnedAway++
    else world.spawn(Job({ id: world.nextNumber('job'), machine, ordered: world.tick }))
  })
}

export function breakdowns(params: { readonly breakdownRate: number }): System {
  return system('breakdowns', world => {
    for (const machine of MachineName.options) {
      const state = world.resource(Machines)[machine]
      if (world.random.chance(params.breakdownRate) && !state.breakdown) {
        state.breakdown = { ...world.emit(Breakdown, { machine }) }
        world.resource(Books).breakdowns++
      }
      if (!state.breakdown || (world.tick - state.breakdown.tick) % REMINDER !== 0) continue
      const alert = { kind: 'breakdown', text: `the ${machine} is broken`, data: { machine }, event: state.breakdown }
      for (const foreman of world.law.actors('foreman')) world.law.alert(foreman, alert)
    }
  })
}
