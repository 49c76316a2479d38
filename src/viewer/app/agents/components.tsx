import type { JSX } from 'preact'
import type { ComponentView } from '../../host/agents/components.ts'
import { JsonTree } from '../ui/index.ts'
import { useAnswer } from '../use-answer.ts'
import { Awaited, columnText, EntityName, EntityNames, useSteady } from './common.tsx'

function Value({ component }: { component: ComponentView }): JSX.Element {
  if ('links' in component) return <EntityNames {...component.links} />
  if ('list' in component) return <p class="json json-number">[{component.list}]</p>
  if (!('fields' in component)) return <JsonTree value={component.value} open={0} />
  const fields = Object.entries(component.fields)
  return (
    <div class="json fields">
      {fields.length === 0 && <span class="soft">tag</span>}
      {fields.map(([name, value]) => (
        <span key={name}>
          <span class="json-key">{name}:</span>{' '}
          {typeof value === 'number' ? <span class="json-number">{columnText(value)}</span> : <EntityName {...value} />}
        </span>
      ))}
    </div>
  )
}

export function Components({ entity }: { entity: number }): JSX.Element {
  const answered = useSteady(useAnswer('components', { entity }))
  if (!answered.answer) return <Awaited {...answered} />
  if (answered.answer.length === 0) return <p class="soft">It has none.</p>
  return (
    <ul class="items components">
      {answered.answer.map(component => (
        <li key={component.name}>
          <h4>{component.name}</h4>
          <Value component={component} />
        </li>
      ))}
    </ul>
  )
}
