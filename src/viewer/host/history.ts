import type { MetricsRow } from '../../runs/format.ts'
import type { RunStore } from '../../runs/store.ts'
import type { History } from '../protocol.ts'

export const MAX_POINTS = 1000

/** A track's metrics, evenly thinned as they grow, so that no row is read twice. */
export class MetricHistory {
  #kept: MetricsRow[] = []
  #last: MetricsRow | undefined
  /** One row is kept in this many ticks. */
  #stride = 1

  add(row: MetricsRow): void {
    if (row.tick <= (this.#last?.tick ?? -1)) return
    this.#last = row
    if (this.#opensStride(row, this.#kept.at(-1))) this.#kept.push(row)
    while (this.#kept.length >= MAX_POINTS) {
      this.#stride *= 2
      this.#kept = this.#kept.filter((kept, index, all) => this.#opensStride(kept, all[index - 1]))
    }
  }

  async catchUp(store: RunStore): Promise<void> {
    for await (const page of store.read('metrics', { from: (this.#last?.tick ?? -1) + 1 }))
      for (const row of page) this.add(row)
  }

  /** `head` is the last point if it is the latest. It is not kept, since the store may yet give earlier rows. */
  endingWith(head?: MetricsRow): History {
    const last = head && head.tick > (this.#last?.tick ?? -1) ? head : this.#last
    const rows = last === this.#kept.at(-1) ? this.#kept : [...this.#kept, last as MetricsRow]
    const names = new Set(rows.flatMap(({ values }) => Object.keys(values)))
    const series = (name: string): (number | null)[] =>
      rows.map(({ values }) => (Number.isFinite(values[name]) ? values[name] : null))
    return {
      ticks: rows.map(({ tick }) => tick),
      metrics: Object.fromEntries(Array.from(names, name => [name, series(name)])),
    }
  }

  #opensStride(row: MetricsRow, before: MetricsRow | undefined): boolean {
    return !before || Math.floor(row.tick / this.#stride) > Math.floor(before.tick / this.#stride)
  }
}
