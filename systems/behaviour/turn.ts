// The interpreter. It knows a world only through a `Host`, so the same code drives an actor from inside or over a wire.

import type { EventId, Inbox, Outcome } from 'tickworld'
import { deeperThan, own, valueText } from '../common/data.ts'
import { endingOf } from '../common/endings.ts'
import { type Arrival, arrivalsIn, isTaken, NOTHING_TAKEN, SOURCES, take } from './arrivals.ts'
import { type Choice, choicesOf } from './choices.ts'
import type { Machine, State, Template, Transition, Value, Work } from './machine.ts'
import { beginning, type Frame, fits, type Progress, type Sequel, stateName } from './progress.ts'
import { excess } from './size.ts'
import { DEFAULT_CHAIN, DEFAULT_RETRY, ENDS } from './terms.ts'
import { binding, evaluate, holds, Missing, type Scope } from './values.ts'

export interface Host {
  /** One part of the actor's observation, such as `tick` or `messages`. */
  observe(part: string): unknown
  /** In [0, 1). */
  random(): number
  /** Asked after each action, which may have cost the actor its role or its place in the world. */
  halted?(): boolean
  entered?(entry: { readonly state: string; readonly message?: string }, causes: readonly EventId[]): void
}

/** An action for the host to do. It answers with the outcome. */
export interface Deed {
  readonly action: string
  readonly input: unknown
  readonly causes: readonly EventId[]
}

/** Progress holds arrivals and results, and must itself stay within the nesting that a snapshot allows. */
const MAX_HELD_DEPTH = 24

type Acting<Result> = Generator<Deed, Result, Outcome>
type Variables = Progress['vars']
type Close = Omit<NonNullable<Progress['last']>, 'action'>

/** A transition that can be taken now, with all that it needs worked out. */
interface Move {
  readonly depth: number
  readonly choice: Choice
  readonly vars: Variables
  readonly input: unknown
  readonly arrival?: Arrival
}

/** To accept a request is to do what it asks, so that is the action whose outcome counts. */
export function unwrapped(action: string, outcome: Outcome): Outcome {
  if (action !== 'accept' || outcome.status !== 'done') return outcome
  return (outcome.result as { outcome?: Outcome } | null)?.outcome ?? outcome
}

function kept(name: string, value: Value, scope: Scope): unknown {
  const found = evaluate(value, scope)
  const fault = found instanceof Missing ? undefined : excess(name, found)
  return fault ? new Missing(fault) : found
}

class Turn {
  progress: Progress
  over = false
  readonly #machine: Machine
  readonly #host: Host
  #tick: number

  constructor(machine: Machine, progress: Progress, host: Host, tick: number) {
    this.progress = progress
    this.#machine = machine
    this.#host = host
    this.#tick = tick
  }

  start(): void {
    this.#enter(0, this.#machine.start, 0, {})
  }

  /** Learns how an action ended, or takes a transition, or starts a state's work. With none to do, the turn is over. */
  *step(): Acting<void> {
    if (this.progress.awaiting && this.#hearEnding(this.progress.awaiting)) return
    const move = this.#findMove()
    if (move) yield* this.#take(move)
    else if (!this.progress.awaiting && this.#frame(this.#deepest).due) yield* this.#begin(this.#deepest)
    else this.over = true
  }

  get #deepest(): number {
    return this.progress.frames.length - 1
  }

  #frame(depth: number): Frame {
    return this.progress.frames[depth]
  }

