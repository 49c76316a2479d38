// The tables that a run can have beside its metrics: of agents, of links and of the grid's layers.

import type { WorldDefinition } from '../sim/definition.ts'
import type { Shape } from '../sim/ecs/store.ts'
import { InputError } from '../sim/errors.ts'
import { agentSeries, knownShapes } from './agent-series.ts'
import { layerSeries } from './layer-series.ts'
import { isNetwork, linkSeries } from './link-series.ts'
import { Moment, type Series, type Watched } from './series.ts'

type Detail = 'agents' | 'links' | 'layers'

interface DetailChoice {
  readonly components?: readonly string[]
  readonly layers?: readonly string[]
}

/** What can be asked of a world, which only a simulation of it knows. */
export interface Survey {
  readonly shapes: readonly (readonly [string, Shape])[]
  readonly hasGrid: boolean
}

export function surveyOf(world: WorldDefinition, simulation: Watched): Survey {
  return { shapes: [...knownShapes(world, new Moment(simulation))], hasGrid: simulation.world.space === 'grid' }
}

export function detailSeries(survey: Survey, { components = [], layers = [] }: DetailChoice): Map<Detail, Series> {
  const series = new Map<Detail, Series>()
  const shapes = new Map(survey.shapes)
  const networks = components.filter(name => isNetwork(name, shapes))
  const others = components.filter(name => !networks.includes(name))
  if (others.length > 0) series.set('agents', agentSeries(shapes, others))
  if (networks.length > 0) series.set('links', linkSeries(networks))
  if (layers.length === 0) return series
  if (!survey.hasGrid) throw new InputError('this world has no grid, and so no layers')
  return series.set('layers', layerSeries(layers))
}
