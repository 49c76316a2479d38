import { subscribe, unsubscribe } from 'node:diagnostics_channel'
import { createOpenAICompatible } from '@ai-sdk/openai-compatible'
import { sdkEmbedder, sdkModel } from 'tickworld/mind'
import { describe, expect, onTestFinished, test } from 'vitest'
import * as z from 'zod'
import { MAX_RESPONSE_BYTES } from '../../src/mind/providers/http.ts'
import { failureOf } from '../support/errors.ts'
import { callWith, chat, KEY, message, mock, served, settingsFrom, VENDORS, type Vendor } from './support.ts'

const TEA = '{"drink":"tea"}'
const vendors = Object.keys(VENDORS) as Vendor[]
const { signal } = new AbortController()

describe.each(vendors)('%s', vendor => {
  const { path, header, variable, reply, embeddings, schemaOf, sampling, model: name } = VENDORS[vendor]

  test('sends the prompt, schema, sampling and key, and reads the reply and its tokens', async () => {
    const { model, requests } = await served(vendor, () => ({ body: reply(TEA) }))
    expect(await model.complete(callWith({ temperature: 0.3 }))).toEqual({
      text: TEA,
      inputTokens: 11,
      outputTokens: 7,
    })
    const [seen] = requests
    expect([model.name, seen.path, seen.headers[header[0]]]).toEqual([name, path, header[1]])
    expect(JSON.stringify(seen.body)).toContain('Tea or coffee?')
    expect(schemaOf(seen).properties.drink.enum).toEqual(['tea', 'coffee'])
    expect(sampling(seen)).toEqual([0.3, 50])
  })

  test('hands back prose and cut JSON as they are, and sends the turns of a repair', async () => {
    const { model, requests } = await served(vendor, () => ({ body: reply('Well, {"drink": "te') }))
    const turns = ['Tea?', 'Hmm.', 'Again.'].map((text, at) => ({ role: at % 2 ? 'assistant' : 'user', text }) as const)
    expect((await model.complete(callWith({ messages: turns }))).text).toBe('Well, {"drink": "te')
    expect(JSON.stringify(requests[0].body)).toMatch(/Tea\?.*"(assistant|model)".*Hmm\..*Again\./)
  })

  test('makes one attempt, and passes on how long to wait', async () => {
    const { model, requests } = await served(vendor, () => ({ status: 429, headers: { 'retry-after': '7' }, body: {} }))
    expect(await failureOf(model.complete(callWith()))).toMatchObject({ fault: 'transient', retryAfterMs: 7000 })
    expect(requests).toHaveLength(1)
  })

  test('a wrong key is fatal, and stays out of the error though the server echoes it', async () => {
    const { model } = await served(vendor, () => ({
      status: 401,
      body: { error: { message: `${KEY}\u001b[2J? No.` } },
    }))
    const error = await failureOf(model.complete(callWith()))
    expect(error.fault).toBe('fatal')
    expect(error.message).toContain(`answered 401: [key]\\u001b[2J? No; check the key in ${variable}`)
    expect(JSON.stringify(error, Object.getOwnPropertyNames(error))).not.toContain(KEY)
  })

  test('a page in place of a reply, or a dropped connection, is transient', async () => {
    const page = await served(vendor, () => ({ body: '<html>Welcome</html>' }))
    expect(await failureOf(page.model.complete(callWith()))).toMatchObject({
      fault: 'transient',
      message: expect.stringContaining('answered 200: a web page'),
    })
    const dropped = await served(vendor, (_, response) => void response.destroy())
    expect(await failureOf(dropped.model.complete(callWith()))).toMatchObject({
      fault: 'transient',
      message: expect.stringContaining(`cannot reach ${dropped.url}`),
    })
  })

  test('a redirect is not followed', async () => {
    const other = await mock(() => ({ body: reply(TEA) }))
    const { model } = await served(vendor, () => ({ status: 307, headers: { location: other.url + path }, body: '' }))
    expect((await failureOf(model.complete(callWith()))).fault).toBe('fatal')
    expect(other.requests).toEqual([])
  })

  test('silence ends when the signal is aborted, with its reason', async () => {
    const stop = new AbortController()
    const { model } = await served(vendor, () => void stop.abort(new Error('too slow')))
    expect(await failureOf(model.complete(callWith({ signal: stop.signal })))).toBe(stop.signal.reason)
  })

  test("Node's own limit of five minutes does not cut a call short", async () => {
    const sent: unknown[] = []
    const note = (message: unknown) => sent.push(message)
    subscribe('undici:request:create', note)
    onTestFinished(() => void unsubscribe('undici:request:create', note))
    const { model } = await served(vendor, () => ({ body: reply(TEA) }))
    await model.complete(callWith())
    expect(sent).toMatchObject([{ request: { headersTimeout: 0, bodyTimeout: 0 } }])
  })

  if (embeddings)
    test('embeds many texts in batches, in order', async () => {
      const { embedding, requests } = await served(
        vendor,
        seen => ({ body: embeddings?.(seen) }),
        `embedding = "${name}"`,
      )
      const texts = Array.from({ length: 200 }, (_, at) => 'x'.repeat(at + 1))
      expect((await embedding?.model.embed(texts, signal))?.vectors).toEqual(texts.map(text => [text.length, 1]))
      expect(requests).toHaveLength(3)
    })
})

