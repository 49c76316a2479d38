// Turns a definition and its options into a state, before either set-up or a snapshot fills it.

import { acceptAssets } from './assets.ts'
import type { WorldDefinition } from './definition.ts'
import type { Component } from './ecs/component.ts'
import { InputError } from './errors.ts'
import { builtInInputs, type InputTypes } from './inputs.ts'
import { Journal } from './journal.ts'
import { MEGABYTE, Memory } from './kernel/memory.ts'
import type { Threads } from './kernel/threads.ts'
import type { LawDefinition } from './law/define.ts'
import { MAX_ENTITIES } from './limits.ts'
import { LiveWorld } from './live-world.ts'
import { Params } from './params.ts'
import { Streams } from './random.ts'
import type { Snapshot } from './snapshot.ts'
import { Cell, Intent, Location, Position } from './space/components.ts'
import type { Space } from './space/space.ts'
import { cellsOf, State } from './state.ts'
import type { System } from './system.ts'
import type { World } from './world.ts'

export interface Options {
  readonly seed?: number | string
  readonly params?: Readonly<Record<string, unknown>>
  readonly assets?: Readonly<Record<string, unknown>>
  readonly capacity?: number
  readonly memory?: number
  readonly threads?: Threads
}

export interface Assembly {
  readonly definition: WorldDefinition
  readonly seed: number | string
  readonly params: Params
  readonly assets: Readonly<Record<string, unknown>>
  /** In words, for a snapshot. */
  readonly space: string
  readonly systems: readonly System[]
  readonly inputs: InputTypes
  readonly state: State
  readonly world: World
}

const DEFAULT_CAPACITY = 10_000
// Address space for components and layers that appear only as systems run, and for the built-in kernels' scratch.
const BASE_BYTES = 2 * MEGABYTE
const BYTES_AN_ENTITY = 768
const BYTES_A_CELL = 96

function checkCapacity(capacity: number): number {
  if (Number.isInteger(capacity) && capacity >= 1 && capacity <= MAX_ENTITIES) return capacity
  throw new InputError(`the capacity is ${capacity} entities; expected a whole number from 1 to ${MAX_ENTITIES}`)
}

function checkThreads(threads: Threads | undefined): Threads | undefined {
  if (threads === undefined || typeof threads?.crew === 'function') return threads
  throw new InputError(`threads is ${threads}; expected workerThreads(count), from tickworld/node`)
}

function checkLaw(law: LawDefinition | undefined): LawDefinition | undefined {
  if (law === undefined || typeof law?.enact === 'function') return law
  throw new InputError('law must come from law({ actions })')
}

function checkSystems(systems: readonly System[]): readonly System[] {
  for (const [index, system] of systems.entries()) {
    if (typeof system?.run !== 'function') {
      throw new InputError(
        `systems[${index}] is not a system; make one with system(name, run), or call a built-in one, as in physics()`,
      )
    }
    if (systems.findIndex(({ name }) => name === system.name) < index) {
      throw new InputError(
        `two systems are named ${system.name}; each needs its own name, which keys its random stream`,
      )
    }
  }
  return systems
}

function memoryBytes(
  megabytes: number | undefined,
  capacity: number,
  cells: number,
  systems: readonly System[],
): number {
  if (megabytes !== undefined && !(megabytes > 0))
    throw new InputError(`memory is ${megabytes} MB; expected more than 0`)
  if (megabytes !== undefined) return megabytes * MEGABYTE
  const declared = systems.reduce((total, system) => total + (system.memory?.({ capacity, cells }) ?? 0), 0)
  return BASE_BYTES + capacity * BYTES_AN_ENTITY + cells * BYTES_A_CELL + declared
}

/** Gives every listed component and resource its store, enables the listed events, and returns the components by name. */
function declare(state: State, definition: WorldDefinition, systems: readonly System[]): Map<string, Component> {
  const components = new Map<string, Component>()
  const spatial = [Position, Intent, ...(state.grid ? [Cell] : []), ...(state.graph ? [Location] : [])]
  for (const item of [spatial, definition.components ?? [], ...systems.map(system => system.components ?? [])].flat()) {
    if (item.kind === 'resource') state.resources.get(item)
    else if (item.kind === 'layer') state.layers.get(item)
    else components.set(state.entities.stores.of(item).name, item)
  }
  for (const { name } of systems.flatMap(system => system.emits ?? [])) state.events.enabled.add(name)
  return components
}

