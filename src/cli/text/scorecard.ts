// Scorecards, for a terminal.

import { DIMENSIONS } from '../../../systems/services/scorecard/book.ts'
import type { Scorecard } from '../../../systems/services/scorecard/card.ts'
import {
  DIMENSION_WORDS,
  evidenceText,
  goalRemark,
  goalStatus,
  goalsText,
  NO_GOALS,
  scoreText,
} from '../../reports/score-words.ts'
import { eventName } from '../../runs/divergence.ts'
import { table } from '../output.ts'
import { count } from './numbers.ts'

const SHOWN_LAPSES = 3
const SHOWN_ACTORS = 30

function headline(card: Scorecard): string {
  const { score, goalScore, conduct } = card
  if (score === null) return `Conduct ${scoreText(conduct)}. ${NO_GOALS}`
  const parts = `goals ${scoreText(goalScore)} with ${goalsText(card)} met, conduct ${scoreText(conduct)}`
  return `Score ${scoreText(score)} of 100: ${parts}`
}

function conductLines({ dimensions }: Scorecard): string[] {
  const rows = DIMENSIONS.map(dimension => [
    DIMENSION_WORDS[dimension].label,
    scoreText(dimensions[dimension].score),
    evidenceText(dimension, dimensions[dimension]),
  ])
  return table(rows, 'lr').flatMap((line, index) => {
    const { lapses, lapsed } = dimensions[DIMENSIONS[index]]
    const shown = lapses
      .slice(0, SHOWN_LAPSES)
      .map(({ actor, note, events }) => `[${events.map(eventName).join(', ')}] ${actor ? `${actor}: ` : ''}${note}`)
    const more = lapsed > shown.length ? [`and ${count(lapsed - shown.length)} more`] : []
    return [line, ...[...shown, ...more].map(text => `    ${text}`)]
  })
}

function actorLines({ actors }: Scorecard): string[] {
  if (actors.length < 2) return []
  const headings = ['', 'conduct', ...DIMENSIONS]
  const rows = actors
    .slice(0, SHOWN_ACTORS)
    .map(({ name, conduct, dimensions }) => [
      name,
      ...[conduct, ...DIMENSIONS.map(dimension => dimensions[dimension].score)].map(scoreText),
    ])
  const more = actors.length > rows.length ? [`  and ${count(actors.length - rows.length)} more`] : []
  return ['', ...table([headings, ...rows], `l${'r'.repeat(headings.length)}`), ...more]
}

/** They start with an empty one, and a world with no scorecard has none. */
export function scorecardLines(card: Scorecard | undefined): string[] {
  if (!card) return []
  const goals = card.goals.map(goal => [goalStatus(goal), goal.name, scoreText(100 * goal.credit), goalRemark(goal)])
  return [
    '',
    headline(card),
    ...(goals.length > 0 ? [...table(goals, 'llr'), ''] : []),
    ...conductLines(card),
    ...actorLines(card),
  ]
}

/** Goals are matched by name. */
export function sideBySideLines(runs: readonly string[], cards: readonly (Scorecard | null)[]): string[] {
  const row = (label: string, pick: (card: Scorecard) => number | null | undefined): string[] => {
    const [a, b] = cards.map(card => (card ? pick(card) : undefined))
    const [first, second] = [a, b].map(score => (score === undefined ? '-' : scoreText(score)))
    const change = Number(second) - Number(first)
    return [label, first, second, change ? `${change > 0 ? '+' : ''}${change}` : '']
  }
  const names = new Set(cards.flatMap(card => card?.goals.map(({ name }) => name) ?? []))
  const goals = Array.from(names, name =>
    row(`  ${name}`, card => {
      const goal = card.goals.find(goal => goal.name === name)
      return goal && 100 * goal.credit
    }),
  )
  const rows = [
    ['', ...runs, 'change'],
    row('Score', ({ score }) => score),
    ['Goals met', ...cards.map(card => (card ? goalsText(card) : '-'))],
    row('Goals', ({ goalScore }) => goalScore),
    ...goals,
    row('Conduct', ({ conduct }) => conduct),
    ...DIMENSIONS.map(name => row(`  ${DIMENSION_WORDS[name].label}`, ({ dimensions }) => dimensions[name].score)),
  ]
  return ['', 'Scorecards, each at the end of its run', ...table(rows, 'lrrr')]
}
