// Permission, policy, budget, capability, handler, validation, commit: the one way in which an action happens.

import { CapacityError, messageOf } from '../errors.ts'
import type { EventId } from '../events.ts'
import { frozen } from '../plain.ts'
import { faultsOf, nearestName } from '../validation.ts'
import type { WorldView } from '../world.ts'
import type { Action, Call, Check, Cost } from './action.ts'
import type { Actor } from './actors.ts'
import { checkCost } from './budgets.ts'
import { type Attempt, LawEvents } from './events.ts'
import type { Approval, OpenHold } from './holds.ts'
import { type Objection, type Outcome, Refusal, type Step } from './outcome.ts'
import type { Parts } from './parts.ts'
import type { Verdict } from './policies.ts'

/** Each must hold after every action, or that action is undone. */
export type Validators = Readonly<Record<string, (world: WorldView, call: Call) => Check>>

/** Actions may call actions. A stack overflow would come at a depth that differs between engines. */
const MAX_DEPTH = 16
const FREE: Cost = {}
const NO_VERDICTS: readonly Verdict[] = Object.freeze([])

/** Unwinds a transaction. It is no Error, since a stack trace costs more than a whole action. */
class Veto {
  constructor(readonly objection: Objection) {}
}

function refused(objection: Objection, id?: EventId): Outcome {
  return id ? { status: 'refused', id, ...objection } : { status: 'refused', ...objection }
}

function objectionFrom(error: unknown, step: Step, rule: string): Objection {
  if (error instanceof Veto) return error.objection
  const reason = messageOf(error)
  if (error instanceof Refusal)
    return { step, rule: error.rule, reason, ...(error.details && { details: error.details }) }
  return { step, rule: error instanceof CapacityError ? 'capacity' : rule, reason }
}

export class Pipeline {
  readonly #parts: Parts
  readonly #validators: readonly [string, Validators[string]][]
  #depth = 0

  constructor(parts: Parts, validators: Validators) {
    this.#parts = parts
    this.#validators = Object.entries(validators)
  }

  /** Whether an actor's role may try an action in this world. */
  offers({ role }: Actor, action: Action): boolean {
    return this.#exists(action) && this.#permits(role, action)
  }

