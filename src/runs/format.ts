// What a run holds, whatever the store. docs/runs.md describes it for other programs.

import * as z from 'zod'
import { InputError } from '../sim/errors.ts'
import type { WorldEvent } from '../sim/events.ts'
import type { QueuedInput } from '../sim/tick.ts'
import type { CallRow } from './calls.ts'

export const FORMAT_VERSION = 1
/** As docs/determinism.md defines it. Hashes made in two ways cannot be compared. */
export const HASH_ALGORITHM = 'xxh64-msgpack-1'

const Reference = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('built-in'), name: z.string() }),
  z.object({ kind: z.literal('module'), path: z.string() }),
  z.object({ kind: z.literal('file'), name: z.string(), text: z.string() }),
])
/** How a host finds a world, since closures cannot be stored. A `file` is a YAML or JSON world, embedded whole. */
export type WorldReference = z.output<typeof Reference>

export const Origin = z.object({
  reference: Reference,
  /** Of the world's own code. */
  digest: z.string(),
  /** Tickworld's version, with a digest of its core, kernels and systems. */
  engine: z.string(),
})
export type WorldOrigin = z.output<typeof Origin>

const Interval = z.int().min(1)
/** Ticks between records. A snapshot always comes with a hash and metrics. */
export const Intervals = z.object({ hashes: Interval, snapshots: Interval, metrics: Interval })
export type Intervals = z.output<typeof Intervals>

const Values = z.record(z.string(), z.unknown())

/** What is fixed when a run begins. */
export const RunHeader = z.object({
  hashAlgorithm: z.string(),
  /** In ISO 8601. */
  created: z.string(),
  world: z.string(),
  origin: Origin.optional(),
  seed: z.union([z.number(), z.string()]),
  /** As the world saw them at set-up, with defaults filled in. */
  params: Values,
  /** As they were given. A replay starts from these, since a schema may transform them. */
  givenParams: Values,
  /** The format of each asset that is stored. */
  assets: z.record(z.string(), z.string()),
  every: Intervals,
  /** A condition in CEL that ends the run, beside the world's own. */
  stop: z.string().optional(),
  /** Of a fork. */
  parent: z.object({ run: z.string(), tick: z.int(), changes: z.array(Values) }).optional(),
})
export type RunHeader = z.output<typeof RunHeader>

export const Progress = z.object({
  /** Everything up to this tick is stored, and nothing after it. */
  tick: z.int().min(0),
  /** The tick at which it is to end, or null for never. */
  until: z.int().min(0).nullable(),
  /** Null while it is being recorded, and after its process was killed. */
  ending: z.enum(['finished', 'stopped', 'aborted', 'failed']).nullable(),
  /** Why it failed. */
  error: z.string().nullable(),
})
export type Progress = z.output<typeof Progress>

export type RunInfo = RunHeader & Progress

export interface InputRow {
  readonly tick: number
  readonly sequence: number
  readonly input: QueuedInput
}

export interface HashRow {
  readonly tick: number
  readonly hash: string
  readonly parts: Readonly<Record<string, string>>
}

export interface MetricsRow {
  readonly tick: number
  /** NaN stands for any value that was not finite. */
  readonly values: Readonly<Record<string, number>>
}

/** The row of each table. Rows are in order of tick, then of sequence. */
export interface Tables {
  /** Those that were applied. Tick and sequence are the id of the `input` event. */
  readonly inputs: InputRow
  /** Those that were planned in advance, which a resumed run must still be given. */
  readonly schedule: InputRow
  readonly events: WorldEvent
  readonly metrics: MetricsRow
  readonly hashes: HashRow
  readonly snapshots: { readonly tick: number; readonly bytes: Uint8Array }
  /** Under the tick that asked. They are stored as they are answered, and so out of order. */
  readonly calls: CallRow
}
export type Table = keyof Tables
export type Rows = { [Name in Table]: Tables[Name][] }

export const TABLES = [
  'inputs',
  'schedule',
  'events',
  'metrics',
  'hashes',
  'snapshots',
  'calls',
] as const satisfies Table[]

export function noRows(): Rows {
  return { inputs: [], schedule: [], events: [], metrics: [], hashes: [], snapshots: [], calls: [] }
}

export function tickOf(row: Tables[Table]): number {
  return 'id' in row ? row.id.tick : row.tick
}

/** Refuses a run whose hashes this Tickworld could neither check nor continue. */
export function checkHashAlgorithm({ hashAlgorithm }: RunHeader, location: string): void {
  if (hashAlgorithm === HASH_ALGORITHM) return
  throw new InputError(`${location} is hashed with ${hashAlgorithm}; this Tickworld uses ${HASH_ALGORITHM}`)
}
