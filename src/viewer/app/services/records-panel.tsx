import './services.css'
import type { JSX } from 'preact'
import { useState } from 'preact/hooks'
import type { EventId } from '../../../sim/index.ts'
import { Awaited, useSettled, useSteady } from '../agents/common.tsx'
import { EventLine, keyOf } from '../ledger/event-line.tsx'
import { Why } from '../ledger/why.tsx'
import { type AnswerOf, type InputOf, showing } from '../link.ts'
import { Button, Empty, JsonTree, Link, numberText, SearchField, Section, Select } from '../ui/index.ts'
import { useAnswer } from '../use-answer.ts'

type Chosen = InputOf<'record'>
type Kinds = AnswerOf<'recordKinds'>

function Detail({ chosen, onClose }: { chosen: Chosen; onClose: () => void }): JSX.Element {
  const { kind, id } = chosen
  const answered = useAnswer('record', chosen)
  const history = useAnswer('events', { record: `${kind} ${id}`, limit: 20 }, 1000).answer
  const [why, setWhy] = useState<EventId | undefined>(undefined)
  if (why) return <Why id={why} onWhy={setWhy} />
  const { answer } = answered
  return (
    <>
      <div class="section">
        <div class="row">
          <Button kind="quiet" icon="left" label="Back to the list" onClick={onClose} />
          <h2 class="clip">{`${kind} ${id}`}</h2>
        </div>
      </div>
      <div class="halves">
        <Section title="As it is now">
          {!answer && <Awaited {...answered} />}
          {answer?.value !== undefined && <JsonTree value={answer.value} open={2} />}
          {answer && answer.value === undefined && <p class="soft">There is no such record at this tick.</p>}
        </Section>
        <Section title="Changes" aside={history?.older ? 'The latest' : undefined}>
          {history?.lines.length === 0 && <p class="soft">None since the set-up.</p>}
          <ol class="events chain">
            {history?.lines.map(line => (
              <EventLine key={keyOf(line)} line={line} onWhy={setWhy} />
            ))}
          </ol>
        </Section>
      </div>
    </>
  )
}

function Pages({ kind, text, onChoose }: { kind: string; text: string; onChoose(chosen: Chosen): void }): JSX.Element {
  /** Where each page after the first began. */
  const [trail, setTrail] = useState<readonly number[]>([])
  const answered = useSteady(useAnswer('records', { kind, text, before: trail.at(-1) }, 500))
  if (!answered.answer) return <Awaited {...answered} />
  const { columns, rows, older } = answered.answer
  return (
    <>
      {rows.length === 0 ? (
        <Empty icon="table" title={text ? 'No record matches' : 'No records'}>
          {older === undefined ? 'Not at this tick.' : 'Not among these. Older ones are still to be searched.'}
        </Empty>
      ) : (
        <div class="sideways grow">
          <table class="table records">
            <thead>
              <tr>
                {['id', ...columns].map(column => (
                  <th key={column} scope="col">
                    {column}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {rows.map(({ id, cells }) => (
                <tr key={id}>
                  <th scope="row" class="clip mono">
                    <Link onClick={() => onChoose({ kind, id })}>{String(id)}</Link>
                  </th>
                  {cells.map((cell, column) => (
                    <td key={column} class="clip" title={cell}>
                      {cell}
                    </td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
      {(trail.length > 0 || older !== undefined) && (
        <div class="row pager">
          <span class="grow hint">Page {trail.length + 1}, the latest first</span>
          <Button disabled={trail.length === 0} onClick={() => setTrail(trail.slice(0, -1))}>
            Newer
          </Button>
          <Button
            disabled={older === undefined}
            onClick={() => older !== undefined && older !== trail.at(-1) && setTrail([...trail, older])}
          >
            Older
          </Button>
        </div>
      )}
    </>
  )
}

function KindList({ kinds, kind, onPick }: { kinds: Kinds; kind: string; onPick(kind: string): void }): JSX.Element {
  const serviceOf = (name = ''): string => name.split('.')[0]
  return (
    <nav class="kinds" aria-label="Kinds of record">
      {kinds.map(({ name, count }, index) => (
        <div key={name}>
          {serviceOf(name) !== serviceOf(kinds[index - 1]?.name) && <h3 class="soft small">{serviceOf(name)}</h3>}
          <button type="button" class="row" aria-current={name === kind} title={name} onClick={() => onPick(name)}>
            <span class={count > 0 ? 'grow clip' : 'grow clip soft'}>{name.slice(name.indexOf('.') + 1)}</span>
            <span class="soft small number">{numberText(count)}</span>
          </button>
        </div>
      ))}
    </nav>
  )
}

function Browser({ kinds }: { kinds: Kinds }): JSX.Element {
  const [wanted, setWanted] = useState(kinds[0].name)
  const [typed, setTyped] = useState('')
  const [chosen, setChosen] = useState<Chosen | undefined>(undefined)
  const text = useSettled(typed).slice(0, 200)
  const kind = kinds.some(({ name }) => name === wanted) ? wanted : kinds[0].name
  function pick(name: string): void {
    setWanted(name)
    setTyped('')
    setChosen(undefined)
  }
  const options = kinds.map(({ name, count }) => ({ value: name, label: `${name} (${numberText(count)})` }))
  return (
    <div class="browser">
      <KindList kinds={kinds} kind={kind} onPick={pick} />
      {chosen && (
        <div class="pane">
          <Detail key={showing.value?.epoch} chosen={chosen} onClose={() => setChosen(undefined)} />
        </div>
      )}
      {/* Hidden and not removed, so that the page that was reached is still there. */}
      <div class="pane" hidden={chosen !== undefined}>
        <div class="section">
          <Select class="kind-choice" label="Kind of record" value={kind} options={options} onChange={pick} />
          <SearchField label={`Search ${kind}`} value={typed} onChange={setTyped} />
        </div>
        <Pages key={`${kind} ${text}`} kind={kind} text={text} onChoose={setChosen} />
      </div>
    </div>
  )
}

export function RecordsPanel(): JSX.Element {
  const answered = useAnswer('recordKinds', {}, 1000)
  return answered.answer?.length ? <Browser kinds={answered.answer} /> : <Awaited {...answered} />
}
