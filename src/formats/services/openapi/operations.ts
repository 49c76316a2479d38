// One of a document's operations, as one of a profile's, or the reason why it cannot be.

import type { ProfiledOperation, Verb } from '../../../../systems/services/profiles/schema.ts'
import type { Call } from './calls.ts'
import { listIn, recordIn } from './envelopes.ts'
import { isFieldName } from './fields.ts'
import { filteredBy, pagingOf } from './lists.ts'
import { claim, wordFor } from './names.ts'
import { pageOf, replyOf } from './replies.ts'
import { sharesFields, withMethod } from './resources.ts'
import type { Subject } from './subjects.ts'

/** Text is the reason why it cannot be inferred. */
type Inferred = ProfiledOperation | string

function listing(subject: Subject, taken: Set<string>): Inferred {
  const { document, call, sketch, located, note } = subject
  const { noun } = sketch.resource
  const part = listIn(document, call.reply, noun)
  if (call.reply && !(part && sharesFields(part.shape, sketch.resource.record)))
    return `it gives no list of ${sketch.name}`
  const reply = (part && pageOf(subject, part)) ?? '$items'
  const text = JSON.stringify(reply)
  const paging = pagingOf(call.query, text.includes('"$next"'), text.includes('"$link"'))
  for (const name of Object.values(paging)) if (typeof name === 'string') taken.add(name)
  const names = new Map<string, string>()
  const required = located.filter(field => !sketch.within.includes(field))
  for (const parameter of call.query) {
    const field = taken.has(parameter.name) ? undefined : filteredBy(parameter, sketch)
    if (field === undefined || names.has(field) || located.includes(field)) continue
    names.set(field, parameter.name)
    taken.add(parameter.name)
    if (parameter.required) required.push(field)
    if (parameter.shape.rules.default !== undefined)
      note(`without ${parameter.name} it lists all, and not the document's default`)
  }
  return {
    list: sketch.name,
    filters: [...new Set([...required, ...names.keys()])],
    required,
    names: Object.fromEntries(names),
    paging,
    reply,
  }
}

function writing(subject: Subject, verb: Verb, taken: Set<string>): Inferred {
  const { document, call, sketch, located } = subject
  const { name, resource, id, key, within } = sketch
  const part = recordIn(document, call.body, resource.noun)
  if (call.body && !part) return 'its body is not an object with named properties'
  if (part && !sharesFields(part.shape, resource.record)) return `its body has none of the fields of ${name}`
  if (part?.keys.some(wrapper => !isFieldName(wrapper))) return 'its body is under a key that no argument can have'
  const asked = call.query.filter(parameter => sketch.fields.has(parameter.name))
  const sent = [...new Set([...(part?.shape.properties.keys() ?? []), ...asked.map(({ name }) => name)])].filter(
    isFieldName,
  )
  const isWritable = (field: string): boolean => {
    if (field === id.field) return verb === 'create' && id.given === true
    if (part?.shape.properties.has(field) && document.property(part.shape, field).rules.readOnly === true) return false
    return sketch.fields.has(field) && !sketch.fields.get(field)?.stamp && !within.includes(field)
  }
  const inBody = verb === 'update' && !located.includes(key)
  if (inBody && !sent.includes(key)) return `nothing says which ${name} it changes`
  const fields = sent.filter(field => isWritable(field) && !(inBody && field === key))
  if (verb === 'update' && fields.length === 0) return `it is given no field of ${name} to change`
  const lacking =
    verb === 'create' && key !== id.field && !fields.includes(key) && sketch.fields.get(key)?.default === undefined
  if (lacking) return `nothing says how a new ${name} gets its ${key}`
  for (const field of fields) taken.add(field)
  const demanded = [...(part?.shape.required ?? []), ...asked.flatMap(({ name, required }) => (required ? name : []))]
  const isPut = call.method === 'PUT' && !inBody
  const linking = located.filter(field => verb === 'create' && !within.includes(field))
  const isDemanded = (field: string): boolean =>
    demanded.includes(field) || (verb === 'create' && field === key && key !== id.field)
  return {
    [verb]: name,
    fields: [...new Set([...fields, ...linking])],
    required: [...new Set([...fields.filter(isDemanded), ...linking])],
    ignore: sent.filter(field => !fields.includes(field) && !(inBody && field === key)),
    // Many a PUT is meant as a PATCH, and says so by requiring nothing.
    replace: (call.method === 'PUT' && demanded.length > 0) || undefined,
    upsert:
      (isPut && (call.statuses.includes(201) || (key !== id.field && !withMethod(resource.onAll, 'POST')))) ||
      undefined,
    body: part?.keys[0],
    reply: replyOf(subject),
  }
}

