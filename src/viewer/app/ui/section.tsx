import { type ComponentChildren, Fragment, type JSX } from 'preact'
import { useState } from 'preact/hooks'
import { Icon } from './icon.tsx'

interface SectionProps {
  readonly title: ComponentChildren
  /** At the right of the title: a count, a badge or a button. */
  readonly aside?: ComponentChildren
  /** Lets it fold, and says how it starts. Its children are not mounted while it is closed. */
  readonly fold?: 'open' | 'closed'
  readonly children: ComponentChildren
}

/** A titled part of a panel. It brings its own margins. */
export function Section({ title, aside, fold, children }: SectionProps): JSX.Element {
  const [isOpen, setOpen] = useState(fold !== 'closed')
  return (
    <section class="section">
      <div class="section-head">
        <h3>
          {fold ? (
            <button type="button" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
              <Icon name={isOpen ? 'down' : 'right'} />
              {title}
            </button>
          ) : (
            title
          )}
        </h3>
        {aside !== undefined && <div class="row soft small number">{aside}</div>}
      </div>
      {isOpen && children}
    </section>
  )
}

/** Names and values in two columns. A row whose value is undefined is left out. */
export function Facts({ rows }: { rows: readonly (readonly [string, ComponentChildren])[] }): JSX.Element {
  return (
    <dl class="facts">
      {rows
        .filter(([, value]) => value !== undefined)
        .map(([name, value]) => (
          <Fragment key={name}>
            <dt>{name}</dt>
            <dd class="number">{value}</dd>
          </Fragment>
        ))}
    </dl>
  )
}
