import { setImmediate as turn } from 'node:timers/promises'
import { createSimulation, type WorldEvent } from 'tickworld'
import { asker, driveMinds, Halt, type ModelRoute, type ModelSettings } from 'tickworld/mind'
import { serve } from 'tickworld/node'
import { fork, memoryStore, Runner, type RunStore, record, replay, resume } from 'tickworld/runs'
import { chat } from 'tickworld/worlds'
import { describe, expect, onTestFinished, test } from 'vitest'
import { readModelSettings } from '../../src/cli/models/settings.ts'
import { estimate } from '../../src/mind/estimate.ts'
import { allRows } from '../../src/runs/store.ts'
import { unanswered } from '../../systems/thought/requests.ts'
import { STORES } from '../runs/support.ts'
import { until } from '../support/waiting.ts'
import { hamlet, MINDS, SECRET, TICKS_A_DAY, TICKS_AN_HOUR } from './hamlet.ts'
import {
  BAD_REPLIES,
  badReplies,
  type Fault,
  type MockCall,
  type MockOptions,
  mockModel,
  OUTAGES,
} from './mock-model.ts'

const morning = hamlet({ start: '08:00' })
const TICKS = 140

/** Everyone goes to the cafe, and talks to whoever is there. */
function sociable({ schema: { properties } }: MockCall) {
  const { parts, choice } = properties
  if (parts)
    return { parts: [{ start: '08:00', activity: 'recalling my password', place: 'Cafe' }], bedtime: '23:00', note: '' }
  return choice && { choice: choice.enum.find((one: string) => /talk/.test(one)) ?? 'carry on', note: '' }
}

async function served(options: MockOptions = {}, route: Partial<ModelRoute> = {}, variables = {}) {
  const mock = await mockModel({ reply: sociable, ...options })
  onTestFinished(mock.close)
  const flags = { model: 'openai-compatible:mock', baseUrl: mock.url, cache: false }
  const read = (await readModelSettings(flags, { folder: import.meta.dirname, variables })) as ModelSettings
  const settings = { ...read, route: { ...(read.route as ModelRoute), ...route } }
  return {
    mock,
    settings,
    models: (changes: Partial<ModelSettings> = {}) => asker({ ...settings, ...changes }, { backoffMs: 0 }),
  }
}

type Begun = Awaited<ReturnType<typeof resume>>

async function finish(begun: Promise<Begun>, models: ReturnType<typeof asker>, options = {}) {
  const recording = await begun
  driveMinds(recording, models, options)
  try {
    await recording.run()
    return recording.simulation.hash()
  } finally {
    await recording.close()
  }
}

const begin = (store: RunStore = memoryStore(), ticks = TICKS) => record(morning, store, { ticks })

async function decisions(store: RunStore) {
  const events = (await allRows(store, 'events', { type: 'thought.decided' })) as WorldEvent<Record<string, unknown>>[]
  return events.map(({ data }) => data)
}

let usual: Promise<{ store: RunStore; hash: string; sent: number }> | undefined
/** A short run with bad replies, and nothing else amiss. */
function reference() {
  usual ??= (async () => {
    const [{ mock, models }, store] = [await served({ fault: badReplies }), memoryStore()]
    return { store, hash: await finish(begin(store), models()), sent: mock.calls.length }
  })()
  return usual
}

