import { encode } from '@msgpack/msgpack'
import fc from 'fast-check'
import { memoryStore } from 'tickworld/runs'
import { expect, onTestFinished, test, vi } from 'vitest'
import { eventually } from '../support/waiting.ts'
import { caller } from './web.ts'
import { dial, greet, joined } from './wire.ts'
import { served } from './yard.ts'

const nested = (levels: number): unknown => (levels === 0 ? 1 : [nested(levels - 1)])

/** So that no rate refills, however slow the machine. */
function stopTheClock() {
  const now = vi.spyOn(performance, 'now').mockReturnValue(0)
  onTestFinished(() => now.mockRestore())
}

test('10,000 malformed messages each get an error, and leave the server up and the world unchanged', async () => {
  const server = await served({ limits: { requestsPerSecond: 1e6 } })
  const wire = await joined(server, 'ann')
  const before = [server.status.tick, server.simulation.hash()]

  const act = { type: 'act', action: 'add', input: { n: 1 } }
  const good = fc.constantFrom<object>(
    act,
    { type: 'turn', acts: [{ action: 'add' }] },
    { type: 'join' },
    { type: 'leave' },
  )
  const cut = <Data extends { length: number; slice(from: number, to: number): Data }>(data: Data, at: number) =>
    data.slice(0, at % data.length)
  const wrong = fc.oneof(
    fc.jsonValue().filter(value => !Object(value).type),
    fc.tuple(good, fc.string(), fc.jsonValue()).map(([message, key, value]) => ({ ...message, [`_${key}`]: value })),
    fc.tuple(good, fc.constantFrom(-1, 0.5, 2 ** 60, '1', [], {})).map(([message, id]) => ({ ...message, id })),
    fc.constantFrom('hello', 'ACT', '__proto__', 'constructor', 7, null).map(type => ({ ...act, type })),
    fc.constantFrom(7, null, [], 'x'.repeat(201)).map(action => ({ ...act, action })),
    fc.constantFrom(7, 'add', [7], [{ action: 'add' }, { n: 1 }]).map(acts => ({ type: 'turn', acts })),
    fc.constantFrom('', ' ', 'a\nb', 'x'.repeat(300)).map(name => ({ type: 'join', name })),
    fc.integer({ min: 32, max: 90 }).map(levels => ({ ...act, input: { note: nested(levels) } })),
    fc.constantFrom('step', 'reset', 'invite').map(command => ({ type: 'operate', do: { command } })),
  )
  const notJsonData = fc.constantFrom<unknown>(Number.NaN, Number.POSITIVE_INFINITY, new Date(0), new Uint8Array(3))
  const messages = fc.oneof(
    wrong.map(message => JSON.stringify(message)),
    wrong.map(message => encode(message)),
    fc.string({ unit: 'grapheme' }),
    fc.uint8Array(),
    fc.tuple(good, fc.nat()).map(([message, at]) => cut(JSON.stringify(message), at)),
    fc.tuple(good, fc.nat()).map(([message, at]) => cut(encode(message), at)),
    notJsonData.map(note => encode({ ...act, input: { note } })),
    notJsonData.map(note => encode({ type: 'join', profile: { note } })),
    fc.constant('{"type":"act","action":"add","input":{"__proto__":{"n":1}}}'),
  )
  const sample = fc.sample(messages, { seed: 6, numRuns: 10_000 })
  for (const message of sample) wire.socket.send(message)
  await eventually(() => expect(wire.heard).toHaveLength(sample.length))
  expect(wire.heard.filter(({ code }) => !['bad-request', 'too-large', 'forbidden'].includes(code))).toEqual([])
  expect([server.status.tick, server.simulation.hash()]).toEqual(before)
  expect((await wire.act('add')).result).toBe(1)
})

test('a broken frame or an oversize message ends only its own connection, while the others keep ticking', async () => {
  const server = await served({ pace: 'real-time', ticksPerSecond: 200, limits: { messageBytes: 1000 } })
  const [ann, bob, cy] = await Promise.all(['ann', 'bob', 'cy'].map(name => joined(server, name)))
  bob.socket.send(Buffer.from([0xff, 0xfe]), { binary: false })
  cy.send({ type: 'act', action: 'add', input: { note: 'x'.repeat(1000) } })
  expect([await bob.closed, await cy.closed]).toEqual([1007, 1009])
  expect((await ann.act('add')).result).toBe(1)
})

