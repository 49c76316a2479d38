import { type ListedRun, listRuns } from '../../node/stores/open.ts'
import { warn } from '../../node/terminal.ts'
import { statusOf } from '../../reports/run-status.ts'
import type { RunInfo } from '../../runs/format.ts'
import { note, print, printJson, table } from '../output.ts'
import { count } from '../text/numbers.ts'

const HEADINGS = ['run', 'world', 'seed', 'ticks', 'status', 'recorded (UTC)', '']

type Summary = { readonly run: string } & (
  | { readonly problem: string }
  | ({ readonly ticks: number } & Pick<RunInfo, 'world' | 'seed' | 'until' | 'ending' | 'created' | 'parent'>)
)

function summary(run: ListedRun): Summary {
  if ('problem' in run) return { run: run.location, problem: run.problem }
  const { world, seed, tick, until, ending, created, parent } = run.info
  return { run: run.location, world, seed, ticks: tick, until, ending, created, parent }
}

function rows(run: ListedRun): string[][] {
  if ('problem' in run) return []
  const { world, seed, tick, created, parent } = run.info
  const time = created.slice(0, 16).replace('T', ' ')
  const lineage = parent ? `fork of ${parent.run} at tick ${count(parent.tick)}` : ''
  return [[run.location, world, String(seed), count(tick), statusOf(run.info), time, lineage]]
}

/** `tickworld list runs`. */
export async function printRuns(place: string | undefined, flags: { json?: boolean }): Promise<void> {
  const runs = await listRuns(place ?? '.')
  if (flags.json) return printJson({ runs: runs.map(summary) })
  const readable = runs.flatMap(rows)
  if (readable.length > 0) print(table([HEADINGS, ...readable], 'lllr'))
  for (const run of runs) if ('problem' in run) warn(run.problem)
  if (runs.length === 0) note('There are no runs here; "tickworld run WORLD --record RUN" makes one')
}
