// Conversations. Each line is one resident's own thought, spoken by the action `say`, so anyone near can overhear it and
// nobody's prompt holds more than they heard.

import { type Actor, document, event, type Transaction, type WorldView } from 'tickworld'
import * as z from 'zod'
import { within } from '../actions/reach.ts'
import { isThinking, think } from '../thought/requests.ts'
import { type Thought, thought } from '../thought/thought.ts'
import { Activity, amendActivity, isResting } from './agenda.ts'
import { minuteOf } from './clock.ts'
import { Tallies } from './metrics.ts'
import { knowledgeOf, markShared, mentions, spanOf } from './news.ts'
import { Acquaintances, Attention, experience, Persona, PREAMBLE, SELF, type Self, selfOf } from './persona.ts'
import { isWithin, labelOf, placeOf, siteOf } from './places.ts'
import { townOf } from './town.ts'

/** One side of a conversation. Times are in minutes. */
export interface Talk {
  readonly partner: string
  /** As this side spoke and heard them. */
  readonly lines: readonly { readonly speaker: string; readonly text: string }[]
  /** `speak` when its time comes, `listen` until then, or `part` once the last line has had its time. */
  readonly next: 'speak' | 'listen' | 'part'
  readonly at: number
}

export const Talk = document('resident.Talk', z.custom<Talk>())
const Conversed = event('resident.conversed', z.object({ actor: z.string(), partner: z.string(), lines: z.int() }))

export interface LineView extends Self {
  readonly partner: string
  readonly acquainted: string
  readonly activity: string
  readonly transcript: readonly string[]
}

export interface Line {
  say: string
  last: boolean
}

const WORDS_A_MINUTE = 100
/** How long it waits for an answer from one who is not thinking of one. */
const PATIENCE = 5

const minutesToSay = (text: string): number => text.split(' ').length / WORDS_A_MINUTE

function amendTalk(world: Transaction, id: number, change: Partial<Talk>): void {
  world.set(id, Talk({ ...world.get(id, Talk), ...change }))
}

function isResident(world: WorldView, { id, scripted }: Actor): boolean {
  return scripted && world.has(id, Persona)
}

function isTalkingWith(world: WorldView, id: number, name: string): boolean {
  return world.has(id, Talk) && world.get(id, Talk).partner === name
}

/** Whether a resident could strike up a conversation with an actor now. */
export function canTalkTo(world: WorldView, actor: Actor, other: Actor, now: number): boolean {
  const { hearing, talkRest } = townOf(world)
  const { id } = other
  const isBusy =
    isResident(world, other) &&
    (now - world.columns(Attention).talkedAt[id] < talkRest || isResting(world, id) || world.has(id, Talk))
  return id !== actor.id && !isBusy && within(world, actor.id, id, hearing)
}

function halt(world: Transaction, actor: Actor, talk: Talk): void {
  world.set(actor.id, Talk(talk), Attention({ idleUntil: 0 }))
  if (world.get(actor.id, Activity).stage !== 'going') return
  world.law.interrupt(actor, 'it stopped to talk')
  amendActivity(world, actor.id, { stage: 'due' })
}

/** `opening` is what the other has just said, if it spoke first. */
export function beginTalk(world: Transaction, actor: Actor, other: Actor, opening?: string): void {
  const now = minuteOf(world.time)
  const lines = opening === undefined ? [] : [{ speaker: other.name, text: opening }]
  halt(world, actor, { partner: other.name, lines, next: 'speak', at: now })
  if (isResident(world, other))
    halt(world, other, { partner: actor.name, lines: [], next: 'listen', at: now + PATIENCE })
}

/** Gives a resident the turn, if the line is its partner's, and says whether it was. */
export function hearLine(world: Transaction, { id }: Actor, speaker: string, text: string): boolean {
  if (!isTalkingWith(world, id, speaker)) return false
  const { lines, next } = world.get(id, Talk)
  const at = minuteOf(world.time) + minutesToSay(text)
  const over = next === 'part' || lines.length + 1 >= townOf(world).lines
  amendTalk(world, id, { lines: [...lines, { speaker, text }], next: over ? 'part' : 'speak', at })
  return true
}

