// Answers a running world's requests for thought.

import { setMaxListeners } from 'node:events'
import { Remembering } from '../../systems/memory/memory.ts'
import { CONCLUSION } from '../../systems/services/teams/phases.ts'
import { among, type Kinds, type Request, Thinking, ThoughtEvents, unanswered } from '../../systems/thought/requests.ts'
import type { Thought } from '../../systems/thought/thought.ts'
import type { Listener, Runner } from '../runner/runner.ts'
import type { CallRow } from '../runs/calls.ts'
import { Recording } from '../runs/recording.ts'
import { InputError } from '../sim/errors.ts'
import { compareText } from '../sim/plain.ts'
import type { Simulation } from '../sim/simulation.ts'
import type { QueuedInput, TickReport } from '../sim/tick.ts'
import type { Asked, Asker } from './ask.ts'
import { digestOf } from './cache.ts'
import { Halt } from './halt.ts'
import { type Remit, remitOf } from './remit.ts'
import { checkSettings, thoughtsOf } from './routes.ts'

/** Fewer decisions than this are judged as if there were this many, so that one early fallback stops no run. */
const FAIR_SAMPLE = 20

export interface DriverOptions {
  /** No tick waits, and an answer goes in when it comes. Otherwise each applies exactly when it is due. */
  readonly realTime?: boolean
  /** What is due after this tick is not asked. By default it is a recording's last. */
  readonly until?: number
  /** Leaves it to the world's own inputs to say which thoughts go to a model. */
  readonly passive?: boolean
  /** Hears of each reply, or failure, as it arrives. */
  readonly onCall?: (call: CallRow) => void
}

export interface Driver {
  /** The decisions that were a model's to make, and those of them that fell back to their rules. */
  readonly decisions: number
  readonly fallbacks: number
  /** Aborts, with the `Halt` as its reason, just before that fails the run. A run that has this signal ends quietly. */
  readonly halted: AbortSignal
}

interface Open {
  readonly actor: string
  readonly request: Request
  /** Tells this question from another that has the same number in a fork. */
  readonly question: string
  /** Set once it is asked. It never rejects. */
  asking?: Promise<void>
  answer?: CallRow['answer']
  /** An input that is planned in advance, which answers it. */
  planned?: QueuedInput
}

function answerOf({ json, failure, recalled, calls, inputTokens, outputTokens, spend }: Asked): CallRow['answer'] {
  const outcome = failure === undefined ? { reply: json } : { failure }
  return { ...outcome, ...(recalled && { recalled }), calls, inputTokens, outputTokens, spend }
}

function byActor(a: Open, b: Open): number {
  return compareText(a.actor, b.actor) || a.request.id - b.request.id
}

class Minds implements Listener, Driver {
  decisions = 0
  fallbacks = 0
  readonly #simulation: Simulation
  readonly #recording: Recording | undefined
  readonly #remit: Remit
  readonly #put: Asker['ask']
  readonly #options: DriverOptions
  readonly #thoughts: Readonly<Record<string, Thought>>
  readonly #halted = new AbortController()
  readonly #closed = new AbortController()
  /** By the number of the request. */
  #open = new Map<number, Open>()
  readonly #planned = new Map<unknown, QueuedInput>()
  /** Those that a resumed or forked run had been answered, until the first tick has taken them up. */
  #stored: Map<number, CallRow> | undefined
  readonly #asking = new Set<Promise<void>>()
  /** The `model` input, until the first tick. */
  #announcement: { type: 'model'; thoughts: Kinds; embeddings: boolean } | undefined
  #failure: { readonly error: unknown } | undefined

