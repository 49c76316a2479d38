// Takes a batch from its plan to its files.

import { existsSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { Halt } from '../mind/halt.ts'
import { remitOf } from '../mind/remit.ts'
import { cannotWrite } from '../node/file-errors.ts'
import { hasPage, usualPage } from '../reports/page-file.ts'
import { formatOf } from '../results/table-writer.ts'
import { InputError } from '../sim/errors.ts'
import type { Counsel } from './counsel.ts'
import { provenanceOf } from './describe.ts'
import { identityOf, otherEngines, takeUp } from './identity.ts'
import type { Job } from './job.ts'
import { Journal } from './journal.ts'
import type { BatchReport, Conduct } from './options.ts'
import { Collector, type Failure, type Outlet } from './output/collector.ts'
import { writeProvenance } from './output/provenance.ts'
import { columnsFor, Tables } from './output/tables.ts'
import type { Plan } from './plan/plan.ts'
import { runTrials } from './run-trials.ts'
import { survey } from './survey.ts'

const MAX_FAILURES = 100

export function journalPath(out: string): string {
  return out.replace(/\.\w+$/, '.journal')
}

async function counselFor(plan: Plan, journal: Journal, { models, onWarning }: Conduct): Promise<Counsel | undefined> {
  if (!models) return undefined
  const [{ Counsel }, { asker }] = await Promise.all([import('./counsel.ts'), import('../mind/ask.ts')])
  return new Counsel(plan, asker(models, { warn: onWarning, used: journal.notes.usage }))
}

async function conductWith(journal: Journal, plan: Plan, job: Job, options: Conduct): Promise<BatchReport> {
  const { out } = plan.experiment
  const resumed = journal.finished.trials
  const earlierEngines = otherEngines(journal, job.origin.engine)
  if (earlierEngines.length > 0)
    options.onWarning?.(
      `finished trials are kept from Tickworld ${earlierEngines.join(' and ')}, and this is ${job.origin.engine}; --overwrite runs them again`,
    )
  const counsel = await counselFor(plan, journal, options)
  const columns = columnsFor(plan, job)
  const names = columns.get('metrics')?.map(({ name }) => name) ?? []
  const tables = out === undefined ? undefined : new Tables(out, columns)
  const failures: Failure[] = []
  const outlet: Outlet = {
    row(table, cells): void {
      tables?.write(table, cells)
      if (table === 'metrics') options.onRow?.(Object.fromEntries(names.map((name, index) => [name, cells[index]])))
    },
    point: summary => options.onPoint?.(summary),
    failure: failure => failures.length < MAX_FAILURES && failures.push(failure),
  }
  const collector = new Collector(plan, journal, outlet, options.modelWords ?? [])
  try {
    const { aborted, reason } = await runTrials(plan, job, options, { journal, collector, counsel, tables })
    if (aborted && reason !== 'interrupted' && !(reason instanceof Halt)) throw reason
    const { trials: finished, failed } = journal.finished
    const isComplete = finished === plan.design.trials
    // A batch in which every trial failed is a mistake, and must not cost the results of an earlier one.
    const isKept = isComplete && out !== undefined && (failed < finished || !existsSync(out))
    const report: BatchReport = {
      ending: isComplete ? 'finished' : reason instanceof Halt ? 'paused' : 'aborted',
      ...(!isComplete && reason instanceof Halt && { cause: reason.message }),
      trials: plan.design.trials,
      finished,
      failed,
      resumed,
      failures,
      written: tables?.end(isKept) ?? [],
      ...(counsel && { usage: counsel.asker.usage }),
    }
    if (!isKept) {
      journal.note({ ended: isComplete })
      return report
    }
    const made = provenanceOf(plan, journal.notes.began as string, options, report)
    const provenance = writeProvenance(out, earlierEngines.length > 0 ? { ...made, earlierEngines } : made)
    journal.note({ ended: true })
    // A page of the results that were just replaced would pass for one of these.
    const page =
      plan.experiment.report || hasPage(out) ? await (await import('./output/page.ts')).writeBatchPage(out) : undefined
    return { ...report, provenance, ...(page && { page: page.path }) }
  } catch (error) {
    // The journal has all that they had.
    tables?.discard()
    throw error
  }
}

function checkOptions({ experiment: { out, report } }: Plan, { machine: { record }, queue }: Conduct): void {
  if (out !== undefined) {
    formatOf(out)
    if (!existsSync(dirname(out))) throw new InputError(cannotWrite(out, 'its folder does not exist'))
  }
  if (report && out === undefined) throw new InputError('a report is written beside out, but there is none')
  if (report) usualPage(out as string, 'move it away, or choose another --out')
  if (!record) return
  if (queue !== undefined)
    throw new InputError("a queue's workers cannot record their trials; leave out one of the two")
  try {
    mkdirSync(record.folder, { recursive: true })
  } catch (error) {
    throw new InputError(cannotWrite(record.folder, error))
  }
}

export async function conduct(plan: Plan, options: Conduct): Promise<BatchReport> {
  const { models, machine, overwrite = false } = options
  const { out } = plan.experiment
  checkOptions(plan, options)
  const job = { ...plan.job, survey: await survey(plan, machine), remit: models && remitOf(models) }
  const scratch = out === undefined ? mkdtempSync(join(tmpdir(), 'tickworld-')) : undefined
  const journal = new Journal(out === undefined ? join(scratch as string, 'journal') : resolve(journalPath(out)))
  let isNeeded = true
  try {
    takeUp(journal, identityOf(plan, models), overwrite)
    journal.checkWithin(plan.design.trials)
    const report = await conductWith(journal, plan, job, options)
    isNeeded = report.ending !== 'finished' || report.failed > 0
    return report
  } finally {
    const isEmpty = journal.finished.trials === 0 && journal.notes.usage === undefined
    if (isNeeded && !isEmpty) journal.close()
    else journal.remove()
    if (scratch) rmSync(scratch, { recursive: true, force: true })
  }
}
