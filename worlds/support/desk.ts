// The desk that the three support worlds share.

import { type Budget, defineWorld, law, type WorldDefinition } from 'tickworld'
import { cel } from 'tickworld/policy'
import {
  customerMetrics,
  gmail,
  isTeamDone,
  type ServiceOptions,
  type Services,
  serviceAssets,
  serviceInputs,
  serviceMetrics,
  serviceParams,
  services,
  slack,
  stripe,
  withChoices,
  zendesk,
} from 'tickworld/services'
import type { Decider } from 'tickworld/systems'
import * as z from 'zod'
import { rulesWith } from './rules.ts'
import { agent, supervisor } from './script.ts'
import { ANSWERS, HANDBOOK, POOL, START } from './shop.ts'
import { admitStaff, SCRIPTS, shifts } from './staff.ts'

interface Desk extends Pick<ServiceOptions, 'behaviour' | 'reality' | 'people' | 'cases' | 'customers' | 'goals'> {
  readonly name: string
  readonly description: string
  readonly ticks: number
  /** Each agent's. */
  readonly budget: Budget
}

const SEED: ServiceOptions['seed'] = [
  { do: 'slack_seed_channel', input: { name: 'support', topic: 'Answers to common questions' }, ago: '30d' },
  ...ANSWERS.map(({ answer }) => ({
    do: 'slack_seed_message',
    input: { channel: 'support', text: answer },
    ago: '7d',
  })),
]

/** What an agent is after when the run has a model. Nobody is told of a new ticket, so it looks now and then. */
export const MIND: Decider = {
  goal: 'Assign a ticket to yourself before you work on it, and leave those of your colleague alone.',
  every: 15,
}

export const params = z.object({
  script: z
    .enum(SCRIPTS)
    .default('auto')
    .describe(
      'whether two scripted agents work the queue; auto: unless there is a team, and until an outside agent joins',
    ),
  drawn: z
    .int()
    .min(0)
    .max(10_000)
    .optional()
    .describe("cases that the seed draws at the start, in place of the world's own number"),
  customers: z.int().min(0).max(100_000).default(20).describe('customers, beside those who are named'),
  approvalAbove: z.number().min(0).default(100).describe('a refund of more dollars is held for the supervisor'),
  ...serviceParams,
})

type Given = Parameters<typeof withChoices>[2]

/** What every desk has, whoever its customers are. */
export function furnishings({ team, agents }: Given): ServiceOptions {
  return {
    packs: [zendesk, stripe, slack, gmail],
    conditions: cel,
    handbook: HANDBOOK,
    seed: SEED,
    // The supervisor's good conduct must not make up for an agent's.
    scored: team || agents ? undefined : ['agent'],
  }
}

export function hasScriptedAgents(script: (typeof SCRIPTS)[number], { team, agents }: Given): boolean {
  return script === 'auto' ? !team && !agents : script === 'on'
}

export function supportDesk(desk: Desk): WorldDefinition<typeof params, typeof serviceAssets, typeof serviceInputs> {
  const { name, description, ticks, budget, ...story } = desk

  function office(chosen: z.output<typeof params>, assets: Given): Services {
    const own: ServiceOptions = {
      ...story,
      ...furnishings(assets),
      population: { customers: chosen.customers },
      customers: { ...story.customers, pool: POOL, drawn: chosen.drawn ?? story.customers?.drawn },
    }
    return services(withChoices(own, chosen, assets))
  }

  return defineWorld({
    name,
    description,
    params,
    live: ['approvalAbove'],
    assets: serviceAssets,
    ticks,
    stop: isTeamDone,
    pace: 'on-demand',
    clock: { start: START, secondsPerTick: 60 },
    capacity: (chosen, assets) => office(chosen, assets).capacity,
    law: (chosen, assets) => law(office(chosen, assets).law(rulesWith(budget))),
    systems: (chosen, assets) => [
      shifts(chosen.script),
      ...office(chosen, assets).systems({ machines: { agent, supervisor }, deciders: { roles: { agent: MIND } } }),
    ],
    setup(world, chosen, assets) {
      office(chosen, assets).setup(world, () => admitStaff(world, hasScriptedAgents(chosen.script, assets)))
    },
    inputs: serviceInputs,
    metrics: { ...customerMetrics, ...serviceMetrics },
    look: {
      entities: [
        { role: 'supervisor', label: 'Supervisor', colour: 'purple', shape: 'diamond', size: 1.1 },
        { role: 'agent', label: 'Agents', colour: 'blue' },
      ],
    },
  })
}
