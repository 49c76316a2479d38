// A reply or an error, from its template.

import type { Value } from '../../behaviour/machine.ts'
import { evaluate, Missing, type Scope } from '../../behaviour/values.ts'
import { isRecord } from '../../common/data.ts'
import { type HttpRequest, linkTo } from '../kit/index.ts'

/** These give a query alone, since only a request says where the service is. */
const LINKS = ['$link', '$back']

function isBranch(template: Value): template is Readonly<Record<string, Value>> {
  return isRecord(template) && !('$pick' in template || '$first' in template)
}

/** What is missing, such as a field that the caller's role does not see, is null. A null `key?` is left out. */
export function filledIn(template: Value, scope: Scope): unknown {
  if (Array.isArray(template)) return template.map(item => filledIn(item, scope))
  if (!isBranch(template)) {
    const found = evaluate(template, scope)
    return found instanceof Missing ? null : found
  }
  const entries = Object.entries(template).flatMap(([key, item]) => {
    const value = filledIn(item, scope)
    return !key.endsWith('?') ? [[key, value]] : value === null ? [] : [[key.slice(0, -1), value]]
  })
  return Object.fromEntries(entries)
}

/** A result, in which the links to other pages are whole addresses. */
export function withLinks(template: Value, result: unknown, request: HttpRequest): unknown {
  if (LINKS.includes(template as string) && typeof result === 'string')
    return linkTo(request, Object.fromEntries(new URLSearchParams(result)))
  if (!isBranch(template) || !isRecord(result)) return result
  const entries = Object.entries(result).map(([key, item]) => [
    key,
    withLinks(template[key] ?? template[`${key}?`], item, request),
  ])
  return Object.fromEntries(entries)
}
