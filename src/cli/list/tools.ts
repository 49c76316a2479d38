// `list tools` and `show tool`. A tool is an action, as a caller from outside meets it.

import { builtInActions, requestActions, streamActions } from '../../../systems/index.ts'
import { readOptions, type WorldFlags } from '../../node/load/world-options.ts'
import { findWorld } from '../../node/load/world-source.ts'
import {
  type Action,
  type Cost,
  InputError,
  type LawSettings,
  law,
  type Policy,
  type Role,
  unknownName,
} from '../../sim/index.ts'
import { inspectLaw } from '../../sim/inspect-law.ts'
import { Catalogue } from '../../sim/law/catalogue.ts'
import { Roles } from '../../sim/law/roles.ts'
import { print, printJson, section, table } from '../output.ts'
import { fieldRows, inputSchema, type Schema } from '../text/schemas.ts'

interface Tool {
  readonly name: string
  readonly description: string
  readonly service?: string
  readonly access: Action['access']
  readonly lasting: boolean
  readonly input: Schema
  /** `computed` is a cost that depends on the call. */
  readonly cost: Cost | 'computed'
  /** These two are only for a world's tools. `limits` are a role's bounds on the arguments. */
  readonly roles?: readonly { readonly name: string; readonly limits: NonNullable<Role['limits']>[string] }[]
  readonly policies?: readonly (Omit<Policy, 'when' | 'on'> & { readonly when?: string })[]
}

function toolOf({ name, description, service, access, progress, input, cost = {} }: Action): Tool {
  const price = typeof cost === 'function' ? 'computed' : cost
  return { name, description, service, access, lasting: Boolean(progress), input: inputSchema(input), cost: price }
}

function covers({ on, enabled }: Policy, { name, service, access }: Action): boolean {
  if (enabled === false || access === 'free') return false
  return on === undefined ? service !== 'holds' : [on].flat().some(item => item === name || item === service)
}

function governedTools(actions: readonly Action[], space: string, settings: LawSettings): Tool[] {
  const { policies = [] } = settings
  const roles = new Roles(settings.roles ?? { agent: {} }, new Catalogue(actions))
  const deciders = policies.filter(({ effect, enabled }) => effect === 'hold' && enabled !== false).map(({ to }) => to)
  return actions
    .filter(({ spaces }) => spaces?.includes(space as 'grid') ?? true)
    .map(action => ({
      ...toolOf(action),
      roles: roles.names
        .filter(role => (action.service === 'holds' ? deciders.includes(role) : roles.permits(role, action)))
        .map(name => {
          const { limits = {} } = roles.settings[name]
          return { name, limits: { ...limits[action.service ?? ''], ...limits[action.name] } }
        }),
      policies: policies
        .filter(policy => covers(policy, action))
        .map(({ on: _on, when, ...policy }) => ({
          ...policy,
          when: typeof when === 'function' ? '(a function)' : when,
        })),
    }))
}

async function toolsOf(name: string | undefined, flags: WorldFlags): Promise<Tool[]> {
  if (name === undefined) {
    const decisions = inspectLaw({ name: 'any', capacity: 1, law: law({ actions: [] }) }, {}, world =>
      world.law.actions(),
    )
    return [...builtInActions(), ...requestActions(), ...streamActions({}), ...decisions].map(toolOf)
  }
  const world = await (await findWorld(name)).load()
  if (!world.law) throw new InputError(`${world.name} has no law, and so no tools`)
  return inspectLaw(world, await readOptions(world, flags), ({ law, space }) =>
    governedTools(law.actions(), space, law.settings),
  )
}

function costText({ cost, access }: Tool): string {
  if (access === 'free') return 'nothing'
  const extra =
    cost === 'computed'
      ? ['an amount that depends on the call']
      : Object.entries(cost).map(([account, amount]) => `${amount} in ${account}`)
  return ['1 call', ...(access === 'write' ? ['1 action'] : []), ...extra].join(', ')
}

function policyRow({ name, effect, to, roles, when }: NonNullable<Tool['policies']>[number]): string[] {
  const scope = [roles && `for ${[roles].flat().join(', ')}`, when ? `when ${when}` : 'always']
  return [name, to ? `${effect} to ${to}` : effect, scope.filter(Boolean).join(', ')]
}

function toolLines(tool: Tool): string[] {
  const { name, description, service, access, lasting, input, roles, policies = [] } = tool

  const callers = roles?.map(({ name, limits }) => [
    name,
    Object.keys(limits).length > 0 ? `within ${JSON.stringify(limits)}` : '',
  ])
  return [
    `${name}: ${description}`,
    ...table([
      ['access', access + (lasting ? ', and it takes time' : '')],
      ...(service ? [['service', service]] : []),
      ['cost', costText(tool)],
    ]),
    ...section('Arguments', fieldRows(input)),
    ...section('Who may call it', callers?.length === 0 ? [['nobody']] : (callers ?? [])),
    ...section('Policies', policies.map(policyRow)),
    '',
    'Arguments as JSON Schema',
    `  ${JSON.stringify(input)}`,
  ]
}

export async function printTools(world: string | undefined, flags: WorldFlags): Promise<void> {
  const tools = await toolsOf(world, flags)
  if (flags.json) return printJson({ tools })
  const rows = tools.map(({ name, input, roles, description }) => [
    `${name}(${Object.keys(input.properties ?? {}).join(', ')})`,
    ...(roles ? [roles.map(role => role.name).join(', ') || 'nobody'] : []),
    description.replace(/(?<=\.) .*/s, ''),
  ])
  print(table([['tool', ...(world === undefined ? [] : ['roles'])], ...rows]))
}

export async function printTool(name: string, world: string | undefined, flags: WorldFlags): Promise<void> {
  const tools = await toolsOf(world, flags)
  const tool = tools.find(other => other.name === name)
  if (!tool)
    throw unknownName(
      world === undefined ? 'built-in tool' : 'tool',
      name,
      tools.map(other => other.name),
    )
  if (flags.json) printJson(tool)
  else print(toolLines(tool))
}
