// What `run`, `resume` and `fork` share: run to a tick, stop cleanly on Ctrl-C, and show the result.

import { scorecardOf } from '../../../systems/services/scorecard/card.ts'
import { SCORE_METRICS } from '../../../systems/services/scorecard/metrics.ts'
import { plural, shellWord } from '../../formats/words.ts'
import { Halt } from '../../mind/halt.ts'
import { warn } from '../../node/terminal.ts'
import type { RunReport } from '../../runner/run.ts'
import { type Runner, refusalOf } from '../../runner/runner.ts'
import { StoreError } from '../../runs/store.ts'
import type { Simulation, WorldDefinition } from '../../sim/index.ts'
import { type MindFlags, modelWords } from '../flags/model.ts'
import { type OutFlags, type Written, withOutFiles } from '../flags/out.ts'
import type { Minds } from '../models/minds.ts'
import { note, print, printJson, section } from '../output.ts'
import { modelUse, usageLines } from '../text/model-use.ts'
import { count, duration, metricText } from '../text/numbers.ts'
import { scorecardLines } from '../text/scorecard.ts'
import { msPerTickBySystem, systemsTable } from '../text/system-times.ts'
import { teamLines, teamOutcome } from '../text/team.ts'
import { withInterruption } from './interruption.ts'
import { withProgress } from './progress.ts'

const ENDINGS: Record<RunReport['ending'], string> = {
  finished: '',
  stopped: ', when its stop condition held',
  aborted: ', when it was interrupted',
}

interface Drive {
  readonly world: WorldDefinition
  /** Sets up, or restores. `until` is the tick at which to end. */
  start(): Promise<{ runner: Runner; until: number }>
  /** Where the run is recorded, if it is. */
  readonly location?: string
  readonly minds?: Minds
  readonly flags: OutFlags & MindFlags & { readonly threads?: number; readonly json?: boolean; readonly world?: string }
}

interface Tally {
  applied: number
  refused: number
  firstRefusal?: string
}

/** A run that has ended. */
interface Driven {
  readonly simulation: Simulation
  readonly setupMs: number
  readonly tally: Tally
  readonly report: RunReport
  readonly written: readonly Written[]
  readonly halt?: Halt
}

/** Counts inputs, and keeps the first refusal, which would otherwise pass unseen. */
function tallyInputs(runner: Runner): Tally {
  const tally: Tally = { applied: 0, refused: 0 }
  runner.listen({
    afterTick({ tick, inputs }): void {
      for (const result of inputs) {
        const refusal = refusalOf(result)
        const refused = refusal !== undefined
        tally[refused ? 'refused' : 'applied']++
        if (refused) tally.firstRefusal ??= `${result.input.type} at tick ${tick}: ${refusal}`
      }
    },
  })
  return tally
}

export function howToResume(
  location: string,
  flags: MindFlags & { readonly world?: string },
  command = 'resume',
): string {
  const words = [location, ...(flags.world === undefined ? [] : ['--world', flags.world]), ...modelWords(flags)]
  return `To go on: tickworld ${command} ${words.map(shellWord).join(' ')}`
}

/** The cause, what may mend it, and how to go on. `cached` counts the replies that came from the cache. */
function haltLines(
  { message }: Halt,
  tick: number,
  cached: number,
  { location, flags }: Pick<Drive, 'location' | 'flags'>,
): string[] {
  const fellBack = /^\d+ of \d+ decisions fell back/.test(message)
  const mayBeStale = fellBack && cached > 0
  const see = location === undefined ? '--debug' : `tickworld inspect ${shellWord(location)} calls --status failed`
  const onward =
    location === undefined
      ? 'With --record, such a run can be resumed'
      : howToResume(location, mayBeStale ? { ...flags, cache: false } : flags)
  return [
    message,
    ...(fellBack ? [`Mend the model or its prompts, or raise --max-fallback-rate. To see the replies: ${see}`] : []),
    ...(mayBeStale
      ? [`The cache answered ${plural(cached, 'call')}, and it keeps bad replies too; --no-cache asks the model afresh`]
      : []),
    `Stopped after tick ${count(tick)}. ${onward}`,
  ]
}

