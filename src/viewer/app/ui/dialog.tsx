import type { ComponentChildren, JSX } from 'preact'
import { useLayoutEffect, useRef } from 'preact/hooks'
import { Button } from './button.tsx'

/** Modal while it is mounted. The browser keeps the focus inside it, and closes it on Escape. */
export function Dialog(props: { title: string; onClose: () => void; children: ComponentChildren }): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null)
  useLayoutEffect(() => {
    const [element, opener] = [dialog.current, document.activeElement as HTMLElement | null]
    element?.showModal()
    return (): void => {
      element?.close()
      opener?.focus()
    }
  }, [])
  return (
    <dialog ref={dialog} class="dialog" aria-label={props.title} onClose={props.onClose}>
      <header class="row">
        <h2 class="grow">{props.title}</h2>
        <Button kind="quiet" icon="close" label="Close" onClick={props.onClose} />
      </header>
      <div class="stack">{props.children}</div>
    </dialog>
  )
}

interface ConfirmProps {
  readonly title: string
  /** The words on the button that goes ahead. */
  readonly action: string
  readonly onConfirm: () => unknown
  readonly onClose: () => void
  readonly children: ComponentChildren
}

/** Asks before something is lost. */
export function Confirm({ title, action, onConfirm, onClose, children }: ConfirmProps): JSX.Element {
  function confirm(): void {
    onClose()
    onConfirm()
  }
  return (
    <Dialog title={title} onClose={onClose}>
      <p>{children}</p>
      <div class="row dialog-actions">
        <Button onClick={onClose}>Cancel</Button>
        <Button kind="danger" onClick={confirm}>
          {action}
        </Button>
      </div>
    </Dialog>
  )
}
