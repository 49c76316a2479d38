import type { Ids, Term } from '../ecs/queries.ts'
import { InputError } from '../errors.ts'
import type { Simulation } from '../simulation.ts'
import { checkKeys } from '../validation.ts'
import { checkAwaited } from './awaited.ts'

export interface EntityWatcher {
  /** An entity has come to match. Its components can be read, and `id` is its own until `despawned`. */
  readonly spawned?: (handle: number, id: number) => void
  /** An entity is gone, or matches no longer. `id` may already be another's. */
  readonly despawned?: (handle: number, id: number) => void
}

/**
 * Tells of the entities that match `terms` now, and after each tick of those that went and then of those that came,
 * until the returned function is called. It compares whole ticks, so it never hears of what came and went within one.
 */
export function watchEntities(
  simulation: Pick<Simulation, 'world' | 'onTick'>,
  terms: readonly Term[],
  watcher: EntityWatcher,
): () => void {
  checkAwaited('watchEntities', simulation)
  if (!Array.isArray(terms)) throw new InputError('watchEntities takes a list of query terms, as in [Position]')
  checkKeys("watchEntities's listeners", watcher, 'spawned despawned')
  const { world } = simulation
  /** By id, the handle that the watcher has heard of, or 0. Kept notice by notice, so one that throws loses no other. */
  const told = new Float64Array(world.capacity + 1)
  let before: Ids = new Int32Array()
  let watching = true

  function compare(): void {
    // Other readers of this tick share the query's list.
    const now = world.query(...terms).slice()
    for (let index = 0, at = 0; watching && index < before.length; index++) {
      const id = before[index]
      const handle = told[id]
      while (at < now.length && now[at] < id) at++
      if (handle === 0 || (now[at] === id && world.handle(id) === handle)) continue
      told[id] = 0
      watcher.despawned?.(handle, id)
    }
    before = now
    for (let index = 0; watching && index < now.length; index++) {
      const id = now[index]
      if (told[id] !== 0) continue
      told[id] = world.handle(id)
      watcher.spawned?.(told[id], id)
    }
  }

  compare()
  const stopHearing = simulation.onTick(compare)
  return () => {
    watching = false
    stopHearing()
  }
}
