// What several sections need of a run, read once. No world code runs.

import type { Scorecard } from '../../systems/services/scorecard/card.ts'
import { ledger } from '../runs/ledger.ts'
import { scorecardAt } from '../runs/scorecard.ts'
import { stateAt } from '../runs/state.ts'
import type { RunStore } from '../runs/store.ts'
import { type RunSummary, summarise } from '../runs/summary.ts'
import type { Axis } from './axes.ts'
import type { Sample } from './charts.ts'
import { clockOf, momentText, type RunClock, timeAxis } from './run-clock.ts'
import { Thinned } from './thinning.ts'
import { type Townsfolk, townsfolkOf } from './townsfolk.ts'

export interface Recorded {
  readonly store: RunStore
  readonly summary: RunSummary
  readonly clock: RunClock | undefined
  /** The whole run, in ticks. */
  readonly axis: Axis
  readonly metrics: ReadonlyMap<string, readonly Sample[]>
  /** At the first snapshot and the last, if there are residents. */
  readonly town: { readonly first: Townsfolk; readonly last: Townsfolk } | undefined
  readonly scorecard: Scorecard | undefined
  when(tick: number): string
}

async function metricsOf(store: RunStore, last: number): Promise<Map<string, Sample[]>> {
  const series = new Map<string, Thinned>()
  for await (const page of store.read('metrics', { to: last })) {
    for (const { tick, values } of page) {
      for (const name in values) {
        if (!series.has(name)) series.set(name, new Thinned(last))
        series.get(name)?.add(tick, values[name])
      }
    }
  }
  return new Map(Array.from(series, ([name, { samples }]) => [name, samples]))
}

export async function readRecorded(store: RunStore): Promise<Recorded> {
  const summary = await summarise(store)
  const clock = await clockOf(store)
  const townAt = async (tick = 0): Promise<Townsfolk> => townsfolkOf(await stateAt(store, tick))
  const snapshots = summary.snapshots.filter(tick => tick <= summary.tick)
  return {
    store,
    summary,
    clock,
    axis: timeAxis(clock, summary.tick),
    metrics: await metricsOf(store, summary.tick),
    town: clock && { first: await townAt(snapshots[0]), last: await townAt(snapshots.at(-1)) },
    scorecard: await scorecardAt(store, summary.tick),
    when: tick => momentText(clock, tick),
  }
}

/** The data of each event of a type, with its tick. */
export async function* eventsOf<Data>(run: Recorded, type: string): AsyncGenerator<Data & { readonly tick: number }> {
  for await (const { id, data } of ledger(run.store, { type, to: run.summary.tick }))
    yield { ...(data as Data), tick: id.tick }
}
