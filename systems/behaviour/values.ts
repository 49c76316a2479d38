// Works out arguments and guards. Only the machine's own text is read for references, never what a reference gives.

import { isRecord, own, same, valueText } from '../common/data.ts'
import type { Guard, Value } from './machine.ts'

export interface Scope {
  /** What the first word of a reference stands for. */
  read(root: string): unknown
  /** In [0, 1). */
  random(): number
}

/** Stands in for a value that cannot be worked out, and says why. */
export class Missing {
  constructor(readonly reason: string) {}
}

type Fields = { readonly [key: string]: Value }

const PATH = String.raw`[A-Za-z]\w*(?:\.\w+)*`
const WHOLE = new RegExp(String.raw`^\$(${PATH})$`)
/** `$$` is a dollar sign. */
const WITHIN = new RegExp(String.raw`\$(?:\$|(${PATH}))`, 'g')

export function isReference(text: string): boolean {
  return WHOLE.test(text)
}

/** A value that gives this data: no dollar sign in its text begins a reference. */
export function verbatim<Data>(data: Data): Data {
  if (typeof data === 'string') return data.split('$').join('$$') as Data
  if (Array.isArray(data)) return data.map(verbatim) as Data
  if (!isRecord(data)) return data
  return Object.fromEntries(Object.entries(data).map(([key, item]) => [key, verbatim(item)])) as Data
}

/** Each without its `$`. */
export function referencesIn(text: string): string[] {
  return Array.from(text.matchAll(WITHIN)).flatMap(([, path]) => path ?? [])
}

function ofNumbers(test: (found: number, given: number) => boolean): (found: unknown, given: unknown) => boolean {
  return (found, given) => typeof found === 'number' && typeof given === 'number' && test(found, given)
}

export const TESTS: Readonly<Record<string, (found: unknown, given: unknown) => boolean>> = {
  is: same,
  isNot: (found, given) => !same(found, given),
  above: ofNumbers((found, given) => found > given),
  below: ofNumbers((found, given) => found < given),
  atLeast: ofNumbers((found, given) => found >= given),
  atMost: ofNumbers((found, given) => found <= given),
  oneOf: (found, given) => Array.isArray(given) && given.some(item => same(found, item)),
  contains: (found, given) =>
    Array.isArray(found)
      ? found.some(item => same(item, given))
      : typeof found === 'string' && typeof given === 'string' && found.includes(given),
  startsWith: (found, given) => typeof found === 'string' && typeof given === 'string' && found.startsWith(given),
}

/** The same scope, with one more name. */
export function binding(scope: Scope, name: string, value: unknown): Scope {
  return { read: root => (root === name ? value : scope.read(root)), random: () => scope.random() }
}

function follow(path: string, scope: Scope): unknown {
  const [root, ...keys] = path.split('.')
  let found = scope.read(root)
  for (const key of keys) found = own(found as Fields, key)
  return found === undefined ? new Missing(`there is no $${path}`) : found
}

function fillIn(text: string, scope: Scope): unknown {
  if (isReference(text)) return follow(text.slice(1), scope)
  let missing: Missing | undefined
  const filled = text.replace(WITHIN, (_match, path: string | undefined) => {
    const found = path === undefined ? '$' : follow(path, scope)
    if (found instanceof Missing) missing ??= found
    return valueText(found)
  })
  return missing ?? filled
}

function choose({ $pick, $first, where }: Fields, scope: Scope): unknown {
  const list = evaluate($pick ?? $first, scope)
  if (list instanceof Missing) return list
  const suits = (item: unknown): boolean => where === undefined || holds(where as Guard, binding(scope, 'item', item))
  const choices = Array.isArray(list) ? list.filter(suits) : []
  if (choices.length === 0) return new Missing('there is nothing to choose from')
  return choices[$pick === undefined ? 0 : Math.floor(scope.random() * choices.length)]
}

/** The value with its references followed and its choices made, or else `Missing`. */
export function evaluate(value: Value, scope: Scope): unknown {
  if (typeof value === 'string') return value.includes('$') ? fillIn(value, scope) : value
  if (typeof value !== 'object' || value === null) return value
  if ('$pick' in value || '$first' in value) return choose(value, scope)
  const entries: [string, unknown][] = []
  for (const [key, item] of Object.entries(value)) {
    const found = evaluate(item, scope)
    if (found instanceof Missing) return found
    entries.push([key, found])
  }
  return Array.isArray(value) ? entries.map(([, found]) => found) : Object.fromEntries(entries)
}

function passes(found: unknown, tests: Value, scope: Scope): boolean {
  if (found instanceof Missing) return false
  return Object.entries(isRecord(tests) ? tests : { is: tests }).every(([name, value]) => {
    const given = evaluate(value, scope)
    return !(given instanceof Missing) && TESTS[name](found, given)
  })
}

/** Every test of something that is missing fails. */
export function holds(guard: Guard, scope: Scope): boolean {
  if (typeof guard === 'string') {
    const found = follow(guard.slice(1), scope)
    return Array.isArray(found) ? found.length > 0 : Boolean(found) && !(found instanceof Missing)
  }
  return Object.entries(guard).every(([key, value]) => {
    if (key === 'all') return (value as Guard[]).every(part => holds(part, scope))
    if (key === 'any') return (value as Guard[]).some(part => holds(part, scope))
    if (key === 'not') return !holds(value as Guard, scope)
    if (key === 'chance') return TESTS.below(scope.random(), evaluate(value, scope))
    return passes(follow(key.slice(1), scope), value, scope)
  })
}
