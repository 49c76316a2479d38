// A document's operations, each with only what inference needs.

import { addressOf, isPlainPath, segmentsOf } from '../../../../systems/services/profiles/routes.ts'
import { MAX_OPERATIONS } from '../../../../systems/services/profiles/schema.ts'
import { quote } from '../../problems.ts'
import { type Document, listOf, type Node, nodeOf, type Shape, scalarText, textOf } from './document.ts'

const METHODS = ['get', 'post', 'put', 'patch', 'delete', 'head', 'options', 'trace']
const PLACES = ['path', 'query', 'header', 'cookie']
const JSON_TYPE = /^((\*|application)\/\*|[\w-]+\/([\w.*-]+\+)?json)\s*(;|$)/i
const FORM_TYPE = /^application\/x-www-form-urlencoded/i

export interface Parameter {
  readonly name: string
  readonly required: boolean
  readonly shape: Shape
}

export interface Call {
  /** In capitals. */
  readonly method: string
  /** As the document has it. */
  readonly path: string
  readonly base: string
  /** With no ending such as `.json`. A parameter is `{}`. */
  readonly segments: readonly string[]
  readonly inPath: readonly Parameter[]
  readonly query: readonly Parameter[]
  readonly id?: string
  readonly summary?: string
  readonly body?: Shape
  readonly statuses: readonly number[]
  readonly reply?: Shape
  readonly errors: readonly Shape[]
  /** Why it could not be served, whatever it means. */
  readonly obstacle?: string
  /** No route can be made for it. */
  readonly routeless: boolean
}

function baseOf(document: Document, servers: unknown): string {
  const { url, variables } = nodeOf(listOf(servers)[0])
  const filled = scalarText(url).replace(/\{([^{}]*)\}/g, (_, name) =>
    scalarText(nodeOf(nodeOf(variables)[name]).default ?? name),
  )
  const path = filled.replace(/^([^/]*\/\/[^/]*|[^/]*[.:][^/]*)/, '')
  if (!isPlainPath(path))
    document.refuse(['servers'], `found ${quote(filled)}; expected an address whose path is plain`)
  return segmentsOf(path)
    .map(segment => `/${segment}`)
    .join('')
}

function parametersOf(document: Document, lists: readonly unknown[], place: string): Parameter[] {
  const nodes = lists.flatMap(listOf).map(parameter => document.resolve(parameter))
  const byName = new Map(nodes.filter(node => node.in === place).map(node => [scalarText(node.name), node]))
  return Array.from(byName, ([name, { required, schema }]) => ({
    name,
    required: required === true,
    shape: document.shape(schema),
  }))
}

/** `alien` lists its media types if none can be read. */
function contentOf(document: Document, holder: unknown, forms = false): { shape?: Shape; alien?: string } {
  const content = Object.entries(nodeOf(document.resolve(holder).content))
  const found =
    content.find(([type]) => JSON_TYPE.test(type)) ?? content.find(([type]) => forms && FORM_TYPE.test(type))
  if (!found) return { alien: content.map(([type]) => type).join(' or ') || undefined }
  const { schema } = nodeOf(found[1])
  return { shape: schema === undefined ? undefined : document.shape(schema) }
}

function callOf(document: Document, path: string, item: Node, method: string, seen: Set<string>): Call {
  const node = nodeOf(item[method.toLowerCase()])
  const base = baseOf(document, node.servers ?? item.servers ?? document.root.servers)
  const lists = [item.parameters, node.parameters]
  const declared = new Map(parametersOf(document, lists, 'path').map(parameter => [parameter.name, parameter]))
  const names = Array.from(path.matchAll(/\{([^{}]*)\}/g), ([, name]) => name)
  const anonymous = path.replace(/\{[^{}]*\}/g, '{p}')
  const route = `${method} ${base}/${segmentsOf(anonymous).join('/')}`
  const isTwin = seen.has(route)
  seen.add(route)

  const responses = Object.entries(nodeOf(node.responses))
  const successes = responses.filter(([status]) => /^2(\d\d|XX)$/i.test(status))
  const body = method === 'GET' ? {} : contentOf(document, node.requestBody, true)
  const reply = contentOf(
    document,
    (successes[0] ?? responses.find(([status]) => responses.length === 1 && status === 'default'))?.[1],
  )
  const unroutable = path.length > 300 || !addressOf(route)
  const misplaced = lists
    .flatMap(listOf)
    .map(one => document.resolve(one))
    .find(one => !PLACES.includes(one.in as string))
  const obstacles = [
    misplaced &&
      `its parameter ${quote(misplaced.name)} is in ${quote(misplaced.in)}; expected one of: ${PLACES.join(', ')}`,
    isTwin && 'an earlier operation has the same path',
    unroutable && 'its method or the form of its path cannot be routed',
    body.alien && `it takes ${body.alien}`,
    reply.alien && `it gives ${reply.alien}`,
    /\}:|\w:\w+$/.test(path) && 'it is a custom method',
  ]
  return {
    method,
    path,
    base,
    segments: segmentsOf(anonymous.replace(/\.json$/, '')).map(segment => (segment[0] === '{' ? '{}' : segment)),
    inPath: names.map(name => declared.get(name) ?? { name, required: true, shape: document.shape(undefined) }),
    query: parametersOf(document, lists, 'query'),
    id: textOf(node.operationId),
    summary: textOf(node.summary) ?? textOf(node.description),
    body: body.shape,
    statuses: successes.map(([status]) => Number(status) || 200),
    reply: reply.shape,
    errors: responses.flatMap(([status, response]) =>
      /^[45]/.test(status) || (status === 'default' && successes.length > 0)
        ? (contentOf(document, response).shape ?? [])
        : [],
    ),
    obstacle: obstacles.find(Boolean) || undefined,
    routeless: isTwin || unroutable,
  }
}

export function callsOf(document: Document): Call[] {
  const seen = new Set<string>()
  const found = Object.entries(nodeOf(document.root.paths)).flatMap(([path, written]) => {
    const item = path.startsWith('/') ? document.resolve(written) : {}
    return Object.keys(item).flatMap(method => (METHODS.includes(method) ? { path, item, method } : []))
  })
  if (found.length === 0) document.refuse(['paths'], 'expected at least one path, with an operation')
  if (found.length > MAX_OPERATIONS)
    document.refuse(['paths'], `found ${found.length} operations; expected at most ${MAX_OPERATIONS}`)
  return found.map(({ path, item, method }) => callOf(document, path, item, method.toUpperCase(), seen))
}
