// What makes two batches the same, so that one may take up the other's journal.

import { createHash } from 'node:crypto'
import type { ModelSettings, Route } from '../mind/model.ts'
import { InputError } from '../sim/errors.ts'
import type { Journal } from './journal.ts'
import type { Plan } from './plan/plan.ts'

type Identity = Readonly<Record<string, string>>

export function digestOf(value: unknown): string {
  const content = value instanceof Uint8Array ? value : JSON.stringify(value ?? null)
  return createHash('sha256').update(content).digest('hex').slice(0, 16)
}

/** What shapes the replies. An address may hold a secret, and a server may move. */
export function modelsOf({ route, tasks, embedding, prompts }: ModelSettings): Record<string, unknown> {
  const shown = (one: Route | 'rules'): unknown =>
    one === 'rules'
      ? one
      : {
          model: one.model.name,
          temperature: one.temperature,
          contextTokens: one.contextTokens,
          maxOutputTokens: one.maxOutputTokens,
        }
  return {
    route: route && shown(route),
    tasks: Object.fromEntries(Object.entries(tasks).map(([name, task]) => [name, shown(task)])),
    embedding: embedding?.model.name,
    prompts: Object.fromEntries(Object.entries(prompts).map(([name, { text }]) => [name, digestOf(text)])),
  }
}

/**
 * Workers, limits and caps are left out, since they change no row. So is Tickworld's own code, with that of its
 * built-in worlds, so that a batch outlasts an upgrade. The keys are for messages.
 */
export function identityOf({ job, design }: Plan, models: ModelSettings | undefined): Identity {
  const { seed, seeds, ...parameters } = design.layout
  const parts = {
    world: [job.world, job.origin.reference.kind === 'built-in' ? null : job.origin.digest],
    data: job.assets,
    parameters,
    seeds: [seed, seeds],
    ticks: [job.ticks, job.stop, job.every],
    columns: [job.metrics, job.components, job.layers],
    inputs: job.inputs,
    models: models && modelsOf(models),
  }
  return Object.fromEntries(Object.entries(parts).map(([name, value]) => [name, digestOf(value)]))
}

/**
 * Keeps the journal's trials if they are this batch's. Those of another are dropped only if that one had come to its
 * end, and so has its results. After an end, the trials that failed are tried again.
 */
export function takeUp(journal: Journal, identity: Identity, overwrite: boolean): void {
  const { identity: earlier = {}, ended: hasEnded } = journal.notes
  const changes = Object.keys(identity).filter(name => earlier[name] !== identity[name])
  const { trials, failed } = journal.finished
  if (changes.length > 0 && trials > failed && !hasEnded && !overwrite)
    throw new InputError(
      `${journal.path} holds an unfinished batch that differs in its ${changes.join(', ')}; repeat its command to finish it, choose another --out, or give it up with --overwrite`,
    )
  if (changes.length > 0 || overwrite) journal.clear()
  else if (hasEnded) journal.forgetFailures()
  journal.note({ ended: false, identity, began: journal.notes.began ?? new Date().toISOString() })
}

/** Notes which Tickworld runs the batch now, and gives any others that ran trials which are kept. */
export function otherEngines(journal: Journal, engine: string): string[] {
  const earlier = journal.finished.trials > 0 ? (journal.notes.engines ?? []) : []
  journal.note({ engines: [...new Set([...earlier, engine])] })
  return earlier.filter(other => other !== engine)
}
