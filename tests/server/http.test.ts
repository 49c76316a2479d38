import { execFile, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { connect } from 'node:net'
import { promisify } from 'node:util'
import fc from 'fast-check'
import { defineWorld, type WorldDefinition } from 'tickworld'
import { describe, expect, onTestFinished, test } from 'vitest'
import { RESULTS } from '../../src/server/http/schemas.ts'
import { eventually } from '../support/waiting.ts'
import { burgle, COMBINATION, caller, house, nested } from './web.ts'
import { joined, type Message } from './wire.ts'
import { SECRET, served } from './yard.ts'

const VENDORS = ['openai', 'anthropic', 'gemini']
const READS = [
  ...['status', 'describe', 'instructions', 'observe', 'openapi.json'].map(path => `/api/v1/${path}`),
  ...VENDORS.map(vendor => `/${vendor}/v1/tools`),
]
const COMMANDS = ['pause', 'resume', 'step', 'speed', 'input', 'reset', 'invite', 'revoke', 'inspect']
const WRITES = [
  ...['join', 'leave', 'turn', 'actions/add', ...COMMANDS.map(name => `operator/${name}`)].map(
    path => `/api/v1/${path}`,
  ),
  ...VENDORS.map(vendor => `/${vendor}/v1/tools/call`),
  '/mcp',
]

async function started(...given: Parameters<typeof served>) {
  const server = await served(...given)
  return { server, agent: caller(server), operator: caller({ url: server.url, token: server.operatorToken }) }
}

describe('acting', () => {
  test('curl completes a task, with no Content-Type and no join', async ({ skip }) => {
    if (spawnSync('curl', ['--version']).error && process.env.CI !== 'true') skip('curl is not installed')
    const { url, token, simulation } = await served({}, house)
    const last = await burgle(async (name, input) => {
      const target = `${url}/api/v1/actions/${name}?wait`
      const args = [
        '-sSf',
        '--noproxy',
        '*',
        '-H',
        `Authorization: Bearer ${token}`,
        '-d',
        JSON.stringify(input),
        target,
      ]
      return JSON.parse((await promisify(execFile)('curl', args)).stdout)
    })
    expect(last).toMatchObject({ status: 'done', result: { gold: 12 } })
    expect(simulation.metrics().open).toBe(1)
  })

  test.each([
    ['pay', { amount: 5 }, 200, 'done'],
    ['go_to', { place: 'study' }, 202, 'started'],
    ['pay', { amount: 500 }, 202, 'held'],
    ['evict', {}, 403, 'refused'],
    ['pay', { amount: 13 }, 403, 'refused'],
    ['pay', { amount: 51 }, 402, 'refused'],
    ['pay', { amount: 'five' }, 422, 'refused'],
    ['pay', [5], 422, 'refused'],
    ['open_safe', { combination: 1 }, 409, 'refused'],
    ['play', {}, 404, 'refused'],
  ])('%s %j has status %i, and the outcome that a WebSocket gives', async (action, input, status, outcome) => {
    const wire = await joined(await served({}, house), 'agent-1')
    const { agent } = await started({}, house)
    const reply = await agent.post(`actions/${action}`, input)
    expect([reply.status, reply.body.status]).toEqual([status, outcome])
    expect(reply.body).toEqual(await wire.act(action, input))
    expect(RESULTS.Outcome.parse(reply.body)).toEqual(reply.body)
  })

  test('with wait, a lasting action answers when it ends', async () => {
    const { agent } = await started({}, house)
    const { status, body } = await agent.post('actions/go_to?wait=true', { place: 'study' })
    expect([status, body.ending.status, body.ending.result]).toEqual([200, 'done', { place: 'study' }])
    expect((await agent.post('actions/go_to?wait=false', { place: 'hall' })).status).toBe(202)
    expect((await agent.post('actions/go_to?wiat', { place: 'hall' })).body.error.message).toMatch(/query.*wiat/)
  })

  test('one token drives several agents by name, in one turn, and they leave', async () => {
    const { server, agent } = await started()
    expect((await agent.post('join', { name: 'ann' })).body).toMatchObject({ actor: 'ann', welcome: 'Hello, guest.' })
    await agent.post('join', { name: 'bob' })
    expect((await agent.post('join', { name: 'bob' })).status).toBe(409)
    expect((await agent.get('observe')).body.error.message).toMatch(/several agents/)
    expect((await agent.get('observe?actor=bob&since=1')).body.result.status.name).toBe('bob')
    expect(Object.keys((await agent.get('observe?actor=bob&only=tick,status')).body.result)).toEqual(['tick', 'status'])
    const acts = ['ann', 'bob'].map(actor => ({ actor, action: 'add' }))
    const { body } = await agent.post('turn', { acts, observe: true })
    expect(body.outcomes.map(({ id }: Message) => id.tick)).toEqual([body.tick, body.tick])
    expect(Object.keys(body.observations)).toEqual(['ann', 'bob'])
    await agent.post('leave', { actor: 'ann' })
    await agent.post('leave')
    expect((await agent.post('leave')).body.error.code).toBe('no-agent')
    expect(server.simulation.world.law.actors().map(({ name }) => name)).toEqual(['keeper', 'lodger'])
  })

  test('each credential is its own actor, even when its first calls come at once', async () => {
    const { server, agent } = await started()
    const other = caller({ url: server.url, token: server.invite({ name: 'bea', master: true }) })
    const parts = await Promise.all([agent, agent, other, agent].map(who => who.get('describe')))
    expect(parts.map(({ body }) => `${body.actor} ${body.role}`)).toEqual([
      'agent-1 guest',
      'agent-1 guest',
      'bea warden',
      'agent-1 guest',
    ])
  })

  test("the operator's commands work, and a revoked token no longer does", async () => {
    const { server, operator } = await started()
    expect((await operator.post('operator/pause', '')).body.paused).toBe(true)
    expect((await operator.post('operator/step', { ticks: 3 })).body.tick).toBe(3)
    expect((await operator.post('operator/step')).body.tick).toBe(4)
    expect((await operator.post('operator/speed', { ticksPerSecond: 0 })).status).toBe(400)
    expect((await operator.post('operator/step', { command: 'reset' })).status).toBe(400)
    await operator.post('operator/resume')
    const { token } = (await operator.post('operator/invite', { name: 'cy' })).body
    const invited = caller({ url: server.url, token })
    expect((await invited.get('describe')).body.actor).toBe('cy')
    await operator.post('operator/revoke', { token })
    expect((await invited.get('describe')).status).toBe(401)
    expect((await operator.post('operator/reset', { seed: 9 })).body.tick).toBe(0)
    expect((await operator.post('operator/inspect')).body).toMatchObject({ seed: 9, hash: server.simulation.hash() })
  })

  test('a run that has ended says so, and can still be observed', async () => {
    const { agent } = await started({ ticks: 2 })
    await agent.post('actions/add')
    await eventually(async () => expect((await agent.get('status')).body.ended).toBe(true))
    expect(await agent.post('actions/add')).toMatchObject({ status: 410, body: { error: { code: 'ended' } } })
    expect((await agent.get('observe')).status).toBe(200)
  })
})

describe('Idempotency-Key', () => {
  const key = (text: string) => ({ 'Idempotency-Key': text })

  test('a request that is sent again, even before its answer, applies once', async () => {
    const { server, agent } = await started()
    const replies = await Promise.all([1, 2, 3].map(() => agent.post('actions/add', { n: 2 }, key('a'))))
    const late = await agent.post('actions/add', '{ "n": 2 }', key('a'))
    expect(new Set([...replies, late].map(({ text }) => text)).size).toBe(1)
    expect(late.headers['idempotent-replayed']).toBe('true')
    expect(server.simulation.metrics().count).toBe(1)
  })

  test('a key belongs to one request and one credential', async () => {
    const { server, agent } = await started()
    await agent.post('actions/add', {}, key('a'))
    expect((await agent.post('actions/add', { n: 3 }, key('a'))).status).toBe(422)
    expect((await agent.post('actions/wait', {}, key('a'))).status).toBe(422)
    expect((await agent.post('actions/add', {}, key('a'.repeat(256)))).status).toBe(400)
    const other = caller({ url: server.url, token: server.invite({}) })
    expect((await other.post('actions/add', {}, key('a'))).body.result).toBe(2)
  })

  test('a request that did not reach the world can be tried again with its key', async () => {
    const { agent } = await started()
    expect((await agent.post('actions/add?actor=ann', {}, key('a'))).status).toBe(404)
    await agent.post('join', { name: 'ann' })
    const replies = await Promise.all([1, 2].map(() => agent.post('actions/add?actor=ann', {}, key('a'))))
    expect(replies.map(({ body }) => body.result)).toEqual([1, 1])
  })
})

describe('guards', () => {
  test.each([undefined, 'not-the-token-at-all'])('with the token %s, every route but / answers 401', async token => {
    const { url, simulation } = await served()
    const { send } = caller({ url, token })
    const replies = await Promise.all([
      ...READS.map(path => send(path)),
      ...WRITES.map(path => send(path, { body: {} })),
    ])
    expect(new Set(replies.map(({ status, headers }) => `${status} ${headers['www-authenticate']}`))).toEqual(
      new Set(['401 Bearer']),
    )
    const home = await send('/')
    expect(home.text).toContain(`${url}/mcp`)
    expect(home.text).not.toContain('yard')
    expect(simulation.tick).toBe(0)
  })

  test('an agent cannot operate, and an operator or a spectator drives no agent', async () => {
    const { server, agent, operator } = await started()
    const bodies: Message = {
      speed: { ticksPerSecond: 1 },
      input: { input: { type: 'leave' } },
      revoke: { token: 'x' },
    }
    for (const command of COMMANDS) expect((await agent.post(`operator/${command}`, bodies[command])).status).toBe(403)
    for (const who of [operator, caller({ url: server.url, token: server.invite({ rights: 'spectator' }) })]) {
      expect((await who.post('actions/add')).status).toBe(403)
      expect((await who.get('observe')).status).toBe(403)
      expect((await who.get('status')).status).toBe(200)
    }
    expect((await agent.post('join', { name: 'keeper', master: true })).status).toBe(400)
    expect(server.simulation.tick).toBe(0)
  })

  test.each(['/', '/api/v1/status', '/mcp'])('%s turns away a strange Host or Origin', async path => {
    const { agent } = await started()
    const strangers: Record<string, string>[] = [
      { Host: 'evil.test' },
      { Origin: 'http://evil.test' },
      { Origin: 'null' },
    ]
    for (const headers of strangers) {
      const reply = await agent.send(path, { headers })
      expect([reply.status, reply.headers['access-control-allow-origin']]).toEqual([403, undefined])
      expect(reply.body.error.message).toMatch(/--allow-(host|origin)/)
    }
  })

  test('an allowed page passes the preflight, and can read answers and errors', async () => {
    const Origin = 'http://app.test:5173'
    const { server, agent } = await started({ allowOrigins: [Origin], allowHosts: ['world.test'] })
    const stranger = caller({ url: server.url })
    const asking = {
      Origin,
      'Access-Control-Request-Method': 'POST',
      'Access-Control-Request-Headers': 'authorization',
    }
    const replies = [
      await stranger.send('/mcp', { method: 'OPTIONS', headers: asking }),
      await agent.get('status', { Origin, Host: 'world.test' }),
      await stranger.get('status', { Origin }),
      await agent.send('/mcp', { body: { jsonrpc: '2.0', id: 1, method: 'ping' }, headers: { Origin } }),
    ]
    expect(replies.map(({ status }) => status)).toEqual([204, 200, 401, 200])
    for (const { headers } of replies) expect(headers['access-control-allow-origin']).toBe(Origin)
    expect(replies[0].headers['access-control-allow-headers']).toBe('authorization')
  })

  test.each(['/api/v1/actions/add', '/openai/v1/tools/call', '/mcp'])('%s bounds size and nesting', async path => {
    const { server, agent } = await started({ limits: { messageBytes: 2000, nesting: 8 } })
    const large = `{}${' '.repeat(1999)}`
    for (const sent of [{ body: large }, { body: large, headers: { 'Transfer-Encoding': 'chunked' } }])
      expect(await agent.send(path, sent)).toMatchObject({ status: 413, text: expect.stringContaining('2000 bytes') })
    expect(await agent.send(path, { body: nested(9) })).toMatchObject({
      status: 413,
      text: expect.stringContaining('8 levels'),
    })
    expect(server.simulation.tick).toBe(0)
    for (const body of [large.slice(0, 2000), nested(8)])
      expect((await agent.send(path, { body })).status).not.toBe(413)
  })

  test('a client that is still sending a huge body hears why it was refused', async () => {
    const { url, token } = await served()
    const headers = { Authorization: `Bearer ${token}` }
    const reply = await fetch(`${url}/api/v1/join`, { method: 'POST', headers, body: '['.repeat(4_000_000) })
    expect([reply.status, await reply.json()]).toMatchObject([413, { error: { code: 'too-large' } }])
  })

  test('a body that never comes is timed out, and one that is cut short harms nothing', async () => {
    const { server, agent } = await started({ limits: { helloMs: 50 } })
    const begin = () => {
      const socket = connect(Number(new URL(server.url).port), '127.0.0.1')
      onTestFinished(() => void socket.destroy())
      const head = ['POST /api/v1/actions/add HTTP/1.1', 'Host: localhost', `Authorization: Bearer ${server.token}`]
      socket.write(`${head.join('\r\n')}\r\nContent-Length: 50\r\n\r\n{}`)
      return socket
    }
    await once(begin().end().resume(), 'close')
    expect(Buffer.concat(await begin().toArray()).toString()).toMatch(/^HTTP\/1.1 408 .*within 50 ms/s)
    expect((await agent.get('status')).body.tick).toBe(0)
  })

  test("a credential's rate is its own, and each act of a turn and message of a batch counts", async () => {
    const { server, operator } = await started({ limits: { requestsPerSecond: 1 } })
    const fresh = () => caller({ url: server.url, token: server.invite({}) })
    const turn = await fresh().post('turn', { acts: Array(50).fill({ action: 'add' }) })
    expect([turn.status, turn.headers['retry-after']]).toEqual([429, '1'])
    const pings = Array.from({ length: 50 }, (_, id) => ({ jsonrpc: '2.0', id, method: 'ping' }))
    expect((await fresh().send('/mcp', { body: pings })).status).toBe(429)
    const flood = async ({ get }: typeof operator) =>
      (await Promise.all(Array.from({ length: 60 }, () => get('status')))).map(({ status }) => status)
    expect(await flood(fresh())).toContain(429)
    expect(await flood(operator)).not.toContain(429)
    expect((await fresh().get('status')).status).toBe(200)
  })

  test('a wrong path, method or type of body says what would work', async () => {
    const { agent } = await started()
    const told = async (reply: ReturnType<typeof agent.get>) =>
      `${(await reply).status} ${(await reply).body.error.message}`
    expect(await told(agent.get('obsreve'))).toMatch(/^404 .*did you mean \/api\/v1\/observe\?/)
    expect(await told(agent.get('actions/add'))).toBe('405 /api/v1/actions/add takes POST, not GET')
    expect((await agent.post('status')).headers.allow).toBe('GET')
    expect(await told(agent.send('/ws'))).toMatch(/^426 .*WebSocket/)
    expect(await told(agent.post('join', '<a/>', { 'Content-Type': 'text/xml' }))).toMatch(/^415 .*application\/json/)
    expect(await told(agent.post('join', '{}', { 'Content-Encoding': 'gzip' }))).toMatch(/^415 .*uncompressed/)
    expect(await told(agent.post('join', 'name=ann'))).toMatch(/^400 the body is not JSON/)
    expect(await told(agent.post('join', Buffer.from('{"name":"zoë"}', 'latin1')))).toBe('400 the body is not UTF-8')
    expect((await agent.post('join/', '\uFEFF{"name":"ann"}\r\n')).body.actor).toBe('ann')
  })

  test('no route tells an agent of what is outside its observation or its role', async () => {
    for (const [world, hidden] of [
      [undefined, [SECRET, 'keeper', 'warden', 'banish', 'operator/', 'hash']],
      [house, [String(COMBINATION), 'evict', 'silver', 'unlucky', 'operator/', 'hash']],
    ] as const) {
      const { agent } = await started({}, world)
      const replies = []
      for (const path of ['/', ...READS, '/api/v1', '/api/v1/actions/banis', '/api/v1/actions/evic'])
        replies.push(await agent.send(path))
      for (const path of ['actions/banis', 'actions/evic', 'operator/inspect']) replies.push(await agent.post(path))
      replies.push(await agent.post('turn', { acts: [{}], observe: true }))
      replies.push(await agent.send('/mcp', { body: { jsonrpc: '2.0', id: 1, method: 'tools/list' } }))
      const all = replies.map(({ text }) => text).join()
      expect(all).toContain('go_to')
      for (const word of hidden) expect(all).not.toContain(word)
    }
  })

  test("asking for another's agent is answered as asking for nobody's", async () => {
    const { server, agent } = await started()
    await joined(server, 'rival')
    for (const path of READS.slice(1)) {
      const [real, unreal] = await Promise.all(['rival', 'ghost'].map(name => agent.send(`${path}?actor=${name}`)))
      expect([real.status, real.text]).toEqual([404, unreal.text.replace('ghost', 'rival')])
    }
  })

  test('seeded malformed requests leave the server up and the world unchanged', async () => {
    const { server, agent } = await started()
    await agent.post('join')
    const hash = server.simulation.hash()
    const whole = '{"jsonrpc":"2.0","id":1,"method":"tools/call","name":"add","params":{"name":"add"},"acts":[]}'
    const notJson = fc.oneof(
      fc.uint8Array().map(bytes => Buffer.from([0x7b, 0x7b, ...bytes])),
      fc.integer({ min: 1, max: whole.length - 1 }).map(length => whole.slice(0, length)),
      fc.integer({ min: 33, max: 3000 }).map(nested),
    )
    const key = fc.constantFrom('name', 'acts', 'actor', 'method', 'params', 'id', 'function', 'call_id', '__proto__')
    const misshapen = fc.oneof(
      fc.array(fc.jsonValue(), { minLength: 1 }).map(list => JSON.stringify(list)),
      fc.tuple(key, fc.jsonValue()).map(([name, value]) => `{"${name}":${JSON.stringify([value])}}`),
    )
    const requests = fc.oneof(
      fc.record({ path: fc.constantFrom(...WRITES), body: notJson }),
      fc.record({ path: fc.constantFrom(...WRITES.filter(path => !path.includes('actions'))), body: misshapen }),
      fc.record({
        path: fc.constantFrom('/api/v1/actions/add'),
        body: fc.constantFrom('{"__proto__":1}', '{"n":1e999}'),
      }),
      fc.record({
        path: fc
          .tuple(fc.constantFrom(...READS), fc.stringMatching(/^(\/%|\?x)[!-~]{0,20}$/))
          .map(parts => parts.join('')),
        method: fc.constantFrom('GET', 'PUT', 'DELETE', 'TRACE'),
      }),
    )
    for (const { path, ...sent } of fc.sample(requests, { seed: 6, numRuns: 600 })) {
      const { status } = await agent.send(path, sent)
      expect(Math.floor(status / 100), JSON.stringify([path, sent, status])).toBe(4)
    }
    expect(server.simulation.hash()).toBe(hash)
    expect((await agent.post('actions/add')).body.result).toBe(1)
  })
})

describe('the OpenAPI document', () => {
  const actionsIn = ({ paths }: Message) => Object.keys(paths).flatMap(path => /actions\/(.*)/.exec(path)?.[1] ?? [])

  test("has a route for each of the role's actions, with that action's schemas", async () => {
    const { agent, operator } = await started({}, house)
    const [{ body: document }, { body: part }] = [await agent.get('openapi.json'), await agent.get('describe')]
    expect(document).toMatchObject({ openapi: '3.1.0', info: { title: 'house' } })
    expect(actionsIn(document)).toEqual(part.actions.map(({ name }: Message) => name))
    const { input, output } = part.actions.find(({ name }: Message) => name === 'open_safe')
    expect(document.components.schemas).toMatchObject({ 'open_safe.input': input, 'open_safe.output': output })
    const { body: whole } = await operator.get('openapi.json')
    expect(actionsIn(whole)).toContain('evict')
    expect(Object.keys(whole.paths)).toEqual(expect.arrayContaining(COMMANDS.map(name => `/api/v1/operator/${name}`)))
  })

  test('has unique operation ids, routes that exist, and references that resolve, even recursive ones', async () => {
    const { operator } = await started({}, house)
    const { body: document, text } = await operator.get('openapi.json')
    const references = Array.from(text.matchAll(/"\$ref":"#\/(.*?)"/g), ([, pointer]) => pointer)
    expect(references.filter(pointer => pointer.includes('plant.input/$defs'))).not.toEqual([])
    for (const pointer of references) expect(document).toHaveProperty(pointer.split('/'))
    const ids = text.match(/"operationId":".*?"/g) ?? []
    expect(new Set(ids).size).toBe(Object.keys(document.paths).length)
    for (const [path, item] of Object.entries<object>(document.paths))
      expect((await operator.send(path, { method: 'PUT' })).headers.allow.toLowerCase()).toBe(Object.keys(item).join())
  })

  test('describes every key of the answers', async () => {
    const { agent } = await started()
    for (const [schema, { body }] of [
      [RESULTS.Status, await agent.get('status')],
      [RESULTS.Part, await agent.get('describe')],
      [RESULTS.Outcome, await agent.post('actions/wait?wait')],
      [RESULTS.TurnResult, await agent.post('turn', { acts: [{}, { action: 'add' }], observe: true })],
      [RESULTS.Error, await agent.get('nothing')],
    ] as const)
      expect(schema.parse(body)).toEqual(body)
  })

  test('of a world with no law has no actions', async () => {
    const { agent } = await started({}, defineWorld({ name: 'bare' }) as WorldDefinition)
    expect(actionsIn((await agent.get('openapi.json')).body)).toEqual([])
    expect((await agent.get('observe')).body.error.message).toMatch(/no law/)
  })
})

test('a request that offers to upgrade to HTTP/2 is answered as any other', async () => {
  const agent = caller(await served())
  const offer = { Connection: 'Upgrade, HTTP2-Settings', Upgrade: 'h2c', 'HTTP2-Settings': 'AAMAAABk' }
  expect((await agent.post('actions/add', { n: 2 }, offer)).body).toMatchObject({ status: 'done', result: 1 })
})

test('a caller whose agent is gone is told so once, and no other agent does what it asked', async () => {
  const server = await served()
  const agent = caller(server)
  await agent.post('actions/add')
  await server.operate({ command: 'reset' })
  expect((await agent.post('actions/add')).body.error).toMatchObject({
    code: 'no-agent',
    message: expect.stringContaining('the world was reset'),
  })
  expect((await agent.post('actions/add')).body).toMatchObject({ status: 'done', result: 1 })
  await server.operate({ command: 'reset' })
  expect((await agent.post('turn', { acts: [{ action: 'add' }] })).body.error.code).toBe('no-agent')
  expect((await agent.post('turn', { acts: [{ action: 'add' }] })).body.outcomes).toMatchObject([{ result: 1 }])
  await server.operate({ command: 'reset' })
  await agent.post('join', { name: 'ann' })
  expect((await agent.post('actions/add')).body.status).toBe('done')
})
