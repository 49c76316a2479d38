// Opens the run that a command names, and loads the world that recorded it.

import { located } from '../../formats/problems.ts'
import { findWorld, originOf, sourceOf, type WorldSource } from '../../node/load/world-source.ts'
import { openStore } from '../../node/stores/open.ts'
import { warn } from '../../node/terminal.ts'
import type { WorldOrigin } from '../../runs/format.ts'
import type { RunStore } from '../../runs/store.ts'
import type { WorldDefinition } from '../../sim/definition.ts'
import { InputError } from '../../sim/errors.ts'

export interface RecordedWorldFlags {
  readonly world?: string
  readonly threads?: number
  readonly json?: boolean
}

interface RecordedWorld {
  readonly world: WorldDefinition
  /** As it is now. */
  readonly origin: WorldOrigin
  /** What is no longer as it was when the run was recorded, in words. */
  readonly changed: { readonly world?: string; readonly engine?: string }
}

export async function withStore<Result>(location: string, use: (store: RunStore) => Promise<Result>): Promise<Result> {
  const store = await openStore(location)
  try {
    return await use(store)
  } finally {
    await store.close()
  }
}

async function storedSource({ location }: RunStore, origin: WorldOrigin | undefined): Promise<WorldSource> {
  if (!origin) throw new InputError(`${location} does not say where its world is; name it with --world`)
  try {
    return await sourceOf(origin.reference)
  } catch (error) {
    throw located(location, error)
  }
}

export async function recordedWorld(store: RunStore, flags: RecordedWorldFlags): Promise<RecordedWorld> {
  const { world: name, origin: then } = await store.info()
  const source = await (flags.world === undefined ? storedSource(store, then) : findWorld(flags.world))
  const world = await source.load()
  if (world.name !== name) throw new InputError(`${store.location} is a run of ${name}, not of ${world.name}`)
  const origin = originOf(source)
  const change = (subject: string, key: 'digest' | 'engine'): string | undefined =>
    then && then[key] !== origin[key]
      ? `${subject} has changed since ${store.location} was recorded (it was ${then[key]}, and is ${origin[key]})`
      : undefined
  const changed = { world: change(`the code of ${name}`, 'digest'), engine: change('Tickworld', 'engine') }
  return { world, origin, changed }
}

export function warnOfChanges({ changed }: RecordedWorld): void {
  for (const message of Object.values(changed)) if (message) warn(message)
}

/** The ticks that new code adds cannot be taken back, and may leave a run that neither version replays. */
export async function worldToResume(store: RunStore, named: string | undefined, how: string): Promise<WorldDefinition> {
  const recorded = await recordedWorld(store, { world: named })
  if (recorded.changed.world && named === undefined)
    throw new InputError(`${recorded.changed.world}; fork the run, or ${how} to resume it all the same`)
  warnOfChanges(recorded)
  return recorded.world
}
