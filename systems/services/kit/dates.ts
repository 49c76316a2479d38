// Dates and times as callers write them, in ISO 8601.

import * as z from 'zod'
import { DAY, iso, momentOf } from './time.ts'

const DATE_LENGTH = 'YYYY-MM-DD'.length

/** Text that `momentOf` can read. */
export const MomentText = z
  .string()
  .max(40)
  .refine(text => momentOf(text) !== undefined, 'expected an ISO 8601 date or time, such as 2030-01-07T08:30:00Z')

export function hasTime(text: string): boolean {
  return text.length > DATE_LENGTH
}

export function hasOffset(text: string): boolean {
  return hasTime(text) && /(z|[+-]\d\d:?\d\d)$/i.test(text)
}

/** The date as it is written, whatever the time and the offset after it. */
export function datePart(text: string): string {
  return text.slice(0, DATE_LENGTH)
}

/** Such as `2030-01-07`. */
export function isoDate(moment: number): string {
  return datePart(iso(moment))
}

/** Seconds since midnight. */
export function timeOfDay(moment: number): number {
  return ((moment % DAY) + DAY) % DAY
}
