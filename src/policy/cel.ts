import type { ASTNode } from '@marcbachmann/cel-js'
import type { RE2JS } from 're2js'
import type { ConditionLanguage, Facts, Scope, Subject } from '../sim/law/conditions.ts'
import { unknownName } from '../sim/validation.ts'
import { environment, nodesOf, portable } from './dialect.ts'
import { argumentTypes } from './types.ts'

/** What is being asked about. A variable's fields are read from it only when a condition uses them. */
interface Moment {
  subject: Subject
  facts: Facts
}

interface Variable {
  readonly fields: Readonly<Record<string, string>>
  read(field: string, moment: Moment): unknown
}

const CLOCK = ['tick', 'seconds', 'day', 'weekday', 'hour', 'minute', 'second']
const ACTOR = { name: 'string', role: 'string', master: 'bool', profile: 'map', spent: 'map', stats: 'map' }
const ACCOUNTS = ['calls', 'actions', 'money', 'modelSpend', 'seconds']

function typed(names: readonly string[], type: string): Record<string, string> {
  return Object.fromEntries(names.map(name => [name, type]))
}

/** What a value may read beyond a condition's scope, and what it must give. */
export interface ValueScope extends Scope {
  /** Who `actor` is. A joiner has no role or accounts yet. */
  readonly subject: 'actor' | 'joiner' | 'nobody'
  readonly gives: keyof typeof RESULTS
}

type Evaluate = ReturnType<ConditionLanguage['compile']>

const JOINER = { name: 'string', master: 'bool', profile: 'map' }
/** A state reader named `actor.energy` is read so, and not through `state`. */
const OF_ACTOR = 'actor.'
/** The CEL types that each may have, beside `dyn`. */
const RESULTS = { 'true or false': /^bool$/, 'a number': /^(double|u?int)$/, text: /^string$/, anything: /./ }

function variablesOf({
  inputs,
  params,
  state: readers,
  subject,
}: Scope & Partial<ValueScope>): Record<string, Variable> {
  const state = readers.filter(name => !name.startsWith(OF_ACTOR))
  const own = readers.filter(name => name.startsWith(OF_ACTOR)).map(name => name.slice(OF_ACTOR.length))
  const variables: Record<string, Variable> = {
    actor: {
      fields: subject === 'joiner' ? JOINER : { ...typed(own, 'dyn'), ...ACTOR },
      read(field, { subject, facts }): unknown {
        const { actor } = subject
        if (!Object.hasOwn(ACTOR, field)) return facts.state(OF_ACTOR + field, subject)
        return field === 'spent' || field === 'stats' ? facts[field](actor) : actor[field as 'name']
      },
    },
    clock: { fields: typed(CLOCK, 'double'), read: (field, { facts }) => facts.clock(field) },
    params: { fields: typed(params, 'dyn'), read: (field, { facts }) => facts.params[field] },
    state: { fields: typed(state, 'dyn'), read: (field, { subject, facts }) => facts.state(field, subject) },
  }
  if (inputs) variables.input = { fields: argumentTypes(inputs), read: (field, { subject }) => subject.input?.[field] }
  if (subject === 'nobody') delete variables.actor
  return variables
}

function pathOf(node: ASTNode): string {
  return node.op === 'id' ? node.args : node.op === '.' ? `${pathOf(node.args[0])}.${node.args[1]}` : ''
}

/** A comparison with a misspelt role or place would never hold. */
function checkChoices(nodes: readonly ASTNode[], { choices = {} }: Scope): void {
  const isActors = (node: ASTNode): boolean =>
    node.op === 'rcall' ? node.args[0] === 'filter' && isActors(node.args[1]) : pathOf(node) === 'state.actors'
  // Whether each name stands for an actor wherever it is bound, as `a` does in `state.actors.exists(a, ...)`.
  const isActor = new Map([['actor', true]])
  for (const node of nodes) {
    if (node.op !== 'rcall' || node.args[2].length < 2) continue
    const name = pathOf(node.args[2][0])
    isActor.set(name, isActor.get(name) !== false && isActors(node.args[1]))
  }
  const check = (read: ASTNode, text: ASTNode): void => {
    if (read.op !== '.' || text.op !== 'value' || typeof text.args !== 'string' || text.args === '') return
    const [owner, field] = read.args
    if (isActor.get(pathOf(owner)) && Object.hasOwn(choices, field) && !choices[field].includes(text.args))
      throw unknownName(field, text.args, choices[field])
  }
  for (const node of nodes) {
    if (node.op !== '==' && node.op !== '!=' && node.op !== 'in') continue
    const [left, right] = node.args
    if (node.op !== 'in') for (const [read, text] of [node.args, [right, left]]) check(read, text)
    else if (right.op === 'list') for (const item of right.args) check(left, item)
  }
}

