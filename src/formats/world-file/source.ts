import type * as z from 'zod'
import { InputError, messageOf } from '../../sim/errors.ts'
import { printable, quote } from '../problems.ts'
import type { Spot } from './document.ts'
import { examine, type Path } from './issues.ts'

/** YAML 1.1 read these as true and false, so whoever writes one may mean either. */
const OLD_BOOLEANS = /^(yes|no|on|off)$/i

export function keyText(path: Path): string {
  const steps = path.map(step =>
    typeof step === 'number' ? `[${step}]` : /^[\w$-]{1,80}$/.test(step) ? `.${step}` : `[${quote(step)}]`,
  )
  return steps.join('').replace(/^\./, '')
}

/** The path within `spot` to the first key or text that passes a test. */
function search(spot: Spot, test: (text: string) => boolean): Path | undefined {
  if (typeof spot.value === 'string' && test(spot.value)) return []
  for (const [key, child] of spot.children ?? []) {
    const inList = Array.isArray(spot.value)
    const rest = !inList && test(key) ? [] : search(child, test)
    if (rest) return [inList ? Number(key) : key, ...rest]
  }
  return undefined
}

/**
 * A rule of the file failed during a run. It names the key alone: a refusal's reason reaches agents and enters the
 * state, which must not depend on where the file lies or how it is laid out.
 */
export class RuleFailure extends InputError {
  readonly path: Path
  readonly problem: string

  constructor(path: Path, cause: unknown) {
    super(`${keyText(path)}: ${messageOf(cause)}`)
    this.path = path
    this.problem = messageOf(cause)
  }
}

/** A file as it was written, which can say where any part of the world came from. */
export class Source {
  readonly name: string
  readonly #root: Spot
  readonly #hasLines: boolean
  readonly #origin: (path: Path) => Path

  constructor(name: string, root: Spot, hasLines: boolean, origin = (path: Path): Path => path) {
    this.name = name
    this.#root = root
    this.#hasLines = hasLines
    this.#origin = origin
  }

  /** For a file in another format. `origin` turns a path in the world into one in that file. */
  translated(origin: (path: Path) => Path): Source {
    return new Source(this.name, this.#root, this.#hasLines, origin)
  }

  /** As written, before parameters are put in. */
  valueAt(path: Path): unknown {
    return this.#spotAt(path)?.value
  }

  /** Whether a text's lines are the file's, from the one below its key. */
  isBlock(path: Path): boolean {
    return this.#spotAt(path)?.style === 'BLOCK_LITERAL'
  }

  /** `file: line 3: key: problem`. A key that is missing has the line of the nearest one around it. */
  describe(path: Path, problem: string, linesDown = 0): string {
    const written = this.#origin(path)
    const line = (this.#trail(written).at(-1) as Spot).line + linesDown
    return [printable(this.name), this.#hasLines && `line ${line}`, keyText(written), printable(problem)]
      .filter(Boolean)
      .join(': ')
  }

  /** Another file, which the key at `path` names by its path from this one. */
  linked(path: Path, file: string): { path: string; place: string } {
    const folder = /^([\\/]|[A-Za-z]:)/.test(file) ? '' : this.name.replace(/[^\\/]*$/, '')
    return { path: folder + file.replaceAll('\\', '/'), place: this.describe(path, '') }
  }

  refuse(path: Path, problem: string, linesDown = 0): never {
    throw new InputError(this.describe(path, problem, linesDown))
  }

  /** Puts the place in front of any complaint. One about an unknown name goes to where that name is, under `path`. */
  at<Result>(path: Path, work: () => Result): Result {
    try {
      return work()
    } catch (error) {
      return this.blame(path, error)
    }
  }

  blame(path: Path, error: unknown): never {
    if (!(error instanceof InputError)) throw error
    if (error instanceof RuleFailure) this.refuse(error.path, error.problem)
    const problem = messageOf(error)
    if (problem.startsWith(`${printable(this.name)}: `)) throw error
    const [, name] = /\bunknown [^"]*"([^"]*)"/.exec(problem) ?? []
    const spot = this.#spotAt(path)
    const inner = spot && name && (search(spot, text => text === name) ?? search(spot, text => text.includes(name)))
    return this.refuse([...path, ...(inner || [])], problem)
  }

  validate<Schema extends z.ZodType>(schema: Schema, value: unknown, path: Path = []): z.output<Schema> {
    const result = examine(schema, value)
    if ('data' in result) return result.data
    const [first] = result.faults
    return this.refuse([...path, ...first.path], first.problem)
  }

  /** For a value that may be text or a boolean. */
  checkUnambiguous(path: Path): void {
    const { value, style } = this.#spotAt(path) ?? {}
    if (style === 'PLAIN' && OLD_BOOLEANS.test(String(value)))
      this.refuse(path, `${value} could be read in two ways; write true or false, or "${value}" in quotes for text`)
  }

  #spotAt(path: Path): Spot | undefined {
    const written = this.#origin(path)
    return this.#trail(written)[written.length]
  }

  /** From the root, as far along the path as the file goes. */
  #trail(path: Path): Spot[] {
    const trail = [this.#root]
    for (const step of path) {
      const child = trail[trail.length - 1].children?.get(String(step))
      if (!child) break
      trail.push(child)
    }
    return trail
  }
}
