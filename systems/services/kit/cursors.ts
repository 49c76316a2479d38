// A place in a list, as text that a caller hands back without reading it.

import type * as z from 'zod'
import { fromBase64, toBase64Url } from './encoding.ts'

export function toCursor(place: readonly unknown[]): string {
  return toBase64Url(JSON.stringify(place))
}

/** Undefined unless it holds a place of this shape. */
export function fromCursor<Place>(cursor: string, shape: z.ZodType<Place>): Place | undefined {
  try {
    return shape.parse(JSON.parse(fromBase64(cursor) ?? ''))
  } catch {
    return undefined
  }
}
