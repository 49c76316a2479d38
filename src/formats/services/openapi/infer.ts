// An OpenAPI document says what a service takes and gives, not what it does. So only what REST's conventions settle is
// inferred: creating, reading, listing, changing and deleting records. All else is marked as unsupported.

import { MAX_ENTITIES, type Profile, type ProfiledOperation } from '../../../../systems/services/profiles/schema.ts'
import { snake } from '../../../../systems/services/profiles/words.ts'
import { quote } from '../../problems.ts'
import { type Call, callsOf } from './calls.ts'
import { type Document, nodeOf, textOf } from './document.ts'
import { entityOf, isOfOneValue, type Sketch, sketchOf } from './entities.ts'
import { errorsOf } from './envelopes.ts'
import { brief } from './fields.ts'
import { among, bare, claim, pascal, wordFor } from './names.ts'
import { argumentName, operationOf, routeOf, type Subject } from './operations.ts'
import { LONGEST_NOUN, pathKey, type Resource, resourcesOf, withMethod } from './resources.ts'

const MOST_PARENTS = 8
const NO_RECORD = 'it does not plainly create, read, list, change or delete a record'

export interface Inference {
  readonly profile: Profile
  /** What the service will lack, or do more simply than the document suggests. */
  readonly notes: readonly string[]
}

function parentsOf({ segments }: Resource, sketches: ReadonlyMap<string, Sketch>): (Sketch | undefined)[] {
  return segments.flatMap((segment, at) => {
    const parent = sketches.get(pathKey(segments.slice(0, at)))
    return segment === '{}' ? [parent?.resource.onOne.length ? parent : undefined] : []
  })
}

/** By their collections' paths. */
function sketchesOf(document: Document, resources: readonly Resource[], notes: string[]): Map<string, Sketch> {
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

function subjectsOf(
  resources: readonly Resource[],
  sketches: ReadonlyMap<string, Sketch>,
): Map<Call, Pick<Subject, 'sketch' | 'located'> | string> {
  const subjects = new Map<Call, Pick<Subject, 'sketch' | 'located'> | string>()
  for (const resource of resources) {
    const { viewOf, onAll, onOne } = resource
    const sketch = sketches.get(pathKey((viewOf ?? resource).segments))
    for (const call of sketch ? [...onAll, ...onOne] : []) {
      const { name, within, key } = sketch as Sketch
      const located = viewOf
        ? selectionOf(resource, call, sketch as Sketch, sketches)
        : onOne.includes(call)
          ? [...within, key]
          : within
      subjects.set(
        call,
        located
          ? { sketch: sketch as Sketch, located }
          : `nothing says which ${name} records it is about, or what it does with them`,
      )
    }
  }
  return subjects
}

function tokenHeaderOf({ root }: Document): string | undefined {
  const schemes = Object.values(nodeOf(nodeOf(root.components).securitySchemes)).map(nodeOf)
  const name = textOf(schemes.find(scheme => scheme.type === 'apiKey' && scheme.in === 'header')?.name)
  return name && /^[\w-]{1,64}$/.test(name) && name.toLowerCase() !== 'authorization' ? name : undefined
}

/** Where the document has no id for it. */
function usualName(call: Call, operation: ProfiledOperation): string {
  const verb = (['create', 'get', 'list', 'update', 'delete'] as const).find(verb => operation[verb])
  const last = call.segments.findLast(segment => segment !== '{}')
  return verb ? `${verb} ${verb === 'list' ? last : operation[verb]}` : `${call.method} ${call.segments.join(' ')}`
}

function checkVersion({ root, refuse }: Document): void {
  if (!/^3(\.|$)/.test(String(root.openapi)))
    refuse(
      [root.swagger === undefined ? 'openapi' : 'swagger'],
      `found version ${quote(root.openapi ?? root.swagger)}; expected OpenAPI 3, to which older documents can be converted`,
    )
}

export function inferProfile(document: Document, name?: string): Inference {
  checkVersion(document)
  const info = nodeOf(document.root.info)
  const title = textOf(info.title)?.slice(0, 200) ?? ''
  const service = name ?? wordFor(title.replace(/\b(api|rest|openapi|swagger|service|v?\d[\d.]*)\b/gi, ' '), 24, 'api')
  const notes: string[] = []
  const calls = callsOf(document)
  const resources = resourcesOf(document, calls)
  const sketches = sketchesOf(document, resources, notes)
  const subjects = subjectsOf(resources, sketches)
  const base = calls.every(call => call.base === calls[0].base) ? calls[0].base : ''

  const longest = 63 - service.length
  const names = new Set(Array.from(sketches.values(), ({ name }) => `seed_${snake(name)}`))
  const operations = calls.map((call): [string, ProfiledOperation] => {
    const [remarks, prefix] = [[] as string[], base ? '' : call.base]
    const subject = call.obstacle ?? subjects.get(call) ?? NO_RECORD
    const found =
      typeof subject === 'string'
        ? subject
        : operationOf({ ...subject, document, call, note: text => remarks.push(text) }, prefix)
    const taken = new Set<string>()
    const http =
      !call.routeless &&
      routeOf(
        call,
        prefix,
        call.inPath.map(({ name }) => claim(taken, argumentName(name), 64)),
      )
    const operation = typeof found === 'string' ? { unsupported: brief(found), http } : found
    for (const remark of typeof found === 'string' ? [`unsupported: ${found}`] : remarks)
      notes.push(`${call.method} ${call.path}: ${remark}`)
    const key = claim(
      names,
      wordFor(call.id ?? usualName(call, operation), longest, call.method.toLowerCase()),
      longest,
    )
    return [key, { description: brief(call.summary), ...operation }]
  })
  const made = new Set(operations.map(([, { create, update, upsert }]) => create ?? (upsert && update)))
  for (const { name } of sketches.values())
    if (!made.has(name))
      notes.push(`no operation creates ${name} records; a world's seed can, with ${service}_seed_${snake(name)}`)

  const profile: Profile = {
    service,
    description: brief(info.summary ?? info.description) ?? (title || undefined),
    base: base || undefined,
    tokenHeader: tokenHeaderOf(document),
    nulls: false,
    errors: errorsOf(document, calls),
    entities: Object.fromEntries(Array.from(sketches.values(), sketch => [sketch.name, entityOf(sketch)])),
    operations: Object.fromEntries(operations),
  }
  return { profile: JSON.parse(JSON.stringify(profile)), notes }
}
