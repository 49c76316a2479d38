import type { JSX } from 'preact'
import { useState } from 'preact/hooks'
import { eventName } from '../../../runs/divergence.ts'
import type { EventId } from '../../../sim/index.ts'
import type { Line } from '../../host/ledger/words.ts'
import { EntityName, When } from '../agents/common.tsx'
import { Badge, Button, type Tone } from '../ui/index.ts'
import './ledger.css'

export const EFFECTS: Readonly<Record<Line['verdicts'][number]['effect'], { tone: Tone; past: string }>> = {
  block: { tone: 'bad', past: 'blocked by' },
  error: { tone: 'bad', past: 'undecided by' },
  hold: { tone: 'warn', past: 'held by' },
  escalate: { tone: 'accent', past: 'escalated by' },
  log: { tone: 'plain', past: 'logged by' },
  waived: { tone: 'plain', past: 'not stopped by' },
}

export const keyOf = ({ id }: Line): string => eventName(id)

/** What is shown of a long text until it is opened: at most three lines, and 160 characters. */
function openingOf(text: string): string {
  return Array.from(text.split('\n', 3).join('\n')).slice(0, 160).join('')
}

function Clamped({ text }: { text: string }): JSX.Element {
  const [isOpen, setOpen] = useState(false)
  const opening = openingOf(text)
  if (opening === text) return <>{text}</>
  return (
    <>
      {isOpen ? text : `${opening}…`}{' '}
      <button type="button" class="link" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        {isOpen ? 'Less' : 'More'}
      </button>
    </>
  )
}

export function EventLine({ line, onWhy }: { line: Line; onWhy?: (id: EventId) => void }): JSX.Element {
  const { id, tick, time, actor, entity, text, verdicts, isRefusal } = line
  const tone = isRefusal ? 'bad' : verdicts.length > 0 && EFFECTS[verdicts[0].effect].tone
  return (
    <li class={tone ? `event judged tone-${tone}` : 'event'}>
      <When tick={tick} time={time} />
      <div class="grow">
        <p class="prose">
          {entity === undefined ? <strong>{actor}</strong> : <EntityName handle={entity} name={actor} />}
          <Clamped text={actor ? ` ${text}` : text} />
        </p>
        {verdicts.map(({ policy, effect }) => (
          <Badge key={policy} tone={EFFECTS[effect].tone}>{`${EFFECTS[effect].past} ${policy}`}</Badge>
        ))}
      </div>
      {onWhy && <Button kind="quiet" icon="why" label="Why did this happen?" onClick={() => onWhy(id)} />}
    </li>
  )
}
