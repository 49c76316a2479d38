// A named result is what an operation once returned. A goal wants the records in it as they are now.

import { resource, type Transaction } from 'tickworld'
import { isRecord } from '../../common/data.ts'
import type { Platform } from '../kit/api.ts'
import type { Id, Records, Shown } from '../kit/records.ts'
import { namedResult } from '../kit/steps.ts'

/** The kind that each part of a result was found to be, so that a record which is later removed is known to be gone. */
export const KindsFound = resource<Record<string, string>>('scorecard.Kinds', {})

/** Kinds can share ids, such as 1. It is the one whose shape is most like the result's, if it has most of its keys. */
function kindOf(world: Transaction, { kinds }: Platform, result: Shown, id: Id): Records | undefined {
  const keys = Object.keys(result)
  let [best, likeness]: [Records | undefined, number] = [undefined, 0]
  for (const kind of kinds.values()) {
    const row = kind.find(world, id)
    if (!row) continue
    const shape = kind.present(world, row)
    const shared = keys.filter(key => Object.hasOwn(shape, key)).length
    const alike = shared / (keys.length + Object.keys(shape).length - shared)
    if (2 * shared > keys.length && alike > likeness) [best, likeness] = [kind, alike]
  }
  return best
}

function asItIsNow(world: Transaction, platform: Platform, path: string, result: unknown): unknown {
  const id = isRecord(result) ? result.id : undefined
  if (typeof id !== 'string' && typeof id !== 'number') return result
  const [found, key] = [world.resource(KindsFound), `$${path}`]
  const kind = platform.kinds.get(found[key]) ?? kindOf(world, platform, result as Shown, id)
  if (!kind) return result
  found[key] = kind.name
  const row = kind.find(world, id)
  return row ? kind.present(world, row) : null
}

/** The result may be a record, or wrap some, as `{ ticket }` does. Null if there is none yet, or it has been removed. */
export function freshResult(world: Transaction, platform: Platform, name: string): unknown {
  const result = namedResult(world, name) ?? null
  const fresh = asItIsNow(world, platform, name, result)
  if (fresh !== result || !isRecord(result)) return fresh
  const parts = Object.entries(result).map(([key, part]) => [key, asItIsNow(world, platform, `${name}.${key}`, part)])
  return Object.fromEntries(parts)
}
