// A write that is sent again with its key gets the first result. The keys are state, so this holds by every protocol.

import type { WorldView } from 'tickworld'
import * as z from 'zod'
import { same } from '../../common/data.ts'
import type { Api } from './api.ts'
import { failure } from './errors.ts'
import { type Records, records } from './records.ts'
import { DAY } from './time.ts'
import { createQuietly } from './writing.ts'

interface Receipt {
  readonly id: string
  readonly request: unknown
  readonly result: unknown
  readonly at: number
}

export const IDEMPOTENCY = {
  idempotency_key: z.string().min(1).max(255).optional().describe('With the same key, a retry is applied only once'),
}

export const Receipts: Records<Receipt> = records<Receipt>('services.Receipt', { indexes: { at: ({ at }) => at } })

function idOf(actor: string, key: unknown): string {
  return JSON.stringify([actor, key])
}

export function isRepeat(world: WorldView, actor: string, key: unknown): boolean {
  return key !== undefined && Receipts.entityOf(world, idOf(actor, key)) !== undefined
}

export function once({ world, now }: Api, actor: string, key: unknown, request: unknown, work: () => unknown): unknown {
  if (key === undefined) return work()
  const id = idOf(actor, key)
  const receipt = Receipts.find(world, id)
  if (receipt && same(receipt.request, request)) return receipt.result
  if (receipt)
    throw failure('invalid', `the idempotency key ${JSON.stringify(key)} was used for a different request`, {
      code: 'idempotency_key_reused',
    })
  const result = work() ?? null
  createQuietly(world, Receipts, { id, request, result, at: now })
  return result
}

export function forgetOldKeys({ world, now }: Api): void {
  for (const entity of world.lookup(Receipts.component, 'at', { to: now - DAY })) world.despawn(entity)
}
