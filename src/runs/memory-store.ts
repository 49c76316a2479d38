import { firstWhere } from '../sim/ecs/sorted-list.ts'
import { byName } from '../sim/plain.ts'
import { matching } from './event-filter.ts'
import { noRows, type Rows, type RunInfo, TABLES, type Table, type Tables, tickOf } from './format.ts'
import { alreadyLocked, type Filter, noRun, type RunStore, type RunWriter } from './store.ts'

const PAGE_ROWS = 1024

interface Contents {
  info: RunInfo
  readonly assets: Uint8Array
  readonly rows: Rows
}

function add(to: Rows, rows: Partial<Rows>): void {
  for (const call of rows.calls ?? []) {
    const before = to.calls.findLastIndex(({ tick, sequence }) => (tick - call.tick || sequence - call.sequence) < 0)
    to.calls.splice(before + 1, 0, call)
  }
  for (const table of TABLES.filter(table => table !== 'calls')) {
    const stored: Tables[Table][] = to[table]
    for (const row of rows[table] ?? []) stored.push(row)
  }
}

/** The index of the first row at or after `tick`. */
function seek(rows: readonly Tables[Table][], tick: number): number {
  return firstWhere(rows, row => tickOf(row) >= tick)
}

/** Keeps the very objects that it is given, so that recording copies and encodes nothing. */
class MemoryStore implements RunStore {
  readonly location: string
  #contents: Contents | undefined
  #locked = false

  constructor(name: string) {
    this.location = name
  }

  async info(): Promise<RunInfo> {
    return this.#run.info
  }

  async assets(): Promise<Uint8Array> {
    return this.#run.assets
  }

  async *read<Name extends Table>(table: Name, filter?: Filter<Name>): AsyncIterable<readonly Tables[Name][]> {
    const rows: Tables[Name][] = this.#run.rows[table]
    const { from = 0, to = Infinity, ...keys } = filter ?? {}
    for (let start = seek(rows, from), end = seek(rows, to + 1); start < end; start += PAGE_ROWS) {
      const page = matching(rows.slice(start, Math.min(end, start + PAGE_ROWS)), keys)
      if (page.length > 0) yield page
    }
  }

  async snapshotTicks(): Promise<number[]> {
    return this.#run.rows.snapshots.map(tickOf)
  }

  async counts(): ReturnType<RunStore['counts']> {
    const { inputs, events } = this.#run.rows
    const types = new Map<string, number>()
    for (const { type } of events) types.set(type, (types.get(type) ?? 0) + 1)
    return { inputs: inputs.length, events: Object.fromEntries([...types].sort(byName)) }
  }

  async lock(): Promise<RunWriter> {
    if (this.#locked) throw alreadyLocked(this.location)
    this.#locked = true
    return {
      existing: this.#contents?.info,
      create: async (header, assets, pages, progress): Promise<void> => {
        const rows = noRows()
        for await (const page of pages) add(rows, page)
        this.#contents = { info: { ...header, ...progress }, assets, rows }
      },
      append: async (rows, progress): Promise<void> => {
        add(this.#run.rows, rows)
        this.#run.info = { ...this.#run.info, ...progress }
      },
      dropSnapshots: async (ticks): Promise<void> => {
        const { rows } = this.#run
        rows.snapshots = rows.snapshots.filter(({ tick }) => !ticks.includes(tick))
      },
      release: async (): Promise<void> => {
        this.#locked = false
      },
    }
  }

  async close(): Promise<void> {}

  get #run(): Contents {
    if (!this.#contents) throw noRun(this.location)
    return this.#contents
  }
}

/** A store for tests and browsers. The run lasts as long as the store does. */
export function memoryStore(name = 'memory'): RunStore {
  return new MemoryStore(name)
}
