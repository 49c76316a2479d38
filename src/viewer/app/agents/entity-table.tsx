import { signal } from '@preact/signals'
import type { JSX } from 'preact'
import type { Table } from '../../host/agents/table.ts'
import { showing } from '../link.ts'
import { selected } from '../selection.ts'
import { Button, Empty, Icon, numberText, Problem, SearchField, Select, sentence } from '../ui/index.ts'
import { useAnswer } from '../use-answer.ts'
import { Awaited, columnText, select, useSettled, useSteady } from './common.tsx'

interface View {
  readonly world?: string
  readonly components?: string[]
  readonly filter: string
  readonly sort?: string
  readonly descending: boolean
  readonly offset: number
}

const PAGE = 25
const MOST_COMPONENTS = 12
const FIRST_VIEW: View = { filter: '', descending: false, offset: 0 }

/** Outside the component, so that it outlasts a change of layout. */
const kept = signal(FIRST_VIEW)

function currentView(): View {
  const world = showing.value?.world
  return kept.value.world === world ? kept.value : { ...FIRST_VIEW, world }
}

function change(changes: Partial<View>): void {
  kept.value = { ...currentView(), offset: 0, ...changes }
}

function Choice({ table: { available, components } }: { table: Table }): JSX.Element {
  const others = available.filter(({ name }) => !components.includes(name))
  const options = others.map(({ name, count }) => ({ value: name, label: `${name} (${numberText(count)})` }))
  return (
    <div class="row wrap">
      {components.map(name => (
        <Button
          key={name}
          class="chip"
          label={`Remove ${name}`}
          onClick={() => change({ components: components.filter(other => other !== name) })}
        >
          {name} <Icon name="close" />
        </Button>
      ))}
      <Select
        key={components.join()}
        class="adder"
        label="Add a component"
        value=""
        disabled={others.length === 0 || components.length === MOST_COMPONENTS}
        options={[{ value: '', label: 'Add component' }, ...options]}
        onChange={name => name && change({ components: [...components, name] })}
      />
    </div>
  )
}

function Head(props: { column?: string; label: string; group?: string; isNumber?: boolean }): JSX.Element {
  const { column, label, group, isNumber } = props
  const { sort, descending } = currentView()
  const isSorted = sort === column
  return (
    <th
      scope="col"
      class={isNumber ? 'number' : undefined}
      aria-sort={isSorted ? (descending ? 'descending' : 'ascending') : undefined}
    >
      <button
        type="button"
        title={column}
        onClick={() => change({ sort: column, descending: isSorted && !descending })}
      >
        {group && <span class="group">{group}</span>}
        {label}
        {isSorted && <Icon name={descending ? 'down' : 'up'} />}
      </button>
    </th>
  )
}

function Rows({ table: { columns, rows, offset, total } }: { table: Table }): JSX.Element {
  function move(event: KeyboardEvent): void {
    const buttons = [...(event.currentTarget as HTMLElement).querySelectorAll('button')]
    const at = buttons.indexOf(event.target as HTMLButtonElement)
    const row = { ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: buttons.length - 1 }[event.key]
    const page = { PageUp: offset - PAGE, PageDown: offset + PAGE }[event.key]
    if (row === undefined && page === undefined) return
    event.preventDefault()
    if (row !== undefined) buttons[row]?.focus()
    if (page !== undefined && page > -PAGE && page < total) change({ offset: Math.max(0, page) })
  }
  const stop = Math.max(
    0,
    rows.findIndex(({ handle }) => handle === selected.value),
  )
  return (
    <div class="entities">
      <table class="table">
        <thead>
          <tr>
            <Head label="Entity" />
            {columns.map(({ key, component, field }, index) => (
              <Head
                key={key}
                column={key}
                label={field}
                group={columns[index - 1]?.component === component ? undefined : component}
                isNumber={typeof rows[0].cells[index] === 'number'}
              />
            ))}
          </tr>
        </thead>
        <tbody onKeyDown={move}>
          {/* By place and not by handle, so that the focus stays as the page turns. */}
          {rows.map(({ handle, name, cells }, place) => (
            <tr key={place} class={handle === selected.value ? 'chosen' : undefined} onClick={() => select(handle)}>
              <th scope="row">
                <button type="button" class="link" tabIndex={place === stop ? 0 : -1}>
                  {name}
                </button>
              </th>
              {cells.map((cell, index) => (
                <td key={index} class={typeof cell === 'number' ? 'number' : undefined}>
                  {typeof cell === 'number' ? columnText(cell) : cell}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  )
}

function Pages({ table: { offset, total, rows } }: { table: Table }): JSX.Element {
  const end = offset + rows.length
  return (
    <div class="row pages">
      <span class="grow soft number">{`${numberText(offset + 1)} to ${numberText(end)} of ${numberText(total)}`}</span>
      <Button
        icon="left"
        label="Previous page"
        disabled={offset === 0}
        onClick={() => change({ offset: Math.max(0, offset - PAGE) })}
      />
      <Button icon="right" label="Next page" disabled={end === total} onClick={() => change({ offset: end })} />
    </div>
  )
}

export function EntityTable(): JSX.Element {
  const { world: _world, filter, ...view } = currentView()
  const query = { ...view, filter: useSettled(filter).slice(0, 300), limit: PAGE }
  const answered = useSteady(useAnswer('entities', query, 700))
  const table = answered.answer
  if (!table) return <Awaited {...answered} />
  return (
    <>
      <div class="section">
        <Choice table={table} />
        <SearchField
          label="Filter entities"
          placeholder="Words, or conditions such as x > 10, y < 5"
          value={filter}
          onChange={text => change({ filter: text })}
        />
        {table.problem && <Problem>{sentence(table.problem)}</Problem>}
      </div>
      {table.total > 0 && <Rows table={table} />}
      {table.total > 0 && <Pages table={table} />}
      {table.total === 0 && !table.problem && (
        <Empty icon="table" title={table.available.length > 0 ? 'No entity matches' : 'This world has no entities'}>
          {table.available.length > 0 && 'A row needs every component above, and must pass the filter.'}
        </Empty>
      )}
    </>
  )
}
