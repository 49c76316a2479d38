// Turns what reaches a resident into memories: what it sees past the walls, and what the law delivers to its inbox.

import { type Actor, document, type Message, Position, type Transaction } from 'tickworld'
import * as z from 'zod'
import { sight } from '../perception/sight.ts'
import { Seen } from '../perception/window.ts'
import { SightRange } from '../perception/windows.ts'
import { Activity, doingOf, isResting } from './agenda.ts'
import { learnFrom } from './news.ts'
import { Attention, experience, Persona } from './persona.ts'
import { labelOf, learnPlaces, whereabouts } from './places.ts'
import { type Stimulus, stir } from './reacting.ts'
import { canTalkTo, hearLine, Talk } from './talking.ts'
import { townOf } from './town.ts'

type Note = readonly [name: string, minute: number]

/** Whom it has lately taken note of, and when. */
export const Noticed = document('resident.Noticed', z.custom<readonly Note[]>())

/** How many people it takes note of in one look, nearest first. */
const BANDWIDTH = 3
/** Minutes before the same person is worth noting again. */
const FAMILIAR = 60
/** Cells that it walks before it looks round for places again. */
const STRIDE = 3
const IMPORTANCE = { sighting: 1, place: 3, overheard: 2, told: 3, alert: 5, news: 8 }

function survey(world: Transaction, actor: Actor): void {
  const { id } = actor
  const position = world.columns(Position)
  const [x, y] = [position.x[id], position.y[id]]
  const { surveyX, surveyY } = world.columns(Attention)
  if (Math.max(Math.abs(x - surveyX[id]), Math.abs(y - surveyY[id])) < STRIDE) return
  world.set(id, Attention({ surveyX: x, surveyY: y }))
  const view = sight(world).window(id)
  const { radius, size } = view
  const { places } = world.grid
  const { hidden } = Seen
  const cells = view.cells()
  const seen = new Set<string>()
  let last: string | undefined
  for (let at = 0; at < cells.length; at++) {
    if (cells[at] === hidden) continue
    const address = places.at(x + (at % size) - radius, y + Math.floor(at / size) - radius)
    if (address && address !== last) seen.add(address)
    last = address
  }
  for (const site of learnPlaces(world, id, seen))
    experience(world, actor, { text: `I came across ${labelOf(world, site)}`, importance: IMPORTANCE.place })
}

function sightingText(world: Transaction, { id, name }: Actor): string {
  const doing = world.has(id, Talk)
    ? `talking with ${world.get(id, Talk).partner}`
    : world.has(id, Activity) && doingOf(world, id)
  return `${name} is ${doing ? `${doing}, ` : ''}${whereabouts(world, id)}`
}

/** The others in the square that it could see if there were no walls. */
function nearby(world: Transaction, id: number, people: readonly Actor[]): Actor[] {
  const { x, y } = world.columns(Position)
  const { width, height, wrap } = world.grid
  const reach = world.resource(SightRange).radius + 1
  const isNear = (apart: number, size: number): boolean => apart < reach || (wrap && size - apart < reach)
  return people.filter(
    ({ id: other }) =>
      isNear(Math.abs(x[other] - x[id]), width) && isNear(Math.abs(y[other] - y[id]), height) && other !== id,
  )
}

/** Looks round. `people` are the actors on the map. Gives a stimulus if there is someone to talk to. */
export function look(world: Transaction, actor: Actor, people: readonly Actor[], now: number): Stimulus | undefined {
  const { id } = actor
  survey(world, actor)
  const near = nearby(world, id, people)
  if (near.length === 0) return undefined
  const { reactRest, talkRest } = townOf(world)
  const { reactedAt, talkedAt } = world.columns(Attention)
  const isRested = now - talkedAt[id] >= talkRest && now - reactedAt[id] >= reactRest
  const noticed = world.get(id, Noticed)
  const isLately = (note: Note): boolean => now - note[1] < FAMILIAR
  const isFresh = ({ name }: Actor): boolean => !noticed.some(note => note[0] === name && isLately(note))
  const isFree = (other: Actor): boolean => isRested && canTalkTo(world, actor, other, now)
  // Sight costs most, so it is asked only about those of whom something could come.
  const notable = near.filter(other => isFresh(other) || isFree(other)).map(other => other.id)
  if (notable.length === 0) return undefined
  const inSight = sight(world)
    .window(id)
    .things(notable)
    .flatMap(thing => near.find(other => other.id === thing.id) ?? [])
  const fresh = inSight.filter(isFresh).slice(0, BANDWIDTH)
  for (const other of fresh)
    experience(world, actor, { text: sightingText(world, other), importance: IMPORTANCE.sighting })
  if (fresh.length > 0)
    world.set(id, Noticed([...noticed.filter(isLately), ...fresh.map(({ name }) => [name, now] as const)]))

  const free = inSight.filter(isFree).slice(0, BANDWIDTH)
  const text = free.map(other => `${sightingText(world, other)}.`).join(' ')
  return free.length > 0 ? { trigger: 'sighting', text, people: free.map(({ name }) => name) } : undefined
}

function takeIn(world: Transaction, actor: Actor, { from, text, spoken, event: cause }: Message): void {
  const addressed = !spoken || hearLine(world, actor, from, text)
  const isNews = learnFrom(world, actor, text, addressed ? 'told' : 'overheard', from)
  const heard = `${from} ${spoken ? 'said' : 'wrote'}${addressed ? ' to me' : ''}: "${text}"`
  const importance = IMPORTANCE[isNews ? 'news' : addressed ? 'told' : 'overheard']
  experience(world, actor, { text: heard, kind: 'speech', importance })
  const speaker = world.law.actor(from)
  // A resident speaks only to its partner. Anyone else may mean whoever is near.
  const hails = !addressed && speaker !== undefined && !(speaker.scripted && world.has(speaker.id, Persona))
  if (isNews) stir(world, actor, { trigger: 'news', text: heard, cause })
  else if (!spoken) stir(world, actor, { trigger: 'message', text: heard, cause })
  if (hails) stir(world, actor, { trigger: 'speech', text: heard, cause, people: [from], opening: text })
}

/** Takes in what is new in the inbox. A sleeper misses what is spoken, and reacts to the rest on waking. */
export function listen(world: Transaction, actor: Actor): void {
  const { id } = actor
  const { messages, alerts } = world.law.inbox(actor)
  const { message, alert } = world.columns(Attention)
  const [lastMessage, lastAlert] = [message[id], alert[id]]
  const newest = { message: messages.at(-1)?.number ?? 0, alert: alerts.at(-1)?.number ?? 0 }
  if (newest.message === lastMessage && newest.alert === lastAlert) return
  world.set(id, Attention(newest))
  for (const item of messages) {
    if (item.number <= lastMessage || (item.spoken && isResting(world, id))) continue
    world.because([item.event], () => takeIn(world, actor, item))
  }
  for (const { number, text, event: cause } of alerts) {
    if (number <= lastAlert || text === '') continue
    experience(world, actor, { text, importance: IMPORTANCE.alert })
    stir(world, actor, { trigger: 'alert', text, cause })
  }
}
