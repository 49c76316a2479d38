import type { JSX } from 'preact'
import { useState } from 'preact/hooks'

interface TextEntryProps {
  readonly id: string
  readonly text: string
  readonly class?: string
  readonly rows?: number
  readonly disabled: boolean
  /** The id of the message that says what is wrong with it. */
  readonly problemId?: string
  /** False leaves the text in the field, to be mended. */
  readonly onCommit: (text: string) => boolean
  readonly onCancel?: () => void
}

/** What is typed takes effect on Enter or on leaving the field, and Escape takes it back. */
export function TextEntry(props: TextEntryProps): JSX.Element {
  const [typed, setTyped] = useState<{ text: string; over: string; isRefused?: boolean }>()
  // A refused text gives way to a new value, as from the slider. One that is being typed does not.
  const pending = typed?.isRefused && typed.over !== props.text ? undefined : typed
  function commit(): void {
    if (pending) setTyped(props.onCommit(pending.text) ? undefined : { ...pending, isRefused: true })
  }
  const common = {
    id: props.id,
    class: `input ${props.class ?? ''}`,
    autocomplete: 'off',
    spellcheck: false,
    disabled: props.disabled,
    'aria-invalid': props.problemId !== undefined,
    'aria-describedby': props.problemId,
    value: pending?.text ?? props.text,
    onInput: (event: Event): void => setTyped({ text: (event.target as HTMLInputElement).value, over: props.text }),
    onBlur: commit,
    onKeyDown({ key }: KeyboardEvent): void {
      if (key === 'Enter' && props.rows === undefined) commit()
      if (key !== 'Escape') return
      setTyped(undefined)
      props.onCancel?.()
    },
  }
  return props.rows === undefined ? <input type="text" {...common} /> : <textarea rows={props.rows} {...common} />
}
