// Makes one experiment of `batch`'s argument and flags. A flag wins over a file.

import { extname } from 'node:path'
import type { Experiment } from '../../batch/plan/experiment.ts'
import { type Plan, planOf } from '../../batch/plan/plan.ts'
import { isFile } from '../../compiler/kernel-files.ts'
import { readSeed } from '../../formats/seed.ts'
import { isBuiltIn } from '../../node/load/code-digest.ts'
import { serviceAssetPairs } from '../../node/load/service-flags.ts'
import { readWorldText, WORLD_FILE_EXTENSIONS } from '../../node/load/world-file.ts'
import {
  checkNamedOnce,
  namesAsset,
  type Pairs,
  parameter,
  paramPairs,
  type WorldFlags,
} from '../../node/load/world-options.ts'
import { findWorld } from '../../node/load/world-source.ts'
import type { WorldDefinition } from '../../sim/definition.ts'

const SAME_NAMES = [
  'samples',
  'seeds',
  'ticks',
  'stop',
  'every',
  'metrics',
  'components',
  'layers',
  'map',
  'blocked',
  'decimal',
  'inputs',
  'out',
  'report',
  'timeout',
] as const satisfies (keyof Experiment)[]

export type ExperimentFlags = WorldFlags &
  Pick<Experiment, (typeof SAME_NAMES)[number]> & { readonly vary?: Pairs; readonly sample?: Pairs }

async function experimentIn(name: string): Promise<Experiment> {
  if (!WORLD_FILE_EXTENSIONS.includes(extname(name).toLowerCase()) || !isFile(name)) return { world: name }
  const { parseExperiment } = await import('../../batch/plan/experiment-file.ts')
  return parseExperiment(readWorldText(name), name, isBuiltIn) ?? { world: name }
}

function byName(flag: string, pairs: Pairs = []): Record<string, string> {
  checkNamedOnce(flag, pairs)
  return Object.fromEntries(pairs)
}

function withFlags(file: Experiment, world: WorldDefinition, flags: ExperimentFlags): Experiment {
  const set = Object.fromEntries(paramPairs(world, flags).map(([key, text]) => [key, parameter(world, key, text)]))
  const [vary, sample] = [byName('--vary', flags.vary), byName('--sample', flags.sample)]
  const named = { ...set, ...vary, ...sample }
  const others = <Value>(given: Record<string, Value> = {}): Record<string, Value> =>
    Object.fromEntries(Object.entries(given).filter(([key]) => !Object.hasOwn(named, key)))
  const assets = [
    ...(flags.set ?? []).filter(([key]) => namesAsset(world, key)),
    ...(flags.data ?? []),
    ...serviceAssetPairs(world, flags),
  ]
  const sampled = { ...others(file.sample), ...sample }
  return {
    ...file,
    ...(Object.keys(sampled).length === 0 && file.sample && { samples: undefined }),
    ...Object.fromEntries(SAME_NAMES.flatMap(name => (flags[name] === undefined ? [] : [[name, flags[name]]]))),
    ...(flags.seed !== undefined && { seed: readSeed(flags.seed) }),
    ...(assets.length > 0 && { data: { ...file.data, ...Object.fromEntries(assets) } }),
    set: { ...others(file.set), ...(set as Experiment['set']) },
    vary: { ...others(file.vary), ...vary },
    sample: sampled,
  }
}

export async function readPlan(name: string, flags: ExperimentFlags): Promise<Plan> {
  const file = await experimentIn(name)
  const source = await findWorld(file.world)
  const world = await source.load()
  return planOf(withFlags(file, world, flags), source, world)
}
