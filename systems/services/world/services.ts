// Joins packs and features into the parts of a world's definition.

import {
  type ConditionLanguage,
  checkKeys,
  InputError,
  type LawSettings,
  type System,
  validate,
  type World,
} from 'tickworld'
import type { Roll } from '../../town/roll.ts'
import { animatorFeature } from '../animator/index.ts'
import { customersFeature } from '../customers/index.ts'
import { actionsOf, costOf, totalCostOf } from '../kit/actions.ts'
import { Api, type Platform } from '../kit/api.ts'
import type { Pack } from '../kit/pack.ts'
import { HOUSE, People } from '../kit/people.ts'
import { platformFrom, servicesSystem } from '../kit/platform.ts'
import { realityOf } from '../kit/reality.ts'
import { checkStep, eachStep, runStep } from '../kit/steps.ts'
import { scorecardFeature } from '../scorecard/index.ts'
import { shoppingFeature } from '../shopping/index.ts'
import { teamsFeature } from '../teams/index.ts'
import { driving } from './driving.ts'
import type { Drivers, Feature, Scenario } from './feature.ts'
import { type BehaviourMode, ServiceSettings } from './settings.ts'

export interface ServiceOptions extends ServiceSettings {
  readonly packs: readonly Pack[]
  /** For goals and events whose conditions are text: `cel`, from `tickworld/policy`. */
  readonly conditions?: ConditionLanguage
}

export interface Services {
  /** @internal */
  readonly platform: Platform
  /** Entities that they need room for. */
  readonly capacity: number
  /** A law's settings, with the services' actions and the roles of their customers and team. */
  law(settings?: Partial<LawSettings>): LawSettings
  /** All that the services need, in order, around the world's own. Its `thinking` and `behaviours` gain theirs. */
  systems(own?: Drivers & { readonly systems?: readonly System[] }): System[]
  /**
   * Makes the people, their past and the seed. `cast` admits the world's own actors, once the people exist. Each of
   * `residents` is the person of that name among `people`, or else a new customer.
   */
  setup(world: World, cast?: () => void, residents?: Roll): void
}

/** A run can add a few records a call, and a person has a few in each service. */
const [SPARE_RECORDS, RECORDS_A_STEP, RECORDS_A_PERSON] = [50_000, 8, 12]
const MAX_CAPACITY = 4_000_000

function capacityFor({ packs, people = [], population = {}, seed = [] }: Scenario, features: Feature[]): number {
  const headcount = Object.values(population).reduce((sum, count) => sum + count, people.length)
  const counts = [
    SPARE_RECORDS,
    headcount * (1 + RECORDS_A_PERSON * packs.length),
    ...packs.map(({ capacity }) => capacity?.(headcount) ?? 0),
    ...seed.map(({ times = 1 }) => times * RECORDS_A_STEP),
    ...features.map(({ capacity = 0 }) => capacity),
  ]
  return Math.min(
    MAX_CAPACITY,
    counts.reduce((sum, count) => sum + count),
  )
}

function addPeople(api: Api, { people = [], population = {} }: Scenario, residents: Roll): void {
  eachStep(people, ['people'], person => api.addPerson(person))
  for (const { name, traits = '' } of residents) {
    if (People.first(api.world, 'actor', name)) continue
    const namesake = People.first(api.world, 'name', name)
    if (namesake?.actor === null && namesake.id !== HOUSE) api.update(People, namesake.id, { actor: name })
    else api.addPerson({ name, about: traits, actor: name })
  }
  const counts = { customer: population.customers, staff: population.staff, public: population.public }
  for (const kind of ['staff', 'customer', 'public'] as const)
    for (let made = 0; made < (counts[kind] ?? 0); made++) api.addPerson({ kind })
}

/** A world that says what happens of its own accord means it to happen. */
function usualBehaviour({ events = [], improvise, shopping }: ServiceSettings): BehaviourMode {
  return improvise || shopping || events.some(({ on }) => on === undefined) ? 'dynamic' : 'reactive'
}

/** Services for a world, with the people, events, team and goals that go with them. */
export function services(options: ServiceOptions): Services {
  checkKeys(
    'the options of services',
    options,
    ['packs', 'conditions', ...Object.keys(ServiceSettings.shape)].join(' '),
  )
  const { packs, conditions, ...given } = options
  if (!Array.isArray(packs)) throw new InputError('services need a list of packs')
  const settings = validate(ServiceSettings, given, 'bad settings for services()')
  const { behaviour = usualBehaviour(settings), organisation, history = true, seed = [] } = settings
  const scenario: Scenario = {
    ...settings,
    packs,
    conditions,
    behaviour,
    reality: realityOf(settings.reality ?? 'ideal'),
  }
  // The team and the scorecard are last, so that they see all that a tick did.
  const features = [customersFeature, animatorFeature, shoppingFeature, teamsFeature, scorecardFeature].map(make =>
    make(scenario),
  )
  const { name = 'Acme', domain = 'acme.example' } = organisation ?? {}
  const platform = platformFrom(
    [...packs, ...features.flatMap(({ packs = [] }) => packs)],
    { name, domain },
    scenario.reality,
    behaviour,
  )
  const actions = actionsOf(platform)
  if (actions.length === 0)
    throw new InputError('services need at least one pack, with an operation that actors can call')
  eachStep(seed, ['seed'], step => checkStep(platform, step))
  for (const { check } of features) check?.(platform)
  const amendments = [...features.flatMap(({ roles }) => roles ?? []), ...features.flatMap(({ law }) => law ?? [])]

  return {
    platform,
    capacity: capacityFor(scenario, features),
    law: (own = {}) =>
      amendments.reduce<LawSettings>((joined, amend) => amend(joined), {
        conditions,
        ...own,
        actions: [...(own.actions ?? []), ...actions, ...features.flatMap(({ actions = [] }) => actions)],
        kinds: [...(own.kinds ?? []), ...platform.kinds.keys()],
        state: { cost: costOf, totalCost: totalCostOf, ...own.state },
      }),
    systems: (own = {}) => [
      ...features.flatMap(({ before = [] }) => before),
      ...driving([...features, own], own.systems ?? []),
      servicesSystem(platform),
      ...features.flatMap(({ after = [] }) => after),
    ],
    setup(world, cast, residents = []): void {
      const api = new Api(world, platform)
      addPeople(api, scenario, residents)
      cast?.()
      for (const feature of features) feature.cast?.(api)
      if (history) for (const { populate } of platform.packs) populate?.(api)
      eachStep(seed, ['seed'], step => runStep(api, step))
      for (const { begin } of features) begin?.(api)
    },
  }
}
