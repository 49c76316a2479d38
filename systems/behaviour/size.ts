// What one actor hands to another ends up inside observations and snapshots, which have limits of their own.

import { deeperThan } from '../common/data.ts'

const MAX_CHARACTERS = 16_000
const MAX_DEPTH = 16

/** Why some JSON data is too large to keep, if it is. */
export function excess(name: string, value: unknown): string | undefined {
  if (deeperThan(MAX_DEPTH, value)) return `${name} is nested more than ${MAX_DEPTH} levels deep`
  const { length } = JSON.stringify(value ?? null)
  return length > MAX_CHARACTERS ? `${name} is ${length} characters of JSON; the most is ${MAX_CHARACTERS}` : undefined
}
