// An OpenAPI document's nodes: its references followed, and its schemas flattened.

import { isRecord, own } from '../../../../systems/common/data.ts'
import { quote } from '../../problems.ts'
import type { Path } from '../../world-file/issues.ts'
import { MAX_NESTING } from '../../world-file/limits.ts'

/** Properties merged or read, in all. A few lines of references can stand for any number. */
const MAX_WORK = 2_000_000

export type Node = Readonly<Record<string, unknown>>

/** A schema, with its `allOf`, `oneOf` and `anyOf` worked in. */
export interface Shape {
  /** Undefined where it could be more than one. */
  readonly type?: string
  readonly nullable: boolean
  readonly values?: readonly unknown[]
  /** These are not flattened until they are asked for, so a cycle among them costs nothing. */
  readonly properties: ReadonlyMap<string, unknown>
  readonly required: ReadonlySet<string>
  /** Its other keywords, such as `format` and `items`. */
  readonly rules: Node
}

const ANYTHING: Shape = { nullable: false, properties: new Map(), required: new Set(), rules: {} }

export function nodeOf(value: unknown): Node {
  return isRecord(value) ? value : {}
}

export function listOf(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : []
}

export function textOf(value: unknown): string | undefined {
  return typeof value === 'string' && value.trim() !== '' ? value.trim() : undefined
}

/** Where a document should have text or a number, but may have anything. */
export function scalarText(value: unknown): string {
  return typeof value === 'object' || value === undefined ? '' : String(value)
}

/** A step of a JSON pointer in a URI. Some generators leave a `%` as it is. */
function keyOf(step: string): string {
  let plain = step
  try {
    plain = decodeURIComponent(step)
  } catch {}
  return plain.replaceAll('~1', '/').replaceAll('~0', '~')
}

/** Some generators put a bound, or a number's default, in quotes. */
function withNumbers(rules: Node, isNumeric: boolean): Node {
  const entries = Object.entries(rules).map(([key, value]) => {
    const counts = /^(min|max|exclusiveM)/.test(key) || (isNumeric && key === 'default')
    return [key, counts && typeof value === 'string' && /^-?\d{1,15}(\.\d+)?$/.test(value) ? Number(value) : value]
  })
  return Object.fromEntries(entries)
}

function ownShape(node: Node): Shape {
  const {
    type,
    properties,
    required,
    nullable,
    enum: choices,
    allOf: _a,
    oneOf: _o,
    anyOf: _n,
    $ref: _r,
    ...rules
  } = node
  const values = 'const' in node ? [node.const] : Array.isArray(choices) ? choices : undefined
  const implied = properties ? 'object' : node.items ? 'array' : typeof values?.[0] === 'string' ? 'string' : []
  const types = [type ?? implied].flat().map(name => scalarText(name ?? 'null').toLowerCase())
  const others = types.filter(name => name !== 'null')
  return {
    type: others.length === 1 ? others[0] : others.length === 0 ? types[0] : undefined,
    nullable: nullable === true || types.includes('null'),
    values: values?.filter(value => value !== null),
    properties: new Map(Object.entries(nodeOf(properties))),
    required: new Set(listOf(required).map(scalarText)),
    rules: withNumbers(rules, others.includes('integer') || others.includes('number')),
  }
}

/** Later parts say more than earlier ones. */
function allOf(parts: readonly Shape[]): Shape {
  const properties = new Map<string, unknown>()
  for (const [name, node] of parts.flatMap(({ properties }) => [...properties]))
    properties.set(name, properties.has(name) ? { allOf: [properties.get(name), node] } : node)
  return {
    type: parts.findLast(({ type }) => type)?.type,
    nullable: parts.some(({ nullable }) => nullable),
    values: parts.findLast(({ values }) => values)?.values,
    properties,
    required: new Set(parts.flatMap(({ required }) => [...required])),
    rules: Object.fromEntries(parts.flatMap(({ rules }) => Object.entries(rules))),
  }
}

