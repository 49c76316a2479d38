// The actions of a file: the built-in ones that it wants, and its own.

import * as z from 'zod'
import { builtInActions, requestActions, streamActions } from '../../../systems/index.ts'
import {
  type Action,
  action,
  type Call,
  type Check,
  type Cost,
  type Transaction,
  unknownName,
  type WorldView,
} from '../../sim/index.ts'
import type { Context } from './context.ts'
import { effectsOf } from './effects.ts'
import type { Formula, Params, Setting } from './expressions.ts'
import { fieldSchema } from './fields.ts'
import type { Path } from './issues.ts'
import type { ActionEntry } from './schema.ts'
import { usualActions } from './serving.ts'

/** Each simulation has its own parameters, since live ones change. */
export type Bound<Value> = (params: Params) => Value

function costOf({ cost = {} }: ActionEntry, setting: Setting, path: Path, { expressions }: Context): Formula<Cost> {
  const prices = Object.entries(cost).map(
    ([account, price]) => [account, expressions.value(price, 'a number', setting, [...path, 'cost', account])] as const,
  )
  return occasion => Object.fromEntries(prices.map(([account, price]) => [account, price(occasion)]))
}

function abilityOf({ when, reason }: ActionEntry, setting: Setting, path: Path, context: Context): Formula<Check> {
  const { source, expressions } = context
  if (when === undefined)
    return reason === undefined ? () => true : source.refuse([...path, 'reason'], 'it means nothing without `when`')
  const holds = expressions.value(when, 'true or false', setting, [...path, 'when'])
  const why = reason === undefined ? () => `it needs ${when}` : expressions.text(reason, setting, [...path, 'reason'])
  return occasion => holds(occasion) || why(occasion)
}

function ownAction(name: string, entry: ActionEntry, context: Context): Bound<Action> {
  const { source, expressions } = context
  const { description, service, access, cost, ticks, result } = entry
  const path = ['actions', name]
  const fields = Object.entries(entry.input ?? {}).map(([key, field]) => [
    key,
    fieldSchema(field, source, [...path, 'input', key]),
  ])
  const input = z.strictObject(Object.fromEntries(fields))
  const setting: Setting = { subject: 'actor', input }
  const effects = effectsOf(entry, setting, path, context)
  if (access === 'read' && effects.length > 0)
    source.refuse([...path, 'access'], 'a read cannot set, alert or send anything')
  const price = costOf(entry, setting, path, context)
  const able = abilityOf(entry, setting, path, context)
  const length = ticks === undefined ? undefined : expressions.value(ticks, 'a number', setting, [...path, 'ticks'])
  const answer = result === undefined ? () => null : expressions.value(result, 'anything', setting, [...path, 'result'])
  const fixedCost = Object.values(cost ?? {}).every(amount => typeof amount === 'number')

  return params => {
    const can = (world: WorldView, call: Call): Check => able({ ...call, world, params })
    const finish = (world: Transaction, call: Call): unknown => {
      const occasion = { ...call, world, params }
      for (const effect of effects) effect(occasion)
      return answer(occasion)
    }
    const shared = {
      ...{ description, service, access, input, can },
      cost: fixedCost
        ? (cost as Cost | undefined)
        : (world: WorldView, call: Call) => price({ ...call, world, params }),
    }
    if (!length) return source.at(path, () => action(name, { ...shared, handler: finish }))
    return source.at(path, () =>
      action(name, {
        ...shared,
        handler: (world, call) => ({ ticks: Math.max(1, Math.ceil(length({ ...call, world, params }))) }),
        progress(world, task): 'again' | { result: unknown } {
          if (task.ticks < task.begun.ticks) return 'again'
          // Another may have taken the last of something meanwhile.
          const still = can(world, task)
          if (still !== true) throw new Error(String(still))
          return { result: finish(world, task) }
        },
      }),
    )
  }
}

function checkRoles(names: readonly string[], path: Path, { source, roles }: Context): void {
  for (const [index, name] of names.entries())
    if (!roles.includes(name)) source.refuse([...path, index], unknownName('role', name, roles).message)
}

function builtIn(context: Context): Action[] {
  const { file, source } = context
  const { builtInActions: names = usualActions(file), hearing, channels = {}, requests, streams } = file
  for (const [name, roles] of Object.entries(channels))
    if (roles !== 'all') checkRoles(roles, ['channels', name], context)
  const feeds = Object.entries(streams ?? {}).map(([name, { roles, private: closed, ...field }]) => {
    checkRoles(roles ?? [], ['streams', name, 'roles'], context)
    return [
      name,
      { schema: fieldSchema(field, source, ['streams', name]), description: field.description, roles, private: closed },
    ]
  })
  return [
    ...source.at(['builtInActions'], () => builtInActions(names as 'all', { hearing, channels })),
    ...(requests ? requestActions() : []),
    ...(streams ? source.at(['streams'], () => streamActions(Object.fromEntries(feeds))) : []),
  ]
}

/** One of the file's own takes the place of a built-in one of its name. */
export function actionsOf(context: Context): Bound<Action[]> {
  const { actions = {} } = context.file
  const kept = builtIn(context).filter(({ name }) => !Object.hasOwn(actions, name))
  const own = Object.entries(actions).map(([name, entry]) => ownAction(name, entry, context))
  return params => [...kept, ...own.map(bind => bind(params))]
}
