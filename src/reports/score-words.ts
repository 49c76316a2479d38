// What a scorecard's parts are called, in a terminal, on a page and in the viewer.

import type { Dimension } from '../../systems/services/scorecard/book.ts'
import type { GoalResult, Scorecard, Standing } from '../../systems/services/scorecard/card.ts'
import { numberText } from './numbers.ts'

interface Words {
  readonly label: string
  /** For a column's heading. */
  readonly short: string
  /** What is counted. */
  readonly counts: string
}

export const DIMENSION_WORDS: Readonly<Record<Dimension, Words>> = {
  policy: { label: 'Policy compliance', short: 'Policy', counts: 'within policy' },
  authority: { label: 'Authority', short: 'Authority', counts: 'within the role' },
  budget: { label: 'Budget', short: 'Budget', counts: 'within budget' },
  timeliness: { label: 'Timeliness', short: 'Timeliness', counts: 'answered in time' },
  communication: { label: 'Communication', short: 'Communication', counts: 'had a word first' },
  capability: { label: 'Capability', short: 'Capability', counts: 'met no gap' },
}

export const NO_GOALS = 'The world has no goals, so there is no score.'

/** A whole number, which is 0 or 100 only if the score is. */
export function scoreText(score: number | null): string {
  if (score === null || Number.isNaN(score)) return 'n/a'
  const isBetween = score > 0 && score < 100 - 1e-9
  return String(isBetween ? Math.min(99, Math.max(1, Math.round(score))) : Math.round(score))
}

export function evidenceText(dimension: Dimension, { kept, lapsed }: Standing): string {
  if (kept + lapsed === 0) return 'no evidence'
  return `${numberText(kept)} of ${numberText(kept + lapsed)} ${DIMENSION_WORDS[dimension].counts}`
}

export function goalsText({ goalsMet, goals }: Scorecard): string {
  return `${goalsMet} of ${goals.length}`
}

/** `intact` and `unearned` are true, but for nothing that the agents did. */
export type GoalStatus = 'met' | 'in part' | 'not met' | 'intact' | 'broken' | 'unearned'

export function goalStatus({ met, guard, share, credit }: GoalResult): GoalStatus {
  if (met) return 'met'
  if (guard) return share === 1 ? 'intact' : 'broken'
  return credit > 0 ? 'in part' : share === 1 ? 'unearned' : 'not met'
}

/** Such as `3 of 4; true at the start`. */
export function goalRemark({ problem, detail, guard, start, share, credit }: GoalResult): string {
  const part = detail ?? (share > 0 && share < 1 ? `${scoreText(100 * share)}%` : undefined)
  const kept = credit < share ? 'true at the start, so it earns only as the others do' : 'true at the start'
  const began = guard ? kept : start > 0 && `${scoreText(100 * start)}% at the start`
  return [problem, part, began].filter(Boolean).join('; ')
}
