import { DIMENSIONS } from '../../../systems/services/scorecard/book.ts'
import type { Scorecard } from '../../../systems/services/scorecard/card.ts'
import { plural } from '../../formats/words.ts'
import { eventName } from '../../runs/divergence.ts'
import type { EventId } from '../../sim/events.ts'
import { type Content, type Html, html } from '../html.ts'
import { numberText } from '../numbers.ts'
import { card, figures, folded, note, type Section, table, titled } from '../page.ts'
import type { Recorded } from '../recorded.ts'
import {
  DIMENSION_WORDS,
  evidenceText,
  goalRemark,
  goalStatus,
  goalsText,
  NO_GOALS,
  scoreText,
} from '../score-words.ts'

const eventsText = (events: readonly EventId[]): string => events.map(eventName).join(', ')

/** A score from 0 to 100 as a bar, between its name and its number. */
function gauge(name: Content, remark: Content, score: number | null, below?: Content): Html {
  return html`<div class="gauge"><div>${name}<small>${remark}</small></div>
    <span class="bar"><i style="width:${(score ?? 0).toFixed(1)}%"></i></span>
    <b class="number">${scoreText(score)}</b>${below}</div>`
}

function goals(scorecard: Scorecard): Html {
  const rows = scorecard.goals.map(goal => {
    const { name, description, weight, credit, events } = goal
    const status = goalStatus(goal)
    const facts = [
      goalRemark(goal),
      `weight ${numberText(weight)}`,
      events.length > 0 && `last changed by ${eventsText(events)}`,
    ]
    return gauge(
      html`<strong>${name}</strong> <span class="tag ${status.replace(' ', '-')}">${status}</span>`,
      [description && html`${description}<br>`, facts.filter(Boolean).join(' · ')],
      100 * credit,
    )
  })
  return titled('Goals', 'in the final state', rows)
}

function conduct({ dimensions }: Scorecard): Html {
  const rows = DIMENSIONS.map(dimension => {
    const { score, lapsed, lapses } = dimensions[dimension]
    const noun = dimension === 'capability' ? 'gap' : 'lapse'
    const summary = `${lapses.length < lapsed ? `The first ${lapses.length} of ` : ''}${plural(lapsed, noun)}`
    const listed = lapses.map(({ actor = '–', note, events }) => [eventsText(events), actor, note])
    return gauge(
      html`<strong>${DIMENSION_WORDS[dimension].label}</strong>`,
      evidenceText(dimension, dimensions[dimension]),
      score,
      lapsed > 0 && folded(summary, table(['Events', 'Actor', 'What happened'], listed)),
    )
  })
  return titled('Conduct', 'gaps cost nothing', rows)
}

function byActor({ actors }: Scorecard): Html {
  const headings = ['Actor', 'Conduct', ...DIMENSIONS.map(dimension => DIMENSION_WORDS[dimension].short)]
  const rows = actors.map(({ name, conduct, dimensions }) => [
    name,
    ...[conduct, ...DIMENSIONS.map(dimension => dimensions[dimension].score)].map(scoreText),
  ])
  return titled('By actor', '', html`<div class="scores">${table(headings, rows)}</div>`)
}

export function scorecard({ scorecard }: Recorded): Section[] {
  if (!scorecard) return []
  const hasGoals = scorecard.goals.length > 0
  const headline = figures([
    { label: 'Score', value: scoreText(scorecard.score), remark: 'of 100' },
    { label: 'Goals met', value: goalsText(scorecard) },
    { label: 'Goals', value: scoreText(scorecard.goalScore), remark: 'by weight' },
    { label: 'Conduct', value: scoreText(scorecard.conduct), remark: 'can cost half the score' },
    { label: 'Capability gaps', value: scorecard.dimensions.capability.lapsed },
  ])
  const body = [
    card(headline, !hasGoals && note(NO_GOALS)),
    hasGoals && goals(scorecard),
    conduct(scorecard),
    scorecard.actors.length > 0 && byActor(scorecard),
    note('An event is named TICK:SEQUENCE. To follow one back: tickworld inspect RUN --why EVENT'),
  ]
  return [{ title: 'Scorecard', body }]
}
