import { statusOf } from '../reports/run-status.ts'
import { brief } from '../runs/divergence.ts'
import type { WorldReference } from '../runs/format.ts'
import { type RunSummary, summarise } from '../runs/summary.ts'
import { print, printJson, section, table } from './output.ts'
import { withStore } from './running/recorded-world.ts'
import { count, metricText } from './text/numbers.ts'

function referenceText(reference: WorldReference): string {
  if (reference.kind === 'built-in') return 'built in'
  return reference.kind === 'module' ? reference.path : `${reference.name}, embedded`
}

function runLines(location: string, run: RunSummary): string[] {
  const { world, origin, seed, tick, until, error, parent, every, snapshots, hash, metrics } = run
  const planned = until === null || until === tick ? '' : ` of ${count(until)}`
  const assets = Object.entries(run.assets).map(([name, format]) => `${name} (${format})`)
  const facts = {
    recorded: run.created,
    world: origin && `${referenceText(origin.reference)}, digest ${origin.digest}`,
    Tickworld: origin?.engine,
    'fork of': parent && `${parent.run} at tick ${count(parent.tick)}`,
    changes: parent?.changes.map(brief).join(' '),
    'stops when': run.stop,
    error,
    assets: assets.join(', '),
    inputs: count(run.inputs),
    intervals: `metrics ${count(every.metrics)}, hashes ${count(every.hashes)}, snapshots ${count(every.snapshots)}`,
    snapshots: `${count(snapshots.length)}, the last at tick ${count(snapshots.at(-1) ?? 0)}`,
    hash: hash && `${hash.hash} at tick ${count(hash.tick)}`,
  }
  const rows = <Value>(values: Readonly<Record<string, Value>>, text: (value: Value) => string): string[][] =>
    Object.entries(values).map(([name, value]) => [name, text(value)])
  return [
    `${location}: ${world}, seed ${seed}, ${statusOf(run)} at tick ${count(tick)}${planned}`,
    ...table(Object.entries(facts).flatMap(([name, text]) => (text ? [[name, text]] : []))),
    ...section('Parameters', rows(run.params, brief)),
    ...section('Events', rows(run.events, count), 'lr'),
    ...(metrics ? section(`Metrics at tick ${count(metrics.tick)}`, rows(metrics.values, metricText), 'lr') : []),
  ]
}

/** `tickworld show`. */
export function runShow(name: string, flags: { json?: boolean }): Promise<void> {
  return withStore(name, async store => {
    const summary = await summarise(store)
    if (!flags.json) return print(runLines(store.location, summary))
    const { tick, hash, metrics, ...rest } = summary
    const measured = { hash: hash?.hash, hashTick: hash?.tick, metrics: metrics?.values, metricsTick: metrics?.tick }
    printJson({ run: store.location, ticks: tick, ...rest, ...measured })
  })
}
