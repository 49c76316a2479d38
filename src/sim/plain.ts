import { InputError } from './errors.ts'

export type Immutable<Value> = Value extends object ? { readonly [Key in keyof Value]: Immutable<Value[Key]> } : Value

/** Well inside the 100 levels that MessagePack encodes, since a snapshot adds a few of its own. */
const MAX_DEPTH = 64
const SURROGATE = /[\uD800-\uDFFF]/
const LONE_SURROGATE = /\p{Surrogate}/gu

function wellFormed(text: string): string {
  return SURROGATE.test(text) ? text.replace(LONE_SURROGATE, '\uFFFD') : text
}

type Path = (string | number)[]
/** `check` refuses what the others refuse, and builds nothing. */
type Mode = 'copy' | 'freeze' | 'check'

function refuse(path: Path, found: string): never {
  throw new InputError(`${path.join('.')} is ${found}; expected JSON data`)
}

function copyChild(key: string | number, item: unknown, path: Path, mode: Mode): unknown {
  path.push(key)
  const copied = copy(item, path, mode)
  path.pop()
  return copied
}

function copyRecord(value: object, path: Path, mode: Mode): object | undefined {
  const prototype = Object.getPrototypeOf(value)
  if (prototype !== null && Object.getPrototypeOf(prototype) !== null) refuse(path, `a ${value.constructor.name}`)
  const record: Record<string, unknown> | undefined = mode === 'check' ? undefined : {}
  for (const key of Object.keys(value)) {
    if (key === '__proto__') refuse(path, 'an object with the key __proto__')
    const item = value[key as never]
    if (item === undefined) continue
    const copied = copyChild(key, item, path, mode)
    if (record) record[wellFormed(key)] = copied
  }
  return record
}

function copyList(value: unknown[], path: Path, mode: Mode): unknown[] | undefined {
  const list: unknown[] | undefined = mode === 'check' ? undefined : []
  for (let index = 0; index < value.length; index++) {
    const copied = copyChild(index, value[index] ?? null, path, mode)
    list?.push(copied)
  }
  return list
}

function copy(value: unknown, path: Path, mode: Mode): unknown {
  if (value === null || typeof value === 'boolean') return value
  if (typeof value === 'string') return wellFormed(value)
  // Adding zero turns -0 into 0.
  if (typeof value === 'number') return Number.isFinite(value) ? value + 0 : refuse(path, String(value))
  if (typeof value !== 'object') return refuse(path, value === undefined ? 'undefined' : `a ${typeof value}`)
  if (path.length > MAX_DEPTH) throw new InputError(`${path[0]} is nested more than ${MAX_DEPTH} levels deep`)
  const copied = Array.isArray(value) ? copyList(value, path, mode) : copyRecord(value, path, mode)
  return mode === 'freeze' ? Object.freeze(copied) : copied
}

/** A copy of JSON data in the form that a snapshot gives back: no `undefined`, no -0, and well-formed text. */
export function normalised<Value>(value: Value, name: string): Value {
  return copy(value, [name], 'copy') as Value
}

export function frozen<Value>(value: Value, name: string): Value {
  return copy(value, [name], 'freeze') as Value
}

/** Throws what `frozen` would, for a value that will be copied later. */
export function checkPlain(value: unknown, name: string): void {
  copy(value, [name], 'check')
}

/** Orders text by code unit, which no locale can change. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b)
}

export function byName([a]: readonly [string, unknown], [b]: readonly [string, unknown]): number {
  return compareText(a, b)
}
