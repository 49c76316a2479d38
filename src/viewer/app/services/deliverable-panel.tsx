import './services.css'
import type { JSX } from 'preact'
import { Awaited } from '../agents/common.tsx'
import { Empty } from '../ui/index.ts'
import { useAnswer } from '../use-answer.ts'

export function DeliverablePanel(): JSX.Element {
  const answered = useAnswer('deliverable', {}, 1000)
  if (!answered.answer) return <Awaited {...answered} />
  const { handed } = answered.answer
  if (!handed) {
    return (
      <Empty icon="file" title="Nothing has been handed in">
        The team's lead writes the deliverable once the others have reported. Play on, or go to a later tick.
      </Empty>
    )
  }
  return (
    <article class="deliverable">
      <h2 class="prose">{handed.title}</h2>
      <p class="hint">{handed.byline}</p>
      {handed.mission !== handed.title && <p class="prose soft">The mission: {handed.mission}</p>}
      {handed.sections.map(({ heading, items }) => (
        <section key={heading}>
          <h3>{heading}</h3>
          <ul class={items.length > 1 ? 'prose bulleted' : 'prose'}>
            {items.map((item, index) => (
              <li key={index}>{item}</li>
            ))}
          </ul>
        </section>
      ))}
    </article>
  )
}
