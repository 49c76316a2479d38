import type { Component } from './ecs/component.ts'
import { InputError } from './errors.ts'
import type { EventType } from './events.ts'
import type { Layer } from './layers.ts'
import type { Resource } from './resources.ts'
import { checkKeys, checkName, checkSynchronous } from './validation.ts'
import type { World, WorldView } from './world.ts'

interface SystemOptions {
  /** Runs only on ticks that are a multiple of this. */
  readonly every?: number
  /** What the system works on, as in a world's `components`. */
  readonly components?: readonly (Component | Resource | Layer)[]
  /** Those of its events that have a `drivenBy`. */
  readonly emits?: readonly EventType[]
  /** Runs once, before the world's own set-up. A restore does not run it. */
  readonly setup?: (world: World) => void
  /** Bytes of kernel memory that it needs, where they exceed a few columns or layers. */
  readonly memory?: (size: { readonly capacity: number; readonly cells: number }) => number
}

export interface System extends SystemOptions {
  readonly name: string
  readonly every: number
  readonly run: (world: World) => void
}

/** A rule that runs once a tick. It keeps nothing between calls: all that it remembers is in the world. */
export function system(name: string, run: (world: World) => void, options: SystemOptions = {}): System {
  checkKeys(`the options of system ${name}`, options, 'every components emits setup memory')
  if (typeof run !== 'function') throw new InputError(`system ${name} needs a function, as in system(name, run)`)
  const { every = 1 } = options
  if (!Number.isInteger(every) || every < 1) {
    throw new InputError(`system ${name} runs every ${every} ticks; expected a whole number, 1 or more`)
  }
  checkSynchronous(`system ${name}`, run)
  checkSynchronous(`the set-up of system ${name}`, options.setup)
  return { ...options, name: checkName('a system', name), every, run }
}

/**
 * Makes a function that gives each simulation its own `create(world)`, built on first use: scratch space, an index or
 * a cache. It is neither hashed nor saved, so no result may depend on whether it is fresh.
 */
export function derived<Value>(create: (world: WorldView) => Value): (world: WorldView) => Value {
  const values = new WeakMap<WorldView, Value>()
  return world => {
    if (!values.has(world)) values.set(world, create(world))
    return values.get(world) as Value
  }
}
