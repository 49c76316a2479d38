// Who knows which piece of news. It is judged from the words that reached a resident, whoever or whatever chose them.

import { type Actor, document, event, type Transaction, type WorldView } from 'tickworld'
import * as z from 'zod'
import { wordsOf } from '../memory/words.ts'
import { Agenda, type Entry, partsFrom } from './agenda.ts'
import { DAY, minutesIn, next } from './clock.ts'
import { isWithin, learnPlaces, placeOf } from './places.ts'
import { type News, townOf } from './town.ts'

export interface Knowledge {
  readonly news: string
  /** Those whom it has told, or heard it from. */
  readonly shared: readonly string[]
  /** A rule-based mind would go to its gathering. */
  readonly keen: boolean
  readonly attended: boolean
}

export const KnownNews = document('resident.KnownNews', z.custom<readonly Knowledge[]>())

const Way = z.enum(['start', 'told', 'overheard', 'whisper', 'firsthand'])

export const Learned = event(
  'resident.learned',
  z.object({
    actor: z.string(),
    news: z.string(),
    how: Way,
    from: z.string().optional(),
  }),
)
const Attended = event('resident.attended', z.object({ actor: z.string(), news: z.string() }))

export function mentions(text: string, { keywords }: Pick<News, 'keywords'>): boolean {
  const lower = text.toLowerCase()
  return keywords.every(keyword =>
    keyword.split('|').some(word => word.trim() && lower.includes(word.trim().toLowerCase())),
  )
}

export function knowledgeOf(world: WorldView, id: number, news: string): Knowledge | undefined {
  return world.get(id, KnownNews).find(known => known.news === news)
}

function amend(world: Transaction, id: number, news: string, change: Partial<Knowledge>): void {
  world.set(
    id,
    KnownNews(world.get(id, KnownNews).map(known => (known.news === news ? { ...known, ...change } : known))),
  )
}

/** Notes that a resident and another have spoken of whatever news is in `text`. */
export function markShared(world: Transaction, id: number, text: string, other: string): void {
  for (const item of townOf(world).news) {
    const known = knowledgeOf(world, id, item.name)
    if (known && !known.shared.includes(other) && mentions(text, item))
      amend(world, id, item.name, { shared: [...known.shared, other] })
  }
}

/** Takes in the news that a text holds, and says whether any of it was new. */
export function learnFrom(
  world: Transaction,
  actor: Actor,
  text: string,
  how: z.output<typeof Way>,
  from?: string,
): boolean {
  const { id, name } = actor
  const fresh = townOf(world).news.filter(item => !knowledgeOf(world, id, item.name) && mentions(text, item))
  for (const { name: news, sources, appeal, gathering } of fresh) {
    const keen = sources.includes(name) || how === 'whisper' || how === 'firsthand' || world.random.chance(appeal)
    world.set(id, KnownNews([...world.get(id, KnownNews), { news, shared: [], keen, attended: false }]))
    world.emit(Learned, { actor: name, news, how, from })
    if (gathering) learnPlaces(world, id, [gathering.place])
  }
  if (from !== undefined) markShared(world, id, text, from)
  return fresh.length > 0
}

/** In minutes. */
export function spanOf({ day, start, end }: NonNullable<News['gathering']>): { from: number; to: number } {
  const from = (day - 1) * DAY + minutesIn(start)
  return { from, to: next(from + 1, minutesIn(end)) }
}

/** What rule-based minds call one. */
export const GATHERING = 'gathering'

/** Whether a part of a plan is there and for it. Like news, that is judged from the words, whoever chose them. */
function isPlannedFor({ activity, place }: Entry, { name, keywords, gathering }: News): boolean {
  if (!gathering || !(isWithin(place, gathering.place) || isWithin(gathering.place, place))) return false
  const words = wordsOf(activity)
  const isNamed = wordsOf(`${GATHERING} ${name}`).some(word => words.includes(word))
  return isNamed || mentions(activity, { keywords: keywords.slice(0, 1) })
}

/** For one who has stopped. It attends a gathering that it knows of, if its own plan has brought it there in time. */
export function countAttendance(world: Transaction, { id, name }: Actor, now: number): void {
  for (const item of townOf(world).news) {
    const { name: news, gathering } = item
    if (!gathering) continue
    const { from, to } = spanOf(gathering)
    if (now < from || now >= to || knowledgeOf(world, id, news)?.attended !== false) continue
    const [part] = partsFrom(world.get(id, Agenda).parts, now)
    if (!part || !isPlannedFor(part, item) || !isWithin(placeOf(world, id) ?? '', gathering.place)) continue
    amend(world, id, news, { attended: true })
    world.emit(Attended, { actor: name, news })
  }
}

/** Whether a day has a part for a gathering while it lasts. */
export function hasPlanned(day: readonly Entry[], item: News): boolean {
  if (!item.gathering) return false
  const { from, to } = spanOf(item.gathering)
  return partsFrom(day, from).some(part => part.start < to && isPlannedFor(part, item))
}
