import { defineWorld, grid, input, law, tableAsset } from 'tickworld'
import {
  customerMetrics,
  isTeamDone,
  type ServiceOptions,
  type Services,
  serviceAssets,
  serviceInputs,
  serviceMetrics,
  services,
  shoppingMetrics,
  withChoices,
} from 'tickworld/services'
import {
  navigation,
  perception,
  ResidentRow,
  type Roll,
  residentOf,
  type Township,
  township,
  townshipInputs,
} from 'tickworld/systems'
import * as z from 'zod'
import { params as deskParams, furnishings, hasScriptedAgents, MIND } from '../support/desk.ts'
import { agent, resting, supervisor } from '../support/script.ts'
import { admitStaff, shifts } from '../support/staff.ts'
import { HEADING, LOOK, MAP, RESIDENTS, SETTINGS } from '../town/files.generated.ts'
import { forResidents } from '../town/fitting.ts'
import { RESIDENT, rulesFor } from './rules.ts'
import { goals, SHOPS, TALES } from './trade.ts'

/** The desk's usual one has the name of a resident. */
const SUPERVISOR = 'Rosalind'
/** Ticks between looks at an empty queue: five minutes for the script, and a quarter of an hour for a model. */
const [SCRIPT_RESTS, MODEL_RESTS] = [30, 90]

const params = deskParams.omit({ drawn: true, customers: true }).extend({
  appetite: z.number().min(0).max(1).default(0.6).describe('the chance of buying on a visit, at a mood of 0'),
  faulty: z.number().min(0).max(1).default(0.3).describe('the share of purchases that turn out faulty'),
  patience: z.int().min(1).default(60).describe('minutes that a calm resident waits before each step of a complaint'),
})
type Chosen = z.output<typeof params>

const assets = { ...serviceAssets, residents: tableAsset(ResidentRow, { optional: true }) }
type Given = { readonly [Name in keyof typeof assets]: ReturnType<(typeof assets)[Name]['accept']> }

function rollOf({ residents = RESIDENTS }: Partial<Given>): Roll {
  return residents.map(row => ({ ...residentOf(row), role: RESIDENT }))
}

function townOf(given: Partial<Given>): Township {
  return township(forResidents({ ...SETTINGS, news: [...TALES, ...(SETTINGS.news ?? [])] }, rollOf(given)))
}

function deskOf(chosen: Chosen, given: Given): Services {
  const { appetite, faulty, patience } = chosen
  const own: ServiceOptions = {
    ...furnishings(given),
    history: false,
    customers: { roles: [RESIDENT], patience: `${patience}m` },
    shopping: { shops: SHOPS, appetite, faulty, praise: 'praise', grievance: 'grievance' },
    goals,
  }
  return services(withChoices(own, chosen, given))
}

const { schema, apply } = townshipInputs['give-mind']

export default defineWorld({
  name: 'town-shop',
  description:
    "The town's residents buy things, complain of faults, and tell each other how the support desk dealt with them",
  params,
  live: ['approvalAbove'],
  assets,
  // From 08:00 on a Monday until 22:00 on the Tuesday. The desk's script knows what is refundable by this date.
  ticks: 13_680,
  clock: { ...HEADING.clock, start: '2024-03-04T08:00' },
  stop: isTeamDone,
  pace: 'on-demand',
  capacity: (chosen, given) => deskOf(chosen, given).capacity + townOf(given).capacity(rollOf(given).length),
  space: grid(MAP),
  law: (chosen, given) => law(deskOf(chosen, given).law(rulesFor(townOf(given)))),
  systems: (chosen, given) => [
    shifts(chosen.script, SUPERVISOR),
    ...deskOf(chosen, given).systems({
      machines: { agent: { ...agent, states: { ...agent.states, resting: resting(SCRIPT_RESTS) } }, supervisor },
      deciders: { roles: { agent: { ...MIND, every: MODEL_RESTS } } },
      systems: [navigation(), perception(), ...townOf(given).systems(rollOf(given))],
    }),
  ],
  setup(world, chosen, given): void {
    const roll = rollOf(given)
    const cast = (): void => {
      townOf(given).setup(world, roll)
      admitStaff(world, hasScriptedAgents(chosen.script, given), SUPERVISOR)
    }
    deskOf(chosen, given).setup(world, cast, roll)
  },
  inputs: {
    ...serviceInputs,
    ...townshipInputs,
    'give-mind': input(schema, (world, request) => apply(world, { ...request, role: request.role ?? RESIDENT })),
  },
  metrics: { ...shoppingMetrics, ...customerMetrics, ...serviceMetrics, ...townOf({}).metrics },
  look: {
    ...LOOK,
    entities: [
      { has: 'behaviour.Cameo', label: 'Has a ticket open', colour: 'orange', shape: 'triangle', size: 1.5 },
      {
        by: 'shopping.Shopper.latest',
        size: 1.1,
        categories: {
          nothing: { label: 'Has only looked', colour: 'grey' },
          bought: { label: 'Has bought', colour: 'blue' },
          complained: { label: 'Has found a fault', colour: 'orange' },
          refunded: { label: 'Was refunded', colour: 'yellow' },
          pleased: { label: 'Had it put right', colour: 'green', shape: 'diamond', size: 1.4 },
          reassured: { label: 'Has heard praise', colour: 'teal' },
          aggrieved: { label: 'Gave up', colour: 'red', shape: 'diamond', size: 1.4 },
          warned: { label: 'Has heard a grievance', colour: 'pink' },
        },
      },
      { role: RESIDENT, label: 'Has not been in a shop', colour: 'grey', shape: 'ring', size: 1.1 },
    ],
  },
})
