// What every part of a translation works with: the file, where things came from, and what was left out.

import type * as z from 'zod'
import { StepError } from '../../../systems/services/kit/steps.ts'
import { quote } from '../problems.ts'
import { examine, type Path } from '../world-file/issues.ts'
import { nameFrom, Origins } from '../world-file/origins.ts'
import type { Source } from '../world-file/source.ts'
import { Flat, type Settings, type World, Wrapped } from './schema.ts'

type Data = Readonly<Record<string, unknown>>

/** A slip here would loosen a rule, so no key is passed over. */
const STRICT = ['trigger', 'hold_config', 'escalate_config', 'permissions', 'budget']

/** A key whose contents are all commented out has no value. */
function withoutBlanks(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutBlanks)
  if (typeof value !== 'object' || value === null) return value
  const entries = Object.entries(value).filter(([, item]) => item !== null)
  return Object.fromEntries(entries.map(([key, item]) => [key, withoutBlanks(item)]))
}

export class Reading {
  readonly origins = new Origins()
  /** What the translation left out or assumed. */
  readonly remarks: string[] = []
  readonly world: World
  readonly #compiler: Settings
  readonly #root: Path

  constructor(
    data: Data,
    readonly source: Source,
  ) {
    const isWrapped = 'world' in data
    this.#root = isWrapped ? ['world'] : []
    const flat = isWrapped ? undefined : this.#lenient(Flat, data)
    const { world, compiler = {} } = flat ? { world: flat, compiler: flat.compiler } : this.#lenient(Wrapped, data)
    this.#compiler = compiler
    this.world = { ...world, ...compiler }
    for (const key of Object.keys(compiler))
      if (key in world) this.remark([key], 'this is used, and not the same key of the world')
  }

  /** `path` is in our file, and `from` in the world of Volnix's. */
  came(path: Path, from: Path): void {
    this.origins.note(path, this.#whole(from))
  }

  remark(path: Path, message: string): void {
    this.remarks.push(this.source.describe(this.#whole(path), message))
  }

  refuse(path: Path, problem: string): never {
    return this.source.refuse(this.#whole(path), problem)
  }

  /** For a role or an actor. */
  name(text: string, path: Path): string {
    return nameFrom(text, '') || this.refuse(path, `found ${quote(text)}; expected a name with some Latin letters`)
  }

  validate<Schema extends z.ZodType>(schema: Schema, value: unknown, path: Path): z.output<Schema> {
    return this.source.validate(schema, value, this.#whole(path))
  }

  at<Result>(path: Path, work: () => Result): Result {
    try {
      return work()
    } catch (error) {
      if (error instanceof StepError) this.refuse([...path, ...error.path], error.fault)
      return this.source.blame(this.#whole(path), error)
    }
  }

  #whole(path: Path): Path {
    return Object.hasOwn(this.#compiler, path[0]) ? ['compiler', ...path] : [...this.#root, ...path]
  }

  /** Volnix passes over a key that it does not know. Here one is reported, or refused if it looks like a slip. */
  #lenient<Schema extends z.ZodType>(schema: Schema, given: Data): z.output<Schema> {
    const data = withoutBlanks(given) as Data
    const result = examine(schema, data)
    for (const { path, problem, stray } of 'faults' in result ? result.faults : []) {
      if (!stray || problem.includes('(did you mean') || STRICT.includes(String(path.at(-2))))
        this.source.refuse(path, problem)
      this.remarks.push(this.source.describe(path, 'Tickworld has no such setting, so it is left out'))
      delete path.slice(0, -1).reduce((part, key) => Object(part[key]), Object(data))[path[path.length - 1]]
    }
    return this.source.validate(schema, data)
  }
}
