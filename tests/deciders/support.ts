import {
  action,
  createSimulation,
  defineWorld,
  graph,
  type LawSettings,
  law,
  resource,
  type Simulation,
  type WorldDefinition,
} from 'tickworld'
import {
  behaviours,
  builtInActions,
  type Decider,
  decide,
  deciders,
  directory,
  machine,
  requestActions,
  requests,
  type ThinkingSystem,
  thinking,
  thoughtInputs,
  thoughtMetrics,
  travel,
} from 'tickworld/systems'
import * as z from 'zod'
import { groundsOf, unanswered } from '../../systems/thought/requests.ts'
import type { Loose } from '../support/events.ts'
import { eventsOf } from '../support/events.ts'

export const doing = (...actions: object[]) => ({ actions, again: false, note: '' })
export const NOTHING = doing()

/** Stands for a host. `reply` is given each view, and an error from it is the model's failure. */
export function hosting(sim: Simulation, reply: (view: Loose) => unknown) {
  const { thoughts } = sim.systems.find(system => 'thoughts' in system) as ThinkingSystem
  const asked: { tick: number; view: Loose; memories: string[]; schema: z.ZodType }[] = []
  const of = eventsOf(sim)
  sim.input({ type: 'model', thoughts: 'all' })
  function step(ticks = 1) {
    for (let left = ticks; left > 0; left--) {
      for (const { actor, request } of unanswered(sim.world)) {
        const { view, kind, id, memories } = request
        const schema = thoughts[kind].reply(groundsOf(request))
        asked.push({ tick: sim.tick, view, memories: memories.map(({ text }) => text), schema })
        const answer = reply(view)
        const result = answer instanceof Error ? { failure: answer.message } : { reply: answer }
        sim.input({ type: 'answer', actor: actor.name, request: id, kind, calls: 1, ...result })
      }
      sim.step()
    }
  }
  const attempts = (actor?: string) =>
    of('action')
      .filter(attempt => (actor ?? attempt.actor) === attempt.actor)
      .map(({ action, outcome }) => `${action} ${outcome.status}`)
  return { sim, law: sim.world.law, of, asked, step, attempts }
}

/** Gives these replies in turn, and then does nothing. */
export function inTurn(...replies: unknown[]) {
  return () => replies.shift() ?? NOTHING
}

export const Till = resource('Till', { paid: [] as number[] })
const TICKETS = [
  { id: 1, owner: 'ann', subject: 'a broken kettle' },
  { id: 2, owner: 'bob', subject: 'the zanzibar account' },
]

const refund = action('refund', {
  description: 'Give a customer money back.',
  input: z.object({ ticket: z.int(), amount: z.number().positive() }),
  options: { ticket: 'tickets.id' },
  cost: (_world, { input }) => ({ money: input.amount }),
  handler: (world, { input }) => void world.resource(Till).paid.push(input.amount),
})
const lookUp = action('look_up', { description: 'Read the manual.', access: 'read', handler: () => 'page nine' })
const fire = action('fire', { description: 'Dismiss a clerk.', handler() {} })

export const rules = {
  actions: [...builtInActions(['observe', 'go_to', 'send', 'wait']), ...requestActions(), refund, lookUp, fire],
  roles: {
    clerk: {
      welcome: 'Look after your tickets.',
      read: 'all',
      write: ['movement', 'speech', 'wait', 'requests', 'refund'],
      sees: { tickets: { rows: (_world, { actor, row }: Loose) => row.owner === actor.name } },
      budget: { money: 500 },
    },
    manager: { read: 'all', write: 'all', sees: { tickets: 'all' } },
  },
  policies: [
    {
      name: 'large',
      on: 'refund',
      when: (_world, { input }: Loose) => input.amount > 100,
      effect: 'hold',
      to: 'manager',
    },
  ],
  observation: { ...directory, tickets: () => TICKETS },
} satisfies LawSettings

const clerk = machine(
  {
    start: 'idle',
    states: {
      idle: {
        transitions: [{ on: 'message', action: 'send', input: { to: '$message.from', text: 'Noted: $message.text' } }],
      },
    },
  },
  rules,
)

export function officeWorld(options: Parameters<typeof deciders>[0], changes: Partial<LawSettings> = {}) {
  return defineWorld({
    name: 'office',
    space: graph({ places: { desk: {}, vault: {} }, routes: [{ from: 'desk', to: 'vault', ticks: 3 }] }),
    law: law({ ...rules, ...changes }),
    systems: [requests(), deciders(options), behaviours({ clerk }), thinking([decide]), travel()],
    inputs: thoughtInputs,
    metrics: thoughtMetrics,
    setup(world) {
      for (const [name, role] of Object.entries({ ann: 'clerk', bob: 'clerk', max: 'manager' }))
        world.graph.put(world.law.admit({ name, role }).id, 'desk')
    },
  }) as WorldDefinition
}

/** A model drives ann alone. */
export async function office(
  reply: (view: Loose) => unknown,
  settings: Decider = {},
  changes: Partial<LawSettings> = {},
) {
  const host = hosting(await createSimulation(officeWorld({ actors: { ann: settings } }, changes)), reply)
  const act = (actor: string, name: string, input: object) =>
    host.sim.input({ type: 'act', actor, action: name, input })
  return { ...host, act, tell: (text: string) => act('max', 'send', { to: 'ann', text }) }
}

/** What the strictest vendors, and llama.cpp, would refuse in a schema. */
export function strictFaults(schema: z.ZodType) {
  const root: Loose = z.toJSONSchema(schema)
  const faults: string[] = root.type === 'object' ? [] : ['the root is no object']
  const counts = { unions: 0, values: 0 }
  const KNOWN =
    '$schema description type properties required additionalProperties items anyOf enum maxLength maxItems minimum maximum'
  function visit(node: Loose, depth: number) {
    faults.push(...Object.keys(node).filter(key => !KNOWN.split(' ').includes(key)))
    if (!node.type && !node.anyOf) faults.push('no type')
    if (depth > 10 || node.maxLength >= 2000) faults.push('too large')
    if (node.enum?.some((value: unknown) => typeof value !== 'string' || /["\n]/.test(value))) faults.push('bad enum')
    const keys = Object.keys(node.properties ?? {})
    if (
      node.type === 'object' &&
      (node.additionalProperties !== false || !keys.length || `${keys}` !== `${node.required}`)
    )
      faults.push('an open, empty or partly optional object')
    counts.unions += Number(Boolean(node.anyOf) || Array.isArray(node.type))
    counts.values += node.enum?.length ?? 0
    for (const child of [...Object.values(node.properties ?? {}), ...(node.items ? [node.items] : [])])
      visit(child, depth + 1)
    for (const child of node.anyOf ?? []) visit(child, depth)
  }
  visit(root, 1)
  return [...faults, ...(counts.unions > 16 ? ['unions'] : []), ...(counts.values > 1000 ? ['values'] : [])]
}
