// Loopback servers that speak each vendor's wire format, and settings that are read from a folder of their own.

import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { afterAll } from 'vitest'
import { type ModelFlags, readModelSettings } from '../../src/cli/models/settings.ts'
import type { ModelCall, Route } from '../../src/mind/model.ts'
import { folderWith } from '../cli/support.ts'

// biome-ignore lint/suspicious/noExplicitAny: the tests read whatever was sent
type Seen = { path: string; headers: IncomingHttpHeaders; body: any }
type Answer = { status?: number; headers?: Record<string, string>; body: unknown }

const closers: (() => void)[] = []
afterAll(() => {
  for (const close of closers) close()
})

/** A handler that gives nothing keeps the response to itself. */
export async function mock(handle: (seen: Seen, response: ServerResponse) => Answer | undefined) {
  const requests: Seen[] = []
  const server = createServer(async (request, response) => {
    const text = Buffer.concat(await request.toArray()).toString()
    const seen = { path: request.url as string, headers: request.headers, body: JSON.parse(text) }
    requests.push(seen)
    const answer = handle(seen, response)
    if (!answer) return
    response.writeHead(answer.status ?? 200, { 'content-type': 'application/json', ...answer.headers })
    response.end(typeof answer.body === 'string' ? answer.body : JSON.stringify(answer.body))
  })
  await new Promise<void>(resolve => server.listen(0, '127.0.0.1', resolve))
  closers.push(() => server.close().closeAllConnections())
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, requests }
}

export const chat = (content: string | null, finish_reason = 'stop', more = {}) => ({
  choices: [{ index: 0, message: { role: 'assistant', content, ...more }, finish_reason }],
  usage: { prompt_tokens: 11, completion_tokens: 7 },
})

export const message = (content: object[], stop_reason = 'end_turn') => ({
  type: 'message',
  id: 'msg_1',
  content,
  stop_reason,
  usage: { input_tokens: 11, output_tokens: 7 },
})

const listed = ({ body }: Seen) => ({
  data: body.input.map((text: string) => ({ embedding: [text.length, 1] })),
  usage: { prompt_tokens: body.input.length },
})

export const KEY = 'hunter2-is-the-key'

/** Every reply is of 11 tokens in and 7 out, and a text's vector is its length and 1. */
export const VENDORS = {
  openai: {
    model: 'openai:gpt-4.1-mini',
    variable: 'OPENAI_API_KEY',
    path: '/chat/completions',
    header: ['authorization', `Bearer ${KEY}`],
    reply: chat,
    embeddings: listed,
    schemaOf: ({ body }: Seen) => body.response_format.json_schema.schema,
    sampling: ({ body }: Seen) => [body.temperature, body.max_tokens],
  },
  anthropic: {
    model: 'anthropic:claude-haiku-4-5',
    variable: 'ANTHROPIC_API_KEY',
    path: '/v1/messages',
    header: ['x-api-key', KEY],
    reply: (text: string) => message([{ type: 'text', text }]),
    embeddings: undefined,
    schemaOf: ({ body }: Seen) => body.output_config.format.schema,
    sampling: ({ body }: Seen) => [body.temperature, body.max_tokens],
  },
  google: {
    model: 'google:gemini-2.5-flash',
    variable: 'GEMINI_API_KEY',
    path: '/models/gemini-2.5-flash:generateContent',
    header: ['x-goog-api-key', KEY],
    reply: (text: string) => ({
      candidates: [{ content: { role: 'model', parts: [{ text }] }, finishReason: 'STOP' }],
      usageMetadata: { promptTokenCount: 11, candidatesTokenCount: 4, thoughtsTokenCount: 3 },
    }),
    embeddings: ({ body }: Seen) => ({
      embeddings: body.requests.map(({ content }: Seen['body']) => ({ values: [content.parts[0].text.length, 1] })),
    }),
    schemaOf: ({ body }: Seen) => body.generationConfig.responseSchema,
    sampling: ({ body }: Seen) => [body.generationConfig.temperature, body.generationConfig.maxOutputTokens],
  },
  ollama: {
    model: 'ollama:llama3.2:1b',
    variable: 'OLLAMA_API_KEY',
    path: '/api/chat',
    header: ['authorization', `Bearer ${KEY}`],
    reply: (content: string) => ({
      message: { role: 'assistant', content },
      done: true,
      prompt_eval_count: 11,
      eval_count: 7,
    }),
    embeddings: ({ body }: Seen) => ({ embeddings: body.input.map((text: string) => [text.length, 1]) }),
    schemaOf: ({ body }: Seen) => body.format,
    sampling: ({ body }: Seen) => [body.options.temperature, body.options.num_predict],
  },
  'openai-compatible': {
    model: 'openai-compatible:org/small',
    variable: 'OPENAI_COMPATIBLE_API_KEY',
    path: '/chat/completions',
    header: ['authorization', `Bearer ${KEY}`],
    reply: chat,
    embeddings: listed,
    schemaOf: ({ body }: Seen) => body.response_format.json_schema.schema,
    sampling: ({ body }: Seen) => [body.temperature, body.max_tokens],
  },
}
export type Vendor = keyof typeof VENDORS

export async function settingsFrom(files: Record<string, string>, flags: ModelFlags = {}, variables = {}) {
  const { path: folder } = folderWith(files)
  const settings = await readModelSettings(flags, { folder, variables })
  if (!settings) throw new Error('no model is named')
  return { ...settings, route: settings.route as Route, folder }
}

/** A vendor's model, served by a mock. */
export async function served(vendor: Vendor, handle: Parameters<typeof mock>[0], toml = '', key = KEY) {
  const { url, requests } = await mock(handle)
  const { model, variable } = VENDORS[vendor]
  const settings = await settingsFrom({ 'tickworld.toml': toml }, { model, baseUrl: url }, { [variable]: key })
  return { ...settings, model: settings.route.model, url, requests }
}

export const callWith = (changes: Partial<ModelCall> = {}): ModelCall => ({
  task: 'choose',
  messages: [{ role: 'user', text: 'Tea or coffee?' }],
  schema: { type: 'object', properties: { drink: { type: 'string', enum: ['tea', 'coffee'] } }, required: ['drink'] },
  maxOutputTokens: 50,
  signal: new AbortController().signal,
  ...changes,
})
