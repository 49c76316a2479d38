import type { JSX } from 'preact'
import { useState } from 'preact/hooks'
import { isList } from '../../../../systems/common/data.ts'
import { plural } from './format.ts'
import { Icon } from './icon.tsx'

const PAGE = 50
const LONGEST_INLINE = 8

function isBranch(value: unknown): value is object {
  return typeof value === 'object' && value !== null
}

function sizeOf(value: object): number {
  return isList(value) ? value.length : Object.keys(value).length
}

/** Seven digits are all that a 32-bit column holds. */
function digits(value: number): string {
  return String(Number.isInteger(value) ? value : Number(value.toPrecision(7)))
}

/** The value on one line, unless it needs a tree. */
function inline(value: unknown): JSX.Element | undefined {
  if (typeof value === 'string') return <span class="json-string">"{value}"</span>
  if (typeof value === 'number') return <span class="json-number">{digits(value)}</span>
  if (!isBranch(value)) return <span class="json-other">{String(value)}</span>
  if (!isList(value)) return sizeOf(value) === 0 ? <span class="soft">{'{}'}</span> : undefined
  if (value.length > LONGEST_INLINE) return undefined
  const items = Array.from(value)
  if (!items.every(item => typeof item === 'number')) return undefined
  return <span class="json-number">[{items.map(digits).join(', ')}]</span>
}

function Entry({ name, value, open }: { name: string; value: unknown; open: number }): JSX.Element {
  const [isOpen, setOpen] = useState(open > 0)
  const line = inline(value)
  if (line || !isBranch(value)) {
    return (
      <li>
        <span class="json-key">{name}:</span> {line}
      </li>
    )
  }
  return (
    <li>
      <button type="button" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        <Icon name={isOpen ? 'down' : 'right'} />
        {name} <span class="soft">{plural(sizeOf(value), isList(value) ? 'item' : 'field')}</span>
      </button>
      {isOpen && <Entries value={value} open={open - 1} />}
    </li>
  )
}

function Entries({ value, open }: { value: object; open: number }): JSX.Element {
  const [most, setMost] = useState(PAGE)
  const size = sizeOf(value)
  const entries = isList(value)
    ? Array.from({ length: Math.min(most, size) }, (_, index) => [String(index), value[index]] as const)
    : Object.entries(value).slice(0, most)
  return (
    <ul>
      {entries.map(([name, item]) => (
        <Entry key={name} name={name} value={item} open={open} />
      ))}
      {size > most && (
        <li>
          <button type="button" class="link" onClick={() => setMost(most + 4 * PAGE)}>
            {plural(size - most, 'more', 'more')}…
          </button>
        </li>
      )}
    </ul>
  )
}

/** Any plain data, typed arrays included. `open` is how many levels below the first start unfolded. */
export function JsonTree({ value, open = 1 }: { value: unknown; open?: number }): JSX.Element {
  return <div class="json">{inline(value) ?? <Entries value={value as object} open={open} />}</div>
}
