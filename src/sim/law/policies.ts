import * as z from 'zod'
import { InputError, messageOf } from '../errors.ts'
import { frozen } from '../plain.ts'
import { resource } from '../resources.ts'
import { unknownName, validateSettings } from '../validation.ts'
import type { WorldView } from '../world.ts'
import type { Action, Call } from './action.ts'
import type { Catalogue } from './catalogue.ts'
import type { Conditions, Test } from './conditions.ts'
import type { Realm } from './realm.ts'
import type { Roles } from './roles.ts'

const SECONDS_IN = { s: 1, m: 60, h: 3600, d: 86_400 }
const DEFAULT_TIMEOUT = '30m'

const Names = z.union([z.string(), z.array(z.string()).min(1).readonly()])
export const Duration = z.string().regex(/^\d+(\.\d+)? ?[smhd]$/, 'expected a time such as 90s, 30m, 2h or 1d')

/** A policy as plain data, which is how a world file or a `policy` input gives one. */
export const PolicyData = z.strictObject({
  name: z.string().min(1).max(200),
  /** Actions and services. By default, every action but `approve` and `reject`. */
  on: Names.optional(),
  /** The roles that it binds. By default, all. */
  roles: Names.optional(),
  when: z.string().optional(),
  /** From the strictest. */
  effect: z.enum(['block', 'hold', 'escalate', 'log']),
  /** Told to the caller. */
  reason: z.string().optional(),
  /** The role that decides a hold, or is told of an escalation. */
  to: z.string().optional(),
  /** World time until a hold expires: seconds, or text such as `30m`, which is the default. */
  timeout: z.union([z.number().positive(), Duration]).optional(),
  enabled: z.boolean().optional(),
})

export const PolicyChange = PolicyData.partial().required({ name: true })
type PolicyChange = z.output<typeof PolicyChange>

export interface Policy<Input = Readonly<Record<string, unknown>>> extends Omit<z.input<typeof PolicyData>, 'when'> {
  /** Reading an argument that was not given is an error, which refuses the action: ask `'amount' in input` first. */
  readonly when?: string | { test(world: WorldView, call: Call<Input>): boolean }['test']
}

/** A policy on one action, whose condition knows the types of its arguments. */
export function policy<Schema extends z.ZodObject>(
  on: Action<string, Schema>,
  settings: Omit<Policy<Required<z.output<Schema>>>, 'on'>,
): Policy {
  return { ...(settings as Policy), on: on.name }
}

export interface Verdict {
  readonly policy: string
  /** `error` is a condition that could not decide. It counts as `block`. */
  readonly effect: Policy['effect'] | 'error'
  readonly reason: string
  readonly to?: string
}

interface Rule {
  readonly verdict: Verdict
  readonly roles: readonly string[] | undefined
  readonly test: Test | undefined
  /** In world seconds. */
  readonly timeout: number
}

interface Code {
  /** The amendments that it was compiled with. */
  readonly changes: readonly PolicyChange[]
  readonly byAction: ReadonlyMap<string, readonly Rule[]>
  readonly byName: ReadonlyMap<string, Rule>
  readonly approvers: ReadonlySet<string | undefined>
}

/** What inputs have changed. The list is replaced whole, so its identity tells when to compile again. */
export const Amendments = resource<{ governed: boolean | null; policies: readonly PolicyChange[] }>('law.Amendments', {
  governed: null,
  policies: [],
})

const Declared = PolicyData.extend({
  when: z.union([z.string(), z.custom(value => typeof value === 'function')]).optional(),
})
const REASONS = { block: 'forbids this', hold: 'holds this for approval', escalate: 'reports this', log: 'notes this' }
const NONE: readonly Verdict[] = Object.freeze([])

export function secondsOf(timeout: number | string = DEFAULT_TIMEOUT): number {
  return typeof timeout === 'number' ? timeout : Number.parseFloat(timeout) * SECONDS_IN[timeout.at(-1) as 's']
}

export class Policies {
  readonly #realm: Realm
  readonly #declared: readonly Policy[]
  readonly #governed: boolean
  readonly #parts: { readonly catalogue: Catalogue; readonly roles: Roles; readonly conditions: Conditions }
  #code: Code

  constructor(
    realm: Realm,
    declared: readonly Policy[],
    governed: boolean,
    parts: { readonly catalogue: Catalogue; readonly roles: Roles; readonly conditions: Conditions },
  ) {
    this.#realm = realm
    this.#declared = declared
    this.#governed = governed
    this.#parts = parts
    const twice = declared.find(({ name }, index) => declared.findIndex(other => other.name === name) < index)
    if (twice) throw new InputError(`two policies are named ${twice.name}`)
    this.#code = this.#compile([])
  }