  /** `input` is frozen JSON data. */
  act(who: Actor | string, name: string, input: unknown, approval?: Approval): Outcome {
    const { realm, catalogue, budgets } = this.#parts
    const { world } = realm
    const action = catalogue.find(name)
    if (typeof who !== 'string' && action?.access === 'free') {
      this.#depth++
      try {
        return realm.unrecorded(() => this.#answer(who, action, input))
      } finally {
        this.#depth--
      }
    }

    const [actor, role] = typeof who === 'string' ? [who, null] : [who.name, who.role]
    const attempt: Attempt = { actor, role, action: name, input, verdicts: NO_VERDICTS }
    const id = realm.emit(LawEvents.action, attempt, approval && [approval.of, ...approval.events])
    if (typeof who === 'string') {
      attempt.outcome = refused(
        { step: 'permission', rule: 'actors', reason: `there is no actor ${JSON.stringify(who)}` },
        id,
      )
      return attempt.outcome
    }
    this.#depth++
    try {
      attempt.outcome = world.because([id], () => {
        // An approved action was counted when it was first tried.
        const broke = approval ? undefined : budgets.objectionToCall(who, action?.prepaid)
        if (!approval) budgets.countCall(who)
        return realm.live(() => this.#decide(who, action, attempt, id, broke, approval))
      })
      return attempt.outcome
    } finally {
      this.#depth--
    }
  }

  /** Tries an approved action again, as its requester, against the world as it now is. */
  release(requester: Actor, { action, input, approved }: OpenHold): Outcome {
    const outcome = this.act(requester, action, input, approved)
    const { inboxes } = this.#parts
    const causes = [outcome.id as EventId]
    if (outcome.status === 'done')
      inboxes.end(requester, { action, of: approved.of, status: 'done', result: outcome.result }, causes)
    if (outcome.status === 'refused')
      inboxes.end(requester, { action, of: approved.of, status: 'refused', reason: outcome.reason }, causes)
    return outcome
  }

  #answer(actor: Actor, action: Action, input: unknown): Outcome {
    const call = this.#admit(actor, action, action.name, input)
    if ('step' in call) return refused(call)
    const unable = this.#objectionFromCan(action, call)
    if (unable) return refused(unable)
    try {
      return { status: 'done', result: this.#share(action, call, this.#handle(action, call)) }
    } catch (error) {
      return refused(objectionFrom(error, 'handler', action.name))
    }
  }

  #decide(
    actor: Actor,
    known: Action | undefined,
    attempt: Attempt,
    id: EventId,
    broke: Objection | undefined,
    approval?: Approval,
  ): Outcome {
    const { policies, budgets, realm } = this.#parts
    const call = this.#admit(actor, known, attempt.action, attempt.input)
    if ('step' in call) return refused(call, id)
    const action = known as Action

    attempt.verdicts = policies.judge(call)
    const enforced = attempt.verdicts.length > 0 && policies.governed ? attempt.verdicts : NO_VERDICTS
    const block = enforced.find(({ effect }) => effect === 'block' || effect === 'error')
    if (block) return refused({ step: 'policy', rule: block.policy, reason: block.reason }, id)
    if (broke) return refused(broke, id)
    const holding = enforced.filter(({ effect, policy }) => effect === 'hold' && !approval?.policies.includes(policy))
    if (holding.length > 0) return this.#hold(actor, attempt, holding, id, approval)

    let cost: Cost
    try {
      const { cost: price = FREE } = action
      cost = checkCost(typeof price === 'function' ? realm.watching(() => price(realm.world, call)) : price)
    } catch (error) {
      return refused(objectionFrom(error, 'budget', action.name), id)
    }
    const objection =
      budgets.objectionToCost(actor, action.access === 'write', cost) ?? this.#objectionFromCan(action, call)
    if (objection) return refused(objection, id)

    try {
      const result = realm.world.transaction(() => this.#commit(action, call, cost, enforced, id, approval?.of ?? id))
      return action.progress ? { status: 'started', id, result } : { status: 'done', id, result }
    } catch (error) {
      return refused(objectionFrom(error, 'handler', action.name), id)
    }
  }

  /** The permission step, which needs the arguments parsed. */
  #admit(actor: Actor, action: Action | undefined, name: string, given: unknown): Call | Objection {
    const { catalogue, roles, holds } = this.#parts
    const { role } = actor
    if (!action || !this.#exists(action)) {
      const nearest = nearestName(
        name,
        catalogue.all.filter(other => this.offers(actor, other)).map(other => other.name),
      )
      const hint = nearest ? ` (did you mean ${JSON.stringify(nearest)}?)` : ''
      return { step: 'capability', rule: 'actions', reason: `this world has no action ${JSON.stringify(name)}${hint}` }
    }
    if (!this.#permits(role, action)) return { step: 'permission', rule: role, reason: `role ${role} may not ${name}` }
    if (this.#depth > MAX_DEPTH)
      return { step: 'capability', rule: 'depth', reason: `actions are nested more than ${MAX_DEPTH} deep` }
    let input: Call['input']
    try {
      const parsed = action.input.safeParse(given)
      if (!parsed.success) return { step: 'input', rule: name, reason: faultsOf(parsed.error) }
      input = Object.freeze(parsed.data)
    } catch (error) {
      return objectionFrom(error, 'input', name)
    }
    const objection =
      roles.objectionToArguments(role, action, input) ??
      (action.service === 'holds' ? holds.objectionToDecider(actor, input.hold as string) : undefined)
    return objection ?? { action: name, actor, input }
  }

  #exists({ spaces }: Action): boolean {
    return !spaces || spaces.includes(this.#parts.realm.world.space)
  }

  /** A policy that names an approver grants it `approve` and `reject`. Nothing else does. */
  #permits(role: string, action: Action): boolean {
    const { roles, policies, holds } = this.#parts
    if (action.service !== 'holds') return roles.permits(role, action)
    return policies.isApprover(role) || holds.awaits(role)
  }

  #hold(
    actor: Actor,
    { action, input }: Attempt,
    verdicts: readonly Verdict[],
    id: EventId,
    approval?: Approval,
  ): Outcome {
    const { holds, policies, realm } = this.#parts
    const [{ policy: rule, reason }] = verdicts
    const waiting = verdicts.map(({ policy, to, reason }) => ({ policy, to: to as string, reason }))
    const approved = approval ?? { of: id, policies: [], events: [] }
    const timeout = Math.min(...verdicts.map(verdict => policies.timeout(verdict)))
    try {
      const hold = realm.world.transaction(() => holds.open(actor, { action, input, waiting, approved }, timeout))
      return { status: 'held', id, hold, step: 'policy', rule, reason }
    } catch (error) {
      return refused(objectionFrom(error, 'policy', rule), id)
    }
  }

  #objectionFromCan(action: Action, call: Call): Objection | undefined {
    return action.can && this.#check('capability', action.name, action.can, call)
  }