/** cel-js does not look inside `has()` or a map, where a misspelt name would make a rule that never matches. */
function checkNames(
  nodes: readonly ASTNode[],
  variables: Record<string, Variable>,
  plain: readonly string[],
  { stats }: Scope,
): void {
  const known: Record<string, readonly string[]> = { 'actor.spent': ACCOUNTS, 'actor.stats': stats }
  for (const [name, { fields }] of Object.entries(variables)) known[name] = Object.keys(fields)
  const bound = nodes.flatMap(node => (node.op === 'rcall' && node.args[2].length > 1 ? pathOf(node.args[2][0]) : []))
  const names = [...Object.keys(variables), ...plain]
  const builtIn = ['cel', 'int', 'uint', 'double', 'bool', 'string', 'bytes', 'list', 'map', 'null_type', 'type']
  for (const node of nodes) {
    if (node.op === 'id' && ![...names, ...bound, ...builtIn].includes(node.args))
      throw unknownName('name', node.args, names)
    if (node.op !== '.') continue
    const [owner, field] = [pathOf(node.args[0]), node.args[1]]
    if (Object.hasOwn(known, owner) && !known[owner].includes(field))
      throw unknownName(`field of ${owner}`, field, known[owner])
  }
}

/** One line, without the picture of the source that cel-js adds. */
function plainly(error: unknown): Error {
  const { summary, range, name } = error as Error & { summary?: string; range?: { start: number } }
  if (summary === undefined) return error as Error
  const place = name === 'ParseError' && range ? ` (at character ${range.start + 1})` : ''
  return new Error(summary.replace(/dyn<(\w+)>/g, '$1') + place)
}

/** A world may have thousands of fields, and declaring each is slow. One that is not named directly could be any. */
function fieldsUsed(text: string, name: string, { fields }: Variable): Variable['fields'] {
  const named = Array.from(text.matchAll(new RegExp(`\\b${name}\\b(?:\\.(\\w+))?`, 'g')), ([, field]) => field)
  if (!named.every(field => Object.hasOwn(fields, field ?? ''))) return fields
  return Object.fromEntries(named.map(field => [field, fields[field]]))
}

function compile(text: string, scope: Scope & Partial<ValueScope>): Evaluate {
  const { gives = 'true or false' } = scope
  const patterns = new Map<string, RE2JS>()
  const language = environment(patterns)
  const variables = variablesOf(scope)
  const moment = {} as Moment
  const context = {
    get action(): unknown {
      return moment.subject.action
    },
    get row(): unknown {
      return moment.subject.row
    },
  } as Record<string, unknown>
  const plain = scope.inputs ? { action: 'string' } : scope.subject ? {} : { row: 'dyn' }
  for (const [name, type] of Object.entries(plain)) language.registerVariable(name, type)
  for (const [name, variable] of Object.entries(variables)) {
    const { read } = variable
    const fields = fieldsUsed(text, name, variable)
    class Fields {}
    for (const field in fields) Object.defineProperty(Fields.prototype, field, { get: () => read(field, moment) })
    language.registerType(`tickworld.${name}`, { ctor: Fields, fields }).registerVariable(name, `tickworld.${name}`)
    context[name] = new Fields()
  }

  // These are words in some other policy languages, and cel-js would only call a letter unexpected.
  const parsed = language.check(text)
  if (parsed.error?.name === 'ParseError' && /\b(and|or|not)\s/.test(text))
    throw new Error(`${plainly(parsed.error).message}; CEL writes and, or and not as &&, || and !`)
  const nodes = nodesOf(language.parse(text).ast)
  checkNames(nodes, variables, Object.keys(plain), scope)
  checkChoices(nodes, scope)
  const evaluate = language.parse(portable(text, nodes, patterns))
  const checked = evaluate.check()
  if (!checked.valid) throw checked.error
  if (checked.type !== 'dyn' && !RESULTS[gives].test(String(checked.type)))
    throw new Error(`it gives a ${checked.type}; expected ${gives}`)

  return (subject, facts) => {
    // A state reader may ask what a role sees, and so come back to this condition.
    const { subject: outerSubject, facts: outerFacts } = moment
    moment.subject = subject
    moment.facts = facts
    try {
      return evaluate(context)
    } catch (error) {
      throw plainly(error)
    } finally {
      moment.subject = outerSubject
      moment.facts = outerFacts
    }
  }
}

function compilePlainly(text: string, scope: Scope & Partial<ValueScope>): Evaluate {
  try {
    return compile(text, scope)
  } catch (error) {
    throw plainly(error)
  }
}

/** CEL's whole numbers become JSON's one kind. */
function asJson(value: unknown): unknown {
  if (typeof value === 'bigint') return Number(value)
  if (Array.isArray(value)) return value.map(asJson)
  if (typeof value !== 'object' || value === null) return value
  if (![Object.prototype, null].includes(Object.getPrototypeOf(value)))
    throw new Error('it gave something that is not JSON data; expected one field, such as actor.name')
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, asJson(item)]))
}

/** The Common Expression Language, for a law's `conditions`. */
export const cel: ConditionLanguage = { compile: compilePlainly }

/** As a condition is compiled, but the result gives JSON data. */
export function compileValue(text: string, scope: ValueScope): Evaluate {
  const evaluate = compilePlainly(text, scope)
  return (subject, facts) => asJson(evaluate(subject, facts))
}
