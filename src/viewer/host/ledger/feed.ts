import * as z from 'zod'
import { isColumns } from '../../../runs/packing.ts'
import type { EventId, WorldEvent } from '../../../sim/events.ts'
import type { Viewing } from '../handler.ts'
import { chronicleOf, topicsOf } from './chronicle.ts'
import { actorOf, EFFECTS, type Line, lineOf, wordsOf } from './words.ts'

const Text = z.string().max(200)
export const Id = z.strictObject({ tick: z.int().min(0), sequence: z.int().min(0) })

export const FeedQuery = z.strictObject({
  type: Text.optional(),
  /** Whoever did it, or was reached by it. */
  actor: Text.optional(),
  /** As `actor`, by handle. One that is no actor is sought in events' data. */
  entity: z.int().optional(),
  /** `any` is any policy's verdict, and `refused` any refusal. */
  verdict: z.enum(['any', ...EFFECTS, 'refused']).optional(),
  /** The changes to one record of a service, as `KIND ID`. */
  record: z.string().max(1200).optional(),
  text: Text.default(''),
  before: Id.optional(),
  limit: z.int().min(1).max(200).default(40),
})

export interface Feed {
  /** The latest first. */
  readonly lines: readonly Line[]
  /** The `before` of the next page, unless the search has reached the start. A page may be short, or empty. */
  readonly older?: EventId
}

/** What one question may look through. The page asks again to go further. */
const MOST_EVENTS = 5000
const MOST_TICKS = 1000

function mentions({ data }: WorldEvent, handle: number): boolean {
  const values = Object.values(Object(data))
  if (!isColumns(data)) return values.includes(handle)
  return values.some(column => column instanceof Float64Array && column.includes(handle))
}

export async function feedOf(viewing: Viewing, query: z.output<typeof FeedQuery>): Promise<Feed> {
  const { type, actor, entity, verdict, record, text, before, limit } = query
  const { world } = viewing.simulation
  const named = entity !== undefined && viewing.world.law ? world.law.actor(world.resolve(entity) ?? 0) : undefined
  const asked = [
    ['type', type],
    ['actor', actor],
    ['actor', named?.name],
    ['verdict', verdict],
    ['record', record],
  ]
  const topics = asked.flatMap(([kind, value]) => (value === undefined ? [] : `${kind} ${value}`))
  const words = text.toLowerCase().split(/\s+/).filter(Boolean)

  function matches(event: WorldEvent): boolean {
    // Each call that an agent gets right has a mark, which would only say everything twice.
    if (type === undefined && event.type === 'scorecard.mark' && !Object(event.data).lapsed) return false
    const own = topicsOf(event)
    if (!topics.every(topic => own.includes(topic))) return false
    if (entity !== undefined && !named && !mentions(event, entity)) return false
    if (words.length === 0) return true
    const policies = own.filter(topic => topic.includes(' by '))
    const said = [actorOf(event), wordsOf(event), event.type, ...policies].join(' ').toLowerCase()
    return words.every(word => said.includes(word))
  }

  const chronicle = await chronicleOf(viewing)
  const lines: Line[] = []
  let [events, ticks] = [0, 0]
  let last: EventId | undefined
  for await (const event of chronicle.backwards(topics, before?.tick ?? chronicle.tick)) {
    const { id } = event
    if (id.tick === before?.tick && id.sequence >= before.sequence) continue
    if (id.tick !== last?.tick) ticks++
    const isMatch = matches(event)
    if (++events > MOST_EVENTS || ticks > MOST_TICKS || (isMatch && lines.length === limit))
      return { lines, older: last }
    if (isMatch) lines.push(lineOf(viewing, event))
    last = id
  }
  return { lines }
}