  #check(step: Step, rule: string, check: Validators[string], call: Call): Objection | undefined {
    const { realm } = this.#parts
    try {
      const answer = realm.watching(() => check(realm.world, call))
      if (answer === true) return undefined
      const usual = step === 'capability' ? `${call.actor.name} cannot ${rule} now` : `it would break the rule: ${rule}`
      return { step, rule, reason: typeof answer === 'string' && answer ? answer : usual }
    } catch (error) {
      return objectionFrom(error, step, rule)
    }
  }

  /** Everything that a refusal must undo. */
  #commit(action: Action, call: Call, cost: Cost, verdicts: readonly Verdict[], id: EventId, of: EventId): unknown {
    const { budgets, tasks } = this.#parts
    const { actor, input } = call
    // Charged first, so that an action which this one calls cannot spend the same money.
    if (action.access === 'write') budgets.charge(actor, 'actions', 1)
    budgets.charge(actor, 'money', cost.money)
    budgets.charge(actor, 'modelSpend', cost.modelSpend)
    if (action.progress) tasks.interrupt(actor, `${action.name} began`)
    const result = this.#handle(action, call)
    if (action.progress) {
      tasks.interrupt(actor, `${action.name} began`)
      tasks.begin(actor, { action: action.name, input, begun: result, of, cause: id })
    }
    for (const [name, validator] of this.#validators) {
      const objection = this.#check('validation', name, validator, call)
      if (objection) throw new Veto(objection)
    }
    for (const verdict of verdicts) if (verdict.effect === 'escalate') this.#escalate(call, verdict)
    return this.#share(action, call, result)
  }

  #handle(action: Action, call: Call): unknown {
    const returned = action.handler(this.#parts.realm.world, call) ?? null
    const checked = action.output?.safeParse(returned)
    if (checked?.error) throw new Veto({ step: 'validation', rule: 'output', reason: faultsOf(checked.error) })
    return returned === null ? null : frozen(checked ? checked.data : returned, 'the result')
  }

  /** A write may put its own row out of sight. A read of a hidden row is refused. */
  #share(action: Action, { actor }: Call, result: unknown): unknown {
    const share = this.#parts.visibility.reveal(actor, action, result)
    if (share !== undefined || action.access === 'write') return share ?? null
    throw new Veto({
      step: 'permission',
      rule: `${actor.role}.sees`,
      reason: `role ${actor.role} sees no such ${action.reveals}`,
    })
  }

  #escalate({ actor, action, input }: Call, { policy, reason, to = '' }: Verdict): void {
    const { realm, roster, inboxes } = this.#parts
    const event = realm.emit(LawEvents.escalated, { actor: actor.name, action, policy, to })
    const alert = {
      kind: 'escalation',
      text: `${actor.name} did ${action}: ${reason}`,
      data: { actor: actor.name, action, input, policy },
      event,
    }
    for (const told of roster.all(to)) inboxes.alert(told, alert)
  }
}
