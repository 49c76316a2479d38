// A tick's state as plain JSON, read from a snapshot alone.

import { within } from '../formats/problems.ts'
import type { WorldDefinition } from '../sim/definition.ts'
import { Allocator } from '../sim/ecs/allocator.ts'
import { idsOf } from '../sim/ecs/members.ts'
import type { SavedComponent } from '../sim/ecs/saved-components.ts'
import { InputError } from '../sim/errors.ts'
import { fromBytes } from '../sim/kernel/arrays.ts'
import type { Snapshot } from '../sim/snapshot.ts'
import { checkKeys, unknownName } from '../sim/validation.ts'
import { readSnapshot } from './digests.ts'
import { checkTick, snapshotBefore } from './playback.ts'
import { simulationAt } from './replay.ts'
import type { RunStore } from './store.ts'

export interface EntityState {
  readonly id: number
  readonly handle: number
  /** Numbers by field, a document, a list, or the ids that a relation links to. A tag is `{}`. */
  readonly components: Record<string, unknown>
}

export interface RunState {
  readonly world: string
  readonly tick: number
  /** With live ones as they were then. */
  readonly params: Readonly<Record<string, unknown>>
  /** Those that no longer have their first value. */
  readonly resources: Readonly<Record<string, unknown>>
  readonly counters: Readonly<Record<string, number>>
  /** A character a cell: `#` is solid and opaque, `=` solid, `~` opaque and `.` open. */
  readonly grid: { readonly width: number; readonly height: number; readonly rows: readonly string[] } | null
  /** Row by row. One that is all zero is left out. */
  readonly layers: Readonly<Record<string, readonly number[]>>
  readonly entities: readonly EntityState[]
}

interface StateOptions {
  /** Needed, and called, only for a tick between snapshots, which is replayed from the one before. */
  readonly world?: WorldDefinition | ((snapshotTick: number) => Promise<WorldDefinition>)
  /** Only the entities that have one of these, and only these components. */
  readonly components?: readonly string[]
  /** Only these, by id or handle. */
  readonly entities?: readonly number[]
}

/** By a cell's flags, as in assembly/common/grid.ts. */
const CELLS = '.=~#'

/** Gives the value of each member in turn. */
function valuesOf({ shape, values }: SavedComponent): (index: number, id: number) => unknown {
  const saved = values as Record<string, Uint8Array>
  if (shape.kind === 'numeric') {
    const columns = Object.entries(shape.fields).map(([field, type]) => [field, fromBytes(type, saved[field])] as const)
    return index => Object.fromEntries(columns.map(([field, column]) => [field, column[index]]))
  }
  if (shape.kind === 'arena') {
    const packed = fromBytes(shape.type, saved.values)
    const starts = [0]
    for (const length of fromBytes('i32', saved.lengths)) starts.push(starts[starts.length - 1] + length)
    return index => Array.from(packed.subarray(starts[index], starts[index + 1]))
  }
  if (shape.kind === 'document') return index => (values as unknown[])[index]
  const targets = fromBytes('i32', saved.targets)
  const bySubject = new Map<number, number[]>()
  for (const [index, subject] of fromBytes('i32', saved.subjects).entries()) {
    if (!bySubject.get(subject)?.push(targets[index])) bySubject.set(subject, [targets[index]])
  }
  return (_, id) => bySubject.get(id) ?? []
}

function entitiesOf({ capacity, state }: Snapshot, { components, entities }: StateOptions): EntityState[] {
  const ids = new Allocator(capacity)
  ids.load(state.entities)
  const living = (given: number): number => {
    const id = ids.alive.has(given) ? given : ids.resolve(given)
    if (id === undefined) throw new InputError(`no entity has the id or handle ${given} at tick ${state.tick}`)
    return id
  }
  const chosen = Array.from(entities?.map(living) ?? ids.alive.ids())
  const byId = new Map(chosen.map(id => [id, { id, handle: ids.handle(id), components: {} } as EntityState]))

  const names = state.components.map(([name]) => name)
  for (const name of components ?? []) if (!names.includes(name)) throw unknownName('component', name, names)
  for (const [name, saved] of state.components.filter(([name]) => components?.includes(name) ?? true)) {
    const read = valuesOf(saved)
    for (const [index, id] of idsOf(fromBytes('i32', saved.members)).entries()) {
      const entity = byId.get(id)
      if (entity) entity.components[name] = read(index, id)
    }
  }
  return [...byId.values()].filter(entity => !components || Object.keys(entity.components).length > 0)
}

function gridOf({ state: { grid } }: Snapshot): RunState['grid'] {
  if (!grid) return null
  const { width, height, flags } = grid
  const row = (y: number): string =>
    Array.from(flags.subarray(y * width, (y + 1) * width), cell => CELLS[cell & 3]).join('')
  return { width, height, rows: Array.from({ length: height }, (_, y) => row(y)) }
}

async function bytesAt(store: RunStore, tick: number, { world }: StateOptions): Promise<Uint8Array> {
  const snapshot = await snapshotBefore(store, tick)
  if (snapshot.tick === tick) return snapshot.bytes
  if (!world) {
    throw new InputError(
      `${store.location} has no snapshot at tick ${tick}; give the world, to replay from that at tick ${snapshot.tick}`,
    )
  }
  const simulation = await simulationAt(typeof world === 'function' ? await world(snapshot.tick) : world, store, tick)
  try {
    return simulation.snapshot()
  } finally {
    simulation.dispose()
  }
}

/** The state at the end of a tick. With `components` or `entities`, the grid and layers are left out. */
export async function stateAt(store: RunStore, tick: number, options: StateOptions = {}): Promise<RunState> {
  checkKeys("stateAt's options", options, 'world components entities')
  checkTick(store, await store.info(), tick)
  const bytes = await bytesAt(store, tick, options)
  const snapshot = within(`${store.location}, tick ${tick}`, () => readSnapshot(bytes))
  const { world, params, state } = snapshot
  const whole = !options.components && !options.entities
  const layers = whole ? state.layers : []
  return {
    world,
    tick,
    params: { ...params, ...Object.fromEntries(state.params) },
    resources: Object.fromEntries(state.resources.map(([name, { value }]) => [name, value])),
    counters: Object.fromEntries(state.counters),
    grid: whole ? gridOf(snapshot) : null,
    layers: Object.fromEntries(layers.map(([name, { type, values }]) => [name, Array.from(fromBytes(type, values))])),
    entities: entitiesOf(snapshot, options),
  }
}