const openai = (code: string, text: string) => ({ error: { message: text, code } })
const anthropic = (type: string, text: string) => ({ type: 'error', error: { type, message: text } })
const google = (status: string, text: string, details: object[] = []) => ({
  error: { code: 400, status, message: text, details },
})

test.each([
  ['openai', 429, openai('insufficient_quota', 'You exceeded your current quota'), 'fatal'],
  ['openai', 404, openai('model_not_found', 'The model `x` does not exist'), 'fatal'],
  ['openai', 400, openai('unsupported_value', "'temperature' does not support 0.3"), 'fatal'],
  ['openai', 400, openai('context_length_exceeded', "This model's maximum context length is 8192"), 'refused'],
  ['openai', 400, openai('invalid_prompt', 'Your prompt was flagged'), 'refused'],
  ['openai', 500, '', 'transient'],
  ['anthropic', 529, anthropic('overloaded_error', 'Overloaded'), 'transient'],
  ['anthropic', 400, anthropic('invalid_request_error', 'Your credit balance is too low'), 'fatal'],
  ['anthropic', 413, anthropic('request_too_large', 'Request is too large'), 'refused'],
  ['google', 400, google('INVALID_ARGUMENT', 'API key not valid. Please pass a valid API key.'), 'fatal'],
  ['google', 403, google('PERMISSION_DENIED', 'Not allowed'), 'fatal'],
  ['google', 503, google('UNAVAILABLE', 'The model is overloaded'), 'transient'],
  ['ollama', 404, { error: "model 'x' not found" }, 'fatal'],
  ['ollama', 400, { error: 'the input length exceeds the context length' }, 'refused'],
  ['openai-compatible', 403, openai('', 'Your input was flagged by moderation'), 'refused'],
  ['openai-compatible', 400, openai('', 'This response_format type is unavailable now'), 'fatal'],
  ['openai-compatible', 502, '<h1>Bad gateway</h1>', 'transient'],
] as const)('%s answering %i with %j is %s', async (vendor, status, body, fault) => {
  const { model } = await served(vendor, () => ({ status, body }))
  expect((await failureOf(model.complete(callWith()))).fault).toBe(fault)
})

test.each([
  ['openai', chat(null, 'stop', { refusal: 'I would rather not' })],
  ['anthropic', message([], 'refusal')],
  ['google', { promptFeedback: { blockReason: 'SAFETY' } }],
  ['openai-compatible', chat('', 'content_filter')],
] as const)("%s's content filter refuses the one call", async (vendor, body) => {
  const { model } = await served(vendor, () => ({ body }))
  expect((await failureOf(model.complete(callWith()))).fault).toBe('refused')
})

test('a reply that a filter cut off says what it was billed for', async () => {
  const body = { ...chat('', 'content_filter'), usage: { prompt_tokens: 70, completion_tokens: 9 } }
  const { model } = await served('openai-compatible', () => ({ body }))
  expect((await failureOf(model.complete(callWith()))).billed).toEqual({ inputTokens: 70, outputTokens: 9 })
})

