// An OpenAI-compatible server on loopback, which makes valid replies from each call's schema, and faults on demand.
// What it says depends only on what it is asked, so two runs get the same replies in whatever order they ask.

import { createHash } from 'node:crypto'
import { once } from 'node:events'
import { createServer, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'

// biome-ignore lint/suspicious/noExplicitAny: JSON Schema, and whatever was posted
type Json = any

export const BAD_REPLIES = ['prose', 'truncated', 'unknown'] as const
export const OUTAGES = ['429', '500', 'silence'] as const
/** `unknown` names a place or a choice that does not exist. `401` repeats the key, as some vendors do. `filtered` is a refusal. */
export type Fault = (typeof BAD_REPLIES)[number] | (typeof OUTAGES)[number] | '400' | '401' | 'filtered'

export interface MockCall {
  readonly body: Json
  /** The first message. */
  readonly prompt: string
  readonly schema: Json
  readonly isRepair: boolean
  /** How many times these very messages came before. */
  readonly attempt: number
  /** From 0 to 1, and fixed by the messages and `salt`. */
  chance(salt?: string): number
  /** What it was given. */
  fault?: Fault
  reply?: unknown
}

export interface MockOptions {
  fault?(call: MockCall): Fault | undefined
  /** In place of the reply that is made from the schema. */
  reply?(call: MockCall): unknown
  /** Milliseconds, or a promise, to wait for. */
  latency?(call: MockCall): number | Promise<unknown>
}

export function chanceOf(text: string): number {
  return createHash('sha256').update(text).digest().readUInt32BE() / 2 ** 32
}

const WORDS = ['reading', 'tidying up', 'having tea', 'walking about', 'mending a chair', 'talking of the weather']

/** A value that fits a schema. The only pattern that it knows is a time of day. */
export function sample(schema: Json, seed: string): unknown {
  const between = (least: number, most: number) => least + Math.floor(chanceOf(seed) * (most - least + 1))
  const pick = (values: readonly Json[]) => values[between(0, values.length - 1)]
  const { type, properties = {}, minItems = 0, minimum = 0, minLength = 0 } = schema
  if ('const' in schema) return schema.const
  if (schema.enum) return pick(schema.enum)
  if (schema.anyOf ?? schema.oneOf) return sample(pick(schema.anyOf ?? schema.oneOf), `${seed}|`)
  if (Array.isArray(type)) return sample({ ...schema, type: pick(type) }, `${seed}|`)
  if (type === 'object')
    return Object.fromEntries(Object.keys(properties).map(key => [key, sample(properties[key], `${seed}.${key}`)]))
  if (type === 'array') {
    const length = between(minItems, Math.min(schema.maxItems ?? Infinity, minItems + 4))
    return Array.from({ length }, (_, index) => sample(schema.items ?? {}, `${seed}.${index}`))
  }
  if (type === 'integer' || type === 'number') return between(Math.ceil(minimum), schema.maximum ?? minimum + 9)
  if (type === 'boolean') return chanceOf(seed) < 0.5
  if (type !== 'string') return null
  if (schema.pattern) return `${String(between(8, 22)).padStart(2, '0')}:00`
  return pick(WORDS).padEnd(minLength, '.').slice(0, schema.maxLength)
}

/** Bad replies to about a fifth of the questions and half of the repairs, and passing outages on first attempts. */
export function mixedFaults({ chance, attempt, isRepair }: MockCall): Fault | undefined {
  const outage = attempt === 0 ? chance('outage') : 1
  if (outage < 0.1) return outage < 0.02 ? 'silence' : outage < 0.06 ? '429' : '500'
  return chance('bad') < (isRepair ? 0.5 : 0.2) ? BAD_REPLIES[Math.floor(chance('kind') * 3)] : undefined
}

/** The same, with no outages. */
export const badReplies = (call: MockCall) => mixedFaults({ ...call, attempt: 1 })

function textFor({ fault, reply }: MockCall): string {
  const text = JSON.stringify(reply)
  if (fault === 'prose') return 'Certainly! I think that I shall go for a walk.'
  if (fault === 'truncated') return text.slice(0, text.length >> 1)
  if (fault !== 'unknown') return text
  const astray = text.replace(/"(place|spot|choice)":"[^"]*"/, '"$1":"Atlantis"')
  return astray === text ? '{"place":"Atlantis"}' : astray
}

/** Texts that share words lie close together. */
function embeddingOf(text: string): number[] {
  const vector = new Array(32).fill(0)
  for (const word of text.toLowerCase().match(/[a-z]+/g) ?? []) vector[Math.floor(chanceOf(word) * 32)]++
  return vector
}

function send(response: ServerResponse, status: number, body: unknown) {
  const wait = status === 429 || status === 500 ? { 'retry-after': '0' } : {}
  response.writeHead(status, { 'content-type': 'application/json', ...wait }).end(JSON.stringify(body))
}

/** Use it as `--model openai-compatible:mock --base-url URL`. Its `options` may be changed while it runs. */
export async function mockModel(options: MockOptions = {}) {
  const calls: MockCall[] = []
  const embedded: string[] = []
  const seen = new Map<string, number>()
  const load = { now: 0, most: 0 }

  async function chat(body: Json, key: string | undefined, response: ServerResponse) {
    const texts: string[] = body.messages.map(({ content }: Json) =>
      typeof content === 'string' ? content : content.map(({ text }: Json) => text).join(''),
    )
    const all = texts.join('\n')
    const call: MockCall = {
      body,
      prompt: texts[0],
      schema: body.response_format?.json_schema?.schema ?? {},
      isRepair: body.messages.some(({ role }: Json) => role === 'assistant'),
      attempt: seen.get(all) ?? 0,
      chance: (salt = '') => chanceOf(salt + all),
    }
    seen.set(all, call.attempt + 1)
    call.fault = options.fault?.(call)
    call.reply = options.reply?.(call) ?? sample(call.schema, String(call.chance()))
    calls.push(call)
    load.most = Math.max(load.most, ++load.now)
    const latency = options.latency?.(call)
    if (latency) await (typeof latency === 'number' ? sleep(latency) : latency)
    load.now--
    if (call.fault === 'silence') return
    const status = Number(call.fault)
    if (status) return send(response, status, { error: { message: status === 401 ? `bad key ${key}` : 'not now' } })
    const content = textFor(call)
    send(response, 200, {
      id: 'mock',
      object: 'chat.completion',
      created: 0,
      model: body.model,
      choices: [
        {
          index: 0,
          message: { role: 'assistant', content },
          finish_reason: call.fault === 'filtered' ? 'content_filter' : 'stop',
        },
      ],
      usage: { prompt_tokens: Math.ceil(all.length / 4), completion_tokens: Math.ceil(content.length / 4) },
    })
  }

  const server = createServer(async (request, response) => {
    const body: Json = await json(request).catch(() => undefined)
    if (body && request.url === '/v1/chat/completions') return chat(body, request.headers.authorization, response)
    if (!body || request.url !== '/v1/embeddings') return send(response, 404, { error: { message: 'no such route' } })
    const texts: string[] = [body.input].flat()
    embedded.push(...texts)
    const data = texts.map((text, index) => ({ index, embedding: embeddingOf(text) }))
    send(response, 200, { data, usage: { prompt_tokens: Math.ceil(texts.join('').length / 4) } })
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`
  return {
    url,
    /** For a command line. */
    flags: `--model openai-compatible:mock --base-url ${url}`,
    options,
    calls,
    embedded,
    /** How many calls are waiting out their latency, and the most that ever were. */
    load,
    async close() {
      server.closeAllConnections()
      await new Promise(resolve => server.close(resolve))
    },
  }
}
