// Which paths are a collection of records, and which one of its members.

import type { Call } from './calls.ts'
import type { Document, Shape } from './document.ts'
import { listIn, recordIn } from './envelopes.ts'
import { among, singularOf, wordFor } from './names.ts'

export const LONGEST_NOUN = 32

export interface Resource {
  /** The collection's. */
  readonly segments: readonly string[]
  readonly noun: string
  readonly onAll: readonly Call[]
  readonly onOne: readonly Call[]
  /** As replies give it. */
  readonly record: Shape
  /** The resource whose records it gives, if it has none of its own. */
  readonly viewOf?: Resource
}

export function pathKey(segments: readonly string[]): string {
  return segments.join('/')
}

export function withMethod(calls: readonly Call[], method: string): Call | undefined {
  return calls.find(call => call.method === method)
}

export function sharesFields(a: Shape, b: Shape): boolean {
  return [...a.properties.keys()].some(name => b.properties.has(name))
}

/** One that is only posted to is a collection if it makes something with an id, and otherwise a procedure. */
function recordOf(document: Document, noun: string, onAll: readonly Call[], onOne: readonly Call[]): Shape | undefined {
  const one = (shape: Shape | undefined): Shape | undefined => recordIn(document, shape, noun)?.shape
  const [post, put] = [withMethod(onAll, 'POST'), withMethod(onOne, 'PUT') ?? withMethod(onOne, 'PATCH')]
  const listed = listIn(document, withMethod(onAll, 'GET')?.reply, noun)?.shape
  const got = withMethod(onOne, 'GET')?.reply
  const [made, sent] = [one(post?.reply), one(post?.body) ?? one(put?.body)]
  const echoed = made && (!sent || sharesFields(made, sent)) ? made : undefined
  if (onOne.length > 0) return (listIn(document, got, noun) ? undefined : one(got)) ?? listed ?? echoed ?? sent
  return listed ?? (post?.statuses[0] === 201 && echoed && among(echoed.properties.keys(), ['id']) ? echoed : undefined)
}

/** `/pets/search` and `/users/{id}/pets` show the records of `/pets`. */
function viewed(resource: Resource, owners: ReadonlyMap<string, Resource>): Resource | undefined {
  const { segments, noun, record, onOne } = resource
  const above = owners.get(pathKey(segments.slice(0, -1)))
  if (above && onOne.length === 0 && segments.at(-1) !== '{}') return above
  for (const other of owners.values()) {
    if (other === resource) continue
    const isTop = !other.segments.includes('{}')
    const isSame =
      other.noun === noun &&
      (other.record === record || (isTop && onOne.length === 0 && sharesFields(other.record, record)))
    if (onOne.length === 0 ? isSame || other.record === record : isSame && isTop && segments.includes('{}'))
      return other
  }
  return undefined
}

/** Parents come before their children. */
export function resourcesOf(document: Document, calls: readonly Call[]): Resource[] {
  const groups = new Map<string, { segments: readonly string[]; onAll: Call[]; onOne: Call[] }>()
  const paths = new Set(calls.map(({ segments }) => pathKey(segments)))
  for (const call of calls.filter(({ obstacle }) => !obstacle)) {
    // Beside `/repos/{owner}/{name}`, a list at `/repos/{owner}` is their collection.
    const isAbove =
      paths.has(pathKey([...call.segments, '{}'])) && (call.method === 'POST' || listIn(document, call.reply, ''))
    const isOne = call.segments.at(-1) === '{}' && !isAbove
    const segments = isOne ? call.segments.slice(0, -1) : call.segments
    const group = groups.get(pathKey(segments)) ?? { segments, onAll: [], onOne: [] }
    groups.set(pathKey(segments), group)
    group[isOne ? 'onOne' : 'onAll'].push(call)
  }
  const found = [...groups.values()].flatMap((group): Resource[] => {
    const noun = singularOf(wordFor(group.segments.findLast(segment => segment !== '{}') ?? '', LONGEST_NOUN, 'record'))
    const record = recordOf(document, noun, group.onAll, group.onOne)
    return record ? [{ ...group, noun, record }] : []
  })
  const owners = new Map(found.filter(({ onOne }) => onOne.length > 0).map(owner => [pathKey(owner.segments), owner]))
  return found
    .sort((a, b) => a.segments.length - b.segments.length)
    .map(resource => Object.assign(resource, { viewOf: viewed(resource, owners) }))
}
