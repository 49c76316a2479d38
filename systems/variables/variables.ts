// Named values with units and bounds: a world's variables, and each entity's attributes.

import {
  document,
  event,
  InputError,
  type Resource,
  resource,
  type Transaction,
  unknownName,
  type WorldView,
} from 'tickworld'
import * as z from 'zod'

export const Scalar = z.union([z.number(), z.string(), z.boolean()])
export type Scalar = z.output<typeof Scalar>

export const Quantity = z.strictObject({
  value: Scalar.describe('A number, text, or true or false. It keeps its type'),
  unit: z.string().optional(),
  label: z.string().optional(),
  description: z.string().optional(),
  min: z.number().optional().describe('A change that would go lower stops here'),
  max: z.number().optional().describe('A change that would go higher stops here'),
  hidden: z.boolean().optional().describe('Left out of observations'),
})
export type Quantity = Readonly<z.output<typeof Quantity>>
export type Quantities = Readonly<Record<string, Quantity>>

/** By name. To declare one, assign it. */
export const Variables: Resource<Record<string, Quantity>> = resource('Variables', {})
/** Any data about the world, such as a world file's `metadata`. */
export const Metadata: Resource<Record<string, unknown>> = resource('Metadata', {})
export const Attributes = document('Attributes', z.record(z.string(), Quantity))

/** A variable or an attribute took another value. An attribute's event has its `entity`, as a handle. */
export const ValueChanged = event(
  'variables.changed',
  z.object({ name: z.string(), value: Scalar, was: Scalar, entity: z.int().optional() }),
)

const KINDS: Readonly<Record<string, string>> = { number: 'a number', string: 'text', boolean: 'true or false' }

function find(quantities: Quantities, kind: string, name: string): Quantity {
  if (Object.hasOwn(quantities, name)) return quantities[name]
  throw unknownName(kind, name, Object.keys(quantities))
}

export function attributesOf(world: WorldView, id: number): Quantities {
  return world.has(id, Attributes) ? world.get(id, Attributes) : {}
}

function fitted(name: string, { value: was, min = -Infinity, max = Infinity }: Quantity, value: Scalar): Scalar {
  if (typeof value !== typeof was || (typeof value === 'number' && !Number.isFinite(value))) {
    const given = typeof value === 'number' ? value : JSON.stringify(value)
    throw new InputError(`${name} holds ${KINDS[typeof was]}, so it cannot become ${given}`)
  }
  return typeof value === 'number' ? Math.min(max, Math.max(min, value)) : value
}

function sum(name: string, value: Scalar, amount: number): number {
  if (typeof value === 'number') return value + amount
  throw new InputError(`${name} holds ${KINDS[typeof value]}, so nothing can be added to it`)
}

export function variable(world: WorldView, name: string): Scalar {
  return find(world.resource(Variables), 'variable', name).value
}

export function setVariable(world: Transaction, name: string, given: Scalar): void {
  const variables = world.resource(Variables)
  const before = find(variables, 'variable', name)
  const value = fitted(name, before, given)
  if (value === before.value) return
  variables[name] = Object.freeze({ ...before, value })
  world.emit(ValueChanged, { name, value, was: before.value })
}

export function addToVariable(world: Transaction, name: string, amount: number): void {
  setVariable(world, name, sum(name, variable(world, name), amount))
}

export function attribute(world: WorldView, id: number, name: string): Scalar {
  return find(attributesOf(world, id), 'attribute', name).value
}

export function setAttribute(world: Transaction, id: number, name: string, given: Scalar): void {
  const attributes = attributesOf(world, id)
  const before = find(attributes, 'attribute', name)
  const value = fitted(name, before, given)
  if (value === before.value) return
  world.set(id, Attributes({ ...attributes, [name]: { ...before, value } }))
  world.emit(ValueChanged, { name, value, was: before.value, entity: world.handle(id) })
}

export function addToAttribute(world: Transaction, id: number, name: string, amount: number): void {
  setAttribute(world, id, name, sum(name, attribute(world, id, name), amount))
}
