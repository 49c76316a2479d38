// An observation, for a person.

import { isEmpty } from '../../../systems/common/data.ts'
import type { Observation } from '../../sim/index.ts'

interface Thing {
  readonly dx: number
  readonly dy: number
  readonly actor?: string
  readonly object?: string
}

/** With the part that the built-in `observe` adds on a grid. */
export interface Sight extends Observation {
  readonly window?: { readonly rows: readonly string[]; readonly things: readonly Thing[] }
}

/** Parts that have a wording of their own, that were shown as they came, or that only a learner needs. */
const SHOWN = ['tick', 'time', 'status', 'place', 'window', 'messages', 'alerts', 'endings', 'choices']

/** Data on one line, as it would be typed: `machine=lathe spare=false`. */
export function dataText(value: unknown): string {
  if (typeof value === 'string') return value
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return JSON.stringify(value)
  const word = (item: unknown): string =>
    typeof item === 'string' && /^[\w:.-]+$/.test(item) ? item : JSON.stringify(item)
  return Object.entries(value)
    .map(([key, item]) => `${key}=${word(item)}`)
    .join(' ')
}

/** Data under a label, with a line for each row of a table. */
export function dataLines(label: string, value: unknown): string[] {
  if (isEmpty(value)) return []
  if (!Array.isArray(value)) return [`${label}: ${dataText(value)}`]
  if (value.every(item => typeof item !== 'object')) return [`${label}: ${value.join(', ')}`]
  return [`${label}:`, ...value.map(row => `  ${dataText(row)}`)]
}

function bearing({ dx, dy }: Thing): string {
  const across = dx !== 0 && `${Math.abs(dx)} ${dx > 0 ? 'east' : 'west'}`
  const down = dy !== 0 && `${Math.abs(dy)} ${dy > 0 ? 'south' : 'north'}`
  return [across, down].filter(Boolean).join(', ') || 'here'
}

/** The window, with the names of the nearest beside it. If it is too tall, only its middle. */
export function windowLines({ window }: Sight, height = Infinity): string[] {
  if (!Array.isArray(window?.rows)) return []
  const cut = Math.max(0, Math.ceil((window.rows.length - height) / 2))
  const named = window.things.filter(({ actor, object }) => actor ?? object)
  const legend = named.map(thing => `${thing.actor ?? thing.object}: ${bearing(thing)}`)
  // A character is about twice as tall as it is wide.
  return window.rows
    .slice(cut, window.rows.length - cut)
    .map((row, at) => `  ${[...row].join(' ')}   ${legend[at] ?? ''}`.trimEnd())
}

export function placeLines({ place, status: { position } }: Sight): string[] {
  const at = position && `at ${Math.floor(position.x)}, ${Math.floor(position.y)}`
  const where = [place && `in ${place.name}`, at].filter(Boolean).join(', ')
  if (!where) return []
  const others = place?.others?.length ? `, with ${place.others.join(', ')}` : ''
  const exits = place?.exits?.length ? ` Exits: ${place.exits.map(({ to }) => to).join(', ')}.` : ''
  return [`You are ${where}${others}.${exits}`]
}

/** All but the window. */
export function sightLines(sight: Sight): string[] {
  const { name, role, doing, stats, budget, sharedBudget } = sight.status
  const left = (balances: object = {}): object =>
    Object.fromEntries(Object.entries(balances).flatMap(([key, { left }]) => (left === undefined ? [] : [[key, left]])))
  return [
    `${name}, ${role}. Tick ${sight.tick}, ${sight.time}.`,
    ...placeLines(sight),
    ...(doing ? [`doing: ${doing.action} ${dataText(doing.input)}`.trimEnd()] : []),
    ...dataLines('stats', stats),
    ...dataLines('budget left', left(budget)),
    ...dataLines('shared budget left', left(sharedBudget)),
    ...Object.entries(sight).flatMap(([key, value]) => (SHOWN.includes(key) ? [] : dataLines(key, value))),
  ]
}
