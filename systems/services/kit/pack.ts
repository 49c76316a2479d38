// A service, declared: its records, its operations, and how it fits into a world.

import { checkKeys, checkSynchronous, InputError, unknownName, type WorldView } from 'tickworld'
import * as z from 'zod'
import type { Api } from './api.ts'
import type { Dialect, Route } from './http.ts'
import type { Person } from './people.ts'
import type { Field, Records } from './records.ts'
import type { Listener } from './signals.ts'

/** By argument: the fields that it filters or sorts by, which may depend on its value. */
export type Sifts<Input> = {
  readonly [Name in keyof Input]?:
    | readonly Field[]
    | { of(value: Exclude<Input[Name], undefined>): readonly Field[] }['of']
}

export interface OperationSettings<Schema extends z.ZodObject, Result> {
  readonly description: string
  readonly input?: Schema
  /** By default `read` if its first route is a GET, and otherwise `write`. */
  readonly access?: 'read' | 'write'
  readonly http?: Route['at'] | Route<NoInfer<Result>>
  /** Only the world can do it, in a seed or an event. No actor is offered it. */
  readonly backstage?: boolean
  /** A role that does not see an argument's fields may give it only its default. */
  readonly sifts?: NoInfer<Sifts<z.output<Schema>>>
  /** What it takes from the caller's `money` budget. It must not throw for a record that does not exist. */
  dollars?(world: WorldView, input: z.output<Schema>): number
  /** The dollars that have already gone the same way, such as a charge's earlier refunds. It must not throw either. */
  earlierDollars?(world: WorldView, input: z.output<Schema>): number
  /** Returns the body that the vendor would. */
  handler(api: Api, input: z.output<Schema>): Result
}

export interface Operation extends Omit<OperationSettings<z.ZodObject, unknown>, 'http'> {
  readonly input: z.ZodObject
  readonly access: 'read' | 'write'
  readonly http?: Route & { readonly at: readonly string[] }
}

export function operation<Schema extends z.ZodObject = z.ZodObject<Record<never, never>>, Result = unknown>(
  settings: OperationSettings<Schema, Result>,
): Operation {
  checkKeys('an operation', settings, 'description input access http backstage sifts dollars earlierDollars handler')
  checkSynchronous("an operation's handler", settings.handler)
  const { input = z.object({}), http: given } = settings
  const stray = Object.keys(settings.sifts ?? {}).find(name => !Object.hasOwn(input.shape, name))
  if (stray !== undefined) throw unknownName('argument in sifts:', stray, Object.keys(input.shape))
  const route = (typeof given === 'string' || Array.isArray(given) ? { at: given } : given) as Route | undefined
  const http = route && { ...route, at: [route.at].flat() }
  const access = settings.access ?? (http?.at[0].startsWith('GET ') ? 'read' : 'write')
  return { ...settings, input: input.def.catchall ? input : input.strict(), access, http }
}

export interface Pack {
  /** The name by which roles and policies mean all its operations, each of which is the action `NAME_OPERATION`. */
  readonly name: string
  readonly description: string
  /** Written after the vendor's own docs, made from a profile, or from one that a model drafted and nobody has reviewed. */
  readonly fidelity?: 'verified' | 'profiled' | 'drafted'
  readonly records: readonly Records[]
  readonly operations: Readonly<Record<string, Operation>>
  readonly http?: Dialect
  /** Its writes take an `idempotency_key`, and one that is sent again gets the first result. */
  readonly idempotent?: boolean
  readonly on?: readonly Listener[]
  /** Makes what the service has from the start, before anybody is enrolled. */
  setup?(api: Api): void
  /** Gives a new person their record in this service, if their kind has one. */
  enrol?(api: Api, person: Person): void
  /** Draws a plausible history, once the world's people exist. */
  populate?(api: Api): void
  /** Entities that its history needs room for, beyond a few for each person. */
  capacity?(people: number): number
  /** Runs in each tick. It must cost little when nothing is due. */
  upkeep?(api: Api): void
  /** Bytes that it needs for columns and links, as a system's `memory`. Records need none. */
  memory?(capacity: number): number
}

export function pack(settings: Pack): Pack {
  const keys =
    'name description fidelity records operations http idempotent on setup enrol populate capacity upkeep memory'
  checkKeys('a pack', settings, keys)
  if (!/^[a-z][a-z\d_]{0,23}$/.test(settings.name))
    throw new InputError(`service name ${JSON.stringify(settings.name)} must be up to 24 small letters, digits and "_"`)
  return settings
}
