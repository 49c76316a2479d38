// An AI SDK model is called through its provider interface. That lies below the SDK's retries, telemetry and logging,
// so none of them runs.

import type { EmbeddingModel, LanguageModel } from 'ai'
import { quote } from '../../formats/problems.ts'
import { InputError } from '../../sim/errors.ts'
import { type Embedder, type Model, type ModelCall, ModelError, type ModelReply } from '../model.ts'
import { type Dialect, translate } from './dialects.ts'
import { attempt } from './faults.ts'

export type SdkModel = Extract<LanguageModel, { specificationVersion: 'v3' }>
export type SdkEmbedder = Extract<EmbeddingModel, { specificationVersion: 'v3' }>
export type Embedded = Awaited<ReturnType<Embedder['embed']>>
type CallOptions = Parameters<SdkModel['doGenerate']>[0]
type ProviderOptions = NonNullable<CallOptions['providerOptions']>

export interface SdkSettings {
  /** The model's `providerOptions`, such as `{ reasoningEffort: 'low' }`. */
  readonly options?: Readonly<Record<string, unknown>>
  /** False if the server takes no schema. It is then asked only for JSON. */
  readonly structured?: boolean
}

/** Keeps a response far below its limit. */
export const TEXTS_A_CALL = 96

function familyOf({ provider }: { readonly provider: string }): string {
  return provider.split('.')[0]
}

function dialectOf(model: SdkModel): Dialect {
  const family = familyOf(model)
  if (family === 'openai' || family === 'azure') return 'openai'
  return family === 'anthropic' || family === 'google' ? family : 'grammar'
}

export async function generate(model: SdkModel, call: ModelCall, settings: SdkSettings): Promise<ModelReply> {
  const dialect = dialectOf(model)
  const { schema, strict, restore } = translate(call.schema, dialect)
  const options = {
    ...(dialect === 'openai' || dialect === 'grammar' ? { strictJsonSchema: strict } : {}),
    ...settings.options,
  }
  const { content, finishReason, usage } = await model.doGenerate({
    prompt: call.messages.map(({ role, text }) => ({ role, content: [{ type: 'text', text }] })),
    responseFormat: settings.structured === false ? { type: 'json' } : { type: 'json', name: call.task, schema },
    temperature: call.temperature,
    maxOutputTokens: call.maxOutputTokens,
    abortSignal: call.signal,
    providerOptions: { [familyOf(model)]: options } as ProviderOptions,
  })
  const text = content.map(part => (part.type === 'text' ? part.text : '')).join('')
  const tokens = { inputTokens: usage.inputTokens.total, outputTokens: usage.outputTokens.total }
  if (finishReason.unified === 'content-filter')
    throw new ModelError('refused', `the model declined: ${text || finishReason.raw}`, { billed: tokens })
  return { text: restore(text), ...tokens }
}

/** Embeds any number of texts, `size` to a call, and refuses vectors that could not be compared. */
export async function inBatches(
  texts: readonly string[],
  size: number,
  embed: (batch: string[]) => Promise<Embedded>,
): Promise<Embedded> {
  const vectors: number[][] = []
  let inputTokens: number | undefined
  for (let from = 0; from < texts.length; from += size) {
    const batch = texts.slice(from, from + size)
    const reply = await embed(batch)
    if (reply.vectors.length !== batch.length)
      throw new ModelError('transient', `${reply.vectors.length} vectors came back for ${batch.length} texts`)
    vectors.push(...reply.vectors)
    if (reply.inputTokens !== undefined) inputTokens = (inputTokens ?? 0) + reply.inputTokens
  }
  if (vectors.some(({ length }) => length === 0 || length !== vectors[0].length))
    throw new ModelError('transient', 'the vectors that came back are empty, or differ in length')
  return { vectors, inputTokens }
}

export async function embedWith(
  model: SdkEmbedder,
  texts: readonly string[],
  abortSignal: AbortSignal,
  { options = {} }: SdkSettings,
): Promise<Embedded> {
  const providerOptions = { [familyOf(model)]: options } as ProviderOptions
  return inBatches(texts, Math.min((await model.maxEmbeddingsPerCall) ?? Infinity, TEXTS_A_CALL), async values => {
    const { embeddings, usage } = await model.doEmbed({ values, abortSignal, providerOptions })
    return { vectors: embeddings, inputTokens: usage?.tokens }
  })
}

function nameOf(model: SdkModel | SdkEmbedder, method: string): string {
  if (typeof Object(model)[method] !== 'function')
    throw new InputError(`expected a model object of the AI SDK, with ${method}(), but got ${quote(model)}`)
  if (model.specificationVersion !== 'v3')
    throw new InputError(
      `${model.modelId} follows specification ${model.specificationVersion}; expected v3, of AI SDK 6`,
    )
  return `${familyOf(model)}:${model.modelId}`
}

/** A language model of the AI SDK, such as `mistral('mistral-small-latest')`, as a `Model`. */
export function sdkModel(model: SdkModel, settings: SdkSettings = {}): Model {
  return {
    name: nameOf(model, 'doGenerate'),
    complete: call => attempt({}, call.signal, () => generate(model, call, settings)),
  }
}

/** An embedding model of the AI SDK, as an `Embedder`. */
export function sdkEmbedder(model: SdkEmbedder, settings: Pick<SdkSettings, 'options'> = {}): Embedder {
  return {
    name: nameOf(model, 'doEmbed'),
    embed: (texts, signal) => attempt({}, signal, () => embedWith(model, texts, signal, settings)),
  }
}