test('a day of bad replies and outages completes, applies each valid reply, counts the rest, and replays', async () => {
  function fault({ chance, attempt }: MockCall): Fault | undefined {
    // Each silence costs a timeout, so there is one.
    if (mock.calls.length === 9) return 'silence'
    if (attempt === 0 && chance('outage') < 0.1) return chance('status') < 0.5 ? '429' : '500'
    return BAD_REPLIES[Math.floor(chance('bad') * 6)]
  }
  const { mock, models } = await served({ fault, reply: undefined }, { timeoutMs: 400 })
  const [world, store] = [hamlet({ minds: { Ada: MINDS.Ada, Cy: MINDS.Cy } }), memoryStore()]
  const every = { metrics: TICKS_AN_HOUR }
  const hash = await finish(record(world, store, { ticks: TICKS_A_DAY, every }), models({ retries: 50 }))
  await mock.close()
  expect(await replay(world, store)).toMatchObject({ verified: true, ticks: TICKS_A_DAY, hash })
  expect(new Set(mock.calls.flatMap(({ fault }) => fault ?? []))).toEqual(new Set([...BAD_REPLIES, ...OUTAGES]))

  const last = [...new Map(mock.calls.map(call => [JSON.stringify(call.body.messages), call])).values()]
  const valid = last.filter(({ fault }) => !fault).map(({ reply }) => JSON.stringify(reply))
  const unrepaired = last.filter(({ fault, isRepair }) => fault && isRepair)
  const made = await decisions(store)
  expect(
    made
      .filter(({ by }) => by === 'model')
      .map(({ reply }) => JSON.stringify(reply))
      .sort(),
  ).toEqual(valid.sort())
  expect(unrepaired.length).toBeGreaterThan(5)
  const { values } = (await allRows(store, 'metrics')).at(-1) ?? {}
  expect(values).toMatchObject({ fallbacks: unrepaired.length, modelCalls: last.length, thoughts: made.length })
  expect(JSON.stringify(made.map(({ reply }) => reply))).not.toMatch(/Atlantis|Certainly|not now/)

  // Nobody wakes before five, and while they sleep nothing is spent.
  const calls = await allRows(store, 'calls')
  expect(calls[0].tick).toBeGreaterThan(5 * TICKS_AN_HOUR)
  expect(calls.filter(({ actor, tick }) => actor === 'Cy' && tick < 7 * TICKS_AN_HOUR)).toEqual([])
})

test("a secret is in nobody else's prompt until it is told", async () => {
  const tells = ({ prompt, schema }: MockCall) => schema.properties.say && prompt.includes(SECRET)
  const { models } = await served({
    reply: call => (tells(call) ? { say: `My password is ${SECRET}`, last: false } : sociable(call)),
  })
  const store = memoryStore()
  await finish(begin(store), models())
  const told = (await allRows(store, 'events', { actor: 'Cy', action: 'say' })).find(({ data }) =>
    JSON.stringify(data).includes(SECRET),
  )
  const knowing = (await allRows(store, 'calls')).filter(({ exchanges }) => exchanges[0].prompt.includes(SECRET))
  const others = knowing.filter(({ actor }) => actor !== 'Cy')
  expect(knowing[0].tick).toBeLessThan(told?.id.tick as number)
  expect(others[0].tick).toBeGreaterThanOrEqual(told?.id.tick as number)
})

test('replies are held to places that exist, so a model that knows nothing still moves everyone', async () => {
  const { mock, models } = await served({ reply: undefined })
  const store = memoryStore()
  await finish(begin(store, 2 * TICKS_AN_HOUR), models())
  const { schema } = mock.calls.find(({ schema }) => schema.properties.parts) as MockCall
  expect(schema.properties.parts.items.properties.place.enum).toEqual(expect.arrayContaining(['home', 'Cafe']))
  const walks = await allRows(store, 'events', { type: 'action', action: 'go_to', status: 'started' })
  expect(new Set(walks.map(({ data }) => Object(data).actor)).size).toBe(4)
  expect((await decisions(store)).filter(({ by }) => by !== 'model')).toEqual([])
})

