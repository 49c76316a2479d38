// What all of Zendesk's operations share: who may call, and the forms of their arguments and refusals.

import type { Refusal } from 'tickworld'
import * as z from 'zod'
import { type Api, type Arguments, failure, iso, type Route } from '../kit/index.ts'
import type { Dated } from './records.ts'

export const API = '/api/v2'
export const RecordId = z.int().min(0)
export const Line = z.string().max(255)
export const Text = z.string().max(65_535)
export const MOST_TAGS = 500
export const Tags = z
  .array(z.string().max(80))
  .max(100)
  .refine(tags => tidyTags(tags).length <= MOST_TAGS, `expected at most ${MOST_TAGS} tags`)

/** The world may do anything in anyone's name. */
export function checkAgent(api: Api): void {
  if (api.isWorld || api.me.kind === 'staff') return
  throw failure('forbidden', 'You do not have access to this page. An end user works through requests.')
}

/** Zendesk's 422, whose text starts with the field's label. */
export function rejected(param: string, problem: string, code = 'InvalidValue'): Refusal {
  const label = param.replace(/_id$/, '').replaceAll('_', ' ')
  return failure('invalid', `${label[0].toUpperCase()}${label.slice(1)}: ${problem}`, { param, code, status: 422 })
}

export function datesOf({ now }: Api): Omit<Dated, 'id'> {
  return { created_at: iso(now), updated_at: iso(now) }
}

/** In lower case and in order, each once. A space parts two tags. */
export function tidyTags(tags: readonly string[]): string[] {
  return [...new Set(tags.flatMap(tag => tag.toLowerCase().split(/\s+/)))].filter(Boolean).sort()
}

/** A route whose body is `{ [key]: {...} }`, less the fields that it `ignores`. Tools take the same fields flat. */
export function wrapped(
  key: string,
  at: Route['at'],
  { status, ignores }: { status?: number; ignores?(field: string, value: unknown): boolean } = {},
): Route {
  const input = ({ [key]: fields, ...rest }: Arguments): Arguments => {
    if (typeof fields !== 'object' || fields === null || Array.isArray(fields))
      throw failure('invalid', `Parameter ${key} is required`, { code: 'ParameterMissing' })
    return { ...Object.fromEntries(Object.entries(fields).filter(field => !ignores?.(...field))), ...rest }
  }
  return { at, status, input }
}
