// Checks arguments and guards: their form, and that each reference could give something.

import { isRecord } from '../common/data.ts'
import type { Value } from './machine.ts'
import { checkKnown, MachineError, type Path } from './machine-error.ts'
import { isReference, referencesIn, TESTS } from './values.ts'

/** What references may name. `null` is something whose keys are not known. In a list, `0` stands for any index. */
export type Names = { readonly [key: string]: Names | null }

const MAX_DEPTH = 32

function checkDepth(path: Path): void {
  if (path.length > MAX_DEPTH) throw new MachineError(path, `it is nested more than ${MAX_DEPTH} levels deep`)
}

function checkReferences(text: string, names: Names, path: Path): void {
  for (const reference of referencesIn(text)) {
    const keys = reference.split('.')
    let known: Names | null = names
    for (let depth = 0; known && depth < keys.length; depth++) {
      const kind = depth === 0 ? 'reference' : `key of $${keys.slice(0, depth).join('.')}:`
      const key: string = '0' in known && /^\d+$/.test(keys[depth]) ? '0' : keys[depth]
      checkKnown(path, kind, key, Object.keys(known))
      known = known[key]
    }
  }
}

function checkChoice(choice: Readonly<Record<string, Value>>, names: Names, path: Path): void {
  const keys = Object.keys(choice)
  for (const key of keys) checkKnown([...path, key], 'key of a choice', key, ['$pick', '$first', 'where'])
  const [key, other] = keys.filter(key => key !== 'where')
  if (other) throw new MachineError(path, 'expected one of $pick and $first')
  const list = choice[key]
  if (!(Array.isArray(list) ? list.length > 0 : typeof list === 'string' && isReference(list)))
    throw new MachineError([...path, key], 'expected a list of choices, or a reference to one')
  checkValue(list, names, [...path, key])
  if ('where' in choice) checkGuard(choice.where, { ...names, item: null }, [...path, 'where'])
}

export function checkValue(value: unknown, names: Names, path: Path): void {
  checkDepth(path)
  if (typeof value === 'string') checkReferences(value, names, path)
  else if (Array.isArray(value)) for (const [index, item] of value.entries()) checkValue(item, names, [...path, index])
  else if (isRecord(value) && Object.prototype.toString.call(value) === '[object Object]') {
    if (Object.hasOwn(value, '__proto__')) throw new MachineError(path, 'no key may be __proto__')
    if (Object.keys(value).some(key => key.startsWith('$'))) checkChoice(value as Record<string, Value>, names, path)
    else for (const [key, item] of Object.entries(value)) checkValue(item, names, [...path, key])
  } else if (value !== null && typeof value !== 'boolean' && !Number.isFinite(value))
    throw new MachineError(path, 'expected JSON data')
}

/** Whether a value is the same whenever it is worked out. */
export function isConstant(value: Value): boolean {
  if (typeof value === 'string') return !value.includes('$')
  if (typeof value !== 'object' || value === null) return true
  return Object.entries(value).every(([key, item]) => !key.startsWith('$') && isConstant(item))
}

export function checkReference(text: string, names: Names, path: Path): void {
  if (!isReference(text))
    throw new MachineError(path, `expected a reference such as $status.name, but got ${JSON.stringify(text)}`)
  checkReferences(text, names, path)
}

function checkTests(tests: Value, names: Names, path: Path): void {
  if (!isRecord(tests)) checkValue(tests, names, path)
  else
    for (const [name, given] of Object.entries(tests)) {
      const at = [...path, name]
      checkKnown(at, 'test', name, Object.keys(TESTS))
      checkValue(given, names, at)
      if (!isConstant(given)) continue
      if (['above', 'below', 'atLeast', 'atMost'].includes(name) && typeof given !== 'number')
        throw new MachineError(at, 'expected a number')
      if (name === 'oneOf' && !Array.isArray(given)) throw new MachineError(at, 'expected a list')
      if (name === 'startsWith' && typeof given !== 'string') throw new MachineError(at, 'expected text')
    }
}

function checkClause(key: string, value: Value, names: Names, path: Path): void {
  if (key.startsWith('$')) {
    checkReference(key, names, path)
    checkTests(value, names, path)
    return
  }
  checkKnown(path, 'key of a guard (a reference starts with $):', key, ['all', 'any', 'not', 'chance'])
  if (key === 'not') checkGuard(value, names, path)
  else if (key !== 'chance') {
    if (!Array.isArray(value)) throw new MachineError(path, 'expected a list of guards')
    for (const [index, part] of value.entries()) checkGuard(part, names, [...path, index])
  } else if (typeof value === 'string') checkReference(value, names, path)
  else if (!(typeof value === 'number' && value >= 0 && value <= 1))
    throw new MachineError(path, 'expected a number from 0 to 1, or a reference')
}

export function checkGuard(guard: unknown, names: Names, path: Path): void {
  checkDepth(path)
  if (typeof guard === 'string') checkReference(guard, names, path)
  else if (!isRecord(guard)) throw new MachineError(path, 'expected a guard: a reference, or an object of tests')
  else for (const [key, value] of Object.entries(guard)) checkClause(key, value as Value, names, [...path, key])
}
