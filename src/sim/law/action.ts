import * as z from 'zod'
import type { Component } from '../ecs/component.ts'
import { InputError } from '../errors.ts'
import type { Resource } from '../resources.ts'
import { checkKeys, checkSynchronous, unknownName } from '../validation.ts'
import type { Transaction, WorldView } from '../world.ts'
import type { Actor } from './actors.ts'

export interface Call<Input = Readonly<Record<string, unknown>>> {
  readonly action: string
  readonly actor: Actor
  readonly input: Input
}

/** A call that takes time. */
export interface Task<Input = Readonly<Record<string, unknown>>, Result = unknown> extends Call<Input> {
  /** 1 at the end of the tick in which it began. */
  readonly ticks: number
  /** What the handler returned. */
  readonly begun: Result
}

/** Beside the one call and, for a write, the one action that it always costs. */
export interface Cost {
  readonly money?: number
  readonly modelSpend?: number
}

/** Only `true` passes. Text gives the reason for refusing. */
export type Check = boolean | string

/** Parts of an observation, by key. One that gives `undefined` is left out. */
export type Sections = Readonly<Record<string, (world: WorldView, actor: Actor) => unknown>>

/** By argument: the path in an observation that lists its values, such as `backlog.id`, or `true` for any value. */
type Way = Readonly<Record<string, string | true>>

interface ActionSettings<Schema extends z.ZodObject, Result> {
  /** For people and models alike. */
  readonly description: string
  /** The arguments. Others are refused, unless the schema is loose. */
  readonly input?: Schema
  readonly output?: z.ZodType
  /** What a model chooses among. With a list, an argument that only some of the ways name belongs to those alone. */
  readonly options?: Way | readonly Way[]
  /** A name by which roles and policies can mean several actions. */
  readonly service?: string
  /** `write` by default. A `free` action is a read that changes nothing, meets no policy and is never logged. */
  readonly access?: 'read' | 'write' | 'free'
  /** It is offered only in these kinds of space. */
  readonly spaces?: readonly WorldView['space'][]
  /** Runs at load, with the names of the world's systems. It throws if the action could never work there. */
  check?(world: WorldView, systems: readonly string[]): void
  readonly cost?: Cost | { of(world: WorldView, call: Call<z.output<Schema>>): Cost }['of']
  /** It hands in what a model has been paid for already, so an overdrawn budget for models does not refuse it. */
  readonly prepaid?: boolean
  /** Whether this actor can do it here and now. */
  can?(world: WorldView, call: Call<z.output<Schema>>): Check
  /** Returns JSON data for the caller. If it throws, nothing changes and the action is refused. */
  handler(world: Transaction, call: Call<z.output<Schema>>): Result
  /** Makes the action take time. It runs at the end of each tick, until it returns a result or throws. */
  progress?(world: Transaction, task: Task<z.output<Schema>, NoInfer<Result>>): 'again' | { readonly result: unknown }
  /** Tidies up after an action that takes time, however it ends. */
  stop?(world: Transaction, task: Task<z.output<Schema>, NoInfer<Result>>): void
  /** The kind of row that the result is, or lists; or the kinds by key of the result. Roles see only their share. */
  readonly reveals?: string | Readonly<Record<string, string>>
  /** What every actor needs to know in a world that has this action. */
  readonly observation?: Sections
  /** Gives each new actor what the action needs. */
  equip?(world: Transaction, actor: Actor): void
  readonly components?: readonly (Component | Resource)[]
}

export interface Action<Name extends string = string, Schema extends z.ZodObject = z.ZodObject, Result = unknown>
  extends ActionSettings<Schema, Result> {
  readonly name: Name
  readonly input: Schema
  readonly access: 'read' | 'write' | 'free'
}

const KEYS =
  'description input output options service access spaces check cost prepaid can handler progress stop reveals observation equip components'
/** What every model vendor accepts as a tool's name. */
const NAME = /^[A-Za-z][\w-]{0,63}$/

/** Something that an actor can do. Every kind of caller reaches it through the law's one pipeline. */
export function action<
  const Name extends string,
  Schema extends z.ZodObject = z.ZodObject<Record<never, never>>,
  Result = unknown,
>(name: Name, settings: ActionSettings<Schema, Result>): Action<Name, Schema, Result> {
  if (typeof name !== 'string' || !NAME.test(name))
    throw new InputError(
      `action name ${JSON.stringify(name)} must be a letter, then up to 63 letters, digits, "_" or "-"`,
    )
  checkKeys(`action ${name}`, settings, KEYS)
  const { input = z.object({}), access = 'write' } = settings
  if (typeof settings.handler !== 'function') throw new InputError(`action ${name} needs a handler`)
  if (!input.shape) throw new InputError(`the input of action ${name} must be a z.object`)
  if (!['read', 'write', 'free'].includes(access))
    throw new InputError(`the access of action ${name} is ${access}; expected read, write or free`)
  if (access === 'free' && (settings.cost || settings.progress))
    throw new InputError(`action ${name} is free, so it can neither cost anything nor take time`)
  for (const part of ['can', 'handler', 'progress', 'stop'] as const)
    checkSynchronous(`the ${part} of action ${name}`, settings[part])
  for (const key of [settings.options ?? []].flat().flatMap(way => Object.keys(way)))
    if (!Object.hasOwn(input.shape, key))
      throw unknownName(`argument in the options of action ${name}:`, key, Object.keys(input.shape))
  // An argument that is silently dropped would let a caller believe that it had taken effect.
  const strict = input.def.catchall ? input : input.strict()
  return { ...settings, name, access, input: strict as Schema }
}
