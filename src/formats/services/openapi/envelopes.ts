// Where in a body its record or its list lies, and how the rest of a reply is made.

import { isConstant } from '../../../../systems/behaviour/check-values.ts'
import type { Value } from '../../../../systems/behaviour/machine.ts'
import type { Call } from './calls.ts'
import { type Document, type Shape, scalarText } from './document.ts'
import { among, bare, singularOf } from './names.ts'

const WRAPPERS = ['data', 'result', 'item', 'record', 'resource', 'payload', 'response', 'body']
const LISTS = [
  'data',
  'items',
  'results',
  'records',
  'values',
  'value',
  'entries',
  'content',
  'result',
  'list',
  'resources',
  'elements',
  'rows',
  'objects',
]
const DEEPEST_REPLY = 3

/** A shape, and the keys that lead to it. */
export interface Part {
  readonly keys: readonly string[]
  readonly shape: Shape
}

function isObject({ type, properties }: Shape): boolean {
  return type === 'object' && properties.size > 0
}

export function recordIn(document: Document, whole: Shape | undefined, noun: string): Part | undefined {
  if (!whole || !isObject(whole)) return undefined
  const names = [...whole.properties.keys()]
  const objects = among(names, ['id', 'name']) ? [] : names.filter(name => isObject(document.property(whole, name)))
  const key = among(objects, [bare(noun)]) ?? (names.length <= 4 ? among(objects, WRAPPERS) : undefined)
  return key === undefined ? { keys: [], shape: whole } : { keys: [key], shape: document.property(whole, key) }
}

/** Its `shape` is that of one item. */
export function listIn(document: Document, whole: Shape | undefined, noun: string, depth = 0): Part | undefined {
  if (whole?.type === 'array') {
    const shape = document.shape(whole.rules.items)
    return isObject(shape) ? { keys: [], shape } : undefined
  }
  if (!whole || depth > 1) return undefined
  const names = [...whole.properties.keys()]
  const named = names.filter(
    name => singularOf(bare(name)) === bare(noun) || [...LISTS, 'embedded'].includes(bare(name)),
  )
  for (const key of names.length === 1 ? names : named) {
    const inner = listIn(document, document.property(whole, key), noun, depth + 1)
    if (inner) return { keys: [key, ...inner.keys], shape: inner.shape }
  }
  return undefined
}

/** The least that has a shape's type. */
export function emptyOf(document: Document, shape: Shape, depth = 0): Value {
  const { type, values, required, nullable } = shape
  if (nullable) return null
  if (values?.length) return isConstant(values[0] as Value) ? (values[0] as Value) : null
  if (type === 'object') {
    const keys = depth < DEEPEST_REPLY ? [...required].filter(isPlainKey) : []
    return Object.fromEntries(keys.map(key => [key, emptyOf(document, document.property(shape, key), depth + 1)]))
  }
  return type === 'array' ? [] : type === 'boolean' ? false : type === 'integer' || type === 'number' ? 0 : ''
}

function isPlainKey(key: string): boolean {
  return !/^\$|\?$/.test(key) && key !== '__proto__'
}

/** Gives what belongs at the end of `keys`, if it knows. */
export type Meaning = (keys: readonly string[], shape: Shape) => Value | undefined

function fixedIn({ values, rules }: Shape): Value | undefined {
  const fixed = (values?.length === 1 ? values[0] : rules.default) as Value | undefined
  return fixed !== undefined && isConstant(fixed) ? fixed : undefined
}

