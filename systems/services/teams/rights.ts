// Permissions and budgets as Volnix writes them, and the law's roles that they amount to.

import { type Action, InputError, type Role, unknownName } from 'tickworld'
import * as z from 'zod'
import type { Pack } from '../kit/pack.ts'
import { atPath } from '../kit/steps.ts'
import { actionsCalled, VOLNIX_SERVICES } from './volnix-names.ts'

type Limits = NonNullable<Role['limits']>
type Bounds = NonNullable<NonNullable<Permissions['actions']>[string]>

export type Callables = readonly Pick<Action, 'name' | 'service' | 'input'>[]

const Name = z.string().min(1).max(200)
const Grant = z.union([z.literal('all'), z.array(Name).max(500).readonly()])
const Choices = z.array(z.union([z.string().max(200), z.number(), z.boolean()])).max(500)
const Amount = z.number().min(0).max(9_000_000_000)

export const Permissions = z
  .strictObject({
    read: Grant.describe('Services and actions, or all'),
    write: Grant.describe('Services and actions, or all'),
    actions: z
      .record(Name, z.record(Name, z.union([z.number(), Choices.readonly()])))
      .describe('Limits by action: max_ARGUMENT or min_ARGUMENT with a number, or ARGUMENT with its allowed values'),
  })
  .partial()
export type Permissions = z.output<typeof Permissions>

export const Allowance = z
  .strictObject({
    api_calls: Amount.int().describe('Every attempt, refused or not'),
    world_actions: Amount.int().describe('Writes that commit'),
    llm_spend: Amount.describe('What its model may cost'),
    spend_usd: Amount.describe('Dollars that its actions may move'),
    time_seconds: Amount.describe('World time since it joined'),
  })
  .partial()
export type Allowance = z.output<typeof Allowance>

interface Rights {
  readonly permissions?: Permissions
  readonly budget?: Allowance
}

const ACCOUNTS = {
  api_calls: 'calls',
  world_actions: 'actions',
  llm_spend: 'modelSpend',
  spend_usd: 'money',
  time_seconds: 'seconds',
} as const

export function budgetOf(allowance: Allowance): NonNullable<Role['budget']> {
  const given = Object.entries(allowance).filter(([, amount]) => amount !== undefined)
  return Object.fromEntries(given.map(([key, amount]) => [ACCOUNTS[key as keyof Allowance], amount]))
}

/** Every action that an actor could be offered. */
export function callablesOf(packs: readonly Pack[], others: Callables = []): Callables {
  const offered = packs.flatMap(({ name: service, operations }) =>
    Object.entries(operations).flatMap(([key, { backstage, input }]) =>
      backstage ? [] : [{ name: `${service}_${key}`, service, input }],
    ),
  )
  return [...new Map([...offered, ...others].map(action => [action.name, action])).values()]
}

/** Our names for a service or an action. None for one of Volnix's services that this world lacks. */
function meaningOf(name: string, packs: readonly Pack[], callables: Callables): string[] {
  const known = [
    ...new Set([...callables.flatMap(({ service }) => service ?? []), ...callables.map(({ name }) => name)]),
  ]
  if (known.includes(name)) return [name]
  const actions = actionsCalled(packs, name)
  if (actions.length > 0 || VOLNIX_SERVICES.includes(name)) return actions
  throw unknownName('service or action', name, known)
}

function limitOf(key: string, bound: Bounds[string]): [argument: string, limit: Limits[string][string]] {
  if (typeof bound !== 'number') return [key, { oneOf: bound }]
  const [, side, argument] = /^(min|max)_(.+)$/.exec(key) ?? []
  if (side) return [argument, { [side]: bound }]
  throw new InputError(`a number needs a key such as max_${key} or min_${key}`)
}

function limitsOf(actions: Permissions['actions'] = {}, packs: readonly Pack[], callables: Callables): Limits {
  const limits = new Map<string, Map<string, Limits[string][string]>>()
  for (const [called, bounds] of Object.entries(actions)) {
    const path = ['permissions', 'actions', called]
    const meant = atPath(path, () => meaningOf(called, packs, callables))
    const candidates = callables.filter(({ name, service = name }) => meant.includes(name) || meant.includes(service))
    for (const [key, bound] of candidates.length > 0 ? Object.entries(bounds) : [])
      atPath([...path, key], () => {
        const [argument, limit] = limitOf(key, bound)
        const taking = candidates.filter(({ input }) => Object.hasOwn(input.shape, argument))
        const known = candidates.flatMap(({ input }) => Object.keys(input.shape))
        if (taking.length === 0) throw unknownName(`argument of ${called}:`, argument, known)
        for (const { name } of taking) {
          const fields = limits.get(name) ?? new Map()
          limits.set(name, fields.set(argument, { ...fields.get(argument), ...limit }))
        }
      })
  }
  return Object.fromEntries([...limits].map(([name, fields]) => [name, Object.fromEntries(fields)]))
}

/**
 * The role that these rights amount to. With neither `read` nor `write`, it has neither. A fault is a `StepError`, whose
 * path starts at `permissions`.
 */
export function roleOf({ permissions = {}, budget }: Rights, packs: readonly Pack[], others: Callables = []): Role {
  const callables = callablesOf(packs, others)
  const grant = (access: 'read' | 'write'): Role['read'] => {
    const names = permissions[access] ?? []
    if (names === 'all' || names.includes('all')) return 'all'
    return names.flatMap((name, at) => atPath(['permissions', access, at], () => meaningOf(name, packs, callables)))
  }
  return {
    ...((permissions.read ?? permissions.write) && { read: grant('read'), write: grant('write') }),
    ...(permissions.actions && { limits: limitsOf(permissions.actions, packs, callables) }),
    ...(budget && { budget: budgetOf(budget) }),
  }
}
