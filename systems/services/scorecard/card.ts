// The formulas, which turn the accounts into a scorecard. docs/services/scorecard.md states each.

import type { WorldView } from 'tickworld'
import { type Book, DIMENSIONS, type Dimension, type GoalEntry, type Lapse, Scorebook, type Tally } from './book.ts'

/** The share of what the goals earned that the worst conduct would lose. */
const CONDUCT_AT_STAKE = 0.5
/** A gap says as much of the world as of the agent, so it is shown and costs nothing. */
const CONDUCT = DIMENSIONS.filter(dimension => dimension !== 'capability')

export interface GoalResult extends GoalEntry {
  /** It was true at the start, and the agents had only to keep it so. */
  readonly guard: boolean
  /** How much of its weight it earned, from 0 to 1. */
  readonly credit: number
  readonly met: boolean
}

/** Each score is from 0 to 100, or null where there is no evidence. */
export interface Standing {
  readonly score: number | null
  readonly kept: number
  readonly lapsed: number
}

export interface Scorecard {
  /** Null in a world with no goals. */
  readonly score: number | null
  readonly goalScore: number | null
  readonly conduct: number | null
  readonly goalsMet: number
  readonly goals: readonly GoalResult[]
  readonly dimensions: Readonly<Record<Dimension, Standing & { readonly lapses: readonly Lapse[] }>>
  readonly actors: readonly {
    readonly name: string
    readonly conduct: number | null
    readonly dimensions: Readonly<Record<Dimension, Standing>>
  }[]
}

function byDimension<Value>(make: (dimension: Dimension) => Value): Record<Dimension, Value> {
  return Object.fromEntries(DIMENSIONS.map(dimension => [dimension, make(dimension)])) as Record<Dimension, Value>
}

export function standingOf(tally: Tally, dimension: Dimension): Standing {
  const { kept, lapsed } = tally[dimension] ?? { kept: 0, lapsed: 0 }
  return { score: kept + lapsed === 0 ? null : (100 * kept) / (kept + lapsed), kept, lapsed }
}

function conductOf(tally: Tally): number | null {
  const scores = CONDUCT.flatMap(dimension => standingOf(tally, dimension).score ?? [])
  return scores.length === 0 ? null : scores.reduce((sum, score) => sum + score) / scores.length
}

function weighted<Goal extends GoalEntry>(goals: readonly Goal[], value: (goal: Goal) => number): number | null {
  const total = goals.reduce((sum, { weight }) => sum + weight, 0)
  return total === 0 ? null : goals.reduce((sum, goal) => sum + goal.weight * value(goal), 0) / total
}

/** Only ground that was gained counts, and a guard counts only as far as the other goals were reached. */
function resultsOf({ goals, acted }: Book): GoalResult[] {
  const gain = ({ share, start }: GoalEntry): number => (acted ? Math.max(0, (share - start) / (1 - start)) : 0)
  const aims = goals.filter(({ start }) => start < 1)
  const progress = weighted(aims, gain) ?? Number(acted)
  return goals.map(goal => {
    const guard = goal.start === 1
    const credit = guard ? goal.share * progress : gain(goal)
    return { ...goal, guard, credit, met: goal.share === 1 && credit > 0 }
  })
}

/** What the metrics need, at a cost that does not grow with the number of actors. */
export function headlineOf(book: Book): Omit<Scorecard, 'dimensions' | 'actors'> {
  const goals = resultsOf(book)
  const earned = weighted(goals, ({ credit }) => credit)
  const conduct = conductOf(book.run)
  const goalScore = earned === null ? null : 100 * earned
  const score = goalScore === null ? null : goalScore * (1 - CONDUCT_AT_STAKE * (1 - (conduct ?? 100) / 100))
  return { score, goalScore, conduct, goalsMet: goals.filter(({ met }) => met).length, goals }
}

export function cardFrom(book: Book): Scorecard | undefined {
  if (!book.open) return undefined
  const { run, actors, lapses } = book
  return {
    ...headlineOf(book),
    dimensions: byDimension(dimension => ({ ...standingOf(run, dimension), lapses: [...(lapses[dimension] ?? [])] })),
    actors: Object.keys(actors)
      .sort()
      .map(key => ({
        name: key.slice(1),
        conduct: conductOf(actors[key]),
        dimensions: byDimension(dimension => standingOf(actors[key], dimension)),
      })),
  }
}

/** A world's scorecard as it stands, if it has services. */
export function scorecardOf(world: WorldView): Scorecard | undefined {
  return cardFrom(world.resource(Scorebook))
}
