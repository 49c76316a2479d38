// Money is kept in whole cents and shares in whole millionths, so that sums are exact. Alpaca writes both as text.

import * as z from 'zod'

const MILLION = 1_000_000
export const MOST_DOLLARS = 1_000_000_000_000

export const Shares = z.number().min(0.000001).max(100_000_000)
export const Price = z.number().min(0.0001).max(MILLION)

export function millionthsOf(shares: number): number {
  return Math.round(shares * MILLION)
}

export function isWhole(millionths: number): boolean {
  return millionths % MILLION === 0
}

/** In cents, at a price in cents. */
export function worthOf(millionths: number, price: number): number {
  return Math.round((millionths / MILLION) * price)
}

/** The millionths of a share that so many cents pay for. */
export function affordable(cents: number, price: number): number {
  return Math.floor((cents / price) * MILLION)
}

export function dollarText(cents: number): string {
  return String(cents / 100)
}

export function shareText(millionths: number): string {
  return String(millionths / MILLION)
}

/** To six places. It is 0 of nothing. */
export function ratioOf(part: number, whole: number): number {
  return whole === 0 ? 0 : Math.round((part / whole) * MILLION) / MILLION
}

/** In dollars a share. */
export function averageText(cents: number, millionths: number): string {
  return String(ratioOf(cents / 100, millionths / MILLION))
}
