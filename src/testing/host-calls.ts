// Notices a world's use of what differs between engines or between runs.

import { blame } from '../runner/blame.ts'
import type { Problem } from './problem.ts'

type Callable = (...values: unknown[]) => unknown

interface Suspect {
  readonly owner: object
  readonly key: string
  readonly code: string
  readonly complaint: string
}

const IN_WORLD_MATH = 'acos asin atan2 cos exp hypot log pow sin tan tanh'.split(' ')
const OTHER_MATH = 'acosh asinh atan atanh cbrt cosh expm1 log10 log1p log2 sinh'.split(' ')

function mathSuspect(key: string, advice: string): Suspect {
  return { owner: Math, key, code: 'non-portable-math', complaint: `Math.${key} differs between engines; ${advice}` }
}

function clockSuspect(owner: object, key: string, name: string): Suspect {
  return { owner, key, code: 'clock', complaint: `${name} reads the host's clock; use world.tick or world.time` }
}

function suspects(): Suspect[] {
  return [
    ...IN_WORLD_MATH.map(key => mathSuspect(key, `use world.math.${key}`)),
    ...OTHER_MATH.map(key => mathSuspect(key, 'build it from world.math')),
    { owner: Math, key: 'random', code: 'math-random', complaint: 'Math.random has no seed; use world.random' },
    clockSuspect(Date, 'now', 'Date.now'),
    clockSuspect(globalThis, 'Date', 'Date'),
    clockSuspect(performance, 'now', 'performance.now'),
  ]
}

export class HostCalls {
  readonly warnings: Problem[] = []
  readonly #spies = suspects().map(suspect => {
    const real = Reflect.get(suspect.owner, suspect.key) as Callable
    return { ...suspect, real, spy: this.#spyOn(real, suspect) }
  })

  /** Watches only while `work` runs synchronously, so the rest of the program never meets a spy. */
  during<Result>(work: () => Result): Result {
    for (const { owner, key, spy } of this.#spies) Reflect.set(owner, key, spy)
    try {
      return work()
    } finally {
      for (const { owner, key, real } of this.#spies) Reflect.set(owner, key, real)
    }
  }

  /** No spy can see an operator, so this reads the function's text, less its comments and strings. */
  readSource(owner: string, source: unknown): void {
    const code = String(source).replace(/\/\/.*|\/\*[\s\S]*?\*\/|(['"`])(?:\\.|(?!\1)[^\\])*\1/g, '')
    if (typeof source !== 'function' || !code.includes('**')) return
    const message = `** differs between engines; multiply, or use world.math.pow (in ${owner})`
    this.warnings.push({ code: 'non-portable-math', message })
  }

  #spyOn(real: Callable, { code, complaint }: Suspect): Callable {
    let seen = false
    const notice = (): void => {
      if (seen) return
      seen = true
      const place = blame(new Error())
      this.warnings.push({ code, message: complaint + (place ? ` (at ${place})` : '') })
    }
    return new Proxy(real, {
      apply(target: Callable, self: unknown, values: unknown[]): unknown {
        notice()
        return Reflect.apply(target, self, values)
      },
      construct(target: Callable, values: unknown[]): object {
        // A date built from arguments reads no clock.
        if (values.length === 0) notice()
        return Reflect.construct(target, values)
      },
    })
  }
}
