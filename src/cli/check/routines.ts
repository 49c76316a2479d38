// The part of `check` that reads residents' routines as rule-based minds do.

import { givesHours } from '../../../systems/resident/habits.ts'
import { Persona } from '../../../systems/resident/persona.ts'
import { plural } from '../../formats/words.ts'
import type { Options } from '../../sim/assemble.ts'
import { createSimulation } from '../../sim/create.ts'
import type { WorldDefinition } from '../../sim/definition.ts'

const MOST_NAMED = 20

/** Names those whose routine says something, but no hour that a rule can read. A model may well understand it. */
export async function routineNotes(definition: WorldDefinition, options: Options): Promise<string[]> {
  const simulation = await createSimulation(definition, { ...options, threads: undefined })
  try {
    const { world } = simulation
    const names = Array.from(world.query(Persona)).flatMap(id => {
      const { routine } = world.get(id, Persona)
      return routine.trim() === '' || givesHours(routine) ? [] : (world.law.actor(id)?.name ?? [])
    })
    if (names.length === 0) return []
    const shown = names.length > MOST_NAMED ? [...names.slice(0, MOST_NAMED), '...'] : names
    return [
      `Rule-based minds find no hours in the routine of ${plural(names.length, 'resident')}, and assume 07:00 to 23:00: ${shown.join(', ')}. They read English, such as "Wakes at 6:30, works 9-5, bed at 11"`,
    ]
  } finally {
    simulation.dispose()
  }
}
