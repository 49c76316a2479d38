import { namesLike } from '../../systems/resident/names.ts'
import { warn } from '../node/terminal.ts'
import { CALL_STATUSES, type CallRow } from '../runs/calls.ts'
import { toJson } from '../runs/divergence.ts'
import { keysOf } from '../runs/event-filter.ts'
import { causesOf, effectsOf, ledger } from '../runs/ledger.ts'
import type { RunState } from '../runs/state.ts'
import { firstRow, type RunStore, type TickRange } from '../runs/store.ts'
import { InputError } from '../sim/errors.ts'
import type { EventId } from '../sim/events.ts'
import { unknownName } from '../sim/validation.ts'
import { tickAt } from './flags/at.ts'
import { note, printAsRead } from './output.ts'
import { recordedState } from './running/recorded-state.ts'
import { type RecordedWorldFlags, withStore } from './running/recorded-world.ts'
import { callLines } from './text/calls.ts'
import { eventLine } from './text/events.ts'
import { metricText } from './text/numbers.ts'

interface Flags extends RecordedWorldFlags, TickRange {
  readonly at?: string
  readonly components?: readonly string[]
  readonly entities?: readonly number[]
  readonly type?: readonly string[]
  readonly actor?: readonly string[]
  readonly action?: readonly string[]
  readonly status?: readonly string[]
  readonly limit?: number
  readonly why?: EventId
  readonly effects?: EventId
  readonly jsonl?: boolean
}

type Table = 'events' | 'calls' | 'inputs' | 'metrics'

/** What can be asked for, by a flag or as a table, and the flags that go with each. */
const VIEWS = {
  at: ['at', 'components', 'entities', 'world'],
  why: ['why', 'limit', 'jsonl'],
  effects: ['effects', 'to', 'limit', 'jsonl'],
  metrics: ['from', 'to', 'limit', 'jsonl'],
  inputs: ['from', 'to', 'limit', 'jsonl'],
  calls: ['type', 'actor', 'status', 'from', 'to', 'limit', 'jsonl'],
  events: ['type', 'actor', 'action', 'status', 'from', 'to', 'limit', 'jsonl'],
}
type View = keyof typeof VIEWS

function viewOf(table: Table, flags: Flags): View {
  const byFlag = table === 'events' ? (['at', 'why', 'effects'] as const).find(flag => flag in flags) : undefined
  const view = byFlag ?? table
  const stray = Object.keys(flags).find(flag => flag !== 'json' && !VIEWS[view].includes(flag))
  if (stray === undefined) return view
  if (view === 'events') throw new InputError(`--${stray} goes with --at`)
  throw new InputError(`--${stray} does not go with ${byFlag ? `--${byFlag}` : table}`)
}

const STATUSES = ['done', 'started', 'held', 'refused']
const ENDINGS = ['failed', 'interrupted', 'rejected', 'expired']

/** A filter that can match nothing would pass for a run in which nothing of the kind happened. */
function checkFilters({ from = 0, to = Infinity, status = [] }: Flags, calls: boolean): void {
  if (from > to) throw new InputError(`--from ${from} is after --to ${to}`)
  const known: readonly string[] = calls ? CALL_STATUSES : STATUSES
  const stray = status.find(name => !known.includes(name))
  if (stray === undefined) return
  if (calls || !ENDINGS.includes(stray)) throw unknownName('status', stray, known)
  throw new InputError(`${stray} is how an action ends, not the status of an attempt; see --type ended`)
}

const NAMED = ['type', 'actor', 'action'] as const
type Named = (typeof NAMED)[number]

async function namesIn(store: RunStore, key: Named, calls: boolean): Promise<string[]> {
  if (key === 'type' && !calls) return Object.keys((await store.counts()).events)
  const names = new Set<string | null>()
  if (calls) for await (const call of callsOf(store, {})) names.add(key === 'type' ? call.kind : call.actor)
  else for await (const event of ledger(store)) names.add(keysOf(event)[key])
  return [...names].filter(name => name !== null)
}