const date = 'Sun, 06 Nov 1994 08:49:37 GMT'
test.each([
  [{ date, 'retry-after': 'Sun, 06 Nov 1994 08:50:07 GMT' }, {}, 30_000],
  [{ date, 'retry-after': 'Sunday, 06-Nov-94 08:50:07 GMT' }, {}, 30_000],
  [{ date, 'retry-after': 'Sun Nov  6 08:50:07 1994' }, {}, 30_000],
  [{ 'retry-after': date }, {}, 0],
  [{ 'retry-after': '1', 'retry-after-ms': '250' }, {}, 250],
  [{ 'retry-after': '-1' }, {}, undefined],
  [{ 'retry-after': 'soon' }, {}, undefined],
  [{}, google('RESOURCE_EXHAUSTED', 'Slow down', [{ retryDelay: '34s' }]), 34_000],
])('the headers %j and the body %j ask for a wait of %s ms', async (headers, body, wait) => {
  const { model } = await served('google', () => ({ status: 429, headers, body }))
  expect((await failureOf(model.complete(callWith()))).retryAfterMs).toBe(wait)
})

test('a key that is missing or malformed is fatal before any request, and one with a stray newline works', async () => {
  for (const key of ['', ' ', `"${KEY}"`, `${KEY}\n${KEY}`]) {
    const { model, requests } = await served('openai', () => ({ body: chat(TEA) }), '', key)
    const { fault, message } = await failureOf(model.complete(callWith()))
    expect([fault, message.includes('OPENAI_API_KEY'), message.includes(KEY), requests]).toEqual([
      'fatal',
      true,
      false,
      [],
    ])
  }
  const { model } = await served('openai', () => ({ body: chat(TEA) }), '', `${KEY}\r\n`)
  expect((await model.complete(callWith())).text).toBe(TEA)
})

test("a server of the user's choice is never sent a vendor's key", async () => {
  const { url, requests } = await mock(() => ({ body: chat(TEA) }))
  const toml = `tasks.other = "lab:small"\nproviders.lab.base_url = "${url}"`
  const flags = { model: 'openai-compatible:small', baseUrl: url }
  const { route, tasks } = await settingsFrom({ 'tickworld.toml': toml }, flags, {
    OPENAI_API_KEY: KEY,
    LAB_API_KEY: 'labs',
  })
  for (const { model } of [route, tasks.other as typeof route]) await model.complete(callWith())
  expect(requests.map(({ headers }) => headers.authorization)).toEqual([undefined, 'Bearer labs'])
})

test.each(['openai', 'ollama'] as const)('an endless reply from %s is refused', async vendor => {
  const { model } = await served(vendor, () => ({ body: ' '.repeat(MAX_RESPONSE_BYTES + 1) }))
  expect(await failureOf(model.complete(callWith()))).toMatchObject({
    fault: 'refused',
    message: 'the reply is over 32 MiB',
  })
})

test('too few vectors are a fault, and no result', async () => {
  const { embedding } = await served('ollama', () => ({ body: { embeddings: [[1]] } }), 'embedding = "ollama:e"')
  await expect(embedding?.model.embed(['a', 'b'], signal)).rejects.toThrow('1 vectors came back for 2 texts')
})

test("Ollama is always told the largest context of a model's tasks, and not to cut a prompt", async () => {
  const toml = 'tasks.plan.context_tokens = 16384\n[models."ollama:llama3.2:1b"]\noptions = { think = "low", seed = 3 }'
  const { model, requests } = await served('ollama', () => ({ body: VENDORS.ollama.reply(TEA) }), toml)
  await model.complete(callWith())
  expect(requests[0].body).toMatchObject({
    model: 'llama3.2:1b',
    truncate: false,
    think: 'low',
    options: { num_ctx: 16384, seed: 3 },
  })
})

test("a model's options reach its vendor", async () => {
  const toml = 'models."openai:gpt-4.1-mini".options = { user = "me" }'
  const { model, requests } = await served('openai', () => ({ body: chat(TEA) }), toml)
  await model.complete(callWith())
  expect(requests[0].body.user).toBe('me')
})

