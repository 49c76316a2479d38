import { causesOf, type EventReader, effectsOf } from '../../../runs/ledger.ts'
import type { EventId, WorldEvent } from '../../../sim/events.ts'
import { bounded } from '../agents/bounded.ts'
import type { Viewing } from '../handler.ts'
import { chronicleOf } from './chronicle.ts'
import { type Line, lineOf } from './words.ts'

export interface Explanation {
  readonly event: Line
  readonly data: unknown
  /** The system that emitted it, or `input` or `setup`. */
  readonly source: string
  /** Both are in order of time. Effects go on past the tick on show, as far as the track does. */
  readonly causes: readonly Line[]
  readonly effects: readonly Line[]
  readonly hasEarlier: boolean
  /** The tick at which the search for effects stopped, if that was before the end. */
  readonly searchedTo?: number
}

const MOST_LINES = 30
const MOST_EVENTS = 50_000

interface Ration extends EventReader {
  stoppedAt?: number
}

/** Runs dry after some reads, or some events beyond a tick, since a chain may be as long as the run. */
function rationed(store: EventReader, after: number): Ration {
  let [reads, events] = [0, 0]
  const ration: Ration = {
    location: store.location,
    info: () => store.info(),
    async *read(table, filter): AsyncGenerator<readonly WorldEvent[]> {
      if (++reads > MOST_LINES + 2) return
      for await (const page of store.read(table, filter)) {
        yield page
        const { tick } = page[page.length - 1].id
        if (tick > after) events += page.length
        if (events < MOST_EVENTS) continue
        ration.stoppedAt = tick
        return
      }
    },
  }
  return ration
}

export async function explain(viewing: Viewing, id: EventId): Promise<Explanation> {
  const { store } = await chronicleOf(viewing)
  const [event, ...causes] = await causesOf(rationed(store, id.tick), id)
  const later = rationed(store, id.tick)
  const effects: WorldEvent[] = []
  for await (const effect of effectsOf(later, id)) if (effects.push(effect) > MOST_LINES) break
  const line = (one: WorldEvent): Line => lineOf(viewing, one)
  return {
    event: line(event),
    data: bounded(event.data),
    source: event.source,
    causes: causes.slice(0, MOST_LINES).reverse().map(line),
    effects: effects.slice(1).map(line),
    hasEarlier: causes.length > MOST_LINES || (causes.at(-1) ?? event).causes.length > 0,
    searchedTo: effects.length > MOST_LINES ? effects[MOST_LINES].id.tick : later.stoppedAt,
  }
}
