import type { JSX } from 'preact'
import { useState } from 'preact/hooks'
import type { Recollection } from '../../host/agents/memories.ts'
import { Badge, Button, numberText, plural, SearchField, Select } from '../ui/index.ts'
import { useAnswer } from '../use-answer.ts'
import { Awaited, useSettled, useSteady } from './common.tsx'

const PAGE = 10
const MOST = 500

function Memory({ memory }: { memory: Recollection }): JSX.Element {
  const { text, kind, time, importance, evidence } = memory
  return (
    <li>
      <p class="prose">{text}</p>
      <p class="hint number">
        <Badge tone={kind === 'reflection' ? 'accent' : 'plain'}>{kind}</Badge> {time.slice(5, 16).replace('T', ' ')} ·
        importance {importance}
      </p>
      {evidence.length > 0 && (
        <details>
          <summary class="hint">Rests on {plural(evidence.length, 'memory')}</summary>
          <ul class="quotes small">
            {evidence.map(({ number, text }) => (
              <li key={number} class="prose">
                {text ?? <span class="soft">Forgotten</span>}
              </li>
            ))}
          </ul>
        </details>
      )}
    </li>
  )
}

export function Memories({ entity }: { entity: number }): JSX.Element {
  const [text, setText] = useState('')
  const [kind, setKind] = useState<string | undefined>(undefined)
  const [limit, setLimit] = useState(PAGE)
  const answered = useSteady(useAnswer('memories', { entity, text: useSettled(text).slice(0, 200), kind, limit }, 1000))
  if (!answered.answer) return <Awaited {...answered} />
  const { kinds, matches, memories } = answered.answer
  const options = [{ value: undefined, label: 'All kinds' }, ...kinds.map(value => ({ value, label: value }))]
  const hidden = matches - memories.length
  return (
    <>
      <div class="row">
        <SearchField class="grow" label="Search memories" value={text} onChange={setText} />
        <Select<string | undefined> label="Kind of memory" value={kind} options={options} onChange={setKind} />
      </div>
      {matches === 0 && <p class="soft">No memory matches.</p>}
      <ul class="items">
        {memories.map(memory => (
          <Memory key={memory.number} memory={memory} />
        ))}
      </ul>
      {hidden > 0 && limit === MOST && <p class="hint">Search to find the {numberText(hidden)} older ones.</p>}
      {hidden > 0 && limit < MOST && (
        <Button onClick={() => setLimit(Math.min(MOST, limit + 4 * PAGE))}>Show older ({numberText(hidden)})</Button>
      )}
    </>
  )
}
