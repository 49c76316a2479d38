// One sitting of a batch: its executor, its progress and its upkeep, until the trials end or it is stopped.

import { randomUUID } from 'node:crypto'
import type { Counsel } from './counsel.ts'
import type { Executor, Job } from './job.ts'
import type { Journal } from './journal.ts'
import type { Conduct } from './options.ts'
import type { Collector } from './output/collector.ts'
import type { Tables } from './output/tables.ts'
import type { Plan } from './plan/plan.ts'
import { Pool } from './pool/pool.ts'
import { schedule } from './schedule.ts'

const MAX_WARNINGS = 20
/** How often the drafts and the spend are brought up to date. */
const UPKEEP_MS = 500

async function executorFor(
  job: Job,
  journal: Journal,
  { machine, queue, onWarning }: Conduct,
  stop: AbortController,
): Promise<Executor> {
  if (queue === undefined) return new Pool(job, machine)
  const { dispatcher } = await import('./queue/dispatcher.ts')
  const [id, formerId] = [randomUUID(), journal.notes.dispatch]
  journal.note({ dispatch: id })
  return dispatcher(queue, job, { id, formerId, stop, warn: message => onWarning?.(message) })
}

/** Runs the trials that the journal lacks, and gives why it stopped if that was early. */
export async function runTrials(
  plan: Plan,
  job: Job,
  options: Conduct,
  parts: { journal: Journal; collector: Collector; counsel?: Counsel; tables?: Tables },
): Promise<AbortSignal> {
  const { journal, collector, counsel, tables } = parts
  const { design } = plan
  const stop = new AbortController()
  const abort = (reason?: unknown): void => stop.abort(reason)
  const interrupt = (): void => abort('interrupted')
  const saveUsage = (): void => counsel && journal.note({ usage: counsel.asker.usage })
  const { trials, failed } = journal.finished
  const progress = { trials: design.trials, finished: trials, failed }
  const warned = new Set<string>()

  const executor = await executorFor(job, journal, options, stop)
  options.signal?.addEventListener('abort', interrupt)
  if (options.signal?.aborted) interrupt()
  const upkeep = setInterval(() => {
    try {
      tables?.show()
      saveUsage()
    } catch (error) {
      abort(error)
    }
  }, UPKEEP_MS)
  try {
    options.onProgress?.({ ...progress })
    collector.catchUp().catch(abort)
    await schedule({
      design,
      journal,
      executor,
      counsel,
      stop,
      onFinish(outcome): void {
        progress.finished++
        if (outcome.status === 'failed') progress.failed++
        for (const warning of outcome.status === 'done' ? outcome.warnings : [])
          if (warned.size < MAX_WARNINGS && warned.size < warned.add(warning).size) options.onWarning?.(warning)
        options.onProgress?.({ ...progress })
        collector.catchUp().catch(abort)
      },
    })
  } finally {
    clearInterval(upkeep)
    options.signal?.removeEventListener('abort', interrupt)
    await executor.close()
    await counsel?.settle()
    saveUsage()
  }
  await collector.catchUp()
  return stop.signal
}
