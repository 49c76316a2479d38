// Holds, budgets and policies at the tick on show.

import { InputError } from '../../../sim/errors.ts'
import type { EventId, Outcome, Policy, WorldView } from '../../../sim/index.ts'
import type { Balances } from '../../../sim/law/budgets.ts'
import { HoldRecord } from '../../../sim/law/holds.ts'
import { Amendments } from '../../../sim/law/policies.ts'
import { clip, phrase } from '../agents/bounded.ts'
import type { Viewing } from '../handler.ts'
import { type Chronicle, chronicleOf } from './chronicle.ts'

export interface Meter {
  readonly account: string
  readonly used: number
  readonly limit: number
}

export interface HoldView {
  readonly id: string
  readonly actor: string
  readonly entity: number
  readonly action: string
  readonly input: string
  readonly waiting: readonly { readonly policy: string; readonly to: string; readonly reason: string }[]
  /** World seconds. */
  readonly expiresIn: number
  /** The attempt that was held. */
  readonly event: EventId
  /** Actors who may decide it. */
  readonly deciders: readonly string[]
}

export interface PolicyView extends Pick<Policy, 'name' | 'effect' | 'reason' | 'to'> {
  readonly on: readonly string[]
  readonly roles: readonly string[]
  readonly when?: string
  readonly enabled: boolean
  readonly verdicts: number
  /** How often its condition could not decide. */
  readonly errors: number
  /** How often it matched and had no effect, as on an action that had been approved. */
  readonly waived: number
}

export interface LawView {
  readonly governed: boolean
  readonly holds: readonly HoldView[]
  readonly openHolds: number
  readonly shared: readonly Meter[]
  /** Those nearest to a limit. */
  readonly budgets: readonly { readonly actor: string; readonly entity: number; readonly meters: readonly Meter[] }[]
  readonly budgeted: number
  readonly policies: readonly PolicyView[]
  /** The tick from which verdicts are counted. */
  readonly countedFrom: number
}

const MOST_ROWS = 25

export function metersOf(balances: Balances = {}): Meter[] {
  return Object.entries(balances).map(([account, { used, limit }]) => ({ account, used, limit }))
}

function holdsOf(world: WorldView): Pick<LawView, 'holds' | 'openHolds'> {
  const open = world.law.holds()
  const actors = open.length > 0 ? world.law.actors() : []
  const holds = open.slice(0, MOST_ROWS).map(({ id, actor, action, input, waiting, expires }): HoldView => {
    const { requester, approved } = world.get(world.lookup(HoldRecord, 'id', { equals: id })[0], HoldRecord)
    const deciders = actors.filter(({ name, role }) => name !== actor && waiting.some(({ to }) => to === role))
    return {
      id,
      actor,
      entity: requester,
      action,
      input: phrase(input, 1000),
      waiting: waiting.map(one => ({ ...one, reason: clip(one.reason) })),
      expiresIn: expires - world.time.seconds,
      event: approved.of,
      deciders: deciders.slice(0, MOST_ROWS).map(({ name }) => name),
    }
  })
  return { holds, openHolds: open.length }
}

function budgetsOf(world: WorldView): Pick<LawView, 'shared' | 'budgets' | 'budgeted'> {
  const { law } = world
  const actors = law.actors()
  const limited = actors.filter(({ budget, role }) => budget ?? law.roles[role].budget)
  const budgets = limited.map(actor => {
    const meters = metersOf(law.status(actor).budget)
    const share = Math.max(0, ...meters.map(({ used, limit }) => (limit > 0 ? used / limit : 1)))
    return { actor: actor.name, entity: world.handle(actor.id), meters, share }
  })
  const nearest = new Set(budgets.toSorted((a, b) => b.share - a.share).slice(0, MOST_ROWS))
  return {
    shared: metersOf(actors[0] && law.status(actors[0]).sharedBudget),
    budgets: budgets.filter(budget => nearest.has(budget)),
    budgeted: budgets.length,
  }
}

function policiesOf(world: WorldView, chronicle: Chronicle): PolicyView[] {
  const merged = new Map<string, Policy>()
  for (const policy of [...(world.law.settings.policies ?? []), ...world.resource(Amendments).policies])
    merged.set(policy.name, { ...merged.get(policy.name), ...policy } as Policy)
  return Array.from(merged.values(), ({ name, effect, reason, to, on = [], roles = [], when, enabled = true }) => ({
    name,
    effect,
    reason: reason && clip(reason),
    to,
    on: [on].flat(),
    roles: [roles].flat(),
    when: typeof when === 'function' ? 'a condition in code' : when && clip(when),
    enabled,
    // An input may have changed its effect during the run.
    verdicts: ['block', 'hold', 'escalate', 'log'].reduce((sum, one) => sum + chronicle.count(`${one} by ${name}`), 0),
    waived: chronicle.count(`waived by ${name}`),
    errors: chronicle.count(`error by ${name}`),
  }))
}

export async function lawOf(viewing: Viewing): Promise<LawView> {
  const chronicle = await chronicleOf(viewing)
  const { world } = viewing.simulation
  const policies = policiesOf(world, chronicle)
  return {
    governed: world.law.governed,
    ...holdsOf(world),
    ...budgetsOf(world),
    policies,
    countedFrom: chronicle.first,
  }
}

/** The decision is `actor`'s own action, so the law refuses it if that actor may not make it. */
export async function decide(
  viewing: Viewing,
  { hold, actor, approve, reason }: { hold: string; actor: string; approve: boolean; reason?: string },
): Promise<Outcome> {
  if (!viewing.world.law) throw new InputError('this world has no law, and so no holds')
  const decision = approve ? { action: 'approve', input: { hold } } : { action: 'reject', input: { hold, reason } }
  const input = { type: 'act', actor, ...decision }
  const { outcome } = (await viewing.live().operate({ command: 'input', input })) as { outcome: Outcome }
  return outcome
}
