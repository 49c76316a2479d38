import type { JSX } from 'preact'
import { useState } from 'preact/hooks'
import type { Interviewed } from '../../../client/protocol.ts'
import { ask, showing } from '../link.ts'
import { attempt, Badge, Button, plural, Spinner, toast } from '../ui/index.ts'
import { When, withTick } from './common.tsx'

const ANSWERERS = { rule: 'answered by a rule', model: 'answered by a model', fallback: 'a rule, as the model failed' }
const MOST_KEPT = 20

interface LineFormProps {
  readonly label: string
  readonly verb: string
  readonly maxLength: number
  readonly disabled?: boolean
  /** Says whether it went through. If not, the text stays. */
  readonly send: (text: string) => Promise<boolean>
}

function LineForm({ label, verb, maxLength, disabled, send }: LineFormProps): JSX.Element {
  const [text, setText] = useState('')
  const [isBusy, setBusy] = useState(false)
  async function submit(event: Event): Promise<void> {
    event.preventDefault()
    setBusy(true)
    if (await send(text)) setText(now => (now === text ? '' : now))
    setBusy(false)
  }
  return (
    <form class="row" onSubmit={submit}>
      <input
        class="input grow"
        aria-label={label}
        placeholder={label}
        maxLength={maxLength}
        disabled={disabled}
        value={text}
        onInput={event => setText(event.currentTarget.value)}
      />
      <Button type="submit" disabled={disabled || isBusy || !text.trim()}>
        {isBusy && <Spinner />}
        {verb}
      </Button>
    </form>
  )
}

function Exchange({ tick, time, question, answer, by, reason, memories }: Interviewed): JSX.Element {
  return (
    <li class="stack talk">
      <p class="prose own">{question}</p>
      <p class="prose">{answer}</p>
      <div class="hint">
        <When tick={tick} time={time.slice(11, 16)} />{' '}
        <Badge tone={by === 'model' ? 'accent' : by === 'rule' ? 'plain' : 'warn'}>{ANSWERERS[by]}</Badge> {reason}
      </div>
      {memories.length > 0 && (
        <details>
          <summary class="hint">{plural(memories.length, 'memory')} came to mind</summary>
          <ul class="quotes small">
            {memories.map((text, index) => (
              <li key={index} class="prose">
                {text}
              </li>
            ))}
          </ul>
        </details>
      )}
    </li>
  )
}

export function Interview({ actor }: { actor: string }): JSX.Element {
  const [exchanges, setExchanges] = useState<readonly Interviewed[]>([])
  const canWhisper = showing.value?.can.input
  async function interview(question: string): Promise<boolean> {
    const exchange = await attempt(ask('interview', { actor, question }))
    if (exchange) setExchanges(earlier => [...earlier, exchange].slice(-MOST_KEPT))
    return exchange !== undefined
  }
  async function whisper(text: string): Promise<boolean> {
    const sent = await attempt(withTick(ask('whisper', { actor, text })))
    if (sent) toast(`Whispered to ${actor}`)
    return sent !== undefined
  }
  return (
    <>
      <ul class="items" aria-live="polite">
        {exchanges.map((exchange, index) => (
          <Exchange key={index} {...exchange} />
        ))}
      </ul>
      <LineForm label="Ask a question" verb="Ask" maxLength={2000} send={interview} />
      <p class="hint">It answers as of the tick on show, and forgets that it was asked.</p>
      <LineForm label="Whisper a thought" verb="Whisper" maxLength={4000} disabled={!canWhisper} send={whisper} />
      <p class="hint">A whisper becomes a memory, and changes the run{canWhisper ? '' : ', so it needs a live one'}.</p>
    </>
  )
}
