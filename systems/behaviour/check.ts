// Whatever is wrong with a machine is refused as it is built, with the place and the nearest spelling.

import type { Action } from 'tickworld'
import { isRecord, own } from '../common/data.ts'
import { checkGuard, checkReference, checkValue, isConstant, type Names } from './check-values.ts'
import { Machine, type State, type Template, type Transition, type Value, type Work } from './machine.ts'
import { checkKnown, MachineError, type Path } from './machine-error.ts'
import { ENDS } from './terms.ts'

/** What a world offers its machines. A law's settings will do. */
interface Vocabulary {
  readonly actions: readonly Action[]
  /** The world's own parts of an observation. Only the keys are read. */
  readonly observation?: object
}

/** Templates within templates. */
const MAX_NESTING = 8
const DECISIONS = ['approve', 'reject']

function keys(names: string | readonly string[]): Names {
  return Object.fromEntries((typeof names === 'string' ? names.split(' ') : names).map(name => [name, null]))
}

function listOf(item: Names): Names {
  return { 0: item, length: null }
}

const ARRIVALS: Readonly<Record<string, Names>> = {
  request: keys('id number tick from action input expires event'),
  reply: keys('id number tick from action outcome result reason event'),
  message: keys('number tick from text channel spoken event'),
  alert: keys('number tick kind text data event'),
  sample: keys('number tick address from stream value event'),
}
const BALANCES: Names = Object.fromEntries(
  ['calls', 'actions', 'money', 'modelSpend', 'seconds'].map(account => [account, keys('used limit left')]),
)
const OBSERVED: Names = {
  ...keys('tick time metrics'),
  status: {
    ...keys('name role profile stats'),
    position: keys('x y'),
    doing: keys('action input since of'),
    budget: BALANCES,
    sharedBudget: BALANCES,
  },
  place: { ...keys('name others'), exits: listOf(keys('to ticks')) },
  holds: listOf({ ...keys('id actor action input expires'), waiting: listOf(keys('policy to reason')) }),
  messages: listOf(ARRIVALS.message),
  alerts: listOf(ARRIVALS.alert),
  endings: listOf(keys('number tick action of status result reason event')),
}

function transitionsOf({ states, anyState = [] }: Template): Transition[] {
  return [...Object.values(states).flatMap(({ transitions = [] }) => transitions), ...anyState]
}

function namesOf(machine: Machine, vocabulary: Vocabulary): Names {
  const charts = [machine, ...Object.values(machine.templates ?? {})]
  const transitions = charts.flatMap(transitionsOf)
  const works: Work[] = [...transitions, ...charts.flatMap(({ states }) => Object.values(states))]
  const sections = [...vocabulary.actions, vocabulary].flatMap(({ observation = {} }) => Object.keys(observation))
  return {
    ...OBSERVED,
    ...keys(sections),
    ...Object.fromEntries(transitions.flatMap(({ on }) => (on ? [[on, ARRIVALS[on]]] : []))),
    vars: keys(works.flatMap(({ set = {} }) => Object.keys(set))),
    last: keys('action status result reason'),
  }
}

class ChartChecker {
  readonly #machine: Machine
  readonly #chart: Template
  readonly #actions: readonly Action[]
  readonly #names: Names

  constructor(machine: Machine, chart: Template, actions: readonly Action[], names: Names) {
    this.#machine = machine
    this.#chart = chart
    this.#actions = actions
    this.#names = { ...names, params: keys(chart.params ?? []) }
  }

