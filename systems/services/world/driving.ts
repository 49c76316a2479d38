// A world has one system each for deciders, behaviours and thoughts, so those of all its parts are joined here.

import type { System } from 'tickworld'
import { behaviours, isBehaviours } from '../../behaviour/behaviours.ts'
import { decide, deciders, isDeciders } from '../../deciders/deciders.ts'
import { isThinkingSystem, thinking } from '../../thought/thinking.ts'
import type { Drivers } from './feature.ts'

function joined<Value>(all: readonly (Readonly<Record<string, Value>> | undefined)[]): Record<string, Value> {
  return Object.fromEntries(all.flatMap(part => Object.entries(part ?? {})))
}

/**
 * A world's `own` systems, with what drives the actors of all its `parts`. Where it lists `behaviours` or `thinking`, the
 * joined one takes that place, and otherwise it comes first. Of two machines or deciders for one role, the later wins.
 */
export function driving(parts: readonly Drivers[], own: readonly System[]): System[] {
  const machines = joined([...parts, ...own.filter(isBehaviours)].map(({ machines }) => machines))
  const minds = [...parts.map(({ deciders }) => deciders), ...own.filter(isDeciders).map(({ settings }) => settings)]
  const [roles, actors] = [joined(minds.map(mind => mind?.roles)), joined(minds.map(mind => mind?.actors))]
  const decided = Object.keys({ ...roles, ...actors }).length > 0
  const thoughts = [...new Set([...(decided ? [decide] : []), ...parts.flatMap(({ thoughts = [] }) => thoughts)])]
  const askers = parts.flatMap(({ askers = [] }) => askers)
  const listed = own.find(isThinkingSystem)
  const thinker = listed?.with(thoughts) ?? (thoughts.length > 0 ? thinking(thoughts) : undefined)
  const pondering = thinker ? [...askers, thinker] : askers

  const inPlace = (system: System): System[] => {
    if (system === listed) return pondering
    if (thinker && system === listed?.asking) return [thinker.asking]
    return isBehaviours(system) || isDeciders(system) ? [] : [system]
  }
  const at = Math.max(0, own.findIndex(isBehaviours))
  return [
    ...own.slice(0, at).flatMap(inPlace),
    ...(decided ? [deciders({ roles, actors })] : []),
    ...(Object.keys(machines).length > 0 ? [behaviours(machines)] : []),
    ...(listed ? [] : pondering),
    ...own.slice(at).flatMap(inPlace),
  ]
}
