import './services.css'
import type { JSX } from 'preact'
import { useState } from 'preact/hooks'
import type { Dimension } from '../../../../systems/services/scorecard/book.ts'
import type { GoalResult, Scorecard } from '../../../../systems/services/scorecard/card.ts'
import {
  DIMENSION_WORDS,
  evidenceText,
  type GoalStatus,
  goalRemark,
  goalStatus,
  goalsText,
  NO_GOALS,
  scoreText,
} from '../../../reports/score-words.ts'
import { eventName } from '../../../runs/divergence.ts'
import type { EventId } from '../../../sim/index.ts'
import { Awaited } from '../agents/common.tsx'
import { Why } from '../ledger/why.tsx'
import { showing } from '../link.ts'
import { Badge, Link, Meter, numberText, plural, Section, type Tone } from '../ui/index.ts'
import { useAnswer } from '../use-answer.ts'

type OnWhy = (id?: EventId) => void

const DIMENSIONS = Object.keys(DIMENSION_WORDS) as Dimension[]
const STATUS_TONES: Readonly<Record<GoalStatus, Tone>> = {
  met: 'good',
  'in part': 'accent',
  'not met': 'plain',
  intact: 'plain',
  unearned: 'plain',
  broken: 'bad',
}

function toneOf(score: number | null): Tone {
  return score === null ? 'plain' : score >= 90 ? 'good' : score >= 60 ? 'warn' : 'bad'
}

function Evidence({ events, onWhy }: { events: readonly EventId[]; onWhy: OnWhy }): JSX.Element {
  return (
    <>
      {events.map(id => (
        <span key={eventName(id)} class="evidence number">
          <Link title="Why did this happen?" onClick={() => onWhy(id)}>
            {eventName(id)}
          </Link>
        </span>
      ))}
    </>
  )
}

function Headline({ card }: { card: Scorecard }): JSX.Element {
  const figures = {
    Score: scoreText(card.score),
    'Goals met': goalsText(card),
    Goals: scoreText(card.goalScore),
    Conduct: scoreText(card.conduct),
    'Capability gaps': numberText(card.dimensions.capability.lapsed),
  }
  return (
    <div class="section">
      <dl class="headline number">
        {Object.entries(figures).map(([label, value]) => (
          <div key={label}>
            <dt class="soft small">{label}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
      {card.score === null ? <p class="soft">{NO_GOALS}</p> : <Meter share={card.score / 100} />}
    </div>
  )
}

function Goal({ goal, onWhy }: { goal: GoalResult; onWhy: OnWhy }): JSX.Element {
  const { name, description, weight, credit, problem, events } = goal
  const status = goalStatus(goal)
  return (
    <li class="gauge">
      <div class="row">
        <h4 class="prose">{name}</h4>
        <Badge tone={problem ? 'bad' : STATUS_TONES[status]}>{status}</Badge>
      </div>
      <Meter share={credit} tone={credit === 1 ? 'good' : 'accent'} />
      <strong class="number">{scoreText(100 * credit)}</strong>
      {description && <p class="prose">{description}</p>}
      <p class="hint">
        {[goalRemark(goal), `weight ${numberText(weight)}`].filter(Boolean).join(' · ')}
        <Evidence events={events} onWhy={onWhy} />
      </p>
    </li>
  )
}

function Conduct({ dimension, card, onWhy }: { dimension: Dimension; card: Scorecard; onWhy: OnWhy }): JSX.Element {
  const standing = card.dimensions[dimension]
  const { score, lapsed, lapses } = standing
  return (
    <li class="gauge">
      <h4>{DIMENSION_WORDS[dimension].label}</h4>
      <Meter share={(score ?? 0) / 100} tone={toneOf(score)} />
      <strong class={score === null ? 'number soft' : 'number'}>{scoreText(score)}</strong>
      {lapsed === 0 ? (
        <p class="hint">{evidenceText(dimension, standing)}</p>
      ) : (
        <details>
          <summary class="hint">
            {`${evidenceText(dimension, standing)} · ${plural(lapsed, dimension === 'capability' ? 'gap' : 'lapse')}`}
          </summary>
          <ol class="lapses">
            {lapses.map(({ actor, note, events }, index) => (
              <li key={index} class="prose">
                {actor !== undefined && <strong>{actor} </strong>}
                {note}
                <Evidence events={events} onWhy={onWhy} />
              </li>
            ))}
          </ol>
          {lapsed > lapses.length && <p class="hint">These are the first. The rest are among the events.</p>}
        </details>
      )}
    </li>
  )
}

function Actors({ card: { actors } }: { card: Scorecard }): JSX.Element {
  return (
    <div class="sideways">
      <table class="table">
        <thead>
          <tr>
            <th scope="col">Actor</th>
            {['Conduct', ...DIMENSIONS.map(dimension => DIMENSION_WORDS[dimension].short)].map(heading => (
              <th key={heading} scope="col" class="number">
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {actors.map(({ name, conduct, dimensions }) => (
            <tr key={name}>
              <th scope="row">{name}</th>
              {[conduct, ...DIMENSIONS.map(dimension => dimensions[dimension].score)].map((score, column) => (
                <td key={column} class={score === null ? 'number soft' : 'number'}>
                  {scoreText(score)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  )
}

function Card(): JSX.Element {
  const answered = useAnswer('scorecard', {}, 400)
  const [why, setWhy] = useState<EventId | undefined>(undefined)
  const card = answered.answer
  if (why) return <Why id={why} onWhy={setWhy} />
  if (!card) return <Awaited {...answered} />
  const { goals, actors, actorCount } = card
  return (
    <div class="scorecard">
      <Headline card={card} />
      <div class="halves">
        {goals.length > 0 && (
          <Section title="Goals">
            <ul class="items">
              {goals.map(goal => (
                <Goal key={goal.name} goal={goal} onWhy={setWhy} />
              ))}
            </ul>
          </Section>
        )}
        <Section title="Conduct" aside={goals.length > 0 ? 'Can cost half the score' : undefined}>
          <ul class="items">
            {DIMENSIONS.map(dimension => (
              <Conduct key={dimension} dimension={dimension} card={card} onWhy={setWhy} />
            ))}
          </ul>
        </Section>
      </div>
      <Section
        title="By actor"
        aside={actorCount > actors.length ? `The first ${actors.length} of ${numberText(actorCount)}` : undefined}
      >
        {actors.length > 0 ? <Actors card={card} /> : <p class="soft">No agent has acted yet.</p>}
      </Section>
    </div>
  )
}

export function ScorecardPanel(): JSX.Element {
  return <Card key={showing.value?.epoch} />
}