  check(path: Path): void {
    const { start, states, anyState = [], params = [], defaults = {} } = this.#chart
    checkKnown([...path, 'start'], 'state', start, Object.keys(states))
    for (const [name, value] of Object.entries(defaults)) {
      checkKnown([...path, 'defaults', name], 'parameter', name, params)
      checkValue(value, { ...this.#names, params: {} }, [...path, 'defaults', name])
    }
    for (const [name, state] of Object.entries(states)) {
      if (this.#ends.includes(name))
        throw new MachineError([...path, 'states', name], `going to ${name} ends a template, so no state has that name`)
      this.#state(state, [...path, 'states', name])
    }
    for (const [index, transition] of anyState.entries()) this.#transition(transition, [...path, 'anyState', index])
  }

  get #ends(): readonly string[] {
    return this.#chart === this.#machine ? [] : ENDS
  }

  #state(state: State, path: Path): void {
    const { action, template, message, transitions = [] } = state
    if (action !== undefined && template) throw new MachineError(path, 'expected an action or a template, not both')
    this.#needs(state, path, template, 'a template', ['with'])
    this.#needs(state, path, action ?? template, 'an action or a template', ['done', 'failed'])
    this.#work(state, path)
    this.#target(state.done, [...path, 'done'])
    if (message !== undefined) checkValue(message, this.#names, [...path, 'message'])
    if (template) this.#use(template, state.with ?? {}, path)
    for (const [index, transition] of transitions.entries())
      this.#transition(transition, [...path, 'transitions', index])
  }

  #transition(transition: Transition, path: Path): void {
    const { on, when, delay, retry, action, to } = transition
    this.#needs(transition, path, on, '`on`', ['for'])
    this.#needs(transition, path, action, 'an action', ['failed', 'retry'])
    if (on === 'request' || on === 'reply') {
      if (!this.#actions.some(({ service }) => service === 'requests'))
        throw new MachineError([...path, 'on'], `no ${on} can come, unless the law has requestActions()`)
      if (transition.for !== undefined) this.#action(transition.for, [...path, 'for'])
    }
    if (on === 'sample' && !this.#actions.some(({ service }) => service === 'streams'))
      throw new MachineError([...path, 'on'], 'no sample can come, unless the law has streamActions()')
    if (when !== undefined) checkGuard(when, this.#names, [...path, 'when'])
    this.#ticks(delay, [...path, 'delay'])
    this.#ticks(retry, [...path, 'retry'])
    this.#work(transition, path)
    this.#target(to, [...path, 'to'])
  }

  #work(work: Work, path: Path): void {
    const { set = {}, action, input = {}, timeout, failed } = work
    this.#needs(work, path, action, 'an action', ['input', 'timeout'])
    for (const [name, value] of Object.entries(set)) checkValue(value, this.#names, [...path, 'set', name])
    for (const [name, value] of Object.entries(input)) checkValue(value, this.#names, [...path, 'input', name])
    if (action !== undefined) this.#call(action, input, path)
    this.#ticks(timeout, [...path, 'timeout'])
    this.#target(failed, [...path, 'failed'])
  }

  #call(name: string, input: Readonly<Record<string, Value>>, path: Path): void {
    const action = this.#action(name, [...path, 'action'])
    if (!action) return
    const { shape, def } = action.input
    const takesOthers = def.catchall && def.catchall._zod.def.type !== 'never'
    for (const key of takesOthers ? [] : Object.keys(input))
      checkKnown([...path, 'input', key], `argument of ${name}`, key, Object.keys(shape))
    for (const [key, schema] of Object.entries(shape)) {
      const given = own(input, key)
      const fault = isConstant(given ?? null) ? schema.safeParse(given).error?.issues[0].message : undefined
      if (fault && given === undefined) throw new MachineError([...path, 'action'], `${name} needs the argument ${key}`)
      if (fault) throw new MachineError([...path, 'input', key], fault)
    }
    const fault = isConstant(input) && action.input.safeParse(input).error?.issues[0].message
    if (fault) throw new MachineError([...path, 'input'], fault)
    this.#requested(action, input, path)
  }

  /** A request names another action, with arguments of its own. */
  #requested({ name, service }: Action, { action, input = {} }: Readonly<Record<string, Value>>, path: Path): void {
    if (service !== 'requests' || name !== 'request' || typeof action !== 'string' || !isConstant(action)) return
    if (isRecord(input) && !('$pick' in input || '$first' in input)) this.#call(action, input, [...path, 'input'])
    else this.#action(action, [...path, 'input', 'action'])
  }

  /** Every law adds `approve` and `reject`, so a list of actions may lack them. They are checked in full at load. */
  #action(name: string, path: Path): Action | undefined {
    checkKnown(path, 'action', name, [...new Set([...this.#actions.map(action => action.name), ...DECISIONS])])
    return this.#actions.find(action => action.name === name)
  }

  #use(name: string, given: Readonly<Record<string, Value>>, path: Path): void {
    const { templates = {} } = this.#machine
    checkKnown([...path, 'template'], 'template', name, Object.keys(templates))
    const { params = [], defaults } = templates[name]
    for (const [param, value] of Object.entries(given)) {
      checkKnown([...path, 'with', param], `parameter of ${name}`, param, params)
      checkValue(value, this.#names, [...path, 'with', param])
    }
    const lacking = params.find(param => own(given, param) === undefined && own(defaults, param) === undefined)
    if (lacking) throw new MachineError([...path, 'template'], `${name} needs the parameter ${lacking}`)
  }

  #target(name: string | undefined, path: Path): void {
    if (name !== undefined) checkKnown(path, 'state', name, [...Object.keys(this.#chart.states), ...this.#ends])
  }

  #ticks(ticks: number | string | undefined, path: Path): void {
    if (typeof ticks === 'string') checkReference(ticks, this.#names, path)
  }

  #needs<Owner>(owner: Owner, path: Path, needed: unknown, name: string, keys: (keyof Owner & string)[]): void {
    const idle = needed === undefined && keys.find(key => owner[key] !== undefined)
    if (idle) throw new MachineError([...path, idle], `${idle} means nothing without ${name}`)
  }
}

/** Follows every use of a template, a level at a time, so that a cycle is found as nesting that never ends. */
function checkNesting({ templates = {}, ...machine }: Machine): void {
  let charts: Template[] = [machine, ...Object.values(templates)]
  for (let depth = 0; charts.length > 0; depth++) {
    const used = charts.flatMap(({ states }) => Object.values(states).flatMap(({ template }) => template ?? []))
    if (depth === MAX_NESTING && used.length > 0)
      throw new MachineError(['templates', used[0]], `templates run themselves, or nest more than ${MAX_NESTING} deep`)
    charts = [...new Set(used)].map(name => templates[name])
  }
}

/** Checks a machine against a world's actions and observations, and returns it as plain JSON data. */
export function machine(data: Machine, vocabulary: Vocabulary): Machine {
  const parsed = Machine.safeParse(data)
  if (!parsed.success) {
    const [issue] = parsed.error.issues
    const path = [...issue.path, ...(issue.code === 'unrecognized_keys' ? [issue.keys[0]] : [])] as Path
    throw new MachineError(path, (issue.code === 'invalid_key' ? issue.issues[0] : issue).message)
  }
  const whole = parsed.data
  const names = namesOf(whole, vocabulary)
  new ChartChecker(whole, whole, vocabulary.actions, names).check([])
  for (const [name, template] of Object.entries(whole.templates ?? {}))
    new ChartChecker(whole, template, vocabulary.actions, names).check(['templates', name])
  checkNesting(whole)
  return JSON.parse(JSON.stringify(whole))
}
