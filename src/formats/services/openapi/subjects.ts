// Which entity each call is about, and what the parameters of its path mean.

import { MAX_ENTITIES } from '../../../../systems/services/profiles/schema.ts'
import { snake } from '../../../../systems/services/profiles/words.ts'
import type { Call } from './calls.ts'
import type { Document } from './document.ts'
import { isOfOneValue, type Sketch, sketchOf } from './entities.ts'
import { among, bare, claim, pascal, wordFor } from './names.ts'
import { LONGEST_NOUN, pathKey, type Resource, withMethod } from './resources.ts'

const MOST_PARENTS = 8

interface Topic {
  readonly sketch: Sketch
  /** The field that each parameter of the call's path stands for. */
  readonly located: readonly string[]
}

export interface Subject extends Topic {
  readonly document: Document
  readonly call: Call
  note(text: string): void
}

function parentsOf({ segments }: Resource, sketches: ReadonlyMap<string, Sketch>): (Sketch | undefined)[] {
  return segments.flatMap((segment, at) => {
    const parent = sketches.get(pathKey(segments.slice(0, at)))
    return segment === '{}' ? [parent?.resource.onOne.length ? parent : undefined] : []
  })
}

/** By their collections' paths. */
export function sketchesOf(document: Document, resources: readonly Resource[], notes: string[]): Map<string, Sketch> {
  const [sketches, names] = [new Map<string, Sketch>(), new Set<string>()]
  const owners = resources.filter(({ viewOf }) => !viewOf)
  if (owners.length > MAX_ENTITIES)
    document.refuse(['paths'], `found ${owners.length} kinds of record; expected at most ${MAX_ENTITIES}`)
  for (const resource of owners) {
    const { noun, segments } = resource
    const parents = parentsOf(resource, sketches)
    if (parents.length > MOST_PARENTS) continue
    const parent = parents.findLast(Boolean)?.resource.noun
    const wanted = names.has(snake(pascal(noun))) && parent ? wordFor(`${parent}_${noun}`, LONGEST_NOUN, noun) : noun
    const name = pascal(claim(names, snake(pascal(wanted)), LONGEST_NOUN))
    const views = resources.filter(({ viewOf, noun }) => viewOf === resource && noun === resource.noun)
    sketches.set(
      pathKey(segments),
      sketchOf(document, name, resource, { parents, views }, text => notes.push(text)),
    )
  }
  return sketches
}

/** The fields by which a view selects its owner's records, if its path and their fields say. */
function selectionOf(
  view: Resource,
  call: Call,
  sketch: Sketch,
  sketches: ReadonlyMap<string, Sketch>,
): string[] | undefined {
  const { resource, within, fields } = sketch
  if (pathKey(view.segments.slice(0, -1)) === pathKey(resource.segments))
    return call.method === 'GET' && /^(find|search|filter|list|all$)/i.test(view.segments.at(-1) ?? '')
      ? [...within]
      : undefined
  const [parent, ...others] = parentsOf(view, sketches)
  if (view.noun !== resource.noun || within.length > 0 || others.length > 0 || !parent) return undefined
  if (!view.onAll.includes(call) || !['GET', 'POST'].includes(call.method)) return undefined
  const noun = bare(parent.resource.noun)
  const scalars = [...fields].flatMap(([name, field]) => (isOfOneValue(field) && name !== sketch.key ? name : []))
  const named = among(scalars, [`${noun}${bare(parent.key)}`, noun, `in${noun}`])
  if (!named && !withMethod(view.onAll, 'POST')) return undefined
  const field = named ?? `in_${parent.resource.noun}`
  const { hidden = !named || undefined, nullable } = fields.get(field) ?? {}
  fields.set(field, { type: parent.name, hidden, nullable })
  return [field]
}

/** Text is the reason why a call has none. */
export function topicsOf(
  resources: readonly Resource[],
  sketches: ReadonlyMap<string, Sketch>,
): Map<Call, Topic | string> {
  const topics = new Map<Call, Topic | string>()
  for (const resource of resources) {
    const { viewOf, onAll, onOne } = resource
    const sketch = sketches.get(pathKey((viewOf ?? resource).segments))
    if (!sketch) continue
    const { name, within, key } = sketch
    for (const call of [...onAll, ...onOne]) {
      const own = onOne.includes(call) ? [...within, key] : within
      const located = viewOf ? selectionOf(resource, call, sketch, sketches) : own
      topics.set(
        call,
        located ? { sketch, located } : `nothing says which ${name} records it is about, or what it does with them`,
      )
    }
  }
  return topics
}
