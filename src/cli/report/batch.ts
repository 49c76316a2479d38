import { writeBatchPage } from '../../batch/output/page.ts'
import type { Plotting } from '../../batch/report/report.ts'
import { checkPageName } from '../../reports/page-file.ts'
import { InputError } from '../../sim/errors.ts'
import { print, printJson } from '../output.ts'

type Flags = Plotting &
  Partial<Record<'out' | 'transcripts' | 'memories' | 'at' | 'world', string>> & { json?: boolean }

/** `tickworld report`, for the results of a batch. */
export async function reportBatch(results: string, flags: Flags): Promise<void> {
  const { out, by, metrics } = flags
  const stray = (['transcripts', 'memories', 'at', 'world'] as const).find(flag => flags[flag] !== undefined)
  if (stray) throw new InputError(`--${stray} is for a run, and not for the results of a batch`)
  if (out !== undefined) checkPageName(out)
  const { path, sections } = await writeBatchPage(results, { page: out, by, metrics })
  if (flags.json) printJson({ results, page: path, sections })
  else print([`Wrote ${path}: ${sections.join(', ')}`])
}
