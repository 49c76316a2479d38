// Compares a measurement with an earlier one, or with another version's.

import { isDeepStrictEqual } from 'node:util'
import * as z from 'zod'
import { validate, within } from '../../formats/problems.ts'
import { readJsonFile } from '../../node/load/json-file.ts'
import { InputError } from '../../sim/errors.ts'

export type Gate = 'time' | 'work' | 'both'

/** What two measurements must share to be comparable. */
const Workload = z.object({
  world: z.string(),
  seed: z.union([z.number(), z.string()]),
  /** Only those that were given, so that a world may gain a parameter and keep its baseline. */
  params: z.record(z.string(), z.unknown()),
  /** A digest of each asset that was given. */
  assets: z.record(z.string(), z.string()),
  ticks: z.int(),
  skip: z.int(),
})
const Costs = z.object({
  bestMsPerTick: z.number().positive(),
  work: z.record(z.string(), z.number().nonnegative()),
  hash: z.string(),
})
const Baseline = z.object({ results: z.array(Workload.extend(Costs.shape)).min(1) })

export type Workload = z.infer<typeof Workload>
type Costs = z.infer<typeof Costs>

export interface Change {
  /** `time`, or `work: NAME`. */
  readonly measure: string
  readonly before: number
  readonly after: number
  readonly regressed: boolean
}

/** The saved costs of each workload, in order. */
export function readBaseline(file: string, workloads: readonly Workload[]): Costs[] {
  const json = readJsonFile(file)
  return within(file, () => {
    const { results } = validate(Baseline, json)
    return workloads.map(workload => {
      const mismatches = (saved: Workload): (keyof Workload)[] =>
        Workload.keyof().options.filter(key => !isDeepStrictEqual(saved[key], workload[key]))
      const [nearest] = results.toSorted((a, b) => mismatches(a).length - mismatches(b).length)
      const [key] = mismatches(nearest)
      if (key === undefined) return nearest
      const [saved, given] = [nearest, workload].map(each => JSON.stringify(each[key]))
      throw new InputError(
        `saved with ${key} ${saved}, but this run has ${given}; use the same flags, or save it again`,
      )
    })
  })
}

/** Time is that of the fastest repeat, since noise only ever adds. With no `maxPercent`, nothing regresses. */
export function changesFrom(before: Costs, after: Costs, gate: Gate, maxPercent?: number): Change[] {
  const counts = Object.keys({ ...before.work, ...after.work })
  if (gate === 'work' && counts.every(name => !before.work[name] && !after.work[name])) {
    throw new InputError(
      '--gate work could never fail, as this world counts no work; call world.countWork in its systems',
    )
  }
  const change = (measure: string, old: number, now: number, gated: boolean): Change => ({
    measure,
    before: old,
    after: now,
    regressed: gated && maxPercent !== undefined && (now - old) * 100 > old * maxPercent,
  })
  return [
    change('time', before.bestMsPerTick, after.bestMsPerTick, gate !== 'work'),
    ...counts.map(name => change(`work: ${name}`, before.work[name] ?? 0, after.work[name] ?? 0, gate !== 'time')),
  ]
}
