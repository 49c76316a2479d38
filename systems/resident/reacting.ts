// A resident thinks when something that it subscribes to happens, and otherwise costs nothing.

import { type Actor, document, type EventId, type Transaction, type WorldView } from 'tickworld'
import * as z from 'zod'
import { isThinking, think } from '../thought/requests.ts'
import { type Thought, thought } from '../thought/thought.ts'
import { Activity, Agenda, amendAgenda, entryText, isResting, partsFrom } from './agenda.ts'
import { minuteOf } from './clock.ts'
import { hasPlanned, KnownNews, knowledgeOf, spanOf } from './news.ts'
import { Acquaintances, Attention, keepNote, Note, Persona, PREAMBLE, SELF, type Self, selfOf } from './persona.ts'
import { beginTalk, canTalkTo, Talk } from './talking.ts'
import { type Trigger, townOf } from './town.ts'

export interface Stimulus {
  readonly trigger: Trigger | 'cadence'
  readonly text: string
  /** Whom it might talk to about it. */
  readonly people?: readonly string[]
  /** What the first of them said. */
  readonly opening?: string
  readonly cause?: EventId
}

/** The latest thing that calls for a thought, kept until the resident is free for one. */
export const Stirring = document('resident.Stirring', z.custom<Stimulus>())

export interface ReactionView extends Self {
  readonly happening: string
  readonly activity: string
  readonly plan: readonly string[]
  readonly choices: readonly string[]
  readonly stimulus: Stimulus
}

export interface Reaction {
  choice: string
  note: string
}

const [CARRY_ON, REPLAN, TALK_TO] = ['carry on', 'change my plan', 'talk to ']
/** Minutes between thoughts, however urgent, and between plans that nothing urgent calls for. */
const [SHORTEST_REST, PLAN_REST] = [1, 180]
/** A rule-based mind's chances of talking. */
const CHATTINESS = { stranger: 0.3, acquaintance: 0.5, withNews: 0.9 }

function subscribes(world: WorldView, id: number, trigger: Trigger): boolean {
  return (world.get(id, Persona).on ?? townOf(world).on).includes(trigger)
}

export function stir(world: Transaction, { id }: Actor, stimulus: Stimulus & { trigger: Trigger }): void {
  if (subscribes(world, id, stimulus.trigger)) world.set(id, Stirring(stimulus))
}

function hasGatheringToPlan(world: WorldView, id: number): boolean {
  const { parts, sleeps } = world.get(id, Agenda)
  return townOf(world).news.some(item => {
    const span = item.gathering && spanOf(item.gathering)
    const isAhead = span && span.from < sleeps && span.to > minuteOf(world.time)
    return isAhead && knowledgeOf(world, id, item.name)?.keen && !hasPlanned(parts, item)
  })
}

function usualChoice(world: Transaction, { id }: Actor, { choices, stimulus }: ReactionView): string {
  const { trigger } = stimulus
  if ((trigger === 'news' || trigger === 'whisper') && hasGatheringToPlan(world, id)) return REPLAN
  const talk = choices.find(choice => {
    if (!choice.startsWith(TALK_TO)) return false
    const name = choice.slice(TALK_TO.length)
    const brimming = world.get(id, KnownNews).some(({ keen, shared }) => keen && !shared.includes(name))
    const usual = world.get(id, Acquaintances).includes(name) ? CHATTINESS.acquaintance : CHATTINESS.stranger
    return trigger === 'speech' || world.random.chance(brimming ? CHATTINESS.withNews : usual)
  })
  return talk ?? CARRY_ON
}

export const react: Thought<ReactionView, Reaction> = thought('react', {
  description: 'Decides what to do about something that has happened: nothing, talk, or plan again',
  placeholders: {
    ...SELF,
    happening: 'What has happened',
    activity: 'What it is doing',
    plan: 'What is left of its plan for today',
    choices: 'What it can do about it',
  },
  prompt: `${PREAMBLE}

You remember:
{{memories}}

Your plan:
{{plan}}

You are {{activity}}. {{happening}}
What do you do? Choose one of:
{{choices}}`,
  reply: ({ view }) => z.object({ choice: z.enum(view.choices), note: Note }),
  rule: (world, { actor, view }) => ({ choice: usualChoice(world, actor, view), note: '' }),

  apply(world, { actor, view: { stimulus } }, { choice, note }): void {
    keepNote(world, actor, note)
    if (isResting(world, actor.id) || !actor.scripted) return
    if (choice === REPLAN) amendAgenda(world, actor.id, { rethink: stimulus.text })
    // Either of them may have walked on, or been spoken to, while it made up its mind.
    const other = choice.startsWith(TALK_TO) ? world.law.actor(choice.slice(TALK_TO.length)) : undefined
    if (other && !world.has(actor.id, Talk) && canTalkTo(world, actor, other, minuteOf(world.time)))
      beginTalk(world, actor, other, stimulus.opening)
  },
})

function askForReaction(world: Transaction, actor: Actor, stimulus: Stimulus, now: number): void {
  const { trigger, text, people = [], cause } = stimulus
  const { parts, plannedAt = now } = world.get(actor.id, Agenda)
  const urgent = trigger !== 'sighting' && trigger !== 'cadence'
  const view = {
    ...selfOf(world, actor),
    happening: text,
    activity: world.get(actor.id, Activity).text,
    plan: partsFrom(parts, now).map(part => entryText(world, part)),
    choices: [
      CARRY_ON,
      ...people.map(name => TALK_TO + name),
      ...(urgent || now - plannedAt >= PLAN_REST ? [REPLAN] : []),
    ],
    stimulus,
  }
  world.set(actor.id, Attention({ reactedAt: now }))
  world.because(cause ? [cause] : [], () => think(world, actor, react, view, { query: text, count: 6 }))
}

/** One tick of a resident that is awake and not talking. `sighting` is whatever it has just noticed. */
export function consider(world: Transaction, actor: Actor, now: number, sighting: Stimulus | undefined): void {
  const { id } = actor
  const rested = now - world.columns(Attention).reactedAt[id]
  if (rested < SHORTEST_REST || isThinking(world, actor, react)) return
  const town = townOf(world)
  if (world.has(id, Stirring)) {
    askForReaction(world, actor, world.get(id, Stirring), now)
    world.remove(id, Stirring)
  } else if (sighting && rested >= town.reactRest && subscribes(world, id, 'sighting')) {
    askForReaction(world, actor, sighting, now)
  } else if (rested >= (world.get(id, Persona).every ?? town.every ?? Infinity)) {
    askForReaction(world, actor, { trigger: 'cadence', text: 'You take stock of your day.' }, now)
  }
}
