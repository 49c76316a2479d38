// A profile's operations, with the standard ones added and each one's defaults filled in.

import { checkKnown, MachineError, type Path } from '../../behaviour/machine-error.ts'
import { type Profile, type ProfiledOperation, STANDARD, VERBS, type Verb } from './schema.ts'
import { isIdGiven, type Table, type Tables } from './tables.ts'
import { one, spaced } from './words.ts'

const LONGEST_ACTION = 64

export interface Plan extends ProfiledOperation {
  readonly name: string
  readonly description: string
  readonly verb: Verb
  readonly table: Table
  readonly fields: string[]
  /** Where it is written. */
  readonly path: Path
}

/** The argument that stands for a field. */
export function argumentFor({ names = {} }: Pick<Plan, 'names'>, field: string): string {
  return Object.hasOwn(names, field) ? names[field] : field
}

/** The one key among `kinds` that says what an operation or an effect does. */
export function kindIn<Kind extends string>(
  written: Partial<Record<Kind, unknown>>,
  kinds: readonly Kind[],
  path: Path,
): Kind {
  const [kind, second] = kinds.filter(kind => written[kind] !== undefined)
  if (kind && !second) return kind
  const found = second ? `found both ${kind} and ${second}; ` : ''
  throw new MachineError(second ? [...path, second] : path, `${found}expected one of: ${kinds.join(', ')}`)
}

function writable(table: Table, verb: Verb): string[] {
  if (verb !== 'create' && verb !== 'update') return []
  const { columns, within, idField } = table
  return [...columns].flatMap(([field, { readonly, stamp }]) => {
    if (field === idField) return verb === 'create' && isIdGiven(table) ? field : []
    return readonly || stamp || within.includes(field) ? [] : field
  })
}

function described({ noun, plural, states, entity }: Table, verb: Verb, { to = [] }: ProfiledOperation): string {
  const sentences = {
    create: `Creates ${one(noun)}`,
    get: `Gets ${one(noun)}`,
    list: `Lists ${spaced(plural)}`,
    update: `Changes ${one(noun)}`,
    delete: `Deletes ${one(noun)}`,
    transition: `Moves ${one(noun)} to ${[to].flat().join(' or ')}`,
  }
  const moves = Object.entries(states?.moves ?? {}).flatMap(([from, next]) => {
    const open = next.filter(state => [to].flat().includes(state))
    return open.length > 0 ? `from ${from} to ${open.join(' or ')}` : []
  })
  if (verb === 'transition' && moves.length > 0) return `Moves ${one(noun)} ${moves.join('; ')}`
  return verb === 'create' && entity.description ? `${sentences.create}: ${entity.description}` : sentences[verb]
}

/** Such as `/leads/{lead}/notes`. */
function collectionOf(plan: Pick<Plan, 'table' | 'names'>, tables: Tables): string {
  const { within, columns, plural } = plan.table
  const parents = within.map(
    field => `/${tables.get(columns.get(field)?.target ?? '')?.plural ?? field}/{${argumentFor(plan, field)}}`,
  )
  return `${parents.join('')}/${plural}`
}

function usualRoute(plan: Omit<Plan, 'description' | 'fields'>, tables: Tables): string {
  const { name, verb, table } = plan
  const all = collectionOf(plan, tables)
  const each = `${all}/{${argumentFor(plan, table.key)}}`
  const own = `_${name}_`.replace(`_${verb === 'list' ? table.plural : table.noun}_`, '_').slice(1, -1) || name
  const methods = { create: 'POST', list: 'GET', get: 'GET', update: 'PATCH', delete: 'DELETE', transition: 'POST' }
  const path = verb === 'create' || verb === 'list' ? all : each
  if (own === verb && verb !== 'transition') return `${methods[verb]} ${path}`
  return `${methods[verb] === 'GET' ? 'GET' : 'POST'} ${path}/${own}`
}

/** A state that an operation or an effect leads to is reached by that alone, so that its guards cannot be passed by. */
function unclaimedStates({ name, states }: Table, written: readonly ProfiledOperation[]): string[] {
  const field = states?.field ?? ''
  const claimed = written.flatMap(({ transition, update, to = [], set, effects = [] }) => [
    ...(transition === name ? [to].flat() : []),
    ...[{ update, set }, ...effects].flatMap(({ update, set }) => (update === name ? set?.[field] : undefined) ?? []),
  ])
  const reachable = Object.values(states?.moves ?? {}).flat()
  return Object.keys(states?.moves ?? {}).filter(state => reachable.includes(state) && !claimed.includes(state))
}

function standardOf(table: Table, written: readonly ProfiledOperation[]): [string, ProfiledOperation][] {
  const { name, noun, plural, columns, within, entity } = table
  const to = unclaimedStates(table, written)
  const offered = (entity.operations ?? STANDARD).flatMap((verb): [string, ProfiledOperation][] => {
    if (verb === 'move') return to.length > 0 ? [[`move_${noun}`, { transition: name, to }]] : []
    return [[`${verb}_${verb === 'list' ? plural : noun}`, { [verb]: name }]]
  })
  const fields = [...columns.keys()].filter(field => !within.includes(field))
  const description = `Makes ${one(noun)} with any fields, in any state`
  return [...offered, [`seed_${noun}`, { create: name, fields, backstage: true, description }]]
}

function planOf(name: string, written: ProfiledOperation, tables: Tables, path: Path): Plan {
  const verb = kindIn(written, VERBS, path)
  checkKnown([...path, verb], 'entity', written[verb] as string, [...tables.keys()])
  const table = tables.get(written[verb] as string) as Table
  const { description = described(table, verb, written), fields = writable(table, verb) } = written
  const plan = { ...written, name, description, verb, table, fields, path }
  return { ...plan, http: written.http ?? (!written.backstage && usualRoute(plan, tables)) }
}

/** One of the profile's own takes the place of a standard one with its name. */
export function plansOf({ service, operations = {} }: Profile, tables: Tables): Plan[] {
  const plans = new Map<string, Plan>()
  const checkLength = (name: string, path: Path): void => {
    if (`${service}_${name}`.length > LONGEST_ACTION)
      throw new MachineError(path, `the action ${service}_${name} has more than ${LONGEST_ACTION} characters`)
  }
  for (const table of tables.values())
    for (const [name, standard] of standardOf(table, Object.values(operations))) {
      const path = ['entities', table.name]
      if (plans.has(name)) throw new MachineError(path, `it and ${plans.get(name)?.table.name} would both have ${name}`)
      if (!standard.backstage) checkLength(name, path)
      plans.set(name, planOf(name, standard, tables, path))
    }
  for (const [name, written] of Object.entries(operations)) {
    const path = ['operations', name]
    checkLength(name, path)
    if (kindIn(written, [...VERBS, 'unsupported'], path) === 'unsupported') plans.delete(name)
    else plans.set(name, planOf(name, written, tables, path))
  }
  return [...plans.values()]
}
