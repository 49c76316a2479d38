// Puts a thought to its model: the prompt, the cache, the check of the reply, and one repair.

import { setMaxListeners } from 'node:events'
import type { Recollection } from '../../systems/memory/retrieval.ts'
import type { Grounds } from '../../systems/thought/thought.ts'
import type { Exchange } from '../runs/calls.ts'
import { InputError } from '../sim/errors.ts'
import { Cache, digestOf } from './cache.ts'
import { billedFor, Completion, complete, type Question, spendOn } from './completion.ts'
import { Embeddings } from './embeddings.ts'
import { Halt } from './halt.ts'
import { type Caller, Line } from './line.ts'
import { Meter, type Usage } from './meter.ts'
import { type Model, type ModelCall, ModelError, type ModelSettings, ROUTE_DEFAULTS, type Route } from './model.ts'
import { type Askable, fitPrompt, repairMessages } from './prompt.ts'
import { readReply } from './reply.ts'
import { routeOf, routesOf, templateOf, widthOf } from './routes.ts'

const BACKOFF_MS = 500
/** Characters of a provider's error, or of what is wrong with a reply. */
const LONGEST_PROBLEM = 900

interface AskerOptions {
  /** The wait before the first retry, which then doubles. */
  readonly backoffMs?: number
  readonly warn?: (message: string) => void
  /** What was used before, which counts towards the caps. */
  readonly used?: Usage
}

export interface AskOptions {
  /** Gives the question up: `ask` then rejects with its reason. */
  readonly signal?: AbortSignal
  /** Part of the cache's key, so that runs with different seeds get replies of their own. */
  readonly seed?: number | string
  /** Of the calls that wait for a model, the lowest goes first. */
  readonly due?: number
  /** Shows the best `count` memories. An embedding model first scores their relevance to `query`, up to `weight`. */
  readonly recall?: { readonly count: number; readonly query?: string; readonly weight?: number }
}

export interface Asked<Reply = unknown> {
  /** As the thought's schema parsed it, and as the model wrote it. */
  readonly reply?: Reply
  readonly json?: unknown
  /** Why there is no reply. */
  readonly failure?: string
  /** The numbers of `memories`, if they are not simply the first that were given. */
  readonly recalled?: readonly number[]
  /** 1, or 2 with a repair. Neither retries nor the cache change these four. */
  readonly calls: number
  readonly inputTokens: number
  readonly outputTokens: number
  readonly spend: number
  readonly model: string
  /** Those that the model was shown. */
  readonly memories: readonly Recollection[]
  readonly exchanges: readonly Exchange[]
}

export interface Asker {
  readonly settings: ModelSettings
  readonly usage: Readonly<Usage>
  /** Rejects with a `Halt` at a cap, a fatal fault or an outage. After that, only the cache answers. */
  ask<View, Reply>(thought: Askable<View, Reply>, grounds: Grounds<View>, options?: AskOptions): Promise<Asked<Reply>>
}

function checkPrices(settings: ModelSettings): void {
  if (settings.maxSpend === undefined) return
  const unpriced = [...routesOf(settings), settings.embedding].find(one => one && one.price === undefined)
  if (unpriced)
    throw new InputError(`a cap on spending needs the price of ${unpriced.model.name}, and none is configured`)
}