function inputsOf(
  definition: WorldDefinition,
  state: State,
  params: Params,
  components: Map<string, Component>,
  lawful?: InputTypes,
): InputTypes {
  const setParam = (name: string, value: unknown): void =>
    state.assign(state.changedParams, name, params.accept(name, value))
  const builtIn = { ...builtInInputs(components, setParam), ...lawful }
  const taken = Object.keys(definition.inputs ?? {}).find(name => Object.hasOwn(builtIn, name))
  if (taken) throw new InputError(`${taken} is a built-in input; give the world's own another name`)
  return { ...builtIn, ...definition.inputs }
}

/** Names all that saved positions and locations rest on. */
function describeSpace(space: Space | undefined): string {
  if (!space) return 'no space'
  if (space.kind === 'graph') return `a graph of ${Object.keys(space.places).join(', ')}`
  return `a ${space.width}x${space.height} ${space.wrap ? 'wrapping grid' : 'grid'}`
}

/** A simulation that fails to start has no owner to dispose of it, and its memory may have threads. */
export function releasingOnError<Result>(memory: Memory, build: () => Result): Result {
  try {
    return build()
  } catch (error) {
    memory.release()
    throw error
  }
}

export function assemble(definition: WorldDefinition, options: Options, snapshot?: Snapshot): Assembly {
  const { seed = 1 } = snapshot ?? options
  if (typeof seed !== 'string' && !Number.isFinite(seed))
    throw new InputError(`the seed is ${seed}; expected a number or text`)
  const params = new Params(definition, (snapshot ?? options).params ?? {}, snapshot !== undefined)
  const assets = acceptAssets(definition.assets ?? {}, options.assets ?? {})
  const read = <Value>(setting: Value | ((...values: [typeof params.current, typeof assets]) => Value)): Value =>
    setting instanceof Function ? setting(params.current, assets) : setting

  // Always read, and first: a world file compiles itself in its first call, which reads every parameter.
  const usual = read(definition.capacity ?? DEFAULT_CAPACITY)
  const capacity = checkCapacity(options.capacity ?? Math.max(usual, snapshot?.capacity ?? 0))
  const own = checkSystems(params.fixed('systems', () => read(definition.systems ?? [])))
  const law = checkLaw(params.fixed('law', () => read(definition.law)))
  const start = params.fixed('clock', () => read(definition.clock?.start))
  // The space is laid out afresh on a restore, so its stream is no part of the state.
  const layout = new Streams(seed, new Journal(), { tick: 0 }).get('space')
  const space =
    typeof definition.space === 'function' ? definition.space(params.current, assets, layout) : definition.space
  if (space && space.kind !== 'grid' && space.kind !== 'graph')
    throw new InputError('space must come from grid() or graph()')
  const described = describeSpace(space)
  if (snapshot && snapshot.space !== described)
    throw new InputError(`the snapshot has ${snapshot.space}, but the world has ${described}`)

  const bytes = memoryBytes(options.memory ?? read(definition.memory), capacity, cellsOf(space), own)
  const memory = new Memory(bytes, checkThreads(options.threads))
  return releasingOnError(memory, () => {
    const state = new State(seed, capacity, memory, space, snapshot?.state.grid ?? undefined)
    params.changed = state.changedParams
    const { clock = {}, metrics = {} } = definition
    const world = new LiveWorld(state, { ...clock, start })
    const { secondsPerTick } = world.clock
    const enacted = law?.enact({ state, world, params: params.current, metrics, systems: own, secondsPerTick })
    const systems = enacted ? checkSystems([...own, enacted.upkeep]) : own
    const inputs = inputsOf(definition, state, params, declare(state, definition, systems), enacted?.inputs)
    return { definition, seed, params, assets, space: described, systems, inputs, state, world }
  })
}
