import { shellWord } from '../../formats/words.ts'
import { readAs } from '../../node/load/world-options.ts'
import type { Trial } from '../plan/design.ts'
import type { Plan } from '../plan/plan.ts'

/** Text is left bare, unless `--set` would then read it as something else. */
function textOf({ world }: Plan, name: string, value: unknown): string {
  const schema = world.params?.shape[name]
  return typeof value === 'string' && schema && readAs(schema, name, value) === value ? value : JSON.stringify(value)
}

/** The command that runs one trial by itself. `more` are words for its end. */
export function commandFor(plan: Plan, { trial, seed, params }: Trial, more: readonly string[]): string {
  const { world, map, blocked, decimal, inputs, data = {} } = plan.experiment
  const { stop, every, components, layers } = plan.job
  // A metric or a table may be what fails, and `run` measures on the way only if it has a file to write.
  const isSampled = every !== undefined || components.length + layers.length > 0
  const sampling = isSampled && {
    out: `trial-${trial}.csv`,
    every: String(every ?? (plan.job.ticks || 1)),
    components: components.join(),
    layers: layers.join(),
  }
  const flags = [
    ['--seed', String(seed)],
    ['--ticks', String(plan.job.ticks)],
    ...Object.entries(params).map(([name, value]) => ['--set', `${name}=${textOf(plan, name, value)}`]),
    ...Object.entries(data).map(([name, file]) => ['--data', `${name}=${file}`]),
    ...Object.entries({ map, blocked, decimal, inputs, stop, ...sampling }).map(([flag, value]) =>
      value ? [`--${flag}`, value] : [],
    ),
  ]
  return ['tickworld', 'run', world, ...flags.flat(), ...more].map(shellWord).join(' ')
}
