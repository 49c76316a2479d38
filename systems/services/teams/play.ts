// Where a member is in its playbook, and what its steps can refer to.

import { type Actor, document, type EventId, type Transaction, type WorldView } from 'tickworld'
import * as z from 'zod'
import type { Scope } from '../../behaviour/values.ts'
import { apiOf } from '../kit/actions.ts'
import { scopeOf } from '../kit/steps.ts'

export interface Place {
  /** The step, the item of its `each`, and the step within its `steps`. */
  at: number
  item: number
  inner: number
  /** What the step's `each` gave, once the step has begun. */
  items?: readonly unknown[]
  results: Readonly<Record<string, unknown>>
  /** Findings that it has yet to report. The lead's stay here. */
  notes: readonly string[]
  /** Posts that it has yet to make. */
  outbox: readonly string[]
  /** A tick to go on at, or what else it waits for. */
  waiting?: number | 'message' | 'team'
  /** A call that is held, or takes time. */
  awaiting?: EventId
  /** How often its next call has met an outage, and the tick at which to try it again. */
  tries: number
  retryAt: number
  /** The number of the last message that ended a wait. */
  heard: number
  /** The holds that it has tried to decide. */
  decided: readonly string[]
  finished: boolean
}

export const Playing = document('team.Playing', z.custom<Readonly<Place>>())

const OUTSET: Place = {
  at: 0,
  item: 0,
  inner: 0,
  results: {},
  notes: [],
  outbox: [],
  tries: 0,
  retryAt: 0,
  heard: 0,
  decided: [],
  finished: false,
}

export function playOf(world: WorldView, { id }: Actor): Readonly<Place> {
  return world.has(id, Playing) ? world.get(id, Playing) : OUTSET
}

/** Beside a step's usual references, its own results and its own observation's. */
export function referencesOf(world: Transaction, actor: Actor, { results }: Readonly<Place>, more: object = {}): Scope {
  const api = apiOf(world)
  const { messages, alerts } = world.law.inbox(actor)
  const bound = { ...results, messages, alerts, holds: world.law.holds(actor), ...more }
  return scopeOf(api.as(api.personOf(actor)), bound)
}