test('a reader that has stopped is dropped before much waits for it, and can come back', async () => {
  const server = await served({ limits: { sendQueueBytes: 200_000 } })
  const [ann, slow] = [await joined(server, 'ann'), await joined(server, 'slow')]
  slow.socket.pause()
  // 100 MB of replies, of which the system's own buffers hold a few.
  for (let n = 0; n < 1000; n++) slow.send({ type: 'act', action: 'bulk' })
  for (let n = 1; n <= 20; n++) expect((await ann.act('add')).result).toBe(n)
  slow.socket.resume()
  expect(await slow.closed).toBe(1006)
  expect(slow.heard.length).toBeLessThan(200)
  const back = await greet(server.url, { token: server.token, session: slow.welcome.session })
  expect(back.welcome.actors).toEqual(['slow'])
})

test('a slow spectator misses frames, and stays connected', async () => {
  const server = await served({ params: { sheep: 1900 }, limits: { sendQueueBytes: 200_000 } })
  const wire = await greet(server.url, { token: server.operatorToken })
  await wire.ask({ type: 'watch', region: { x: 0, y: 0, width: 20_000, height: 20 } })
  wire.socket.pause()
  await server.operate({ command: 'step', ticks: 1000 })
  wire.socket.resume()
  expect((await wire.sync()).tick).toBe(1000)
  expect(wire.heard.length).toBeGreaterThan(1)
  expect(wire.heard.length).toBeLessThan(900)
})

test.each([false, true])('nesting is allowed up to its limit (MessagePack: %s)', async binary => {
  const server = await served({ limits: { nesting: 8 } })
  const wire = await greet(server.url, { token: server.token }, { binary })
  await wire.ask({ type: 'join' })
  expect((await wire.act('add', { note: nested(6) })).status).toBe('done')
  wire.send({ type: 'act', action: 'add', input: { note: nested(7) } })
  expect(await wire.next('error')).toMatchObject({ code: 'too-large', message: expect.stringContaining('8 levels') })
})

test('a message is refused if it claims more than it holds, or is nothing but depth', async () => {
  const wire = await joined(await served(), 'ann')
  const claims = Buffer.from('ddffffffff'.repeat(20), 'hex')
  for (const message of [claims, Buffer.alloc(1_000_000, 0x91), '['.repeat(500_000) + ']'.repeat(500_000)])
    wire.socket.send(message)
  await wire.sync()
  expect(wire.heard.map(({ code }) => code)).toEqual(['bad-request', 'too-large', 'too-large'])
})

test("requests past a credential's rate are refused, on all its connections and on no other's", async () => {
  stopTheClock()
  const server = await served({ limits: { requestsPerSecond: 20 } })
  const other = await greet(server.url, { token: server.invite({}) })
  const wires = [await joined(server, 'ann'), await joined(server, 'bob')]
  const replies = await Promise.all(
    wires.flatMap(wire => Array.from({ length: 100 }, () => wire.request({ type: 'act', action: 'add' }))),
  )
  // Each hello and join counts too.
  expect([server.simulation.metrics().count, replies.filter(({ code }) => code === 'too-many').length]).toEqual([
    16, 184,
  ])
  expect((await other.sync()).world).toBe('yard')
})

test('a request that is sent again past the rate gets its first reply, applied or refused', async () => {
  stopTheClock()
  const wire = await joined(await served({ limits: { requestsPerSecond: 5 } }), 'ann')
  const ids = Array.from({ length: 50 }, (_, index) => 10 + index)
  const sendAll = () => Promise.all(ids.map(id => wire.request({ type: 'act', action: 'add', id })))
  const first = await sendAll()
  expect(new Set(first.map(({ type }) => type))).toEqual(new Set(['result', 'error']))
  expect(await sendAll()).toEqual(first)
})

test('malformed requests count against the rate', async () => {
  stopTheClock()
  const wire = await joined(await served({ limits: { requestsPerSecond: 5 } }), 'ann')
  const replies = await Promise.all(Array.from({ length: 50 }, () => wire.request({ type: 'dance' })))
  expect(new Set(replies.map(({ code }) => code))).toEqual(new Set(['bad-request', 'too-many']))
})

