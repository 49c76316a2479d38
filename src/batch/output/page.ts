import { existsSync } from 'node:fs'
import { basename } from 'node:path'
import { usualPage, writePage } from '../../reports/page-file.ts'
import { InputError } from '../../sim/errors.ts'
import { batchReport, type Plotting } from '../report/report.ts'
import { provenancePath, readProvenance } from './provenance.ts'
import { readResults } from './read-results.ts'

/** Plots the results at `out`, by the provenance beside them. */
export async function writeBatchPage(
  out: string,
  { page, ...plotting }: Plotting & { readonly page?: string } = {},
): Promise<{ path: string; sections: readonly string[] }> {
  if (!existsSync(provenancePath(out))) {
    const reason = existsSync(out) ? `${provenancePath(out)} is not beside it` : 'there is no such file'
    throw new InputError(`${out} is not the results of a finished batch: ${reason}`)
  }
  const provenance = readProvenance(out)
  const path = page ?? usualPage(out)
  const rows = provenance.tables.find(({ table }) => table === 'metrics')?.rows ?? 0
  const read = (metrics: readonly string[]): ReturnType<typeof readResults> =>
    readResults(out, metrics, { trials: provenance.trials, rows })
  const { html, sections } = await batchReport(basename(out), provenance, read, plotting)
  writePage(path, html)
  return { path, sections }
}
