// The providers that are reached over HTTP. Each one's library is loaded at its first call.

import { InputError } from '../../sim/errors.ts'
import type { Embedder, Model, Route } from '../model.ts'
import type { Client, Connection } from './client.ts'
import { attempt } from './faults.ts'
import { guardedFetch } from './http.ts'
import { ollama } from './ollama.ts'
import { embedWith, generate, type SdkEmbedder, type SdkModel } from './sdk.ts'
import { type KeySource, keyOf, replyWithoutSecrets } from './secrets.ts'

export type Limits = Partial<Pick<Route, 'timeoutMs' | 'concurrency' | 'contextTokens' | 'maxOutputTokens'>>

interface Vendor {
  readonly client: Client
  /** Where it is served, unless it is told otherwise. */
  readonly address?: string
  /** The variable by which its own libraries are told otherwise. */
  readonly addressVariable?: string
  /** Mends an address that was written for another of its libraries. */
  readonly tidy?: (address: string) => string
  readonly keyVariables: readonly string[]
  readonly needsKey: boolean
  /** In place of `ROUTE_DEFAULTS`. */
  readonly limits?: Limits
}

interface SdkProvider {
  languageModel(id: string): SdkModel
  embeddingModel(id: string): SdkEmbedder
}

function sdkClient(
  load: (settings: { baseURL: string; apiKey?: string; fetch: typeof fetch }) => Promise<SdkProvider>,
): Client {
  const open = ({ baseURL, apiKey }: Connection): Promise<SdkProvider> => load({ baseURL, apiKey, fetch: guardedFetch })
  return {
    complete: async (to, call) => generate((await open(to)).languageModel(to.id), call, to),
    embed: async (to, texts, signal) => embedWith((await open(to)).embeddingModel(to.id), texts, signal, to),
  }
}

/** These vendors' models reason before they answer, and that counts as output. */
const ROOM_TO_REASON = { contextTokens: 8192, maxOutputTokens: 4096 }

const VENDOR_TABLE = {
  openai: {
    client: sdkClient(async settings => {
      // Chat Completions, since unlike Responses it stores nothing by default, and gateways speak it.
      const { chat, embeddingModel } = (await import('@ai-sdk/openai')).createOpenAI(settings)
      return { languageModel: chat, embeddingModel }
    }),
    address: 'https://api.openai.com/v1',
    addressVariable: 'OPENAI_BASE_URL',
    keyVariables: ['OPENAI_API_KEY'],
    needsKey: true,
    limits: ROOM_TO_REASON,
  },
  anthropic: {
    client: {
      complete: sdkClient(async settings => (await import('@ai-sdk/anthropic')).createAnthropic(settings)).complete,
    },
    address: 'https://api.anthropic.com/v1',
    addressVariable: 'ANTHROPIC_BASE_URL',
    tidy: address => address.replace(/(\/v1)?$/, '/v1'),
    keyVariables: ['ANTHROPIC_API_KEY'],
    needsKey: true,
    limits: ROOM_TO_REASON,
  },
  google: {
    client: sdkClient(async settings => (await import('@ai-sdk/google')).createGoogleGenerativeAI(settings)),
    address: 'https://generativelanguage.googleapis.com/v1beta',
    keyVariables: ['GEMINI_API_KEY', 'GOOGLE_GENERATIVE_AI_API_KEY', 'GOOGLE_API_KEY'],
    needsKey: true,
    limits: ROOM_TO_REASON,
  },
  ollama: {
    client: ollama,
    address: 'http://127.0.0.1:11434',
    addressVariable: 'OLLAMA_HOST',
    tidy: address => address.replace(/\/(v1|api)$/, ''),
    keyVariables: ['OLLAMA_API_KEY'],
    needsKey: false,
    // It answers one call at a time, and first has to load the model.
    limits: { concurrency: 1, timeoutMs: 180_000 },
  },
  'openai-compatible': {
    client: sdkClient(async settings =>
      (await import('@ai-sdk/openai-compatible')).createOpenAICompatible({
        ...settings,
        name: 'compatible',
        supportsStructuredOutputs: true,
      }),
    ),
    // Never OPENAI_API_KEY, which is not this server's to see.
    keyVariables: ['OPENAI_COMPATIBLE_API_KEY'],
    needsKey: false,
  },
} satisfies Record<string, Vendor>

export type VendorName = keyof typeof VENDOR_TABLE
export const VENDORS: Readonly<Record<VendorName, Vendor>> = VENDOR_TABLE

export interface Endpoint extends Omit<Connection, 'apiKey'> {
  readonly vendor: VendorName
  readonly key: KeySource
}

export function vendorModel(name: string, endpoint: Endpoint): Model {
  const { vendor, baseURL: address, key } = endpoint
  const { complete } = VENDORS[vendor].client
  return {
    name,
    address,
    complete: call =>
      attempt({ address, key }, call.signal, async () => {
        const apiKey = keyOf(key)
        const reply = await complete({ ...endpoint, apiKey }, call)
        // Only here is the key known, whatever its variable is called.
        return { ...reply, text: replyWithoutSecrets(reply.text, apiKey) }
      }),
  }
}

export function vendorEmbedder(name: string, endpoint: Endpoint): Embedder {
  const { vendor, baseURL: address, key } = endpoint
  const { embed } = VENDORS[vendor].client
  if (!embed) throw new InputError(`${vendor} has no embedding models; name one of another provider`)
  return {
    name,
    address,
    embed: (texts, signal) =>
      attempt({ address, key }, signal, () => embed({ ...endpoint, apiKey: keyOf(key) }, texts, signal)),
  }
}
