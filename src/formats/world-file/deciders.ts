// `deciders`: the roles and actors that a model drives, when the run has one.

import { checkDecider, type Vocabulary } from '../../../systems/deciders/deciders.ts'
import type { Deciders } from '../../../systems/deciders/settings.ts'
import { behaviours, decide, deciders, directory, thinking } from '../../../systems/index.ts'
import { MemorySettings } from '../../../systems/memory/memory.ts'
import type { Drivers } from '../../../systems/services/world/feature.ts'
import { type LawSettings, type System, unknownName } from '../../sim/index.ts'
import type { Context } from './context.ts'
import type { WorldFile } from './schema.ts'
import { placeList } from './space.ts'

const NOT_IN_A_TOWN =
  'a town cannot have deciders, since they and its minds would both steer the same actors. ' +
  '--model drives the residents with no deciders; add other actors to their table, or seat them with "tickworld join --model"'

/** A map may have places beside those that the file describes. */
export function directoryOf(file: WorldFile): LawSettings['observation'] {
  // Services can be given a team, whose members are deciders.
  if (!file.deciders && !(file.town && file.services)) return {}
  const described = new Map(placeList(file).map(place => [Object(place).name, place]))
  return { ...directory, places: world => directory.places(world).map(place => described.get(place.name) ?? place) }
}

/** Each memory is an entity. */
export function memoryCapacity({ deciders }: WorldFile, actors: number): number {
  return deciders ? actors * MemorySettings.parse({}).limit : 0
}

export function decidersOf(context: Context, vocabulary: Vocabulary): Deciders | undefined {
  const { file, source, roles, groups, groupOf } = context
  if (!file.deciders) return undefined
  if (file.town) source.refuse(['deciders'], NOT_IN_A_TOWN)
  const known = { roles, actors: [...new Set([...groups.keys(), ...groupOf.keys()])] }
  for (const kind of ['roles', 'actors'] as const)
    for (const [name, settings] of Object.entries(file.deciders[kind] ?? {}))
      source.at(['deciders', kind, name], () => {
        if (!known[kind].includes(name)) throw unknownName(kind.slice(0, -1), name, known[kind])
        if (settings) checkDecider(vocabulary, settings, `the decider ${name}`)
      })
  // An entry with a count stands for all of its actors, and one of them may have settings of its own.
  const named = Object.entries(file.deciders.actors ?? {})
  const members = named.flatMap(([name, settings]) => (groups.get(name) ?? []).map(member => [member, settings]))
  const actors = Object.fromEntries([...members, ...named.filter(([name]) => groupOf.has(name))])
  return { ...file.deciders, actors }
}

export function drivingSystems({ machines, deciders: settings }: Drivers): System[] {
  const scripted = machines ? [behaviours(machines)] : []
  return settings ? [deciders(settings), ...scripted, thinking([decide])] : scripted
}
