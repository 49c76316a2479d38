// The part of `check` that concerns models: the prompts and tasks against a world, and a call to each provider.

import { plural } from '../../formats/words.ts'
import type { ModelSettings } from '../../mind/model.ts'
import { type Probed, probeModels } from '../../mind/providers/probe.ts'
import { checkSettings } from '../../mind/routes.ts'
import { InputError } from '../../sim/errors.ts'
import type { Problem } from '../../testing/problem.ts'
import { halfPlaceholders } from '../models/half-placeholders.ts'
import type { Thoughts } from '../models/prompts.ts'
import { type ModelFlags, openModels, readConfiguration, readPrompts } from '../models/settings.ts'

export interface ModelsReport {
  readonly models: readonly Probed[]
  readonly problems: readonly Problem[]
  readonly warnings: readonly Problem[]
  /** What holds, a clause each. */
  readonly passed: readonly string[]
}

/** As a run would judge them, but each prompt by itself, so that one check finds all that are wrong. */
function misfits(settings: ModelSettings, thoughts: Thoughts): Pick<ModelsReport, 'problems' | 'warnings'> {
  const problems: Problem[] = []
  const strays = (code: string, prompts: ModelSettings['prompts']): string[] => {
    try {
      return checkSettings({ ...settings, prompts }, thoughts)
    } catch (error) {
      if (!(error instanceof InputError)) throw error
      if (!problems.some(({ message }) => message === error.message)) problems.push({ code, message: error.message })
      return []
    }
  }
  const unused = strays('task', {})
  for (const [name, prompt] of Object.entries(settings.prompts)) strays('prompt', { [name]: prompt })
  const warnings = unused.map(name => ({ code: 'task', message: `this world has no task ${name}` }))
  const halves = halfPlaceholders(settings, thoughts).map(message => ({ code: 'prompt', message }))
  return { problems, warnings: [...warnings, ...halves] }
}

/** `thoughts` are a world's. One that has none is checked with no model, whatever is configured. */
export async function checkModels(flags: ModelFlags, thoughts?: Thoughts): Promise<ModelsReport> {
  if (thoughts && Object.keys(thoughts).length === 0) {
    if (flags.prompts !== undefined || (flags.model ?? 'rules') !== 'rules')
      throw new InputError('this world asks nothing of a model; to probe one, run "tickworld check" with no world')
    return { models: [], problems: [], warnings: [], passed: [] }
  }
  const configuration = readConfiguration(flags)
  const prompts = readPrompts(configuration)
  const tasks = Object.fromEntries(Array.from(configuration.tasks.keys(), name => [name, 'rules'] as const))
  const settings = (await openModels(configuration, prompts)) ?? { tasks, prompts, retries: 0 }
  const { problems, warnings } = thoughts ? misfits(settings, thoughts) : { problems: [], warnings: [] }
  const models = await probeModels(settings)
  const count = thoughts ? Object.keys(prompts).length : 0
  const failed = models.filter(({ ok }) => !ok)
  return {
    models,
    problems: [
      ...problems,
      ...failed.map(({ model, message }) => ({ code: 'model', message: `${model}: ${message}` })),
    ],
    warnings,
    passed: [
      ...(count > 0 ? [`its tasks accept ${plural(count, 'prompt')} of your own`] : []),
      ...models.filter(({ ok }) => ok).map(({ model, message }) => `${model} ${message}`),
    ],
  }
}
