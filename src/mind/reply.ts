// Reads what a model wrote.

import type * as z from 'zod'
import { deeperThan } from '../../systems/common/data.ts'
import { ONCE } from '../../systems/thought/thought.ts'
import { messageOf } from '../sim/errors.ts'
import { normalised } from '../sim/plain.ts'
import { faultsOf } from '../sim/validation.ts'

export const LONGEST_REPLY = 100_000
/** Leaves room for the input, the request and the snapshot that come to hold a reply. */
const DEEPEST_REPLY = 32

/** `json` is as the model wrote it, and `reply` as the schema parsed it. */
type Reading<Reply> = { readonly json: unknown; readonly reply: Reply } | { readonly problem: string }

/** The JSON in a text, which may come after a model's reasoning, in a code fence, or amid prose. */
function jsonIn(text: string): unknown {
  const answer = text.split('</think>').at(-1) as string
  const between = (open: string, close: string): string =>
    answer.slice(Math.max(0, answer.indexOf(open)), answer.lastIndexOf(close) + 1)
  for (const candidate of [text, answer, answer.split(/```(?:json)?/)[1], between('{', '}')]) {
    try {
      return JSON.parse(candidate)
    } catch {}
  }
  return undefined
}

export function readReply<Reply>(text: string, schema: z.ZodType<Reply>): Reading<Reply> {
  if (text.trim() === '') return { problem: 'it is empty' }
  if (text.length > LONGEST_REPLY) return { problem: `it is longer than ${LONGEST_REPLY} characters` }
  const found = jsonIn(text)
  if (found === undefined) return { problem: text.includes('{') ? 'its JSON is broken or cut short' : 'it is not JSON' }
  if (deeperThan(DEEPEST_REPLY, found)) return { problem: `it is nested more than ${DEEPEST_REPLY} levels deep` }
  try {
    const json = normalised(found, 'it')
    const parsed = schema.safeParse(json, ONCE)
    return parsed.success ? { json, reply: parsed.data } : { problem: faultsOf(parsed.error) }
  } catch (error) {
    return { problem: messageOf(error) }
  }
}
