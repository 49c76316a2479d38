// `services`: a world's packs, with their people, seed, events, team and goals.

import * as z from 'zod'
import { StepError } from '../../../systems/services/kit/steps.ts'
import { ScorecardData } from '../../../systems/services/scorecard/index.ts'
import { shoppingMetrics } from '../../../systems/services/shopping/purchases.ts'
import { LEAST_DEADLINE, USUAL_DEADLINE } from '../../../systems/services/teams/deadline.ts'
import { isTeamDone } from '../../../systems/services/teams/phases.ts'
import type { Team } from '../../../systems/services/teams/settings.ts'
import {
  serviceAssets,
  serviceInputs,
  serviceMetrics,
  serviceParams,
  withChoices,
} from '../../../systems/services/world/service-world.ts'
import { type Services, services } from '../../../systems/services/world/services.ts'
import { ServiceSettings } from '../../../systems/services/world/settings.ts'
import { cel } from '../../policy/cel.ts'
import { InputError } from '../../sim/errors.ts'
import type { Params } from './expressions.ts'
import { PackList, type Packs, packsOf } from './packs.ts'
import { WorldFile } from './schema.ts'
import type { Served, Serving } from './serving.ts'
import type { Source } from './source.ts'
import type { AssetValues } from './town.ts'

export const ServicesSection = z.strictObject({ packs: PackList, ...ServiceSettings.shape, ...ScorecardData.shape })

const PATH = ['services']

function dueWithin(ticks = Infinity, team: Team | undefined): Team | undefined {
  return team && ticks < USUAL_DEADLINE ? { deadline: Math.max(ticks, LEAST_DEADLINE), ...team } : team
}

function serve(file: WorldFile, packs: Packs, params: Params, assets: AssetValues, source: Source): Served {
  const { packs: _list, deliverable, ...rest } = source.validate(ServicesSection, file.services, PATH)
  // A file may say what a team should hand in, and still be run without one.
  const own = (rest.team ?? assets.team) ? { ...rest, deliverable } : rest
  const team = dueWithin(file.ticks, (assets.team as Team | undefined) ?? rest.team)

  function located<Result>(work: () => Result): Result {
    try {
      return work()
    } catch (error) {
      if (!(error instanceof StepError)) throw error
      // A team that the run was given is in no line of this file.
      const isGiven = Object.hasOwn(serviceAssets, error.path[0]) && assets[error.path[0]] !== undefined
      if (isGiven) throw error
      return source.blame([...PATH, ...error.path], new InputError(error.fault))
    }
  }

  const settings = { ...withChoices(own, params, { ...assets, team }), packs: packs.of(assets), conditions: cel }
  const make = (): Services => located(() => services(settings))
  const isOwn = [params.deliverable, assets.team, assets.agents].every(chosen => chosen === undefined)
  const made = isOwn ? source.at(PATH, make) : make()
  // A seat's rights may name the file's own actions, which cannot be made until the roles are known.
  const seats = [...(settings.team?.agents ?? []), ...(settings.agents?.agents ?? [])]
  const unseated = (): Services => services({ ...settings, team: undefined, agents: undefined, deliverable: undefined })
  return {
    capacity: made.capacity,
    roles(own): string[] {
      const { roles = {} } = located(() => (seats.length > 0 ? unseated() : made).law({ ...own, actions: [] }))
      return [...new Set([...Object.keys(roles), ...seats.map(({ role }) => role)])]
    },
    law: own => located(() => made.law(own)),
    systems: own => made.systems(own).map(system => ({ ...system, run: world => located(() => system.run(world)) })),
    setup: (world, cast, residents) => located(() => made.setup(world, cast, residents)),
  }
}

export function servingOf(file: WorldFile, source: Source, onWarning?: (message: string) => void): Serving {
  const misplaced = Object.keys(Object(file.services)).find(
    key => !Object.hasOwn(ServicesSection.shape, key) && Object.hasOwn(WorldFile.shape, key),
  )
  if (misplaced) source.refuse([...PATH, misplaced], 'this belongs at the top of the file, beside `services`')
  const taken = ['cost', 'totalCost'].find(name => Object.hasOwn(file.variables ?? {}, name))
  if (taken) source.refuse(['variables', taken], `services have state.${taken} for policies; choose another name`)
  const { packs: list, shopping } = source.validate(ServicesSection, file.services, PATH)
  const packs = packsOf(list, source, [...Object.keys(serviceAssets), 'map'], onWarning)
  return {
    params: serviceParams,
    assets: { ...serviceAssets, ...packs.assets },
    inputs: serviceInputs,
    metrics: { ...serviceMetrics, ...(shopping && shoppingMetrics) },
    stop: isTeamDone,
    awaitsAssets: Object.keys(packs.assets).length > 0,
    serve: (settled, params, assets) => serve(settled, packs, params, assets, source),
  }
}
