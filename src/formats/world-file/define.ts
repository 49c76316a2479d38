// From a file's data to a definition. What a parameter may change is compiled for each set of values.

import * as z from 'zod'
import { thoughtInputs, townshipInputs } from '../../../systems/index.ts'
import { createClock } from '../../sim/clock.ts'
import { defineWorld, law, type WorldDefinition } from '../../sim/index.ts'
import { unattendedHolds } from './approvers.ts'
import type { Params } from './expressions.ts'
import { fieldSchema } from './fields.ts'
import { keepAbsences } from './lacks.ts'
import { type Outline, outlineOf } from './outline.ts'
import { COMPONENTS, metricFunctions, type Plan, planOf } from './plan.ts'
import type { Heading, WorldFile } from './schema.ts'
import type { ServingOf } from './serving.ts'
import type { Source } from './source.ts'
import { mapAssetOf } from './space.ts'
import { type AssetValues, townAssets } from './town.ts'
import { checkWaived, noteLacks, waiverParams } from './uncompiled.ts'

/** The file, given the values of its parameters and the names of the live ones. */
type Settle = (values: Params, live: readonly string[]) => WorldFile

interface Host {
  /** Absent unless the file has services. */
  readonly servingOf?: ServingOf
  readonly onWarning?: (message: string) => void
}

export function defineFromFile(
  heading: Heading,
  settle: Settle,
  source: Source,
  { servingOf, onWarning }: Host = {},
): WorldDefinition {
  const { name, description, ticks, clock } = heading
  source.at(['clock', 'start'], () => createClock(clock ?? {}))
  const declared = Object.entries(heading.params ?? {}).map(
    ([key, given]) => [key, typeof given === 'object' ? given : { default: given }] as const,
  )
  const own = z.object(
    Object.fromEntries(declared.map(([key, field]) => [key, fieldSchema(field, source, ['params', key])])),
  )
  const live = declared.filter(([, field]) => 'live' in field && field.live).map(([key]) => key)
  const defaults = own.parse({})
  const usual = settle(defaults, live)
  const serving = usual.services && servingOf?.(usual, source, onWarning)
  if (usual.uncompiled && !serving) source.refuse(['uncompiled'], 'this is for a world with `services`')
  const added = { ...serving?.params, ...waiverParams(usual.uncompiled) }
  const taken = declared.find(([key]) => Object.hasOwn(added, key))?.[0]
  if (taken) source.refuse(['params', taken], `services have a parameter ${taken}; choose another name`)
  const params: z.ZodObject = own.extend(added)

  const fixed = Object.keys(params.shape).filter(key => !live.includes(key))
  const keyOf = (values: Params, assets: AssetValues): string =>
    JSON.stringify([...fixed.map(key => values[key]), ...Object.keys(serving?.assets ?? {}).map(key => assets[key])])
  const outlineFor = (file: WorldFile): Outline => outlineOf({ ...file, clock }, source, params, serving)
  const compile = (outline: Outline, values: Params, assets: AssetValues): { key: string; plan: Plan } => ({
    key: keyOf(values, assets),
    plan: planOf(outline, values, serving?.serve(outline.file, values, assets)),
  })

  const outline = outlineFor(usual)
  let latest = serving?.awaitsAssets ? undefined : compile(outline, params.parse({}), {})
  const plans = new WeakMap<Params, Plan>()
  /** A simulation's first call is `capacity`, which has the assets. */
  function planFor(values: Params, assets: AssetValues = {}): Plan {
    if (!plans.has(values)) {
      if (keyOf(values, assets) !== latest?.key) {
        const filled = Object.fromEntries(declared.map(([key]) => [key, values[key]]))
        latest = compile(outlineFor(settle(filled, live)), { ...values }, assets)
      }
      plans.set(values, latest.plan)
    }
    return plans.get(values) as Plan
  }

  const spatial = outline.layout.kind !== 'none'
  const definition = defineWorld({
    ...{ name, description, ticks, clock, params, live },
    assets: {
      ...(usual.map && { map: mapAssetOf(usual.map, source) }),
      ...townAssets(usual, source),
      ...serving?.assets,
    },
    inputs: usual.town
      ? { ...serving?.inputs, ...townshipInputs }
      : (serving?.inputs ?? (usual.deciders && thoughtInputs)),
    capacity: (values, assets) => planFor(values, assets).capacity(assets),
    space: spatial ? (values, assets, random) => planFor(values, assets).space(assets, random) : undefined,
    components: COMPONENTS,
    look: usual.look,
    setup(world, values, assets): void {
      checkWaived(usual.uncompiled, values, source)
      planFor(values, assets).setup(world, values, assets)
    },
    systems: (values, assets) => planFor(values, assets).systems(values, assets),
    law: (values, assets) => law(planFor(values, assets).law(values)),
    metrics: metricFunctions(outline.metrics.keys(), planFor),
    stop: (world, values) => serving?.stop(world) || planFor(values).stop({ world, params: values }),
  } satisfies WorldDefinition)
  if (serving) keepAbsences(definition, company => unattendedHolds(usual, source, company))
  const warning = usual.uncompiled && noteLacks(definition, usual.uncompiled, source)
  if (warning) onWarning?.(warning)
  return definition
}
