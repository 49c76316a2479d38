import * as z from 'zod/mini'
import type { WorldDefinition } from './definition.ts'
import { InputError } from './errors.ts'
import { frozen } from './plain.ts'
import { type AnySchema, faultsOf, type ObjectSchema, unknownName } from './validation.ts'

type Values = Readonly<Record<string, unknown>>

const NONE: ObjectSchema = z.object({})

/** Values that a world's schema refuses. */
export class ParamsError extends InputError {
  /** Each path begins with the name of a parameter, unless the fault spans several. */
  readonly issues: readonly z.core.$ZodIssue[]

  constructor(world: string, error: z.core.$ZodError) {
    super(`bad parameter for ${world}: ${faultsOf(error)}`)
    this.issues = error.issues
  }
}

/** A simulation's parameters: those that it began with, overlaid by what inputs have changed since. */
export class Params {
  /** Complete, with defaults filled in. */
  readonly initial: Values
  /** What the world reads. A live parameter is a getter, so a system that keeps this object sees it change. */
  readonly current: Values
  /** Attached once the state exists. Until then, and so while systems are built, the initial values show. */
  changed: ReadonlyMap<string, unknown> = new Map()
  readonly #definition: WorldDefinition
  /** The key of the definition whose function is running, if what that reads stays fixed for the run. */
  #fixing: string | undefined

  /** `parsed` values come from a snapshot. They have been through the schema once, which may have transformed them. */
  constructor(definition: WorldDefinition, given: Values, parsed = false) {
    this.#definition = definition
    const known = Object.keys((definition.params ?? NONE).shape)
    for (const name in given)
      if (!known.includes(name)) throw unknownName(`parameter of ${definition.name}`, name, known)
    // A parameter that the world has gained since the snapshot takes its default.
    const gained = known.filter(name => !Object.hasOwn(given, name)).map(name => [name, undefined])
    this.initial = parsed
      ? this.#amend(given, Object.fromEntries(gained))
      : this.#parse(definition.params ?? NONE, given)
    const current = { ...this.initial }
    for (const name of definition.live ?? []) {
      Object.defineProperty(current, name, { enumerable: true, get: () => this.#live(name) })
    }
    this.current = Object.freeze(current)
  }

  /** Runs the function under a key of the definition. It runs only once, so it may not read a live parameter. */
  fixed<Result>(key: string, build: () => Result): Result {
    this.#fixing = key
    const result = build()
    this.#fixing = undefined
    return result
  }

  #live(name: string): unknown {
    if (this.#fixing) {
      throw new InputError(
        `\`${this.#fixing}\` reads the live parameter ${name} once, and would miss its changes; ` +
          `keep \`params\` whole, and read params.${name} each time that it is needed`,
      )
    }
    return this.changed.has(name) ? this.changed.get(name) : this.initial[name]
  }

  /** The value to store for a change to a live parameter. */
  accept(name: string, value: unknown): unknown {
    const { live = [] } = this.#definition
    if (!live.includes(name)) throw unknownName('live parameter', name, live)
    const accepted = this.#amend(this.current, { [name]: value })[name]
    if (accepted === undefined) throw new InputError(`the live parameter ${name} needs a value`)
    return accepted
  }

  /** Parses only the changes, since a second pass would transform the rest twice, then applies the rules that span fields. */
  #amend(parsed: Values, changes: Values): Values {
    const { shape, def } = this.#definition.params ?? NONE
    const changed = this.#parse(
      z.object(Object.fromEntries(Object.keys(changes).map(name => [name, shape[name]]))),
      changes,
    )
    return this.#parse(z.any().check(...((def.checks ?? []) as z.core.$ZodCheck<unknown>[])), { ...parsed, ...changed })
  }

  #parse(schema: AnySchema, given: Values): Values {
    const result = schema.safeParse(given)
    if (!result.success) throw new ParamsError(this.#definition.name, result.error)
    return frozen(result.data as Values, 'params')
  }
}
