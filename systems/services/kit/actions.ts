// An operation is an action like any other, and so gets the law, every protocol and exact replay.

import {
  type Action,
  action,
  type Call,
  type Cost,
  derived,
  InputError,
  type Transaction,
  unknownName,
  type WorldView,
} from 'tickworld'
import { Api, type Platform } from './api.ts'
import { IDEMPOTENCY, isRepeat, once } from './idempotency.ts'
import { checkReachable } from './outages.ts'
import type { Operation, Pack } from './pack.ts'
import type { Records, Shown } from './records.ts'
import { checkSifting } from './sifting.ts'

export interface ServiceAction extends Action {
  readonly platform: Platform
  readonly pack: Pack
  readonly operation: Operation
}

export function isServiceAction(action: Action): action is ServiceAction {
  return 'platform' in action
}

function actionOf(platform: Platform, pack: Pack, name: string, operation: Operation): ServiceAction {
  const { description, access, dollars } = operation
  const keyed = pack.idempotent && access === 'write'
  const split = (input: Call['input']): [key: unknown, rest: Call['input']] => {
    const { idempotency_key, ...rest } = input
    return keyed ? [idempotency_key, rest] : [undefined, input]
  }

  function cost(world: WorldView, { actor, input }: Call): Cost {
    const [key, rest] = split(input)
    return { money: isRepeat(world, actor.name, key) ? 0 : (dollars?.(world, rest) ?? 0) }
  }

  function handler(world: Transaction, { actor, input }: Call): unknown {
    const api = Api.of(world, platform, actor, access)
    const [key, rest] = split(input)
    checkReachable(api, actor, pack.name, name)
    checkSifting(world, actor, operation, rest)
    return once(api, actor.name, key, [name, rest], () => operation.handler(api, rest))
  }

  const input = keyed ? operation.input.safeExtend(IDEMPOTENCY) : operation.input
  const settings = { description, access, input, handler, service: pack.name, cost: dollars && cost }
  return { ...action(name, settings), platform, pack, operation }
}

export function actionsOf(platform: Platform): ServiceAction[] {
  const actions = platform.packs.flatMap(pack =>
    Object.entries(pack.operations)
      .filter(([, { backstage }]) => !backstage)
      .map(([name, operation]) => actionOf(platform, pack, `${pack.name}_${name}`, operation)),
  )
  const [first, ...rest] = actions
  if (!first) return []
  // Colleagues can write to an actor before its own first call.
  const equip: Action['equip'] = (world, actor) => {
    if (world.law.actions(actor).some(isServiceAction)) new Api(world, platform).personOf(actor)
  }
  return [{ ...first, equip }, ...rest]
}

/** What a call would take from the `money` budget, for a policy to read as `state.cost`. */
export function costOf(world: WorldView, call: Partial<Call>): number {
  const { cost } = world.law.action(call.action ?? '') ?? {}
  return (typeof cost === 'function' ? cost(world, call as Call) : cost)?.money ?? 0
}

/** `state.totalCost`: its cost with what has already gone the same way, so that a sum cannot pass a limit in parts. */
export function totalCostOf(world: WorldView, call: Partial<Call>): number {
  const [cost, called] = [costOf(world, call), world.law.action(call.action ?? '')]
  if (cost === 0 || !called || !isServiceAction(called)) return cost
  const earlier = called.operation.earlierDollars?.(world, (call as Call).input) ?? 0
  // Budgets are exact to a millionth too.
  return Math.round((cost + earlier) * 1e6) / 1e6
}

/** The services of a world with a law, if it has any. */
export const platformOf: (world: WorldView) => Platform | undefined = derived(
  world => world.law.actions().find(isServiceAction)?.platform,
)

function required(world: WorldView): Platform {
  const platform = platformOf(world)
  if (platform) return platform
  throw new InputError('this world has no services; make its law with `services(...).law()`')
}

/** The world itself, acting as the organisation. It sees everything, and no law governs it. */
export function apiOf(world: Transaction): Api {
  return new Api(world, required(world))
}

/** A kind of record by its name, such as `stripe.Charge`. */
export function recordsOf(world: WorldView, name: string): Records<Shown & { readonly id: string | number }> {
  const { kinds } = required(world)
  const kind = kinds.get(name)
  if (kind) return kind as never
  throw unknownName('kind of record', name, [...kinds.keys()])
}
