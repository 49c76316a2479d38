import {
  createSimulation,
  defineWorld,
  type LawSettings,
  law,
  type Outcome,
  type Simulation,
  type WorldDefinition,
} from 'tickworld'
import { type ServeOptions, serve } from 'tickworld/node'
import { cel } from 'tickworld/policy'
import { type ServiceOptions, serviceInputs, serviceMetrics, services } from 'tickworld/services'
import { builtInActions } from 'tickworld/systems'
import { onTestFinished } from 'vitest'
import { sendTo } from '../support/worlds.ts'

export interface Setting extends ServiceOptions {
  law?: Partial<LawSettings>
  /** Actors, with their roles. */
  staff?: Record<string, string>
  secondsPerTick?: number
  /** The time of tick 0, in UTC. */
  start?: string
}

/** Of the room that services leave for a long run. With it, making each world would force a full garbage collection. */
const UNNEEDED = 45_000

/** A tick is by default a minute, from 09:00 on Monday the 4th of March 2024. */
export function officeWorld({ start = '2024-03-04T09:00', secondsPerTick = 60, ...setting }: Setting) {
  const { law: rules, staff = { ann: 'agent' }, ...options } = setting
  const office = services({ conditions: cel, ...options })
  return defineWorld({
    name: 'office',
    clock: { start, secondsPerTick },
    capacity: office.capacity - UNNEEDED,
    law: law(office.law({ actions: builtInActions(['observe', 'wait']), ...rules })),
    systems: office.systems(),
    setup: world =>
      office.setup(world, () => {
        for (const [name, role] of Object.entries(staff)) world.law.admit({ name, role, scripted: false })
      }),
    inputs: serviceInputs,
    metrics: serviceMetrics,
  }) as unknown as WorldDefinition
}

export function controls(sim: Simulation) {
  const send = (input: Parameters<typeof sendTo>[1]) => sendTo(sim, input)
  /** One action, in a tick of its own. */
  const act = (action: string, input: unknown = {}, actor = 'ann') =>
    send({ type: 'act', actor, action, input }).inputs[0].outcome as Outcome & Record<string, unknown>
  return {
    sim,
    world: sim.world,
    send,
    act,
    /** Its result. It throws unless the action is done. */
    // biome-ignore lint/suspicious/noExplicitAny: A result has its vendor's shape.
    call(action: string, input: unknown = {}, actor = 'ann'): any {
      const outcome = act(action, input, actor)
      if (outcome.status !== 'done') throw new Error(`${action}: ${JSON.stringify(outcome)}`)
      return outcome.result
    },
  }
}

export async function office(setting: Setting, seed = 1) {
  const definition = officeWorld(setting)
  return { definition, ...controls(await createSimulation(definition, { seed })) }
}

/** Served on loopback until the test ends. `token` is ann's. */
export async function servedOffice(setting: Setting, options: ServeOptions = {}) {
  const server = await serve(officeWorld(setting), { port: 0, seed: 1, ...options })
  onTestFinished(() => server.close())
  const [first] = Object.keys(setting.staff ?? { ann: 'agent' })
  return { server, url: server.url, token: server.invite({ name: first }), world: server.simulation.world }
}
