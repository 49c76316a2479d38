import {
  action,
  createSimulation,
  defineWorld,
  document,
  event,
  type LawSettings,
  law,
  type Outcome,
  resource,
  restoreSimulation,
  type Simulation,
  type WorldDefinition,
} from 'tickworld'
import { cel } from 'tickworld/policy'
import * as z from 'zod'
import { sendTo } from '../support/worlds.ts'

export const Till = resource('Till', { cash: 10_000, refunds: 0 })
export const Ticket = document('Ticket', z.object({ number: z.int(), owner: z.string(), card: z.string() }))
export const Refunded = event('refunded', z.object({ amount: z.number() }))

export const refund = action('refund', {
  description: 'Give money back.',
  service: 'payments',
  input: z.object({
    amount: z.number().min(0).optional(),
    currency: z.string().default('usd'),
    crash: z.boolean().optional(),
  }),
  cost: (_world, { input }) => ({ money: input.amount ?? 50 }),
  can: (world, { input }) => (input.amount ?? 50) <= world.resource(Till).cash || 'the till is short',
  handler(world, { input: { amount = 50, crash } }) {
    const till = world.resource(Till)
    till.cash -= amount
    till.refunds++
    world.emit(Refunded, { amount })
    const number = world.nextNumber('ticket')
    world.spawn(Ticket({ number, owner: 'nobody', card: String(world.random.below(1000)) }))
    if (crash) throw new Error('the bank is down')
    return { cash: till.cash }
  },
})

export const balance = action('balance', {
  description: 'Count the till.',
  service: 'payments',
  access: 'read',
  handler: world => world.resource(Till).cash,
})

function controls(definition: WorldDefinition, sim: Simulation) {
  const send = (input: Parameters<typeof sendTo>[1]) => sendTo(sim, input).inputs[0]
  return {
    definition,
    sim,
    law: sim.world.law,
    send,
    /** One action, in a tick of its own. */
    act: (actor: string, name: string, input?: unknown) =>
      send({ type: 'act', actor, action: name, input }).outcome as Outcome & Record<string, unknown>,
    cash: () => sim.world.resource(Till).cash,
    lastEnding: (actor: string) => sim.world.law.inbox(actor).endings.at(-1),
    restored: async () => controls(definition, await restoreSimulation(definition, sim.snapshot())),
  }
}

/** A world with one actor for each entry of `staff`, which gives its role. */
export async function shop(
  settings: Partial<LawSettings> = {},
  staff: Record<string, string> = { ann: 'agent' },
  rest: Partial<WorldDefinition> = {},
) {
  const definition = defineWorld({
    name: 'shop',
    clock: { start: '2024-03-04T09:00', secondsPerTick: 60 },
    ...rest,
    law: law({ actions: [refund, balance], conditions: cel, ...settings }),
    setup(world, params, assets) {
      for (const [name, role] of Object.entries(staff)) world.law.admit({ name, role })
      rest.setup?.(world, params, assets)
    },
  }) as WorldDefinition
  return controls(definition, await createSimulation(definition))
}

/** The hashes of everything but the clock and the count of calls. */
export function substance(sim: Simulation) {
  const {
    tick: _tick,
    'component law.Spent': _own,
    'resource law.SpentByAll': _shared,
    'component law.Alerts': _alerts,
    ...rest
  } = sim.hashes()
  return rest
}
