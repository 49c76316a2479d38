// Reads and checks all that a batch needs, before any trial starts.

import { readInputsFile } from '../../node/load/inputs-file.ts'
import { readAssets } from '../../node/load/world-options.ts'
import { originOf, type WorldSource } from '../../node/load/world-source.ts'
import { usualTicks } from '../../runner/run.ts'
import { checkStop } from '../../runner/stop.ts'
import { vetInputs } from '../../runner/vet.ts'
import { packAssets } from '../../runs/assets.ts'
import type { WorldDefinition } from '../../sim/definition.ts'
import { InputError } from '../../sim/errors.ts'
import { unknownName } from '../../sim/validation.ts'
import type { Job } from '../job.ts'
import type { Design } from './design.ts'
import type { Experiment } from './experiment.ts'
import { designOf } from './layout.ts'

export interface Plan {
  readonly experiment: Experiment
  readonly world: WorldDefinition
  readonly assets: Record<string, unknown>
  readonly design: Design
  /** Its survey is blank, and it has no remit yet. */
  readonly job: Job
}

const FIXED_COLUMNS = ['trial', 'seed', 'tick', 'hash']

function metricsOf(world: WorldDefinition, chosen: readonly string[] | undefined): string[] {
  const known = Object.keys(world.metrics ?? {})
  const metrics = [...new Set(chosen ?? known)]
  for (const name of metrics) {
    if (!known.includes(name)) throw unknownName(`metric of ${world.name}`, name, known)
    if (FIXED_COLUMNS.includes(name))
      throw new InputError(`a metric is named ${name}, as is another column; rename it, or leave it out with --metrics`)
  }
  return metrics
}

export async function planOf(experiment: Experiment, source: WorldSource, world: WorldDefinition): Promise<Plan> {
  const { ticks = usualTicks(world), stop, every, components = [], layers = [], timeout } = experiment
  const design = designOf(world, experiment)
  const metrics = metricsOf(world, experiment.metrics)
  await checkStop(world, stop, design.paramsAt(0))
  const { map, blocked, decimal, data = {} } = experiment
  const assets = await readAssets(world, { map, blocked, decimal, data: Object.entries(data) })
  const given = experiment.inputs === undefined ? [] : readInputsFile(experiment.inputs)
  const inputs = vetInputs(world, { ...design.trial(0), assets }, given)
  const job: Job = {
    world: world.name,
    origin: originOf(source),
    assets: packAssets(world, assets).slice(),
    inputs,
    ticks,
    stop,
    every,
    metrics,
    components,
    layers,
    survey: { shapes: [], hasGrid: false },
    timeout,
  }
  return { experiment, world, assets, design, job }
}
