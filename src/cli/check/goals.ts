// The part of `check` that finds a goal's misspelt field. Records have no declared shape, so only a run can show one.

import { scorecardOf } from '../../../systems/services/scorecard/card.ts'
import { quote } from '../../formats/problems.ts'
import type { Options } from '../../sim/assemble.ts'
import { createSimulation } from '../../sim/create.ts'
import type { WorldDefinition } from '../../sim/definition.ts'
import type { Problem } from '../../testing/problem.ts'

/** The goals that cannot be judged after `ticks`. Each is only a warning, since an agent may yet add the key. */
export async function goalWarnings(definition: WorldDefinition, options: Options, ticks: number): Promise<Problem[]> {
  if (!Object.hasOwn(definition.inputs ?? {}, 'step')) return []
  const simulation = await createSimulation(definition, { ...options, threads: undefined })
  try {
    simulation.step(ticks)
    return (scorecardOf(simulation.world)?.goals ?? []).flatMap(({ name, problem }) =>
      problem ? { code: 'goal', message: `the goal ${quote(name)} cannot be judged: ${problem}` } : [],
    )
  } finally {
    simulation.dispose()
  }
}
