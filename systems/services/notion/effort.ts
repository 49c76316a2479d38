// The bound on one query's work, which is otherwise the product of its conditions, its rows and their lengths.

import { invalid } from './arguments.ts'

const MOST_STEPS = 10_000_000
/** Reading one property of a row. Comparing it is one step, or one for each item of a list. */
export const STEPS_TO_READ = 10

/** At worst, a search costs the product of the two lengths. */
export function stepsToSearch(text: string, part: string): number {
  return (text.length * (8 + part.length)) / 50
}

export class Effort {
  #steps = 0

  spend(steps: number): void {
    this.#steps += steps
    if (this.#steps <= MOST_STEPS) return
    throw invalid(
      `This query takes over ${MOST_STEPS} steps. Use fewer conditions or sorts, or a shorter "contains", or put the narrowest condition first in an "and".`,
    )
  }
}
