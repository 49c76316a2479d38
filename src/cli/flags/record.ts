import type { RecordingOptions } from '../../runs/record.ts'
import { InputError } from '../../sim/errors.ts'
import { firstGiven, RECORDING_FLAGS } from './names.ts'

export interface RecordFlags {
  readonly record?: string
  readonly overwrite?: boolean
  readonly hashEvery?: number
  readonly snapshotEvery?: number
  readonly metricsEvery?: number
}

export function checkRecordFlags(flags: RecordFlags): void {
  const stray = firstGiven(flags, RECORDING_FLAGS)
  if (stray && flags.record === undefined) throw new InputError(`${stray} is for a recording, but there is no --record`)
}

export function recordingOptions({ overwrite, hashEvery, snapshotEvery, metricsEvery }: RecordFlags): RecordingOptions {
  return { overwrite, every: { hashes: hashEvery, snapshots: snapshotEvery, metrics: metricsEvery } }
}
