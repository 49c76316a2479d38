import type { Scorecard } from '../../systems/services/scorecard/card.ts'
import { Cursor } from './cursor.ts'
import {
  compareEvents,
  compareHashes,
  compareMetrics,
  type Divergence,
  firstDifference,
  type Sides,
} from './divergence.ts'
import type { RunInfo, Table, Tables } from './format.ts'
import { scorecardAt } from './scorecard.ts'
import type { RunStore } from './store.ts'

type Pair<Value> = readonly [Value, Value]

export interface RunDiff {
  /** The last tick of each. Only ticks that both have are compared. */
  readonly ticks: Pair<number>
  /** How the two began differently: `world`, `code`, `seed`, `param NAME` or `assets`. */
  readonly setup: readonly { readonly name: string; readonly values: Pair<unknown> }[]
  /** The earliest input, event, state or metric that differs. */
  readonly divergence: Divergence | null
  /** The first hash that differs. It may be later, and names the parts of the state. */
  readonly state: Divergence | null
  /** At the last tick at which both were measured. Null for a metric that a run lacks. */
  readonly metrics: { readonly tick: number; readonly values: Readonly<Record<string, Pair<number | null>>> }
  /** If either run has services. Goals are about final state, so each is at its own run's end. */
  readonly scorecards?: Pair<Scorecard | null>
}

/** Each tick at which either run has rows, with the rows of both. */
async function* together<Name extends Table>(
  stores: Pair<RunStore>,
  table: Name,
  to: number,
): AsyncIterable<Pair<Tables[Name][]>> {
  const [a, b] = stores.map(store => new Cursor(store, table, { to }))
  for (;;) {
    const tick = Math.min(await a.nextTick(), await b.nextTick())
    if (tick === Infinity) return
    yield [await a.take(tick), await b.take(tick)]
  }
}

async function setupDifferences(stores: Pair<RunStore>, infos: Pair<RunInfo>): Promise<RunDiff['setup']> {
  const [a, b] = infos.map(({ world, origin, seed, params }): Record<string, unknown> => {
    const named = Object.entries(params).map(([name, value]) => [`param ${name}`, value])
    return { world, code: origin?.digest, seed, ...Object.fromEntries(named) }
  })
  const names = Object.keys({ ...a, ...b }).filter(name => firstDifference(a[name], b[name]))
  const setup = names.map((name): RunDiff['setup'][number] => ({ name, values: [a[name] ?? null, b[name] ?? null] }))
  if (firstDifference(await stores[0].assets(), await stores[1].assets()))
    setup.push({ name: 'assets', values: [Object.keys(infos[0].assets), Object.keys(infos[1].assets)] })
  return setup
}

async function firstEvent(stores: Pair<RunStore>, to: number, sides: Sides): Promise<Divergence | undefined> {
  for await (const [a, b] of together(stores, 'events', to)) {
    const divergence = compareEvents(a, b, sides)
    if (divergence) return divergence
  }
  return undefined
}

async function firstState(stores: Pair<RunStore>, to: number): Promise<Divergence | undefined> {
  let agreedAt: number | undefined
  for await (const [[a], [b]] of together(stores, 'hashes', to)) {
    if (!a || !b) continue
    const divergence = compareHashes(a, b, agreedAt)
    if (divergence) return divergence
    agreedAt = a.tick
  }
  return undefined
}

/** Compares two runs from what they store, with no world code. */
export async function diff(first: RunStore, second: RunStore): Promise<RunDiff> {
  const stores = [first, second] as const
  const sides = [first.location, second.location] as const
  const infos = [await first.info(), await second.info()] as const
  const shared = Math.min(infos[0].tick, infos[1].tick)
  const event = await firstEvent(stores, shared, sides)
  const state = infos[0].hashAlgorithm === infos[1].hashAlgorithm ? await firstState(stores, shared) : undefined

  let metric: Divergence | undefined
  let last: Pair<Tables['metrics']> | undefined
  for await (const [[a], [b]] of together(stores, 'metrics', shared)) {
    if (!a || !b) continue
    metric ??= compareMetrics(a, b, sides)
    last = [a, b]
  }
  const [a = {}, b = {}] = last?.map(row => row.values) ?? []
  const values = Object.keys({ ...a, ...b }).map(name => [name, [a[name] ?? null, b[name] ?? null]])

  const scorecards = [(await scorecardAt(first)) ?? null, (await scorecardAt(second)) ?? null] as const

  // The sort is stable, so within a tick a cause comes before its effects.
  const [divergence] = [event, state, metric].filter(found => found !== undefined).sort((x, y) => x.tick - y.tick)
  return {
    ticks: [infos[0].tick, infos[1].tick],
    setup: await setupDifferences(stores, infos),
    divergence: divergence ?? null,
    state: state ?? null,
    metrics: { tick: last?.[0].tick ?? 0, values: Object.fromEntries(values) },
    ...(scorecards.some(Boolean) && { scorecards }),
  }
}
