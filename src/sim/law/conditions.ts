// Conditions are TypeScript functions, or text in a language that the world brings: the core has none of its own.

import type * as z from 'zod'
import { InputError, messageOf } from '../errors.ts'
import type { WorldView } from '../world.ts'
import type { Actor, Roster } from './actors.ts'
import type { Budgets } from './budgets.ts'
import type { LawHost, Realm } from './realm.ts'

/** What a condition is asked about: a call, for a policy, or a row, for visibility. */
export interface Subject {
  readonly actor: Actor
  readonly action?: string
  readonly input?: Readonly<Record<string, unknown>>
  readonly row?: unknown
}

/** The names that a condition may use, so that it can be checked at load. */
export interface Scope {
  /** The inputs of the actions that it covers. Absent for a condition on rows. */
  readonly inputs?: readonly z.ZodObject[]
  readonly params: readonly string[]
  readonly state: readonly string[]
  readonly stats: readonly string[]
  /** By a field of an actor, such as `role`, the only texts that it can hold. */
  readonly choices?: Readonly<Record<string, readonly string[]>>
}

/** Reads what a condition needs beyond its subject, only when it does. */
export interface Facts {
  readonly params: Readonly<Record<string, unknown>>
  clock(field: string): number
  state(name: string, subject: Subject): unknown
  spent(actor: Actor): Readonly<Record<string, number>>
  stats(actor: Actor): Readonly<Record<string, number>>
}

export interface ConditionLanguage {
  /** Throws if the text is wrong for the scope. The result throws if it cannot decide. */
  compile(text: string, scope: Scope): (subject: Subject, facts: Facts) => unknown
}

export type StateReaders = Readonly<Record<string, { read(world: WorldView, subject: Subject): unknown }['read']>>

type Condition = string | ((world: WorldView, subject: never) => boolean)
export type Test = (subject: Subject) => boolean

/** In JavaScript `undefined > 100` is false, which would let a call with no amount slip past a rule on amounts. */
const STRICT_INPUT: ProxyHandler<Readonly<Record<string, unknown>>> = {
  get(input, key): unknown {
    if (typeof key === 'string' && key !== 'toJSON' && !(key in input)) throw new Error(`the input has no ${key}`)
    return input[key as string]
  },
}

export class Conditions {
  readonly #world: WorldView
  readonly #language: ConditionLanguage | undefined
  readonly #scope: Scope
  readonly #facts: Facts

  constructor(
    realm: Realm,
    metrics: LawHost['metrics'],
    parts: { readonly roster: Roster; readonly budgets: Budgets },
    settings: {
      readonly conditions?: ConditionLanguage
      readonly state?: StateReaders
      readonly stats?: object
      readonly roles?: object
    },
  ) {
    const { world, params } = realm
    const { state = {}, stats = {} } = settings
    this.#world = world
    this.#language = settings.conditions
    this.#scope = {
      params: Object.keys(params),
      state: Object.keys({ ...metrics, ...state }),
      stats: Object.keys(stats),
      choices: settings.roles && { role: Object.keys(settings.roles) },
    }
    this.#facts = {
      params,
      clock: field => (field === 'tick' ? world.tick : realm.time[field as 'hour']),
      state: (name, subject) =>
        Object.hasOwn(state, name) ? state[name](world, subject) : metrics[name](world, params),
      spent: actor => parts.budgets.spent(actor),
      stats: actor => parts.roster.stats(actor),
    }
  }

  /** The test throws unless the condition gives true or false. Run it while `watching`. */
  compile(owner: string, condition: Condition, inputs?: readonly z.ZodObject[]): Test {
    const evaluate =
      typeof condition === 'string' ? this.#fromText(owner, condition, inputs) : this.#fromCode(condition)
    return subject => {
      const answer = evaluate(subject, this.#facts)
      if (typeof answer === 'boolean') return answer
      throw new Error(`its condition gave ${answer === null ? null : typeof answer}; expected true or false`)
    }
  }

  #fromCode(condition: Exclude<Condition, string>): (subject: Subject) => unknown {
    return subject => {
      const { input } = subject
      return condition(this.#world, (input ? { ...subject, input: new Proxy(input, STRICT_INPUT) } : subject) as never)
    }
  }

  #fromText(owner: string, text: string, inputs?: readonly z.ZodObject[]): ReturnType<ConditionLanguage['compile']> {
    if (!this.#language)
      throw new InputError(
        `the condition of ${owner} is text, so the law needs \`conditions: cel\`, from tickworld/policy`,
      )
    try {
      return this.#language.compile(text, { ...this.#scope, inputs })
    } catch (error) {
      throw new InputError(`the condition of ${owner}: ${messageOf(error)}`, { cause: error })
    }
  }
}