test('a server that takes no schema is asked only for JSON', async () => {
  const { model, requests } = await served(
    'openai-compatible',
    () => ({ body: chat(TEA) }),
    'providers.openai-compatible.structured = false',
  )
  await model.complete(callWith())
  expect(requests[0].body.response_format).toEqual({ type: 'json_object' })
})

describe('dialects', () => {
  const Steps = z.object({
    maximum: z.array(z.int().min(5).max(15)).max(4),
    note: z.string().max(300).describe('A note'),
    essay: z.string().max(5000),
    count: z.int(),
    move: z.discriminatedUnion('to', [z.object({ to: z.literal('left') }), z.object({ to: z.literal('right') })]),
  })
  const sent = async (vendor: Vendor, reply: z.ZodType, text = '{}') => {
    const { model, requests } = await served(vendor, () => ({ body: VENDORS[vendor].reply(text) }))
    const result = await model.complete(callWith({ schema: z.toJSONSchema(reply, { io: 'input' }) }))
    return {
      text: result.text,
      schema: VENDORS[vendor].schemaOf(requests[0]),
      strict: requests[0].body.response_format?.json_schema.strict,
    }
  }

  test('OpenAI gets closed objects, anyOf, and lengths in words', async () => {
    const { schema, strict } = await sent('openai', Steps)
    expect([strict, schema.additionalProperties, schema.properties.move.anyOf[0].additionalProperties]).toEqual([
      true,
      false,
      false,
    ])
    expect(schema.properties.note).toEqual({ type: 'string', description: 'A note (maxLength: 300)' })
    expect(schema.properties.maximum).toEqual({
      type: 'array',
      maxItems: 4,
      items: { type: 'integer', minimum: 5, maximum: 15 },
    })
  })

  test.each([
    z.object({ a: z.string().optional() }),
    z.object({ a: z.record(z.string(), z.int()) }),
    z.object({ a: z.unknown() }),
    z.object({ a: z.enum(['The "Crown"', 'home']) }),
  ])('a schema that strict mode would refuse is sent without it (%#)', async reply => {
    expect((await sent('openai', reply)).strict).toBe(false)
  })

  test.each(['anthropic', 'google'] as const)('%s gets the bounds in words', async vendor => {
    const { schema } = await sent(vendor, Steps)
    expect(schema.properties.maximum.items).toEqual({
      type: 'integer',
      description: expect.stringMatching(/minimum: 5.*maximum: 15/),
    })
    expect(schema.properties.move.anyOf).toHaveLength(2)
  })

  test.each(['ollama', 'openai-compatible'] as const)('%s keeps every bound that a grammar can hold', async vendor => {
    const { properties } = (await sent(vendor, Steps)).schema
    expect([properties.note.maxLength, properties.essay.maxLength, properties.count]).toEqual([
      300,
      undefined,
      { type: 'integer' },
    ])
  })

  test.each(['openai', 'anthropic', 'google'] as const)(
    '%s gets an object at the top, which its reply loses again',
    async vendor => {
      const { schema, text } = await sent(vendor, Steps.shape.move, '{"reply":{"to":"left"}}')
      expect([schema.type, schema.properties.reply.anyOf.length, text]).toEqual(['object', 2, '{"to":"left"}'])
    },
  )
})

test('model objects of the AI SDK serve in code, and a bare name is refused', async () => {
  const vendor = VENDORS['openai-compatible']
  const { url } = await mock(seen => ({ body: seen.path === '/embeddings' ? vendor.embeddings(seen) : chat(TEA) }))
  const lab = createOpenAICompatible({ name: 'lab', baseURL: url, supportsStructuredOutputs: true })
  const model = sdkModel(lab('small'))
  expect([model.name, (await model.complete(callWith())).text]).toEqual(['lab:small', TEA])
  expect(await sdkEmbedder(lab.embeddingModel('e')).embed(['abc'], signal)).toEqual({
    vectors: [[3, 1]],
    inputTokens: 1,
  })
  expect(() => sdkModel('lab/small' as never)).toThrow('expected a model object of the AI SDK')
})
