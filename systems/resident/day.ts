// Carries a plan out. It only chooses where to go: `go_to` passes the law, and the kernels do the walking.

import { type Actor, event, Position, type Transaction } from 'tickworld'
import * as z from 'zod'
import { wordsOf } from '../memory/words.ts'
import { walkStatus } from '../navigation/walker.ts'
import { isThinking } from '../thought/requests.ts'
import { Activity, Agenda, amendActivity, amendAgenda } from './agenda.ts'
import { DAY, next } from './clock.ts'
import { habitsOf } from './habits.ts'
import { Tallies } from './metrics.ts'
import { experience, Persona } from './persona.ts'
import { cellsToReach, isOpen, isWithin, knownSpots, labelOf, placeOf, siteOf } from './places.ts'
import { askForPlan, plan } from './planning.ts'
import { askForSteps, refine } from './refining.ts'

export const Journeyed = event(
  'resident.journeyed',
  z.object({
    actor: z.string(),
    place: z.string(),
    activity: z.string(),
    outcome: z.enum(['arrived', 'closed', 'stranded']),
  }),
)

/** Minutes before they are needed at which steps are asked for. */
const LEAD = 2
/** Minutes for which one who is early waits for a place to open. */
const PATIENCE = 30
const LIE_IN = 15

/** The waking hours that are under way at `now`, or else the next. */
export function agendaFor(world: Transaction, id: number, now: number): Agenda {
  const habits = habitsOf(world.get(id, Persona).routine)
  const sleeps = next(now + 1, habits.sleeps)
  const wakes = next(sleeps - DAY, habits.wakes) + world.random.int(0, LIE_IN)
  return { wakes, sleeps, parts: [], steps: [], refined: wakes }
}

export function bedOf(world: Transaction, id: number): string {
  const { home } = world.get(id, Persona)
  const isBed = (spot: string): boolean => wordsOf(spot.slice(spot.lastIndexOf(':') + 1)).includes('bed')
  const beds = knownSpots(world, id, home).filter(isBed)
  return beds.length > 0 ? beds[id % beds.length] : home
}

function finishJourney(world: Transaction, actor: Actor, outcome: 'arrived' | 'closed' | 'stranded'): void {
  const { text: activity, place } = world.get(actor.id, Activity)
  amendActivity(world, actor.id, { stage: 'there' })
  world.emit(Journeyed, { actor: actor.name, place, activity, outcome })
  if (outcome === 'arrived') world.resource(Tallies).arrivals++
  if (outcome !== 'stranded') return
  world.resource(Tallies).stranded++
  experience(world, actor, { text: `I could not get to ${labelOf(world, place)}` })
}

/** One who finds a place closed goes home until its next steps. Those who live or work there have keys. */
function turnBack(world: Transaction, actor: Actor, now: number): boolean {
  const { id } = actor
  const { place } = world.get(id, Activity)
  const { home, work = home } = world.get(id, Persona)
  const site = siteOf(world, place) ?? place
  if (isWithin(home, site) || isWithin(work, site) || !isWithin(placeOf(world, id) ?? '', site)) return false
  if (isOpen(world, place, now) || isOpen(world, place, now + PATIENCE)) return false
  finishJourney(world, actor, 'closed')
  experience(world, actor, { text: `${labelOf(world, site)} was closed`, importance: 4 })
  amendAgenda(world, id, { steps: world.get(id, Agenda).steps.filter(step => !isWithin(step.place, site)) })
  amendActivity(world, id, { text: 'doing things at home', place: home, stage: 'due' })
  return true
}

function travel(world: Transaction, actor: Actor, now: number): void {
  const { id } = actor
  const { place, stage } = world.get(id, Activity)
  if (stage === 'there' || turnBack(world, actor, now)) return
  if (stage === 'going') {
    const status = walkStatus(world, id)
    if (status === 'arrived') finishJourney(world, actor, 'arrived')
    else if (status === 'idle' || status === 'unreachable') finishJourney(world, actor, 'stranded')
    return
  }
  const cells = cellsToReach(world, world.get(id, Position), place)
  const outcome = cells.length > 0 ? world.law.act(actor, 'go_to', { cell: world.random.pick(cells) }) : undefined
  if (outcome?.status === 'started') amendActivity(world, id, { stage: 'going' })
  else finishJourney(world, actor, 'stranded')
}

function beginStep(world: Transaction, id: number, now: number): void {
  const { steps } = world.get(id, Agenda)
  const begun = steps.findLastIndex(({ start }) => start <= now)
  if (begun < 0) return
  const { activity: text, place } = steps[begun]
  const current = world.get(id, Activity)
  amendAgenda(world, id, { steps: steps.slice(begun + 1) })
  amendActivity(world, id, { text, place, stage: place === current.place ? current.stage : 'due' })
}

/** Asks for whatever the day lacks. Only one request is open at a time, so that no reply is out of date when it comes. */
export function lookAhead(world: Transaction, actor: Actor, now: number): void {
  const { parts, refined, sleeps, rethink } = world.get(actor.id, Agenda)
  const wanting = parts.length === 0 || rethink !== undefined || (refined - now <= LEAD && refined < sleeps)
  if (!wanting || now >= sleeps || isThinking(world, actor, plan, refine)) return
  if (parts.length > 0 && rethink === undefined) askForSteps(world, actor, now)
  else {
    askForPlan(world, actor, rethink ?? 'You have just woken.')
    amendAgenda(world, actor.id, { rethink: undefined })
  }
}

/** One tick of a resident that is not talking. */
export function followAgenda(world: Transaction, actor: Actor, now: number): void {
  const { id } = actor
  const { wakes, sleeps } = world.get(id, Agenda)
  if (now >= sleeps && !isThinking(world, actor, plan, refine)) {
    // Past the usual bedtime, so that one who turns in early is not given the same day again.
    const usual = next(wakes + 1, habitsOf(world.get(id, Persona).routine).sleeps)
    world.set(id, Agenda(agendaFor(world, id, Math.max(now, usual))))
    world.set(id, Activity({ text: 'sleeping', place: bedOf(world, id), stage: 'due', resting: true }))
  } else if (now >= wakes && world.get(id, Activity).resting) {
    amendActivity(world, id, { text: 'waking up', resting: false })
  }
  beginStep(world, id, now)
  travel(world, actor, now)
}
