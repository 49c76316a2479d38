// Adds TypeScript rules to a world that was defined elsewhere, such as in a file.

import * as z from 'zod'
import type { Assets } from '../../sim/assets.ts'
import { defineWorld, InputError, type LawSettings, law, type System, type WorldDefinition } from '../../sim/index.ts'
import type { InputTypes } from '../../sim/inputs.ts'
import { checkKeys, checkSynchronous } from '../../sim/validation.ts'

type Values = Record<string, unknown>

interface Rules<Schema extends z.ZodObject = z.ZodObject, Declared extends Assets = Assets>
  extends Omit<WorldDefinition<Schema, Declared, InputTypes>, 'name' | 'space' | 'clock' | 'law'> {
  readonly name?: string
  /** Lists and records are added to the world's own. Anything else replaces what it had. */
  readonly law?: Partial<LawSettings> | { call(params: z.output<Schema>): Partial<LawSettings> }['call']
}

const KEYS =
  'name description params live assets capacity memory components setup systems law inputs metrics stop ticks look'

function joined<Item>(
  kind: string,
  first: Readonly<Record<string, Item>> = {},
  second: Readonly<Record<string, Item>> = {},
): Record<string, Item> {
  const twice = Object.keys(second).find(name => Object.hasOwn(first, name))
  if (twice) throw new InputError(`the world already has the ${kind} ${twice}`)
  return { ...first, ...second }
}

function extendLaw(base: LawSettings, added: Partial<LawSettings>): LawSettings {
  const { actions = [], policies = [], roles, metrics = [], onJoin } = added
  const sharesAll = base.metrics === 'all' || metrics === 'all'
  const changedRoles = Object.entries(roles ?? {}).map(([name, role]) => [name, { ...base.roles?.[name], ...role }])
  return {
    ...base,
    ...added,
    actions: [...base.actions.filter(({ name }) => !actions.some(action => action.name === name)), ...actions],
    policies: [...(base.policies ?? []), ...policies],
    roles: roles ? { ...base.roles, ...Object.fromEntries(changedRoles) } : base.roles,
    metrics: sharesAll ? 'all' : [...(base.metrics ?? []), ...metrics],
    state: joined('state reader', base.state, added.state),
    validators: joined('validator', base.validators, added.validators),
    observation: { ...base.observation, ...added.observation },
    stats: joined('statistic', base.stats, added.stats),
    onJoin:
      base.onJoin && onJoin
        ? (world, actor) => {
            base.onJoin?.(world, actor)
            onJoin(world, actor)
          }
        : (onJoin ?? base.onJoin),
  }
}

/** The added `setup` runs after the world's own, and the added systems before its own, so that actors see their work. */
export function extendWorld<
  Schema extends z.ZodObject = z.ZodObject<Record<never, never>>,
  Declared extends Assets = Record<never, never>,
>(base: WorldDefinition, given: Rules<Schema, Declared>): WorldDefinition {
  checkKeys('the rules', given, KEYS)
  const { law: addedLaw, ...rules } = given as Rules
  checkSynchronous('setup', rules.setup)
  checkSynchronous('stop', rules.stop)
  const read = <Value>(
    setting: Value | ((params: Values, assets: Values) => Value),
    params: Values,
    assets: Values,
  ): Value => (setting instanceof Function ? setting(params, assets) : setting)
  const checks = [base, rules].flatMap(({ params }) => params?.def.checks ?? []) as z.core.$ZodCheck<Values>[]

  return defineWorld({
    ...base,
    ...rules,
    params: z.object(joined('parameter', base.params?.shape, rules.params?.shape)).check(...checks),
    live: [...(base.live ?? []), ...(rules.live ?? [])],
    assets: joined('asset', base.assets, rules.assets),
    components: [...(base.components ?? []), ...(rules.components ?? [])],
    inputs: joined('input', base.inputs, rules.inputs),
    metrics: joined('metric', base.metrics, rules.metrics),
    setup(world, params, assets): void {
      base.setup?.(world, params, assets)
      rules.setup?.(world, params, assets)
    },
    systems: (params, assets) =>
      [rules, base].flatMap(({ systems = [] }) => read<readonly System[]>(systems, params, assets)),
    law: addedLaw
      ? (params, assets) =>
          law(extendLaw(read(base.law, params, assets)?.settings ?? { actions: [] }, read(addedLaw, params, assets)))
      : base.law,
    stop: (world, params) => Boolean(base.stop?.(world, params) || rules.stop?.(world, params)),
  } satisfies WorldDefinition)
}