/** Its caps, and its bounds on calls at once, hold over all that it is asked. */
export function asker(settings: ModelSettings, { backoffMs = BACKOFF_MS, warn, used }: AskerOptions = {}): Asker {
  checkPrices(settings)
  const { retries, embedding } = settings
  const meter = new Meter(settings)
  const usage = Object.assign(meter.usage, used)
  const never = new AbortController().signal
  setMaxListeners(0, meter.halted, never)
  const cache = settings.cache === undefined ? undefined : new Cache(settings.cache, warn)
  const retried = new Set<string>()
  // Retries can take minutes, which would pass for a hang.
  const lineTo = (name: string, width: number): Line =>
    new Line(name, width, meter, backoffMs, cause => {
      if (!retried.has(name)) warn?.(`a call to ${name} failed, and is being tried again: ${cause}`)
      retried.add(name)
    })
  const lines = new Map<Model, Line>()
  for (const { model } of routesOf(settings)) lines.set(model, lineTo(model.name, widthOf(settings, model)))
  const embeddings =
    embedding &&
    new Embeddings(embedding, {
      line: lineTo(embedding.model.name, embedding.concurrency ?? ROUTE_DEFAULTS.concurrency),
      meter,
      cache,
      retries,
    })

  /** A bad reply is cached like a good one, so that a run from the cache repeats its repairs and fallbacks too. */
  function put(
    route: Route,
    question: Question,
    { seed, due = 0 }: AskOptions,
    caller: Caller,
  ): Promise<(Completion & { cached?: true }) | ModelError> {
    const line = lines.get(route.model) as Line
    const send = (): Promise<Completion | ModelError> =>
      line.inTurn(due, () => complete(route, question, { line, meter, retries }, caller))
    if (!cache) return send()
    const { model, temperature, maxOutputTokens } = route
    const key = digestOf(['reply', model.name, model.address, temperature, maxOutputTokens, seed, question])
    return cache.inTurn(key, async () => {
      const hit = await cache.read(key, Completion)
      if (hit) usage.cached++
      const result = hit ? { ...hit, cached: true as const } : await send()
      if (!hit && !(result instanceof ModelError)) await cache.write(key, result)
      return result
    })
  }

  async function ask<View, Reply>(
    thought: Askable<View, Reply>,
    { view, memories: given }: Grounds<View>,
    options: AskOptions = {},
  ): Promise<Asked<Reply>> {
    const { signal = never, recall } = options
    const route = routeOf(settings, thought.name)
    if (!route) throw new Halt(`the thought ${thought.name} needs a model, and none is named for it`)
    const template = templateOf(settings, thought)
    const ranked =
      embeddings && recall?.query !== undefined
        ? await embeddings.rescore(given, recall.query, recall.weight ?? 1, signal)
        : given
    const prompt = fitPrompt(thought, template, { view, memories: ranked.slice(0, recall?.count) }, route)

    const { memories, schema } = prompt
    const exchanges: Exchange[] = []
    const tokens = { inputTokens: 0, outputTokens: 0 }
    const usual = given.slice(0, recall?.count)
    const isUsual = usual.length === memories.length && usual.every(({ number }, at) => number === memories[at].number)
    const ended = (outcome: Pick<Asked<Reply>, 'reply' | 'json' | 'failure'>): Asked<Reply> => ({
      ...outcome,
      ...(!isUsual && { recalled: memories.map(({ number }) => number) }),
      calls: exchanges.length,
      ...tokens,
      spend: spendOn(route, tokens),
      model: route.model.name,
      memories,
      exchanges,
    })

    for (let messages: ModelCall['messages'] = [{ role: 'user', text: prompt.text }]; ; ) {
      const errors: string[] = []
      const question = { task: thought.name, messages, schema }
      const result = await put(route, question, options, { signal, errors })
      const billed = billedFor(question, result)
      tokens.inputTokens += billed.inputTokens
      tokens.outputTokens += billed.outputTokens
      const sent = { prompt: messages[messages.length - 1].text, errors }
      if (result instanceof ModelError) {
        exchanges.push(sent)
        return ended({ failure: `the model gave no reply: ${result.message.slice(0, LONGEST_PROBLEM)}` })
      }
      const { text, cached } = result
      usage.replies++
      const reading = readReply(text, prompt.reply)
      const exchange = { ...sent, text, ...(cached && { cached }) }
      if (!('problem' in reading)) {
        exchanges.push(exchange)
        usage.valid++
        return ended(reading)
      }
      const { maxOutputTokens } = route
      const cause = result.outputTokens >= maxOutputTokens ? `it used up max_output_tokens (${maxOutputTokens}): ` : ''
      const problem = `${cause}${reading.problem}`.slice(0, LONGEST_PROBLEM)
      exchanges.push({ ...exchange, problem })
      if (exchanges.length > 1) return ended({ failure: `the reply was not valid, even after a repair: ${problem}` })
      messages = repairMessages(prompt, text, problem, route)
    }
  }

  return { settings, usage, ask }
}
