// Only a customer who is pressing a case is an actor, so the others cost nothing in a tick. One who is an actor
// anyway, such as a town's resident, stays that one actor, and follows the customers' machine for as long.

import type { Actor, Transaction, WorldView } from 'tickworld'
import { Behaviour, Cameo } from '../../behaviour/behaviours.ts'
import { isResting } from '../../resident/agenda.ts'
import { ByRule } from '../../thought/requests.ts'
import type { Api } from '../kit/api.ts'
import { People, type Person } from '../kit/people.ts'
import { type Case, Cases, isSatisfied, rebuffsOf } from './cases.ts'
import { isSolved } from './channels.ts'
import { isDisputable } from './purchases.ts'
import { isAngry, patienceOf } from './temper.ts'

/** After so many answers that did not help, another is as bad as being shown the door. */
const USELESS_ANSWERS = 3

function atStage(world: WorldView, ...key: [Case['_stage'], person?: string]): Case[] {
  return Cases.list(world, { index: 'stage', equals: key as string[] })
}

export function pressedBy(world: WorldView, { name }: Actor): Case | undefined {
  const person = People.first(world, 'actor', name)
  return person && atStage(world, 'pressing', person.id)[0]
}

/** One who is an actor of the world's own speaks for themselves, unless they have one of `roles`. */
export function isOurs(world: WorldView, { id, actor }: Person, roles: readonly string[]): boolean {
  if (actor === null || roles.includes(world.law.actor(actor)?.role ?? '')) return true
  return [...atStage(world, 'pressing', id), ...atStage(world, 'leaving', id)].length > 0
}

function freeName(world: WorldView, { handle }: Person): string {
  let name = `customer:${handle}`
  for (let number = 2; world.law.actor(name) || People.first(world, 'actor', name); number++)
    name = `customer:${handle}-${number}`
  return name
}

/** Dismisses those who have left, and admits those whose turn it is. */
export function changeCast(api: Api, role: string, byRule: boolean): void {
  const { world } = api
  for (const { id, person } of atStage(world, 'leaving')) {
    const actor = world.law.actor(People.get(world, person).actor ?? '')
    if (actor && world.has(actor.id, Cameo)) for (const part of [Cameo, Behaviour]) world.remove(actor.id, part)
    else {
      if (actor) {
        world.law.dismiss(actor)
        world.despawn(actor.id)
      }
      api.update(People, person, { actor: null })
    }
    api.update(Cases, id, { _stage: 'gone' })
  }
  for (const { id, person } of atStage(world, 'queued')) {
    if (atStage(world, 'pressing', person).length > 0) continue
    const own = world.law.actor(People.get(world, person).actor ?? '')
    if (own) {
      world.set(own.id, Cameo({ role, waits: false }))
      api.update(Cases, id, { _stage: 'pressing' })
      continue
    }
    const name = freeName(world, People.get(world, person))
    api.update(People, person, { actor: name })
    api.update(Cases, id, { _stage: 'pressing' })
    world.law.admit({ name, role }, ...(byRule ? [ByRule('all')] : []))
  }
}

/** A resident lets a case lie while asleep. */
export function keepHours(world: Transaction): void {
  for (const id of world.query(Cameo)) {
    const [cameo, waits] = [world.get(id, Cameo), isResting(world, id)]
    if (cameo.waits !== waits) world.set(id, Cameo({ ...cameo, waits }))
  }
}

/** What a customer observes as `case`. `calm` is the usual patience in seconds, in a world where they do not just wait. */
export function viewOf(world: WorldView, actor: Actor, calm: number | undefined): unknown {
  const row = pressedBy(world, actor)
  if (!row) return undefined
  const person = People.get(world, row.person)
  const { id, about, status, answers, informed, awaiting, followUps, objections, escalated } = row
  const satisfied = isSatisfied(row)
  const seconds = calm === undefined ? undefined : patienceOf(person, row, calm)
  return {
    id,
    about,
    status,
    answers,
    informed,
    awaiting,
    followUps,
    objections,
    escalated,
    satisfied,
    mood: person.mood,
    traits: person.traits,
    vip: person.vip,
    angry: isAngry(person),
    patience: seconds === undefined ? null : Math.max(1, Math.round(seconds / world.clock.secondsPerTick)),
    stalling: !awaiting && answers > 0 && answers <= rebuffsOf(row),
    vague: row._withheld !== null,
    wavering: row._wavering,
    brushedOff: !satisfied && (isSolved(world, row) || (!awaiting && !informed && answers >= USELESS_ANSWERS)),
    disputable: isDisputable(world, row),
  }
}