/** A reply in a shape. What has no meaning is left out if it may be. If not it is empty, and is added to `blanks`. */
export function templateOf(
  document: Document,
  shape: Shape,
  meaning: Meaning,
  blanks: string[],
  keys: readonly string[] = [],
): Value | undefined {
  const known = meaning(keys, shape) ?? fixedIn(shape)
  if (known !== undefined || keys.length >= DEEPEST_REPLY) return known
  if (shape.type === 'array') {
    const item = templateOf(document, document.shape(shape.rules.items), meaning, blanks, [...keys, '0'])
    return item === undefined ? item : [item]
  }
  const [entries, unknown]: [[string, Value][], string[]] = [[], []]
  for (const key of [...shape.properties.keys()].filter(isPlainKey)) {
    const [inner, isRequired] = [document.property(shape, key), shape.required.has(key)]
    const value = templateOf(document, inner, meaning, blanks, [...keys, key])
    const mayLack =
      typeof value === 'string' && /^\$(next|link|back|param|record\.)/.test(value) && !(isRequired && inner.nullable)
    if (value !== undefined) entries.push([mayLack ? `${key}?` : key, value])
    else if (isRequired) unknown.push(key)
  }
  if (entries.length === 0 && keys.length > 0) return undefined
  blanks.push(...unknown.map(key => [...keys, key].join('.')))
  return Object.fromEntries([
    ...entries,
    ...unknown.map(key => [key, emptyOf(document, document.property(shape, key))]),
  ])
}

function isNumeric({ type }: Shape): boolean {
  return type === 'integer' || type === 'number'
}

/** Of the keys beside a list. `noun` is what it lists, and `cursors` says that the call takes one. */
export function pageMeaning(keys: readonly string[], shape: Shape, noun: string, cursors: boolean): Value | undefined {
  const [name, parent] = [bare(keys.at(-1) ?? ''), bare(keys.at(-2) ?? '')]
  if (shape.type === 'boolean') return /^(has)?(more|next)/.test(name) ? '$more' : undefined
  if (shape.type === 'string') {
    const isLink =
      /^ur[il]/.test(scalarText(shape.rules.format)) ||
      /(url|uri|link|href)s?$/.test(name) ||
      parent.endsWith('links') ||
      !(cursors || /cursor|token/.test(name))
    const step = name === 'href' ? parent : name
    if (/^prev/.test(step)) return isLink ? '$back' : undefined
    if (/^(next|after|end(cursor|token)|continuation|cursor$|pagetoken$|marker$)/.test(step))
      return isLink ? '$link' : '$next'
  }
  if (!isNumeric(shape)) return undefined
  if (/^next/.test(name)) return '$next'
  if (/^(totalpages|pages|pagecount|lastpage)$/.test(name)) return '$pages'
  if (/^(total|count$)|total$/.test(name) || singularOf(name.replace(/count$/, '')) === bare(noun)) return '$total'
  if (/^(limit|perpage|pagesize|size|maxresults)$/.test(name)) return '$size'
  if (/^(offset|skip|start|startat)$/.test(name)) return '$offset'
  if (/^(page|pagenumber|currentpage|number)$/.test(name)) return '$page'
  return /^(numberofelements|itemcount|resultcount)$/.test(name) ? '$count' : undefined
}

export function isVerdict(keys: readonly string[], { type }: Shape): boolean {
  return type === 'boolean' && /^(ok|success|succeeded|successful|deleted)$/.test(bare(keys.at(-1) ?? ''))
}

function errorMeaning(keys: readonly string[], shape: Shape): Value | undefined {
  const name = bare(keys.findLast(key => key !== '0') ?? 'message')
  if (isVerdict(keys, shape)) return false
  if (isNumeric(shape)) return /code|status/.test(name) ? '$status' : undefined
  if (shape.type !== 'string' || shape.values) return undefined
  if (/^(param|parameter|field)$/.test(name)) return '$param'
  if (/code$|^(type|reason|title|name|status)$/.test(name)) return '$code'
  return /message|^(msg|details?|errors?|body)$|description$/.test(name) ? '$message' : undefined
}

/** In the shape that most of a document's errors have, if that has room for a message. */
export function errorsOf(document: Document, calls: readonly Call[]): Value | undefined {
  const counts = new Map<Shape, number>()
  for (const shape of calls.flatMap(({ errors }) => errors)) counts.set(shape, (counts.get(shape) ?? 0) + 1)
  const [[usual] = []] = [...counts].sort((a, b) => b[1] - a[1])
  const template = usual && templateOf(document, usual, errorMeaning, [])
  return JSON.stringify(template)?.includes('$message') ? template : undefined
}