function runToEnd({ world, start, location, minds, flags }: Drive): Promise<Driven> {
  return withProgress(world.name, show =>
    withInterruption(async ({ signal, arm }) => {
      const began = performance.now()
      const { runner, until } = await start()
      const setupMs = performance.now() - began
      const { simulation } = runner
      const tally = tallyInputs(runner)
      const halted = minds?.drive(runner, until).halted
      const stop = halted ? AbortSignal.any([signal, halted]) : signal
      // A run that is taken up may wait for a model before its first tick.
      if (minds?.asker && simulation.tick > 0) arm()
      const ticks = Math.max(0, until - simulation.tick)
      const onProgress = (done: number): void =>
        show(done / ticks, `tick ${count(simulation.tick)}${until === Infinity ? '' : ` of ${count(until)}`}`)
      try {
        const outcome = await withOutFiles(world, simulation, flags, sample => {
          const afterTick = (): void => {
            arm()
            sample?.()
          }
          return runner.run({ ticks, signal: stop, afterTick, onProgress })
        })
        return { simulation, setupMs, tally, ...outcome, halt: halted?.reason as Halt | undefined }
      } catch (error) {
        if (location === undefined || !(error instanceof StoreError)) throw error
        throw new StoreError(`${error.message}. ${howToResume(location, flags)}`)
      } finally {
        await runner.close()
      }
    }),
  )
}

export async function drive(given: Drive): Promise<void> {
  const { world, location, minds, flags } = given
  const { simulation, setupMs, tally, report, written, halt } = await runToEnd(given)
  const { ending, ms } = report
  const { firstRefusal, ...inputs } = tally
  const models = minds?.asker && modelUse(minds.asker)
  const result = {
    world: world.name,
    seed: simulation.seed,
    params: simulation.params,
    threads: flags.threads ?? 1,
    ticks: simulation.tick,
    ending,
    entities: simulation.world.query().length,
    hash: simulation.hash(),
    setupMs,
    msPerTick: ms / (report.ticks || 1),
    systems: msPerTickBySystem([report]),
    metrics: simulation.metrics(),
    scorecard: scorecardOf(simulation.world),
    ...teamOutcome(simulation.world),
    inputs,
    written,
    ...(models && { models }),
    ...(halt && { halted: halt.message }),
    ...(location !== undefined && { run: location, from: simulation.tick - report.ticks }),
  }
  if (firstRefusal) warn(`the world refused ${plural(inputs.refused, 'input')}; the first was ${firstRefusal}`)
  if (flags.json) {
    printJson(result)
  } else {
    const metrics = Object.entries(result.metrics)
      .filter(([metric]) => !(result.scorecard && SCORE_METRICS.includes(metric)))
      .map(([metric, value]) => [metric, metricText(value)])
    const span = result.from ? ` from tick ${count(result.from)}` : ''
    print([
      `${world.name}, seed ${result.seed}: ${plural(result.entities, 'entity')} after ${plural(result.ticks, 'tick')}${halt ? ', when it was stopped' : ENDINGS[ending]}`,
      `${duration(setupMs)} to set up, then ${duration(ms)}${span} at ${duration(result.msPerTick)} a tick`,
      ...systemsTable(result.systems),
      ...section('Metrics', metrics, 'lr'),
      ...scorecardLines(result.scorecard),
      ...teamLines(result),
      ...(models ? usageLines(models) : []),
      '',
      ...written.map(({ file, rows }) => `Wrote ${plural(rows, 'row')} to ${file}`),
      ...(location === undefined ? [] : [`Recorded in ${location}`]),
      `Hash ${result.hash}`,
    ])
  }
  if (halt) throw new Halt(haltLines(halt, result.ticks, models?.cached ?? 0, { location, flags }).join('\n'))
  if (location !== undefined && ending === 'aborted')
    note(`Stopped after tick ${count(result.ticks)}. ${howToResume(location, flags)}`)
}
