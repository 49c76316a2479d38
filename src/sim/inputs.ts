import * as z from 'zod/mini'
import type { Component, Part } from './ecs/component.ts'
import { InputError } from './errors.ts'
import type { EventType } from './events.ts'
import { Intent, Steered } from './space/components.ts'
import { type ObjectSchema, unknownName } from './validation.ts'
import type { Transaction } from './world.ts'

export interface InputType<Schema extends ObjectSchema = ObjectSchema> {
  readonly schema: Schema
  /** @internal `apply` returns the law's outcome, which is how it refuses without undoing its own accounting. */
  readonly governed?: boolean
  apply(transaction: Transaction, payload: z.output<Schema>): unknown
}

export type InputTypes = Readonly<Record<string, InputType>>

/** An input as it is queued and logged: its type's name beside its fields. */
export type InputOf<Types> = {
  [Name in keyof Types]: Types[Name] extends InputType<infer Schema> ? { type: Name } & Fields<z.input<Schema>> : never
}[keyof Types]

/** zod types an object with no fields as one that forbids every key, `type` included. */
type Fields<Payload> = Payload extends Record<string, never> ? unknown : Payload

/** Something that the outside can do to a world. If `apply` throws, nothing changes and the input is refused. */
export function input<Schema extends ObjectSchema>(
  schema: Schema,
  apply: (transaction: Transaction, payload: z.output<Schema>) => unknown,
): InputType<Schema> {
  if ('type' in schema.shape) throw new InputError('an input cannot have a field called "type": that holds its name')
  return { schema, apply }
}

/** Emitted by a `spawn` input, to tell its sender the new entity's handle. */
export const Spawned: EventType<{ entity: number }, { entity: number }> = {
  name: 'spawned',
  accept: ({ entity }) => Object.freeze({ entity }),
}

function living(transaction: Transaction, handle: number): number {
  const id = transaction.resolve(handle)
  if (id === undefined) throw new InputError(`no living entity has the handle ${handle}`)
  return id
}

const Steer = z.object({ entity: z.int(), velocity: z.nullable(z.object({ x: z.number(), y: z.number() })) })
const Spawn = z.object({ components: z.record(z.string(), z.unknown()) })
const Despawn = z.object({ entity: z.int() })
const Wall = z.object({ x: z.int(), y: z.int(), solid: z.boolean(), opaque: z.optional(z.boolean()) })
const Param = z.object({ name: z.string(), value: z.unknown() })

export type BuiltInInputs = {
  /** Sets the entity's `Intent` until another `steer`. A null velocity hands it back to navigation. */
  steer: InputType<typeof Steer>
  /** By component name, with `{}` for a tag. Only components that the world or its systems list are known. */
  spawn: InputType<typeof Spawn>
  despawn: InputType<typeof Despawn>
  wall: InputType<typeof Wall>
  /** Changes a live parameter. */
  param: InputType<typeof Param>
}

export function builtInInputs(
  components: ReadonlyMap<string, Component>,
  setParam: (name: string, value: unknown) => void,
): BuiltInInputs {
  return {
    steer: input(Steer, (transaction, { entity, velocity }) => {
      const id = living(transaction, entity)
      transaction.set(id, Intent(velocity ?? { x: 0, y: 0 }))
      if (velocity) transaction.set(id, Steered)
      else transaction.remove(id, Steered)
    }),
    spawn: input(Spawn, (transaction, payload) => {
      const parts = Object.entries(payload.components).map(([name, value]): Part => {
        const component = components.get(name)
        if (!component) throw unknownName('component', name, [...components.keys()])
        return { component, value }
      })
      transaction.emit(Spawned, { entity: transaction.handle(transaction.spawn(...parts)) })
    }),
    despawn: input(Despawn, (transaction, { entity }) => transaction.despawn(living(transaction, entity))),
    wall: input(Wall, (transaction, { x, y, solid, opaque }) => transaction.grid.setWall(x, y, solid, opaque)),
    param: input(Param, (_transaction, { name, value }) => setParam(name, value)),
  }
}
