// Says how two accounts of one tick differ: a recording and its replay, or two runs.

import { isList } from '../../systems/common/data.ts'
import type { EventId, WorldEvent } from '../sim/events.ts'
import type { HashRow, MetricsRow } from './format.ts'

const LONGEST_VALUE = 160
const MOST_PARTS = 6

export interface Divergence {
  readonly tick: number
  readonly kind: 'input' | 'event' | 'state' | 'metric' | 'snapshot' | 'ending'
  readonly message: string
  /** Of an input or event. */
  readonly event?: EventId
  /** Of the state: its parts that differ, and the last tick at which the hashes agreed. */
  readonly parts?: readonly string[]
  readonly agreedAt?: number
}

/** What to call the two sides. */
export type Sides = readonly [string, string]

export function eventName({ tick, sequence }: EventId): string {
  return `${tick}:${sequence}`
}

function isInputEvent({ type, source, causes }: WorldEvent): boolean {
  return type === 'input' && source === 'input' && causes.length === 0
}

/** JSON in which typed arrays are lists. */
export function toJson(value: unknown): string {
  return JSON.stringify(value, (_, item) => (ArrayBuffer.isView(item) ? Array.from(item as Uint8Array) : item))
}

export function brief(value: unknown): string {
  if (value === undefined) return 'missing'
  const text = typeof value === 'number' ? String(value) : toJson(value)
  return text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE)}...` : text
}

interface Difference {
  readonly path: string[]
  readonly a: unknown
  readonly b: unknown
}

/** The first place where two values differ. The order of keys does not count, and NaN equals itself. */
export function firstDifference(a: unknown, b: unknown): Difference | undefined {
  if (a === b || Object.is(a, b)) return undefined
  if (typeof a !== 'object' || typeof b !== 'object' || !a || !b || isList(a) !== isList(b)) return { path: [], a, b }
  const within = (key: string | number): Difference | undefined => {
    const [left, right] = [a, b].map(side => (Object.hasOwn(side, key) ? side[key as keyof object] : undefined))
    const found = firstDifference(left, right)
    found?.path.unshift(String(key))
    return found
  }
  if (isList(a) && isList(b)) {
    for (let index = 0; index < Math.max(a.length, b.length); index++) {
      const found = a[index] === b[index] ? undefined : within(index)
      if (found) return found
    }
    return undefined
  }
  for (const key in { ...a, ...b }) {
    const found = within(key)
    if (found) return found
  }
  return undefined
}

function contrast({ path, a, b }: Difference, [first, second]: Sides): string {
  return `${path.join('.')} is ${brief(a)} in ${first}, but ${brief(b)} in ${second}`
}

function eventDivergence(a: WorldEvent | undefined, b: WorldEvent | undefined, sides: Sides): Divergence | undefined {
  const difference = firstDifference(a, b)
  if (!difference) return undefined
  const inputs = [a, b].map(event => event !== undefined && isInputEvent(event))
  const kind = inputs.includes(true) ? 'input' : 'event'
  const side = kind === 'input' ? inputs.indexOf(true) : a ? 0 : 1
  const { id, type, data } = [a, b][side] as WorldEvent
  const subject = `${kind} ${eventName(id)} (${kind === 'input' ? Object(data).type : type})`
  const other = [b, a][side]
  let message = `${subject} is only in ${sides[side]}: ${brief(data)}`
  if (other && inputs[0] === inputs[1]) message = `${subject} differs: ${contrast(difference, sides)}`
  return { tick: id.tick, kind, message, event: id }
}

export function compareEvents(
  a: readonly WorldEvent[],
  b: readonly WorldEvent[],
  sides: Sides,
): Divergence | undefined {
  for (let index = 0; index < Math.max(a.length, b.length); index++) {
    const divergence = eventDivergence(a[index], b[index], sides)
    if (divergence) return divergence
  }
  return undefined
}

export function compareHashes(a: HashRow, b: HashRow, agreedAt: number | undefined): Divergence | undefined {
  if (a.hash === b.hash) return undefined
  const parts = Object.keys({ ...a.parts, ...b.parts }).filter(part => a.parts[part] !== b.parts[part])
  const more = parts.length > MOST_PARTS ? ` and ${parts.length - MOST_PARTS} more` : ''
  const where = parts.length > 0 ? `, in ${parts.slice(0, MOST_PARTS).join(', ')}${more}` : ''
  const since = agreedAt === undefined ? '' : `; it last agreed at tick ${agreedAt}`
  return {
    tick: a.tick,
    kind: 'state',
    message: `the state differs at tick ${a.tick}${where}${since}`,
    parts,
    agreedAt,
  }
}

/** A metric that only one side has is no part of what happened. */
export function compareMetrics(a: MetricsRow, b: MetricsRow, sides: Sides): Divergence | undefined {
  const name = Object.keys(a.values).find(name => name in b.values && !Object.is(a.values[name], b.values[name]))
  if (name === undefined) return undefined
  const difference = contrast({ path: [name], a: a.values[name], b: b.values[name] }, sides)
  return { tick: a.tick, kind: 'metric', message: `at tick ${a.tick} the metric ${difference}` }
}