  constructor(runner: Runner, remit: Remit, ask: Asker['ask'], options: DriverOptions) {
    this.#simulation = runner.simulation
    this.#recording = runner instanceof Recording ? runner : undefined
    this.#remit = remit
    this.#put = ask
    this.#options = { ...options, until: options.until ?? this.#recording?.until }
    this.#thoughts = thoughtsOf(runner.simulation)
    const names = Object.keys(this.#thoughts)
    if (names.length === 0) throw new InputError('this world asks nothing of a model; it has no thinking()')
    const routed = names.filter(name => (Object.hasOwn(remit.tasks, name) ? remit.tasks[name] : remit.others))
    const thoughts = routed.length === names.length ? 'all' : routed
    if (!options.passive) this.#announcement = { type: 'model', thoughts, embeddings: remit.embeddings }
    for (const { input } of runner.scheduled) if (input.type === 'answer') this.#planned.set(input.request, input)
    setMaxListeners(0, this.#closed.signal)
  }

  get halted(): AbortSignal {
    return this.#halted.signal
  }

  beforeTick(tick: number): Promise<void> | undefined {
    if (this.#simulation.stopped) return undefined
    if (!this.#stored) return this.#recall().then(() => this.beforeTick(tick))
    if (this.#failure) return this.#stop(this.#failure.error)
    this.#survey()
    if (this.#options.realTime) return undefined
    const due = this.#wanted().filter(({ request, answer, planned }) => request.due <= tick && !answer && !planned)
    if (due.length === 0) return undefined
    return Promise.all(due.map(({ asking }) => asking)).then(() => this.#failure && this.#stop(this.#failure.error))
  }

  /** Answers that are planned in advance, as a fork's parent's are, are kept only for the very same questions. */
  amend(tick: number, scheduled: readonly QueuedInput[]): readonly QueuedInput[] {
    const inputs = scheduled.filter(
      input => input.type !== 'answer' || this.#open.get(input.request as number)?.planned === input,
    )
    const ready = this.#wanted().filter(
      ({ request, answer }) => answer && (this.#options.realTime || request.due <= tick),
    )
    const announcement = this.#announcement
    this.#announcement = undefined
    if (announcement) {
      const { modelled, embeddings } = this.#simulation.world.resource(Thinking)
      const isNews = digestOf([modelled, embeddings]) !== digestOf([announcement.thoughts, announcement.embeddings])
      const planned = inputs.findLastIndex(({ type }) => type === 'model')
      if (planned >= 0) inputs[planned] = announcement
      else if (isNews) inputs.push(announcement)
      const { until = Infinity } = this.#options
      if (Object.hasOwn(this.#thoughts, CONCLUSION) && until < Infinity) inputs.push({ type: 'horizon', tick: until })
    }
    for (const { actor, request, question, answer } of ready.sort(byActor))
      inputs.push({ type: 'answer', actor, request: request.id, kind: request.kind, question, ...answer })
    return inputs
  }

  afterTick({ inputs, events }: TickReport): void {
    // Its request would stay open for ever.
    const refused = inputs.find(
      ({ input, refusal }) => refusal && this.#open.has(input.request as number) && input.type === 'answer',
    )
    if (refused) throw new Error(`the world refused the answer for ${refused.input.actor}: ${refused.refusal}`)
    for (const { type, data } of events) {
      const by = type === ThoughtEvents.decided.name ? Object(data).by : 'rule'
      if (by !== 'rule') this.decisions++
      if (by === 'fallback') this.fallbacks++
    }
    const { maxFallbackRate } = this.#remit
    if (this.fallbacks <= maxFallbackRate * Math.max(FAIR_SAMPLE, this.decisions)) return
    const share = `${this.fallbacks} of ${this.decisions} decisions fell back to their rules`
    this.#failure ??= { error: new Halt(`${share}, which is over the cap of ${maxFallbackRate}`) }
  }

  close(): void {
    this.#closed.abort()
  }

  /** The tick in which a request was completed, and so became what it is in every fork. */
  #askedAt({ kind, due }: Request): number {
    return due - this.#thoughts[kind].ticks
  }

  async #recall(): Promise<void> {
    const stored = new Map<number, CallRow>()
    const open = unanswered(this.#simulation.world)
    const from = open.reduce((first, { request }) => Math.min(first, this.#askedAt(request)), Infinity)
    if (this.#recording && open.length > 0)
      for await (const page of this.#recording.store.read('calls', { from: Math.max(0, from) }))
        for (const call of page) stored.set(call.sequence, call)
    this.#stored = stored
  }

  /** The open requests whose thoughts go to a model in the coming tick. */
  #wanted(): Open[] {
    if (this.#open.size === 0) return []
    const kinds = this.#announcement?.thoughts ?? this.#simulation.world.resource(Thinking).modelled
    return [...this.#open.values()].filter(({ request }) => among(kinds, request.kind))
  }

  /**
   * A request that the world has withdrawn is forgotten, and its answer never sent. A resumed run could not know of it,
   * and would count fewer calls.
   */
  #survey(): void {
    const open = unanswered(this.#simulation.world)
    this.#open = new Map(
      open.map(({ actor, request }) => [request.id, this.#open.get(request.id) ?? this.#opened(actor.name, request)]),
    )
    this.#stored?.clear()
    const { until = Infinity } = this.#options
    const fresh = this.#wanted().filter(one => !one.asking && !one.answer && !one.planned && one.request.due <= until)
    for (const one of fresh.sort((a, b) => a.request.due - b.request.due)) {
      const asking: Promise<void> = this.#ask(one)
        .catch(error => {
          this.#failure ??= { error }
        })
        .then(() => void this.#asking.delete(asking))
      one.asking = asking
      this.#asking.add(asking)
    }
  }

  #opened(actor: string, request: Request): Open {
    const { id, kind, due, view, memories } = request
    const question = digestOf([actor, kind, due, view, memories]).slice(0, 16)
    const planned = this.#planned.get(id)
    this.#planned.delete(id)
    const fits = planned?.actor === actor && planned.kind === kind && (planned.question ?? question) === question
    return fits
      ? { actor, request, question, planned }
      : { actor, request, question, answer: this.#stored?.get(id)?.answer }
  }

  async #ask(open: Open): Promise<void> {
    const { actor, request } = open
    const { id, kind, due, view, memories, recall } = request
    const { world, seed } = this.#simulation
    const { signal } = this.#closed
    const { strategy, relevance: weight } = world.resource(Remembering)
    const began = performance.now()
    const asked = await this.#put(
      this.#thoughts[kind],
      { view, memories },
      {
        signal,
        seed,
        due,
        recall: recall && { count: recall.count, ...(strategy === 'scored' && { query: recall.query, weight }) },
      },
    )
    if (signal.aborted) return
    const { failure, model, exchanges } = asked
    const call: CallRow = {
      tick: this.#askedAt(request),
      sequence: id,
      actor,
      kind,
      status: failure !== undefined ? 'failed' : exchanges.length > 1 ? 'repaired' : 'valid',
      model,
      ms: Math.round(performance.now() - began),
      memories: asked.memories,
      exchanges,
      answer: answerOf(asked),
    }
    open.answer = call.answer
    this.#recording?.keep(call)
    this.#options.onCall?.(call)
    // What the cache has costs nothing to ask again, and can wait for the next write.
    if (!exchanges.every(({ cached }) => cached)) await this.#recording?.flush()
  }

  /** The calls in flight are paid for, so their replies are stored first. */
  async #stop(error: unknown): Promise<never> {
    if (error instanceof Halt) {
      await Promise.all(this.#asking)
      this.#halted.abort(error)
    }
    throw error
  }
}

/** As `driveMinds`, where the settings and the models are elsewhere. */
export function driveWithin(runner: Runner, remit: Remit, ask: Asker['ask'], options: DriverOptions): Driver {
  const minds = new Minds(runner, remit, ask, options)
  runner.listen(minds)
  return minds
}

/** Has `asker` answer a runner's requests for thought from its next tick, until the runner is closed. */
export function driveMinds<Params, Input extends { type: string }, Metric extends string>(
  runner: Runner<Params, Input, Metric>,
  asker: Pick<Asker, 'settings' | 'ask'>,
  options: DriverOptions = {},
): Driver {
  const thoughts = thoughtsOf(runner.simulation)
  if (Object.keys(thoughts).length > 0) checkSettings(asker.settings, thoughts)
  return driveWithin(
    runner as unknown as Runner,
    remitOf(asker.settings),
    (...question) => asker.ask(...question),
    options,
  )
}
