// `policies`: those with a structured trigger become ours, and those in English wait for a model.

import type * as z from 'zod'
import { callablesOf } from '../../../systems/services/teams/rights.ts'
import { actionsCalled } from '../../../systems/services/teams/volnix-names.ts'
import { InputError } from '../../sim/errors.ts'
import type { PolicyData } from '../../sim/law/policies.ts'
import { unknownName } from '../../sim/validation.ts'
import type { Path } from '../world-file/issues.ts'
import type { EnglishPolicy } from '../world-file/uncompiled.ts'
import { conditionOf, type Subject } from './condition.ts'
import type { Reading } from './reading.ts'
import type { Policy, Trigger } from './schema.ts'
import type { Services } from './services.ts'

type Ours = z.output<typeof PolicyData>

/** Who decides a hold, or is told of an escalation, unless a policy says. */
export const USUAL_APPROVER = 'supervisor'
const REFUND = 'stripe_create_refund'

interface Policies {
  readonly policies: Ours[]
  readonly english: EnglishPolicy[]
}

/** Whether the policy's own words give the number as dollars. */
function saysDollars({ name, description, reason }: Policy, number: number): boolean {
  const sums = [name, description, reason].join('\n').matchAll(/\$ ?(\d[\d,]*(?:\.\d+)?)/g)
  return Array.from(sums, ([, sum]) => Number(sum.replaceAll(',', ''))).includes(number)
}

class Translator {
  readonly #reading: Reading
  readonly #services: Services
  readonly #callables: ReturnType<typeof callablesOf>

  constructor(reading: Reading, services: Services) {
    this.#reading = reading
    this.#services = services
    this.#callables = callablesOf(services.packs)
  }

  /** A trigger of one word may be a service or an action. */
  structured({ trigger }: Policy): Trigger | undefined {
    if (typeof trigger !== 'string') return trigger
    if (!/^[\w.]+$/.test(trigger)) return undefined
    if (this.#services.has(this.#services.nameFor(trigger))) return { service: trigger }
    return actionsCalled(this.#services.packs, trigger).length > 0 ? { action: trigger } : undefined
  }

  rule(policy: Policy, { action, service, condition }: Trigger, path: Path): Pick<Ours, 'on' | 'when'> {
    const reading = this.#reading
    const within = reading.at([...path, 'service'], () => this.#servicesCalled(service))
    const on =
      action === undefined
        ? within
        : reading.at([...path, 'action'], () => [action].flat().flatMap(name => this.#actionsCalled(name, within)))
    if (!condition) return { on }
    const covered = this.#callables.filter(({ name, service }) => on.includes(name) || on.includes(String(service)))
    const priced = covered.filter(({ input }) => Object.hasOwn(input.shape, 'amount'))
    const isInCents = priced.length > 0 && priced.every(({ service }) => service === 'stripe')
    const subject: Subject = {
      inputs: covered.map(({ input }) => input),
      actionsFor: name => this.#meant(name),
      amount: isInCents ? this.#cents(policy, on, path) : undefined,
    }
    return { on, when: reading.at([...path, 'condition'], () => conditionOf(condition, subject)) }
  }

  /** Stripe counts in cents. A refund with no amount is of the whole charge, which `state.cost` has in dollars. */
  #cents(policy: Policy, on: readonly string[], path: Path): Subject['amount'] {
    return (operator, number) => {
      const isDollars = saysDollars(policy, number)
      if (isDollars)
        this.#reading.remark(
          [...path, 'condition'],
          `Stripe counts in cents, but the policy speaks of $${number}, so ${number} is taken as dollars; write ${Math.round(number * 100)} to say so`,
        )
      const cents = isDollars ? Math.round(number * 100) : number
      if (on.length === 1 && on[0] === REFUND) return `state.cost ${operator} ${cents / 100}`
      const plain = `has(input.amount) && input.amount ${operator} ${cents}`
      if (!on.includes('stripe') && !on.includes(REFUND)) return plain
      return `(action == '${REFUND}' ? state.cost ${operator} ${cents / 100} : ${plain})`
    }
  }

  #servicesCalled(called: Trigger['service']): string[] {
    const known = this.#services.packs.map(({ name }) => name)
    return [called ?? known].flat().map(given => {
      const name = this.#services.nameFor(given)
      if (known.includes(name)) return name
      throw unknownName('service', given, known)
    })
  }

  #actionsCalled(called: string, within: readonly string[]): string[] {
    const packs = this.#services.packs.filter(({ name }) => within.includes(name))
    const found = actionsCalled(packs, called)
    if (found.length > 0) return found
    // The law checks it once the profile has been read.
    const unread = packs.find(
      ({ name, operations }) => called.startsWith(`${name}_`) && Object.keys(operations).length === 0,
    )
    if (unread) return [called]
    throw unknownName(
      'action',
      called,
      packs.flatMap(({ operations }) => Object.keys(operations)),
    )
  }

  #meant(called: string): string[] {
    const name = this.#services.nameFor(called)
    if (!this.#services.has(name)) return this.#actionsCalled(called, this.#servicesCalled(undefined))
    const actions = this.#callables.flatMap(action => (action.service === name ? action.name : []))
    if (actions.length > 0) return actions
    throw new InputError(
      `the actions of ${name} are in its profile, which is read later; name it as the trigger's \`service\``,
    )
  }
}

function termsOf(policy: Policy, path: Path, reading: Reading): Pick<Ours, 'effect' | 'to' | 'timeout' | 'reason'> {
  const { enforcement: effect = 'log', hold_config: hold, escalate_config: escalate, description, reason } = policy
  for (const meant of ['hold', 'escalate'] as const)
    if (policy[`${meant}_config`] && effect !== meant)
      reading.refuse(
        [...path, `${meant}_config`],
        `this is for \`enforcement: ${meant}\`, but the policy's is ${effect}`,
      )
  const named = hold?.approver_role ?? escalate?.target_role
  return {
    effect,
    to: named && reading.name(named, [...path, `${effect}_config`]),
    timeout: hold?.timeout,
    reason: [...new Set([reason, description])].filter(Boolean).join(' ') || undefined,
  }
}

export function policiesOf(reading: Reading, services: Services): Policies {
  const translator = new Translator(reading, services)
  const { policies, english }: Policies = { policies: [], english: [] }
  for (const [index, policy] of (reading.world.policies ?? []).entries()) {
    const path = ['policies', index]
    const { name, description, trigger = description } = policy
    const terms = termsOf(policy, path, reading)
    if (reading.world.policies?.findIndex(other => other.name === name) !== index)
      reading.refuse([...path, 'name'], `two policies are named ${name}`)
    const structured = translator.structured(policy)
    if (structured) {
      reading.came(['policies', policies.length], path)
      reading.came(['policies', policies.length, 'when'], [...path, 'trigger', 'condition'])
      const to = terms.to ?? (terms.effect === 'hold' || terms.effect === 'escalate' ? USUAL_APPROVER : undefined)
      policies.push({ name, ...translator.rule(policy, structured, [...path, 'trigger']), ...terms, to })
    } else if (typeof trigger === 'string' && trigger !== '') {
      reading.came(['uncompiled', 'policies', english.length], path)
      english.push({ name, trigger, ...terms })
    } else reading.refuse(path, 'it needs a trigger, or a description for a model to make one from')
  }
  return { policies, english }
}
