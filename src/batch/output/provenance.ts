// The file beside a batch's results that says how they were made. docs/experiments.md describes it.

import { existsSync, rmSync, writeFileSync } from 'node:fs'
import * as z from 'zod'
import { validate, within } from '../../formats/problems.ts'
import { withoutByteOrderMark } from '../../formats/text.ts'
import { cannotWrite } from '../../node/file-errors.ts'
import { readText } from '../../node/load/text-file.ts'
import { Origin } from '../../runs/format.ts'
import { InputError } from '../../sim/errors.ts'
import { Layout } from '../plan/design.ts'
import { pathOf, type TableName } from './tables.ts'

export const PROVENANCE_VERSION = 1
const MAX_BYTES = 64 * 2 ** 20
const TABLES = ['metrics', 'agents', 'links', 'layers', 'summary', 'failures'] as const satisfies TableName[]

const Values = z.record(z.string(), z.unknown())
const Count = z.int().min(0)

export const Provenance = z.object({
  version: z.literal(PROVENANCE_VERSION),
  description: z.string().optional(),
  /** In ISO 8601. */
  began: z.string(),
  ended: z.string(),
  world: z.string(),
  origin: Origin,
  /** Those that ran some of the trials, before an upgrade. */
  earlierEngines: z.array(z.string()).optional(),
  hashAlgorithm: z.string(),
  node: z.string(),
  platform: z.string(),
  design: Layout,
  /** Of the parameters that the design leaves alone. */
  defaults: Values,
  ticks: Count,
  stop: z.string().optional(),
  every: z.int().min(1).optional(),
  metrics: z.array(z.string()),
  /** The files that were read, and digests of what the world got from them. */
  files: Values,
  digests: z.object({ assets: z.string(), inputs: z.string() }),
  models: Values.optional(),
  usage: z.record(z.string(), z.number()).optional(),
  trials: Count,
  failed: Count,
  /** The first of them. */
  failures: z.array(z.object({ trial: Count, error: z.string(), command: z.string() })),
  tables: z.array(z.object({ table: z.enum(TABLES), file: z.string(), rows: Count })),
})
export type Provenance = z.output<typeof Provenance>

export function provenancePath(out: string): string {
  return `${out}.provenance.json`
}

export function readProvenance(out: string): Provenance {
  const path = provenancePath(out)
  return within(path, () => {
    const text = withoutByteOrderMark(readText(path, MAX_BYTES))
    let data: unknown
    try {
      data = JSON.parse(text)
    } catch {
      throw new InputError('it is damaged; expected the JSON that "tickworld batch" wrote')
    }
    const { version } = Object(data)
    if (version > PROVENANCE_VERSION)
      throw new InputError(`it has format ${version}; this Tickworld reads ${PROVENANCE_VERSION}`)
    return validate(Provenance, data)
  })
}

/** Those of an older batch that this one has not replaced, and that would pass for its own. */
function staleTables(out: string, { tables }: Provenance): string[] {
  try {
    const older = existsSync(provenancePath(out)) ? readProvenance(out).tables : []
    return older.filter(old => !tables.some(({ table }) => table === old.table)).map(({ table }) => pathOf(out, table))
  } catch {
    return []
  }
}

export function writeProvenance(out: string, provenance: Provenance): string {
  const path = provenancePath(out)
  for (const file of staleTables(out, provenance)) rmSync(file, { force: true })
  try {
    writeFileSync(path, `${JSON.stringify(provenance, null, 2)}\n`)
  } catch (error) {
    throw new Error(cannotWrite(path, error))
  }
  return path
}
