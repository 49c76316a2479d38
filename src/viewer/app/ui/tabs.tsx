import type { ComponentChildren, JSX } from 'preact'

interface TabsProps<Id extends string> {
  readonly label: string
  readonly tabs: readonly { readonly id: Id; readonly label: ComponentChildren }[]
  readonly value: Id
  readonly onChange: (id: Id) => void
  /** The id of the element that shows the chosen tab. */
  readonly controls?: string
}

/** The strip alone. The arrows, Home and End move along it. */
export function Tabs<Id extends string>({ label, tabs, value, onChange, controls }: TabsProps<Id>): JSX.Element {
  function move(event: KeyboardEvent): void {
    const at = tabs.findIndex(tab => tab.id === value)
    const to = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[event.key]
    if (to === undefined) return
    event.preventDefault()
    const index = (to + tabs.length) % tabs.length
    onChange(tabs[index].id)
    ;(event.currentTarget as HTMLElement).querySelectorAll('button')[index].focus()
  }
  return (
    <div class="tabs" role="tablist" aria-label={label} onKeyDown={move}>
      {tabs.map(tab => (
        <button
          key={tab.id}
          type="button"
          role="tab"
          aria-selected={tab.id === value}
          aria-controls={controls}
          tabIndex={tab.id === value ? 0 : -1}
          onClick={() => onChange(tab.id)}
        >
          {tab.label}
        </button>
      ))}
    </div>
  )
}
