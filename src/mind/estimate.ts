// A dry run, in which each request that would go to a model has its prompt measured, and is answered by its rule.

import { DRY_RUN, ThoughtEvents } from '../../systems/thought/requests.ts'
import type { Grounds, Thought } from '../../systems/thought/thought.ts'
import type { Runner, RunnerOptions } from '../runner/runner.ts'
import type { Asked, AskOptions } from './ask.ts'
import { spendOn } from './completion.ts'
import { driveMinds } from './driver.ts'
import type { Model, ModelSettings, Route } from './model.ts'
import { fitPrompt } from './prompt.ts'
import type { Schema } from './reply-schema.ts'
import { routeOf, templateOf, widthOf } from './routes.ts'
import { tokensIn } from './tokens.ts'

/** Nothing is called, so this is assumed. */
const SECONDS_A_CALL = 2

/** Tokens of a text in a reply: a sentence or two. */
const USUAL_TEXT = 30

/** Of a reply whose lists are as short as they can be without being empty. A rule may write far less than a model. */
function usualTokens(part: unknown): number {
  const schema: Schema = Object(part)
  const { type, properties, items, minItems = 0, maxItems = Infinity, maxLength = Infinity } = schema
  const total = (parts: readonly unknown[]): number => parts.reduce((sum: number, one) => sum + usualTokens(one), 0)
  const alternatives = schema.anyOf ?? schema.oneOf
  if (alternatives) return total(alternatives) / alternatives.length
  if (schema.enum || 'const' in schema) return tokensIn(JSON.stringify(schema.enum?.[0] ?? schema.const ?? null))
  if (properties) return tokensIn(JSON.stringify(Object.keys(properties))) + total(Object.values(properties))
  if (type === 'array') return 1 + Math.min(Math.max(1, minItems), maxItems) * (1 + usualTokens(items))
  return type === 'string' && !schema.pattern ? Math.min(USUAL_TEXT, maxLength / 4) : 1
}

export interface Forecast {
  readonly calls: number
  readonly inputTokens: number
  readonly outputTokens: number
  /** Null unless every model that is called has a price. */
  readonly cost: number | null
}

export interface Estimate extends Forecast {
  /** Those that were run. */
  readonly ticks: number
  readonly embeddingTokens: number
  readonly hours: number
  readonly secondsPerCall: number
  readonly tasks: Readonly<Record<string, Forecast & { readonly model: string }>>
}

/** Follows how calls would overlap, and ticks wait for them. */
class Timeline {
  seconds = 0
  readonly #settings: ModelSettings
  /** When each of a model's places is next free. */
  readonly #places = new Map<Model, number[]>()
  /** When the calls that each tick waits for will have ended. */
  readonly #ready = new Map<number, number>()

  constructor(settings: ModelSettings) {
    this.#settings = settings
  }

  call(model: Model, due: number): void {
    const places = this.#places.get(model) ?? []
    this.#places.set(model, places)
    const free = places.length < widthOf(this.#settings, model) ? 0 : (places.shift() as number)
    const end = Math.max(this.seconds, free) + SECONDS_A_CALL
    places.push(end)
    this.#ready.set(due, Math.max(end, this.#ready.get(due) ?? 0))
  }

  reach(tick: number): void {
    this.seconds = Math.max(this.seconds, this.#ready.get(tick) ?? 0)
    this.#ready.delete(tick)
  }
}

/** Runs `runner`, which should not be a recording, and calls nothing. */
export async function estimate(runner: Runner, settings: ModelSettings, options: RunnerOptions): Promise<Estimate> {
  const tallies = new Map<string, { calls: number; inputTokens: number; outputTokens: number }>()
  /** By task, the tokens of its rule's replies. */
  const ruled = new Map<string, number>()
  const embedded = new Set<string>()
  const timeline = new Timeline(settings)

  async function ask<View, Reply>(
    thought: Thought<View, Reply>,
    { view, memories }: Grounds<View>,
    { recall, due = 0 }: AskOptions = {},
  ): Promise<Asked<Reply>> {
    const route = routeOf(settings, thought.name) as Route
    const grounds = { view, memories: memories.slice(0, recall?.count) }
    const { tokens, schema } = fitPrompt(thought, templateOf(settings, thought), grounds, route)
    const used = { inputTokens: tokens, outputTokens: Math.min(Math.ceil(usualTokens(schema)), route.maxOutputTokens) }
    const tally = tallies.get(thought.name) ?? { calls: 0, inputTokens: 0, outputTokens: 0 }
    tallies.set(thought.name, {
      calls: tally.calls + 1,
      inputTokens: tally.inputTokens + used.inputTokens,
      outputTokens: tally.outputTokens + used.outputTokens,
    })
    if (settings.embedding && recall?.query !== undefined)
      for (const text of [recall.query, ...memories.map(({ text }) => text)]) embedded.add(text)
    timeline.call(route.model, due)
    // The spend lets an actor's budget run out, as it would.
    const nothing = { failure: DRY_RUN, model: route.model.name, memories: [], exchanges: [] }
    return { ...nothing, calls: 1, ...used, spend: spendOn(route, used) }
  }

  const until = runner.simulation.tick + options.ticks
  driveMinds(runner, { settings: { ...settings, maxFallbackRate: undefined }, ask }, { until })
  runner.listen({
    afterTick({ tick, events }): void {
      timeline.reach(tick)
      for (const { type, data } of events) {
        const { by, kind, reply } = Object(data)
        if (type === ThoughtEvents.decided.name && by === 'fallback')
          ruled.set(kind, (ruled.get(kind) ?? 0) + tokensIn(JSON.stringify(reply) ?? ''))
      }
    },
  })
  const { ticks, ms } = await runner.run(options)

  const tasks = Array.from(tallies, ([name, usual]) => {
    const tally = { ...usual, outputTokens: Math.max(usual.outputTokens, ruled.get(name) ?? 0) }
    const route = routeOf(settings, name) as Route
    return [name, { model: route.model.name, ...tally, cost: route.price ? spendOn(route, tally) : null }] as const
  })
  const sum = (key: keyof Forecast): number => tasks.reduce((total, [, task]) => total + (task[key] ?? Number.NaN), 0)
  const embeddingTokens = [...embedded].reduce((total, text) => total + tokensIn(text), 0)
  const cost = sum('cost') + (embeddingTokens && (embeddingTokens * (settings.embedding?.price ?? Number.NaN)) / 1e6)
  return {
    ticks,
    calls: sum('calls'),
    inputTokens: sum('inputTokens'),
    outputTokens: sum('outputTokens'),
    embeddingTokens,
    cost: Number.isNaN(cost) ? null : cost,
    hours: (timeline.seconds + ms / 1000) / 3600,
    secondsPerCall: SECONDS_A_CALL,
    tasks: Object.fromEntries(tasks),
  }
}
