// What a snapshot says of a town and its residents, read by the names of its components.

import type { Memory } from '../../systems/memory/memory.ts'
import type { News, Town } from '../../systems/resident/town.ts'
import type { EntityState, RunState } from '../runs/state.ts'

export interface Townsfolk {
  readonly news: readonly News[]
  /** Each resident's acquaintances, by name. */
  readonly residents: ReadonlyMap<string, ReadonlySet<string>>
}

export const MEMORY_COLUMNS = ['actor', 'text', 'kind', 'importance']

const actorOf = ({ components }: EntityState): string | undefined =>
  (components['law.Actor'] as { name: string } | undefined)?.name

export function townsfolkOf({ entities }: RunState): Townsfolk {
  const town = entities.map(({ components }) => components['resident.Town']).find(Boolean) as Partial<Town> | undefined
  const residents = new Map<string, Set<string>>()
  for (const entity of entities) {
    const [name, known] = [actorOf(entity), entity.components['resident.Acquaintances']]
    if (name !== undefined && Array.isArray(known)) residents.set(name, new Set(known))
  }
  return { news: town?.news ?? [], residents }
}

/** By actor, and the oldest first. */
export function memoryRows({ entities }: RunState): unknown[][] {
  const owners = new Map(entities.map(entity => [entity.id, actorOf(entity)]))
  const held = entities.flatMap(({ components: { Memory, 'memory.RememberedBy': holders } }) => {
    const [owner] = (holders as number[] | undefined) ?? []
    return Memory && owners.get(owner) !== undefined ? { owner, ...(Memory as Memory) } : []
  })
  return held
    .sort((a, b) => a.owner - b.owner || a.number - b.number)
    .map(({ owner, text, kind, importance }) => [owners.get(owner), text, kind, importance])
}
