// What Tickworld needs of a model. Providers implement this, and so may a user.

export interface ModelCall {
  /** The name of the thought. */
  readonly task: string
  readonly messages: readonly { readonly role: 'user' | 'assistant'; readonly text: string }[]
  /** The JSON Schema that the reply must fit. */
  readonly schema: Readonly<Record<string, unknown>>
  readonly temperature?: number
  readonly maxOutputTokens: number
  readonly signal: AbortSignal
}

export interface ModelReply {
  /** Whatever the model wrote, JSON or not. */
  readonly text: string
  /** Absent if the provider does not say. */
  readonly inputTokens?: number
  readonly outputTokens?: number
}

export interface Model {
  /** Such as `openai:gpt-5-mini`. With `address`, it keys the cache. */
  readonly name: string
  /** Where it is served, with no credentials. */
  readonly address?: string
  /** Makes one attempt, with no retry. Any error but a `ModelError` is taken to be `transient`. */
  complete(call: ModelCall): Promise<ModelReply>
}

export interface Embedder {
  readonly name: string
  readonly address?: string
  embed(texts: readonly string[], signal: AbortSignal): Promise<{ vectors: number[][]; inputTokens?: number }>
}

/**
 * `transient` may pass, as a rate limit or an outage does. `refused` is about this one call, as a content filter is.
 * `fatal` would meet every call, as a wrong key or an unknown model does.
 */
export type Fault = 'transient' | 'refused' | 'fatal'

/** Its message never holds a key. */
export class ModelError extends Error {
  override readonly name: string = 'ModelError'
  readonly fault: Fault
  /** From `Retry-After`. */
  readonly retryAfterMs?: number
  /** What a refused call used, if it is charged for all the same. */
  readonly billed?: Omit<ModelReply, 'text'>

  constructor(
    fault: Fault,
    message: string,
    { retryAfterMs, billed }: Pick<ModelError, 'retryAfterMs' | 'billed'> = {},
  ) {
    super(message)
    this.fault = fault
    this.retryAfterMs = retryAfterMs
    this.billed = billed
  }
}

/** How one task is put to a model. */
export interface Route {
  readonly model: Model
  readonly temperature?: number
  readonly timeoutMs: number
  /** Calls at once. Routes that have the same `model` object share the smallest. */
  readonly concurrency: number
  /** Tokens of prompt and reply together. */
  readonly contextTokens: number
  readonly maxOutputTokens: number
  /** For a million tokens. */
  readonly price?: { readonly input: number; readonly output: number }
}

export const ROUTE_DEFAULTS = { timeoutMs: 60_000, concurrency: 4, contextTokens: 4096, maxOutputTokens: 700 } as const

/** All that the configuration decides. */
export interface ModelSettings {
  /** For the thoughts that `tasks` leaves out. Without it they are rule-based. */
  readonly route?: Route
  readonly tasks: Readonly<Record<string, Route | 'rules'>>
  readonly embedding?: { readonly model: Embedder; readonly price?: number } & Partial<
    Pick<Route, 'timeoutMs' | 'concurrency'>
  >
  /** Templates in place of the thoughts' own, by name. `source` is for errors. */
  readonly prompts: Readonly<Record<string, { readonly text: string; readonly source: string }>>
  /** The folder of the response cache. Without it there is none. */
  readonly cache?: string
  readonly maxSpend?: number
  readonly maxCalls?: number
  readonly maxFallbackRate?: number
  /** Further attempts after a transient fault. */
  readonly retries: number
}