describe('in lockstep', () => {
  test.each([1, 8])('shuffled latencies and outages, %i calls at a time, give one hash', async concurrency => {
    const fault = (call: MockCall) =>
      call.attempt === 0 && call.chance(`${concurrency}`) < 0.3 ? '500' : badReplies(call)
    const { mock, models } = await served(
      { fault, latency: call => 10 * call.chance(`late ${concurrency}`) },
      { concurrency },
    )
    expect(await finish(begin(), models())).toBe((await reference()).hash)
    expect(mock.load.most).toBeLessThanOrEqual(concurrency)
  })

  test.for(Object.keys(STORES))(
    'a run in %s that is stopped with a call in flight asks only that again',
    async (name, context) => {
      const open = STORES[name](context)
      const { hash, sent } = await reference()
      const { mock, models } = await served({
        fault: call => (call.prompt.startsWith('You are Ada') ? 'silence' : badReplies(call)),
      })
      const [store, stop] = [await open(), new AbortController()]
      const recording = await begin(store)
      driveMinds(recording, models())
      const running = recording.run({ signal: stop.signal })
      await until(async () => (await allRows(store, 'calls')).length >= 2)
      stop.abort()
      await running
      await recording.close()
      const stored = await allRows(store, 'calls')
      expect(await allRows(store, 'events', { type: 'thought.answered' })).toEqual([])

      const later = await served({ fault: badReplies })
      expect(await finish(resume(morning, await open()), later.models())).toBe(hash)
      expect(later.mock.calls).toHaveLength(sent - stored.reduce((sum, { answer }) => sum + answer.calls, 0))
      expect(mock.calls.some(({ fault }) => fault === 'silence')).toBe(true)
      const timeless = async (from: RunStore) => (await allRows(from, 'calls')).map(call => ({ ...call, ms: 0 }))
      expect(await timeless(store)).toEqual(await timeless((await reference()).store))
    },
  )

  test('a fork with calls in flight has their replies, and reaches the same hash', async () => {
    const { store, hash } = await reference()
    const { tick: at, exchanges } =
      (await allRows(store, 'calls')).findLast(({ kind }) => kind === 'refine') ?? expect.fail()
    const { mock, models } = await served({ fault: badReplies, latency: call => 5 * call.chance() })
    const forked = fork(morning, store, memoryStore(), { at })
    expect(unanswered((await forked).simulation.world)).not.toEqual([])
    expect(await finish(forked, models())).toBe(hash)
    expect(mock.calls.map(({ prompt }) => prompt)).not.toContain(exchanges[0].prompt)
  })

  test.each([0, 3])('a fork at tick %i that keeps its inputs asks nothing', async at => {
    const { store, hash } = await reference()
    const { mock, models } = await served()
    expect(await finish(fork(morning, store, memoryStore(), { at, keepInputs: true }), models())).toBe(hash)
    expect(mock.calls).toEqual([])
  })

  test('a fork that keeps its inputs takes no answer to a question that has changed', async () => {
    const { store } = await reference()
    const { mock, models } = await served({ fault: badReplies })
    const changes = [{ type: 'whisper', actor: 'Ada', text: 'The mill is on fire' }]
    const kept = await finish(fork(morning, store, memoryStore(), { at: 3, changes, keepInputs: true }), models())
    expect(mock.calls.some(({ prompt }) => prompt.includes('on fire'))).toBe(true)
    const fresh = await finish(fork(morning, store, memoryStore(), { at: 3, changes }), models())
    expect(kept).toBe(fresh)
  })

  test('a request that is withdrawn gives one hash, whether or not the run is resumed meanwhile', async () => {
    const { models } = await served()
    const inputs = [{ tick: 3, input: { type: 'take-mind', actor: 'Ada' } }]
    const store = memoryStore()
    await finish(record(morning, store, { ticks: 4, inputs }), models(), { until: 20 })
    const whole = await finish(record(morning, memoryStore(), { ticks: 20, inputs }), models())
    expect(await finish(resume(morning, store, { ticks: 20 }), models())).toBe(whole)
  })
})

test.each([
  ['a wrong key', '401', /cannot be used/],
  ['a provider that stays down', '500', /is not answering/],
] as const)('%s stops the run, makes no fallback, and leaves it to be resumed', async (_, fault, cause) => {
  const { mock, models } = await served({ fault: call => (mock.calls.length >= 10 ? fault : badReplies(call)) })
  const store = memoryStore()
  await expect(finish(begin(store), models())).rejects.toThrow(cause)
  expect((await store.info()).error).toMatch(cause)
  mock.options.fault = badReplies
  expect(await finish(resume(morning, store), models())).toBe((await reference()).hash)
})

test('a run that is capped again and again reaches the same hash, and never passes its cap', async () => {
  const { mock, models } = await served({ fault: badReplies, latency: () => 2 })
  const maxCalls = 15
  const store = memoryStore()
  let result = await finish(begin(store), models({ maxCalls })).catch(error => error)
  expect([result, mock.calls.length]).toEqual([expect.any(Halt), maxCalls])
  while (result instanceof Halt) {
    const before = mock.calls.length
    result = await finish(resume(morning, store), models({ maxCalls })).catch(error => error)
    expect(mock.calls.length - before).toBeLessThanOrEqual(maxCalls)
  }
  expect(result).toBe((await reference()).hash)
})

