// Turns `--out` and the flags that go with it into a listener to a run.

import { refuseOverwritingInput } from '../../node/load/text-file.ts'
import { warn } from '../../node/terminal.ts'
import { detailSeries, surveyOf } from '../../results/details.ts'
import { Sampler } from '../../results/sampler.ts'
import { metricSeries, type Series, type Watched } from '../../results/series.ts'
import { beside, TableFile } from '../../results/table-file.ts'
import { formatOf } from '../../results/table-writer.ts'
import { InputError, type Simulation, type WorldDefinition } from '../../sim/index.ts'

export interface OutFlags {
  readonly out?: string
  readonly every?: number
  readonly components?: readonly string[]
  readonly layers?: readonly string[]
}

export interface Written {
  readonly file: string
  readonly rows: number
}

/** Refuses what it can before any work is done. Call it once the run's files have been read. */
export function checkOutFlags(flags: OutFlags): void {
  const { out, components, layers } = flags
  if (out === undefined) {
    const stray = (['every', 'components', 'layers'] as const).find(flag => flags[flag] !== undefined)
    if (stray) throw new InputError(`--${stray} says what --out writes, but there is no --out`)
    return
  }
  formatOf(out)
  const parts = [...(components ? ['agents', 'links'] : []), ...(layers ? ['layers'] : [])]
  for (const path of [out, ...parts.map(part => beside(out, part))]) refuseOverwritingInput('--out', path)
}

/** The samples before a failure may explain it, or have taken hours. */
function keepDraft(file: TableFile): void {
  try {
    file.close()
    warn(`${file.path} was not written; the rows so far are in ${file.draft}`)
  } catch {
    file.discard()
  }
}

/** Samples a run, which must call `afterTick`. Older files are replaced only if `run` returns. */
async function sampling<Report>(
  world: WorldDefinition,
  simulation: Watched,
  flags: OutFlags,
  run: (afterTick?: () => void) => Promise<Report>,
): Promise<{ report: Report; written: Written[] }> {
  if (flags.out === undefined) return { report: await run(), written: [] }
  const outputs: { series: Series; sink: TableFile }[] = []
  let hasTicked = false
  let report: Report
  try {
    const details = flags.components || flags.layers ? detailSeries(surveyOf(world, simulation), flags) : []
    for (const [part, series] of [[undefined, metricSeries(world)] as const, ...details])
      outputs.push({ series, sink: new TableFile(part ? beside(flags.out, part) : flags.out, series.columns) })
    const sampler = new Sampler(simulation, outputs, flags.every)
    sampler.sample()
    report = await run(() => {
      if (!hasTicked) for (const { series } of outputs) series.afterFirstTick?.(simulation)
      hasTicked = true
      sampler.afterTick()
    })
    sampler.sample()
    for (const { sink } of outputs) sink.close()
  } catch (error) {
    for (const { sink } of outputs) hasTicked ? keepDraft(sink) : sink.discard()
    throw error
  }
  for (const { series, sink } of outputs) {
    sink.commit()
    for (const warning of series.warnings?.() ?? []) warn(`${sink.path}: ${warning}`)
  }
  return { report, written: outputs.map(({ sink }) => ({ file: sink.path, rows: sink.rows })) }
}

/** Watches a run: writes what `--out` asks for, then says what the simulation warns of, even if the run failed. */
export function withOutFiles<Report>(
  world: WorldDefinition,
  simulation: Watched & Pick<Simulation, 'warnings'>,
  flags: OutFlags,
  run: (afterTick?: () => void) => Promise<Report>,
): Promise<{ report: Report; written: Written[] }> {
  return sampling(world, simulation, flags, run).finally(() => {
    for (const warning of simulation.warnings()) warn(warning)
  })
}
