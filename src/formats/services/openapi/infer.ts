// An OpenAPI document says what a service takes and gives, not what it does. So only what REST's conventions settle is
// inferred: creating, reading, listing, changing and deleting records. All else is marked as unsupported.

import type { Profile, ProfiledOperation } from '../../../../systems/services/profiles/schema.ts'
import { snake } from '../../../../systems/services/profiles/words.ts'
import { quote } from '../../problems.ts'
import { type Call, callsOf } from './calls.ts'
import { type Document, nodeOf, scalarText, textOf } from './document.ts'
import { entityOf } from './entities.ts'
import { errorsOf } from './envelopes.ts'
import { brief } from './fields.ts'
import { claim, wordFor } from './names.ts'
import { argumentName, operationOf, routeOf } from './operations.ts'
import { resourcesOf } from './resources.ts'
import { sketchesOf, topicsOf } from './subjects.ts'

const NO_RECORD = 'it does not plainly create, read, list, change or delete a record'

interface Inference {
  readonly profile: Profile
  /** What the service will lack, or do more simply than the document suggests. */
  readonly notes: readonly string[]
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

function unsupported(call: Call, prefix: string, reason: string): ProfiledOperation {
  const taken = new Set<string>()
  const names = call.inPath.map(({ name }) => claim(taken, argumentName(name), 64))
  return { unsupported: brief(reason), http: !call.routeless && routeOf(call, prefix, names) }
}

function checkVersion({ root, refuse }: Document): void {
  if (!/^3(\.|$)/.test(scalarText(root.openapi)))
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
  const topics = topicsOf(resources, sketches)
  const base = calls.every(call => call.base === calls[0].base) ? calls[0].base : ''

  const longest = 63 - service.length
  const names = new Set(Array.from(sketches.values(), ({ name }) => `seed_${snake(name)}`))
  const operations = calls.map((call): [string, ProfiledOperation] => {
    const [remarks, prefix] = [[] as string[], base ? '' : call.base]
    const subject = call.obstacle ?? topics.get(call) ?? NO_RECORD
    const found =
      typeof subject === 'string'
        ? subject
        : operationOf({ ...subject, document, call, note: text => remarks.push(text) }, prefix)
    const operation = typeof found === 'string' ? unsupported(call, prefix, found) : found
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
  const seeds = [...sketches.values()].flatMap(({ name }) => (made.has(name) ? [] : `${service}_seed_${snake(name)}`))
  if (seeds.length > 0)
    notes.push(`no operation creates some kinds of record, so a world must seed them, with ${seeds.join(', ')}`)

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
