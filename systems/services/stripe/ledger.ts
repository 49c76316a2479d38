// All money moves through `post`, so the balance is always the sum of its transactions.

import { type Api, DAY, nowOf, type Records } from '../kit/index.ts'
import { CURRENCY, type StripeObject } from './objects.ts'
import { Balances, type BalanceTransaction, BalanceTransactions } from './records.ts'

/** How long a payment is pending before it can be paid out. */
export const CLEARING = 2 * DAY

/** 2.9% and 30 cents. */
export function feeFor(amount: number): number {
  return Math.round((amount * 29) / 1000) + 30
}

export function openAccount(api: Api): void {
  api.create(Balances, { id: CURRENCY, available: 0, pending: 0 })
}

type Entry = Pick<BalanceTransaction, 'type' | 'amount' | 'source'> &
  Partial<Pick<BalanceTransaction, 'fee' | 'description' | 'available_on'>>

/** Returns the transaction's id. */
export function post(api: Api, entry: Entry): string {
  const { amount, fee = 0, description = null, available_on = api.now } = entry
  // A seed's payment may be old enough to have cleared already.
  const status = available_on > nowOf(api.world) ? 'pending' : 'available'
  api.update(Balances, CURRENCY, { [status]: Balances.get(api.world, CURRENCY)[status] + amount - fee })
  return api.create(BalanceTransactions, { ...entry, fee, description, available_on, status, created: api.now }).id
}

/** Those whose time has come, by the kind's index `due`. */
export function dueNow<Row extends StripeObject>(api: Api, kind: Records<Row>): Row[] {
  return kind.list(api.world, { index: 'due', from: Number.MIN_SAFE_INTEGER, to: api.now })
}

export function clearFunds(api: Api): void {
  let cleared = 0
  for (const { id, amount, fee } of dueNow(api, BalanceTransactions)) {
    api.update(BalanceTransactions, id, { status: 'available' })
    cleared += amount - fee
  }
  if (cleared === 0) return
  const { available, pending } = Balances.get(api.world, CURRENCY)
  api.update(Balances, CURRENCY, { available: available + cleared, pending: pending - cleared })
}
