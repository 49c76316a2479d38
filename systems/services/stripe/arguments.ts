// Arguments that many operations take, and Stripe's rules for them.

import type { Refusal } from 'tickworld'
import * as z from 'zod'
import { type Api, failure, type Records } from '../kit/index.ts'
import { CURRENCY, type Metadata, type StripeObject } from './objects.ts'

export const [LEAST_CHARGE, MOST_CENTS] = [50, 99_999_999]
const MOST_KEYS = 50

export const id = z.string().min(1).max(255)
export const cents = z.int().min(1).max(MOST_CENTS).describe('In cents: 2500 is $25.00')
export const signedCents = z.int().min(-MOST_CENTS).max(MOST_CENTS).optional()
export const quantity = z.int().min(1).max(100_000).optional()
export const currency = z.string().length(3).optional().describe('Only usd')
export const description = z.string().max(1000).optional()
export const email = z
  .string()
  .max(254)
  .regex(/^$|^[^\s@<>,;"]+@[^\s@<>,;"]+$/, 'expected an email address')
  .optional()
export const card = id.optional().describe('A test card, such as pm_card_visa or pm_card_chargeDeclined')
export const metadata = z
  .union([z.record(z.string().min(1).max(40), z.string().max(500)), z.literal('')])
  .optional()
  .describe('Your own notes, as keys and text. Empty text removes a key')

export function refused(message: string, code?: string, param?: string): Refusal {
  return failure('invalid', message, { code, param })
}

export function checkCurrency(given = CURRENCY): void {
  if (given.toLowerCase() !== CURRENCY)
    throw failure('unsupported', `This account takes only ${CURRENCY}, not ${given}.`, { param: 'currency' })
}

export function checkChargeable(amount: number, given?: string): void {
  checkCurrency(given)
  if (amount < LEAST_CHARGE) throw refused('Amount must be at least $0.50 usd', 'amount_too_small', 'amount')
}

export function checkNotTooLarge(amount: number): void {
  if (amount > MOST_CENTS) throw refused('Amount must be no more than $999,999.99', 'amount_too_large', 'amount')
}

/** Stripe unsets a value that is given as empty text. */
export function unsetIfEmpty<Value>(given: Value | ''): Value | null {
  return given === '' ? null : given
}

export function merged(changes: Metadata | '' | undefined, before: Metadata = {}): Metadata {
  if (changes === '') return {}
  const entries = Object.entries({ ...before, ...changes }).filter(([, value]) => value !== '')
  if (entries.length > MOST_KEYS) throw refused(`Metadata can have up to ${MOST_KEYS} keys.`, undefined, 'metadata')
  return Object.fromEntries(entries)
}

/** An object that an argument names. If it is missing the request is bad, where a path's would be not found. */
export function referred<Row extends StripeObject>(api: Api, kind: Records<Row>, given: string, param: string): Row {
  const row = api.find(kind, given)
  if (row) return row
  throw failure('not-found', kind.missing(given).message, { code: 'resource_missing', param, status: 400 })
}
