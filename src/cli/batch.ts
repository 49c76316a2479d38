import { conduct, journalPath } from '../batch/conduct.ts'
import type { BatchReport } from '../batch/options.ts'
import type { PointSummary } from '../batch/output/summary.ts'
import type { Plan } from '../batch/plan/plan.ts'
import type { Machine } from '../batch/pool/messages.ts'
import { machineOf } from '../batch/pool/pool.ts'
import { plural } from '../formats/words.ts'
import { Halt } from '../mind/halt.ts'
import { warn } from '../node/terminal.ts'
import { InputError } from '../sim/errors.ts'
import { type ExperimentFlags, readPlan } from './batch/experiment.ts'
import { failureLines, SHOWN_POINTS, summaryLines } from './batch/text.ts'
import { type MindFlags, modelWords } from './flags/model.ts'
import { checkRecordFlags, type RecordFlags, recordingOptions } from './flags/record.ts'
import { mindsFor } from './models/minds.ts'
import { note, print, printJson } from './output.ts'
import { withInterruption } from './running/interruption.ts'
import { withProgress } from './running/progress.ts'
import { type ModelUse, modelUse, usageLines } from './text/model-use.ts'
import { count, duration } from './text/numbers.ts'

type Flags = ExperimentFlags &
  MindFlags &
  RecordFlags & { readonly workers?: number; readonly memory?: number; readonly queue?: string }

function machineFor(flags: Flags): Machine {
  const { workers, threads, memory, record, queue } = flags
  checkRecordFlags({ ...flags, overwrite: undefined })
  const stray = (['workers', 'threads', 'memory'] as const).find(flag => flags[flag] !== undefined)
  if (queue !== undefined && stray) warn(`--${stray} does nothing with a queue; give it to "tickworld worker"`)
  const recording = record === undefined ? undefined : { folder: record, every: recordingOptions(flags).every }
  return machineOf({ workers, threads, memory, record: recording })
}

function linesOf(
  plan: Plan,
  report: BatchReport,
  points: readonly PointSummary[],
  ms: number,
  models?: ModelUse,
): string[] {
  const { design, job } = plan
  const { trials, finished, resumed, written, provenance, page } = report
  const done = `${finished < trials ? `${count(finished)} of ` : ''}${plural(trials, 'trial')}`
  const kept = resumed > 0 ? `; ${count(resumed)} had finished before` : ''
  return [
    `${job.world}: ${done} (${plural(design.points, 'point')}, ${plural(design.replicates, 'seed')}) in ${duration(ms)}${kept}`,
    ...(report.ending === 'finished' && finished > report.failed ? summaryLines(plan, points) : []),
    ...(models ? usageLines(models) : []),
    ...failureLines(report),
    '',
    ...written.map(({ file, rows }) => `Wrote ${plural(rows, 'row')} to ${file}`),
    ...[provenance, page].flatMap(file => (file ? `Wrote ${file}` : [])),
  ]
}

function end({ ending, cause, failed, finished, usage, provenance }: BatchReport, out: string): void {
  const journal = journalPath(out)
  const resume =
    finished > 0 ? `The same command goes on from there, by ${journal}` : 'The same command starts it again'
  if (ending === 'paused')
    throw new Halt(
      `${cause}\nPaused after ${plural(finished, 'trial')}. ${resume}${usage ? '; a cap counts all that was used before' : ''}`,
    )
  if (ending === 'aborted') note(`Stopped after ${plural(finished, 'trial')}. ${resume}`)
  else if (failed > 0) {
    if (!provenance) note(`Every trial failed, so ${out} is left as it was`)
    note(`The same command tries again only the trials that failed, by ${journal}`)
    process.exitCode = 1
  }
}

/** `tickworld batch`. */
export async function runBatchCommand(name: string, flags: Flags): Promise<void> {
  const began = performance.now()
  const machine = machineFor(flags)
  const plan = await readPlan(name, flags)
  const { world, design, assets, experiment } = plan
  if (flags.estimate) return (await import('./batch/estimate.ts')).estimateBatch(plan, flags)
  const { out } = experiment
  if (out === undefined)
    throw new InputError('a batch needs a file for its results; name one with --out, such as results.csv')
  const models = (await mindsFor(world, () => ({ ...design.trial(0), assets }), flags))?.asker?.settings

  const summary: PointSummary[] = []
  const report = await withProgress(world.name, show =>
    withInterruption(({ signal, arm }) =>
      conduct(plan, {
        machine,
        models,
        signal,
        queue: flags.queue,
        overwrite: flags.overwrite,
        modelWords: modelWords(flags),
        onWarning: warn,
        onPoint: point => (flags.json || summary.length < SHOWN_POINTS) && summary.push(point),
        onProgress({ finished, trials, failed }): void {
          arm()
          show(
            finished / trials,
            `${count(finished)} of ${plural(trials, 'trial')}${failed > 0 ? `, ${count(failed)} failed` : ''}`,
          )
        },
      }),
    ),
  )
  const { usage, ...result } = report
  const use = models && usage && modelUse({ usage, settings: models })
  if (flags.json) printJson({ world: world.name, ...result, models: use, summary })
  else print(linesOf(plan, report, summary, performance.now() - began, use))
  end(report, out)
}
