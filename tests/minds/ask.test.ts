import { readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { asker, Halt, type ModelCall, ModelError, type ModelRoute, type ModelSettings } from 'tickworld/mind'
import { thought } from 'tickworld/systems'
import { afterEach, describe, expect, test, vi } from 'vitest'
import * as z from 'zod'
import { render } from '../../src/mind/prompt.ts'
import { describeReply, replySchemaOf } from '../../src/mind/reply-schema.ts'
import { checkSettings } from '../../src/mind/routes.ts'
import { tokensIn } from '../../src/mind/tokens.ts'
import { TimeOfDay } from '../../systems/resident/clock.ts'
import { folderWith } from '../cli/support.ts'

const order = thought<{ guest: string; menu: string[] }, { dish: string }>('order', {
  description: 'Picks a dish',
  prompt: 'You are {{guest}}.\n{{memories}}\nMenu:\n{{menu}}',
  placeholders: { guest: 'Who', menu: 'The dishes' },
  reply: ({ view }) => z.object({ dish: z.enum(view.menu) }),
  rule: () => ({ dish: 'soup' }),
  apply() {},
})
const PIE = '{"dish":"pie"}'
const memory = (number: number, text: string) => ({
  number,
  text,
  time: '2023-02-13T08:30:10',
  recency: 0,
  importance: 0,
  relevance: 0,
})
const grounds = (guest = 'Ann', memories = [memory(7, 'I like pie')], menu = ['soup', 'pie']) => ({
  view: { guest, menu },
  memories,
})
const transient = (retryAfterMs?: number) => new ModelError('transient', 'busy', { retryAfterMs })
const never = () => new Promise<never>(() => {})

type Says = string | Error | Promise<string>

/** A model that says, or throws, what `script` gives. It answers probes unless told otherwise. */
function scripted(
  script: Says[] | ((call: ModelCall) => Says),
  route: Partial<ModelRoute> = {},
  rest: Partial<ModelSettings> = {},
) {
  const calls: ModelCall[] = []
  const model = {
    name: 'test:model',
    async complete(call: ModelCall) {
      calls.push(call)
      const text = await (Array.isArray(script) ? (call.task === 'probe' ? '{}' : script.shift()) : script(call))
      if (typeof text !== 'string') throw text
      return { text, inputTokens: 100, outputTokens: 10 }
    },
  }
  const limits = { timeoutMs: 60_000, concurrency: 4, contextTokens: 4096, maxOutputTokens: 100 }
  const settings = { route: { model, ...limits, ...route }, tasks: {}, prompts: {}, retries: 2, ...rest }
  return { calls, settings, ...asker(settings, { backoffMs: 0 }) }
}

const folder = () => folderWith().path

afterEach(() => void vi.useRealTimers())

describe('a prompt', () => {
  test('asks for a time of day as HH:MM, and for any other pattern as it is', () => {
    const schema = replySchemaOf(z.object({ at: TimeOfDay, code: z.string().regex(/^[A-Z]+$/), count: z.int() }))
    expect(describeReply(schema, '', Infinity).split('\n')[1]).toBe(
      '{"at": "HH:MM" (24-hour), "code": text that matches ^[A-Z]+$, "count": integer}',
    )
  })

  test('lists numbers to choose from, though it may have their digits already', () => {
    const numbers = [1, 2, 3, 4, 5, 6, 7, 8, 9]
    expect(describeReply(replySchemaOf(z.literal(numbers)), '123456789', Infinity)).toContain(numbers.join(' | '))
  })

  // By SmolLM2's tokenizer, whose vocabulary is small.
  test.each([
    ['Zofia Wrobel said to me: "Hello, Minho Baek."', 18],
    ['My plan for today: 04:11 getting up, at Thimble Cottage; 04:30 working, at Bakery', 32],
  ])('is reckoned a little high, even with names and times: %s', (text, tokens) => {
    expect(tokensIn(text)).toBeGreaterThanOrEqual(tokens)
    expect(tokensIn(text)).toBeLessThan(1.25 * tokens)
  })

  test('shows lists as lines and memories with number and time, and describes the reply', async () => {
    const { ask, calls } = scripted([PIE])
    expect(await ask(order, grounds())).toMatchObject({ reply: { dish: 'pie' }, calls: 1, inputTokens: 100 })
    expect(calls[0].messages[0].text).toBe(
      'You are Ann.\n[7] 2023-02-13 08:30: I like pie\nMenu:\n- soup\n- pie\n\nReply with JSON alone, on one line, in this form:\n{"dish": "soup" | "pie"}',
    )
    expect(calls[0].schema).toEqual({
      type: 'object',
      properties: { dish: { type: 'string', enum: ['soup', 'pie'] } },
      required: ['dish'],
      additionalProperties: false,
    })
  })

  test('never looks for placeholders in a value, and keeps an item on its line', () => {
    expect(render('{{guest}}|{{menu}}', grounds('{{menu}} $& $1', [], ['a\n- {{guest}}']))).toBe(
      '{{menu}} $& $1|- a - {{guest}}',
    )
  })

  test("may be the user's, which is checked before any call", async () => {
    const own = (name: string, text: string) =>
      scripted([PIE], {}, { prompts: { [name]: { text, source: 'mine.txt' } } })
    const { ask, calls } = own('order', 'Hello {{ guest }}')
    await ask(order, grounds())
    expect(calls[0].messages[0].text).toMatch(/^Hello Ann\n/)
    expect(() => checkSettings(own('order', '{{gest}}').settings, { order })).toThrow(/mine.txt.*gest.*"guest"/)
    expect(() => checkSettings(own('ordr', 'Hi').settings, { order })).toThrow(/mine.txt.*ordr.*"order"/)
    expect(() => checkSettings(own('order', 'word '.repeat(5000)).settings, { order })).toThrow(
      /order takes about 5000 tokens/,
    )
  })

  test('loses its weakest memories to fit, and says which are left', async () => {
    const { ask, calls } = scripted(['word '.repeat(900), PIE], { contextTokens: 500 })
    const memories = Array.from({ length: 50 }, (_, index) => memory(50 - index, 'I had a meal'))
    const { recalled = [], reply } = await ask(order, grounds('Ann', memories))
    expect(recalled).toEqual([50, 49, 48, 47, 46, 45, 44])
    expect(reply).toEqual({ dish: 'pie' })
    for (const { messages } of calls)
      expect(tokensIn(messages.map(({ text }) => text).join('\n'))).toBeLessThanOrEqual(400)
  })

  test('then loses the middle of its lists, and at last is an error', async () => {
    const { ask, calls } = scripted([PIE], { contextTokens: 500 })
    const menu = ['soup', ...Array.from({ length: 500 }, (_, index) => `dish ${index}`), 'pie']
    expect(await ask(order, grounds('Ann', undefined, menu))).toMatchObject({ reply: { dish: 'pie' }, recalled: [] })
    expect(calls[0].messages[0].text).toMatch(/- soup\n[\s\S]*\(\d+ left out\)[\s\S]*- pie\n/)
    await expect(ask({ ...order, prompt: 'Well, '.repeat(500) }, grounds('Ann'))).rejects.toThrow(
      /order takes about \d+ tokens at its shortest.*context of 500/,
    )
    expect(calls).toHaveLength(1)
  })
})

describe('a reply', () => {
  test.each([`\`\`\`json\n${PIE}\n\`\`\` {sic}`, `Sure! ${PIE} Enjoy.`, `<think>{"dish":"soup"}?</think>\n${PIE}`])(
    'is found in %j',
    async text => {
      expect(await scripted([text]).ask(order, grounds())).toMatchObject({ reply: { dish: 'pie' }, calls: 1 })
    },
  )

  test.each([
    ['prose', 'Error: rate limit', 'it is not JSON'],
    ['nothing', ' ', 'it is empty'],
    ['half its JSON', '{"dish":"pi', 'cut short'],
    ['an unknown choice', '{"dish":"eel"}', 'dish: Invalid option'],
    ['a key that no snapshot can hold', '{"dish":"pie","__proto__":1}', '__proto__'],
    ['an infinite number', '{"dish":"pie","n":1e999}', 'Infinity'],
    ['deep nesting', `{"dish":"pie","n":${'['.repeat(40)}${']'.repeat(40)}}`, 'nested'],
    ['no end', 'x'.repeat(1e6), 'longer than'],
  ])('of %s gets one repair, and no more', async (_, text, problem) => {
    const mended = scripted([text, PIE])
    expect(await mended.ask(order, grounds())).toMatchObject({ reply: { dish: 'pie' }, calls: 2, inputTokens: 200 })
    expect(mended.calls[1].messages.map(({ role }) => role)).toEqual(['user', 'assistant', 'user'])
    expect(mended.calls[1].messages[2].text).toContain(problem)
    const { reply, failure, calls } = await scripted([text, text, PIE]).ask(order, grounds())
    expect([reply, failure, calls]).toEqual([undefined, expect.stringContaining(problem), 2])
  })

  test('that ran out of tokens says so, to the model and to the user', async () => {
    const { ask, calls } = scripted(() => '{"dish":"pi', { maxOutputTokens: 10 })
    const problem = 'it used up max_output_tokens (10): its JSON is broken or cut short'
    expect((await ask(order, grounds())).failure).toContain(problem)
    expect(calls[1].messages[2].text).toContain(problem)
    const roomy = scripted(() => '{"dish":"pi', { maxOutputTokens: 11 })
    expect((await roomy.ask(order, grounds())).failure).not.toContain('max_output_tokens')
  })
})

describe('a fault', () => {
  test('that passes is retried, and the world is not told of that', async () => {
    const { ask, usage } = scripted([transient(), new Error('reset'), PIE])
    expect(await ask(order, grounds())).toMatchObject({ calls: 1, exchanges: [{ errors: ['busy', 'reset'] }] })
    expect(usage.calls).toBe(3)
  })

  test('with Retry-After holds back every call for that long, and one without doubles its wait', async () => {
    vi.useFakeTimers()
    const { settings, calls } = scripted([transient(20_000), PIE, PIE, transient(), transient(), PIE])
    const { ask } = asker(settings, { backoffMs: 1000 })
    const after = async (ms: number) => (await vi.advanceTimersByTimeAsync(ms)) && calls.length
    void ask(order, grounds())
    await after(1)
    void ask(order, grounds('Bob'))
    expect([await after(19_990), await after(20)]).toEqual([1, 3])
    void ask(order, grounds('Cy'))
    expect([await after(740), await after(270), await after(1200), await after(800)]).toEqual([4, 5, 5, 6])
  })

  test('of silence ends at the timeout, even if the model ignores its signal', async () => {
    vi.useFakeTimers()
    const { ask, calls } = scripted([never(), PIE])
    const asked = ask(order, grounds())
    await vi.advanceTimersByTimeAsync(60_000)
    expect((await asked).exchanges[0].errors).toEqual(['no reply within 60 s'])
    expect(calls[0].signal.aborted).toBe(true)
  })

  test('that meets one question alone costs that decision', async () => {
    const { ask, calls } = scripted([new ModelError('refused', 'filtered'), transient(), transient(), transient(), PIE])
    expect((await ask(order, grounds())).failure).toContain('filtered')
    expect(await ask(order, grounds())).toMatchObject({ failure: expect.stringContaining('busy'), calls: 1 })
    expect((await ask(order, grounds())).reply).toEqual({ dish: 'pie' })
    expect(calls.map(({ task }) => task).join()).toBe('order,order,order,order,probe,order')
  })

  test('that is a refusal is paid for if it was billed, and counts against the cap', async () => {
    const refusal = new ModelError('refused', 'filtered', { billed: { inputTokens: 2000, outputTokens: 5 } })
    const { ask, usage } = scripted(() => refusal, { price: { input: 1000, output: 0 } }, { maxSpend: 2.5 })
    const used = { inputTokens: 2000, outputTokens: 5, spend: 2 }
    expect(await ask(order, grounds())).toMatchObject({ failure: expect.stringContaining('filtered'), ...used })
    expect(usage).toMatchObject(used)
    await expect(ask(order, grounds())).rejects.toThrow('the cap of 2.5 on spending')
  })

  test('that ends just after the last retry costs nothing', async () => {
    let left = 4
    expect((await scripted(() => (left-- > 0 ? transient() : PIE)).ask(order, grounds())).reply).toEqual({
      dish: 'pie',
    })
  })

  test.each([
    [new ModelError('fatal', 'wrong key'), /test:model cannot be used: wrong key/, 1],
    [transient(), /test:model is not answering: busy/, 6],
    [transient(86_400_000), /asks for a wait of 86400 s/, 1],
  ])('such as %s halts, and nothing more is sent', async (error, message, sent) => {
    const { ask, calls } = scripted(() => error)
    await expect(ask(order, grounds())).rejects.toThrow(message)
    await expect(ask(order, grounds())).rejects.toThrow(Halt)
    expect(calls).toHaveLength(sent)
  })

  test('that meets every question but the probe halts in the end', async () => {
    const { ask } = scripted(({ task }) => (task === 'probe' ? '{}' : transient()), {}, { retries: 0 })
    for (let lost = 0; lost < 9; lost++) await ask(order, grounds())
    await expect(ask(order, grounds())).rejects.toThrow(/not answering/)
  })
})

describe('calls', () => {
  test('are bounded in number at once, and the most urgent goes next', async () => {
    const held: ((text: string) => void)[] = []
    const { ask, calls } = scripted(() => new Promise(resolve => held.push(resolve)), { concurrency: 2 })
    const all = Promise.all([5, 6, 9, 7, 8].map(due => ask(order, grounds(`G${due}`), { due })))
    for (let done = 0; done < 5; done++) {
      await vi.waitUntil(() => held.length === Math.min(5, done + 2), { interval: 1, timeout: 60_000 })
      held[done](PIE)
    }
    await all
    expect(calls.map(({ messages }) => messages[0].text[9]).join('')).toBe('56789')
  })

  test.each([
    [{ maxCalls: 5 }, 5],
    [{ maxSpend: 5000 }, 22],
  ])('stay under the cap %j with many in flight', async (cap, sent) => {
    const { ask, calls, usage } = scripted(() => PIE, { concurrency: 50, price: { input: 1e6, output: 1e7 } }, cap)
    const all = await Promise.allSettled(Array.from({ length: 50 }, () => ask(order, grounds())))
    expect(calls.length).toBeLessThanOrEqual(sent)
    expect(calls.length).toBeGreaterThan(sent / 2)
    expect(all.filter(({ status }) => status === 'fulfilled')).toHaveLength(calls.length)
    expect(usage.spend).toBe(200 * calls.length)
  })

  test('cannot be capped by spend with no price', () => {
    expect(() => scripted([], {}, { maxSpend: 1 })).toThrow(/needs the price of test:model/)
  })
})

describe('the cache', () => {
  const priced = { price: { input: 1, output: 2 } }

  test('gives what the model gave, with its repair, and counts against no cap', async () => {
    const cache = folder()
    const { exchanges: _first, ...first } = await scripted(['no', PIE], priced, { cache }).ask(order, grounds(), {
      seed: 1,
    })
    const again = scripted([], priced, { cache, maxCalls: 0, maxSpend: 0 })
    const { exchanges, ...second } = await again.ask(order, grounds(), { seed: 1 })
    expect([second, exchanges.map(({ cached }) => cached)]).toEqual([first, [true, true]])
    expect(again.usage).toMatchObject({ calls: 0, cached: 2, spend: 0 })
  })

  test('is keyed by seed, prompt and temperature, and a damaged entry is a miss', async () => {
    const cache = folder()
    const sent = async (seed: number | string, guest: string, temperature?: number) => {
      const { ask, calls } = scripted([PIE], { temperature }, { cache })
      await ask(order, grounds(guest), { seed })
      return calls.length
    }
    expect([
      await sent(1, 'Ann'),
      await sent(1, 'Ann'),
      await sent(2, 'Ann'),
      await sent(1, 'Bob'),
      await sent(1, 'Ann', 1),
    ]).toEqual([1, 0, 1, 1, 1])
    for (const file of readdirSync(cache, { recursive: true }))
      if (file.includes('.')) writeFileSync(join(cache, String(file)), '{"te')
    expect([await sent(1, 'Ann'), await sent(1, 'Ann')]).toEqual([1, 0])
  })

  test('gives one reply to a question that is asked twice at once, and may be shared', async () => {
    const cache = folder()
    const [one, other] = [scripted([PIE, '{"dish":"soup"}'], {}, { cache }), scripted([PIE], {}, { cache })]
    const all = await Promise.all([one, one, other].map(({ ask }) => ask(order, grounds())))
    expect(all.map(({ reply }) => reply?.dish)).toEqual(['pie', 'pie', 'pie'])
    expect(readdirSync(cache, { recursive: true })).toHaveLength(2)
  })
})

test('embeddings choose the memories by meaning, and each text is embedded once', async () => {
  const embedded: string[] = []
  const model = {
    name: 'test:embedder',
    async embed(texts: readonly string[]) {
      embedded.push(...texts)
      return { vectors: texts.map(text => (/pastry|tart/.test(text) ? [3, 0.1] : [0.1, 2])) }
    },
  }
  const rest = { embedding: { model }, cache: folder() }
  const stream = [memory(3, 'rain'), memory(2, 'a cold'), memory(1, 'a tart')]
  const recall = { query: 'pastry', count: 1, weight: 2 }
  const { ask } = scripted(() => PIE, {}, rest)
  const both = await Promise.all(['Ann', 'Bob'].map(guest => ask(order, grounds(guest, stream), { recall })))
  const later = await scripted([PIE], {}, rest).ask(order, grounds('Cy', stream), { recall })
  for (const asked of [...both, later]) expect(asked).toMatchObject({ recalled: [1], memories: [{ relevance: 2 }] })
  expect(embedded).toEqual(['pastry', 'rain', 'a cold', 'a tart'])
})

test('a question that is given up does not fail another that waits for the same embeddings', async () => {
  const first = new AbortController()
  async function embed(texts: readonly string[]) {
    first.abort()
    if (++calls === 1) await never()
    return { vectors: texts.map(text => [text.length, 1]) }
  }
  let calls = 0
  const { ask } = scripted(() => PIE, {}, { embedding: { model: { name: 'test:embedder', embed } } })
  const [stream, recall] = [[memory(2, 'rain'), memory(1, 'sun')], { query: 'sky', count: 1 }]
  const asked = await Promise.allSettled([
    ask(order, grounds('Ann', stream), { recall, signal: first.signal }),
    ask(order, grounds('Bob', stream), { recall }),
  ])
  expect(asked).toMatchObject([{ reason: { name: 'AbortError' } }, { value: { recalled: [1] } }])
})

test('an embedder has a timeout of its own', async () => {
  const { ask } = scripted([PIE], {}, { embedding: { model: { name: 'test:slow', embed: never }, timeoutMs: 5 } })
  const asking = ask(order, grounds('Ann', [memory(2, 'rain'), memory(1, 'sun')]), {
    recall: { query: 'sky', count: 1 },
  })
  await expect(asking).rejects.toThrow('test:slow gives no embeddings: no reply within 0.005 s')
})
