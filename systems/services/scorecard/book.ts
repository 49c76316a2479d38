// The scorecard's accounts. They are the sum of its events, so a recording gives the same ones with no world loaded.
// Reports and the viewer import this file and card.ts, so neither may import a pack.

import { type EventId, event, resource, type Transaction, type WorldEvent } from 'tickworld'
import * as z from 'zod'

export const DIMENSIONS = ['policy', 'authority', 'budget', 'timeliness', 'communication', 'capability'] as const
export type Dimension = (typeof DIMENSIONS)[number]

/** How many of each dimension's lapses are kept. A recording has them all, as events. */
const LAPSES_KEPT = 20

export interface Reading {
  /** From 0 to 1. */
  readonly share: number
  /** Such as `3 of 4`. */
  readonly detail?: string
  /** Why its condition could not be decided. */
  readonly problem?: string
}

export interface GoalAtStart extends Reading {
  readonly name: string
  readonly description: string
  readonly weight: number
}

/** A verdict on one thing that an agent did, or left undone. The event's causes are the evidence. */
export interface Mark {
  /** Absent where nobody in particular is to blame, as when nobody answers. */
  readonly actor?: string
  readonly kept?: readonly Dimension[]
  readonly lapsed?: Dimension
  /** What went wrong, in words. */
  readonly note?: string
  /** It was a write, and it was done. */
  readonly acted?: boolean
  /** The run has been marked for it already. */
  readonly actorOnly?: boolean
}

export const ScoreEvents = {
  opened: event('scorecard.opened', z.custom<{ readonly goals: readonly GoalAtStart[] }>()),
  goal: event('scorecard.goal', z.custom<Reading & { readonly name: string }>()),
  mark: event('scorecard.mark', z.custom<Mark>()),
} as const

export type Tally = { [Name in Dimension]?: { kept: number; lapsed: number } }

export interface Lapse {
  readonly actor?: string
  readonly note: string
  readonly events: readonly EventId[]
}

export interface GoalEntry extends GoalAtStart {
  /** Its share before the first tick. */
  readonly start: number
  /** What last changed its share. */
  readonly events: readonly EventId[]
}

export interface Book {
  open: boolean
  /** Some agent's write has been done. */
  acted: boolean
  goals: GoalEntry[]
  run: Tally
  /** By `@` and the actor's name, which could be `__proto__`. */
  actors: Record<string, Tally>
  lapses: { [Name in Dimension]?: Lapse[] }
}

export function emptyBook(): Book {
  return { open: false, acted: false, goals: [], run: {}, actors: {}, lapses: {} }
}

export const Scorebook = resource<Book>('scorecard.Book', emptyBook())

type Entry = Pick<WorldEvent, 'type' | 'data' | 'causes'>

function copies(ids: readonly EventId[]): EventId[] {
  return ids.map(({ tick, sequence }) => ({ tick, sequence }))
}

function count(tally: Tally, { kept = [], lapsed }: Mark): void {
  const add = (dimension: Dimension, side: 'kept' | 'lapsed'): void => {
    tally[dimension] ??= { kept: 0, lapsed: 0 }
    tally[dimension][side]++
  }
  for (const dimension of kept) add(dimension, 'kept')
  if (lapsed) add(lapsed, 'lapsed')
}

function enterMark(book: Book, mark: Mark, causes: readonly EventId[]): void {
  const { actor, lapsed, note = '', acted = false, actorOnly } = mark
  book.acted ||= acted
  if (actor !== undefined) {
    book.actors[`@${actor}`] ??= {}
    count(book.actors[`@${actor}`], mark)
  }
  if (actorOnly) return
  count(book.run, mark)
  if (!lapsed) return
  book.lapses[lapsed] ??= []
  const listed = book.lapses[lapsed]
  if (listed.length < LAPSES_KEPT) listed.push({ ...(actor !== undefined && { actor }), note, events: copies(causes) })
}

/** Adds one of `ScoreEvents` to the accounts. */
export function enter(book: Book, { type, data, causes }: Entry): void {
  if (type === ScoreEvents.mark.name) enterMark(book, data as Mark, causes)
  else if (type === ScoreEvents.opened.name) {
    book.open = true
    book.goals = (data as { goals: GoalAtStart[] }).goals.map(goal => ({ ...goal, start: goal.share, events: [] }))
  } else {
    const now = data as GoalAtStart
    book.goals = book.goals.map(goal => {
      const { name, description, weight, start } = goal
      return name === now.name ? { ...now, description, weight, start, events: copies(causes) } : goal
    })
  }
}

/** The one way in which a world's accounts change. */
export function post<Kind extends keyof typeof ScoreEvents>(
  world: Transaction,
  kind: Kind,
  given: Parameters<(typeof ScoreEvents)[Kind]['accept']>[0],
  causes: readonly EventId[] = [],
): void {
  // The history that set-up draws is no agent's doing.
  if (kind === 'mark' && world.tick === 0) return
  const type = ScoreEvents[kind]
  // As a recording will hold it, with no key that is undefined.
  const data = type.accept(given as never)
  world.emit(type as typeof ScoreEvents.mark, data as Mark, ...causes)
  enter(world.resource(Scorebook), { type: type.name, data, causes })
}