  get governed(): boolean {
    return this.#realm.peek(Amendments).governed ?? this.#governed
  }

  /** Every policy that matches or fails, in their declared order. */
  judge(call: Call): readonly Verdict[] {
    const rules = this.#current.byAction.get(call.action)
    if (!rules) return NONE
    return this.#realm.watching(() => {
      const verdicts: Verdict[] = []
      for (const { verdict, roles, test } of rules) {
        try {
          if ((!roles || roles.includes(call.actor.role)) && (!test || test(call))) verdicts.push(verdict)
        } catch (error) {
          const reason = `policy ${verdict.policy} could not decide: ${messageOf(error)}`
          verdicts.push({ policy: verdict.policy, effect: 'error', reason })
        }
      }
      return verdicts
    })
  }

  timeout({ policy }: Verdict): number {
    return (this.#current.byName.get(policy) as Rule).timeout
  }

  isApprover(role: string): boolean {
    return this.#current.approvers.has(role)
  }

  /** Changes the given fields of a policy, or adds one. */
  amend(change: PolicyChange): void {
    const { policies } = this.#realm.peek(Amendments)
    const earlier = policies.find(({ name }) => name === change.name)
    const known = [...this.#declared, ...policies].map(({ name }) => name)
    if (!change.effect && !known.includes(change.name)) throw unknownName('policy', change.name, [...new Set(known)])
    const amended = earlier
      ? policies.map(other => (other === earlier ? { ...earlier, ...change } : other))
      : [...policies, change]
    this.#code = this.#compile(frozen(amended, 'policy'))
    this.#realm.world.resource(Amendments).policies = this.#code.changes
  }

  govern(governed: boolean): void {
    this.#realm.world.resource(Amendments).governed = governed
  }

  get #current(): Code {
    const { policies } = this.#realm.peek(Amendments)
    if (policies !== this.#code.changes && policies.length + this.#code.changes.length > 0)
      this.#code = this.#compile(policies)
    return this.#code
  }

  #compile(changes: readonly PolicyChange[]): Code {
    const merged = new Map<string, Partial<Policy>>()
    for (const policy of [...this.#declared, ...changes])
      merged.set(policy.name, { ...merged.get(policy.name), ...policy })
    const byAction = new Map<string, Rule[]>()
    const byName = new Map<string, Rule>()
    const approvers = new Set<string | undefined>()
    for (const [name, given] of merged) {
      const policy = validateSettings(Declared, given, `policy ${name}`) as Policy
      const actions = this.#covered(policy)
      const rule = this.#rule(policy, actions)
      if (policy.enabled === false) continue
      byName.set(name, rule)
      if (policy.effect === 'hold') approvers.add(policy.to)
      for (const action of actions) byAction.set(action.name, [...(byAction.get(action.name) ?? []), rule])
    }
    return { changes, byAction, byName, approvers }
  }

  #covered({ name, on }: Policy): Action[] {
    const { catalogue } = this.#parts
    const isGoverned = ({ access }: Action): boolean => access !== 'free'
    const named = (item: string): readonly Action[] => {
      const actions = catalogue.named(item, `policy ${name}`)
      if (actions.some(isGoverned)) return actions
      throw new InputError(`policy ${name} is on ${item}, which is free and meets no policy; limit it by role`)
    }
    const actions = on ? [on].flat().flatMap(named) : catalogue.all.filter(({ service }) => service !== 'holds')
    return [...new Set(actions)].filter(isGoverned)
  }

  #rule({ name, effect, reason, to, when, timeout, roles: bound }: Policy, actions: readonly Action[]): Rule {
    const { roles, conditions } = this.#parts
    const check = (role: string): string => roles.check(role, `role in policy ${name}:`)
    const verdict = { policy: name, effect, reason: reason ?? `policy ${name} ${REASONS[effect]}` }
    const addressed = effect === 'hold' || effect === 'escalate'
    if (addressed && to === undefined)
      throw new InputError(`policy ${name} needs \`to\`: the role that ${effect === 'hold' ? 'decides' : 'is told'}`)
    if (to !== undefined) check(to)
    return {
      verdict: Object.freeze(addressed ? { ...verdict, to } : verdict),
      roles: bound === undefined ? undefined : [bound].flat().map(check),
      test:
        when === undefined
          ? undefined
          : conditions.compile(
              `policy ${name}`,
              when,
              actions.map(({ input }) => input),
            ),
      timeout: secondsOf(timeout),
    }
  }
}
