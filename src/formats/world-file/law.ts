// A file's law. The law checks itself as it is built; this finds the line that it objects to.

import { cel } from '../../policy/cel.ts'
import {
  type Action,
  graph,
  grid,
  InputError,
  type LawSettings,
  law,
  type System,
  unknownName,
  type WorldDefinition,
} from '../../sim/index.ts'
import { inspectLaw } from '../../sim/inspect-law.ts'
import type { Context } from './context.ts'
import type { Params } from './expressions.ts'
import type { Path } from './issues.ts'
import type { WorldFile } from './schema.ts'
import type { Source } from './source.ts'
import type { Layout } from './space.ts'

type Roles = NonNullable<LawSettings['roles']>
type AssignRole = NonNullable<LawSettings['assignRole']>

/** A law depends on the kind of space alone, and the real one may need an asset. */
const STAND_INS = {
  grid: grid({ width: 1, height: 1 }),
  graph: graph({ places: { here: {} }, routes: [] }),
  none: undefined,
}

function rolesOf({ roles = { agent: {} } }: WorldFile): Roles {
  return Object.fromEntries(Object.entries(roles).map(([name, role]) => [name, role ?? {}]))
}

/** The roles and places that are certain to be all. Services and a town add roles, and a map may bring places. */
export function choicesOf(file: WorldFile): Record<string, string[]> {
  if (file.town) return {}
  return {
    ...(!file.services && { role: Object.keys(rolesOf(file)) }),
    ...(file.places && !file.map && { place: Object.keys(file.places) }),
  }
}

export function roleAssignment({
  file,
  source,
  expressions,
  roles,
}: Context): (params: Params) => AssignRole | undefined {
  const check = (role: string | undefined, path: Path): void => {
    if (role !== undefined && !roles.includes(role))
      source.refuse([...path, 'role'], unknownName('role', role, roles).message)
  }
  for (const [index, { role }] of (file.actors ?? []).entries()) {
    check(role, ['actors', index])
    if (role === undefined && Object.keys(rolesOf(file)).length > 1 && !file.joiners?.roles)
      source.refuse(['actors', index], `it needs a role: one of ${roles.join(', ')}`)
  }
  const rules = file.joiners?.roles?.map(({ role, when = true }, index) => {
    const path = ['joiners', 'roles', index]
    check(role, path)
    return { role, holds: expressions.value(when, 'true or false', { subject: 'joiner' }, [...path, 'when']) }
  })
  return params =>
    rules && ((world, joiner) => rules.find(({ holds }) => holds({ world, params, actor: joiner as never }))?.role)
}

export function governance(
  file: WorldFile,
): Pick<LawSettings, 'roles' | 'policies' | 'governed' | 'budget' | 'inbox' | 'conditions'> {
  const { policies, governed, budget, inbox } = file
  const known = choicesOf(file)
  const conditions: typeof cel = {
    compile: (text, scope) => cel.compile(text, { ...scope, choices: { ...known, ...scope.choices } }),
  }
  return { roles: rolesOf(file), policies, governed, budget, inbox, conditions }
}

interface Step {
  readonly path: Path
  add(settings: { actions: Action[]; roles: Record<string, object>; policies: object[] }): void
}

/** The law, a piece at a time. Each piece needs only those before it. */
function stepsOf({ actions, roles = {}, policies = [] }: LawSettings, file: WorldFile): Step[] {
  const ofAction = (action: Action): Step => ({
    path: Object.hasOwn(file.actions ?? {}, action.name)
      ? ['actions', action.name]
      : action.spaces && file.systems
        ? ['systems']
        : ['builtInActions'],
    add: settings => settings.actions.push(action),
  })
  const ofRoles = Object.entries(roles).flatMap(([name, role]) =>
    Object.entries(role).map(
      ([key, value]): Step => ({
        path: ['roles', name, key],
        add: ({ roles }) => Object.assign(roles[name], { [key]: value }),
      }),
    ),
  )
  const ofPolicies = policies.flatMap(({ when, ...policy }, index): Step[] => [
    { path: ['policies', index], add: ({ policies }) => policies.push(policy) },
    { path: ['policies', index, 'when'], add: ({ policies }) => policies.splice(index, 1, { ...policy, when }) },
  ])
  return [...actions.map(ofAction), ...ofRoles, ...ofPolicies]
}

interface Surroundings extends Pick<WorldDefinition, 'params' | 'metrics'> {
  readonly space: Layout['kind']
  readonly systems: readonly System[]
}

/** The parts of an observation, once the law has been built. If it cannot be, the first piece that breaks it is blamed. */
export function vetLaw(
  settings: LawSettings,
  around: Surroundings,
  file: WorldFile,
  source: Source,
): { actions: readonly Action[]; sections: readonly string[] } {
  const build = (given: LawSettings): ReturnType<typeof vetLaw> | InputError => {
    try {
      const world = { ...around, name: file.name, capacity: 1, space: STAND_INS[around.space], law: law(given) }
      return inspectLaw(world, {}, ({ law }) => ({ actions: law.actions(), sections: law.sections }))
    } catch (error) {
      if (error instanceof InputError) return error
      throw error
    }
  }
  let outcome = build(settings)
  if (!(outcome instanceof InputError)) return outcome

  const steps = stepsOf(settings, file)
  let [sound, broken] = [-1, steps.length]
  while (broken - sound > 1) {
    const count = (sound + broken) >> 1
    const part = {
      actions: [],
      policies: [],
      roles: Object.fromEntries(Object.keys(settings.roles ?? {}).map(name => [name, {}])),
    }
    for (const { add } of steps.slice(0, count)) add(part)
    const trial = build({ ...settings, ...part })
    if (trial instanceof InputError) [broken, outcome] = [count, trial]
    else sound = count
  }
  return source.blame(steps[broken - 1]?.path ?? ['roles'], outcome)
}
