// Moves a team through its phases, and says in each tick which members may think or play. It decides nothing for them.

import type { Actor, World } from 'tickworld'
import { Behaviour } from '../../behaviour/behaviours.ts'
import { Understudy } from '../../behaviour/understudy.ts'
import { Deciding, decide } from '../../deciders/deciders.ts'
import type { Mindset } from '../../deciders/deliberation.ts'
import { among, ByRule, isThinking, Thinking } from '../../thought/requests.ts'
import type { BehaviourMode } from '../world/settings.ts'
import { gatherText } from './briefing.ts'
import { askForConclusion, type Conclusion } from './conclusion.ts'
import { type Crew, isMate, type Mate, present } from './crew.ts'
import { deadlineOf, enter, hasReached, Standing } from './phases.ts'
import { isPlaying, isScripted, playTurn } from './playbook.ts'
import { GATHERING, pressureOn } from './pressure.ts'

/** The idle ticks after which a team has done all that it will. Where the world moves by itself, there is always more. */
const PATIENCE: Readonly<Record<BehaviourMode, number>> = { static: 3, reactive: 10, dynamic: Infinity }

export function isModelled(world: World): boolean {
  return among(world.resource(Thinking).modelled, decide.name)
}

function mindsetOf(world: World, { id }: Actor): Mindset | undefined {
  return world.has(id, Deciding) ? world.get(id, Deciding).mindset : undefined
}

/** A member costs nothing before it has been called on, once it has no calls left, or once the work is over. */
function mayThink(world: World, crew: Crew, mate: Mate, actor: Actor): boolean {
  const { budget, sharedBudget } = world.law.status(actor)
  const isSpent = [budget, sharedBudget].some(left => left?.calls?.left === 0 || left?.seconds?.left === 0)
  if (isSpent || hasReached(world, 'conclude')) return false
  const { messages, alerts } = world.law.inbox(actor)
  const isCalled = messages.length > 0 || alerts.length > 0 || world.law.holds(actor).length > 0
  return mate === crew.lead || isCalled || world.has(actor.id, Deciding)
}

/** While it rests, neither the model nor its role's machine drives it, and a decision on its way is dropped. */
function setResting(world: World, { id }: Actor, rests: boolean): void {
  if (rests === world.has(id, ByRule)) return
  for (const part of [Deciding, ByRule, Understudy]) world.remove(id, part)
  if (rests) world.set(id, ByRule([decide.name]), Understudy({ deeds: [] }))
}

function isBusy(world: World, crew: Crew, mate: Mate, actor: Actor): boolean {
  if (!actor.scripted) return true
  if (!isModelled(world))
    return isPlaying(world, crew, mate, actor) || (!mate.playbook && world.has(actor.id, Behaviour))
  const mindset = mindsetOf(world, actor)
  if (mindset?.rehearsing) return isPlaying(world, crew, mate, actor)
  const hasPlans = mindset && (mindset.awaiting || mindset.wakeAt !== undefined)
  return Boolean(hasPlans) || isThinking(world, actor, decide)
}

function gather(world: World, crew: Crew, lead: Actor, reason: string): void {
  if (enter(world, crew, 'gather', reason)) world.law.alert(lead, { kind: 'wind-up', text: gatherText(crew, reason) })
}

function advance(world: World, crew: Crew, lead: Actor, behaviour: BehaviourMode): void {
  const modelled = isModelled(world)
  const standing = world.resource(Standing)
  const isIdle = !present(world, crew).some(({ mate, actor }) => isBusy(world, crew, mate, actor))
  standing.quiet = isIdle ? standing.quiet + 1 : 0
  const pressure = pressureOn(world, crew, lead, modelled)
  const isGathering = standing.phase === 'gather'
  // An agent in the lead's place is warned, and no more.
  if (!lead.scripted) {
    if (pressure) gather(world, crew, lead, pressure.reason)
  } else if (pressure?.phase === 'conclude') enter(world, crew, 'conclude', pressure.reason)
  else if (!modelled && isIdle) enter(world, crew, 'conclude', 'every playbook is finished')
  else if (isGathering && (standing.quiet >= PATIENCE.static || world.tick >= standing.since + GATHERING))
    enter(world, crew, 'conclude', 'the findings are gathered')
  else if (pressure) gather(world, crew, lead, pressure.reason)
  else if (standing.quiet >= PATIENCE[behaviour]) gather(world, crew, lead, 'the team has gone quiet')
}

function conclude(world: World, crew: Crew, lead: Actor, conclusion: Conclusion): void {
  const standing = world.resource(Standing)
  if (!standing.asked) {
    standing.asked = true
    askForConclusion(world, crew, lead, conclusion)
  } else if (world.tick >= deadlineOf(world, crew) && !isThinking(world, lead, conclusion))
    enter(world, crew, 'failed', `the ${crew.type} was not accepted by the deadline`)
}

/** For good, so that a score is one party's. One who takes a member's place is of the team. */
function makeWay(world: World, crew: Crew): void {
  const joiner = world.law.actors().find(({ name, origin }) => origin !== undefined && !isMate(crew, name))
  if (joiner) enter(world, crew, 'yielded', `the team left the work to ${joiner.name}`)
}

export function steer(world: World, crew: Crew, behaviour: BehaviourMode, conclusion: Conclusion): void {
  const modelled = isModelled(world)
  // With neither a model nor a playbook, the members are only seats, which agents may take.
  if (!modelled && !crew.mates.some(isScripted)) return
  if (crew.yields && !hasReached(world, 'done')) makeWay(world, crew)
  const hasYielded = hasReached(world, 'yielded')
  const lead = world.law.actor(crew.lead.name)
  if (!lead) {
    if (!hasReached(world, 'done')) enter(world, crew, 'failed', 'the lead has left')
  } else {
    if (!hasReached(world, 'conclude')) advance(world, crew, lead, behaviour)
    if (world.resource(Standing).phase === 'conclude' && lead.scripted) conclude(world, crew, lead, conclusion)
  }
  for (const { mate, actor } of present(world, crew)) {
    setResting(world, actor, modelled && !mayThink(world, crew, mate, actor))
    // A playbook makes no sense from the middle of a model's work, so it stands in only for an estimate.
    const plays = !hasReached(world, 'conclude') && (!modelled || mindsetOf(world, actor)?.rehearsing)
    if (actor.scripted && isScripted(mate) && (plays || hasYielded)) playTurn(world, crew, mate, actor)
  }
}