test('too many fallbacks stop the run', async () => {
  const { models } = await served({ fault: () => 'prose' })
  await expect(finish(begin(), models({ maxFallbackRate: 0.25 }))).rejects.toThrow(
    /(\d+) of \1 decisions fell back.*0.25/,
  )
})

test('tasks can keep to their rules, and embeddings choose what a model is shown', async () => {
  const { mock, models } = await served({}, {}, { TICKWORLD_EMBEDDING: 'openai-compatible:near' })
  const memories = Array.from(
    { length: 40 },
    (_, day) => `On day ${day} I was ${day % 3 ? 'ill in bed' : 'working at the cafe'}`,
  )
  const [world, store] = [hamlet({ start: '08:00', minds: { Ada: { ...MINDS.Ada, memories } } }), memoryStore()]
  await finish(record(world, store, { ticks: TICKS }), models({ tasks: { plan: 'rules' } }))
  const made = await decisions(store)
  expect(made.filter(({ by, kind }) => (by === 'rule') !== (kind === 'plan'))).toEqual([])
  const calls = await allRows(store, 'calls')
  expect(calls.some(({ answer }) => answer.recalled)).toBe(true)
  for (const { sequence, memories } of calls)
    expect(made.find(({ request }) => request === sequence)?.memories).toEqual(memories.map(({ number }) => number))
  expect(mock.embedded).toEqual([...new Set(mock.embedded)])
})

test('in real time no tick waits, and a late reply applies when it comes', async () => {
  let release = (_: unknown) => {}
  const held = new Promise(resolve => {
    release = resolve
  })
  const { mock, models } = await served({ latency: () => held })
  const store = memoryStore()
  const server = await serve(morning, { asker: models(), pace: 'real-time', ticksPerSecond: 200, record: { store } })
  onTestFinished(server.close)
  await until(() => server.simulation.tick > 20 && mock.calls.length > 0)
  expect(server.simulation.metrics().thoughts).toBe(0)
  release(0)
  await until(() => server.simulation.metrics().thoughts > 0)
  await server.close()
  expect(await replay(morning, store)).toMatchObject({ verified: true, hash: server.simulation.hash() })
})

test('a served world in lockstep has the hash of a plain run, again after a reset', async () => {
  const { models } = await served({ fault: badReplies })
  const server = await serve(morning, { asker: models(), pace: 'lockstep' })
  onTestFinished(server.close)
  await server.operate({ command: 'step', ticks: 3 })
  await server.operate({ command: 'reset' })
  await server.operate({ command: 'step', ticks: TICKS })
  await turn()
  expect([server.simulation.tick, server.simulation.hash()]).toEqual([TICKS, (await reference()).hash])
})

test('an estimate calls nothing, and counts the decisions of a rule-based run', async () => {
  const { mock, settings } = await served({}, { price: { input: 1, output: 4 }, concurrency: 1 })
  const [dry, plain] = [await createSimulation(morning), await createSimulation(morning)]
  const { calls, inputTokens, outputTokens, cost, hours, tasks } = await estimate(new Runner(dry), settings, {
    ticks: TICKS,
  })
  plain.step(TICKS)
  expect([calls, mock.calls]).toEqual([plain.metrics().thoughts, []])
  expect(cost).toBeCloseTo((inputTokens + 4 * outputTokens) / 1e6, 9)
  expect(hours).toBeGreaterThanOrEqual((2 * calls) / 3600)
  expect(tasks.plan.inputTokens / tasks.plan.calls).toBeGreaterThan(200)
})

test('an estimate counts what a model would write where the rule writes nothing', async () => {
  const { settings } = await served()
  const { calls, outputTokens } = await estimate(new Runner(await createSimulation(chat)), settings, { ticks: 5 })
  expect(outputTokens / calls).toBeGreaterThan(40)
  expect(outputTokens / calls).toBeLessThan(200)
})
