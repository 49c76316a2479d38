// A resource, as an entity: its id, its key, its parents and its fields.

import type { Entity, FieldSettings } from '../../../../systems/services/profiles/schema.ts'
import { fillBlanks } from './blanks.ts'
import type { Call, Parameter } from './calls.ts'
import { type Document, type Shape, scalarText } from './document.ts'
import { listIn, recordIn } from './envelopes.ts'
import { allows, compact, fieldOf, isFieldName } from './fields.ts'
import { among, bare, wordFor } from './names.ts'
import { type Resource, sharesFields, withMethod } from './resources.ts'

/** Leaves room for the fields that a path implies. */
const MOST_PROPERTIES = 280
const STAMPS = [
  ['created', /^(date)?(created|creation|create(?=time|date)|inserted)(at|on|date|time|timestamp)?$/],
  ['updated', /^(date|last)?(updated|modified|update(?=time|date))(at|on|date|time|timestamp)?$/],
] as const

/** An entity while it is being inferred. */
export interface Sketch {
  readonly name: string
  readonly resource: Resource
  /** All but the id. */
  readonly fields: Map<string, FieldSettings>
  readonly id: { style: string; field: string; given?: true; hidden?: true }
  readonly key: string
  readonly within: readonly string[]
}

export function isOfOneValue({ type = '' }: FieldSettings): boolean {
  return !/^list of|^object$|^json$/.test(type)
}

function idNames(noun: string): string[] {
  return ['id', `${bare(noun)}id`, 'uuid', 'guid', 'gid', 'sid', 'uid']
}

/** What callers send, from every call whose body is about the record. */
function sentShapes(document: Document, { noun, record, onAll, onOne }: Resource, views: readonly Resource[]): Shape[] {
  return [...onAll, ...onOne, ...views.flatMap(({ onAll }) => onAll)].flatMap(({ method, body }) => {
    const sent = method === 'DELETE' ? undefined : recordIn(document, body, noun)?.shape
    return sent && sharesFields(sent, record) ? sent : []
  })
}

function propertiesOf(document: Document, shapes: readonly (Shape | undefined)[]): Map<string, Shape> {
  const all = new Map<string, Shape>()
  for (const shape of shapes)
    for (const name of shape?.properties.keys() ?? [])
      if (!all.has(name) && isFieldName(name)) all.set(name, document.property(shape as Shape, name))
  return all
}

function settle(document: Document, name: string, shown: Shape | undefined, sent: Shape | undefined): FieldSettings {
  const given = sent?.rules.readOnly === true ? undefined : sent
  const shape = (given ?? shown ?? sent) as Shape
  const hidden = !shown || shown.rules.writeOnly === true || undefined
  const field = {
    ...fieldOf(document, shape, given ? 0 : Infinity, shown),
    nullable: shown?.nullable || shape.nullable || undefined,
  }
  const isTime = ['date', 'datetime', 'integer', 'number'].includes(field.type as string)
  const [stamp] = given ? [] : (STAMPS.find(([, pattern]) => pattern.test(bare(name))) ?? [])
  if (stamp && (isTime || field.type === 'text')) return { type: isTime ? field.type : 'datetime', stamp }
  const initial = [shape.rules.default, shown?.rules.default].find(value => allows(field, value))
  return { ...field, default: initial, hidden, readonly: !given || undefined }
}

function styleOf(shape: Shape | undefined, noun: string): string {
  if (shape?.type === 'integer' || shape?.type === 'number') return 'number'
  const example = scalarText(shape?.rules.example ?? [shape?.rules.examples].flat()[0])
  if (/^\d+$/.test(example)) return 'digits'
  if (shape?.rules.format === 'uuid' || /^[\da-f]{8}-/i.test(example)) return 'uuid'
  return /^[A-Za-z]{1,16}[_-]/.exec(example)?.[0] ?? `${bare(noun).slice(0, 16)}_`
}

/** The property that a member's path names it by, which is its id unless something else fits better. */
function keyOf(
  { noun, onAll }: Resource,
  { name }: Parameter,
  scalars: readonly string[],
  idField?: string,
): string | undefined {
  const [whole, own] = [bare(name), bare(name).replace(bare(noun), '')]
  const isId = whole.endsWith('id') && !idNames(noun).slice(2).includes(own)
  if (isId && idField) return undefined
  const found = among(scalars, [whole, ...(own ? [own] : ['name', 'slug', 'key', 'login', 'username'])])
  return found ?? (isId || withMethod(onAll, 'POST') ? undefined : wordFor(name, 60, 'key').replace(/^/, 'by_'))
}

