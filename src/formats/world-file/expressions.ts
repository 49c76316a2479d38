// A file's CEL expressions and texts. They read the same names as its policies do.

import type * as z from 'zod'
import { valueText } from '../../../systems/common/data.ts'
import { compileValue, type ValueScope } from '../../policy/cel.ts'
import { messageOf } from '../../sim/errors.ts'
import type { Actor, WorldView } from '../../sim/index.ts'
import type { Facts, StateReaders, Subject } from '../../sim/law/conditions.ts'
import { quote } from '../problems.ts'
import type { Path } from './issues.ts'
import { MAX_EXPRESSION_LENGTH, MAX_EXPRESSIONS } from './limits.ts'
import { parameterIn } from './references.ts'
import type { Expression } from './schema.ts'
import { RuleFailure, type Source } from './source.ts'

export type Params = Readonly<Record<string, unknown>>

/** Who and what an expression is worked out for. */
export interface Occasion extends Partial<Subject> {
  readonly world: WorldView
  readonly params: Params
}

export type Formula<Value> = (occasion: Occasion) => Value

/** What will be at hand, beside the state, the parameters and the clock. */
export interface Setting {
  readonly subject: ValueScope['subject']
  readonly input?: z.ZodObject
}

interface Results {
  'true or false': boolean
  'a number': number
  text: string
  anything: unknown
}
type Kind = keyof Results

export const NOBODY: Setting = { subject: 'nobody' }

const KIND_OF: Readonly<Record<string, Kind>> = { boolean: 'true or false', number: 'a number', string: 'text' }
const REFERENCE = /\$(\$|[A-Za-z]\w*(?:\.\w+)+)/
const WHOLE_REFERENCE = new RegExp(`^${REFERENCE.source}$`)

export function kindOf(value: unknown): Kind {
  return KIND_OF[typeof value] ?? 'anything'
}

export class Expressions {
  readonly #source: Source
  readonly #params: readonly string[]
  readonly #readers: StateReaders
  readonly #choices: ValueScope['choices']
  /** Each can read those before it, so none can read itself. */
  readonly #metrics = new Map<string, Formula<number>>()
  /** The metrics that the outermost expression has read. Without it, a chain of metrics takes exponential time. */
  #measured: Map<string, number> | undefined
  #compiled = 0

  constructor(source: Source, params: readonly string[], readers: StateReaders, choices: ValueScope['choices']) {
    this.#source = source
    this.#params = params
    this.#readers = readers
    this.#choices = choices
  }

  addMetric(name: string, formula: Formula<number>): void {
    this.#metrics.set(name, formula)
  }

  value<Of extends Kind>(given: Expression, gives: Of, setting: Setting, path: Path): Formula<Results[Of]> {
    // A parameter's text stays text.
    const parameter = parameterIn(this.#source.valueAt(path))
    const expression = parameter === undefined ? given : `params.${parameter}`
    if (typeof expression === 'string') return this.#compile(expression, gives, setting, path)
    if (gives !== 'anything' && kindOf(expression) !== gives)
      this.#source.refuse(path, `found ${expression}; expected ${gives}`)
    return () => expression as Results[Of]
  }

  /** Text with its references filled in. */
  text(given: string, setting: Setting, path: Path): Formula<string> {
    if (parameterIn(this.#source.valueAt(path)) !== undefined) return () => given
    const parts = given
      .split(REFERENCE)
      .map(
        (part, index): Formula<unknown> =>
          index % 2 === 0 || part === '$' ? () => part : this.#compile(part, 'anything', setting, path),
      )
    return occasion => parts.map(part => valueText(part(occasion))).join('')
  }

  /** JSON data whose texts may hold references. A text that is one reference keeps the type of its value. */
  data(given: unknown, setting: Setting, path: Path): Formula<unknown> {
    if (typeof given === 'string') {
      const isReference = given !== '$$' && WHOLE_REFERENCE.test(given) && this.#source.valueAt(path) === given
      return isReference ? this.#compile(given.slice(1), 'anything', setting, path) : this.text(given, setting, path)
    }
    if (typeof given !== 'object' || given === null) return () => given
    const inList = Array.isArray(given)
    const parts = Object.entries(given).map(
      ([key, item]) => [key, this.data(item, setting, [...path, inList ? Number(key) : key])] as const,
    )
    return occasion => {
      const entries = parts.map(([key, part]) => [key, part(occasion)])
      return inList ? entries.map(([, item]) => item) : Object.fromEntries(entries)
    }
  }

  #compile<Of extends Kind>(text: string, gives: Of, { subject, input }: Setting, path: Path): Formula<Results[Of]> {
    const source: Source = this.#source
    if (text.length > MAX_EXPRESSION_LENGTH) source.refuse(path, `expected at most ${MAX_EXPRESSION_LENGTH} characters`)
    if (++this.#compiled > MAX_EXPRESSIONS)
      source.refuse(path, `a file may have at most ${MAX_EXPRESSIONS} expressions`)
    const state = [...Object.keys(this.#readers), ...this.#metrics.keys()]
    let evaluate: ReturnType<typeof compileValue>
    try {
      evaluate = compileValue(text, {
        subject,
        gives,
        state,
        params: this.#params,
        stats: [],
        choices: this.#choices,
        inputs: input && [input],
      })
    } catch (error) {
      const wordsOnly = gives === 'text' && /^[\p{L}\p{N} _-]*$/u.test(text)
      const problem = wordsOnly
        ? `this is an expression, so text needs quotes of its own: "'${text}'"`
        : messageOf(error)
      source.refuse(path, problem + (/^\$[a-z]/.test(text) ? '; a name in an expression has no "$"' : ''))
    }
    return occasion => {
      const outer = this.#measured
      const measured = outer ?? new Map()
      this.#measured = measured
      try {
        const value = evaluate(occasion as Subject, this.#facts(occasion, measured))
        if (gives === 'anything' || kindOf(value) === gives) return value as Results[Of]
        throw new Error(`it gave ${quote(value)}; expected ${gives}`)
      } catch (error) {
        throw error instanceof RuleFailure ? error : new RuleFailure(path, error)
      } finally {
        this.#measured = outer
      }
    }
  }

  #facts(occasion: Occasion, measured: Map<string, number>): Facts {
    const { world, params } = occasion
    return {
      params,
      clock: field => (field === 'tick' ? world.tick : world.time[field as 'hour']),
      state: (name, subject): unknown => {
        const metric = this.#metrics.get(name)
        if (!metric) return this.#readers[name](world, subject)
        if (!measured.has(name)) measured.set(name, metric(occasion))
        return measured.get(name)
      },
      spent: (actor: Actor) => world.law.spent(actor),
      stats: (actor: Actor) => world.law.status(actor).stats,
    }
  }
}
