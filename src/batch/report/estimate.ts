import { plural } from '../../formats/words.ts'
import { numberText } from '../../reports/numbers.ts'
import { Moments } from '../../runner/statistics.ts'

/** Further replicates share these, which keeps the interval sound and the memory bounded. */
const GROUPS = 100

/**
 * The mean of some trials. Those that share a seed are not independent, so the interval is that of the seeds' means:
 * pooling over a parameter that has no effect must not narrow it.
 */
export class Estimate {
  readonly #all = new Moments()
  readonly #bySeed: Moments[] = []

  add(value: number, replicate: number): void {
    this.#all.add(value)
    this.#bySeed[replicate % GROUPS] ??= new Moments()
    this.#bySeed[replicate % GROUPS].add(value)
  }

  get mean(): number {
    return this.#all.mean
  }

  /** Half the width of the 95% confidence interval. NaN with only one seed. */
  get margin(): number {
    const means = new Moments()
    for (const seed of this.#bySeed) if (seed) means.add(seed.mean)
    return means.margin
  }

  get text(): string {
    const { mean, margin } = this
    const { count } = this.#all
    return `${numberText(mean)}${Number.isNaN(margin) ? '' : ` ± ${numberText(margin)}`} (${plural(count, 'trial')})`
  }
}