test('a session has only so many agents, and so many actions waiting', async () => {
  const server = await served({ limits: { agents: 2, waiting: 3 } })
  const wire = await greet(server.url, { token: server.token })
  const joins = await Promise.all(['a', 'b', 'c'].map(name => wire.request({ type: 'join', name })))
  expect(joins.map(({ code }) => code)).toEqual([undefined, undefined, 'too-many'])
  await server.operate({ command: 'pause' })
  const acts = Array.from({ length: 4 }, () => wire.request({ type: 'act', actor: 'a', action: 'add' }))
  expect((await acts[3]).code).toBe('too-many')
  await server.operate({ command: 'resume' })
  expect((await acts[2]).result.result).toBe(3)
})

test('what waits is weighed for each token, and a lone request always has room', async () => {
  const server = await served({ limits: { waitingBytes: 5000 } })
  const [ann, bob] = [await joined(server, 'ann'), await joined(server, 'bob')]
  const cy = await joined({ url: server.url, token: server.invite({}) }, 'cy')
  await server.operate({ command: 'pause' })
  const first = ann.act('add', { note: 'x'.repeat(9000) })
  await ann.sync()
  for (const request of [{ type: 'act', action: 'add' }, { type: 'turn', acts: [{}] }, { type: 'join' }])
    expect((await bob.request(request)).code).toBe('too-many')
  const other = cy.act('add')
  await cy.sync()
  await server.operate({ command: 'resume' })
  expect([(await first).result, (await other).result]).toEqual([1, 2])
  expect(await Promise.all([bob.act('add'), bob.act('add')])).toMatchObject([{ result: 3 }, { result: 4 }])
})

const padding = 'x'.repeat(9000)
test.each([
  ['/openai/v1/tools/call', { name: 'add', padding }],
  ['/mcp', { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'add', padding } }],
])('keys that %s ignores are weighed too', async (path, body) => {
  const server = await served({ limits: { waitingBytes: 5000 } })
  const { send, post } = caller(server)
  await post('join')
  await server.operate({ command: 'pause' })
  const calls = [send(path, { body }), send(path, { body })]
  expect((await Promise.race(calls)).text).toContain('5000 bytes of requests waiting')
  await server.operate({ command: 'resume' })
  expect((await Promise.all(calls)).filter(({ text }) => text.includes('done'))).toHaveLength(1)
})

test('a profile is kept up to its limit', async () => {
  const server = await served({ limits: { profileChars: 20 } })
  await expect(joined(server, 'ann', { profile: { likes: 'x'.repeat(9) } })).rejects.toThrow(/^too-large/)
  await joined(server, 'ann', { profile: { likes: 'x'.repeat(8) } })
  expect(server.simulation.world.law.actor('ann')?.profile.likes).toHaveLength(8)
})

test('a world that is full turns a joiner away, and goes on', async () => {
  const wire = await joined(await served({ capacity: 6 }), 'ann')
  await expect(wire.ask({ type: 'join' })).rejects.toThrow(/^refused.*capacity/)
  expect((await wire.act('add')).result).toBe(1)
})

test('connections past the limit are refused', async () => {
  const { url } = await served({ limits: { connections: 2 } })
  await Promise.all([dial(url), dial(url)])
  await expect(dial(url)).rejects.toThrow(/ECONNRESET|EPIPE|socket hang up/)
})

test('a connection that never says hello is dropped', async () => {
  const { url } = await served({ limits: { helloMs: 20 } })
  expect(await (await dial(url)).closed).toBe(1006)
})

test('a connection that answers no ping is dropped', async () => {
  const { url } = await served({ limits: { heartbeatMs: 20 } })
  expect(await (await dial(url, { autoPong: false })).closed).toBe(1006)
})

test('a misspelt option of the server is refused, since it might have been a limit or a token', async () => {
  await expect(served({ operatortoken: 'x' } as never)).rejects.toThrow('did you mean "operatorToken"')
})

test.each(['lingerMs', 'helloMs', 'heartbeatMs'])('a %s that no timer can wait for is refused', async name => {
  await expect(served({ limits: { [name]: 2 ** 31 } })).rejects.toThrow(`${name}: Too big`)
})

test.each([
  [{ token: 'short' }, '16 to 200'],
  [{ token: 'x'.repeat(16), operatorToken: 'x'.repeat(16) }, 'different tokens'],
])('the tokens %j are refused before a run is recorded', async (tokens, message) => {
  const store = memoryStore()
  await expect(served({ ...tokens, record: { store } })).rejects.toThrow(message)
  await expect(store.info()).rejects.toThrow('there is no run')
})
