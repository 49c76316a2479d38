// The parts of a file that need no action to be known: its space, cast, values and metrics.

import type * as z from 'zod'
import { type Township, thoughtMetrics, Variables } from '../../../systems/index.ts'
import type { Quantities, Scalar } from '../../../systems/variables/variables.ts'
import type { System } from '../../sim/index.ts'
import type { StateReaders } from '../../sim/law/conditions.ts'
import { Cast } from './cast.ts'
import type { Context } from './context.ts'
import { Expressions, type Formula, NOBODY } from './expressions.ts'
import { choicesOf } from './law.ts'
import { MAX_NAMES } from './limits.ts'
import type { WorldFile } from './schema.ts'
import type { Serving } from './serving.ts'
import type { Source } from './source.ts'
import { type Layout, layoutOf } from './space.ts'
import { everyAttribute, quantitiesOf, stateReaders, TAKEN } from './state.ts'
import { listedSystems } from './systems.ts'
import { townshipOf } from './town.ts'

export interface Outline {
  readonly file: WorldFile
  readonly source: Source
  readonly params: z.ZodObject
  readonly layout: Layout
  readonly listed: readonly System[]
  readonly town: Township | undefined
  readonly cast: Cast
  readonly variables: Quantities
  readonly attributes: ReadonlyMap<string, Scalar>
  readonly state: StateReaders
  readonly expressions: Expressions
  readonly metrics: ReadonlyMap<string, Formula<number>>
}

function metricsOf(
  { file, source, expressions }: Pick<Context, 'file' | 'source' | 'expressions'>,
  variables: Quantities,
  [owner, builtIn]: readonly [owner: string, metrics: Serving['metrics']],
): Map<string, Formula<number>> {
  const metrics = new Map<string, Formula<number>>()
  for (const [name, measure] of Object.entries(builtIn)) {
    for (const key of ['variables', 'metrics'] as const)
      if (Object.hasOwn(file[key] ?? {}, name))
        source.refuse([key, name], `${owner} a metric ${name}; choose another name`)
    const formula: Formula<number> = ({ world }) => measure(world)
    expressions.addMetric(name, formula)
    metrics.set(name, formula)
  }
  for (const [name, { value }] of Object.entries(variables))
    if (typeof value !== 'string') metrics.set(name, ({ world }) => Number(world.resource(Variables)[name].value))
  for (const [name, metric] of Object.entries(file.metrics ?? {})) {
    const [value, ...key] = typeof metric === 'object' ? [metric.value, 'value'] : [metric]
    if (Object.hasOwn(variables, name) || TAKEN.state.includes(name))
      source.refuse(['metrics', name], `state.${name} is taken; choose another name`)
    const formula = expressions.value(value, 'a number', NOBODY, ['metrics', name, ...(key as string[])])
    expressions.addMetric(name, formula)
    metrics.set(name, formula)
  }
  return metrics
}

function checkCounts(file: WorldFile, attributes: number, source: Source): void {
  const counts = (['params', 'variables', 'metrics'] as const).map(
    key => [key, Object.keys(file[key] ?? {}).length] as const,
  )
  for (const [key, count] of [...counts, ['attributes', attributes] as const])
    if (count > MAX_NAMES) source.refuse([key], `found ${count}; expected at most ${MAX_NAMES}`)
}

export function outlineOf(file: WorldFile, source: Source, params: z.ZodObject, serving?: Serving): Outline {
  const attributes = everyAttribute(file)
  checkCounts(file, attributes.size, source)
  const layout = layoutOf(file, source)
  const listed = listedSystems(file, layout.kind, source)
  const systemNames = listed.map(({ name }) => name)
  const town = townshipOf(file, systemNames, source)
  const cast = new Cast(file, source, layout.kind, systemNames)
  const variables = quantitiesOf(file.variables, {}, source, ['variables'])
  const state = stateReaders(Object.keys(variables), [...attributes.keys()])
  const expressions = new Expressions(source, Object.keys(params.shape), state, choicesOf(file))
  const builtIn = town
    ? ([serving ? 'a town with services has' : 'the town has', { ...town.metrics, ...serving?.metrics }] as const)
    : serving
      ? (['services have', serving.metrics] as const)
      : (['deciders have', file.deciders ? thoughtMetrics : {}] as const)
  const metrics = metricsOf({ file, source, expressions }, variables, builtIn)
  return { file, source, params, layout, listed, town, cast, variables, attributes, state, expressions, metrics }
}
