// What is written beside an entity: its name, what it is doing and what it has just said.

import { Usable } from '../../../../systems/actions/objects.ts'
import { Behaviour } from '../../../../systems/behaviour/behaviours.ts'
import { Activity, doingOf } from '../../../../systems/resident/agenda.ts'
import { Talk } from '../../../../systems/resident/talking.ts'
import type { Contents } from '../../../formats/look/contents.ts'
import type { Component } from '../../../sim/ecs/component.ts'
import { ActorRecord } from '../../../sim/law/actors.ts'
import type { WorldView } from '../../../sim/world.ts'
import { clip } from '../agents/bounded.ts'
import type { Marked } from './marks.ts'
import type { Caption } from './types.ts'

/** With more on show than this, none could be read. */
const MAX_CAPTIONS = 300
/** How long words stay up. */
const SPEECH_TICKS = 10
const MAX_LETTERS = 200

const clipped = (text: string | undefined): string | undefined => text && clip(text, MAX_LETTERS)

/** By speaker, the latest words that any of these heard aloud or in a channel. A private message is not speech. */
function recentSpeech(world: WorldView, hearers: readonly number[]): Map<string, { tick: number; text: string }> {
  const said = new Map<string, { tick: number; text: string }>()
  for (const id of hearers) {
    for (const message of world.law.inbox(id).messages) {
      const { from, tick, spoken, channel } = message
      const isFresh = tick > world.tick - SPEECH_TICKS && tick >= (said.get(from)?.tick ?? 0)
      if (isFresh && (spoken || channel !== undefined)) said.set(from, message)
    }
  }
  return said
}

export function hasNames({ world, items }: Contents): boolean {
  if (world.space === 'graph' || (world.space === 'grid' && world.grid.places.addresses.length > 0)) return true
  return [ActorRecord, Usable].some(component => items.includes(component) && world.query(component).length > 0)
}

export function captionsOf({ world, items }: Contents, { numbers }: Marked, kept: number | undefined): Caption[] {
  const has = (id: number, component: Component): boolean => items.includes(component) && world.has(id, component)
  const onShow = (component: Component): number[] => {
    const ids = items.includes(component) ? world.query(component).filter(id => numbers[id] > 0) : []
    return Array.from(ids.length > MAX_CAPTIONS ? ids.filter(id => id === kept) : ids)
  }
  const actors = onShow(ActorRecord)
  const said = recentSpeech(world, actors)

  function speechOf(id: number, name: string): string | undefined {
    if (!has(id, Activity)) return said.get(name)?.text
    // A resident's line stays up until it is answered, or the two part.
    const line = world.has(id, Talk) ? world.get(id, Talk).lines.at(-1) : undefined
    return line?.speaker === name ? line.text : world.law.actor(id)?.scripted ? undefined : said.get(name)?.text
  }

  function activityOf(id: number): string | undefined {
    if (has(id, Activity)) return world.has(id, Talk) ? 'talking' : doingOf(world, id)
    return has(id, Behaviour) ? world.get(id, Behaviour).progress.message : undefined
  }

  return [
    ...actors.map(id => {
      const { name } = world.get(id, ActorRecord)
      return { mark: numbers[id] - 1, name, activity: clipped(activityOf(id)), speech: clipped(speechOf(id, name)) }
    }),
    ...onShow(Usable).map(id => {
      const { name, state } = world.get(id, Usable)
      return { mark: numbers[id] - 1, name: clipped(name) ?? '', activity: clipped(state) }
    }),
  ]
}