/** What allows any of the choices: all their properties, required only if each requires them. */
function anyOf(all: readonly Shape[]): Shape {
  const nullable = all.some(({ nullable }) => nullable)
  const choices = all.filter(({ type }) => type !== 'null')
  const [first = ANYTHING] = choices
  if (choices.length <= 1) return { ...first, nullable }
  if (choices.some(({ type }) => type !== first.type)) return { ...ANYTHING, nullable }
  const nodes = new Map<string, Set<unknown>>()
  for (const [name, node] of choices.flatMap(({ properties }) => [...properties]))
    nodes.set(name, (nodes.get(name) ?? new Set()).add(node))
  return {
    type: first.type,
    nullable,
    values: choices.every(({ values }) => values)
      ? [...new Set(choices.flatMap(({ values = [] }) => values))]
      : undefined,
    properties: new Map(Array.from(nodes, ([name, found]) => [name, { anyOf: [...found] }])),
    required: new Set([...first.required].filter(name => choices.every(({ required }) => required.has(name)))),
    rules: first.type === 'array' ? { items: { anyOf: choices.map(({ rules }) => rules.items) } } : {},
  }
}

export class Document {
  readonly #shapes = new Map<Node, Shape>()
  #work = 0

  constructor(
    readonly root: Node,
    readonly refuse: (path: Path, problem: string) => never,
  ) {
    this.#check(root, [])
  }

  /** A parameter, a body, a response or a path, which may be written elsewhere. */
  resolve(value: unknown): Node {
    let node = nodeOf(value)
    for (let hops = 0; typeof node.$ref === 'string'; hops++) {
      if (hops > MAX_NESTING) this.refuse([], `the reference ${quote(node.$ref)} leads only to other references`)
      node = nodeOf(this.#target(node.$ref))
    }
    return node
  }

  /** The same schema gives the same object, however it is referred to. */
  shape(value: unknown, depth = 0): Shape {
    if (!isRecord(value)) return ANYTHING
    let shape = this.#shapes.get(value)
    if (!shape) {
      if (depth > MAX_NESTING)
        this.refuse([], `its schemas are made of each other more than ${MAX_NESTING} levels deep`)
      // One that is a part of itself adds nothing more to itself.
      this.#shapes.set(value, ANYTHING)
      shape = this.#flatten(value, depth + 1)
      this.#shapes.set(value, shape)
    }
    this.#work += 1 + shape.properties.size + (shape.values?.length ?? 0) + shape.required.size
    if (this.#work > MAX_WORK) this.refuse([], `its schemas unfold to more than ${MAX_WORK / 1e6} million properties`)
    return shape
  }

  property({ properties }: Shape, name: string): Shape {
    return this.shape(properties.get(name))
  }

  #flatten(node: Node, depth: number): Shape {
    const shapes = (list: unknown): Shape[] => listOf(list).map(part => this.shape(part, depth))
    const choices = shapes(node.oneOf ?? node.anyOf)
    const parts = [
      ...shapes(typeof node.$ref === 'string' ? [this.#target(node.$ref)] : []),
      ...shapes(node.allOf),
      ...(choices.length > 0 ? [anyOf(choices)] : []),
    ]
    return parts.length === 1 && Object.keys(node).length === 1 ? parts[0] : allOf([...parts, ownShape(node)])
  }

  #target(reference: string): unknown {
    let found: unknown = this.root
    for (const step of reference.split('/').slice(1))
      found = typeof found === 'object' ? own((found ?? {}) as Node, keyOf(step)) : undefined
    return found
  }

  /** Examples and extensions are data of any form, in which `$ref` need not be a reference. */
  #check(value: unknown, path: (string | number)[]): void {
    if (typeof value !== 'object' || value === null) return
    if (path.length > MAX_NESTING) this.refuse(path.slice(0, 4), `it is nested more than ${MAX_NESTING} levels deep`)
    for (const [key, item] of Object.entries(value)) {
      if (path.at(-1) !== 'properties' && /^(examples?|x-.*)$/.test(key)) continue
      path.push(Array.isArray(value) ? Number(key) : key)
      if (key !== '$ref' || typeof item !== 'string') this.#check(item, path)
      else if (!item.startsWith('#'))
        this.refuse(path, `${quote(item)} is in another document, and none is fetched; bundle them into one file`)
      else if (!item.startsWith('#/') || this.#target(item) === undefined)
        this.refuse(path, `nothing is at ${quote(item)}; expected a reference such as #/components/schemas/Pet`)
      path.pop()
    }
  }
}