function usualLine(world: Transaction, actor: Actor, { partner, transcript, activity }: LineView): Line {
  const { random } = world
  const { news } = townOf(world)
  const heard = transcript.at(-1) ?? ''
  if (transcript.length < 2) {
    const known = world.get(actor.id, Acquaintances).includes(partner)
    return {
      say: known
        ? random.pick([`Hello, ${partner}.`, `Good to see you, ${partner}.`, `How are you, ${partner}?`])
        : `Hello, I am ${actor.name}.`,
      last: false,
    }
  }
  const untold = news.filter(({ name, gathering }) => {
    const stale = gathering && spanOf(gathering).to <= minuteOf(world.time)
    return !stale && knowledgeOf(world, actor.id, name)?.shared.includes(partner) === false
  })
  const told =
    transcript.length < 4 && untold.find(({ sources, appeal }) => sources.includes(actor.name) || random.chance(appeal))
  if (told) return { say: told.text, last: false }
  if (transcript.length < 4) return { say: `I am ${activity} just now.`, last: false }
  const thanks = news.some(item => mentions(heard, item)) ? 'Thank you for telling me. ' : ''
  return { say: thanks + random.pick(['See you later.', 'I must get on.', 'Take care.']), last: true }
}

export const speak: Thought<LineView, Line> = thought('speak', {
  description: 'Says the next line of a conversation',
  placeholders: {
    ...SELF,
    partner: 'Whom it is talking with',
    acquainted: 'Whether they have met',
    activity: 'What it was doing',
    transcript: 'The lines so far',
  },
  prompt: `${PREAMBLE}

You remember:
{{memories}}

You were {{activity}}, and are now talking with {{partner}}, {{acquainted}}. So far:
{{transcript}}

What do you say next? Speak one or two sentences as yourself. If you pass on news, give its details. Set "last" if it \
ends the conversation.`,
  reply: () => z.object({ say: z.string().min(1).max(400), last: z.boolean() }),
  rule: (world, { actor, view }) => usualLine(world, actor, view),

  apply(world, { actor, view: { partner } }, { say: text, last }): void {
    const { id, name } = actor
    if (!actor.scripted || !isTalkingWith(world, id, partner)) return
    const now = minuteOf(world.time)
    if (world.law.act(actor, 'say', { text }).status !== 'done') {
      amendTalk(world, id, { next: 'part', at: now })
      return
    }
    experience(world, actor, { text: `I said to ${partner}: "${text}"`, kind: 'speech', importance: 2 })
    markShared(world, id, text, partner)
    const lines = [...world.get(id, Talk).lines, { speaker: name, text }]
    // A first line gets its answer, whatever its speaker meant.
    const over = (last && lines.length > 1) || lines.length >= townOf(world).lines
    amendTalk(world, id, {
      lines,
      next: over ? 'part' : 'listen',
      at: now + minutesToSay(text) + (over ? 0 : PATIENCE),
    })
  },
})

export function endTalk(world: Transaction, { id, name }: Actor): void {
  const { partner, lines } = world.get(id, Talk)
  world.remove(id, Talk)
  world.set(id, Attention({ talkedAt: minuteOf(world.time) }))
  if (!lines.some(({ speaker }) => speaker === partner)) return
  const known = world.get(id, Acquaintances)
  if (!known.includes(partner)) world.set(id, Acquaintances([...known, partner]))
  // The one who spoke first tells of it, so that it is counted once.
  const other = world.law.actor(partner)
  if (lines[0].speaker !== name && other && isResident(world, other)) return
  world.resource(Tallies).conversations++
  world.emit(Conversed, { actor: name, partner, lines: lines.length })
}

/** One who is stopped in the street is not yet doing what it set out to do. */
function occupationOf(world: WorldView, id: number): string {
  const { text, place } = world.get(id, Activity)
  const site = siteOf(world, place) ?? place
  return isWithin(placeOf(world, id) ?? '', site) ? text : `on the way to ${labelOf(world, site)}`
}

function askForLine(world: Transaction, actor: Actor, { partner, lines }: Talk): void {
  const view = {
    ...selfOf(world, actor),
    partner,
    acquainted: world.get(actor.id, Acquaintances).includes(partner) ? 'whom you know' : 'whom you have not met before',
    activity: occupationOf(world, actor.id),
    transcript: lines.map(({ speaker, text }) => `${speaker}: ${text}`),
  }
  const query = `${partner} ${lines.at(-1)?.text ?? world.get(actor.id, Persona).goals}`
  think(world, actor, speak, view, { query, count: 8 })
}

/** One tick of a resident that is talking. */
export function converse(world: Transaction, actor: Actor, now: number): void {
  const talk = world.get(actor.id, Talk)
  if (now < talk.at && talk.next !== 'listen') return
  if (isThinking(world, actor, speak)) return
  const other = world.law.actor(talk.partner)
  const resident = other !== undefined && isResident(world, other)
  const gone =
    !other || (resident && (!isTalkingWith(world, other.id, actor.name) || world.get(other.id, Talk).next === 'part'))
  const silent = talk.next === 'listen' && now >= talk.at && !(resident && isThinking(world, other, speak))
  if (gone || silent || talk.next === 'part') endTalk(world, actor)
  else if (talk.next === 'speak') askForLine(world, actor, talk)
}
