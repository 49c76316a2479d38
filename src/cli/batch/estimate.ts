// `batch --estimate`: one replicate of a few points is run by rule, and stands for all the trials.

import type { Plan } from '../../batch/plan/plan.ts'
import { spreadOver } from '../../batch/report/factor.ts'
import { plural } from '../../formats/words.ts'
import type { Estimate } from '../../mind/estimate.ts'
import { withStop } from '../../runner/stop.ts'
import { createSimulation } from '../../sim/index.ts'
import type { MindFlags } from '../flags/model.ts'
import { estimateOf } from '../models/estimate.ts'
import { print, printJson, table } from '../output.ts'
import { count, hoursText, rounded } from '../text/numbers.ts'

const POINTS = 3

export async function estimateBatch(
  { world, design, assets, job }: Plan,
  flags: MindFlags & { readonly json?: boolean },
): Promise<void> {
  const stopping = await withStop(world, job.stop)
  const samples: Estimate[] = []
  for (const point of spreadOver(design.points, POINTS)) {
    const { seed, params } = design.trial(point * design.replicates)
    samples.push(
      await estimateOf(world, flags, async () => ({
        simulation: await createSimulation(stopping, { seed, params, assets }),
        schedule: job.inputs,
        until: job.ticks,
      })),
    )
  }
  const total = (key: 'calls' | 'inputTokens' | 'outputTokens' | 'hours' | 'cost'): number =>
    (design.trials * samples.reduce((sum, sample) => sum + (sample[key] ?? 0), 0)) / samples.length
  const [calls, inputTokens, outputTokens] = (['calls', 'inputTokens', 'outputTokens'] as const).map(key =>
    Math.round(total(key)),
  )
  const cost = samples.some(({ cost }) => cost === null) ? null : total('cost')
  const hours = total('hours')
  if (flags.json)
    return printJson({ world: world.name, trials: design.trials, calls, inputTokens, outputTokens, hours, cost })
  print([
    `${world.name}: an estimate for ${plural(design.trials, 'trial')}, from rule-based runs of ${count(samples.length)}`,
    '',
    ...table([
      ['calls', count(calls)],
      ['tokens', `${count(inputTokens)} in, ${count(outputTokens)} out`],
      ['cost', cost === null ? 'unknown, since no price is configured' : rounded(cost)],
      ['time', `${hoursText(hours)} on one worker, if a call takes ${samples[0].secondsPerCall} s`],
    ]),
  ])
}
