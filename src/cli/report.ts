import { basename } from 'node:path'
import type { Plotting } from '../batch/report/report.ts'
import { plural } from '../formats/words.ts'
import { refuseOverwritingInput } from '../node/load/text-file.ts'
import { postgresUrl } from '../node/stores/postgres-url.ts'
import { looksLikeRun } from '../node/stores/sqlite-header.ts'
import { checkPageName, usualPage, writePage } from '../reports/page-file.ts'
import { reportOf } from '../reports/report.ts'
import { clockOf } from '../reports/run-clock.ts'
import { MEMORY_COLUMNS, memoryRows } from '../reports/townsfolk.ts'
import { TRANSCRIPT_COLUMNS, transcriptOf, transcriptRow } from '../reports/transcript.ts'
import { TableFile } from '../results/table-file.ts'
import { formatOf } from '../results/table-writer.ts'
import type { RunStore } from '../runs/store.ts'
import { InputError } from '../sim/errors.ts'
import { tickAt } from './flags/at.ts'
import { refuseClashes } from './flags/clashes.ts'
import type { Written } from './flags/out.ts'
import { print, printJson } from './output.ts'
import { recordedState } from './running/recorded-state.ts'
import { type RecordedWorldFlags, withStore } from './running/recorded-world.ts'
import { scorecardLines } from './text/scorecard.ts'

interface Flags extends RecordedWorldFlags, Plotting {
  readonly out?: string
  readonly transcripts?: string
  readonly memories?: string
  readonly at?: string
}

function checkFlags(run: string, { out, transcripts, memories, at, world }: Flags): void {
  if (memories === undefined && (at ?? world) !== undefined)
    throw new InputError(`--${at === undefined ? 'world' : 'at'} is for --memories, which was not given`)
  refuseClashes(run, { '--out': out, '--transcripts': transcripts, '--memories': memories })
  for (const table of [transcripts, memories]) if (table !== undefined) formatOf(table)
  if (out !== undefined) checkPageName(out, '; tables are --transcripts and --memories')
}

async function writeTable(
  path: string,
  columns: readonly string[],
  rows: AsyncIterable<readonly unknown[]> | Iterable<readonly unknown[]>,
): Promise<Written> {
  const table = new TableFile(path, columns)
  try {
    for await (const row of rows) table.write(row)
    table.commit()
    return { file: path, rows: table.rows }
  } catch (error) {
    table.discard()
    throw error
  }
}

async function* transcriptRows(store: RunStore): AsyncIterable<unknown[]> {
  const clock = await clockOf(store)
  for await (const line of transcriptOf(store)) yield transcriptRow(line, clock)
}

async function memoriesAt(store: RunStore, flags: Flags): Promise<unknown[][]> {
  const tick = await tickAt(store, flags.at ?? 'end')
  const rows = memoryRows(await recordedState(store, tick, flags))
  if (rows.length > 0) return rows
  throw new InputError(`nobody in ${store.location} has a memory at tick ${tick}`)
}

function isResults(path: string): boolean {
  return /\.([ct]sv|jsonl?|ndjson|parquet)$/i.test(path) && !postgresUrl(path) && !looksLikeRun(path)
}

/** `tickworld report`. */
export async function runReport(run: string, flags: Flags): Promise<void> {
  if (isResults(run)) return (await import('./report/batch.ts')).reportBatch(run, flags)
  const stray = (['by', 'metrics'] as const).find(flag => flags[flag])
  if (stray) throw new InputError(`--${stray} is for the results of a batch, and not for a run`)
  const { transcripts, memories } = flags
  const page =
    flags.out ??
    ((transcripts ?? memories) === undefined
      ? usualPage(postgresUrl(run) ? `${postgresUrl(run)?.run}.run` : run)
      : undefined)
  checkFlags(run, { ...flags, out: page })
  await withStore(run, async store => {
    await store.info()
    const remembered = memories === undefined ? [] : await memoriesAt(store, flags)
    // Replaying to a tick may have read the world's files.
    for (const [flag, path] of Object.entries({ '--transcripts': transcripts, '--memories': memories }))
      if (path !== undefined) refuseOverwritingInput(flag, path)

    const report = page === undefined ? undefined : await reportOf(store, postgresUrl(run)?.run ?? basename(run))
    if (page !== undefined && report) writePage(page, report.html)
    const tables: Written[] = []
    if (transcripts !== undefined) tables.push(await writeTable(transcripts, TRANSCRIPT_COLUMNS, transcriptRows(store)))
    if (memories !== undefined) tables.push(await writeTable(memories, MEMORY_COLUMNS, remembered))

    const { sections, scorecard } = report ?? {}
    if (flags.json) return printJson({ run: store.location, page, sections, written: tables, scorecard })
    print([
      ...(report ? [`Wrote ${page}: ${report.sections.join(', ')}`] : []),
      ...tables.map(({ file, rows }) => `Wrote ${file}: ${plural(rows, 'row')}`),
      ...scorecardLines(scorecard),
    ])
  })
}