  #chart(depth: number): Template {
    return depth === 0 ? this.#machine : this.#template(this.#state(depth - 1))
  }

  #template({ template }: State): Template {
    return own(this.#machine.templates, template as string) as Template
  }

  #state(depth: number): State {
    return this.#chart(depth).states[this.#frame(depth).state]
  }

  #change(changes: Partial<Progress>): void {
    this.progress = { ...this.progress, ...changes }
  }

  #changeFrame(depth: number, changes: Partial<Frame>): void {
    this.#change({ frames: this.progress.frames.map((frame, at) => (at === depth ? { ...frame, ...changes } : frame)) })
  }

  #scope(depth: number): Scope {
    const read = (root: string): unknown => {
      if (root === 'vars' || root === 'last') return this.progress[root]
      if (root === 'params') return this.#frame(depth).params
      return Object.hasOwn(SOURCES, root) ? own(this.progress.arrivals, root) : this.#host.observe(root)
    }
    return { read, random: () => this.#host.random() }
  }

  #ticks(ticks: number | string | undefined, depth: number): number | undefined {
    const found = typeof ticks === 'string' ? evaluate(ticks, this.#scope(depth)) : ticks
    return typeof found === 'number' ? found : undefined
  }

  #isBusy(depth: number): boolean {
    return depth < this.#deepest || this.progress.awaiting !== undefined || this.#frame(depth).due
  }

  #findMove(): Move | undefined {
    for (let depth = 0; depth <= this.#deepest; depth++) {
      const awaited = depth === this.#deepest ? this.progress.awaiting : undefined
      const toBeat = this.#isBusy(depth) ? (awaited ?? this.#frame(depth)).priority : -1
      for (const choice of choicesOf(this.#chart(depth), this.#state(depth))) {
        if (choice.priority <= toBeat) break
        const move = this.#isRipe(depth, choice) ? this.#offer(depth, choice) : undefined
        if (move) return move
      }
    }
    return undefined
  }

  #isRipe(depth: number, { transition: { on, to, delay }, place, fromAnyState }: Choice): boolean {
    const { state, since, resting } = this.#frame(depth)
    if (fromAnyState && !on && to === state) return false
    if (resting[place] > this.#tick) return false
    return delay === undefined || this.#tick - since >= (this.#ticks(delay, depth) ?? Infinity)
  }

  #arrivals({ on }: Transition): readonly Arrival[] {
    return on ? arrivalsIn(this.#host.observe(SOURCES[on].section), on) : []
  }

  #offer(depth: number, choice: Choice): Move | undefined {
    const { on, for: wanted } = choice.transition
    if (!on) return this.#prepare(depth, choice, this.#scope(depth))
    const taken = this.progress.taken[on] ?? NOTHING_TAKEN
    for (const arrival of this.#arrivals(choice.transition)) {
      // A request is listed only while it is open, so it is never stale.
      if (isTaken(taken, arrival) || (on !== 'request' && arrival.tick < this.progress.listensFrom)) continue
      if (wanted !== undefined && arrival[SOURCES[on].field] !== wanted) continue
      const move = this.#prepare(depth, choice, binding(this.#scope(depth), on, arrival))
      if (move && !deeperThan(MAX_HELD_DEPTH, arrival)) return { ...move, arrival }
    }
    return undefined
  }

  /** A transition that needs something which is missing is not tried, and so costs no refusal. */
  #prepare(depth: number, choice: Choice, scope: Scope): Move | undefined {
    const { when, set = {}, input = {} } = choice.transition
    if (when !== undefined && !holds(when, scope)) return undefined
    let { vars } = this.progress
    for (const [name, value] of Object.entries(set)) {
      vars = { ...vars, [name]: kept(name, value, scope) }
      if (vars[name] instanceof Missing) return undefined
    }
    const given = evaluate(input, binding(scope, 'vars', vars))
    return given instanceof Missing ? undefined : { depth, choice, vars, input: given }
  }

  *#take({ depth, choice, vars, input, arrival }: Move): Acting<void> {
    const { transition, place, priority, fromAnyState } = choice
    const { on, action, to, failed } = transition
    const { arrivals, taken, causes } = this.progress
    const busy = this.#isBusy(depth)
    this.#change({ vars })
    if (on && arrival)
      this.#change({
        arrivals: { ...arrivals, [on]: arrival },
        taken: { ...taken, [on]: take(taken[on] ?? NOTHING_TAKEN, arrival, this.#arrivals(transition)) },
        causes: arrival.event ? [arrival.event] : [],
      })
    // Otherwise each action would be traced back through the whole of the actor's life.
    else if (fromAnyState || (depth === 0 && this.#frame(0).state === this.#machine.start)) this.#change({ causes: [] })

    const sequel = { priority, done: to, failed, transition: place }
    if (action === undefined) this.#follow(depth, sequel, 'done')
    else yield* this.#act(depth, transition, input, { ...sequel, action })
    // An aside leaves the work under way with its own causes.
    if (busy && to === undefined && failed === undefined) this.#change({ causes })
  }

  *#begin(depth: number): Acting<void> {
    const state = this.#state(depth)
    const { action = state.template ?? '', done, failed } = state
    const sequel = { action, priority: this.#frame(depth).priority, done, failed }
    const template = state.template ? this.#template(state) : undefined
    const given = template ? { ...template.defaults, ...state.with } : (state.input ?? {})
    const input = template ? kept('with', given, this.#scope(depth)) : evaluate(given, this.#scope(depth))
    this.#changeFrame(depth, { due: false })
    if (input instanceof Missing) this.#close(depth, sequel, { status: 'failed', reason: input.reason })
    else if (template) this.#enter(depth + 1, template.start, 0, input as Variables)
    else yield* this.#act(depth, state, input, sequel)
  }

  *#act(depth: number, { timeout }: Work, input: unknown, sequel: Sequel): Acting<void> {
    const { action } = sequel
    const outcome = unwrapped(action, yield { action, input, causes: this.progress.causes })
    // Over a wire an action takes a tick, and delays and timeouts count from its outcome.
    this.#tick = this.#host.observe('tick') as number
    if (outcome.id) this.#change({ causes: [outcome.id] })
    if (this.#host.halted?.()) this.over = true
    else if (outcome.status === 'done') this.#close(depth, sequel, { status: 'done', result: outcome.result })
    else if (outcome.status === 'refused') this.#close(depth, sequel, { status: 'failed', reason: outcome.reason })
    else {
      // Only one action is awaited. The state's own work, if this displaces it, starts again afterwards.
      const { awaiting } = this.progress
      if (depth < this.#deepest || (awaiting && awaiting.transition === undefined))
        this.#changeFrame(depth, { due: true })
      const ticks = this.#ticks(timeout, depth)
      this.#change({
        frames: this.progress.frames.slice(0, depth + 1),
        awaiting: { ...sequel, of: outcome.id, deadline: ticks === undefined ? undefined : this.#tick + ticks },
      })
    }
  }

  #hearEnding({ of, deadline = Infinity, ...sequel }: NonNullable<Progress['awaiting']>): boolean {
    const endings = this.#host.observe('endings') as Inbox['endings']
    const ending = endingOf(endings, of)
    if (!ending && this.#tick < deadline) return false
    const { status, result, reason = 'it timed out', event = of } = ending ?? {}
    this.#change({ awaiting: undefined, causes: [event] })
    this.#close(this.#deepest, sequel, status === 'done' ? { status, result } : { status: 'failed', reason })
    return true
  }

  #close(depth: number, sequel: Sequel, close: Close): void {
    const result = deeperThan(MAX_HELD_DEPTH, close.result) ? undefined : close.result
    this.#change({ last: { action: sequel.action, ...close, result } })
    this.#follow(depth, sequel, close.status)
  }

  #follow(depth: number, sequel: Omit<Sequel, 'action'>, status: Close['status']): void {
    const target = sequel[status]
    if (target === undefined) this.#rest(depth, sequel.transition, status)
    else if (depth === 0 || !ENDS.includes(target))
      this.#enter(depth, target, sequel.priority, this.#frame(depth).params)
    else {
      this.#change({ frames: this.progress.frames.slice(0, depth), awaiting: undefined })
      const { done, failed } = this.#state(depth - 1)
      this.#describe(depth - 1)
      this.#follow(depth - 1, { done, failed, priority: this.#frame(depth - 1).priority }, target as Close['status'])
    }
  }

  /** An automatic transition that leads nowhere would otherwise be taken again at once. */
  #rest(depth: number, place: number | undefined, status: Close['status']): void {
    const { transition } =
      choicesOf(this.#chart(depth), this.#state(depth)).find(choice => choice.place === place) ?? {}
    if (place === undefined || !transition || transition.on) return
    const ticks =
      status === 'done' ? this.#ticks(transition.delay, depth) : (this.#ticks(transition.retry, depth) ?? DEFAULT_RETRY)
    this.#changeFrame(depth, {
      resting: { ...this.#frame(depth).resting, [place]: this.#tick + Math.max(1, ticks ?? 1) },
    })
  }

  #enter(depth: number, name: string, priority: number, params: Variables): void {
    const { action, template, set = {}, blocking } = this.#chart(depth).states[name]
    const due = action !== undefined || template !== undefined
    const frame = { state: name, since: this.#tick, due, priority, params, resting: {} }
    this.#change({ frames: [...this.progress.frames.slice(0, depth), frame], awaiting: undefined })
    const found = Object.entries(set).map(([key, value]) => [key, kept(key, value, this.#scope(depth))])
    const vars = Object.entries({ ...this.progress.vars, ...Object.fromEntries(found) })
    this.#change({ vars: Object.fromEntries(vars.filter(([, value]) => !(value instanceof Missing))) })
    this.#describe(depth)
    this.#host.entered?.({ state: stateName(this.progress), message: this.progress.message }, this.progress.causes)
    if (blocking) this.over = true
  }

  /** A state of a template that has no message shows that of the state which runs it. */
  #describe(depth: number): void {
    const { message } = this.#state(depth)
    const found = message === undefined ? undefined : evaluate(message, this.#scope(depth))
    if (found === undefined && depth > 0) this.#describe(depth - 1)
    else if (found === undefined || found instanceof Missing) this.#change({ message })
    else this.#change({ message: valueText(found) })
  }
}

/**
 * One actor's turn, once a tick. It yields each action and is given the outcome, at once or after a round trip, and it
 * returns the new progress: the same object if nothing happened. Without `progress`, the machine starts.
 */
export function* takeTurn(machine: Machine, progress: Progress | undefined, host: Host): Acting<Progress> {
  const tick = host.observe('tick') as number
  const turn = new Turn(machine, progress && fits(machine, progress) ? progress : beginning(tick, progress), host, tick)
  if (turn.progress.frames.length === 0) turn.start()
  for (let steps = machine.maxChain ?? DEFAULT_CHAIN; steps > 0 && !turn.over; steps--) yield* turn.step()
  return turn.progress
}
