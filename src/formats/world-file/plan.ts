// A valid file, with its parameters put in, checked through and compiled.

import { Attributes, MachineError, Metadata, machine, requests, Usable, Variables } from '../../../systems/index.ts'
import type { Quantities, Scalar } from '../../../systems/variables/variables.ts'
import {
  type Action,
  type GridMap,
  type LawSettings,
  type Random,
  type Space,
  type System,
  unknownName,
  type World,
  type WorldDefinition,
} from '../../sim/index.ts'
import { MAX_ENTITIES } from '../../sim/limits.ts'
import { normalised } from '../../sim/plain.ts'
import { actionsOf, type Bound } from './actions.ts'
import type { Context } from './context.ts'
import { decidersOf, directoryOf, drivingSystems, memoryCapacity } from './deciders.ts'
import { OBJECT_STATE } from './effects.ts'
import { scheduleOf } from './events.ts'
import { type Formula, NOBODY, type Params } from './expressions.ts'
import { governance, roleAssignment, vetLaw } from './law.ts'
import type { Outline } from './outline.ts'
import type { WorldFile } from './schema.ts'
import type { Served } from './serving.ts'
import { placeList } from './space.ts'
import { OBSERVED } from './state.ts'
import { type AssetValues, rollOf } from './town.ts'
import { vetEnglish } from './uncompiled.ts'

export interface Plan {
  readonly law: Bound<LawSettings>
  readonly metrics: ReadonlyMap<string, Formula<number>>
  readonly stop: Formula<boolean>
  capacity(assets: AssetValues): number
  space(assets: AssetValues, random: Random): Space
  systems(params: Params, assets: AssetValues): System[]
  setup(world: World, params: Params, assets: AssetValues): void
}

export const COMPONENTS = [Attributes, Usable, Variables, Metadata]
/** Room for joiners, holds and requests, which are entities too. */
const SPARE_CAPACITY = 10_000

export function metricFunctions(
  names: Iterable<string>,
  planFor: Bound<Pick<Plan, 'metrics'>>,
): WorldDefinition['metrics'] {
  const measure =
    (name: string): NonNullable<WorldDefinition['metrics']>[string] =>
    (world, params) =>
      (planFor(params).metrics.get(name) as Formula<number>)({ world, params })
  return Object.fromEntries(Array.from(names, name => [name, measure(name)]))
}

function targetsOf(
  file: WorldFile,
  variables: Quantities,
  attributes: ReadonlyMap<string, Scalar>,
): Map<string, Scalar> {
  return new Map([
    ...Object.entries(variables).map(([name, { value }]) => [`state.${name}`, value] as const),
    ...Array.from(attributes, ([name, value]) => [`actor.${name}`, value] as const),
    ...(file.objects ?? []).map(({ name, state }) => [OBJECT_STATE + name, state] as const),
  ])
}

function machinesOf(
  { file, source, roles }: Context,
  actions: readonly Action[],
  sections: readonly string[],
): WorldFile['behaviours'] {
  if (!file.behaviours) return undefined
  const observation = Object.fromEntries(sections.map(name => [name, true]))
  for (const [role, data] of Object.entries(file.behaviours)) {
    if (!roles.includes(role)) source.refuse(['behaviours', role], unknownName('role', role, roles).message)
    try {
      machine(data, { actions, observation })
    } catch (error) {
      if (error instanceof MachineError) source.refuse(['behaviours', role, ...error.path], error.fault)
      source.blame(['behaviours', role], error)
    }
  }
  return file.behaviours
}

/** `values` are any that suit the outline's parameters: nothing here runs with them. */
export function planOf(outline: Outline, values: Params, served?: Served): Plan {
  const { file, source, params, layout, listed, town, cast, variables, attributes, state, expressions, metrics } =
    outline
  const joined = (own: LawSettings): LawSettings => served?.law(own) ?? own
  const targets = targetsOf(file, variables, attributes)
  const context: Context = {
    file,
    source,
    expressions,
    roles: served?.roles(governance(file)) ?? Object.keys(governance(file).roles ?? {}),
    groups: cast.groups,
    groupOf: cast.groupOf,
    targets,
  }

  vetEnglish(file.uncompiled, { roles: context.roles, policies: file.policies ?? [] }, source)
  const shared = Object.entries(file.metrics ?? {}).flatMap(([name, metric]) =>
    typeof metric === 'object' && metric.shared ? name : [],
  )
  const actions = actionsOf(context)
  const assignRole = roleAssignment(context)
  const places = placeList(file)
  const law: Bound<LawSettings> = current =>
    joined({
      ...governance(file),
      actions: actions(current),
      assignRole: assignRole(current),
      ...town?.law,
      onJoin(world, actor): void {
        // A town places a joiner and sets its pace, unless the file does.
        town?.law.onJoin(world, actor)
        cast.welcome(world, actor, town !== undefined)
      },
      state,
      metrics: shared,
      observation: { ...OBSERVED, ...(file.places && { places: () => places }), ...directoryOf(file) },
    })

  const answering = file.requests ? [requests()] : []
  const around = {
    space: layout.kind,
    systems: [...answering, ...(served?.systems({ systems: listed }) ?? listed)],
    params,
    metrics: metricFunctions(metrics.keys(), () => ({ metrics })),
  }
  const built = vetLaw(law(values), around, file, source)
  const possible = built.actions.filter(({ spaces }) => spaces?.includes(layout.kind) ?? true)
  const schedule = scheduleOf(context, possible)
  const machines = machinesOf(context, possible, built.sections)
  const drivers = { machines, deciders: decidersOf(context, { ...built, actions: possible }) }
  const driven = (own: readonly System[]): System[] =>
    served?.systems({ ...drivers, systems: own }) ?? [...drivingSystems(drivers), ...own]
  const isOver = expressions.value(file.stop ?? false, 'true or false', NOBODY, ['stop'])
  if (file.capacity !== undefined && file.capacity < cast.size)
    source.refuse(['capacity'], `found ${file.capacity}; expected at least ${cast.size}, for the actors and objects`)

  return {
    capacity: assets =>
      file.capacity ??
      Math.min(
        MAX_ENTITIES,
        cast.size +
          SPARE_CAPACITY +
          (served?.capacity ?? 0) +
          (town?.capacity(rollOf(assets).length) ?? memoryCapacity(file, cast.groupOf.size)),
      ),
    space(assets, random): Space {
      const space = layout.space(assets.map as GridMap | undefined) as Space
      return town?.space(space, random) ?? space
    },
    systems: (current, assets) => [
      ...schedule.systems(current),
      ...answering,
      ...driven([...listed, ...(town?.systems(rollOf(assets)) ?? [])]),
    ],
    law,
    metrics,
    stop: occasion => source.at(['stop'], () => isOver(occasion)),
    setup(world, current, assets): void {
      Object.assign(world.resource(Variables), normalised(variables, 'variables'))
      Object.assign(world.resource(Metadata), normalised(file.metadata ?? {}, 'metadata'))
      const roll = town ? rollOf(assets) : []
      const enter = (): void => {
        town?.setup(world, roll)
        cast.enter(world)
      }
      if (served) served.setup(world, enter, roll)
      else enter()
      schedule.begin(world, current)
    },
  }
}