function fetching(subject: Subject, verb: Verb): Inferred {
  const { document, call, sketch } = subject
  const { name, resource } = sketch
  const given = recordIn(document, call.reply, resource.noun)?.shape
  if (verb === 'get' && call.reply?.type && !(given && sharesFields(given, resource.record)))
    return `it gives no ${name}`
  return { [verb]: name, reply: replyOf(subject) }
}

function verbOf({ call, sketch, located }: Subject): Verb | undefined {
  const verbs: Record<string, Verb> = located.includes(sketch.key)
    ? { GET: 'get', PUT: 'update', PATCH: 'update', POST: 'update', DELETE: 'delete' }
    : { GET: 'list', POST: 'create', PUT: 'update', PATCH: 'update' }
  return verbs[call.method]
}

/** With these names for its path's parameters. */
export function routeOf({ method, path }: Call, prefix: string, names: readonly string[]): string {
  let at = 0
  return `${method} ${prefix}${path.replace(/\{[^{}]*\}/g, () => `{${names[at++]}}`)}`
}

export function argumentName(name: string): string {
  return /^[A-Za-z_][\w-]{0,49}$/.test(name) && isFieldName(name)
    ? name
    : wordFor(name, 50, 'value').replace(/^constructor$/, 'value')
}

/** `prefix` is what its route has before the document's path. */
export function operationOf(subject: Subject, prefix: string): Inferred {
  const { call, sketch, located, note } = subject
  const verb = verbOf(subject)
  if (!verb) return 'it deletes a whole collection'
  const taken = new Set<string>()
  const inferred =
    verb === 'list'
      ? listing(subject, taken)
      : verb === 'create' || verb === 'update'
        ? writing(subject, verb, taken)
        : fetching(subject, verb)
  if (typeof inferred === 'string') return inferred
  const strange = call.query.filter(({ name }) => !taken.has(name))
  const needed = strange.find(({ required }) => required)
  if (needed) return `it needs ${needed.name}, whose meaning cannot be inferred`
  if (strange.length > 0) note(`a call that gives ${strange.map(({ name }) => name).join(', ')} is refused`)

  // A path's parameter keeps its name, unless another argument has that.
  const { names = {}, ignore = [], ...rest }: ProfiledOperation = inferred
  const inPath = located.map((field, at) => {
    const name = argumentName(call.inPath[at].name)
    const isFree = !taken.has(name) || (name === field && verb === 'create')
    return isFree && taken.add(name)
      ? name
      : claim(taken, `${verb === 'update' && field === sketch.key ? 'current' : 'parent'}_${name}`, 64)
  })
  const renamed = [...Object.entries(names), ...located.map((field, at) => [field, inPath[at]])].filter(
    ([field, name]) => field !== name,
  )
  const [status = 200] = call.statuses
  const ignored = ignore.filter(name => !taken.has(name))
  return {
    ...rest,
    names: renamed.length > 0 ? Object.fromEntries(renamed) : undefined,
    required: rest.required?.length === 0 && verb === 'list' ? undefined : rest.required,
    ignore: ignored.length > 0 ? ignored : undefined,
    reply: rest.reply === '$record' && verb !== 'delete' ? undefined : rest.reply,
    http: routeOf(call, prefix, inPath),
    status,
  }
}