/** Completes part of an actor's name. A name that nothing has may be misspelt, or may never have come up, so it is no error. */
async function withKnownNames(store: RunStore, flags: Flags, calls: boolean): Promise<Flags> {
  await store.info()
  const found: Partial<Record<Named, string[]>> = {}
  for (const key of NAMED) {
    let known: string[] | undefined
    const meant = async (name: string): Promise<string> => {
      if (!calls && (await firstRow(store, 'events', { [key]: name }))) return name
      known ??= await namesIn(store, key, calls)
      const alike = key === 'actor' ? namesLike(name, known) : known.filter(one => one === name)
      if (alike.length === 1) return alike[0]
      const { message } = unknownName(key, name, alike.length > 1 ? alike : known)
      warn(`in this run${calls ? "'s calls" : ''}, ${message}`)
      return name
    }
    for (const name of flags[key] ?? []) found[key] = [...(found[key] ?? []), await meant(name)]
  }
  return { ...flags, ...found }
}

/** A JSON list with an item on each line, so that no one string need hold it all. */
async function* jsonList(
  open: string,
  items: AsyncIterable<unknown> | Iterable<unknown>,
  close: string,
): AsyncIterable<string> {
  yield open
  let last: string | undefined
  for await (const item of items) {
    if (last !== undefined) yield `${last},`
    last = `  ${toJson(item)}`
  }
  if (last !== undefined) yield last
  yield close
}

async function* stateLines({ entities, ...rest }: RunState): AsyncIterable<string> {
  yield '{'
  for (const [key, value] of Object.entries(rest)) yield `"${key}": ${JSON.stringify(value)},`
  yield* jsonList('"entities": [', entities, ']}')
}

async function printRows<Row>(
  key: string,
  rows: AsyncIterable<Row> | Iterable<Row>,
  line: (row: Row) => string | readonly string[],
  { limit = Infinity, json, jsonl }: Flags,
): Promise<void> {
  let found = 0
  async function* limited(): AsyncIterable<Row> {
    for await (const row of rows) {
      yield row
      if (++found === limit) return
    }
  }
  async function* lines(): AsyncIterable<string> {
    for await (const row of limited()) yield* [jsonl ? toJson(row) : line(row)].flat()
  }
  await printAsRead(json ? jsonList(`{"${key}": [`, limited(), ']}') : lines())
  if (found === 0 && !json) note(`No ${key} match`)
}

async function* rowsOf<Row, Shown>(
  pages: AsyncIterable<readonly Row[]>,
  show: (row: Row) => Shown,
): AsyncIterable<Shown> {
  for await (const page of pages) yield* page.map(show)
}

async function* callsOf(store: RunStore, { from, to, type, actor, status }: Flags): AsyncIterable<CallRow> {
  const allows = (values: readonly string[] | undefined, value: string): boolean => values?.includes(value) ?? true
  for await (const page of store.read('calls', { from, to }))
    yield* page.filter(call => allows(type, call.kind) && allows(actor, call.actor) && allows(status, call.status))
}

async function printView(store: RunStore, view: View, flags: Flags): Promise<void> {
  const { at, why, effects, from, to, type, actor, action, status } = flags
  if (at !== undefined) return printAsRead(stateLines(await recordedState(store, await tickAt(store, at), flags)))
  if (why) return causesOf(store, why).then(chain => printRows('events', chain, eventLine, flags))
  if (effects) return printRows('events', effectsOf(store, effects, to), eventLine, flags)
  if (view === 'calls') return printRows('calls', callsOf(store, flags), callLines, flags)
  if (view === 'inputs') {
    const rows = rowsOf(store.read('inputs', { from, to }), ({ tick, input }) => ({ tick, input }))
    return printRows('inputs', rows, ({ tick, input }) => `${String(tick).padEnd(9)} ${toJson(input)}`, flags)
  }
  if (view === 'metrics') {
    const rows = rowsOf(store.read('metrics', { from, to }), ({ tick, values }) => ({ tick, metrics: values }))
    const named = ([name, value]: [string, number]): string => `${name} ${metricText(value)}`
    return printRows(
      'metrics',
      rows,
      ({ tick, metrics }) => `${String(tick).padEnd(9)} ${Object.entries(metrics).map(named).join('  ')}`,
      flags,
    )
  }
  return printRows('events', ledger(store, { from, to, type, actor, action, status }), eventLine, flags)
}

/** `tickworld inspect`. */
export function runInspect(location: string, table: Table | undefined, flags: Flags): Promise<void> {
  const view = viewOf(table ?? 'events', flags)
  checkFilters(flags, view === 'calls')
  return withStore(location, async store =>
    printView(store, view, await withKnownNames(store, flags, view === 'calls')),
  )
}
