// A profile's paths, as the server's routes, and its errors, as a dialect.

import { checkValue } from '../../behaviour/check-values.ts'
import { checkKnown, MachineError, type Path } from '../../behaviour/machine-error.ts'
import { isRecord, own } from '../../common/data.ts'
import type { Arguments, Dialect, Route } from '../kit/index.ts'
import type { Column } from './fields.ts'
import { filtersOf } from './listing.ts'
import { argumentFor, type Plan } from './plans.ts'
import { filledIn, withLinks } from './replies.ts'
import type { Profile } from './schema.ts'

const ROUTE = /^(GET|POST|PUT|PATCH|DELETE) (\/\S*)$/
const LITERAL = /^[\w.~@$=,;+!()-][\w.~@$=,;+!():-]*$/
/** `{id}` or `:id`. The first can have an ending, as in `{id}.json` and `{name}:cancel`. */
const PARAMETER = /^(?:\{([\w@][\w@.-]*)\}([.:][\w.:-]+)?|:(\w+))$/
const USUAL_ERROR = { error: { code: '$code', message: '$message', param: '$param' } }
const ERROR_NAMES = { status: {}, code: {}, message: {}, param: {} }

interface Address {
  readonly method: string
  /** A parameter is `:name`. */
  readonly segments: readonly string[]
  /** Of the last segment, where that is a parameter. */
  readonly ending?: string
}

export function segmentsOf(path: string): string[] {
  return path.split('/').filter(Boolean)
}

export function isPlainPath(path: string): boolean {
  return segmentsOf(path).every(segment => LITERAL.test(segment))
}

/** Undefined if no route can be made of it. */
export function addressOf(route: string, base = ''): Address | undefined {
  const [, method, path] = ROUTE.exec(route) ?? []
  if (!method) return undefined
  const written = segmentsOf(`${base}/${path}`)
  const segments: string[] = []
  let ending: string | undefined
  for (const segment of written) {
    const [, braced, end, name = braced] = PARAMETER.exec(segment) ?? []
    if (ending !== undefined || (name === undefined && !LITERAL.test(segment))) return undefined
    segments.push(name === undefined ? segment : `:${name}`)
    ending = end
  }
  return { method, segments, ending }
}

/** Whether every request for `later` would also match `earlier`. */
function covers(earlier: Address, later: Address): boolean {
  if (earlier.method !== later.method || earlier.segments.length !== later.segments.length) return false
  const last = later.segments.at(-1) ?? ''
  if (later.ending !== earlier.ending && (last[0] === ':' || !last.endsWith(earlier.ending ?? ''))) return false
  return earlier.segments.every((segment, at) => segment[0] === ':' || segment === later.segments[at])
}

function argumentsFrom(plan: Plan): Route['input'] {
  const { body, table, verb } = plan
  // A value that cannot hold a comma can be one of several, written with commas between.
  const listed = (verb === 'list' ? filtersOf(plan) : []).flatMap(field => {
    const { type, values, list } = table.columns.get(field) as Column
    return list || type !== 'text' || values?.every(value => !String(value).includes(','))
      ? argumentFor(plan, field)
      : []
  })
  return given => {
    const { [body ?? '']: inner, ...outer } = given
    const input: Arguments = isRecord(inner) ? { ...inner, ...outer } : { ...given }
    for (const name of listed)
      if (typeof input[name] === 'string' && input[name].includes(',')) input[name] = input[name].split(',')
    return input
  }
}

export class Routes {
  readonly #profile: Profile
  /** The particular before the general, since the first that matches wins. */
  readonly #order: { readonly name: string; readonly address?: Address }[] = []
  readonly #endings = new Set<string>()

  constructor(profile: Profile) {
    const { base = '/', errors = null } = profile
    if (base[0] !== '/' || !isPlainPath(base)) throw new MachineError(['base'], 'expected a path such as /v1')
    checkValue(errors, ERROR_NAMES, ['errors'])
    this.#profile = profile
  }

  /** `parameters` are the arguments that its path may hold. */
  add(name: string, route: string | false | undefined, path: Path, parameters?: readonly string[]): void {
    const at = [...path, 'http']
    const address = route ? addressOf(route, this.#profile.base) : undefined
    if (route && !address)
      throw new MachineError(at, `found ${JSON.stringify(route)}; expected a route such as POST /deals/{id}/win`)
    for (const segment of address?.segments ?? [])
      if (segment[0] === ':' && parameters) checkKnown(at, 'argument', segment.slice(1), parameters)
    const over = address ? this.#order.filter(other => other.address && covers(other.address, address)) : []
    const twin = over.find(other => covers(address as Address, other.address as Address))
    if (twin) throw new MachineError(at, `${twin.name} already answers ${route}`)
    this.#order.splice(over.length > 0 ? this.#order.indexOf(over[0]) : this.#order.length, 0, { name, address })
    if (address?.ending) this.#endings.add(address.ending)
  }

  /** Each operation's name and route, in the order in which they must be tried. */
  all(): (readonly [name: string, at: string | undefined])[] {
    return this.#order.map(({ name, address }) => [
      name,
      address && `${address.method} ${this.#parted(`/${address.segments.join('/')}${address.ending ?? ''}`)}`,
    ])
  }

  static settingsOf(plan: Plan): Omit<Route, 'at'> {
    const {
      verb,
      reply,
      status = verb === 'create' ? 201 : verb === 'delete' && reply === undefined ? 204 : 200,
    } = plan
    return {
      status,
      input: argumentsFrom(plan),
      reply: (result, request) => ({ body: withLinks(reply ?? null, result, request) ?? undefined }),
    }
  }

  dialect(): Dialect {
    const { errors = USUAL_ERROR, base = '', tokenHeader } = this.#profile
    const depth = Math.max(1, segmentsOf(base).length)
    const starts = this.#order.flatMap(({ address }) =>
      address ? `/${address.segments.slice(0, depth).join('/')}/` : [],
    )
    return {
      prefixes: [...new Set(starts)].filter(start => start !== '//' && !start.includes('/:')),
      token: ({ headers }) => tokenHeader && own(headers, tokenHeader.toLowerCase()),
      path: path => this.#parted(path),
      failure({ status, kind, code = kind.replace('-', '_'), message, param = null }): { body: unknown } {
        const parts: Arguments = { status, code, message, param }
        return { body: filledIn(errors, { read: root => parts[root], random: () => 0 }) }
      },
    }
  }

  /** A router takes a parameter to be a whole segment, so an ending is made a segment of its own. */
  #parted(path: string): string {
    for (const ending of this.#endings)
      if (path.endsWith(ending) && !path.endsWith(`/${ending}`)) return `${path.slice(0, -ending.length)}/~${ending}`
    return path
  }
}