/** A field for each parameter of a collection's path. It takes over its parent's, so that the two agree. */
function parentFields(
  call: Call,
  count: number,
  parents: readonly (Sketch | undefined)[],
  fields: Sketch['fields'],
): string[] {
  const within: string[] = []
  for (const [at, { name, shape }] of call.inPath.slice(0, count).entries()) {
    const parent = parents[at]
    const inherited = parents.findLast(Boolean)?.within[at]
    const scalars = [...fields].flatMap(([field, settings]) =>
      isOfOneValue(settings) && !within.includes(field) ? field : [],
    )
    const spellings = [
      ...(parent ? [`${bare(parent.resource.noun)}id`] : []),
      ...(['id', 'name'].includes(bare(name)) ? [] : [bare(name)]),
    ]
    const usual = inherited ?? among(scalars, spellings) ?? `in_${parent?.resource.noun ?? wordFor(name, 50, 'parent')}`
    const field = within.includes(usual) ? `${usual}${at + 1}` : usual
    const agrees = parent?.within.every((ancestor, place) => ancestor === within[place])
    const type = parent && agrees ? parent.name : shape.type === 'integer' ? 'integer' : 'text'
    fields.set(field, { type, required: true, hidden: fields.has(field) ? fields.get(field)?.hidden : true })
    within.push(field)
  }
  return within
}

interface Family {
  /** For each parameter of the collection's path: the entity that it names, if there is one. */
  readonly parents: readonly (Sketch | undefined)[]
  readonly views: readonly Resource[]
}

export function sketchOf(
  document: Document,
  name: string,
  resource: Resource,
  { parents, views }: Family,
  note: (text: string) => void,
): Sketch {
  const { noun, record, onAll, onOne } = resource
  const shown = propertiesOf(document, [record, listIn(document, withMethod(onAll, 'GET')?.reply, noun)?.shape])
  const sent = propertiesOf(document, sentShapes(document, resource, views))
  const names = [...new Set([...shown.keys(), ...sent.keys()])].slice(0, MOST_PROPERTIES)
  const member = onOne[0]?.inPath.at(-1)
  const idField = names.includes('id') ? 'id' : among(shown.keys(), idNames(noun))
  const fields = new Map(
    names.filter(name => name !== idField).map(name => [name, settle(document, name, shown.get(name), sent.get(name))]),
  )
  const within = parentFields(onAll[0] ?? onOne[0], parents.length, parents, fields)
  const scalars = [...fields].flatMap(([name, field]) =>
    isOfOneValue(field) && !field.stamp && !within.includes(name) ? name : [],
  )
  const key = member && keyOf(resource, member, scalars, idField)
  const id: Sketch['id'] = {
    style: styleOf(shown.get(idField ?? '') ?? (key ? undefined : member?.shape), noun),
    field: idField ?? 'id',
    given: (sent.has(idField ?? '') && sent.get(idField as string)?.rules.readOnly !== true) || undefined,
    hidden: (!idField && (key !== undefined || !member)) || undefined,
  }
  if (key) {
    const {
      type = member.shape.type === 'integer' ? 'integer' : 'text',
      hidden = !fields.has(key) || undefined,
      ...rest
    } = fields.get(key) ?? {}
    const drawn =
      type === 'text' ? `${bare(noun)}-$serial` : type === 'integer' || type === 'number' ? '$serial' : undefined
    fields.set(key, {
      ...rest,
      type,
      hidden,
      nullable: undefined,
      required: true,
      default: rest.readonly ? drawn : undefined,
    })
  }

  const sketch = { name, resource, fields, id, key: key ?? id.field, within }
  fillBlanks(document, sketch, shown, sent, note)
  return sketch
}

export function entityOf({ fields, id, key, within }: Sketch): Entity {
  const { style, field, given, hidden } = id
  return {
    id:
      field === 'id' && !given && !hidden ? style : { style, field: field === 'id' ? undefined : field, given, hidden },
    key: key === field ? undefined : key,
    within: within.length > 0 ? [...within] : undefined,
    fields: Object.fromEntries(Array.from(fields, ([name, settings]) => [name, compact(settings)])),
    operations: [],
  }
}
